"""Draws one figure from a tidy table."""

import itertools
import textwrap
from typing import Any

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, NullLocator

from sattcp import figure_data, figure_marks, metrics, published, stats, tables, variants
from sattcp.errors import SattcpError
from sattcp.figure_specs import FigureSpec

# The widths of one and of two columns of a journal page, in inches.
_WIDTHS = (3.5, 7.16)
STYLE: dict[Any, Any] = {
    **sns.axes_style("whitegrid"),
    **sns.plotting_context("paper", font_scale=0.9),
    "grid.color": "0.9",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 300,
}


def draw(table: pd.DataFrame, spec: FigureSpec) -> Figure:
    """Means with their intervals, and the published values where there are any."""
    rows = figure_data.select(table, spec)
    if rows.empty:
        raise SattcpError(f"the table has no values of {spec.metric} for the figure {spec.name}")
    metric = metrics.metric(spec.metric)
    improvement = spec.kind == "improvement"
    scatter = spec.kind == "scatter"
    rows = rows.assign(value=rows["value"] * (1 if improvement else metric.scale))
    theirs = pd.DataFrame(columns=[*rows, "published"])
    if spec.kind in ("values", "flows"):
        theirs = published.beside(rows)
        theirs = theirs.assign(published=theirs["published"] * metric.scale)
    panels = rows[spec.panels].unique().tolist() if spec.panels else [None]
    hues = rows[spec.hue].unique().tolist()
    as_lines = pd.api.types.is_numeric_dtype(rows[spec.x]) and spec.kind != "flows"
    draw_marks = figure_marks.draw_lines if as_lines else figure_marks.draw_bars
    draw_marks = figure_marks.draw_points if scatter else draw_marks
    x_label = metrics.metric(spec.x).heading if scatter else metrics.condition_label(spec.x)

    with mpl.rc_context(STYLE):
        wide = len(panels) > 1 or len(hues) > 6
        crowded = not as_lines and rows[spec.x].nunique() > 10
        columns = min(len(panels), 2 if crowded else 4)
        lines = -(-len(panels) // columns)
        figure = Figure(
            (_WIDTHS[wide], 0.8 + (2.8 if scatter else 2.2) * lines), layout="constrained"
        )
        axes = figure.subplots(lines, columns, sharey=spec.shared_y, squeeze=False).flatten()
        for unused in axes[len(panels) :]:
            unused.remove()
        for axis, panel in zip(axes, panels, strict=False):
            ours, marks = (
                part[part[spec.panels] == panel] if spec.panels else part for part in (rows, theirs)
            )
            draw_marks(axis, ours, marks, spec, hues)
            label = f"{metric.label}: improvement (%)" if improvement else metric.heading
            axis.set(xlabel="" if spec.x == "variant" else x_label)
            axis.set(ylabel=label if axis in axes[::columns] else "")
            if spec.panels:
                name = metrics.condition_label(spec.panels)
                axis.set_title(f"{name}: {tables.condition_text(panel)}")
            if improvement:
                axis.axhline(0, color="0.3", linewidth=0.8)
        for axis in axes[: len(panels)]:
            _set_scales(axis, spec)
        _add_legend(figure, spec, hues, as_lines, wide, not theirs.empty)
        _add_footnote(figure, table, rows, spec, wide)
    return figure


def _set_scales(axis: Axes, spec: FigureSpec) -> None:
    """Only once every panel is drawn: on a logarithmic axis seaborn would average logarithms."""
    axis.set(**{f"{name}scale": "log" for name in spec.log})
    if "y" in spec.log:
        axis.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.yaxis.set_major_formatter("{x:g}")
        axis.yaxis.set_minor_locator(NullLocator())
    elif spec.kind != "improvement":
        axis.set_ylim(bottom=0)
    if spec.kind == "scatter" and "x" not in spec.log:
        axis.set_xlim(left=-0.03 * axis.get_xlim()[1])


def _add_legend(
    figure: Figure, spec: FigureSpec, hues: list[Any], as_lines: bool, wide: bool, has_marks: bool
) -> None:
    handles: list[Line2D | Patch] = []
    for hue in hues if spec.hue != spec.x else []:
        look, label = figure_marks.look_of(hue, hues), variants.label(tables.condition_text(hue))
        if spec.hue != "variant":
            label = f"{metrics.condition_label(spec.hue)}: {label}"
        if as_lines:
            style: Any = (0, look["dashes"]) if look["dashes"] else "-"
            style = "" if spec.kind == "scatter" else style
            marker = "" if spec.kind == "series" else look["marker"]
            handles.append(
                Line2D([], [], color=look["color"], ls=style, marker=marker, label=label)
            )
        else:
            handles.append(Patch(color=look["color"], label=label))
    if has_marks:
        handles.append(Line2D([], [], label="Published", **figure_marks.PUBLISHED_MARK))
    if handles:
        figure.legend(
            handles=handles, loc="outside upper center", ncols=5 if wide else 2, frameon=False
        )


def _add_footnote(
    figure: Figure, table: pd.DataFrame, rows: pd.DataFrame, spec: FigureSpec, wide: bool
) -> None:
    seeds = rows["seed"].nunique()
    notes = [f"Mean and {stats.CONFIDENCE:.0%} interval of {seeds} seeds."] if seeds > 1 else []
    if spec.kind != "series":
        for name, value in spec.where.items():
            table = table[(table[name] == value) | table[name].isna()]
        notes.append(tables.unfinished_note(table))
    lines = itertools.chain(*(textwrap.wrap(note, 150 if wide else 70) for note in notes))
    if text := "\n".join(lines):
        figure.supxlabel(text, fontsize=6, color="0.3")
