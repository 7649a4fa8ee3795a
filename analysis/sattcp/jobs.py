"""The runs of a campaign, from launch to record. Local threads and Slurm tasks share it."""

import contextlib
import datetime
import functools
import hashlib
import platform
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Generator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from sattcp import installation, project, store
from sattcp.errors import RunInterruptedError, SattcpError
from sattcp.simulator import OMNETPP, AnySimulator, Run, Setup

SAMPLE_KEY = "*.meter.sampleInterval"
_LEAST_FREE_BYTES = 200_000


@dataclass(frozen=True)
class Job:
    run: Run
    record_file: Path
    build: str
    sample_interval: float | None
    ini_text: str  # a digest of the ini files when the job was planned

    def can_follow(self, other: "Job") -> bool:
        same_folder = self.record_file.parent == other.record_file.parent
        return same_folder and self.sampled_run.can_follow(other.sampled_run)

    @functools.cached_property
    def sampled_run(self) -> Run:
        sampling = {SAMPLE_KEY: f"{self.sample_interval}s"} if self.sample_interval else {}
        return replace(self.run, setup=self.run.setup.with_overrides(sampling))

    def as_json(self) -> dict[str, Any]:
        setup = asdict(self.run.setup)
        setup["ini"] = str(setup["ini"])
        setup["ned"], setup["libraries"] = ([*map(str, setup[key])] for key in ("ned", "libraries"))
        run = {**asdict(self.run), "setup": setup}
        return {**asdict(self), "run": run, "record_file": str(self.record_file)}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Job":
        saved = content["run"]["setup"]
        paths = {key: tuple(map(Path, saved[key])) for key in ("ned", "libraries")}
        setup = Setup(Path(saved["ini"]), saved["config"], saved["overrides"], **paths)
        run = Run(**{**content["run"], "setup": setup})
        return cls(**{**content, "run": run, "record_file": Path(content["record_file"])})


def build_digest(simulator: AnySimulator, setup: Setup) -> str:
    """Changes with the compiled models and with the NED files, ours or the user's."""
    ned = [file for folder in (project.NED, *setup.ned) for file in sorted(folder.rglob("*.ned"))]
    files = [simulator.library, *setup.libraries, *ned]
    return _digest(tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files))


def ini_digest(ini: Path) -> str:
    """Of an ini file and those that it includes."""
    text = ini.read_text("utf-8", errors="replace")
    included = re.findall(r"^\s*include\s+([^#\n]*[^#\s])", text, re.M)
    parts = [text, *(ini_digest(ini.parent / name) for name in included)]
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def _still_as_planned(simulator: AnySimulator, batch: Sequence[Job]) -> list[bool]:
    """A queued run may start hours after it was planned. An edit elsewhere in its file is fine."""
    setup = batch[0].run.setup
    build, ini_text = build_digest(simulator, setup), ini_digest(setup.ini)
    listed = functools.cache(lambda: simulator.list_runs(setup))
    return [
        job.build == build and (job.ini_text == ini_text or job.run in listed()) for job in batch
    ]


@functools.cache
def _digest(files: tuple[tuple[Path, int, int], ...]) -> str:
    return hashlib.sha256(
        "".join(store.checksum(file) for file, _, _ in files).encode()
    ).hexdigest()


@functools.cache
def _origin(simulator: str) -> dict[str, str]:
    versions = {"omnetpp": installation.OMNETPP_VERSION, "inet": installation.INET_VERSION}
    commit = ""
    if project.IN_CHECKOUT and shutil.which("git"):
        describe = ["git", "describe", "--always", "--dirty"]
        commit = subprocess.run(describe, cwd=project.ROOT, capture_output=True, text=True).stdout
    return {
        "sattcp": metadata.version("sattcp"),
        "commit": commit.strip(),
        "simulator": simulator,
        **(versions if simulator == OMNETPP else {}),
        "platform": f"{platform.system()} {platform.machine()}",
        "host": platform.node(),
    }


def execute(
    simulator: AnySimulator, batch: Sequence[Job], scratch_prefix: str
) -> Generator[None, None, None]:
    """Yields as each run's results and record are in place. A failure is recorded, and raises."""
    with contextlib.closing(_produce(simulator, batch, scratch_prefix)) as produced:
        for job in batch:
            record = _blank_record(simulator, job)
            started = time.monotonic()
            try:
                checksums = next(produced)
                seconds = round(time.monotonic() - started, 3)
                record = replace(record, checksums=checksums, seconds=seconds)
                store.write_record(job.record_file, record)
            except RunInterruptedError:
                raise
            except (SattcpError, OSError) as error:
                with contextlib.suppress(OSError):  # on a full disk the run is simply missing
                    failed = replace(record, checksums={}, failure=str(error))
                    store.write_record(job.record_file, failed)
                raise SattcpError(str(error)) from error
            yield


def _blank_record(simulator: AnySimulator, job: Job) -> store.Record:
    run = job.sampled_run
    arguments = shlex.join([*run.setup.arguments(), "-r", str(run.number)])
    return store.Record(
        run.variables,
        run.seed,
        run.configuration,
        job.build,
        job.sample_interval,
        origin={
            **_origin(simulator.name),
            "started": datetime.datetime.now().astimezone().isoformat(),
        },
        repeat={name: f"sattcp opp-run -u {name} {arguments}" for name in ("Cmdenv", "Qtenv")},
    )


def _produce(
    simulator: AnySimulator, batch: Sequence[Job], scratch_prefix: str
) -> Generator[dict[str, str], None, None]:
    """Moves each run's files into its study's folder, and yields their checksums."""
    study = batch[0].record_file.parent
    _check_space(study)
    runs = [job.sampled_run for job in batch]
    with (
        tempfile.TemporaryDirectory(prefix=scratch_prefix, dir=study) as scratch,
        contextlib.closing(simulator.execute_all(runs, Path(scratch))) as files,
    ):
        as_planned: list[bool] = []
        for index, (job, scalars) in enumerate(zip(batch, files, strict=True)):
            _check_space(study)  # OMNeT++ does not notice every write that fails
            # Once is enough: by now the process has read all that it will.
            as_planned = as_planned or _still_as_planned(simulator, batch)
            if not as_planned[index]:
                raise SattcpError(
                    "the model was rebuilt or edited while the campaign was under way"
                )
            if not scalars.exists():
                raise SattcpError("the run recorded no scalars")
            checksums = {}
            for suffix in store.RESULT_SUFFIXES:
                if (written := scalars.with_suffix(suffix)).exists():
                    if suffix != ".vci":  # an index, which scave may write again
                        checksums[suffix] = store.checksum(written)
                    written.replace(job.record_file.with_suffix(suffix))
            yield checksums


def _check_space(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise SattcpError(f"the disk that holds {folder.parent} is full")
