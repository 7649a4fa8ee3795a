"""Prints the tables of some runs, and their finding."""

import csv
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from sattcp.analysis import findings, overview, summary_rows
from sattcp.errors import unknown
from sattcp.results.run_values import RunValues

if TYPE_CHECKING:
    from sattcp.analysis.gains import Gains

metrics_option = click.option(
    "--metrics",
    "shown",
    metavar="NAME,...",
    callback=lambda _context, _option, text: text and text.replace(",", " ").split(),
    help="Show these metrics, such as goodput,rtt_p99, in place of the main ones.",
)


def check_metrics(runs: Sequence[RunValues], names: Sequence[str] | None) -> None:
    present = sorted({name for run in runs for name in run.values})
    for name in names or ():
        if not overview.may_show(name, runs):
            raise unknown("metric of these runs", name, present)


def tables(
    runs: Sequence[RunValues],
    names: Sequence[str] | None,
    units: Mapping[str, str],
    gains: "Gains | None",
) -> None:
    lists = {"": names, **({} if names else overview.load_metrics(runs))}
    shown = {title: overview.rows(runs, each, units) for title, each in lists.items()}
    if gains:
        shown[gains.title] = gains.readable.to_dict("records")  # type: ignore[assignment]
    for title, rows in shown.items():
        if title:
            click.echo(f"\n{title}:")
        click.echo(overview.as_text(list(rows[0]), [row.values() for row in rows]))
    if sentences := findings.of_runs(runs, units, is_brief=True):
        click.echo("\n".join(["", *sentences, ""]))


def as_csv(
    runs: Sequence[RunValues], swept: Sequence[str], timed: bool, gains: "Gains | None"
) -> None:
    columns = summary_rows.columns(swept)
    rows = summary_rows.of(runs, timed)
    if gains:
        named = gains.summary.assign(metric=gains.summary["metric"] + "_gain")
        rows += named[columns].astype(object).to_numpy().tolist()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(summary_rows.field, row) for row in rows)
