"""Percentiles, and their pooling over seeds where one run has too few samples."""

import bisect
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PERCENTS = (50, 95, 99)
SAMPLES = "_samples"  # the ending of the metric that counts a distribution's samples
_LEAST_BEYOND = 10


class Outline(NamedTuple):
    """A run's samples of one quantity: all of them, or points that stand for equally many."""

    samples: float
    text: str

    def weighted(self) -> list[tuple[float, float]]:
        values = self.text.split()
        return [(float(value), self.samples / len(values)) for value in values]


def parts(metric: str) -> tuple[str, int] | None:
    """Such as ("rtt", 95) for rtt_p95."""
    match = re.fullmatch(r"(\w+)_p(50|95|99)", metric)
    return (match[1], int(match[2])) if match else None


def are_few(counts: Iterable[float], percent: int) -> bool:
    """A percentile with few samples beyond it is too low on average, however many seeds."""
    return any(count * (100 - percent) < 100 * _LEAST_BEYOND for count in counts)


def pooled(quantity: str, outlines: Sequence[Outline]) -> dict[str, float]:
    """Those percentiles, over the runs of one point, for which a run has too few samples."""
    wanted = [each for each in PERCENTS if are_few((run.samples for run in outlines), each)]
    if len(outlines) < 2 or not wanted:
        return {}
    values, weights = zip(*sorted(pair for run in outlines for pair in run.weighted()), strict=True)
    passed = list(itertools.accumulate(weights))
    return {
        f"{quantity}_p{each}": values[bisect.bisect_left(passed, passed[-1] * each / 100 - 1e-9)]
        for each in wanted
    }
