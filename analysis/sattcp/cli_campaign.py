"""The commands that run studies and show what came of them."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from sattcp import choice, cli_types, project, studies
from sattcp.errors import SattcpError
from sattcp.simulator import OMNETPP
from sattcp.studies import Study

_results = click.option(
    "--results",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=project.RESULTS,
    help="The results folder.  [default: results/]",
)
_seeds = click.option("--seeds", type=cli_types.SEEDS, help="Seeds per point of a random study.")


def _takes_studies(command: Callable[..., None]) -> Callable[..., None]:
    """Turns the names of studies and ini files, and the options for them, into `chosen`."""

    @click.argument("names", metavar="STUDY...", nargs=-1, required=True)
    @click.option("--config", multiple=True, help="Only this [Config] of an ini file.")
    @click.option(
        "--ned",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
        help="A folder of your own NED files.",
    )
    @click.option(
        "--library",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
        help="A library of your own models, such as libmine.so.",
    )
    @functools.wraps(command)
    def wrapper(
        names: tuple[str, ...],
        config: tuple[str, ...],
        ned: tuple[Path, ...],
        library: tuple[Path, ...],
        **options: Any,
    ) -> None:
        command(studies.select(names, config, ned, library), **options)

    return wrapper


@click.command()
@_takes_studies
@_seeds
@cli_types.jobs_option
@cli_types.simulator_option
@_results
@click.option(
    "--time-series", type=cli_types.SAMPLE_INTERVAL, help="Also sample this often, such as 1s."
)
@click.option(
    "--precision", type=cli_types.PRECISION, help="Add seeds until each mean is known to, say, 2%."
)
@click.option(
    "--max-seeds", type=cli_types.SEEDS, default=100, show_default=True, help="For --precision."
)
@click.option("--metric", help="For --precision.  [default: the run's time, or else its goodput]")
@click.option("--slurm", is_flag=True, help="Send the runs to Slurm as job arrays.")
@click.option("--partition", help="For --slurm.")
@click.option("--account", help="For --slurm.")
@click.option("--time", "time_limit", type=cli_types.TASK_TIME, help="Of a Slurm task, such as 2h.")
@click.option("--mem", "memory", type=cli_types.MEMORY, help="Of a Slurm task, such as 2GB.")
@click.option(
    "--batch", type=cli_types.SEEDS, help="Runs per Slurm task.  [default: five minutes' worth]"
)
def run(
    chosen: list[Study],
    seeds: int | None,
    jobs: int,
    wanted: str,
    results: Path,
    time_series: float | None,
    precision: float | None,
    max_seeds: int,
    metric: str | None,
    slurm: bool,
    **cluster: Any,
) -> None:
    """Run studies, "all", or an ini file of your own. Only what is missing is run."""
    if any(cluster.values()) and not slurm:
        raise SattcpError("--partition, --account, --time, --mem and --batch need --slurm")
    if metric and not precision:
        raise SattcpError("--metric needs --precision")
    simulator = choice.for_studies(wanted, chosen, results)
    from sattcp.campaign import Campaign, Executor, LocalExecutor
    from sattcp.precision import Precision
    from sattcp.slurm import SlurmExecutor, SlurmOptions

    executor: Executor = LocalExecutor(simulator, jobs)
    if slurm:
        executor = SlurmExecutor(simulator, results, SlurmOptions(**cluster), click.echo)
    target = Precision(precision, max_seeds, metric) if precision else None
    outcome = Campaign(simulator, results, click.echo, seeds, time_series, target).run(
        chosen, executor
    )

    examples = {cause: file for file, cause in reversed(outcome.failures.items())}
    for cause, file in list(examples.items())[:10]:
        click.echo(f"{file.parent.name}: {file.stem} failed: {cause}", err=True)
    for study in chosen:
        _report_unfinished(study, results)
    click.echo(f"The results are in {results}")
    click.echo(f"{outcome.ran} run, {outcome.reused} reused, {len(outcome.failures)} failed")
    sys.exit(1 if outcome.failures else 0)


def _report_unfinished(study: Study, folder: Path) -> None:
    # Loading the table takes longer than hundreds of short runs do, so look before loading it.
    if not any(b".meter finished 0" in f.read_bytes() for f in (folder / study.name).glob("*.sca")):
        return
    from sattcp import results, tables, tidy

    files = results.sound_files(folder / study.name, ".sca")
    if files and (note := tables.unfinished_note(tidy.read_scalars(files))):
        click.echo(f"{study.name}: {note}")


@click.command()
@click.argument("names", metavar="[STUDY...]", nargs=-1)
@click.option("--config", multiple=True, help="As for run.")
@click.option("--ned", multiple=True, type=click.Path(resolve_path=True, path_type=Path))
@click.option("--library", multiple=True, type=click.Path(resolve_path=True, path_type=Path))
@_seeds
@_results
@cli_types.simulator_option
def status(
    names: tuple[str, ...], seeds: int | None, results: Path, wanted: str, **own: Any
) -> None:
    """Count the runs that are done, missing, failed, out of date and damaged."""
    chosen = studies.select(names or [studies.ALL], own["config"], own["ned"], own["library"])
    simulator = choice.for_studies(wanted, chosen, results)
    from tabulate import tabulate

    from sattcp import plan

    rows, causes = [], {}
    for study in chosen:
        made = plan.make(simulator, study, results, seeds)
        rows.append([study.name, *(made.counts()[state] for state in plan.State)])
        for file in made.with_state(plan.State.FAILED):
            causes[f"{study.name}: {made.records[file].failure}"] = file
    click.echo(tabulate(rows, ["study", *(state.value for state in plan.State)]))
    for cause, file in causes.items():
        click.echo(f"{cause} (see {file})")


@click.command()
@_takes_studies
@_results
def plot(chosen: list[Study], results: Path) -> None:
    """Print the table of each study, and draw its figures as PNG and PDF."""
    from sattcp import plots, tables
    from sattcp import results as stored

    if len(chosen) == len(studies.all_studies()):  # "all" means all that have been run
        chosen = [study for study in chosen if stored.has_results(study.name, results)] or chosen
    for study in chosen:
        table, folder = plots.write(study, results)
        click.echo(f"{study.name}: {study.description}\n")
        click.echo(tables.as_text(tables.overview(table)))
        click.echo(tables.notes(table))
        if origin := stored.origin(results / study.name):
            click.echo(choice.note(origin.get("simulator", OMNETPP)))
        if failed := stored.failed_runs(results / study.name):
            click.echo(f"{failed} runs failed and are left out; `sattcp status` says why.")
        click.echo(f"\nThe plots, as PNG and PDF, and summary.csv are in {folder}\n")


@click.command()
@_results
@click.option(
    "--output",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The folder to write to.  [default: report/ in the results folder]",
)
@click.option("--stored", is_flag=True, help="Use only the results that come with sattcp.")
def report(results: Path, output: Path | None, stored: bool) -> None:
    """Write one HTML file with the scorecard and every table and figure.

    A study that is not in the results folder is shown from the results that come with sattcp.
    """
    from sattcp import report as writer

    click.echo(f"Wrote {writer.write(None if stored else results, output or results / 'report')}")
