"""The limits and the ticks of an axis."""

import math
from collections.abc import Iterable
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullLocator

from sattcp.analysis import overview

Direction = Literal["x", "y"]
_INCHES_PER_TICK = {"x": 0.5, "y": 0.25}


def _tick_text(value: float, _: int) -> str:
    return (
        f"{value:,.0f}"
        if 1000 <= abs(value) < 1e7
        else overview.condition_text(float(f"{value:.6g}"))
    )


def _most_ticks(direction: Direction, inches: float) -> int:
    return max(2, min(8, int(inches / _INCHES_PER_TICK[direction])))


def set_linear(axis: Axes, direction: Direction, inches: float, *, from_zero: bool) -> None:
    own = getattr(axis, f"{direction}axis")
    own.set_major_locator(MaxNLocator(_most_ticks(direction, inches), steps=[1, 2, 2.5, 5, 10]))
    own.set_major_formatter(_tick_text)
    if from_zero:
        getattr(axis, f"set_{direction}lim")(0, None, auto=None)


def set_logarithmic(
    axis: Axes, direction: Direction, inches: float, values: Iterable[float]
) -> None:
    """With a zero among the `values` it is linear up to the next, so that no point is lost."""
    shown = [value for value in values if math.isfinite(value)]
    if not (sizes := [abs(value) for value in shown if value]):
        return
    own, most = getattr(axis, f"{direction}axis"), _most_ticks(direction, inches)
    low, high = math.floor(math.log10(min(sizes)) + 1e-9), math.ceil(math.log10(max(sizes)))
    set_scale, set_limits = (getattr(axis, f"set_{direction}{name}") for name in ("scale", "lim"))
    if min(shown) > 0:
        set_scale("log")
        set_limits(min(sizes) / 1.3, max(sizes) * 1.3)
        has_room = 3 * math.log10(1.7 * max(sizes) / min(sizes)) <= most
        own.set_major_locator(LogLocator(subs=(1, 2, 5) if has_room else (1,), numticks=most + 2))
    else:
        stride = math.ceil((high - low + 2) / most)
        set_scale("symlog", linthresh=10.0**low, linscale=0.9 * stride)
        set_limits(1.3 * min(shown) - 0.12 * 10.0**low, 1.3 * max(*shown, 10.0**low))
        decades = [10.0**power for power in range(low, high + 1, stride)]
        own.set_major_locator(FixedLocator(sorted([0, *decades, *(-each for each in decades)])))
    own.set_major_formatter(_tick_text)
    own.set_minor_locator(NullLocator())
