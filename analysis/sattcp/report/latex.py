"""Tables for LaTeX that fit a page of the class article. They need the package booktabs."""

import math
import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd
from tabulate import LATEX_ESCAPE_RULES

_PAGE_POINTS = 345
_PAGE_LINES = 46
_GAP_POINTS = 6
_MOST_LETTERS = 24  # in a line of a cell
_LEAST_LETTERS = 8  # in a line of a heading
_ESCAPES = str.maketrans(
    LATEX_ESCAPE_RULES
    | {"±": r"$\pm$", "×": r"$\times$", "ρ": r"$\rho$", "−": "$-$", "–": "--", "|": "$|$"}
    | {"[": "{[}", "*": "{*}"}  # either would be read as part of the line break before it
)


def _points(line: str) -> float:
    """At least the width in 8-point Computer Modern."""
    wide, narrow = "%±=+<>#&@mwMW", " .,:;'()ijlft-"
    sizes = (
        8.8 if c in wide else 3.4 if c in narrow else 6.8 if c.isupper() else 4.5 for c in line
    )
    return sum(sizes)


class _Column:
    def __init__(self, heading: str, cells: Sequence[str]) -> None:
        self.cells = [textwrap.wrap(cell, _MOST_LETTERS) or [""] for cell in cells]
        longest = max((len(line) for cell in self.cells for line in cell), default=0)
        words = min(_MOST_LETTERS, max(map(len, heading.split()), default=0))
        self.heading = textwrap.wrap(heading, max(longest, words, _LEAST_LETTERS)) or [""]
        lines = [line for cell in (self.heading, *self.cells) for line in cell]
        self.points = max(map(_points, lines)) + _GAP_POINTS


def _cell(lines: Sequence[str], alignment: str) -> str:
    text = r"\\".join(line.translate(_ESCAPES) for line in lines)
    stacked = rf"\begin{{tabular}}[{alignment}]{{@{{}}l@{{}}}}{text}\end{{tabular}}"
    return text if len(lines) == 1 else stacked


def _side_by_side(keys: list[_Column], others: list[_Column]) -> Iterator[list[_Column]]:
    """As many columns as fit, each time after the keys."""
    while (
        keys
        and sum(each.points for each in keys) + max((c.points for c in others), default=0)
        > _PAGE_POINTS
    ):
        others.insert(0, keys.pop())
    group = list(keys)
    for column in others:
        if sum(each.points for each in group) + column.points > _PAGE_POINTS:
            yield group
            group = list(keys)
        group.append(column)
    yield group


def _lines(paragraph: str) -> int:
    return math.ceil(_points(paragraph) / _PAGE_POINTS)


def _tabulars(columns: list[_Column], lines_above: int) -> Iterator[str]:
    """As many rows as fit, each time under the heading."""
    pages: list[list[str]] = [[]]
    lines = min(lines_above, _PAGE_LINES // 2)
    for cells in zip(*(column.cells for column in columns), strict=True):
        if (lines := lines + max(map(len, cells))) > _PAGE_LINES:
            pages.append([])
            lines = max(map(len, cells))
        pages[-1].append(" & ".join(_cell(cell, "t") for cell in cells) + r" \\")
    heading = " & ".join(_cell(column.heading, "b") for column in columns) + r" \\"
    begin = rf"\noindent\begin{{tabular}}{{{'l' * len(columns)}}}"
    for rows in pages:
        yield "\n".join(
            [begin, r"\toprule", heading, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        )


def table(frame: pd.DataFrame, keys: int = 1, opening: Sequence[str] = ()) -> str:
    """One tabular, or several if it is too large. Each has the first `keys` columns.

    Each line of `opening` is a paragraph above them.
    """
    columns = [_Column(str(name), frame[name].astype(str).tolist()) for name in frame]
    parts = [
        text
        for some in _side_by_side(columns[:keys], columns[keys:])
        for text in _tabulars(some, sum(map(_lines, opening)))
    ]
    head = "".join(f"\\noindent {line.translate(_ESCAPES)}\\par\n" for line in opening)
    body = (head and f"{{\\raggedright\n{head}}}\\smallskip\n") + "\n\\par\\medskip\n".join(parts)
    return f"{{\\footnotesize\\setlength{{\\tabcolsep}}{{{_GAP_POINTS // 2}pt}}%\n{body}\\par}}\n"
