"""A study's results with their source: a results folder, or those that come with sattcp."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sattcp import reference, results, studies


@dataclass(frozen=True)
class StudyResults:
    study: studies.Study
    table: pd.DataFrame
    series: pd.DataFrame | None
    source: str  # a sentence for the reader


def open_results(name: str, folder: Path | str | None = None) -> StudyResults:
    """The results in `folder`, or without one the stored ones."""
    study = studies.select([name])[0]
    if folder is None:
        source = f"Stored results, made at commit {reference.provenance(name)['commit']}."
        return StudyResults(study, reference.load(name), reference.load_series(name), source)
    table = results.load(name, folder)
    series = results.load_series(name, folder) if results.has_series(name, folder) else None
    origin = results.origin(Path(folder) / name)
    source = "Your results" + (f", of build {origin['build']}." if origin else ".")
    if failed := results.failed_runs(Path(folder) / name):
        source += f" {failed} runs failed and are left out."
    return StudyResults(study, table, series, source)
