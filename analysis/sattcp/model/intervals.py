"""Student's interval of a mean, without pandas."""

import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    mean: float
    ci_low: float
    ci_high: float
    n: int


def t_quantile(count: Any, confidence: float = CONFIDENCE) -> Any:
    """Half the interval of a mean, in standard errors. `count` is a number, or an array of them."""
    from scipy.special import stdtrit

    return stdtrit(count - 1, (1 + confidence) / 2)


def estimate(values: Sequence[float], confidence: float = CONFIDENCE) -> Estimate:
    """What too few values cannot give is NaN."""
    count = len(values)
    mean = statistics.fmean(values) if count else math.nan
    half = math.nan
    if count > 1 and math.isfinite(mean):
        half = float(t_quantile(count, confidence)) * statistics.stdev(values) / count**0.5
    return Estimate(mean, mean - half, mean + half, count)
