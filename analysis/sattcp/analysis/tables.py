"""Tidy tables as tables for people."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sattcp.analysis import notes as sentences
from sattcp.analysis import overview as plain
from sattcp.analysis import summary_rows
from sattcp.measures.intervals import Estimate
from sattcp.results import tidy
from sattcp.results.run_values import RunValues


def runs_of(table: pd.DataFrame) -> list[RunValues]:
    whole = tidy.whole_runs(table) if "flow" in table else table
    tidy.check_each_run_once(whole)
    names = sorted(tidy.conditions(whole), key=lambda name: name == "variant")
    names = ["study", *names] if whole["study"].nunique() > 1 else names
    runs: dict[tuple[object, ...], RunValues] = {}
    labels = [whole[name].astype(object).where(whole[name].notna(), "") for name in names]
    rest = (whole[name] for name in ("seed", "metric", "value", "unit"))
    for *key, metric, value, unit in zip(*labels, *rest, strict=True):
        if (run := runs.get(tuple(key))) is None:
            run = runs[tuple(key)] = RunValues(tuple(zip(names, key, strict=False)), key[-1], {})
        if pd.notna(value):
            run.values[metric], run.units[metric] = value, unit
    return list(runs.values())


def cell(row: "pd.Series[float]", scale: float = 1) -> str:
    """A summary row as "mean ± half the interval", and over how many runs if not all."""
    result = Estimate(row["mean"], row["ci_low"], row["ci_high"], int(row["n"]))
    return plain.cell(result, int(row["runs"]), scale)


def overview(table: pd.DataFrame, names: Sequence[str] | None = None) -> pd.DataFrame:
    """One row per point of a study and one column per metric, for whole runs."""
    return pd.DataFrame(plain.rows(runs_of(table), names, tidy.units(table)))


def of_loads(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The same for each class of load, by its title."""
    runs, units = runs_of(table), tidy.units(table)
    lists = plain.load_metrics(runs).items()
    return {title: pd.DataFrame(plain.rows(runs, names, units)) for title, names in lists}


def as_text(frame: pd.DataFrame, style: str = "simple") -> str:
    return plain.as_text([str(name) for name in frame], frame.to_numpy().tolist(), style)


def write_csv(frame: pd.DataFrame, file: Path) -> None:
    def safe(value: object) -> object:
        return summary_rows.as_text(value) if isinstance(value, str) else value

    frame = frame.copy()
    for name in frame.select_dtypes(object):
        frame[name] = frame[name].map(safe)
    frame.rename(columns=safe).to_csv(file, index=False, float_format="%.10g")


def unfinished_note(table: pd.DataFrame) -> str:
    return sentences.unfinished(runs_of(table), tidy.units(table))


def notes(table: pd.DataFrame, names: Sequence[str] | None = None) -> str:
    """What a reader of the overview must know."""
    return "\n".join([*tidy.caveats(table), sentences.of(runs_of(table), names, tidy.units(table))])
