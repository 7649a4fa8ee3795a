"""The CSV of a question: a row for each point and metric."""

import math
import re
from collections.abc import Sequence

from sattcp.analysis import overview
from sattcp.measures import metrics, percentiles
from sattcp.results.run_values import RunValues, by_point

_TIMES = ("page_time", "completion_time", "stall_time")


def columns(swept: Sequence[str]) -> list[str]:
    return ["variant", *swept, "metric", "mean", "ci_low", "ci_high", "n", "unit"]


def of(runs: Sequence[RunValues], timed: bool) -> list[list[object]]:
    """If `timed`, even an unfinished variant has a row for its download time."""
    units = {name: unit for run in runs for name, unit in run.units.items()}
    units = {name: unit for name, unit in units.items() if not percentiles.is_bound(name)}
    units.pop("random_draws", None)
    if timed and not units.keys() & _TIMES:
        units["download_time"] = "s"
    rows: list[list[object]] = []
    for point, group in by_point(runs).items():
        *swept, variant = (value for _, value in point)
        for name in metrics.in_display_order(sorted(units)):
            result = overview.estimate(name, group)
            count = overview.pooled_samples(name, group) or result.n
            rows.append([variant, *swept, name, *result._replace(n=count), units[name]])
    return rows


def as_text(text: str) -> str:
    """A spreadsheet would take a cell that starts with = + - or @ for a formula."""
    is_formula = re.match(r"\s*[=+@-]|[\t\r]", text) and not re.fullmatch(r"[+-]?[\d.]+", text)
    return f"'{text}" if is_formula else text


def field(value: object) -> str:
    if isinstance(value, int | float):
        return "" if math.isnan(value) else f"{value:.10g}"
    return as_text(str(value))
