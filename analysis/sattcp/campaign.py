"""Runs the runs of a study that a results folder does not hold yet."""

from dataclasses import dataclass
from pathlib import Path

from sattcp import runner, store
from sattcp.simulator import Run, Setup, Simulator
from sattcp.studies import Study


@dataclass(frozen=True)
class Outcome:
    folder: store.StudyFolder
    ran: int
    reused: int
    failures: dict[Path, str]


def plan(simulator: Simulator, setup: Setup, seeds: int | None) -> list[Run]:
    """The runs of a study. One that repeats nothing has nothing random in it, and ignores seeds."""
    runs = simulator.list_runs(setup)
    if seeds is None or all(run.seed == 0 for run in runs):
        return runs
    return simulator.list_runs(setup.with_overrides({"repeat": str(seeds)}))


def run_study(
    simulator: Simulator,
    study: Study,
    results: Path,
    *,
    jobs: int,
    seeds: int | None = None,
    sample_interval: float | None = None,
) -> Outcome:
    folder = store.prepare(results, study, sample_interval)
    setup = Setup(study.ini, study.name)
    if folder.sample_interval:
        setup = setup.with_overrides({"*.meter.sampleInterval": f"{folder.sample_interval}s"})
    wanted = {folder.file_of(run): run for run in plan(simulator, setup, seeds)}
    missing = {file: run for file, run in wanted.items() if not file.exists()}
    failures = runner.execute_all(simulator, missing, jobs, study.name)
    return Outcome(folder, len(missing) - len(failures), len(wanted) - len(missing), failures)
