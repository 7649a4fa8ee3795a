"""Means and Student-t intervals over the seeds of a tidy table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sattcp import metrics, overview, tidy, variants

CONFIDENCE = overview.CONFIDENCE


def interval(values: Iterable[float], confidence: float = CONFIDENCE) -> tuple[float, float]:
    """The interval of the mean. Fewer than two values have none, which is a pair of NaNs."""
    sample = np.fromiter(values, float)
    if len(sample) < 2:
        return np.nan, np.nan
    half = overview.t_quantile(len(sample), confidence) * sample.std(ddof=1) / np.sqrt(len(sample))
    return float(sample.mean() - half), float(sample.mean() + half)


def _point_columns(table: pd.DataFrame) -> list[str]:
    return ["study", *tidy.conditions(table), *(name for name in ("flow", "time") if name in table)]


def summarize(table: pd.DataFrame, confidence: float = CONFIDENCE) -> pd.DataFrame:
    """One row per point and metric, with `mean`, `ci_low`, `ci_high`, `n` and `runs`.

    `runs` counts the runs of the point and `n` those that gave a value. They differ where a run
    did not finish and so has no time.
    """
    point = _point_columns(table)
    groups = table.groupby([*point, "metric", "unit"], dropna=False, sort=False)["value"]
    summary = groups.agg(mean="mean", std="std", n="count").reset_index()
    half = (
        overview.t_quantile(summary["n"], confidence) * summary.pop("std") / np.sqrt(summary["n"])
    )
    summary["ci_low"] = summary["mean"] - half
    summary["ci_high"] = summary["mean"] + half
    runs = table.groupby(point, dropna=False, sort=False)["seed"].nunique().rename("runs")
    summary = summary.merge(runs.reset_index(), on=point)
    return summary[[*point, "metric", "mean", "ci_low", "ci_high", "n", "runs", "unit"]]


def paired_improvements(
    table: pd.DataFrame, baselines: Mapping[str, str], column: str = "variant"
) -> pd.DataFrame:
    """A tidy table of each run's improvement, in percent, over its baseline's run of that seed.

    `baselines` maps values of `column` to those they are compared with. This is the thesis's
    equation 7.2, signed so that a shorter time and a higher rate are both positive. A seed that
    either side did not finish has no time to compare, and a baseline of zero has no ratio.
    """
    keys = [name for name in table if name not in ("value", column)]
    ours = table[table[column].isin(list(baselines))]
    pairs = ours.assign(baseline=ours[column].map(baselines)).merge(
        table.rename(columns={column: "baseline", "value": "baseline_value"}),
        on=[*keys, "baseline"],
    )
    pairs = pairs[pairs["baseline_value"] != 0]
    sign = pairs["metric"].map(lambda name: 1 if metrics.metric(name).higher_is_better else -1)
    change = 100 * sign * (pairs["value"] / pairs["baseline_value"] - 1)
    return pairs.assign(value=change + 0.0, unit="%")[list(table.columns)]


def improvements_over(table: pd.DataFrame, baseline: Mapping[str, Any]) -> pd.DataFrame:
    """Over one value of a condition, given as {condition: value}, or else each variant's own."""
    if not baseline:
        return paired_improvements(table, variants.baselines())
    [(column, base)] = baseline.items()
    others = [name for name in table[column].unique() if name != base]
    return paired_improvements(table, dict.fromkeys(others, base), column)


def unfinished(table: pd.DataFrame) -> pd.DataFrame:
    """The points at which runs did not finish, with the counts `unfinished` and `runs`."""
    runs = tidy.whole_runs(table) if "flow" in table else table
    flags = runs[runs["metric"] == "finished"]
    groups = flags.groupby(_point_columns(flags), dropna=False, sort=False)["value"]
    counts = groups.agg(unfinished=lambda done: int((done == 0).sum()), runs="count").reset_index()
    return counts[counts["unfinished"] > 0]
