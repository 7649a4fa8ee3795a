"""Loads a folder of results as a tidy table: one that `sattcp run` made, or any other."""

from pathlib import Path

import pandas as pd

from sattcp import project, store, tidy
from sattcp.errors import SattcpError


def load(study: str, results: Path | str = project.RESULTS) -> pd.DataFrame:
    """The scalars that `sattcp run` has left for a study."""
    return tidy.read_scalars(_required(study, Path(results), ".sca", ""))


def load_series(study: str, results: Path | str = project.RESULTS) -> pd.DataFrame:
    """The time series that `sattcp run --time-series` has left for a study."""
    return tidy.read_series(_required(study, Path(results), ".vec", " --time-series 5s"))


def has_results(study: str, results: Path | str = project.RESULTS) -> bool:
    return any((Path(results) / study).glob("*.sca"))


def has_series(study: str, results: Path | str = project.RESULTS) -> bool:
    """A study may record vectors of its own, which are not the meter's time series."""
    for file in (Path(results) / study).glob("*.vec"):
        with file.open("rb") as lines:
            return any(line.startswith(b"vector ") and b".meter " in line for line in lines)
    return False


def sound_files(folder: Path, suffix: str) -> list[Path]:
    """The result files of finished runs. Raises if one is damaged, or if builds are mixed."""
    record_files = store.record_files(folder)
    if not record_files and not (folder / ".lock").exists():  # as opp_runall leaves them
        return sorted(folder.glob(f"*{suffix}"))
    files, builds = [], set()
    for file in record_files:
        record = store.read_record(file)
        if record is None or not store.is_intact(file, record):
            raise SattcpError(
                f"the run {file.with_suffix('')} is cut short or changed; `sattcp run` repeats it"
            )
        if suffix in record.checksums:
            files.append(file.with_suffix(suffix))
            builds.add(record.build)
    if len(builds) > 1:
        raise SattcpError(f"{folder} mixes {len(builds)} builds; `sattcp run` brings it up to date")
    return files


def failed_runs(folder: Path) -> int:
    records = map(store.read_record, store.record_files(folder))
    return sum(1 for record in records if record and record.failure)


def origin(folder: Path) -> dict[str, str]:
    """Where a study's runs came from, by the first of them."""
    records = map(store.read_record, store.record_files(folder))
    record = next((record for record in records if record and not record.failure), None)
    return {**record.origin, "build": record.build[:12]} if record else {}


def _required(study: str, results: Path, suffix: str, flags: str) -> list[Path]:
    files = sound_files(results / study, suffix)
    if not files:
        raise SattcpError(
            f"{results / study} has no {suffix} files: `sattcp run {study}{flags}` makes them"
        )
    return files
