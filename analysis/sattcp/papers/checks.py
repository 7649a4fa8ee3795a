"""Evaluates one row of analysis/published/checks.csv, whose README describes the tests."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from sattcp.analysis import stats, tables
from sattcp.errors import SattcpError
from sattcp.model import metrics, variants
from sattcp.papers import verdicts
from sattcp.papers.verdicts import Verdict
from sattcp.results import tidy
from sattcp.results.study_results import StudyResults

Source = Callable[[str], StudyResults]
Filter = dict[str, list[str]]


@dataclass(frozen=True)
class Check:
    id: str
    test: str
    study: str
    metric: str
    subject: str
    baseline: str
    at: str
    note: str


@dataclass(frozen=True)
class Stated:
    """A paper's number or range. A missing end is NaN. `scale` takes it to our unit."""

    low: float
    high: float
    scale: float


def _filter(*texts: str) -> Filter:
    pairs = (pair.split("=") for text in texts for pair in text.split(";") if pair)
    return {name: values.split("|") for name, values in pairs}


def _points(source: Source, check: Check, chosen: Filter, along: str = "") -> pd.DataFrame:
    """The mean at each point that the filter leaves."""
    results = source(chosen.pop("study", [check.study])[0])
    kind, _, metric = check.metric.rpartition(":")
    table = results.series if kind == "series" else results.table
    if table is None:
        raise SattcpError(f"{check.study} was run without --time-series")
    rows = table[table["metric"] == metric]
    whole = rows[rows["flow"].isna()]
    by_flow = whole.empty or any(whole[name].isna().all() for name in (*chosen, along) if name)
    rows = tidy.flow_groups(rows) if by_flow else whole
    if kind == "gain":
        rows = stats.paired_improvements(rows, variants.baselines())
    for name, values in chosen.items():
        numeric = pd.api.types.is_numeric_dtype(rows[name])
        rows = rows[rows[name].isin([float(value) for value in values] if numeric else values)]
    if rows.empty:
        raise SattcpError(f"{check.study} has no {metric} at {check.subject} {check.at}")
    keys = [name for name in (*tidy.conditions(rows), "time") if name in rows]
    keys = [name for name in keys if rows[name].notna().all()]
    return rows.groupby(keys, sort=False)["value"].mean().reset_index()


def _gains(source: Source, check: Check) -> list[float]:
    """In percent, of each subject over each baseline that shares its other conditions."""
    ours = _points(source, check, _filter(check.at, check.subject))
    if check.baseline == "own":
        theirs, differing = _points(source, check, _filter(check.at)), set()
        ours["variant"] = ours["variant"].map(variants.baselines())
    else:
        theirs = _points(source, check, _filter(check.at, check.baseline))
        differing = set(_filter(check.subject, check.baseline))
    shared = [name for name in ours.columns if name != "value" and name not in differing]
    pairs = ours.merge(theirs, on=shared) if shared else ours.merge(theirs, how="cross")
    if check.metric.startswith("gain:"):  # already in percent
        return (pairs["value_x"] - pairs["value_y"]).tolist()
    sign = 1 if metrics.metric(check.metric).higher_is_better else -1
    return (100 * sign * (pairs["value_x"] / pairs["value_y"] - 1)).tolist()


def _curves(source: Source, check: Check) -> list["pd.Series[float]"]:
    """The metric along the condition that `baseline` names, for each value of the others."""
    along = check.baseline
    points = _points(source, check, _filter(check.at, check.subject), along).assign(curve=0)
    others = [name for name in points.columns if name not in (along, "value")]
    return [curve.set_index(along)["value"].sort_index() for _, curve in points.groupby(others)]


def span(values: list[float], unit: str = "") -> str:
    ends = dict.fromkeys(tables.number(end) for end in (min(values), max(values)))
    return " to ".join(ends) + unit


def evaluate(source: Source, check: Check, stated: Stated) -> tuple[Verdict, str]:
    """The verdict, and the numbers of ours that it rests on."""
    if check.test in ("value", "at-least", "at-most"):
        return _of_values(source, check, stated)
    if check.test in ("rises", "falls", "flat", "peak"):
        return _of_curves(_curves(source, check), check.test, stated)
    gains = _gains(source, check)
    losses = [-gain for gain in gains]
    judges: dict[str, Callable[[], Verdict]] = {
        "gain": lambda: verdicts.of_gain(gains, stated.low, stated.high),
        "loss": lambda: verdicts.of_gain(losses, stated.low, stated.high),
        "better": lambda: verdicts.of_ordering(gains),
        "worse": lambda: verdicts.of_ordering(losses),
        "much-worse": lambda: verdicts.of_ordering(losses, verdicts.LOOSE),
        "similar": lambda: verdicts.of_likeness(gains),
    }
    is_loss = check.test in ("loss", "worse", "much-worse")
    return judges[check.test](), span(losses, "% worse") if is_loss else span(gains, "% better")


def _of_values(source: Source, check: Check, stated: Stated) -> tuple[Verdict, str]:
    values = _points(source, check, _filter(check.at, check.subject))["value"].tolist()
    if check.test == "value":
        low, high = stated.low * stated.scale, stated.high * stated.scale
        verdict = verdicts.of_value(values, low, high, jain=check.metric == "jain_index")
        return verdict, span([value / stated.scale for value in values])
    limit, sign = float(check.baseline), 1 if check.test == "at-most" else -1
    verdict = verdicts.of_limit([sign * (value - limit) for value in values], limit)
    return verdict, f"{check.metric.rpartition(':')[2]} {span(values)}"


def _of_curves(curves: list["pd.Series[float]"], test: str, stated: Stated) -> tuple[Verdict, str]:
    if test == "peak":
        best = [
            curve[curve.index.to_series().between(stated.low, stated.high)].max()
            for curve in curves
        ]
        shortfalls = [
            100 * (1 - own / curve.max()) for own, curve in zip(best, curves, strict=True)
        ]
        peaks = span([float(curve.idxmax()) for curve in curves])
        return verdicts.of_peak(shortfalls), f"peak at {peaks}"
    if test == "flat":
        spreads = [100 * (1 - curve.min() / curve.max()) for curve in curves]
        return verdicts.of_likeness(spreads), span(spreads, "% spread")
    sign = 1 if test == "rises" else -1
    steps = [100 * sign * step for curve in curves for step in curve.pct_change().dropna()]
    overall = [100 * (curve.iloc[-1] / curve.iloc[0] - 1) for curve in curves]
    verdict = verdicts.of_trend(steps, [sign * change for change in overall])
    return verdict, span(overall, "% end to end")
