"""Tidy tables as tables for people."""

from collections.abc import Sequence

import pandas as pd

from sattcp import overview as plain
from sattcp import tidy
from sattcp.overview import MAIN_METRICS, Estimate, RunValues, condition_text, number

__all__ = ["MAIN_METRICS", "condition_text", "number"]


def runs_of(table: pd.DataFrame) -> list[RunValues]:
    whole = tidy.whole_runs(table) if "flow" in table else table
    names = sorted(tidy.conditions(whole), key=lambda name: name == "variant")
    runs: dict[tuple[object, ...], dict[str, float]] = {}
    columns = whole[["study", *names, "seed", "metric", "value"]]
    for *key, metric, value in columns.fillna(dict.fromkeys(names, "nan")).itertuples(index=False):
        values = runs.setdefault(tuple(key), {})
        if pd.notna(value):
            values[metric] = value
    return [
        RunValues(tuple(zip(names, key[1:-1], strict=True)), int(str(key[-1])), values)
        for key, values in runs.items()
    ]


def cell(row: "pd.Series[float]", scale: float = 1) -> str:
    """A summary row as "mean ± half the interval", and over how many runs if not all."""
    result = Estimate(row["mean"], row["ci_low"], row["ci_high"], int(row["n"]))
    return plain.cell(result, int(row["runs"]), scale)


def overview(table: pd.DataFrame, names: Sequence[str] | None = None) -> pd.DataFrame:
    """One row per point of a study and one column per metric, for whole runs."""
    return pd.DataFrame(plain.rows(runs_of(table), names))


def as_text(frame: pd.DataFrame, style: str = "simple") -> str:
    return plain.as_text([str(name) for name in frame], frame.to_numpy().tolist(), style)


def unfinished_note(table: pd.DataFrame) -> str:
    return plain.unfinished_note(runs_of(table))


def discarded_note(table: pd.DataFrame) -> str:
    return plain.discarded_note(runs_of(table))


def notes(table: pd.DataFrame) -> str:
    """What a reader of the overview must know."""
    return plain.notes(runs_of(table))
