"""What a table shows, in words: which is best, by how much, and whether that is significant."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from sattcp.analysis import overview, stats, tables
from sattcp.model import intervals, metrics, variants
from sattcp.results import tidy
from sattcp.results.run_values import Point, RunValues, by_point, values_of

_MOST_SENTENCES = 12
_GIVEN = ("against", "ping", "preset", "trace")  # circumstances, of which none is best


class _Standing(NamedTuple):
    label: object
    finished: float  # the share of its runs
    mean: float
    is_exact: bool


def leading_metric(runs: Sequence[RunValues]) -> str | None:
    """The first by which runs are judged that each point has, and that is not zero throughout."""
    finished = by_point(run for run in runs if run.values.get("finished")).values()
    shared = (n for n in metrics.LEADING if all(values_of(n, group) for group in finished))
    return next((name for name in shared if any(values_of(name, runs))), None)


def _contested(runs: Sequence[RunValues]) -> str | None:
    """The condition that is a choice: the variant, or else one whose values are words."""
    values: dict[str, set[object]] = {}
    for name, value in (pair for point in by_point(runs) for pair in reversed(point)):
        values.setdefault(name, set()).add(value)
    choices = (name for name, own in values.items() if all(isinstance(v, str) for v in own))
    return next((name for name in choices if len(values[name]) > 1 and name not in _GIVEN), None)


def _standing(label: object, name: str, group: Sequence[RunValues]) -> _Standing:
    finished, mean = (
        intervals.estimate(values_of(each, group)).mean for each in ("finished", name)
    )
    return _Standing(label, finished, mean, set(values_of("random_draws", group)) == {0})


class _Contest:
    def __init__(self, table: pd.DataFrame, runs: Sequence[RunValues], name: str, by: str) -> None:
        self._name, self._by, self._metric = name, by, metrics.metric(name)
        whole = tidy.whole_runs(table)
        self._rows = whole[whole["metric"].isin([name, "random_draws"])]
        sign = -1 if self._metric.higher_is_better else 1
        self.rankings: dict[Point, list[_Standing]] = {}
        for point, group in by_point(runs).items():
            rest = tuple(pair for pair in point if pair[0] != by)
            self.rankings.setdefault(rest, []).append(_standing(dict(point)[by], name, group))
        for ranking in self.rankings.values():  # a time counts only the runs that finished
            ranking.sort(key=lambda s: (math.isnan(s.mean), -s.finished, sign * s.mean))

    def called(self, standing: _Standing) -> str:
        label = variants.label(str(standing.label))
        return label if self._by == "variant" else f"{self._by}={standing.label}"

    def _value(self, standing: _Standing) -> str:
        return f"{overview.number(standing.mean * self._metric.scale)} {self._metric.unit}"

    def verdict(self, rest: Point) -> tuple[str | None, str]:
        """The winner, if there is a clear one, and a sentence."""
        best, *others = self.rankings[rest]
        name, what = self.called(best), self._metric.label.lower()
        if math.isnan(best.mean):
            return None, "No run finished."
        if not others:
            return None, f"Only {name} was run, with a {what} of {self._value(best)}."
        second, other = others[0], self.called(others[0])
        if best.finished > second.finished:
            shares = f"{best.finished:.0%} of its runs, against {second.finished:.0%} for {other}"
            return name, f"{name} is best: it finished {shares}."
        if math.isclose(best.mean, second.mean, rel_tol=1e-9):
            return None, f"{name} and {other} tie, with a {what} of {self._value(best)}."
        lead = f"its {what} is {self._value(best)}, against {self._value(second)} for {other}"
        mean, low, high, count = self._gain(rest, best, second)
        by = f"{mean:.3g}% {'higher' if self._metric.higher_is_better else 'less'}"
        lead += f", or {by}" if mean > 0 else ""
        if best.is_exact and second.is_exact:
            return name, f"{name} is best: {lead}. Nothing is random, so this is exact."
        if count < 2:
            return None, f"{name} leads: {lead}. Too few seeds can be paired to test that."
        test = (
            f"{intervals.CONFIDENCE:.0%} interval {low:.3g}% to {high:.3g}%, {count} paired seeds"
        )
        if low > 0:
            return name, f"{name} is best: {lead}. That is significant ({test})."
        return None, f"{name} leads: {lead}. That is not significant ({test})."

    def _gain(self, rest: Point, best: _Standing, second: _Standing) -> intervals.Estimate:
        rows = self._rows
        for name, value in rest:
            rows = rows[rows[name].isna() if value == "" else rows[name] == value]
        gains = stats.paired_improvements(rows, {str(best.label): str(second.label)}, self._by)
        return intervals.estimate(gains.loc[gains["metric"] == self._name, "value"].tolist())


def _range_sentence(runs: Sequence[RunValues], name: str, shown: overview.Conditions) -> str:
    """Where nothing competes."""
    metric, groups = metrics.metric(name), by_point(runs)
    results = {point: intervals.estimate(values_of(name, group)) for point, group in groups.items()}
    ranked = sorted((p for p in results if results[p].n), key=lambda point: results[point].mean)

    def at(point: Point) -> str:
        value = overview.cell(results[point], len(groups[point]), metric.scale)
        return f"{value} {metric.unit}" + (f" at {shown.place(point)}" if point else "")

    if len(ranked) == 1:
        return f"{metric.label} is {at(ranked[0])}."
    if math.isclose(results[ranked[0]].mean, results[ranked[-1]].mean):
        return f"{metric.label} is the same at every point, such as {at(ranked[0])}."
    return f"{metric.label} ranges from {at(ranked[0])} to {at(ranked[-1])}."


def of(table: pd.DataFrame) -> list[str]:
    """Sentences, of which the first says the most. None for a network without our meter."""
    runs = tables.runs_of(table)
    if (name := leading_metric(runs)) is None:
        return ["No run delivered anything."] if values_of("finished", runs) else []
    shown = overview.Conditions(by_point(runs), tidy.units(table))
    if (by := _contested(runs)) is None:
        return [_range_sentence(runs, name, shown)]
    contest = _Contest(table, runs, name, by)
    verdicts = {rest: contest.verdict(rest) for rest in contest.rankings}
    sentences = [
        f"At {shown.place(rest)}: {text}" if rest else text for rest, (_, text) in verdicts.items()
    ]
    if len(sentences) == 1:
        return sentences
    wins = Counter(winner for winner, _ in verdicts.values())
    parts = [f"{winner} is best at {count}" for winner, count in wins.most_common() if winner]
    parts += [f"none is clearly best at {wins[None]}"] if wins[None] else []
    what = metrics.metric(name).label.lower()
    lead = f"By {what}, {parts[0]} of {len(sentences)} points"
    lead = ", ".join([lead, *parts[1:]]) + "."
    if len(sentences) > _MOST_SENTENCES:
        lead += " The first and the last follow, and the table has all."
        sentences = [sentences[0], sentences[-1]]
    return [lead, *sentences]
