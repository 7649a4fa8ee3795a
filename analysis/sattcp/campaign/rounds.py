"""Makes the runs that a results folder lacks, here or on a cluster."""

import contextlib
import fcntl
import functools
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from sattcp import outputs
from sattcp.campaign import jobs, plan, runner
from sattcp.campaign.hangs import Hangs
from sattcp.campaign.jobs import Job
from sattcp.campaign.plan import Plan, State
from sattcp.campaign.precision import Precision, SeedAdder
from sattcp.catalog.studies import Study
from sattcp.errors import SattcpError
from sattcp.results import formats, manifest, store
from sattcp.toolchain import law_faults
from sattcp.toolchain.result_files import Recorded
from sattcp.toolchain.runs import AnySimulator
from sattcp.toolchain.swept import SweptSimulator

_SCRATCH = ".running-here-"


class Executor(Protocol):
    """One that has a true `takes_all` gets all seeds at once, and skips the needless itself.

    One that has `made` puts there the record of each run, which then need not be read.
    """

    def __call__(self, batch: Sequence[Job]) -> dict[Path, str]:
        """Makes the runs, and returns the cause of each failure by record file."""


@dataclass(frozen=True)
class LocalExecutor:
    simulator: AnySimulator
    workers: int
    is_brief: bool = False  # an error ends the rest, and the bar leaves no trace
    keep: jobs.Keeper = jobs.write_record
    hangs: Hangs = field(default_factory=Hangs)
    made: dict[Path, store.Record] = field(default_factory=dict)

    def _note(self, job: Job, record: store.Record, results: Recorded) -> None:
        self.keep(job, record, results)
        self.made[job.record_file] = record

    def _ends_all(self, cause: str) -> bool:
        return self.is_brief and not law_faults.is_one(cause)

    def _by_simulator(self, batch: Sequence[Job]) -> Mapping[str, Sequence[Job]]:
        """Their speeds are far apart, so one bar for all could not tell the time left."""
        if not isinstance(self.simulator, SweptSimulator):
            return {"": batch}
        parts: dict[str, list[Job]] = {}
        for job in batch:
            parts.setdefault(f" on {self.simulator.of(job.run).name}", []).append(job)
        return parts

    def __call__(self, batch: Sequence[Job]) -> dict[Path, str]:
        self.made.clear()
        perform = functools.partial(
            jobs.execute, self.simulator, scratch_prefix=_SCRATCH, keep=self._note
        )
        title = "runs" if any(job.run.seed for job in batch) else "first seeds"
        failures: list[tuple[Job, str]] = []
        for where, part in self._by_simulator(batch).items():
            failures += runner.run_all(
                part,
                functools.partial(self.hangs.sparing, perform),
                self.workers,
                title + where,
                quiet=self.is_brief,
                ends_all=self._ends_all,
            )
            if any(self._ends_all(cause) for _, cause in failures):
                break
        return {job.record_file: cause for job, cause in failures}


@dataclass
class Outcome:
    ran: int = 0
    reused: int = 0
    failures: dict[Path, str] = field(default_factory=dict)
    failed: list[Job] = field(default_factory=list)
    done: list[tuple[Job, store.Record]] = field(default_factory=list)  # of what was asked for

    def add(self, other: "Outcome") -> None:
        self.ran += other.ran
        self.reused += other.reused
        self.failures |= other.failures
        self.failed += other.failed
        self.done += other.done

    def errors(self) -> list[tuple[Job, str]]:
        """The failures that are not of a user's law, and so are likely to be every run's."""
        failed = self.failed_in_order()
        return [(job, cause) for job, cause in failed if not law_faults.is_one(cause)]

    def failed_in_order(self) -> list[tuple[Job, str]]:
        """With their causes. The order does not depend on which worker came first."""
        order = sorted(self.failed, key=lambda job: (job.run.seed, job.record_file))
        return [(job, self.failures[job.record_file]) for job in order]


@dataclass(frozen=True)
class Campaign:
    simulator: AnySimulator
    results: Path
    say: Callable[[str], None]
    seeds: int | None = None
    sample_interval: float | None = None
    precision: Precision | None = None
    is_kept: bool = True  # else nobody will open the folder later, and it needs no manifest
    seed: int | None = None  # the only one to run
    is_part: bool = False  # the folder's runs of other points stay where they are

    def run(self, studies: Sequence[Study], execute: Executor) -> Outcome:
        """All the studies' runs go to the executor together, so that a cluster has them at once."""
        studies = [
            formats.in_its_folder(study, self.results, manifest.study_in) for study in studies
        ]
        with self._locked(studies):
            plans = [self._prepare(study) for study in studies]
            adders = [SeedAdder(self.precision, each) for each in plans] if self.precision else []
            planned = {file: job for each in plans for file, job in each.jobs.items()}
            outcome = Outcome()
            tried: set[Path] = set()
            takes_all = getattr(execute, "takes_all", False)
            while not (outcome.errors() and getattr(execute, "is_brief", False)):
                batch = [file for each in plans for file in _next_runs(each, tried, takes_all)]
                if not (batch or outcome.errors()):
                    done = {file for each in plans for file in each.with_state(State.DONE)}
                    batch = [file for adder in adders for file in adder.more(done, done | tried)]
                if not batch:
                    break
                outcome.failures |= execute([planned[file] for file in batch])
                outcome.failed = [planned[file] for file in outcome.failures]
                tried.update(batch)
                for each in plans:
                    each.look_again(batch, getattr(execute, "made", None))
            for each in plans:
                asked = each.jobs if adders else each.wanted()
                made = (file for file in asked if each.states[file] == State.DONE)
                outcome.done += ((each.jobs[file], each.records[file]) for file in made)
            outcome.ran = sum(job.record_file in tried for job, _ in outcome.done)
            outcome.reused = len(outcome.done) - outcome.ran
            if wide := sum(adder.too_wide for adder in adders):
                self.say(f"{wide} points are still too wide, at the cap on seeds")
            return outcome

    def _prepare(self, study: Study) -> Plan:
        folder = self.results / study.name
        manifest.check_folder(study, self.results)
        for leftover in folder.glob(f"{_SCRATCH}*"):  # of a campaign that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        if (held := manifest.read(folder)) and held.parts:
            formats.make_room_for_question(study, folder)
        study.write_files()
        cap = self.precision.max_seeds if self.precision else 0
        made = plan.make(
            self.simulator, study, self.results, self.seeds, self.sample_interval, cap, self.seed
        )
        there = len({job.run.seed for job in made.jobs.values()})
        if self.seed is not None and not made.asked():
            raise SattcpError(
                f"there is no seed {self.seed}: the traces or the settings of {study.name} allow "
                f"only {f'0 to {there - 1}' if there > 1 else 0}"
            )
        if study.parts and 1 < there < made.seeds.stop:  # a question with a sample of traces
            self.say(f"{study.name}: its traces give only {there} seeds, and none is run twice")
        unusable = made.with_state(State.OUT_OF_DATE, State.DAMAGED)
        if unusable := [file for file in unusable if file in made.jobs or not self.is_part]:
            place = store.set_aside(unusable)
            made.look_again(unusable)
            self.say(
                f"{study.name}: {len(unusable)} runs that are out of date, damaged or no longer "
                f"asked for are now in {place}"
            )
        due = made.with_state(State.MISSING, State.FAILED)  # no record vouches for their files
        stems = {file.stem for file in folder.iterdir()}
        outputs.set_aside(
            e for file in due if file.stem in stems for e in store.result_files_of(file)
        )
        plan.revive(made, folder)
        if self.is_kept:
            manifest.write(folder, study, (made.jobs[file].run for file in made.asked()))
        return made

    @contextlib.contextmanager
    def _locked(self, studies: Sequence[Study]) -> Iterator[None]:
        """A second campaign waits for the first, and then reuses its runs."""
        with contextlib.ExitStack() as stack:
            for name in sorted(study.name for study in studies):  # one order, so no deadlock
                (self.results / name).mkdir(parents=True, exist_ok=True)
                lock = stack.enter_context((self.results / name / ".lock").open("a"))
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    self.say(f"{name}: waiting for another campaign in this folder")
                    fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def _next_runs(made: Plan, tried: set[Path], takes_all: bool) -> list[Path]:
    """A point's first seed goes ahead of the others, since it may show them to be needless."""
    due = {file for file in made.wanted() if made.states[file] != State.DONE} - tried
    return [f for f, job in made.jobs.items() if f in due and (takes_all or job.first not in due)]
