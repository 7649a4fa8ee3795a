"""Writes the report: one self-contained HTML file, and its tables as CSV and LaTeX."""

import base64
import functools
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from sattcp import plots, published, results, scorecard, stats, studies, tables, tidy
from sattcp.study_results import StudyResults, open_results
from sattcp.verdicts import Verdict


def write(folder: Path | None, output: Path) -> Path:
    """Shows each study from `folder` if it is there, and else from the stored results."""

    @functools.cache
    def source(name: str) -> StudyResults:
        return open_results(name, folder if folder and results.has_results(name, folder) else None)

    found = [source(name) for name in studies.all_studies()]
    (output / "tables").mkdir(parents=True, exist_ok=True)
    card = scorecard.compute(source)
    shown = card[scorecard.COLUMNS]
    _export(output, "scorecard", shown, shown.drop(columns=["statement", "note"]))
    tally = scorecard.tally(card)
    _export(output, "scorecard-tally", tally, tally)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    page = environment.get_template("report.html.jinja").render(
        stored=sum(each.source.startswith("Stored") for each in found),
        tally=tally,
        tested=scorecard.tested_share(card),
        card=card.to_dict("records"),
        verdicts={verdict.value: verdict.name.lower() for verdict in Verdict},
        sections=[_section(each, output) for each in found],
    )
    file = output / "report.html"
    file.write_text(page, encoding="utf-8")
    return file


def _section(found: StudyResults, output: Path) -> dict[str, Any]:
    name, table = found.study.name, found.table
    overview, comparison = tables.overview(table), published.comparison(table)
    _export(output, name, stats.summarize(table), overview)
    if not comparison.empty:
        numbers = published.beside(table)
        _export(output, f"{name}-published", numbers, comparison)
    figures = {
        title: base64.b64encode(plots.as_png(figure)).decode()
        for title, figure in plots.draw_all(found.study, table, found.series)
    }
    return {
        "study": found.study,
        "source": found.source,
        "runs": int((tidy.whole_runs(table)["metric"] == "finished").sum()),
        "overview": overview,
        "notes": tables.notes(table),
        "comparison": comparison,
        "figures": figures,
    }


def _export(output: Path, name: str, numbers: pd.DataFrame, readable: pd.DataFrame) -> None:
    """The CSV file has the numbers in full, and the LaTeX file the table as it is shown."""
    numbers.to_csv(output / "tables" / f"{name}.csv", index=False, float_format="%.10g")
    latex = tables.as_text(readable, "latex_booktabs").replace("±", r"$\pm$")
    (output / "tables" / f"{name}.tex").write_text(latex + "\n", encoding="utf-8")
