"""What the notebooks call: a study's results, from a results folder or else the stored ones."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
import pandas as pd

from sattcp import figures, plots, published, reference, results, studies, tables


@dataclass(frozen=True)
class StudyResults:
    study: studies.Study
    table: pd.DataFrame
    series: pd.DataFrame | None
    source: str

    def show(self, names: Sequence[str] = tables.MAIN_METRICS) -> None:
        """Displays the tables, the published values beside ours, and every figure."""
        from IPython.display import Image, Markdown, display

        parts = [f"*{self.source}*", tables.as_text(tables.overview(self.table, names), "github")]
        parts.append(tables.notes(self.table))
        if not (comparison := published.comparison(self.table)).empty:
            parts.append(tables.as_text(comparison, "github"))
        shown: list[object] = [Markdown("\n\n".join(parts))]
        for _, figure in plots.draw_all(self.study, self.table, self.series):
            png = io.BytesIO()
            with mpl.rc_context(figures.STYLE):
                figure.savefig(png, format="png", dpi=110)
            shown.append(Image(png.getvalue()))
        display(*shown)


def open_study(name: str, folder: Path | str | None = None) -> StudyResults:
    """The results in `folder`, or without one those that come with sattcp."""
    study = studies.select([name])[0]
    if folder is None:
        source = f"Stored results, made at commit {reference.provenance(name)['commit']}."
        return StudyResults(study, reference.load(name), reference.load_series(name), source)
    series = results.load_series(name, folder) if results.has_series(name, folder) else None
    return StudyResults(study, results.load(name, folder), series, f"Results in {folder}.")
