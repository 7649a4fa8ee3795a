"""Percentiles, and their pooling over seeds where one run has too few samples."""

import bisect
import itertools
import re
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sattcp.measures import intervals

PERCENTS = (50, 95, 99)
SAMPLES = "_samples"  # the ending of the metric that counts a distribution's samples
BOUNDS = ("_low", "_high")  # the endings of the metrics that hold a pooled percentile's interval
_LEAST_BEYOND = 10
_RESAMPLES = 2000
_ROUNDING = 1e-9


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


def is_bound(metric: str) -> bool:
    return any(metric.endswith(end) and parts(metric.removesuffix(end)) for end in BOUNDS)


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
        f"{quantity}_p{each}": values[
            bisect.bisect_left(passed, passed[-1] * each / 100 - _ROUNDING)
        ]
        for each in wanted
    }


def bounds(pooled_metrics: Iterable[str], outlines: Sequence[Outline]) -> dict[str, float]:
    """The intervals of pooled percentiles, from a bootstrap that draws whole runs.

    The samples of one run depend on each other, so only the runs may be drawn. Among few runs the
    plain percentile interval is too narrow, so it is widened to the level of Student's.
    """
    percents = {name: tail[1] for name in pooled_metrics if (tail := parts(name))}
    if not percents:
        return {}
    import numpy as np

    runs = sorted(outlines)  # so that the order of the files does not matter
    samples = [np.sort(np.array(run.text.split(), float)) for run in runs]
    values = np.unique(np.concatenate(samples))
    passed = np.column_stack(  # for each value and run, the samples up to that value
        [
            np.searchsorted(own, values, "right") * run.samples / len(own)
            for run, own in zip(runs, samples, strict=True)
        ]
    )
    count = len(runs)
    # RandomState's stream is the same in every release of NumPy.
    drawn = np.random.RandomState(0).multinomial(count, [1 / count] * count, _RESAMPLES)
    reach = float(intervals.t_quantile(count)) * (count / (count - 1)) ** 0.5
    beyond = int(statistics.NormalDist().cdf(-reach) * _RESAMPLES)
    found: dict[str, float] = {}
    for name, percent in percents.items():
        needed = drawn @ passed[-1] * percent / 100 - _ROUNDING
        low, high = np.zeros(_RESAMPLES, int), np.full(_RESAMPLES, len(values) - 1)
        while (low < high).any():  # a bisection for all resamples at once
            middle = (low + high) // 2
            is_enough = np.einsum("ij,ij->i", drawn, passed[middle]) >= needed
            low, high = np.where(is_enough, low, middle + 1), np.where(is_enough, middle, high)
        ends = values[np.sort(high)[[beyond, -1 - beyond]]]
        found |= {name + ending: float(end) for ending, end in zip(BOUNDS, ends, strict=True)}
    return found
