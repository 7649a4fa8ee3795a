"""The tidy table: one row per value, which everything after the simulator works from.

Its columns are `study`, then the study's conditions (its iteration variables in snake_case,
`variant` among them), then `seed`, `flow`, `metric`, `value` and `unit`. `flow` is missing in the
rows that describe a whole run. A table of time series has `time` too.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sattcp import fairness, scave
from sattcp.errors import SattcpError

RESULT_FORMAT = 1
_TRAILING = ["seed", "flow", "time", "metric", "value", "unit"]
_METERED = 'module =~ "*.meter" OR module =~ "*.client[*]"'
_PER_FLOW = "flow_"


def conditions(table: pd.DataFrame) -> list[str]:
    """The columns that tell the points of a study apart."""
    return [str(column) for column in table if column not in ("study", *_TRAILING)]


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


def read_scalars(files: Sequence[Path]) -> pd.DataFrame:
    raw = scave.read(files, f"type =~ scalar AND ({_METERED})")
    table = _items(raw, "scalar", ["value"]).astype({"value": float})
    formats = table.loc[table["metric"] == "format", "value"]
    if len(formats) < len(files):  # the meter writes it last
        raise SattcpError(f"{_incomplete(files)} is cut short, or is no result of sattcp's meter")
    if formats.max() > RESULT_FORMAT:
        raise SattcpError(f"the results were written by a newer sattcp (format {formats.max():g})")
    table["flow"] = table["module"].str.extract(r"client\[(\d+)\]$")[0].astype("Int64")
    table = table[table["metric"] != "format"]
    table = pd.concat([table, fairness.indices_by_run(table)], ignore_index=True)
    return _with_conditions(table, raw)


def read_series(files: Sequence[Path]) -> pd.DataFrame:
    raw = scave.read(files, 'type =~ vector AND module =~ "*.meter"')
    table = _items(raw, "vector", ["vectime", "vecvalue"])
    table[["metric", "flow"]] = table["metric"].str.extract(r"^(\w+)(?:\[(\d+)\])?$")
    table = table.explode(["vectime", "vecvalue"])
    table = table.rename(columns={"vectime": "time", "vecvalue": "value"})
    return _with_conditions(table.astype({"time": float, "value": float, "flow": "Int64"}), raw)


def _incomplete(files: Sequence[Path]) -> Path:
    unmarked = (file for file in files if b".meter format " not in file.read_bytes())
    return next(unmarked, files[0])


def _items(raw: pd.DataFrame, kind: str, values: list[str]) -> pd.DataFrame:
    key = ["runID", "module", "name"]
    raw = raw.reindex(columns=[*key, "type", "attrname", "attrvalue", *values])
    units = raw.loc[(raw["type"] == "attr") & (raw["attrname"] == "unit"), [*key, "attrvalue"]]
    items = raw.loc[raw["type"] == kind, [*key, *values]].merge(units, on=key, how="left")
    return items.rename(columns={"name": "metric", "attrvalue": "unit"})


def _with_conditions(table: pd.DataFrame, raw: pd.DataFrame) -> pd.DataFrame:
    def per_run(kind: str) -> pd.DataFrame:
        rows = raw[raw["type"] == kind]
        return rows.pivot(index="runID", columns="attrname", values="attrvalue")

    attributes = per_run("runattr")
    runs = per_run("itervar").reindex(attributes.index)
    runs = runs.map(lambda text: text.strip('"'), na_action="ignore")
    # OMNeT++ 6.1 allows no underscore in the name of an iteration variable.
    runs = runs.rename(columns=lambda name: re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower())
    runs.insert(0, "study", attributes["configname"])
    runs["seed"] = attributes["repetition"].astype(int)
    # Points keep the order of the ini file, which the run number of their first seed gives.
    runs["order"] = attributes["runnumber"].astype(int)
    point = [name for name in runs.columns if name not in ("seed", "order")]
    runs["order"] = (
        runs.sort_values("seed").groupby(point, dropna=False)["order"].transform("first")
    )
    table = table.merge(runs, left_on="runID", right_index=True)
    table = table.sort_values(["study", "order", "seed"], kind="stable")
    table = table.drop(columns=["runID", "module", "order"])

    for name in conditions(table):
        if name.startswith(_PER_FLOW):
            pairs = zip(table.pop(name), table["flow"], strict=True)
            name = name.removeprefix(_PER_FLOW)
            table[name] = [None if pd.isna(flow) else text.split()[flow] for text, flow in pairs]
        numbers = pd.to_numeric(table[name], errors="coerce")
        if numbers.notna().equals(table[name].notna()):
            table[name] = numbers
    return in_order(table)
