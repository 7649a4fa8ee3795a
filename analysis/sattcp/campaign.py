"""Makes the runs that a results folder lacks, here or on a cluster."""

import contextlib
import fcntl
import functools
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from sattcp import jobs, plan, runner, store
from sattcp.jobs import Job
from sattcp.plan import State
from sattcp.precision import Precision, SeedAdder
from sattcp.simulator import AnySimulator
from sattcp.studies import Study

_SCRATCH = ".running-here-"


class Executor(Protocol):
    def __call__(self, batch: Sequence[Job]) -> dict[Path, str]:
        """Makes the runs, and returns the cause of each failure by record file."""


@dataclass(frozen=True)
class LocalExecutor:
    simulator: AnySimulator
    workers: int

    def __call__(self, batch: Sequence[Job]) -> dict[Path, str]:
        perform = functools.partial(jobs.execute, self.simulator, scratch_prefix=_SCRATCH)
        failures = runner.run_all(batch, perform, self.workers, "runs")
        return {job.record_file: cause for job, cause in failures}


@dataclass
class Outcome:
    ran: int = 0
    reused: int = 0
    failures: dict[Path, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Campaign:
    simulator: AnySimulator
    results: Path
    say: Callable[[str], None]
    seeds: int | None = None
    sample_interval: float | None = None
    precision: Precision | None = None

    def run(self, studies: Sequence[Study], execute: Executor) -> Outcome:
        """All the studies' runs go to the executor together, so that a cluster has them at once."""
        with self._locked(studies):
            plans = [self._prepare(study) for study in studies]
            planned = {file: job for each in plans for file, job in each.jobs.items()}
            done = {file for each in plans for file in each.with_state(State.DONE)}
            outcome = Outcome()
            adders = [SeedAdder(self.precision, each) for each in plans] if self.precision else []
            batch = [file for each in plans for file in each.wanted() if file not in done]
            asked = set(planned) if adders else {file for each in plans for file in each.wanted()}
            outcome.reused = len(done & asked)
            while True:
                outcome.failures |= execute([planned[file] for file in batch]) if batch else {}
                made = set(batch) - set(outcome.failures)
                outcome.ran += len(made)
                done |= made
                tried = done | set(outcome.failures)
                batch = [file for adder in adders for file in adder.more(done, tried)]
                if not batch or outcome.failures:
                    break
            if wide := sum(adder.too_wide for adder in adders):
                self.say(f"{wide} points are still too wide, at the cap on seeds")
            return outcome

    def _prepare(self, study: Study) -> plan.Plan:
        folder = self.results / study.name
        for leftover in folder.glob(f"{_SCRATCH}*"):  # of a campaign that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        cap = self.precision.max_seeds if self.precision else 0
        made = plan.make(self.simulator, study, self.results, self.seeds, self.sample_interval, cap)
        if unusable := made.with_state(State.OUT_OF_DATE, State.DAMAGED):
            place = store.set_aside(unusable)
            self.say(
                f"{study.name}: {len(unusable)} out-of-date or damaged runs are now in {place}"
            )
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
