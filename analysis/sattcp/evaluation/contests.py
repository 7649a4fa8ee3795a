"""The kinds of case that several trials have: a sender beside the best, or beside a rival."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sattcp.catalog import options
from sattcp.errors import SattcpError
from sattcp.evaluation import checks
from sattcp.evaluation.cases import Case, Check, Run, Values, ratio
from sattcp.evaluation.peers import BBR, BEST_OF, CUBIC, RENO

Flags = Mapping[str, Any]


class Field(NamedTuple):
    """The same run by each sender."""

    own: Values
    others: Sequence[Values]  # of BEST_OF, but for the sender itself
    bbr: Values

    def over_best(self, check: Check, metric: str) -> dict[Check, float]:
        best = best_of(check, (each[metric] for each in self.others))
        return {check: ratio(self.own[metric], best)}


def best_of(check: Check, values: Iterable[float]) -> float:
    """Of those that have a result."""
    pick = max if check.wants == "at least" else min
    return pick(filter(math.isfinite, values), default=math.nan)


def with_option(sender: str, option: str) -> str:
    """Unchanged if it cannot take the option."""
    try:
        return options.normalized(f"{sender}+{option}") if option else sender
    except SattcpError:
        return sender


def contest(
    setting: str,
    sender: str,
    flags: Flags,
    read: Callable[[Field], Mapping[Check, float]],
    option: str = "",
) -> Case:
    own = with_option(sender, option)
    others = [each for name in BEST_OF if (each := with_option(name, option)) != own]
    senders = [own, *others]
    bbr = senders.index(with_option(BBR, option))
    return Case(
        setting,
        [Run(each, flags) for each in senders],
        lambda *runs: read(Field(runs[0], runs[1:], runs[bbr])),
    )


def stream(
    setting: str,
    sender: str,
    flags: Flags,
    more: Callable[[Values], Mapping[Check, float]] = lambda _: {},
    *,
    option: str = "",
    is_steady: bool = True,
) -> Case:
    """One long flow. `more` reads the bounds that need no other sender."""

    def read(field: Field) -> dict[Check, float]:
        if is_steady:
            queue = checks.short_queue(field.own, flags["rtt"])
        else:
            queue = checks.bbr_queue(field.own, field.bbr)
        return {**field.over_best(checks.BEST_GOODPUT, "goodput"), **more(field.own), **queue}

    return contest(setting, sender, flags, read, option)


def download(setting: str, sender: str, flags: Flags, rtt: float, option: str = "") -> Case:
    def read(field: Field) -> dict[Check, float]:
        return (
            field.over_best(checks.BEST_TIME, "last_byte_time")
            | {checks.WASTE: checks.waste(field.own)}
            | checks.busy_queue(field.own, field.bbr, rtt)
        )

    return contest(setting, sender, flags, read, option)


def crowd(setting: str, sender: str, flags: Flags, rtt: float, flows: int, last: float = 0) -> Case:
    """Flows of one kind, which start at even steps until `last`."""

    def read(own: Values, bbr: Values) -> dict[Check, float]:
        return {checks.JAIN: own["shared_jain_index"]} | checks.busy_queue(own, bbr, rtt)

    starts = {index: last * index / (flows - 1) for index in range(1, flows) if last}
    late = {f"*.client[{index}].app[0].lateBy": f"{at:.4g}s" for index, at in starts.items()}
    duration = flags["duration"]
    flags = {**flags, "flows": flows, "settings": late, "warm_up": round(duration / 3)}
    setting += f"{flows} flows" + (f", the last {last:g} s late" if last else "")
    return Case(setting, [Run(sender, flags), Run(BBR, flags)], read)


def duel(setting: str, sender: str, rival: str, flags: Flags, rtt: float) -> Case:
    def read(mixed: Values, alike: Values) -> dict[Check, float]:
        usual = (alike["goodput"] + alike["rival_goodput"]) / 2
        equal = (mixed["goodput"] + mixed["rival_goodput"]) / 2
        found = {}
        if rival in (CUBIC, RENO):
            found[checks.RIVAL_KEEPS] = ratio(mixed["rival_goodput"], usual)
        if rival != RENO:
            found[checks.OWN_SHARE] = ratio(mixed["goodput"], equal)
        return found | checks.rival_rtt(mixed, alike, rtt)

    flags = {"against": rival, **flags}
    return Case(setting, [Run(sender, flags), Run(rival, flags)], read)


def size_text(size: int) -> str:
    return f"{size / 1e6:.3g} MB" if size >= 1e6 else f"{size / 1e3:.3g} kB"
