"""Rewrites the generated tables and figures of the docs from the stored results.

A table stands between `<!-- KIND STUDY ARGUMENT... -->` and `<!-- end -->`. A figure is any image
`figures/NAME.png` whose name is that of a study's figure. With --check nothing is written, and
the exit status says whether the tables are current.
"""

import functools
import re
import sys
from pathlib import Path

import pandas as pd
from sattcp import project
from sattcp.analysis import overview, stats, tables
from sattcp.catalog import studies
from sattcp.figures import plots, style
from sattcp.measures import metrics
from sattcp.papers import published, scorecard
from sattcp.results import bundled, study_results, tidy

DOCS = project.ROOT / "docs"
KINDS = "scorecard|verdicts|published|means|targets|gains|overview"
BLOCK = re.compile(rf"(<!-- ({KINDS}) (.*?) -->\n).*?(<!-- end -->)", re.S)


def _grid(table: pd.DataFrame, metric: str, across: str, scale: float) -> pd.DataFrame:
    summary = stats.summarize(table)
    down = [name for name in tidy.conditions(table) if name != across and table[name].nunique() > 1]
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for _, row in summary[summary["metric"] == metric].iterrows():
        key = tuple(overview.condition_text(row[name]) for name in down)
        labels = dict(zip(map(metrics.condition_label, down), key, strict=True))
        rows.setdefault(key, labels)[overview.condition_text(row[across])] = tables.cell(row, scale)
    return pd.DataFrame(list(rows.values())).fillna("")


def _with_targets(grid: pd.DataFrame, runs: pd.DataFrame, across: str) -> pd.DataFrame:
    """Adds the published value that holds for a whole row."""
    down = [name for name in tidy.conditions(runs) if name != across]
    targets = {
        tuple(overview.condition_text(row[name]) for name in down): f"{row['published']:g}"
        for row in published.values(runs).to_dict("records")
    }
    keys = grid[[metrics.condition_label(name) for name in down]].itertuples(index=False, name=None)
    grid.insert(len(down), "Target", [targets.get(key, "") for key in keys])
    return grid


@functools.cache
def _card() -> pd.DataFrame:
    return scorecard.compute(study_results.open_results)


def _table(kind: str, arguments: list[str]) -> pd.DataFrame:
    """Arguments are names of metrics and conditions, and NAME=VALUE,... filters."""
    if kind == "scorecard":
        return scorecard.tally(_card()).astype(str)
    if kind == "verdicts":  # the arguments are the ids of rows
        rows = _card().set_index("id").loc[arguments, ["statement", "published", "ours", "verdict"]]
        return rows.rename(columns=str.capitalize)
    table = bundled.load(arguments[0])
    names = [word for word in arguments[1:] if "=" not in word]
    options = dict(word.split("=") for word in arguments[1:] if "=" in word)
    baseline = options.pop("baseline", None)
    for column, values in options.items():
        table = table[table[column].map(overview.condition_text).isin(values.split(","))]
    if kind == "published":
        frame = published.comparison(table, tuple(names) or None)
        numbers = frame.columns.isin(["Published", "Less its overhead", "Ours", "Difference"])
        return frame.loc[:, (frame.nunique() > 1) | (len(frame) == 1) | numbers]
    if kind == "overview":
        return tables.overview(table, names)
    metric, across = names
    runs = tidy.flow_groups(table) if table["flow"].notna().all() else tidy.whole_runs(table)
    if kind == "means":
        return _grid(runs, metric, across, metrics.metric(metric).scale)
    if kind == "targets":
        return _with_targets(
            _grid(runs, metric, across, metrics.metric(metric).scale), runs, across
        )
    gains = stats.improvements_over(runs, dict([baseline.split(":")]) if baseline else {})
    return _grid(gains, metric, across, 1)


def _render(block: re.Match[str]) -> str:
    frame = _table(block[2], block[3].split())
    lines = [list(frame.columns), ["---"] * frame.shape[1], *frame.to_numpy().tolist()]
    return block[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines) + block[4]


def _draw(pages: list[Path]) -> None:
    wanted = {
        n for page in pages for n in re.findall(r"figures/([\w.-]+)\.png", page.read_text("utf-8"))
    }
    for study in studies.all_studies().values():
        if not any(name.startswith(f"{study.name}-") for name in wanted):
            continue
        table, series = bundled.load(study.name), bundled.load_series(study.name)
        for name, figure in plots.draw_all(study, table, series):
            if name in wanted:
                (DOCS / "figures" / f"{name}.png").write_bytes(style.as_png(figure))


def _draw_tutorial() -> None:
    """By the page's own code."""
    [code] = re.findall(r"```python\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.S)
    target = f"{str(DOCS / 'figures' / 'tutorial.png')!r}, dpi=120"
    exec(code.replace('"loss.pdf"', target), {})


def main(check: bool) -> None:
    pages = [project.ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
    for page in pages:
        old = page.read_text("utf-8")
        new = BLOCK.sub(_render, old)
        if new != old and check:
            sys.exit(f"{page} is out of date: run docs/refresh.py")
        if new != old:
            page.write_text(new, "utf-8")
    if not check:
        _draw(pages)
        _draw_tutorial()


if __name__ == "__main__":
    main(check="--check" in sys.argv)
