"""Draws the marks of one panel: lines, bars or points."""

from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from sattcp import metrics, stats, tables, variants
from sattcp.figure_specs import FigureSpec

_COLORS = [*sns.color_palette("colorblind"), *sns.color_palette("dark")]
_MARKERS = "os^vDP*Xph<>dH8"
_DASHES = ["", (4, 1.5), (1, 1), (3, 1, 1, 1)]
PUBLISHED_MARK: dict[str, Any] = {
    "marker": "D",
    "ls": "",
    "ms": 3.5,
    "mfc": "white",
    "mec": "black",
}


def look_of(hue: object, hues: list[Any]) -> dict[str, Any]:
    """A variant looks the same in every figure."""
    names = list(variants.all_variants())
    index = names.index(str(hue)) if set(hues) <= set(names) else hues.index(hue)
    pick = {"color": _COLORS, "marker": _MARKERS, "dashes": _DASHES}
    return {key: options[index % len(options)] for key, options in pick.items()}


def draw_lines(
    axis: Axes, rows: pd.DataFrame, marks: pd.DataFrame, spec: FigureSpec, hues: list[Any]
) -> None:
    looks = {key: {hue: look_of(hue, hues)[key] for hue in hues} for key in look_of(hues[0], hues)}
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
    axis.plot(marks[spec.x], marks["published"], **PUBLISHED_MARK)


def draw_bars(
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
        palette={hue: look_of(hue, hues)["color"] for hue in hues},
        saturation=1,
        errorbar=stats.interval,
        err_kws={"linewidth": 0.8},
        capsize=0.15,
        legend=False,
        ax=axis,
    )
    for mark in marks.to_dict("records"):
        shift = 0.8 * ((hues.index(mark[spec.hue]) + 0.5) / len(hues) - 0.5) if grouped else 0
        axis.plot(order.index(mark[spec.x]) + shift, mark["published"], **PUBLISHED_MARK)
    names = [variants.label(tables.condition_text(each)) for each in order]
    if len(order) > 10:
        axis.tick_params(axis="x", labelsize="x-small")
    if len(order) > 6 or max(map(len, names), default=0) > 14:
        axis.set_xticks(range(len(order)), names, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axis.set_xticks(range(len(order)), [name.replace(" ", "\n") for name in names])


def draw_points(
    axis: Axes, rows: pd.DataFrame, marks: pd.DataFrame, spec: FigureSpec, hues: list[Any]
) -> None:
    """One metric against another, with an interval along each. No paper has `marks` for it."""
    for hue, runs in rows.groupby(spec.hue, sort=False):
        xs, ys = runs[spec.x] * metrics.metric(spec.x).scale, runs["value"]
        look = look_of(hue, hues)
        x_half, y_half = (stats.interval(each)[1] - each.mean() for each in (xs, ys))
        axis.errorbar(
            xs.mean(),
            ys.mean(),
            y_half,
            x_half,
            marker=look["marker"],
            color=look["color"],
            markeredgecolor="white",
            markeredgewidth=0.4,
            markersize=6,
            elinewidth=0.8,
        )
