"""The ini entries for how a scenario's link is built: its frames, grants, coding and queue."""

from sattcp.quantities import amounts
from sattcp.scenario import rain
from sattcp.scenario.flags import FlagValues
from sattcp.scenario.ini_values import Values, as_entries, ini_string, of_flag, of_flags


def of(scenario: FlagValues) -> dict[str, str]:
    up_frames = scenario.frames if scenario.up_frames is None else scenario.up_frames
    values = {
        **of_flags(scenario, "frames"),
        **of_flag("up_frames", up_frames),
        **of_flags(scenario, "frame_loss", "jitter", "reorder", "reorder_delay", "snr", "fade"),
        **of_flags(scenario, "constant_grant", "policer", "bucket"),
        **_of_buffers(scenario),
    }
    words = of_flags(scenario, "grants", "queue", "up_queue")
    return as_entries(values) | _of_rain(scenario) | as_entries(words)


def _of_buffers(scenario: FlagValues) -> Values:
    packets = ["*.gatewayBuffer", *(["*.householdBuffer"] if scenario.cap else [])]
    down = _of_buffer(scenario.buffer, packets, "*.buffer")
    return down | _of_buffer(scenario.up_buffer, ["*.uplinkBuffer"], "*.uplinkBuffer")


def _of_buffer(size: int | str | None, in_packets: list[str], stem: str) -> Values:
    if not isinstance(size, str) or size == amounts.NO_LIMIT:
        return dict.fromkeys(in_packets, (-1 if size == amounts.NO_LIMIT else size, ""))
    if size.endswith("bdp"):
        return {stem + "Products": (size.removesuffix("bdp"), "")}
    return {stem + "Time": (size, "")}


def _of_rain(scenario: FlagValues) -> dict[str, str]:
    if not scenario.rain:
        return {}
    climate = rain.climate(scenario.rain, scenario.band or "ka")
    return {
        "*.satellite.schedule.rainChance": str(climate.chance),
        "*.satellite.schedule.rainTable": ini_string(climate.table),
    }
