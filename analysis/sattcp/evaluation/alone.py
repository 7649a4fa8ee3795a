"""The trials of one flow that has the link to itself."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

from sattcp.evaluation import checks, links
from sattcp.evaluation.cases import Case, Check, Run, Trial, Values, ratio
from sattcp.evaluation.contests import Flags, best_of, download, size_text, stream, with_option
from sattcp.evaluation.links import ALONE, FRAME, GEO, SEGMENT, Link
from sattcp.evaluation.peers import BBR

_SCHEDULE = "*.satellite.schedule."
_GEO_SIZES = (100_000, 300_000, 10**6, 3 * 10**6, 10**7)
GEO_PRESET_RTT = 0.65


def _whole(link: Link, products: float = 1) -> dict[str, Any]:
    return link.flags(products) | {"duration": link.seconds(ALONE)}


def _settled(link: Link, products: float = 1) -> dict[str, Any]:
    """Without the start, which has trials of its own."""
    return _whole(link, products) | {"warm_up": round(link.seconds(ALONE) / 5)}


def _holds(rate: float, run: Values) -> dict[Check, float]:
    """It is to fill `rate`, and not by force."""
    return {checks.GOODPUT_HARD: run["goodput"] / rate, checks.WASTE: checks.waste(run)}


def _lossy(setting: str, sender: str, flags: Flags, loss: float, option: str = "") -> Case:
    check = checks.GOODPUT if loss <= 0.01 else checks.GOODPUT_HEAVY_LOSS
    return stream(
        f"{setting}{100 * loss:g}% loss",
        sender,
        {**flags, "per": loss},
        lambda run: {check: run["goodput"] / flags["down"]},
        option=option,
    )


def _start(sender: str, link: Link) -> Iterator[Case]:
    for size in (10**5, 10**6, 3 * 10**6, 10**7, 10**8):
        yield download(size_text(size), sender, link.flags() | {"size": size}, link.rtt)


def _geo_start(sender: str) -> Iterator[Case]:
    def read_mean(*runs: Values) -> dict[Check, float]:
        times, each = [run["last_byte_time"] for run in runs], len(runs) // len(_GEO_SIZES)
        ratios = [
            ratio(times[at], best_of(checks.GEO_START, times[at + 1 : at + each]))
            for at in range(0, len(times), each)
        ]
        return {checks.GEO_START: statistics.geometric_mean(ratios)}

    def fetch(setting: str, size: int, flags: Flags, option: str = "") -> Case:
        setting += f", {size_text(size)}"
        return download(setting, sender, {**flags, "size": size}, GEO_PRESET_RTT, option)

    for preset in ("geo", "geo-dvb"):
        yield from (cases := [fetch(preset, size, {"preset": preset}) for size in _GEO_SIZES])
        runs = [run for case in cases for run in case.runs]
        yield Case(f"{preset}, 100 kB to 10 MB", runs, read_mean)
    for size in (10**6, 10**7):
        yield fetch("geo, a known path", size, {"preset": "geo", "reconnects": 1}, "resume")


def _loss(sender: str, link: Link) -> Iterator[Case]:
    for loss in (0, 0.0001, 0.001, 0.01, 0.05):
        yield _lossy("", sender, _settled(link), loss)


def _frames(sender: str, link: Link) -> Iterator[Case]:
    for frame, losses in ((0.002, (0, 0.05)), (0.02, (0, 0.01))):
        flags = _settled(link) | {"frames": frame}
        for loss in losses:
            yield _lossy(f"frames of {1000 * frame:g} ms, ", sender, flags, loss)
    yield _lossy("ACKs in frames of 4 ms, ", sender, _settled(link) | {"up_frames": 0.004}, 0)


def _gigabit(sender: str) -> Iterator[Case]:
    near, far = (Link(links.RATES[1], rtt) for rtt in links.RTTS)
    flags = near.flags() | {"warm_up": 1, "duration": 4}
    yield _lossy(f"{near}; ", sender, flags, 0.01)
    yield _lossy(f"{near}; frames of 2 ms, ", sender, flags | {"frames": 0.002}, 0)
    yield _lossy(f"{far}; ", sender, far.flags() | {"warm_up": 24, "duration": 32}, 0.0001)


def _long_download(setting: str, sender: str, link: Link, flags: Flags) -> Case:
    """Long enough that the start ends at the bottleneck, and not at the file's end."""
    size = round(max(10 * link.product, 1e6))
    return download(f"{setting}, {size_text(size)}", sender, {**flags, "size": size}, link.rtt)


def _buffers(sender: str, link: Link) -> Iterator[Case]:
    yield stream("0.1 products", sender, _whole(link, 0.1), partial(_holds, link.rate))
    yield stream("4 products", sender, _settled(link, 4), partial(_holds, link.rate))
    yield _long_download("0.1 products", sender, link, link.flags(0.1))


def _tiny_buffer(sender: str) -> Iterator[Case]:
    link = Link(50e6, 0.6)
    flags = link.flags() | {"buffer": 50, "size": 20 * 10**6}
    yield download(f"{link}; 50 packets, 20 MB", sender, flags, link.rtt)


def _policer(sender: str, link: Link) -> Iterator[Case]:
    def policed(factor: int, seconds: float) -> tuple[str, dict[str, Any]]:
        bucket = max(round(seconds * link.rate / 8), 10 * SEGMENT)
        flags = {"down": factor * link.rate, "policer": link.rate, "bucket": bucket}
        return f"a bucket of {seconds:g} s, on a link {factor} times as fast", flags

    for setting, flags in (policed(2, 0.05), policed(5, 1)):
        yield stream(setting, sender, _whole(link) | flags, partial(_holds, link.rate))
    setting, flags = policed(20, 0.15)
    yield _long_download(setting, sender, link, link.flags() | flags)


def _geo_policer(sender: str) -> Iterator[Case]:
    link = Link(100e6, 0.6)
    flags = link.flags() | {"policer": 5e6, "bucket": 10**5, "size": 10**7}
    yield download(f"{link}; 5 Mbit/s in a bucket of 100 kB, 10 MB", sender, flags, link.rtt)


def _aqm(sender: str, link: Link) -> Iterator[Case]:
    for queue, option in (("fq-codel", ""), ("pie", ""), ("codel", "ecn"), ("red", "ecn")):
        setting, flags = queue + (" with ECN" if option else ""), _settled(link) | {"queue": queue}
        yield stream(setting, sender, flags, partial(_holds, link.rate), option=option)


def _radio(sender: str, link: Link) -> Iterator[Case]:
    holds, flags = partial(_holds, link.rate), _settled(link)
    yield stream("1% reordered", sender, flags | {"reorder": 0.01}, holds)
    yield stream("10 ms of jitter", sender, flags | {"jitter": 0.01}, holds)
    rough = flags | {"jitter": link.rtt / 4, "per": 0.01}
    yield stream("jitter of a quarter of the RTT, 1% loss", sender, rough)
    yield stream("0.5% loss in bursts of 10", sender, flags | {"per": 0.005, "burst": 10}, holds)


def _changes(sender: str, link: Link) -> Iterator[Case]:
    def step(setting: str, old: Link, new: Link, products: float = 1, outage: int = 0) -> Case:
        larger = max(old, new, key=lambda each: each.product)
        at = round((seconds := link.seconds(ALONE)) / 4)
        then = {"firstChange": f"{at}s", "outageAtChange": f"{outage}s"}
        then |= {"nextDownlinkRate": f"{new.rate}bps", "nextRtt": f"{new.rtt}s"}
        flags = larger.flags(products) | {"down": old.rate, "rtt": old.rtt, "up": larger.rate / 8}
        flags |= {"warm_up": at, "duration": seconds}
        flags["settings"] = {_SCHEDULE + key: value for key, value in then.items()}
        holds = partial(_holds, new.rate * (1 - outage / (seconds - at)))
        return stream(setting, sender, flags, holds, is_steady=False)

    def rates(factor: int) -> tuple[Link, Link]:
        """The faster and the slower, both within the range of the links."""
        slow = max(link.rate / factor, links.RATES[0])
        return Link(factor * slow, link.rtt), Link(slow, link.rtt)

    fast, slow = rates(4)
    yield step("the rate falls to a quarter", fast, slow)
    yield step("the rate rises fourfold", slow, fast)
    for products in (4, 30):
        yield step(f"the rate falls to a tenth, {products} products", *rates(10), products)
    near = Link(link.rate, max(link.rtt / 2, links.RTTS[0]))
    far = Link(link.rate, 2 * near.rtt)
    yield step("the RTT doubles", near, far)
    yield step("the RTT halves", far, near)
    yield step("an outage of 2 s", link, link, outage=2)
    drawn = {_SCHEDULE + "nextDownlinkRate": f"uniform({slow.rate}bps, {fast.rate}bps)"}
    flags = _settled(fast) | {"every": 20 * link.rtt, "settings": drawn}
    yield stream("a new rate every 20 round trips", sender, flags, is_steady=False)


def _collapse(sender: str, link: Link) -> Iterator[Case]:
    def read_overload(run: Values) -> dict[Check, float]:
        dropped = 8 * FRAME * run["queue_drops"] / (flags["duration"] - flags["warm_up"])
        return {checks.OVERLOAD: (run["link_throughput"] / 0.7 + dropped) / link.rate}

    def read_crowd(run: Values, bbr: Values) -> dict[Check, float]:
        found = {checks.GOODPUT_HARD: run["goodput"] / link.rate}
        if link.has_room(30, 0.25):
            found[checks.CROWD] = checks.waste(run)
        return found | checks.busy_queue(run, bbr, link.rtt)

    dead = {_SCHEDULE + "firstChange": "10s", _SCHEDULE + "outageAtChange": "100s"}
    yield Case(
        "no ACK for a minute",
        [Run(sender, link.flags() | {"settings": dead, "warm_up": 15, "duration": 70})],
        lambda run: {checks.BLACKOUT: run["corrupted_packets"] + run["queue_drops"]},
    )
    flags = _settled(link) | {"per": 0.3}
    if link.packets(1) >= 20:  # else even four packets per round trip are over the bound
        yield Case("30% loss", [Run(sender, flags)], read_overload)
    crowded = _settled(link, 0.25) | {"flows": 30}
    yield Case("30 flows, 0.25 products", [Run(sender, crowded), Run(BBR, crowded)], read_crowd)


def _quic(sender: str) -> Iterator[Case]:
    if "quic" not in with_option(sender, "quic").split("+"):
        return
    client, near = {"quic_client": "tuned"}, Link(50e6, 0.04)
    for size in (10**6, 10**7):
        flags = GEO.flags() | client | {"size": size}
        yield download(f"{GEO}; {size_text(size)}", sender, flags, GEO.rtt, "quic")
    framed = _settled(GEO) | client | {"frames": 0.002}
    yield _lossy(f"{GEO}; frames of 2 ms, ", sender, framed, 0, "quic")
    for link in (GEO, near):
        yield _lossy(f"{link}; ", sender, _settled(link) | client, 0.01, "quic")


_SETTLED = f"One flow for {ALONE}. The first fifth is not counted."
_FROM_THE_SYN = "A download counts from its SYN to its last byte."
TRIALS = [
    Trial(
        "start",
        "One download",
        "Short Flows",
        f"{_FROM_THE_SYN} On a known path, the second of two counts, and each sender that can "
        "has Careful Resume.",
        _start,
        more_links=tuple(links.CORNERS),
        own_cases=_geo_start,
    ),
    Trial(
        "loss",
        "Random loss, and the queue",
        "Wireless Paths; Protection Against Bufferbloat",
        f"{_SETTLED} Headers take 3.1% of the link's rate.",
        _loss,
        ALONE,
    ),
    Trial(
        "frames",
        "Frames and bunched ACKs",
        "Wireless Paths; Protection Against Bufferbloat",
        _SETTLED,
        _frames,
        ALONE,
        (GEO,),
    ),
    Trial(
        "gigabit",
        "The fastest links",
        "Paths with High Delay; Wireless Paths",
        "One flow for 150 round trips after 50 on the short link, and for 10 after 30 on the long.",
        own_cases=_gigabit,
    ),
    Trial(
        "buffers",
        "Shallow and deep buffers",
        "Paths with Tail-drop Queues; Protection Against High Packet Loss",
        f"One flow for {ALONE}. In the shallow buffer its start counts. {_FROM_THE_SYN}",
        _buffers,
        ALONE,
        own_cases=_tiny_buffer,
    ),
    Trial(
        "policer",
        "A policer",
        "Protection Against High Packet Loss",
        f"One flow for {ALONE}, with its start. A drawn link's rate is the policer's, which drops "
        f"without delay. {_FROM_THE_SYN}",
        _policer,
        ALONE,
        own_cases=_geo_policer,
    ),
    Trial("aqm", "AQM and ECN", "Active Queue Management", _SETTLED, _aqm, ALONE),
    Trial(
        "radio",
        "Reordering, jitter and bursts",
        "Wireless Paths; Excessive Packet Reordering",
        _SETTLED,
        _radio,
        ALONE,
    ),
    Trial(
        "changes",
        "Steps and outages",
        "Sudden Changes in the Path; Paths with Varying Delay; Transient Events",
        f"One flow for {ALONE}, counted from a change after the first quarter. The link named is "
        "the faster and longer one, unless the other would then be under 1 Mbit/s or 20 ms. "
        "A rate that keeps changing is drawn from a fourfold range, and counts after a fifth.",
        _changes,
        ALONE,
    ),
    Trial(
        "collapse",
        "Persistent congestion",
        "Protection Against Congestion Collapse",
        f"Counted from 5 s after the link dies, or else for the last four fifths of {ALONE}.",
        _collapse,
        ALONE,
    ),
    Trial(
        "quic",
        "Over QUIC",
        "Paths with High Delay; Wireless Paths",
        f"Every sender runs over QUIC, with a tuned client. {_SETTLED} {_FROM_THE_SYN}",
        own_cases=_quic,
    ),
]
