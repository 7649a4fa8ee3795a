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

from sattcp import metrics, published, stats, tables, tidy, variants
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
_COLORS = [*sns.color_palette("colorblind"), *sns.color_palette("dark")]
_MARKERS = "os^vDP*Xph<>"
_DASHES = ["", (4, 1.5), (1, 1), (3, 1, 1, 1)]
_PUBLISHED_MARK: dict[str, Any] = {
    "marker": "D",
    "ls": "",
    "ms": 3.5,
    "mfc": "white",
    "mec": "black",
}


def select(table: pd.DataFrame, spec: FigureSpec) -> pd.DataFrame:
    """The rows that the figure shows. Only the seed differs between those of one mark."""
    shown = [spec.x, spec.hue, *filter(None, [spec.panels]), *spec.where]
    if missing := [name for name in shown if name not in table]:
        raise SattcpError(f"the figure {spec.name} needs {missing[0]}, which the study lacks")
    rows = table[table["metric"] == spec.metric]
    for name, value in spec.where.items():
        rows = rows[rows[name] == value]
    if spec.kind == "series":
        rows = rows[rows["flow"].fillna(0) == 0]
    else:
        rows = tidy.single_flows(rows) if spec.kind == "flows" else rows[rows["flow"].isna()]
    if spec.kind == "improvement":
        column, base = next(iter(spec.baseline.items()), ("variant", None))
        pairs = {name: base for name in rows[column].unique() if base and name != base}
        rows = stats.paired_improvements(rows, pairs or variants.baselines(), column)
    if hidden := [n for n in tidy.conditions(rows) if n not in shown and rows[n].nunique() > 1]:
        raise SattcpError(
            f"the figure {spec.name} would average over {hidden[0]}: "
            "in figures.toml, make it x, hue or panels, or fix it with where"
        )
    return rows


def draw(table: pd.DataFrame, spec: FigureSpec) -> Figure:
    """Means with their intervals, and the published values where there are any."""
    rows = select(table, spec)
    metric = metrics.metric(spec.metric)
    improvement = spec.kind == "improvement"
    rows = rows.assign(value=rows["value"] * (1 if improvement else metric.scale))
    theirs = pd.DataFrame(columns=[*rows, "published"])
    if spec.kind in ("values", "flows"):
        theirs = published.beside(rows)
        theirs = theirs.assign(published=theirs["published"] * metric.scale)
    panels = rows[spec.panels].unique().tolist() if spec.panels else [None]
    hues = rows[spec.hue].unique().tolist()
    as_lines = pd.api.types.is_numeric_dtype(rows[spec.x]) and spec.kind != "flows"

    with mpl.rc_context(STYLE):
        wide = len(panels) > 1 or len(hues) > 6
        columns = min(len(panels), 4)
        lines = -(-len(panels) // columns)
        figure = Figure((_WIDTHS[wide], 0.8 + 2.2 * lines), layout="constrained")
        axes = figure.subplots(lines, columns, sharey=True, squeeze=False).flatten()
        for unused in axes[len(panels) :]:
            unused.remove()
        for axis, panel in zip(axes, panels, strict=False):
            ours, marks = (
                part[part[spec.panels] == panel] if spec.panels else part for part in (rows, theirs)
            )
            (_draw_lines if as_lines else _draw_bars)(axis, ours, marks, spec, hues)
            label = f"{metric.label}: improvement (%)" if improvement else metric.heading
            axis.set(xlabel="" if spec.x == "variant" else metrics.condition_label(spec.x))
            axis.set(ylabel=label if axis in axes[::columns] else "")
            if spec.panels:
                name = metrics.condition_label(spec.panels)
                axis.set_title(f"{name}: {tables.condition_text(panel)}")
            if improvement:
                axis.axhline(0, color="0.3", linewidth=0.8)
        if not (improvement or "y" in spec.log):
            axes[0].set_ylim(bottom=0)
        if "y" in spec.log:
            axes[0].yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes[0].yaxis.set_major_formatter("{x:g}")
            axes[0].yaxis.set_minor_locator(NullLocator())
        _add_legend(figure, spec, hues, as_lines, wide, not theirs.empty)
        _add_footnote(figure, table, rows, spec, wide)
    return figure


def _look(hue: object, hues: list[Any]) -> dict[str, Any]:
    """A variant looks the same in every figure."""
    names = list(variants.all_variants())
    index = names.index(str(hue)) if set(hues) <= set(names) else hues.index(hue)
    pick = {"color": _COLORS, "marker": _MARKERS, "dashes": _DASHES}
    return {key: options[index % len(options)] for key, options in pick.items()}


def _draw_lines(
    axis: Axes, rows: pd.DataFrame, marks: pd.DataFrame, spec: FigureSpec, hues: list[Any]
) -> None:
    looks = {key: {hue: _look(hue, hues)[key] for hue in hues} for key in _look(hues[0], hues)}
    is_series = spec.kind == "series"
    sns.lineplot(
        rows,
        x=spec.x,
        y="value",
        hue=spec.hue,
        style=spec.hue,
        palette=looks["color"],
        dashes=looks["dashes"],
        markers=False if is_series else looks["marker"],
        errorbar=stats.interval if rows["seed"].nunique() > 1 else None,
        err_style="band" if is_series else "bars",
        err_kws={} if is_series else {"capsize": 2, "elinewidth": 0.8},
        legend=False,
        ax=axis,
    )
    axis.plot(marks[spec.x], marks["published"], **_PUBLISHED_MARK)
    axis.set(**{f"{name}scale": "log" for name in spec.log})


def _draw_bars(
    axis: Axes, rows: pd.DataFrame, marks: pd.DataFrame, spec: FigureSpec, hues: list[Any]
) -> None:
    order = rows[spec.x].unique().tolist()
    grouped = spec.x != spec.hue
    sns.barplot(
        rows,
        x=spec.x,
        y="value",
        order=order,
        hue=spec.hue,
        hue_order=hues,
        dodge=grouped,
        palette={hue: _look(hue, hues)["color"] for hue in hues},
        saturation=1,
        errorbar=stats.interval,
        err_kws={"linewidth": 0.8},
        capsize=0.15,
        legend=False,
        ax=axis,
    )
    for mark in marks.to_dict("records"):
        shift = 0.8 * ((hues.index(mark[spec.hue]) + 0.5) / len(hues) - 0.5) if grouped else 0
        axis.plot(order.index(mark[spec.x]) + shift, mark["published"], **_PUBLISHED_MARK)
    names = [variants.label(tables.condition_text(each)) for each in order]
    if len(order) > 6 or max(map(len, names), default=0) > 14:
        axis.set_xticks(range(len(order)), names, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axis.set_xticks(range(len(order)), [name.replace(" ", "\n") for name in names])
    if "y" in spec.log:
        axis.set_yscale("log")


def _add_legend(
    figure: Figure, spec: FigureSpec, hues: list[Any], as_lines: bool, wide: bool, has_marks: bool
) -> None:
    handles: list[Line2D | Patch] = []
    for hue in hues if spec.hue != spec.x else []:
        look, label = _look(hue, hues), variants.label(tables.condition_text(hue))
        if spec.hue != "variant":
            label = f"{metrics.condition_label(spec.hue)}: {label}"
        if as_lines:
            style = (0, look["dashes"]) if look["dashes"] else "-"
            marker = "" if spec.kind == "series" else look["marker"]
            handles.append(
                Line2D([], [], color=look["color"], ls=style, marker=marker, label=label)
            )
        else:
            handles.append(Patch(color=look["color"], label=label))
    if has_marks:
        handles.append(Line2D([], [], label="Published", **_PUBLISHED_MARK))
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
            table = table[table[name] == value]
        notes.append(tables.unfinished_note(table))
    lines = itertools.chain(*(textwrap.wrap(note, 150 if wide else 70) for note in notes))
    if text := "\n".join(lines):
        figure.supxlabel(text, fontsize=6, color="0.3")
