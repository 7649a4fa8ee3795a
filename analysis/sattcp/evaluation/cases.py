"""What a trial is made of: cases, their runs, and the checks that read those."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sattcp.evaluation.links import Length, Link
from sattcp.toolchain import runs

Values = Mapping[str, float]


class Run(NamedTuple):
    sender: str
    flags: Mapping[str, Any]

    @property
    def key(self) -> str:
        """Cases that ask for the same run share it. A trace counts by its files."""
        flags = sorted((name, getattr(each, "sources", each)) for name, each in self.flags.items())
        return runs.text_digest([self.sender, repr(flags)])[:16]


@dataclass(frozen=True)
class Check:
    name: str
    wants: Literal["at least", "at most"]
    bound: float
    form: str = "{:.1%}"
    # For the summary: whether a value is a ratio to the best of the others, or is to be set
    # beside the values of the other senders.
    ranks: Literal["", "as it is", "beside others"] = ""

    def text(self, value: float) -> str:
        return self.form.format(value) if math.isfinite(value) else "no result"

    @property
    def target(self) -> str:
        return f"{self.wants} {self.text(self.bound)}"

    def shortfall(self, value: float) -> float:
        """The factor by which a value is worse than the bound. Up to 1 it meets that."""
        return self.behind(value, self.bound)

    def behind(self, value: float, other: float) -> float:
        """The factor by which a value is worse than another."""
        part, whole = (value, other) if self.wants == "at most" else (other, value)
        return part / whole if math.isfinite(value) and whole > 0 else math.inf


class Case(NamedTuple):
    setting: str
    runs: list[Run]
    read: Callable[..., Mapping[Check, float]]  # takes the Values of each run


class Trial(NamedTuple):
    name: str
    title: str
    criterion: str  # the heading in RFC 9743
    method: str
    cases: Callable[[str, Link], Iterable[Case]] | None = None  # on each drawn link
    length: Length | None = None  # of those, for which a fast link is slowed
    more_links: Sequence[Link] = ()  # which are not slowed
    own_cases: Callable[[str], Iterable[Case]] | None = None  # which name their own links


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
