"""The scalars, histograms and vectors of result files, as rows that name their run."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sattcp.errors import SattcpError
from sattcp.measures import loads
from sattcp.toolchain import result_files, scave

RESULT_FORMAT = 1
_KEY = ["runID", "module", "name"]
_SUMMARIES = ["count", "mean", "stddev", "min", "max"]
_COLUMNS = ["runID", "flow", "metric", "value", "unit", "_outline"]


def read_raw(files: Sequence[Path], items: str) -> pd.DataFrame:
    """scave's table of `items`. The embedded runner's files hold no others, and need no scave."""
    if all(map(result_files.is_embedded, files)):
        return pd.DataFrame([row for file in files for row in result_files.rows(file)])
    return scave.read(files, items)


def _of_kinds(raw: pd.DataFrame, kinds: Sequence[str], values: Sequence[str]) -> pd.DataFrame:
    raw = raw.reindex(columns=[*_KEY, "type", "attrname", "attrvalue", *values])
    items = raw.loc[raw["type"].isin(kinds), [*_KEY, *values]].astype(dict.fromkeys(_KEY, object))
    attributes = raw[raw["type"] == "attr"].drop_duplicates([*_KEY, "attrname"])
    for name in ("unit", "samples"):
        given = attributes.loc[attributes["attrname"] == name, [*_KEY, "attrvalue"]].astype(object)
        items = items.merge(given.rename(columns={"attrvalue": name}), on=_KEY, how="left")
    return items.assign(unit=items["unit"].where(items["unit"].notna(), ""))


def _foreign_names(items: pd.DataFrame) -> list[str]:
    pairs = zip(items["module"], items["name"], strict=True)
    return [f"{module.partition('.')[2]}.{name}" for module, name in pairs]


def scalars(
    files: Sequence[Path], first: Path, *, with_bins: bool = False
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows, and scave's table. `first` is a file of the same set."""
    is_metered = result_files.is_metered(first)
    for file in files:
        if result_files.is_metered(file) != is_metered:
            whole, cut = (first, file) if is_metered else (file, first)
            raise SattcpError(f"{cut} is cut short: unlike {whole.name}, it has no meter's results")
    raw = read_raw(files, "type =~ scalar OR type =~ statistics OR type =~ histogram")
    items = _of_kinds(raw, ["scalar"], ["value"]).astype({"value": float})
    flows = {name: result_files.flow_of(name) for name in items["module"].unique() if is_metered}
    items["flow"] = pd.array([flows.get(name) for name in items["module"]], "Int64")
    is_ours = (items["flow"].notna() | items["module"].str.endswith(".meter")) & is_metered
    is_format = is_ours & (items["name"] == "format")
    if (version := items.loc[is_format, "value"].max()) > RESULT_FORMAT:
        raise SattcpError(f"the results were written by a newer sattcp (format {version:g})")
    items["metric"] = items["name"]
    items.loc[~is_ours, "metric"] = _foreign_names(items[~is_ours])
    items = items[~is_format].rename(columns={"samples": "_outline"})[_COLUMNS]
    if more := [*_derived(items), *_summaries(raw, with_bins)]:
        added = pd.DataFrame(more, columns=_COLUMNS).astype(items.dtypes.to_dict())
        items = pd.concat([items, added], ignore_index=True) if len(items) else added
    if items.empty:
        raise SattcpError(f"{files[0]} holds no scalars")
    return items, raw


def _derived(items: pd.DataFrame) -> list[tuple[Any, ...]]:
    runs: dict[str, dict[Any, dict[str, float]]] = {}
    rows = items.loc[items["metric"].isin(loads.FLOW_METRICS), ["runID", "flow", "metric", "value"]]
    for run, flow, metric, value in rows.fillna({"flow": -1}).itertuples(index=False):
        runs.setdefault(run, {}).setdefault(flow, {})[metric] = value
    found = []
    for run, flows in runs.items():
        goodput = flows.pop(-1, {}).get("goodput", 0)
        for name, (value, unit) in loads.derived(flows.values(), goodput).items():
            found.append((run, None, name, value, unit, None))
    return found


def _summaries(raw: pd.DataFrame, with_bins: bool) -> list[tuple[Any, ...]]:
    """Of each statistic and histogram, as "module.name:mean" and the like."""
    kinds = ["statistic", "statistics", "histogram"]
    if "type" not in raw or not raw["type"].isin(kinds).any():
        return []
    items = _of_kinds(raw, kinds, [*_SUMMARIES, "binedges", "binvalues"])
    found: list[tuple[Any, ...]] = []
    for name, row in zip(_foreign_names(items), items.to_dict("records"), strict=True):
        for field in _SUMMARIES:
            if not math.isnan(row[field]):
                unit = "count" if field == "count" else row["unit"]
                found.append((row["runID"], None, f"{name}:{field}", row[field], unit, None))
        if with_bins and hasattr(row["binedges"], "__len__") and len(row["binedges"]):
            middles = [(low + high) / 2 for low, high in itertools.pairwise(row["binedges"])]
            bins = list(zip(middles, row["binvalues"], strict=True))
            found.append((row["runID"], None, name, row["count"], row["unit"], bins))
    return found


def vectors(files: Sequence[Path], *, own: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each vector, whose `time` and `value` are lists, and scave's table."""
    raw = read_raw(files, "type =~ vector" + ("" if own else ' AND module =~ "*.meter"'))
    items = _of_kinds(raw, ["vector"], ["vectime", "vecvalue"])
    items = items[items["vectime"].map(len) > 0]
    if items.empty:
        raise SattcpError(f"{files[0].parent} has no time series")
    items[["metric", "flow"]] = items["name"].str.extract(r"^(\w+)(?:\[(\d+)\])?$")
    is_foreign = ~items["module"].str.endswith(".meter")
    items.loc[is_foreign, "metric"] = _foreign_names(items[is_foreign])
    items = items.assign(flow=items["flow"].mask(is_foreign).astype("Int64"))
    items = items.rename(columns={"vectime": "time", "vecvalue": "value"})
    return items[["runID", "flow", "time", "metric", "value", "unit"]], raw
