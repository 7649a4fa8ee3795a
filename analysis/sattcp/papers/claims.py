"""The rows of analysis/published/, and the claims that they count as."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sattcp import project
from sattcp.catalog import variants
from sattcp.measures import metrics
from sattcp.papers import published
from sattcp.papers.checks import Check, Stated


@dataclass(frozen=True)
class Row:
    id: str
    paper: str
    where: str
    study: str
    statement: str
    stated: Stated
    claim: str  # the same for the rows that count as one
    checks: list[Check]  # a value has none if it simply matches a point of its study
    variant: str = ""  # of a value
    is_analytic: bool = False


def _read(name: str) -> list[dict[Any, Any]]:
    table = pd.read_csv(project.PUBLISHED / name, dtype=str, keep_default_na=False)
    return table.to_dict("records")


def _statement(value: dict[str, str]) -> str:
    pairs = (pair.split("=") for pair in value["conditions"].split(";"))
    given = ", ".join(
        f"{n.replace('_', ' ')} {v}" for n, v in pairs if n not in ("basis", "precision")
    )
    who = "" if value["variant"] == "none" else f" of {variants.label(value['variant'])}"
    return f"{metrics.metric(value['metric']).label}{who}, with {given}"


def _claim(row: dict[str, str]) -> str:
    """A table is one claim, and so is a sentence with a figure for each ACK policy or variant."""
    if re.fullmatch(r"Table [\w.]+", row["where"]):
        return f"{row['paper']} {row['where']}"
    if "claim" not in row:
        return f"{row['paper']} {row['where']} {row['metric']}"
    return re.sub(r"-delack(-on|-off)?$", "", row["id"])


def rows() -> list[Row]:
    """Those of values.csv, and then those of claims.csv."""
    checks: dict[str, list[Check]] = defaultdict(list)
    for check in _read("checks.csv"):
        checks[check["id"]].append(Check(**check))
    listed = [*_read("values.csv"), *_read("claims.csv")]
    claims = {row["id"]: _claim(row) for row in listed}
    repeated = {claims[each["id"]]: claims[each["repeats"]] for each in _read("repeats.csv")}
    found = []
    for row in listed:
        low, high = (float(row.get(end, row.get("value")) or "nan") for end in ("low", "high"))
        found.append(
            Row(
                row["id"],
                row["paper"],
                row["where"],
                row["study"],
                row.get("claim") or _statement(row),
                Stated(low, high, published.SCALES.get(row["unit"], 1.0), row["unit"]),
                repeated.get(claims[row["id"]], claims[row["id"]]),
                checks[row["id"]],
                row.get("variant", ""),
                "basis=analytic" in row.get("conditions", ""),
            )
        )
    return found
