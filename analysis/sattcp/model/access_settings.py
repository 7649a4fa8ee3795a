"""The ini entries for how a scenario's link is built: its frames, grants, coding and queue."""

from typing import TYPE_CHECKING

from sattcp.model import amounts, rain
from sattcp.model.link_settings import Values, as_entries, ini_string

if TYPE_CHECKING:
    from sattcp.model.scenario import Scenario


def of(scenario: "Scenario") -> dict[str, str]:
    up_frames = scenario.frames if scenario.up_frames is None else scenario.up_frames
    values: Values = {
        "*.downlinkFrame": (scenario.frames, "s"),
        "*.uplinkFrame": (up_frames, "s"),
        "*.satellite.downlink.frameErrorRate": (scenario.frame_loss, ""),
        "*.jitter": (scenario.jitter, "s"),
        "*.satellite.downlink.reorderShare": (scenario.reorder, ""),
        "*.satellite.downlink.reorderDelay": (scenario.reorder_delay, "s"),
        "*.satellite.*.clearSkySnr": (scenario.snr, ""),
        "*.satellite.schedule.rainAtStart": (scenario.fade, ""),
        "**.constantRate": (scenario.constant_grant, "bps"),
        "*.policerRate": (scenario.policer, "bps"),
        "*.policerBucket": (scenario.bucket, "B"),
    }
    words = {
        "*.returnAccess": scenario.grants,
        "*.queueDiscipline": scenario.queue,
        "*.uplinkDiscipline": scenario.up_queue,
    }
    entries = {key: ini_string(word) for key, word in words.items() if word}
    return as_entries(values | _of_buffers(scenario)) | _of_rain(scenario) | entries


def _of_buffers(scenario: "Scenario") -> Values:
    packets = ["*.gatewayBuffer", *(["*.householdBuffer"] if scenario.cap else [])]
    down = _of_buffer(scenario.buffer, packets, "*.buffer")
    return down | _of_buffer(scenario.up_buffer, ["*.uplinkBuffer"], "*.uplinkBuffer")


def _of_buffer(size: int | str | None, in_packets: list[str], stem: str) -> Values:
    if not isinstance(size, str) or size == amounts.NO_LIMIT:
        return dict.fromkeys(in_packets, (-1 if size == amounts.NO_LIMIT else size, ""))
    if size.endswith("bdp"):
        return {stem + "Products": (size.removesuffix("bdp"), "")}
    return {stem + "Time": (size, "")}


def _of_rain(scenario: "Scenario") -> dict[str, str]:
    if not scenario.rain:
        return {}
    climate = rain.climate(scenario.rain, scenario.band or "ka")
    return {
        "*.satellite.schedule.rainChance": str(climate.chance),
        "*.satellite.schedule.rainTable": ini_string(climate.table),
    }
