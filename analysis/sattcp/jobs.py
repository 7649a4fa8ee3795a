"""One run of a campaign, from its launch to its record. Local threads and Slurm tasks share it."""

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
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from sattcp import installation, project, store
from sattcp.errors import RunInterruptedError, SattcpError
from sattcp.simulator import SCALAR_FILE, Run, Setup, Simulator

SAMPLE_KEY = "*.meter.sampleInterval"
_LEAST_FREE_BYTES = 200_000


@dataclass(frozen=True)
class Job:
    run: Run
    record_file: Path
    build: str
    sample_interval: float | None
    ini_text: str  # a digest of the ini files when the job was planned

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


def build_digest(simulator: Simulator, setup: Setup) -> str:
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


def _is_as_planned(simulator: Simulator, job: Job) -> bool:
    """A queued run may start hours after it was planned. An edit elsewhere in its file is fine."""
    setup = job.run.setup
    if build_digest(simulator, setup) != job.build:
        return False
    return ini_digest(setup.ini) == job.ini_text or job.run in simulator.list_runs(setup)


@functools.cache
def _digest(files: tuple[tuple[Path, int, int], ...]) -> str:
    return hashlib.sha256(
        "".join(store.checksum(file) for file, _, _ in files).encode()
    ).hexdigest()


@functools.cache
def _origin() -> dict[str, str]:
    commit = ""
    if project.IN_CHECKOUT and shutil.which("git"):
        describe = ["git", "describe", "--always", "--dirty"]
        commit = subprocess.run(describe, cwd=project.ROOT, capture_output=True, text=True).stdout
    return {
        "sattcp": metadata.version("sattcp"),
        "commit": commit.strip(),
        "omnetpp": installation.OMNETPP_VERSION,
        "inet": installation.INET_VERSION,
        "platform": f"{platform.system()} {platform.machine()}",
        "host": platform.node(),
    }


def execute(simulator: Simulator, job: Job, scratch_prefix: str) -> None:
    """Leaves the run's results and record, or a record of its failure and raises."""
    run = job.run
    if job.sample_interval:
        run = replace(run, setup=run.setup.with_overrides({SAMPLE_KEY: f"{job.sample_interval}s"}))
    arguments = [*run.setup.arguments(), "-r", str(run.number)]
    record = store.Record(
        run.variables,
        run.seed,
        run.configuration,
        job.build,
        job.sample_interval,
        origin={**_origin(), "started": datetime.datetime.now().astimezone().isoformat()},
        repeat={
            name: shlex.join(["sattcp", "opp-run", "-u", name, *arguments])
            for name in ("Cmdenv", "Qtenv")
        },
    )
    started = time.monotonic()
    try:
        checksums = _produce(simulator, job, run, scratch_prefix)
        seconds = round(time.monotonic() - started, 3)
        store.write_record(job.record_file, replace(record, checksums=checksums, seconds=seconds))
    except RunInterruptedError:
        raise
    except (SattcpError, OSError) as error:
        with contextlib.suppress(OSError):  # on a full disk the run is simply missing
            store.write_record(job.record_file, replace(record, failure=str(error)))
        raise SattcpError(str(error)) from error


def _produce(simulator: Simulator, job: Job, run: Run, scratch_prefix: str) -> dict[str, str]:
    study = job.record_file.parent
    _check_space(study)
    with tempfile.TemporaryDirectory(prefix=scratch_prefix, dir=study) as name:
        scalars = Path(name) / SCALAR_FILE
        simulator.execute(run, scalars.parent)
        _check_space(study)  # OMNeT++ does not notice every write that fails
        if not _is_as_planned(simulator, job):
            raise SattcpError("the model was rebuilt or edited while the campaign was under way")
        if not scalars.exists():
            raise SattcpError("the run recorded no scalars")
        checksums = {}
        for suffix in store.RESULT_SUFFIXES:
            if (written := scalars.with_suffix(suffix)).exists():
                if suffix != ".vci":  # an index, which scave may write again
                    checksums[suffix] = store.checksum(written)
                written.replace(job.record_file.with_suffix(suffix))
        return checksums


def _check_space(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise SattcpError(f"the disk that holds {folder.parent} is full")
