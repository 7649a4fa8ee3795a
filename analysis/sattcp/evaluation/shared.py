"""The trials in which a sender shares the link."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sattcp.evaluation import checks
from sattcp.evaluation.cases import Case, Check, Run, Trial, Values, ratio
from sattcp.evaluation.contests import crowd, duel
from sattcp.evaluation.links import GEO, LOADED, SHARED, Link
from sattcp.evaluation.peers import BBR, BBR3, CUBIC, RENO


def _flags(link: Link, products: float = 1) -> dict[str, Any]:
    return link.flags(products) | {"duration": link.seconds(SHARED)}


def _late(link: Link) -> int:
    return round(link.seconds(SHARED) / 6)


def _own_kind(sender: str, link: Link) -> Iterator[Case]:
    flags, late = _flags(link), _late(link)
    for flows, last in ((2, 0), (2, late), (10, late), (50, 0)):
        if link.has_room(flows):
            yield crowd("", sender, flags, link.rtt, flows, last)


def _own_kind_on_geo(sender: str) -> Iterator[Case]:
    def read_rtts(run: Values) -> dict[Check, float]:
        far, near = run["goodput"], run["rival_goodput"]
        return {checks.JAIN_RTTS: ratio((far + near) ** 2, 2 * (far**2 + near**2))}

    for last in (0, _late(GEO)):
        yield crowd(f"{GEO}; ", sender, _flags(GEO), GEO.rtt, 50, last)
    pair = _flags(GEO, 0.25) | {"against": f"{sender}:rtt=50ms"}
    yield Case(f"{GEO}; beside 50 ms, 0.25 products", [Run(sender, pair)], read_rtts)


def _cubic(sender: str, link: Link) -> Iterator[Case]:
    late = _late(link)
    cases = {
        "0.25 products": _flags(link, 0.25),
        "1 product": _flags(link),
        "4 products": _flags(link, 4),
        "CUBIC comes late": _flags(link) | {"warm_up": late, "against": f"{CUBIC}:start={late}s"},
        "CUBIC was there first": _flags(link)
        | {"warm_up": late, "settings": {"*.client[0].app[0].lateBy": f"{late}s"}},
    }
    for setting, flags in cases.items():
        yield duel(setting, sender, CUBIC, flags, link.rtt)


def _others(sender: str, link: Link) -> Iterator[Case]:
    for setting, rival in (("Reno", RENO), ("BBR", BBR), ("BBRv3", BBR3)):
        yield duel(setting, sender, rival, _flags(link), link.rtt)
    for name in ("CoDel", "RED"):
        flags = _flags(link) | {"queue": name.lower()}
        yield duel(f"CUBIC, under {name}", sender, CUBIC, flags, link.rtt)


def _short_flows(sender: str, link: Link) -> Iterator[Case]:
    def compared(check: Check, metric: str, own: Values, usual: Values) -> dict[Check, float]:
        return {check: ratio(own[metric], usual[metric])} | checks.rival_rtt(own, usual, link.rtt)

    size = round(max(link.product, 1e5))
    arrivals = 0.1 * link.rate / 8 / size
    flags = link.flags() | {"short_flows": arrivals, "short_size": size}
    flags["duration"] = link.seconds(LOADED)
    usual = Run(CUBIC, flags | {"against": CUBIC})
    yield Case(
        "CUBIC's short flows beside its long one",
        [Run(CUBIC, flags | {"against": sender}), usual],
        partial(compared, checks.SHORT_TIME, "completion_time"),
    )
    yield Case(
        "its short flows beside CUBIC's long one",
        [Run(sender, flags | {"against": CUBIC}), usual],
        partial(compared, checks.RIVAL_KEEPS, "rival_goodput"),
    )


HARM = (
    "What the rival keeps is set against the mean of two such rivals on the same link. "
    "An equal share is half of what the two flows deliver."
)
TRIALS = [
    Trial(
        "own-kind",
        "Its own kind",
        "Fairness within the Proposed Congestion Control Algorithm",
        f"Flows of {SHARED}. The first third is not counted. A link that holds under "
        "four packets for each flow is left out.",
        _own_kind,
        SHARED,
        own_cases=_own_kind_on_geo,
    ),
    Trial(
        "cubic",
        "Beside CUBIC",
        "Existing General-Purpose Transports",
        f"Beside one {CUBIC} for {SHARED}. {HARM}",
        _cubic,
        SHARED,
    ),
    Trial(
        "others",
        "Beside Reno, BBR and BBRv3, and under AQM",
        "Existing General-Purpose Transports; Active Queue Management",
        f"Beside one rival for {SHARED}. {HARM}",
        _others,
        SHARED,
    ),
    Trial(
        "short-flows",
        "Short and long flows",
        "Short and Long Flows",
        f"For {LOADED}, flows of one product, or of 100 kB, offer a tenth of the link's rate.",
        _short_flows,
        LOADED,
    ),
]
