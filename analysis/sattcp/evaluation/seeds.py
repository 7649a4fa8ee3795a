"""Reads a case over its seeds.

A ratio is one of means. To pick the best rival seed by seed would set the sender against luck.
"""

import math
import statistics
from collections.abc import Mapping, Sequence

from sattcp.evaluation.cases import Case, Check, Values
from sattcp.measures import intervals
from sattcp.measures.intervals import Estimate


class _Means(dict[str, float]):
    """Of the metrics that are asked for. A seed that lacks one makes it NaN."""

    def __init__(self, seeds: Sequence[Values]) -> None:
        self._seeds = seeds

    def __missing__(self, metric: str) -> float:
        return statistics.fmean(each.get(metric, math.nan) for each in self._seeds)


def read(case: Case, runs: Sequence[Sequence[Values]]) -> dict[Check, tuple[Estimate, int]]:
    """Each check's estimate and worst seed. A run that drew no random number stands for all."""

    def over(seeds: Sequence[int]) -> Mapping[Check, float]:
        return case.read(*(_Means([run[seed % len(run)] for seed in seeds]) for run in runs))

    seeds = range(count := max(map(len, runs)))
    singly = [over([seed]) for seed in seeds]
    without = [over([each for each in seeds if each != seed]) for seed in seeds if count > 1]
    found = {}
    for check, value in over(seeds).items():
        # The jackknife's interval, which is Student's for a plain mean.
        spread = intervals.estimate([each[check] for each in without])
        half = (count - 1) * (spread.ci_high - spread.mean) or math.nan  # pooled seeds are alike
        shortfalls = [check.shortfall(each[check]) for each in singly]
        worst = shortfalls.index(max(shortfalls))
        found[check] = Estimate(value, value - half, value + half, count), worst
    return found
