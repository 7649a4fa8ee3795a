"""Draws all the figures of a study."""

import io
from collections.abc import Iterator
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from sattcp import figure_data, figure_specs, figures, results, stats
from sattcp.studies import Study

FORMATS = ("png", "pdf")


def draw_all(
    study: Study, table: pd.DataFrame, series: pd.DataFrame | None = None
) -> Iterator[tuple[str, Figure]]:
    """Each figure that has data, with its name."""
    for spec in figure_specs.for_study(study, table):
        source = series if spec.kind == "series" else table
        if source is not None and not figure_data.select(source, spec).empty:
            yield f"{study.name}-{spec.name}", figures.draw(source, spec)


def save(figure: Figure, file: Path) -> None:
    with mpl.rc_context(figures.STYLE):
        figure.savefig(file)


def as_png(figure: Figure) -> bytes:
    """At a size for a screen."""
    png = io.BytesIO()
    with mpl.rc_context(figures.STYLE):
        figure.savefig(png, format="png", dpi=120)
    return png.getvalue()


def write(study: Study, folder: Path) -> tuple[pd.DataFrame, Path]:
    """Saves a study's figures and summary beside its results. Returns its table and the place."""
    table = results.load(study.name, folder)
    has_series = results.has_series(study.name, folder)
    series = results.load_series(study.name, folder) if has_series else None
    target = folder / study.name / "plots"
    target.mkdir(exist_ok=True)
    stats.summarize(table).to_csv(target / "summary.csv", index=False, float_format="%.10g")
    for name, figure in draw_all(study, table, series):
        for suffix in FORMATS:
            save(figure, target / f"{name}.{suffix}")
    return table, target
