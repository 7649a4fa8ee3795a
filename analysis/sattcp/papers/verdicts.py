"""The rule that turns our numbers and a paper's into a verdict. docs/scorecard.md states it."""

import enum
import math
import statistics
from collections.abc import Sequence

VALUE_TOLERANCE = 0.10  # of the published value
JAIN_TOLERANCE = 0.02  # the index is near 1 for almost any shares
VALUE_FACTOR = 2
GAIN_POINTS = 5
GAIN_SHARE = 0.25
MARGIN = 1  # in percent: less than this is no difference
CLOSE = 10
LOOSE = 25


class Verdict(enum.Enum):
    """From best to worst. A row with several checks takes the worst."""

    REPRODUCED = "reproduced"
    OTHER_SIZE = "same direction, another size"
    CONTRADICTED = "contradicted"
    NOT_TESTED = "not tested"


def worst(verdicts: Sequence[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index)


def _graded(full: bool, partial: bool) -> Verdict:
    return Verdict.REPRODUCED if full else Verdict.OTHER_SIZE if partial else Verdict.CONTRADICTED


def _against(ours: Sequence[float], low: float, high: float) -> list[tuple[float, float]]:
    """Pairs of ours and theirs: the mean for one figure, else each end that the paper gives."""
    if low == high:
        return [(statistics.mean(ours), low)]
    return [pair for pair in ((min(ours), low), (max(ours), high)) if not math.isnan(pair[1])]


def of_value(ours: Sequence[float], low: float, high: float, *, jain: bool = False) -> Verdict:
    pairs = _against(ours, low, high)
    return _graded(
        all(abs(a - b) <= (JAIN_TOLERANCE if jain else VALUE_TOLERANCE * b) for a, b in pairs),
        all(b / VALUE_FACTOR <= a <= b * VALUE_FACTOR for a, b in pairs),
    )


def of_gain(gains: Sequence[float], low: float, high: float) -> Verdict:
    """A stated gain in percent. With no `high`, it is a least gain, which any larger one meets."""
    pairs = _against(gains, low, high)
    near = all(abs(a - b) <= max(GAIN_POINTS, GAIN_SHARE * b) for a, b in pairs)
    met = near or (math.isnan(high) and min(gains) >= low)
    same_sign = (max(gains) if math.isnan(low) else statistics.mean(gains)) > 0
    return _graded(met and same_sign, same_sign)


def of_ordering(gains: Sequence[float], margin: float = MARGIN) -> Verdict:
    return _graded(min(gains) > margin, 2 * sum(gain > 0 for gain in gains) > len(gains))


def of_likeness(gains: Sequence[float]) -> Verdict:
    widest = max(map(abs, gains))
    return _graded(widest <= CLOSE, widest <= LOOSE)


def of_trend(steps: Sequence[float], overall: Sequence[float]) -> Verdict:
    """Changes in percent, positive in the claimed direction: of each step, and end to end."""
    return _graded(min(overall) > MARGIN and min(steps) > -MARGIN, min(overall) > 0)


def of_limit(excesses: Sequence[float], limit: float) -> Verdict:
    """How far each value lies on the wrong side of the limit."""
    return _graded(max(excesses) <= 0, max(excesses) <= limit * LOOSE / 100)


def of_peak(shortfalls: Sequence[float]) -> Verdict:
    """By how many percent the best claimed setting falls short of the best of all."""
    return _graded(max(shortfalls) <= MARGIN, max(shortfalls) <= CLOSE)
