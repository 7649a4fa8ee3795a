"""The tidy table: one row per value, which everything after the simulator works from.

Its columns are `study`, then the study's conditions (its iteration variables in snake_case,
`variant` among them), then `seed`, `flow`, `metric`, `value` and `unit`. `flow` is missing in the
rows that describe a whole run. A table of time series has `time` too, and one of samples
`sample_weight`. Its `attrs` hold the `units` of swept conditions, and any `caveats`.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sattcp.errors import SattcpError
from sattcp.measures import loads, percentiles
from sattcp.results import items, points

_TRAILING = ["seed", "flow", "time", "metric", "value", "unit", "sample_weight"]
_PIECE = 500


def conditions(table: pd.DataFrame) -> list[str]:
    """The columns that tell the points of a study apart."""
    return [str(column) for column in table if column not in ("study", *_TRAILING)]


def units(table: pd.DataFrame) -> dict[str, str]:
    return dict(table.attrs.get("units", {}))


def caveats(table: pd.DataFrame) -> list[str]:
    return list(table.attrs.get("caveats", ()))


def with_caveats(table: pd.DataFrame, sentences: Sequence[str]) -> pd.DataFrame:
    if sentences:
        table.attrs["caveats"] = list(sentences)
    return table


def check_each_run_once(table: pd.DataFrame) -> None:
    """Tables of different scenarios look alike once they are joined: a fixed flag has no column."""
    names = table["metric"].unique().tolist()
    # Another module, whose metrics have a dot, may record twice at one time.
    once = ["finished"] if "finished" in names else [name for name in names if "." not in name]
    keys = [name for name in table if name not in ("value", "unit")]
    if "sample_weight" not in table and table[table["metric"].isin(once)].duplicated(keys).any():
        raise SattcpError(
            "the table has a run twice, or runs of scenarios that no column tells apart; "
            'give each part a column before joining them, as in table.assign(size="2MB")'
        )


def whole_runs(table: pd.DataFrame) -> pd.DataFrame:
    """The rows about whole runs, without the columns that only flows have."""
    runs = table[table["flow"].isna()].drop(columns="flow")
    return runs.drop(columns=[name for name in conditions(runs) if runs[name].isna().all()])


def single_flows(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["flow"].notna()]


def flow_groups(table: pd.DataFrame) -> pd.DataFrame:
    """Means over those flows of a run that no condition tells apart: they are one sample."""
    flows = single_flows(table)
    keys = [name for name in flows.columns if name not in ("flow", "value")]
    groups = flows.groupby(keys, dropna=False, sort=False)
    return in_order(groups.agg(flow=("flow", "min"), value=("value", "mean")).reset_index())


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    columns = ["study", *conditions(table), *(name for name in _TRAILING if name in table)]
    return table[columns].reset_index(drop=True)


def _read(files: Sequence[Path], is_plain: bool, *, with_bins: bool = False) -> pd.DataFrame:
    # scave's own table has a row for every ini entry of every run, so it is read in pieces.
    tables, runs = [], []
    for start in range(0, len(files), _PIECE):
        table, raw = items.scalars(files[start : start + _PIECE], files[0], with_bins=with_bins)
        tables.append(table)
        runs.append(points.runs_of(raw, is_plain))
    return points.attach(pd.concat(tables, ignore_index=True), pd.concat(runs))


def read_scalars(files: Sequence[Path], *, is_plain: bool = False) -> pd.DataFrame:
    """The meter's metrics, and any other module's as "module.name".

    If the files are not a campaign's, `is_plain`, their settings are compared too.
    """
    table = _read(files, is_plain)
    attributes = dict(table.attrs)
    table = _with_pooled_tails(table).drop(columns="_outline")
    table = in_order(_with_traffic(table))
    table.attrs = attributes
    return table


def _with_pooled_tails(table: pd.DataFrame) -> pd.DataFrame:
    """A percentile for which a run has too few samples stands once for all seeds of its point."""
    point = ["study", *(name for name in conditions(table) if name != "_outline")]
    counts = table[table["_outline"].notna()]
    if not percentiles.are_few(counts["value"], max(percentiles.PERCENTS)):
        return table
    whole = table[table["metric"].str.contains(r"_p\d\d$") | table["_outline"].notna()]
    needless: list[int] = []
    bounds: list[tuple[int, str, float]] = []  # each follows the row of its percentile
    for _, rows in whole.groupby(point, dropna=False, sort=False):
        for name, own in rows.dropna(subset="_outline").groupby("metric"):
            outlines = list(map(percentiles.Outline, own["value"], own["_outline"]))
            pooled = percentiles.pooled(str(name).removesuffix(percentiles.SAMPLES), outlines)
            ends = percentiles.bounds(pooled, outlines)
            for metric, value in pooled.items():
                first, *others = rows.index[rows["metric"] == metric]
                table.loc[first, "value"] = value
                needless += others
                bounds += [(first, metric + end, ends[metric + end]) for end in percentiles.BOUNDS]
    if not bounds:
        return table
    places, names, values = map(list, zip(*bounds, strict=True))
    added = table.loc[places].assign(metric=names, value=values)
    return pd.concat([table.drop(index=needless), added]).sort_index(kind="stable")


def _with_traffic(table: pd.DataFrame) -> pd.DataFrame:
    """Where a run has several classes of load, a column names each flow's."""
    is_load = (table["metric"] == loads.LOAD) & table["flow"].notna()
    if not is_load.any():
        return table
    flow = ["study", *conditions(table), "seed", "flow"]
    names = table.loc[is_load, "value"].map(dict(enumerate(loads.NAMES)))
    classes = table.loc[is_load, flow].assign(traffic=names)
    return table[~is_load].merge(classes, on=flow, how="left", validate="many_to_one")


def read_samples(files: Sequence[Path], *, is_plain: bool = False) -> pd.DataFrame:
    """The samples behind the percentiles, and the bins of other modules' histograms."""
    table = _read(files, is_plain, with_bins=True)
    attributes = dict(table.attrs)
    table = table[table["_outline"].notna()]
    lists = [
        each if isinstance(each, list) else percentiles.Outline(count, each).weighted()
        for count, each in zip(table["value"], table["_outline"], strict=True)
    ]
    table = table.assign(
        unit=table["unit"].mask(table["metric"].str.endswith(percentiles.SAMPLES), "s"),
        metric=table["metric"].str.removesuffix(percentiles.SAMPLES),
    )
    table = table.loc[table.index.repeat([len(each) for each in lists])].assign(
        value=[value for each in lists for value, _ in each],
        sample_weight=[weight for each in lists for _, weight in each],
    )
    table = in_order(table.drop(columns="_outline"))
    table.attrs = attributes
    return table


def run_values(files: Sequence[Path]) -> list[dict[str, float]]:
    """The metrics of each file's whole run."""
    tables = (items.scalars([file], file)[0] for file in files)
    wholes = (table[table["flow"].isna()] for table in tables)
    return [dict(zip(whole["metric"], whole["value"], strict=True)) for whole in wholes]


def read_series(files: Sequence[Path], *, own: bool = True, is_plain: bool = False) -> pd.DataFrame:
    """The meter's time series, and if `own` any other module's vectors as "module.name"."""
    table, raw = items.vectors(files, own=own)
    table = points.attach(table, points.runs_of(raw, is_plain))
    attributes = dict(table.attrs)
    table = in_order(table.explode(["time", "value"]).astype({"time": float, "value": float}))
    table.attrs = attributes
    return table
