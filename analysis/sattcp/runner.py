"""Executes runs in parallel, with a progress bar."""

import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from sattcp.errors import SattcpError
from sattcp.simulator import SCALAR_FILE, VECTOR_FILE, Run, Simulator


def execute_all(
    simulator: Simulator, runs: Mapping[Path, Run], jobs: int, title: str, *, quiet: bool = False
) -> dict[Path, str]:
    """Gives each run's scalars the file name it is listed under. Returns the causes of failures.

    If `quiet`, the progress bar shows on a terminal only, and leaves no trace.
    """
    failures: dict[Path, str] = {}
    if not runs:
        return failures
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(_execute, simulator, run, file): file for file, run in runs.items()}
        interval = 0.2 if sys.stderr.isatty() else 30  # a log file needs few updates
        for future in tqdm(
            as_completed(futures),
            desc=title,
            total=len(runs),
            unit="run",
            mininterval=interval,
            leave=not quiet,
            disable=None if quiet else False,
        ):
            try:
                future.result()
            except SattcpError as error:
                failures[futures[future]] = str(error)
    finally:
        pool.shutdown(cancel_futures=True)
    return failures


def _execute(simulator: Simulator, run: Run, scalars: Path) -> None:
    # The scalar file appears last and at once, so its presence means that the run is complete.
    with tempfile.TemporaryDirectory(prefix=".running-", dir=scalars.parent) as name:
        folder = Path(name)
        simulator.execute(run, folder)
        if not (folder / SCALAR_FILE).exists():
            raise SattcpError("the run recorded no scalars")
        for suffix in (".vec", ".vci"):
            if (written := (folder / VECTOR_FILE).with_suffix(suffix)).exists():
                written.replace(scalars.with_suffix(suffix))
        (folder / SCALAR_FILE).replace(scalars)
