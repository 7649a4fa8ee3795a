"""Our side of a row of the scorecard, in words."""

import math
from collections.abc import Sequence

from sattcp.analysis import overview
from sattcp.measures.intervals import Estimate


def _ends(ours: Sequence[Estimate]) -> tuple[Estimate, Estimate]:
    return min(ours, key=lambda each: each.mean), max(ours, key=lambda each: each.mean)


def _percent(one: Estimate) -> str:
    half = one.ci_high - one.mean
    return f"{abs(one.mean):.1f}" + (f" ± {half:.1f}" if half >= 0.05 else "") + "%"


def percents(ours: Sequence[Estimate], up: str, down: str) -> str:
    """Such as "2.9% to 11.4% better", or "from 3.0% worse to 25.0% better"."""
    low, high = _ends(ours)
    if low.mean < -0.05 and high.mean > 0.05:
        return f"from {_percent(low)} {down} to {_percent(high)} {up}"
    if max(-low.mean, high.mean) < 0.05:
        return "the same"
    near, far, word = (low, high, up) if high.mean > 0.05 else (high, low, down)
    return f"{' to '.join(dict.fromkeys(map(_percent, (near, far))))} {word}"


def amounts(ours: Sequence[Estimate], scale: float, unit: str) -> str:
    texts = dict.fromkeys(overview.cell(end, end.n, scale) for end in _ends(ours))
    return f"{' to '.join(texts)}{'' if unit == '%' else ' '}{unit}".rstrip()


def ranks(places: Sequence[int], count: int, *, shared: bool) -> str:
    endings = {1: "st", 2: "nd", 3: "rd"}
    ends = dict.fromkeys(
        f"{place}{endings.get(place, 'th')}" for place in (min(places), max(places))
    )
    return f"It ranks {' to '.join(ends)} of {count}{', with ties' if shared else ''}."


def stated(low: float, high: float, unit: str) -> str:
    """A paper's figure or range."""
    if math.isnan(low) and math.isnan(high):
        return ""
    ends = " to ".join(dict.fromkeys(f"{end:,.7g}" for end in (low, high) if not math.isnan(end)))
    text = f"up to {ends}" if math.isnan(low) else f"at least {ends}" if math.isnan(high) else ends
    return f"{text} {unit.replace('ratio', '')}".rstrip().replace(" percent", "%")
