"""Holds what a study asks for against what its folder has."""

import enum
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sattcp import jobs, store
from sattcp.jobs import Job
from sattcp.simulator import AnySimulator
from sattcp.studies import Study


class State(enum.Enum):
    DONE = "done"
    MISSING = "missing"
    FAILED = "failed"
    OUT_OF_DATE = "out of date"
    DAMAGED = "damaged"


@dataclass(frozen=True)
class Plan:
    jobs: dict[Path, Job]  # every run up to the highest seed that is asked for or present
    states: dict[Path, State]  # of those, and of runs that the study no longer has
    records: dict[Path, store.Record]
    seeds: int  # how many are asked for

    def wanted(self) -> list[Path]:
        return [file for file, job in self.jobs.items() if job.run.seed < self.seeds]

    def with_state(self, *states: State) -> list[Path]:
        return [file for file, state in self.states.items() if state in states]

    def counts(self) -> Counter[State]:
        wanted = set(self.wanted())
        return Counter(s for f, s in self.states.items() if s != State.MISSING or f in wanted)


def make(
    simulator: AnySimulator,
    study: Study,
    results: Path,
    seeds: int | None = None,
    sample_interval: float | None = None,
    most_seeds: int = 0,
) -> Plan:
    """A study that repeats nothing has nothing random in it, and ignores the numbers of seeds."""
    folder = results / study.name
    present = {file: store.read_record(file) for file in store.record_files(folder)}
    records = {file: record for file, record in present.items() if record}

    runs = simulator.list_runs(study.setup(), paired=True)
    setup = runs[0].setup if runs else study.setup()
    own_seeds = 1 + max((run.seed for run in runs), default=0)
    seeds = seeds if seeds and own_seeds > 1 else own_seeds
    listed = max(seeds, most_seeds, *(record.seed + 1 for record in records.values()))
    if own_seeds > 1 and listed != own_seeds:
        runs = simulator.list_runs(setup.with_overrides({"repeat": str(listed)}))

    build = jobs.build_digest(simulator, setup)
    ini_text = jobs.ini_digest(setup.ini)
    # New runs are sampled like those that are there, so that every seed has its time series.
    interval = sample_interval or next(
        (r.sample_interval for r in records.values() if r.build == build and r.sample_interval),
        None,
    )
    planned = {
        (file := folder / store.record_name(run.variables, run.seed)): Job(
            run, file, build, interval, ini_text
        )
        for run in runs
    }
    states = {
        file: _state(file, file in present, records.get(file), planned.get(file))
        for file in {**planned, **present}
    }
    return Plan(planned, states, records, seeds)


def _state(file: Path, exists: bool, record: store.Record | None, job: Job | None) -> State:
    if not exists:
        return State.MISSING
    if record is None:
        return State.DAMAGED
    identity = (record.configuration, record.build, record.sample_interval)
    if job is None or identity != (job.run.configuration, job.build, job.sample_interval):
        return State.OUT_OF_DATE
    if record.failure:
        return State.FAILED
    return State.DONE if store.is_intact(file, record) else State.DAMAGED
