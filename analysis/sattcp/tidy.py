"""The tidy table: one row per value, which everything after the simulator works from.

Its columns are `study`, then the study's conditions (its iteration variables in snake_case,
`variant` among them), then `seed`, `flow`, `metric`, `value` and `unit`. `flow` is missing in the
rows that describe a whole run. A table of time series has `time` too.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sattcp import fairness, result_files, scave
from sattcp.errors import SattcpError

RESULT_FORMAT = 1
_TRAILING = ["seed", "flow", "time", "metric", "value", "unit"]
_METERED = 'module =~ "*.meter" OR module =~ "*.client[*]"'
_PIECE = 500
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
    """The meter's metrics. Of a network without a meter: every scalar, as "module.name"."""
    # scave's own table has a row for every ini entry of every run, so it is read in pieces.
    pieces = [_scalars(files[start : start + _PIECE]) for start in range(0, len(files), _PIECE)]
    tables, runs = zip(*pieces, strict=True)
    return _with_conditions(pd.concat(tables, ignore_index=True), pd.concat(runs))


def _scalars(files: Sequence[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    metered = _is_metered(files[0])
    for file in files:
        if _is_metered(file) != metered:
            whole, cut = (files[0], file) if metered else (file, files[0])
            raise SattcpError(f"{cut} is cut short: unlike {whole.name}, it has no meter's results")
    raw = read_raw(files, f"type =~ scalar AND ({_METERED})" if metered else "type =~ scalar")
    table = _items(raw, "scalar", ["value"]).astype({"value": float})
    if not metered:
        if table.empty:
            raise SattcpError(f"{files[0]} holds no scalars")
        names = table["module"].str.partition(".")[2] + "." + table["metric"]
        unnumbered = pd.array([None] * len(table), "Int64")
        return table.assign(metric=names, flow=unnumbered).fillna({"unit": ""}), _runs(raw)

    version = table.loc[table["metric"] == "format", "value"].max()
    if version > RESULT_FORMAT:
        raise SattcpError(f"the results were written by a newer sattcp (format {version:g})")
    flows = {name: re.search(r"client\[(\d+)\]$", name) for name in table["module"].unique()}
    table["flow"] = (
        table["module"].map({n: int(m[1]) for n, m in flows.items() if m}).astype("Int64")
    )
    table = table[table["metric"] != "format"]
    return pd.concat([table, _fairness(table)], ignore_index=True), _runs(raw)


def _fairness(scalars: pd.DataFrame) -> pd.DataFrame:
    rates: dict[str, dict[str, list[float]]] = {}
    flows = scalars[scalars["flow"].notna() & scalars["metric"].isin(fairness.RATES)]
    for run, metric, value in flows[["runID", "metric", "value"]].itertuples(index=False):
        rates.setdefault(run, {}).setdefault(metric, []).append(value)
    rows = [(run, *each, "ratio") for run in rates for each in fairness.indices(rates[run]).items()]
    return pd.DataFrame(rows, columns=["runID", "metric", "value", "unit"]).astype({"value": float})


def read_raw(files: Sequence[Path], items: str) -> pd.DataFrame:
    """scave's table of `items`. The embedded runner's files hold no others, and need no scave."""
    if all(map(result_files.is_embedded, files)):
        return pd.DataFrame([row for file in files for row in result_files.rows(file)])
    return scave.read(files, items)


def run_values(files: Sequence[Path]) -> list[dict[str, float]]:
    """The metrics of each file's whole run."""
    tables = (_scalars([file])[0] for file in files)
    wholes = (table[table["flow"].isna()] for table in tables)
    return [dict(zip(whole["metric"], whole["value"], strict=True)) for whole in wholes]


def read_series(files: Sequence[Path]) -> pd.DataFrame:
    raw = read_raw(files, 'type =~ vector AND module =~ "*.meter"')
    table = _items(raw, "vector", ["vectime", "vecvalue"])
    if table.empty:
        raise SattcpError(f"{files[0].parent} has no time series of the meter's")
    table[["metric", "flow"]] = table["metric"].str.extract(r"^(\w+)(?:\[(\d+)\])?$")
    table = table.explode(["vectime", "vecvalue"])
    table = table.rename(columns={"vectime": "time", "vecvalue": "value"})
    return _with_conditions(
        table.astype({"time": float, "value": float, "flow": "Int64"}), _runs(raw)
    )


def _is_metered(file: Path) -> bool:
    """The meter writes its format last, so this also says that the file is whole."""
    return b".meter format " in file.read_bytes()


def _items(raw: pd.DataFrame, kind: str, values: list[str]) -> pd.DataFrame:
    key = ["runID", "module", "name"]
    raw = raw.reindex(columns=[*key, "type", "attrname", "attrvalue", *values])
    units = raw.loc[(raw["type"] == "attr") & (raw["attrname"] == "unit"), [*key, "attrvalue"]]
    items = raw.loc[raw["type"] == kind, [*key, *values]].merge(units, on=key, how="left")
    return items.rename(columns={"name": "metric", "attrvalue": "unit"})


def _runs(raw: pd.DataFrame) -> pd.DataFrame:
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
    runs["order"] = attributes["runnumber"].astype(int)
    return runs


def _with_conditions(table: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    # Points keep the order of the ini file, which the run number of their first seed gives.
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
            table[name] = [
                None if pd.isna(flow) or pd.isna(text) else text.split()[flow]
                for text, flow in pairs
            ]
        numbers = pd.to_numeric(table[name], errors="coerce")
        if numbers.notna().equals(table[name].notna()):
            table[name] = numbers
    return in_order(table)
