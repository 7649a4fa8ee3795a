"""Picks the rows that a figure shows."""

import pandas as pd

from sattcp import stats, tidy
from sattcp.errors import SattcpError
from sattcp.figure_specs import FigureSpec


def select(table: pd.DataFrame, spec: FigureSpec) -> pd.DataFrame:
    """Only the seed differs between the rows of one mark."""
    shown = [spec.hue, *filter(None, [spec.panels]), *spec.where]
    shown += [] if spec.kind == "scatter" else [spec.x]
    if missing := [name for name in shown if name not in table]:
        raise SattcpError(f"the figure {spec.name} needs {missing[0]}, which the study lacks")
    for name, value in spec.where.items():
        table = table[table[name] == value]

    rows = table[table["metric"] == spec.metric]
    if spec.kind == "series":
        rows = rows if "flow" in shown else rows[rows["flow"].fillna(0) == 0]
    elif spec.kind == "flows" or rows["flow"].notna().all():
        rows = tidy.flow_groups(rows)
    else:
        rows = rows[rows["flow"].isna()]
    if spec.kind == "improvement":
        rows = stats.improvements_over(rows, spec.baseline)

    if hidden := [n for n in tidy.conditions(rows) if n not in shown and rows[n].nunique() > 1]:
        raise SattcpError(
            f"the figure {spec.name} would average over {hidden[0]}: "
            "in figures.toml, make it x, hue or panels, or fix it with where"
        )
    if spec.kind == "scatter":
        keys = [name for name in rows.columns if name not in ("metric", "value", "unit")]
        across = table.loc[table["metric"] == spec.x, [*keys, "value"]]
        rows = rows.merge(across.rename(columns={"value": spec.x}), on=keys)
    return rows
