"""How far each sender falls behind the best of the others."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sattcp.evaluation import peers
from sattcp.evaluation.cases import Trial
from sattcp.evaluation.contests import best_of
from sattcp.evaluation.evaluator import Reading


class Lag(NamedTuple):
    ratio: float  # 2 is half the best's goodput, or twice its time
    reading: Reading

    @property
    def text(self) -> str:
        return f"{self.ratio:.2f}×" if math.isfinite(self.ratio) else "no result"


def worst_lags(readings: Iterable[Reading]) -> dict[Trial, dict[str, Lag]]:
    """By trial and sender. A check that ranks beside others needs their readings too."""
    alike = defaultdict(list)
    for each in readings:
        if each.check.ranks:
            alike[each.trial, each.place, each.check].append(each)
    worst: dict[Trial, dict[str, Lag]] = defaultdict(dict)
    for (trial, _, check), group in alike.items():
        for own in group:
            others = [r.value for r in group if r.sender in peers.BEST_OF and r is not own]
            best = 1 if check.ranks == "as it is" else best_of(check, others)
            if math.isnan(best):
                continue
            lag = Lag(check.behind(own.value, best), own)
            if lag.ratio > worst[trial].setdefault(own.sender, lag).ratio:
                worst[trial][own.sender] = lag
    return dict(worst)
