"""The flags that describe a scenario. The command, sweeps and Scenario all read them from here."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from sattcp.catalog import options, studies
from sattcp.errors import SattcpError, unknown
from sattcp.language import ini
from sattcp.quantities import amounts
from sattcp.quantities.amounts import Amount
from sattcp.scenario import other_senders, presets
from sattcp.scenario.other_senders import Rival
from sattcp.scenario.rain import BANDS, place
from sattcp.traces.trace import Trace


class Flag(NamedTuple):
    amount: Amount
    help: str
    key: str = ""  # in an ini file. Without one, a *_settings.py works out the flag's entries.
    needs: str = ""  # the flag whose setting it refines
    is_repeatable: bool = False
    takes_value: bool = True
    is_absent_by_default: bool = False  # so that a sweep calls its default "none"


def _flag(amount: Amount, help: str, **details: Any) -> Any:
    return field(metadata={"flag": Flag(amount, help, **details)})


def _preset(text: str) -> str:
    if text.lower() not in studies.presets():
        raise unknown("preset", text, studies.presets())
    return text.lower()


def _trace(given: object) -> Trace:
    """From a file, or from several that combine."""
    from sattcp.traces import formats

    return formats.read([str(each) for each in files_of_trace(given)])


def files_of_trace(given: object) -> list[object]:
    return list(given) if isinstance(given, list | tuple) else [given]


def parse_setting(text: str) -> tuple[str, str]:
    """KEY=VALUE as an ini file has it. A bare parameter name matches in every module."""
    key, separator, value = (part.strip() for part in text.partition("="))
    if not (separator and value and re.fullmatch(r"[\w*?][\w*?.\[\]{}^:-]*", key, re.ASCII)):
        raise ValueError("write KEY=VALUE, such as initialWindow=10 or '**.tcp.mss=536'")
    if not ini.is_one_value(value):
        raise ValueError("the value must be one line of text, with # and \\ only within quotes")
    if "${" in value or key in ("repeat", "constraint", "extends"):
        raise ValueError("compare runs one scenario; --seeds repeats it, and --sweep varies it")
    return (f"**.{key}" if re.fullmatch(r"\w+", key) and key != "network" else key), value


SETTING = Amount("key=value", parse_setting)
_DISCIPLINE = amounts.one_of("fifo", "drop-front", "red", "codel", "fq-codel", "pie")


@dataclass(frozen=True, init=False, repr=False, kw_only=True)
class FlagValues:
    """A field for each flag, in the order of --help. Scenario reads and checks their values."""

    preset: str | None = _flag(
        Amount("name", _preset),
        "Start from this link, such as geo, meo, leo or thesis. `sattcp list` names them.",
    )
    hosts: str | None = _flag(
        amounts.one_of(*options.HOSTS),
        "What every TCP behaves as: Linux 6.12 as it ships, the same with large socket buffers, "
        "or each variant's paper or RFC.  [default: linux]",
        key="*.hosts",
    )
    down: float | None = _flag(
        amounts.RATE, "The downlink's rate.  [default: 8Mbps]", key="*.downlinkRate"
    )
    up: float | None = _flag(
        amounts.RATE, "The uplink's rate.  [default: an eighth of --down]", key="*.uplinkRate"
    )
    rtt: float | None = _flag(amounts.RTT, "Propagation round trip.  [default: 600ms]", key="*.rtt")
    ber: float | None = _flag(
        amounts.PROBABILITY, "Bit error rate, in both directions.", key="*.bitErrorRate"
    )
    per: float | None = _flag(
        amounts.PROBABILITY, "Packet error rate, on the downlink.", key="*.packetErrorRate"
    )
    up_per: float | None = _flag(
        amounts.PROBABILITY,
        "Packet error rate, on the uplink.",
        key="*.satellite.uplink.packetErrorRate",
    )
    burst: float | None = _flag(
        amounts.BURST,
        "The downlink's errors come in bursts of this mean length.",
        key="*.burstLength",
        needs="per",
    )
    outage: float | None = _flag(amounts.DELAY, "Lose everything for this long...")
    every: float | None = _flag(
        amounts.DURATION, "...at this interval, from a moment that each seed draws."
    )
    trace: Trace | None = _flag(
        Amount("file", _trace),
        "Replay a measured link: Mahimahi, ping, iperf3 or a table. See `sattcp trace --help`. "
        "Repeatable, to combine files.",
        is_repeatable=True,
        is_absent_by_default=True,
    )
    jitter: float | None = _flag(
        amounts.SHORT_TIME, "Up to this much more delay each way, in order.", key="*.jitter"
    )
    reorder: float | None = _flag(
        amounts.PROBABILITY,
        "The share of the downlink's packets that come late.",
        key="*.satellite.downlink.reorderShare",
    )
    reorder_delay: float | None = _flag(
        amounts.SHORT_TIME,
        "How late.  [default: 10ms]",
        key="*.satellite.downlink.reorderDelay",
        needs="reorder",
    )
    frames: float | None = _flag(
        amounts.SHORT_TIME,
        "Send in frames of this length, which bunch packets.",
        key="*.downlinkFrame",
    )
    up_frames: float | None = _flag(
        amounts.SHORT_TIME, "The uplink's frames.  [default: as --frames]", key="*.uplinkFrame"
    )
    frame_loss: float | None = _flag(
        amounts.PROBABILITY,
        "The share of the downlink's frames that are lost.",
        key="*.satellite.downlink.frameErrorRate",
    )
    grants: str | None = _flag(
        amounts.one_of("free", "constant", "volume", "rate"),
        "The uplink sends only what it is granted: a constant rate, or also what it requests.",
        key="*.returnAccess",
    )
    constant_grant: float | None = _flag(
        amounts.GRANT, "For each terminal.  [default: 50kbps]", key="**.constantRate"
    )
    snr: float | None = _flag(
        amounts.SNR,
        "Adaptive coding, with this Es/N0 under a clear sky, such as 14dB.",
        key="*.satellite.*.clearSkySnr",
    )
    rain: str | None = _flag(
        Amount("place", place), "The rain of this place, such as 43.6N,1.4E, or none."
    )
    band: str | None = _flag(amounts.one_of(*BANDS), "For --rain.  [default: ka]", needs="rain")
    fade: float | None = _flag(
        amounts.SHARE_OF_YEAR,
        "Start in the rain that this share of the year exceeds.  [default: at a random moment]",
        key="*.satellite.schedule.rainAtStart",
    )
    buffer: int | str | None = _flag(
        amounts.QUEUE_SIZE,
        "The bottleneck queue: packets, a time such as 100ms, bandwidth-delay products such as "
        "0.5bdp, or none for no limit.  [default: 1bdp]",
    )
    queue: str | None = _flag(
        _DISCIPLINE, "Its discipline.  [default: fifo]", key="*.queueDiscipline"
    )
    policer: float | None = _flag(
        amounts.RATE,
        "Drop what comes to the gateway faster than this.",
        key="*.policerRate",
        is_absent_by_default=True,
    )
    bucket: int | None = _flag(
        amounts.BUCKET,
        "The policer's burst.  [default: 100 ms, at least 15kB]",
        key="*.policerBucket",
        needs="policer",
    )
    up_buffer: int | str | None = _flag(
        amounts.QUEUE_SIZE, "The uplink's queue, as --buffer.  [default: 1bdp]"
    )
    up_queue: str | None = _flag(
        _DISCIPLINE, "Its discipline.  [default: fifo]", key="*.uplinkDiscipline"
    )
    window: int | None = _flag(
        amounts.WINDOW, "The receive window at the ends.  [default: the hosts' own]"
    )
    delayed_ack: bool | None = _flag(
        amounts.SWITCH, "[default: on]", key="**.tcp.delayedAcksEnabled"
    )
    pep: str | None = _flag(
        Amount("variant", other_senders.gateway),
        "Split each connection at the gateway, and run this over the satellite: none, hybla, "
        "cubic+rack. With +terminal the terminal splits too, which saves the handshake.",
        is_absent_by_default=True,
    )
    size: int | None = _flag(
        amounts.FILE_SIZE,
        "Each flow's download.  [default: 50MB; if the link changes, 60 s or more instead]",
        key="*.client[*].app[0].fileSize",
    )
    duration: float | None = _flag(
        amounts.DURATION,
        "Send without end for this long instead. Other loads last this long.  [for them: 120s]",
        key="*.client[*].app[0].duration",
    )
    reconnects: int | None = _flag(
        amounts.COUNT,
        "Download it again this often, over new connections, and time the last.",
        key="*.client[*].app[0].reconnects",
    )
    flows: int | None = _flag(amounts.COUNT, "Downloads.  [default: 1, or 0 beside other loads]")
    uploads: int | None = _flag(amounts.COUNT, "Endless uploads beside them, by the same variant.")
    against: tuple[Rival, ...] = _flag(
        Amount("rival", other_senders.rivals),
        "An endless competitor, as cubic or cubic+rack:count=2:rtt=50ms:start=10s. Repeatable.",
        is_repeatable=True,
        is_absent_by_default=True,
    )
    web: int | None = _flag(amounts.COUNT, "People who each load a page every 30 s on average.")
    page_size: int | None = _flag(
        amounts.PAGE_SIZE, "Of a page with its 15 objects.  [default: 127kB]", needs="web"
    )
    video: int | None = _flag(amounts.COUNT, "Videos, fetched in chunks of 4 s.")
    video_rate: float | None = _flag(
        amounts.RATE, "Their bit rate.  [default: 3Mbps]", needs="video"
    )
    short_flows: float | None = _flag(
        amounts.ARRIVALS, "Short flows that arrive at random, per second."
    )
    short_size: int | None = _flag(
        amounts.FILE_SIZE, "Their size.  [default: 100kB]", needs="short_flows"
    )
    ping: bool | None = _flag(
        amounts.SWITCH,
        "A thin flow beside the rest, which times five requests a second.",
        takes_value=False,
    )
    households: int | None = _flag(
        amounts.FLOWS, "Each has all of these loads; rivals belong to none.", key="*.households"
    )
    cap: float | None = _flag(
        amounts.RATE,
        "The rate that a household may use.",
        key="*.householdRate",
        is_absent_by_default=True,
    )
    warm_up: float | None = _flag(
        amounts.DELAY, "Measure only after this time.", key="*.meter.warmUp"
    )
    settings: Mapping[str, str]  # or `set`, as the flag is called

    @property
    def has_loads(self) -> bool:
        """Other than downloads and pings."""
        return bool(self.web or self.video or self.short_flows)

    @property
    def usual_hosts(self) -> str:
        """Of every variant that does not name its own."""
        return self.hosts or presets.hosts(self.preset)


FLAGS: dict[str, Flag] = {f.name: f.metadata["flag"] for f in fields(FlagValues) if f.metadata}


def dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def read(name: str, given: Any) -> Any:
    """A Scenario's field, from the flag's text, a number in its base unit, or the value itself."""
    try:
        if name == "settings":
            return dict(map(SETTING.read, _setting_lines(given or {})))
        if name == "against":
            return _rivals(given or ())
        if given is None or isinstance(given, Trace):
            return given
        if name == "trace":
            return _trace(given) if files_of_trace(given) else None
        return FLAGS[name].amount.read(given)
    except ValueError as error:
        flag = "--set" if name == "settings" else dashed(name)
        raise SattcpError(f"{flag}: {error}") from error


def unmet_needs(given: FlagValues) -> Iterator[tuple[str, str]]:
    """Each flag that is given, with the one that it needs, where that is missing or 0."""
    for name, flag in FLAGS.items():
        if flag.needs and getattr(given, name) and not getattr(given, flag.needs):
            yield name, flag.needs


def ini_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _setting_lines(given: Mapping[str, object] | Iterable[str]) -> Iterable[str]:
    if isinstance(given, Mapping):
        return (f"{key}={ini_text(value)}" for key, value in given.items())
    return [given] if isinstance(given, str) else given


def _rivals(given: str | Iterable[str | Rival]) -> tuple[Rival, ...]:
    items = [given] if isinstance(given, str) else given
    groups = ([item] if isinstance(item, Rival) else other_senders.rivals(item) for item in items)
    return tuple(rival for group in groups for rival in group)
