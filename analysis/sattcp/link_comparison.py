"""Release 0.1's functions for `sattcp compare`. sattcp.run() does their work with fewer words."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sattcp.analysis import summary_rows, tables
from sattcp.campaign import answers
from sattcp.campaign.effort import Effort
from sattcp.model.question import Question
from sattcp.model.scenario import Scenario, parse_setting
from sattcp.toolchain.runs import AnySimulator

__all__ = ["CSV_COLUMNS", "Scenario", "csv_rows", "parse_setting", "run"]

CSV_COLUMNS = summary_rows.columns([])


def run(
    simulator: AnySimulator,
    variants: Sequence[str],
    scenario: Scenario,
    seeds: int,
    jobs: int,
    captures: Path | None = None,
) -> pd.DataFrame:
    question, effort = Question.of(variants, vars(scenario)), Effort(jobs, print, seeds)
    with answers.answered(question, effort, captures=captures, simulator=simulator) as answer:
        return answer.table()


def csv_rows(table: pd.DataFrame, timed: bool) -> pd.DataFrame:
    """The summary that --csv prints, from a tidy table."""
    return pd.DataFrame(summary_rows.of(tables.runs_of(table), timed), columns=CSV_COLUMNS)
