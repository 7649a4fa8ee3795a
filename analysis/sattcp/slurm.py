"""Sends a campaign's runs to Slurm as job arrays, and follows them.

Each array has a folder under slurm/ in the results, with its tasks, its job ID and its logs. A
later campaign reads them to learn which runs are still queued.
"""

import json
import math
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sattcp import runner, store
from sattcp.errors import SattcpError
from sattcp.jobs import Job
from sattcp.simulator import AnySimulator, Simulator

TASKS_FILE = "tasks.json"
_ID_FILE = "job.json"
_TASK_SECONDS = 300
_UNTIMED_BATCH = 10
_POLL_SECONDS = (1, 30)


@dataclass(frozen=True)
class SlurmOptions:
    partition: str | None = None
    account: str | None = None
    time_limit: float | None = None  # of a task, in seconds
    memory: int | None = None  # in bytes
    batch: int | None = None  # runs per task

    def flags(self) -> list[str]:
        values = {
            "partition": self.partition,
            "account": self.account,
            "time": self.time_limit and math.ceil(self.time_limit / 60),
            "mem": self.memory and f"{math.ceil(self.memory / 2**20)}M",
        }
        return [f"--{name}={value}" for name, value in values.items() if value]


def _call(*command: str, script: str = "") -> str:
    if not shutil.which(command[0]):
        raise SattcpError(f"--slurm needs Slurm's {command[0]}, which is not on the PATH")
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    if done.returncode != 0:
        raise SattcpError(f"{command[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout


def max_array_size() -> int:
    match = re.search(r"^MaxArraySize\s*=\s*(\d+)", _call("scontrol", "show", "config"), re.M)
    if not match or int(match[1]) == 0:
        raise SattcpError("this Slurm allows no job arrays (MaxArraySize is 0)")
    return int(match[1])


def batches(jobs: Sequence[Job], options: SlurmOptions) -> list[list[Job]]:
    """Fills each task to about five minutes, by the times of its study's earlier runs."""
    budget = min(_TASK_SECONDS, (options.time_limit or math.inf) / 4)
    tasks = []
    for folder in dict.fromkeys(job.record_file.parent for job in jobs):
        records = map(store.read_record, store.record_files(folder))
        seconds = [record.seconds for record in records if record and record.seconds]
        fitting = int(budget / statistics.mean(seconds)) if seconds else _UNTIMED_BATCH
        size = options.batch or max(fitting, 1)
        own = [job for job in jobs if job.record_file.parent == folder]
        tasks += [own[start : start + size] for start in range(0, len(own), size)]
    return tasks


def queued_jobs(results: Path) -> list[Job]:
    """The runs of this folder's tasks that Slurm still has, pending or running."""
    submitted = sorted((results / "slurm").glob(f"*/{_ID_FILE}"))
    if not submitted:
        return []
    alive = set(_call("squeue", "--me", "--array", "--noheader", "--format=%i").split())
    arrays = {task.partition("_")[0] for task in alive}
    queued: list[Job] = []
    for file in submitted:
        if (job_id := json.loads(file.read_text())["id"]) in arrays:
            tasks = json.loads(file.with_name(TASKS_FILE).read_text())["tasks"]
            for index, task in enumerate(tasks):
                queued += map(Job.from_json, task if f"{job_id}_{index}" in alive else [])
    return queued


@dataclass(frozen=True)
class SlurmExecutor:
    simulator: AnySimulator
    results: Path
    options: SlurmOptions
    say: Callable[[str], None]

    def __call__(self, batch: Sequence[Job]) -> dict[Path, str]:
        queued = {_identity(job) for job in queued_jobs(self.results)}
        fresh = [job for job in batch if _identity(job) not in queued and not _is_done(job)]
        if len(fresh) < len(batch):
            self.say(f"{len(batch) - len(fresh)} runs are in Slurm's queue already")
        tasks, limit = batches(fresh, self.options), max_array_size()
        for job in fresh:
            job.record_file.unlink(missing_ok=True)  # that of an earlier failure
        for start in range(0, len(tasks), limit):
            self._submit(tasks[start : start + limit])
        self.say("Waiting. You may interrupt this or log out: the same command takes it up again.")
        self._wait(batch)
        return {job.record_file: self._cause(job) for job in batch if not _is_done(job)}

    def _submit(self, tasks: list[list[Job]]) -> None:
        (self.results / "slurm").mkdir(exist_ok=True)
        prefix = time.strftime("%Y%m%d-%H%M%S-")
        folder = Path(tempfile.mkdtemp(prefix=prefix, dir=self.results / "slurm"))
        paths = [self.simulator.library]
        if isinstance(self.simulator, Simulator):
            paths[:0] = self.simulator.installation.omnetpp, self.simulator.installation.inet
        content = {
            "format": store.STORE_FORMAT,
            "paths": [str(path) for path in paths],
            "tasks": [[job.as_json() for job in task] for task in tasks],
        }
        store.write_json(folder / TASKS_FILE, content)
        worker = shlex.join([sys.executable, "-m", "sattcp.slurm_task", str(folder / TASKS_FILE)])
        answer = _call(
            *("sbatch", "--parsable", "--job-name=sattcp", "--ntasks=1", "--cpus-per-task=1"),
            *(f"--array=0-{len(tasks) - 1}", f"--chdir={folder}", "--output=%a.log"),
            *self.options.flags(),
            script=f'#!/bin/sh\nexec {worker} "$SLURM_ARRAY_TASK_ID"\n',
        )
        job_id = answer.strip().partition(";")[0]
        store.write_json(folder / _ID_FILE, {"id": job_id})
        self.say(f"Submitted job {job_id}: {sum(map(len, tasks))} runs in {len(tasks)} tasks")

    def _wait(self, batch: Sequence[Job]) -> None:
        pause, longest = _POLL_SECONDS
        ours = {_identity(job) for job in batch}
        with runner.progress_bar(len(batch), "runs") as bar:
            while any(_identity(job) in ours for job in queued_jobs(self.results)):
                time.sleep(pause)
                pause = min(pause + 1, longest)  # a scheduler is shared
                bar.update(sum(job.record_file.exists() for job in batch) - bar.n)

    def _cause(self, job: Job) -> str:
        record = store.read_record(job.record_file)
        logs = self.results / "slurm"
        return (record and record.failure) or f"its task was cancelled or killed; see {logs}"


def _identity(job: Job) -> tuple[Path, str, str, float | None]:
    return job.record_file, job.run.configuration, job.build, job.sample_interval


def _is_done(job: Job) -> bool:
    record = store.read_record(job.record_file)
    if record is None or record.failure:
        return False
    return (record.configuration, record.build, record.sample_interval) == _identity(job)[1:]
