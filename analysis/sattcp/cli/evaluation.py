"""The command that judges a sender."""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from sattcp.campaign.effort import Effort
from sattcp.catalog.options import HOSTS
from sattcp.catalog.own_models import OwnModels
from sattcp.cli import options, types
from sattcp.errors import SattcpError
from sattcp.evaluation import peers


def _is_one_file(text: str) -> bool:
    """Its name or its details may hold spaces, as in compare."""
    from sattcp.traces.source import split_details

    def is_file(word: str) -> bool:
        return os.path.exists(split_details(word)[0])  # noqa: PTH110, as Path fails on long names

    later = text.split()[1:]
    has_more = any(word.startswith("--") or is_file(word) for word in later)
    return not later or os.path.exists(text) or (is_file(text) and not has_more)  # noqa: PTH110


def _flags_of_trace(text: str) -> dict[str, Any]:
    """From a file as compare takes it, or from several and flags, split as a shell would."""
    from sattcp.emulation import link

    if _is_one_file(text):
        return {"trace": [text]}

    @click.command(add_help_option=False)
    @click.argument("trace", metavar="FILE", nargs=-1, required=True)
    @options.scenario_flags(
        name for name in (*link.FLAGS, "duration", "warm_up") if name != "trace"
    )
    def parser() -> None: ...

    given = parser.make_context("--trace", shlex.split(text)).params
    return {name: value for name, value in given.items() if value not in (None, ())}


def _trace(text: str) -> dict[str, Any]:
    from sattcp.evaluation import measured

    try:
        return measured.link(_flags_of_trace(text))
    except click.UsageError as error:
        raise SattcpError(f"--trace {text!r}: {error.format_message()}") from error
    except ValueError as error:
        raise SattcpError(f"--trace {text!r}: {error}") from error


@click.command(cls=options.WatchfulCommand)
@click.argument("name", metavar="VARIANT")
@click.option(
    "--beside",
    metavar="VARIANT",
    multiple=True,
    default=peers.DEPLOYED,
    help=f"Evaluate this too, or none. Repeatable.  [default: {', '.join(peers.DEPLOYED)}]",
)
@click.option(
    "--hosts",
    type=click.Choice(HOSTS, case_sensitive=False),
    default=peers.HOSTS,
    show_default=True,
    help="What every sender, rival and receiver runs on.",
)
@click.option(
    "--only",
    metavar="TRIALS",
    multiple=True,
    help="Run only these trials, such as start,loss.  [default: all]",
)
@click.option(
    "--trace",
    metavar="'FILE... [FLAG]...'",
    multiple=True,
    help="Also run on this measured link, whatever --only says: a file as compare takes it, or "
    "in one pair of quotes several files and the flags that they lack, such as --rtt. Repeatable, "
    "for more links.",
)
@click.option(
    "--links",
    type=click.IntRange(1, 100),
    default=4,
    show_default=True,
    help="How many random links to draw.",
)
@click.option(
    "--draw",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="Another number gives other links.",
)
@click.option(
    "--packets",
    type=click.IntRange(20_000, 10**8),
    default=peers.PACKETS,
    show_default=True,
    help="Slow a drawn link until a run on it carries at most this many packets.",
)
@click.option(
    "--seeds",
    type=types.SEEDS,
    default=peers.SEEDS,
    show_default=True,
    help="Runs per point, if anything in it is random.",
)
@types.seed_option
@click.option(
    "--set", "settings", type=types.SETTING, multiple=True, help="An ini setting for every run."
)
@options.own_models
@types.jobs_option
@types.simulator_option
@click.option(
    "--results",
    type=types.FOLDER,
    help="Keep the runs here, and make only those that are missing.",
)
@click.option(
    "--report",
    type=types.NEW_FILE,
    default="evaluation.html",
    show_default=True,
    help="Where to write the HTML page.",
)
@click.option(
    "--csv", "as_csv", is_flag=True, help="Print every measurement as CSV, not the summary."
)
def evaluate(name: str, beside: tuple[str, ...], report: Path, as_csv: bool, **given: Any) -> None:
    """Put a sender through the trials of RFC 9743, and write one HTML report."""
    from sattcp.evaluation import evaluator, links

    own = OwnModels.load(given["law"], given["ned"], given["library"])
    traces = {text: _trace(text) for text in given["trace"]}
    trials = evaluator.trials_named(given["only"], traces)
    named = [each for text in beside for each in text.split(",")]
    others = [each for each in named if each.strip().lower() != "none"]
    if others and others != named:
        raise SattcpError("--beside takes either none or some senders")
    options.check_report(report)
    context = click.get_current_context()
    command = shlex.join(["sattcp", "evaluate", *context.meta["arguments"]])
    is_usual = context.get_parameter_source("seeds") == click.core.ParameterSource.DEFAULT
    effort = Effort(
        given["jobs"],
        lambda text: click.echo(text, err=True),
        None if is_usual and given["seed"] is not None else given["seeds"],
        simulator=given["wanted"],
        seed=given["seed"],
    )
    for note in dict.fromkeys(each["trace"].note() for each in traces.values()):
        effort.say(note)
    drawn = links.drawn(given["links"], given["draw"])
    brief = evaluator.Brief(
        [name, *others],
        trials,
        drawn,
        dict(given["settings"]),
        own,
        given["hosts"],
        given["packets"],
    )
    found = evaluator.evaluate(brief, effort, given["results"], command)

    from sattcp.report import verdict

    with options.ending_with(found.law_faults):
        verdict.write(found, command, report)
        click.echo(verdict.as_csv(found) if as_csv else verdict.as_text(found), nl=not as_csv)
        click.echo(f"Wrote {report}", err=True)
