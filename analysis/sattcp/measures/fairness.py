"""How evenly flows share a link."""

import math
from collections.abc import Iterable, Mapping, Sequence

RATES = ("goodput", "shared_goodput")


def jain_index(rates: Iterable[float]) -> float:
    """From 1/n, where one flow has everything, to 1 (thesis equation 7.4)."""
    values = list(rates)
    squares = math.fsum(value**2 for value in values)
    return math.fsum(values) ** 2 / (len(values) * squares) if squares else math.nan


def min_max_ratio(rates: Iterable[float]) -> float:
    """The thesis's max-min index (equation 7.5)."""
    values = list(rates)
    return min(values) / max(values) if any(values) else math.nan


def indices(rates: Mapping[str, Sequence[float]]) -> dict[str, float]:
    """Both indices of a run with several flows, from their values of the metrics in RATES."""
    return {
        metric.removesuffix("goodput") + index.__name__: index(values)
        for metric, values in rates.items()
        if len(values) > 1 and any(values)
        for index in (jain_index, min_max_ratio)
    }
