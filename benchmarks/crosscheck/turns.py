"""What the speed benchmark makes of repeated runs."""

import statistics
from dataclasses import dataclass, field

COMPARABLE = 0.05  # how far a peer's delivered bytes may lie from ours


@dataclass(frozen=True)
class Run:
    seconds: float  # without its start-up
    megabytes: float
    delivered: float = 0
    segments: float = 0  # the data segments that sattcp sent
    failure: str | None = None


@dataclass(frozen=True)
class Result:
    """One simulator's runs of one scenario. They differ only in their time."""

    runs: dict[int, Run] = field(default_factory=dict)  # by turn

    @property
    def first(self) -> Run:
        return self.runs[0]

    @property
    def seconds(self) -> float:
        """The least, since other work on the machine can only add to it."""
        return min(run.seconds for run in self.runs.values())

    @property
    def cost(self) -> float:
        """In microseconds per segment."""
        return 1e6 * self.seconds / self.first.segments

    def lead_over(self, theirs: "Result") -> float | None:
        """None unless both did the same work."""
        share = theirs.first.delivered / self.first.delivered
        did_the_same = not theirs.first.failure and abs(share - 1) <= COMPARABLE
        return theirs.seconds / self.seconds if did_the_same else None

    def typical_cost_over(self, base: "Result") -> float:
        """The median of the turns' ratios, which counts the runs that other work has slowed."""
        turns = self.runs.keys() & base.runs.keys()
        times = statistics.median(self.runs[t].seconds / base.runs[t].seconds for t in turns)
        return times * base.first.segments / self.first.segments

    @property
    def unrest(self) -> float:
        """The median time over the least."""
        return statistics.median(run.seconds for run in self.runs.values()) / self.seconds
