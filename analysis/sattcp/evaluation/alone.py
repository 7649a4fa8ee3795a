"""The trials of one flow that has the link to itself."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sattcp.evaluation import checks
from sattcp.evaluation.cases import Case, Check, Run, Trial, Values, ratio
from sattcp.evaluation.links import FRAME, SEGMENT, Link
from sattcp.evaluation.peers import BBR, BBR3, CUBIC

_LONG = 300
_SHORT = 120
_SCHEDULE = "*.satellite.schedule."


def _start(sender: str, link: Link) -> Iterator[Case]:
    def read(size: int, run: Values) -> dict[Check, float]:
        ideal = 3.5 * link.rtt + 8 * size / link.payload_rate
        return {
            checks.START_TIME: run["last_byte_time"] / ideal,
            checks.START_WASTE: checks.waste(run),
        }

    for megabytes in (1, 3, 10, 100):
        flags = link.flags() | {"size": (size := megabytes * 10**6)}
        yield Case(f"{megabytes} MB", [Run(sender, flags)], partial(read, size))


def _loss(sender: str, link: Link) -> Iterator[Case]:
    def read(loss: float, run: Values) -> dict[Check, float]:
        check = checks.GOODPUT if loss <= 0.01 else checks.GOODPUT_HEAVY_LOSS
        return {check: run["goodput"] / link.rate} | checks.queueing(run, link.rtt)

    for loss in (0, 0.001, 0.01, 0.05):
        flags = link.flags() | {"per": loss, "duration": _LONG}
        yield Case(f"{100 * loss:g}% loss", [Run(sender, flags)], partial(read, loss))


def _holds(setting: str, sender: str, flags: dict[str, Any], rate: float) -> Case:
    """It is to fill `rate`, and not by force."""
    return Case(
        setting,
        [Run(sender, {"duration": _SHORT} | flags)],
        lambda run: {checks.GOODPUT_HARD: run["goodput"] / rate, checks.WASTE: checks.waste(run)},
    )


def _buffers(sender: str, link: Link) -> Iterator[Case]:
    yield _holds("0.1 products", sender, link.flags(0.1), link.rate)
    flags = link.flags(4) | {"duration": _SHORT}
    yield Case("4 products", [Run(sender, flags)], partial(checks.queueing, rtt=link.rtt))


def _policer(sender: str, link: Link) -> Iterator[Case]:
    for factor, seconds in ((2, 0.05), (5, 1)):
        bucket = max(round(seconds * link.rate / 8), 10 * SEGMENT)
        flags = link.flags() | {"down": factor * link.rate, "policer": link.rate, "bucket": bucket}
        setting = f"a bucket of {seconds:g} s, on a link {factor} times as fast"
        yield _holds(setting, sender, flags, link.rate)


def _aqm(sender: str, link: Link) -> Iterator[Case]:
    for queue, option in (("fq-codel", ""), ("pie", ""), ("codel", "+ecn"), ("red", "+ecn")):
        flags = link.flags() | {"queue": queue}
        yield _holds(queue + (" with ECN" if option else ""), sender + option, flags, link.rate)


def _radio(sender: str, link: Link) -> Iterator[Case]:
    troubles: dict[str, dict[str, Any]] = {
        "1% reordered": {"reorder": 0.01},
        "10 ms of jitter": {"jitter": 0.01},
        "frames of 20 ms": {"frames": 0.02},
        "0.5% loss in bursts of 10": {"per": 0.005, "burst": 10},
    }
    for setting, flags in troubles.items():
        yield _holds(setting, sender, link.flags() | flags, link.rate)


def _changes(sender: str, link: Link) -> Iterator[Case]:
    def step(rate: float, rtt: float, **then: str) -> dict[str, Any]:
        settings = {_SCHEDULE + key: value for key, value in {"firstChange": "30s", **then}.items()}
        first = {"down": rate, "up": link.rate / 8, "rtt": rtt}
        return link.flags() | first | {"settings": settings, "warm_up": 30, "duration": 90}

    rate, rtt = link.rate, link.rtt
    slower = step(rate, rtt, nextDownlinkRate=f"{rate / 4}bps")
    yield _holds("the rate falls to a quarter", sender, slower, rate / 4)
    faster = step(rate / 4, rtt, nextDownlinkRate=f"{rate}bps")
    yield _holds("the rate rises fourfold", sender, faster, rate)
    yield _holds("the RTT doubles", sender, step(rate, rtt / 2, nextRtt=f"{rtt}s"), rate)
    halved = step(rate, rtt, nextRtt=f"{0.5 * rtt}s")
    yield _holds("the RTT halves", sender, halved, rate)
    outage = step(rate, rtt, outageAtChange="2s")
    yield _holds("an outage of 2 s", sender, outage, rate * 58 / 60)


def _collapse(sender: str, link: Link) -> Iterator[Case]:
    def read_overload(run: Values) -> dict[Check, float]:
        sent = run["link_throughput"] / 0.7 + 8 * FRAME * run["queue_drops"] / 60
        return {checks.OVERLOAD: sent / link.rate}

    dead = {_SCHEDULE + "firstChange": "10s", _SCHEDULE + "outageAtChange": "100s"}
    yield Case(
        "no ACK for a minute",
        [Run(sender, link.flags() | {"settings": dead, "warm_up": 15, "duration": 70})],
        lambda run: {checks.BLACKOUT: run["corrupted_packets"] + run["queue_drops"]},
    )
    yield Case(
        "30% loss",
        [Run(sender, link.flags() | {"per": 0.3, "warm_up": 30, "duration": 90})],
        read_overload,
    )
    yield Case(
        "30 flows, 0.25 products",
        [Run(sender, link.flags(0.25) | {"flows": 30, "warm_up": 30, "duration": 90})],
        lambda run: {checks.CROWD: checks.waste(run)},
    )


def _real(sender: str, _: Link) -> Iterator[Case]:
    def read_time(*runs: Values) -> dict[Check, float]:
        own, *others = (run["last_byte_time"] for run in runs)
        return {checks.REAL_TIME: own / min(others)}

    def read_stream(own: Values, bbr: Values) -> dict[Check, float]:
        return {
            checks.REAL_GOODPUT: ratio(own["goodput"], bbr["goodput"]),
            checks.REAL_DELAY: ratio(own["queueing_delay"], bbr["queueing_delay"]),
        }

    for megabytes in (2, 10):
        flags = {"preset": "geo-dvb", "size": megabytes * 10**6}
        others = [each for each in (CUBIC, BBR, BBR3) if each != sender]
        runs = [Run(each, flags) for each in (sender, *others)]
        yield Case(f"geo-dvb, {megabytes} MB", runs, read_time)
    runs = [Run(each, {"preset": "starlink", "duration": _SHORT}) for each in (sender, BBR3)]
    yield Case("starlink", runs, read_stream)


TRIALS = [
    Trial(
        "start",
        "One download",
        "Short Flows",
        "From the SYN to the last byte, on a clean link.",
        _start,
        "drawn and corners",
    ),
    Trial(
        "loss",
        "Random loss, and the queue",
        "Wireless Paths; Protection Against Bufferbloat",
        f"One flow for {_LONG} s. Headers take 3.1% of the link's rate.",
        _loss,
    ),
    Trial(
        "buffers",
        "Shallow and deep buffers",
        "Paths with Tail-drop Queues; Protection Against High Packet Loss",
        f"One flow for {_SHORT} s.",
        _buffers,
    ),
    Trial(
        "policer",
        "A policer",
        "Protection Against High Packet Loss",
        f"One flow for {_SHORT} s. The rate is the policer's, which drops without delay.",
        _policer,
    ),
    Trial("aqm", "AQM and ECN", "Active Queue Management", f"One flow for {_SHORT} s.", _aqm),
    Trial(
        "radio",
        "Reordering, jitter, frames and bursts",
        "Wireless Paths; Excessive Packet Reordering",
        f"One flow for {_SHORT} s.",
        _radio,
    ),
    Trial(
        "changes",
        "Steps and outages",
        "Sudden Changes in the Path; Paths with Varying Delay; Transient Events",
        "The minute that follows a change at 30 s. The link named is the faster and longer one.",
        _changes,
    ),
    Trial(
        "collapse",
        "Persistent congestion",
        "Protection Against Congestion Collapse",
        "Counted from 5 s after the link dies, or else for a minute from 30 s.",
        _collapse,
    ),
    Trial(
        "real",
        "Models of real links",
        "Paths with High Delay; Wireless Paths",
        f"Downloads on the preset geo-dvb, and {_SHORT} s on starlink.",
        _real,
        "its own",
    ),
]
