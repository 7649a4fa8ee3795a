"""Draws all the figures of a study."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from sattcp.analysis import stats, tables
from sattcp.figures import drawing, selection, specs
from sattcp.figures.style import as_png
from sattcp.figures.wording import Wording
from sattcp.model.studies import Study
from sattcp.results import study_results
from sattcp.results.study_results import StudyResults

__all__ = ["as_png"]

FORMATS = ("png", "pdf")


class Drawn(NamedTuple):
    name: str
    caption: str
    figure: Figure


def of(results: StudyResults) -> Iterator[Drawn]:
    """Each figure that has data."""
    listed = specs.for_study(results.study, results.table, results.series)
    sources = {"series": results.series}
    if any(spec.kind == "cdf" for spec in listed):
        sources["cdf"] = results.samples()
    for spec in listed:
        source = sources.get(spec.kind, results.table)
        if source is not None and not selection.select(source, spec).empty:
            name, caption = f"{results.study.name}-{spec.name}", Wording(source, spec).caption()
            yield Drawn(name, caption, drawing.draw(source, spec))


def draw_all(
    study: Study, table: pd.DataFrame, series: pd.DataFrame | None = None
) -> Iterator[tuple[str, Figure]]:
    """The same, by name."""
    return ((each.name, each.figure) for each in of(StudyResults(study, table, series, "")))


def save(figure: Figure, file: Path) -> None:
    figure.savefig(file)


def write_to(results: StudyResults, target: Path) -> int:
    """Saves the figures and the summary, and returns the number of figures."""
    target.mkdir(parents=True, exist_ok=True)
    tables.write_csv(stats.summarize(results.table), target / "summary.csv")
    count = 0
    for name, _, figure in of(results):
        count += 1
        for suffix in FORMATS:
            save(figure, target / f"{name}.{suffix}")
    return count


def write(study: Study, folder: Path) -> tuple[pd.DataFrame, Path]:
    """Saves a study's figures and summary beside its results. Returns its table and the place."""
    results = study_results.of_folder(study, folder)
    write_to(results, target := folder / results.study.name / "plots")
    return results.table, target
