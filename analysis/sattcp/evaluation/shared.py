"""The trials in which a sender shares the link."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sattcp.evaluation import checks
from sattcp.evaluation.cases import Case, Check, Run, Trial, Values, ratio
from sattcp.evaluation.links import Link
from sattcp.evaluation.peers import BBR, BBR3, CUBIC, RENO

_LONG = 300
_SHORT = 120
_LATE = 30


def _own_kind(sender: str, link: Link) -> Iterator[Case]:
    def read(run: Values) -> dict[Check, float]:
        return {checks.JAIN: run["shared_jain_index"]}

    def read_rtts(run: Values) -> dict[Check, float]:
        far, near = run["goodput"], run["rival_goodput"]
        return {checks.JAIN_RTTS: ratio((far + near) ** 2, 2 * (far**2 + near**2))}

    for flows, gap in ((2, 0), (10, 0), (2, _LATE), (5, _LATE / 2)):
        late = {f"*.client[{i}].app[0].lateBy": f"{i * gap}s" for i in range(1, flows) if gap}
        flags = link.flags() | {"flows": flows, "duration": _LONG, "settings": late}
        setting = f"{flows} flows" + (f", {gap:g} s apart" if gap else "")
        yield Case(setting, [Run(sender, flags)], read)
    pair = Link(link.rate, 0.6).flags(0.25) | {"against": f"{sender}:rtt=50ms", "duration": _LONG}
    yield Case("but 50 ms beside 600 ms, 0.25 products of that", [Run(sender, pair)], read_rtts)


def _harm(setting: str, sender: str, rival: str, flags: dict[str, Any]) -> Case:
    def read(mixed: Values, alike: Values) -> dict[Check, float]:
        usual = (alike["goodput"] + alike["rival_goodput"]) / 2
        equal = (mixed["goodput"] + mixed["rival_goodput"]) / 2
        before, after = (flags["rtt"] + run["queueing_delay"] for run in (alike, mixed))
        return {
            checks.RIVAL_KEEPS: ratio(mixed["rival_goodput"], usual),
            checks.OWN_SHARE: ratio(mixed["goodput"], equal),
            checks.RIVAL_RTT: after / before,
        }

    flags = {"against": rival, "duration": _LONG} | flags
    return Case(setting, [Run(sender, flags), Run(rival, flags)], read)


def _cubic(sender: str, link: Link) -> Iterator[Case]:
    for setting, products in (("0.25 products", 0.25), ("1 product", 1), ("4 products", 4)):
        yield _harm(setting, sender, CUBIC, link.flags(products))
    late = link.flags() | {"warm_up": _LATE}
    yield _harm("CUBIC comes late", sender, CUBIC, late | {"against": f"{CUBIC}:start={_LATE}s"})
    second = {"settings": {"*.client[0].app[0].lateBy": f"{_LATE}s"}}
    yield _harm("CUBIC was there first", sender, CUBIC, late | second)


def _others(sender: str, link: Link) -> Iterator[Case]:
    yield _harm("Reno", sender, RENO, link.flags())
    yield _harm("BBR", sender, BBR, link.flags())
    yield _harm("BBRv3", sender, BBR3, link.flags())
    crowd = link.flags() | {"duration": _SHORT}
    yield _harm("CUBIC, under CoDel", sender, CUBIC, crowd | {"queue": "codel"})


def _short_flows(sender: str, link: Link) -> Iterator[Case]:
    def compared(check: Check, metric: str, own: Values, usual: Values) -> dict[Check, float]:
        return {check: ratio(own[metric], usual[metric])}

    size = round(max(link.rate * link.rtt / 8, 1e5))
    arrivals = 0.1 * link.rate / 8 / size
    flags = link.flags() | {"short_flows": arrivals, "short_size": size, "duration": _SHORT}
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


_HARM = (
    "What the rival keeps is set against the mean of two such rivals on the same link. "
    "An equal share is half of what the two flows deliver."
)
TRIALS = [
    Trial(
        "own-kind",
        "Its own kind",
        "Fairness within the Proposed Congestion Control Algorithm",
        f"Flows of {_LONG} s, from the start of the last to the end of the first.",
        _own_kind,
    ),
    Trial(
        "cubic",
        "Beside CUBIC",
        "Existing General-Purpose Transports",
        f"{_LONG} s beside one {CUBIC}. {_HARM}",
        _cubic,
    ),
    Trial(
        "others",
        "Beside Reno, BBR and BBRv3, and under AQM",
        "Existing General-Purpose Transports; Active Queue Management",
        f"{_LONG} s beside one {RENO}, {BBR} or {BBR3}, and {_SHORT} s under CoDel. {_HARM}",
        _others,
    ),
    Trial(
        "short-flows",
        "Short and long flows",
        "Short and Long Flows",
        f"For {_SHORT} s, flows of one product, or of 100 kB, offer a tenth of the link's rate.",
        _short_flows,
    ),
]
