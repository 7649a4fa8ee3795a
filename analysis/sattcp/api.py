"""The four functions that the package exports."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from sattcp import figures, reference, results, stats, tidy
from sattcp.errors import SattcpError
from sattcp.figure_specs import FigureSpec, Kind


def load(source: str | Path, *, series: bool = False) -> pd.DataFrame:
    """The tidy table of a folder's runs, or of the stored study that a string names.

    The folder is a study's from `sattcp run`, or any that holds .sca files, as from opp_runall.
    With `series`, the table holds the time series in place of the scalars.
    """
    if isinstance(source, str) and reference.has_study(source):
        table = reference.load_series(source) if series else reference.load(source)
        if table is None:
            raise SattcpError(f"no time series of {source} are stored")
        return table
    suffix = ".vec" if series else ".sca"
    if not (files := results.sound_files(Path(source), suffix)):
        raise SattcpError(f"{source} is neither a stored study nor a folder with {suffix} files")
    return tidy.read_series(files) if series else tidy.read_scalars(files)


def summarize(
    table: pd.DataFrame, *, flows: bool = False, confidence: float = stats.CONFIDENCE
) -> pd.DataFrame:
    """Each point's mean and Student-t interval: of whole runs, or with `flows` of each flow."""
    return stats.summarize(_rows(table, flows), confidence)


def compare(
    table: pd.DataFrame,
    baseline: str | float | None = None,
    *,
    by: str = "variant",
    confidence: float = stats.CONFIDENCE,
) -> pd.DataFrame:
    """The improvement in percent, seed by seed, over the runs whose column `by` is `baseline`.

    Without a baseline, each variant is compared with its own, such as adalr-sack with sack.
    """
    runs = _rows(table, flows=False)
    if baseline is not None and (by not in runs or baseline not in set(runs[by])):
        raise SattcpError(f"the table has no runs whose {by} is {baseline!r}")
    gains = stats.improvements_over(runs, {} if baseline is None else {by: baseline})
    if gains.empty:
        raise SattcpError("no run of the table has a baseline to be compared with; name one")
    return stats.summarize(gains, confidence)


def plot(
    table: pd.DataFrame,
    metric: str,
    *,
    kind: Kind = "values",
    x: str = "variant",
    hue: str = "variant",
    panels: str | None = None,
    log: str = "",
    where: dict[str, str | float] | None = None,
) -> Figure:
    """A figure of means and intervals. The arguments are the fields of figures.toml."""
    return figures.draw(table, FigureSpec(metric, kind, x, hue, panels, log, where or {}))


def _rows(table: pd.DataFrame, flows: bool) -> pd.DataFrame:
    if flows:
        return tidy.single_flows(table)
    return tidy.whole_runs(table) if "flow" in table else table
