"""The flags that describe a scenario. The command, sweeps and Scenario all read them from here."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sattcp.errors import SattcpError, unknown
from sattcp.model import amounts, neighbours, options, rain, studies, trace
from sattcp.model.amounts import Amount
from sattcp.model.neighbours import Rival
from sattcp.toolchain.language import ini


class Flag(NamedTuple):
    amount: Amount
    help: str


def _preset(text: str) -> str:
    if text.lower() not in studies.presets():
        raise unknown("preset", text, studies.presets())
    return text.lower()


def _trace(given: object) -> trace.Trace:
    """From a file, or from several that combine."""
    from sattcp.model.measurements import formats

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
FLAGS = {
    "preset": Flag(
        Amount("name", _preset),
        "Start from this link, such as geo, meo, leo or thesis. `sattcp list` names them.",
    ),
    "hosts": Flag(
        amounts.one_of(*options.HOSTS),
        "What every TCP behaves as: Linux 6.12 as it ships, the same with large socket buffers, "
        "or each variant's paper or RFC.  [default: linux]",
    ),
    "down": Flag(amounts.RATE, "The downlink's rate.  [default: 8Mbps]"),
    "up": Flag(amounts.RATE, "The uplink's rate.  [default: an eighth of --down]"),
    "rtt": Flag(amounts.RTT, "Propagation round trip.  [default: 600ms]"),
    "ber": Flag(amounts.PROBABILITY, "Bit error rate, in both directions."),
    "per": Flag(amounts.PROBABILITY, "Packet error rate, on the downlink."),
    "up_per": Flag(amounts.PROBABILITY, "Packet error rate, on the uplink."),
    "burst": Flag(amounts.BURST, "The downlink's errors come in bursts of this mean length."),
    "outage": Flag(amounts.DELAY, "Lose everything for this long..."),
    "every": Flag(amounts.DURATION, "...at this interval, from a moment that each seed draws."),
    "trace": Flag(
        Amount("file", _trace),
        "Replay a measured link: Mahimahi, ping, iperf3 or a table. See `sattcp trace --help`. "
        "Repeatable, to combine files.",
    ),
    "jitter": Flag(amounts.SHORT_TIME, "Up to this much more delay each way, in order."),
    "reorder": Flag(amounts.PROBABILITY, "The share of the downlink's packets that come late."),
    "reorder_delay": Flag(amounts.SHORT_TIME, "How late.  [default: 10ms]"),
    "frames": Flag(amounts.SHORT_TIME, "Send in frames of this length, which bunch packets."),
    "up_frames": Flag(amounts.SHORT_TIME, "The uplink's frames.  [default: as --frames]"),
    "frame_loss": Flag(amounts.PROBABILITY, "The share of the downlink's frames that are lost."),
    "grants": Flag(
        amounts.one_of("free", "constant", "volume", "rate"),
        "The uplink sends only what it is granted: a constant rate, or also what it requests.",
    ),
    "constant_grant": Flag(amounts.GRANT, "For each terminal.  [default: 50kbps]"),
    "snr": Flag(amounts.SNR, "Adaptive coding, with this Es/N0 under a clear sky, such as 14dB."),
    "rain": Flag(
        Amount("place", rain.place), "The rain of this place, such as 43.6N,1.4E, or none."
    ),
    "band": Flag(amounts.one_of(*rain.BANDS), "For --rain.  [default: ka]"),
    "fade": Flag(
        amounts.SHARE_OF_YEAR,
        "Start in the rain that this share of the year exceeds.  [default: at a random moment]",
    ),
    "buffer": Flag(
        amounts.QUEUE_SIZE,
        "The bottleneck queue: packets, a time such as 100ms, bandwidth-delay products such as "
        "0.5bdp, or none for no limit.  [default: 1bdp]",
    ),
    "queue": Flag(_DISCIPLINE, "Its discipline.  [default: fifo]"),
    "policer": Flag(amounts.RATE, "Drop what comes to the gateway faster than this."),
    "bucket": Flag(amounts.BUCKET, "The policer's burst.  [default: 100 ms, at least 15kB]"),
    "up_buffer": Flag(amounts.QUEUE_SIZE, "The uplink's queue, as --buffer.  [default: 1bdp]"),
    "up_queue": Flag(_DISCIPLINE, "Its discipline.  [default: fifo]"),
    "window": Flag(amounts.WINDOW, "The receive window at the ends.  [default: the hosts' own]"),
    "delayed_ack": Flag(amounts.SWITCH, "[default: on]"),
    "pep": Flag(
        Amount("variant", neighbours.gateway),
        "Split each connection at the gateway, and run this over the satellite: none, hybla, "
        "cubic+rack. With +terminal the terminal splits too, which saves the handshake.",
    ),
    "size": Flag(
        amounts.FILE_SIZE,
        "Each flow's download.  [default: 50MB; if the link changes, 60 s or more instead]",
    ),
    "duration": Flag(
        amounts.DURATION,
        "Send without end for this long instead. Other loads last this long.  [for them: 120s]",
    ),
    "reconnects": Flag(
        amounts.COUNT, "Download it again this often, over new connections, and time the last."
    ),
    "flows": Flag(amounts.COUNT, "Downloads.  [default: 1, or 0 beside other loads]"),
    "uploads": Flag(amounts.COUNT, "Endless uploads beside them, by the same variant."),
    "against": Flag(
        Amount("rival", neighbours.rivals),
        "An endless competitor, as cubic or cubic+rack:count=2:rtt=50ms:start=10s. Repeatable.",
    ),
    "web": Flag(amounts.COUNT, "People who each load a page every 30 s on average."),
    "page_size": Flag(amounts.PAGE_SIZE, "Of a page with its 15 objects.  [default: 127kB]"),
    "video": Flag(amounts.COUNT, "Videos, fetched in chunks of 4 s."),
    "video_rate": Flag(amounts.RATE, "Their bit rate.  [default: 3Mbps]"),
    "short_flows": Flag(amounts.ARRIVALS, "Short flows that arrive at random, per second."),
    "short_size": Flag(amounts.FILE_SIZE, "Their size.  [default: 100kB]"),
    "ping": Flag(
        amounts.SWITCH, "A thin flow beside the rest, which times five requests a second."
    ),
    "households": Flag(amounts.FLOWS, "Each has all of these loads; rivals belong to none."),
    "cap": Flag(amounts.RATE, "The rate that a household may use."),
    "warm_up": Flag(amounts.DELAY, "Measure only after this time."),
}


def dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def read(name: str, given: Any) -> Any:
    """A Scenario's field, from the flag's text, a number in its base unit, or the value itself."""
    try:
        if name == "settings":
            return dict(map(SETTING.read, _setting_lines(given or {})))
        if name == "against":
            return _rivals(given or ())
        if given is None or isinstance(given, trace.Trace):
            return given
        if name == "trace":
            return _trace(given) if files_of_trace(given) else None
        return FLAGS[name].amount.read(given)
    except ValueError as error:
        flag = "--set" if name == "settings" else dashed(name)
        raise SattcpError(f"{flag}: {error}") from error


def ini_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _setting_lines(given: Mapping[str, object] | Iterable[str]) -> Iterable[str]:
    if isinstance(given, Mapping):
        return (f"{key}={ini_text(value)}" for key, value in given.items())
    return [given] if isinstance(given, str) else given


def _rivals(given: str | Iterable[str | Rival]) -> tuple[Rival, ...]:
    items = [given] if isinstance(given, str) else given
    groups = ([item] if isinstance(item, Rival) else neighbours.rivals(item) for item in items)
    return tuple(rival for group in groups for rival in group)
