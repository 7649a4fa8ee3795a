"""A computed verdict for each published value and claim."""

import functools
from collections import defaultdict
from typing import Any

import pandas as pd

from sattcp import project
from sattcp.analysis import tables
from sattcp.errors import SattcpError
from sattcp.papers import checks, published, verdicts
from sattcp.papers.checks import Check, Source, Stated
from sattcp.papers.verdicts import Verdict

COLUMNS = ["id", "paper", "where", "study", "statement", "published", "ours", "verdict", "note"]


def _read(name: str) -> list[dict[Any, Any]]:
    table = pd.read_csv(project.PUBLISHED / name, dtype=str, keep_default_na=False)
    return table.to_dict("records")


def compute(source: Source) -> pd.DataFrame:
    """A row for each row of values.csv and claims.csv. `testable` is false where none could be."""
    by_id: dict[str, list[Check]] = defaultdict(list)
    for row in _read("checks.csv"):
        by_id[row["id"]].append(Check(**row))
    source = functools.cache(source)
    matched = functools.cache(lambda study: published.beside(source(study).table).set_index("id"))

    rows = []
    for row in [*_read("values.csv"), *_read("claims.csv")]:
        if "claim" in row:
            row["statement"] = row["claim"]
        else:
            conditions = row["conditions"].replace(";", ", ")
            row["statement"] = f"{row['metric']} of {row['variant']}: {conditions}"
            row["low"] = row["high"] = row["value"]
        low, high = (float(row[end] or "nan") for end in ("low", "high"))
        stated = Stated(low, high, published.SCALES.get(row["unit"], 1.0))
        own = by_id[row["id"]]
        try:
            if own:
                verdict, ours, note = _by_checks(source, own, stated)
            else:
                verdict, ours, note = _by_match(matched(row["study"]), row["id"], stated)
        except SattcpError as error:
            verdict, ours, note = Verdict.NOT_TESTED, "", str(error)
        row |= {"published": _published_text(row), "ours": ours, "verdict": verdict.value}
        row |= {"note": note, "testable": all(check.test != "untestable" for check in own)}
        rows.append(row)
    return pd.DataFrame(rows)[[*COLUMNS, "testable"]]


def _by_checks(source: Source, own: list[Check], stated: Stated) -> tuple[Verdict, str, str]:
    note = "; ".join(dict.fromkeys(check.note for check in own if check.note))
    if own[0].test in ("untested", "untestable"):
        return Verdict.NOT_TESTED, "", note
    outcomes = [checks.evaluate(source, check, stated) for check in own]
    verdict = verdicts.worst([each for each, _ in outcomes])
    deciding = dict.fromkeys(text for each, text in outcomes if each == verdict)
    return verdict, "; ".join(list(deciding)[:3]), note


def _by_match(matched: pd.DataFrame, row_id: str, stated: Stated) -> tuple[Verdict, str, str]:
    if row_id not in matched.index:
        raise SattcpError("the results have no value for this point")
    row = matched.loc[[row_id]].iloc[0]
    theirs = row["published"]
    verdict = verdicts.of_value([row["mean"]], theirs, theirs, jain=row["metric"] == "jain_index")
    return verdict, tables.cell(row, 1 / stated.scale), ""


def _published_text(row: dict[str, str]) -> str:
    low, high, unit = row["low"], row["high"], row["unit"].replace("ratio", "")
    if low == high:
        return f"{low} {unit}".strip()
    text = f"{low} to {high}" if low and high else f"up to {high}" if high else f"at least {low}"
    return f"{text} {unit}".strip()


def tally(card: pd.DataFrame) -> pd.DataFrame:
    """The number of rows with each verdict, by paper."""
    order = [verdict.value for verdict in Verdict]
    counts = pd.crosstab(card["paper"], card["verdict"]).reindex(columns=order, fill_value=0)
    counts.loc["all"] = counts.sum()
    return (
        counts.rename_axis(index="paper", columns=None).reset_index().rename(columns=str.capitalize)
    )


def tested_share(card: pd.DataFrame) -> float:
    """Of the rows that a simulation can test."""
    return float((card.loc[card["testable"], "verdict"] != Verdict.NOT_TESTED.value).mean())
