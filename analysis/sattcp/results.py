"""Loads the results of a study as a tidy table."""

from pathlib import Path

import pandas as pd

from sattcp import project, store, tidy
from sattcp.errors import SattcpError


def load(study: str, results: Path | str = project.RESULTS) -> pd.DataFrame:
    """The scalars that `sattcp run` has left for a study."""
    return tidy.read_scalars(_files(study, Path(results), "sca", ""))


def load_series(study: str, results: Path | str = project.RESULTS) -> pd.DataFrame:
    """The time series that `sattcp run --time-series` has left for a study."""
    return tidy.read_series(_files(study, Path(results), "vec", " --time-series 5s"))


def has_series(study: str, results: Path | str = project.RESULTS) -> bool:
    return any((Path(results) / study).glob("*.vec"))


def _files(study: str, results: Path, suffix: str, flags: str) -> list[Path]:
    folder = results / study
    store.read_manifest(folder)
    files = sorted(folder.glob(f"*.{suffix}"))
    if not files:
        raise SattcpError(
            f"{folder} has no .{suffix} files: `sattcp run {study}{flags}` makes them"
        )
    return files
