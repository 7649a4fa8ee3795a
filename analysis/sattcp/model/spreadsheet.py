"""Reads a table of numbers from a CSV file, as spreadsheets of any locale save it."""

import csv
import io
import itertools
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sattcp.errors import SattcpError
from sattcp.model import decimals

MAX_BYTES = 100_000_000
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_ROWS_AT_A_TIME = 1000
_COMMENT = "# "  # with its space, so that a spreadsheet's #N/A is none
_BETWEEN_CELLS = "\0"
# Which marks fit a cell depends only on its shape, and a long column has few of those.
_TO_SHAPE = str.maketrans("23456789", "1" * 8)


class _Cell(NamedTuple):
    line: int
    column: str
    text: str


@dataclass(frozen=True)
class Sheet:
    file: Path
    delimiter: str
    header_line: int
    header: list[str]  # in lower case, with underscores
    lines: "array[int]" = field(default_factory=lambda: array("L"))  # the number of each row's
    # Each column is one string, since a million rows of short strings would take a gigabyte.
    columns: list[str] = field(default_factory=list)

    def error(self, line: int, cause: str) -> SattcpError:
        return SattcpError(f"{self.file}, line {line}: {cause}")

    def cells(self, column: str) -> list[str]:
        return self._text(column).split(_BETWEEN_CELLS)

    def is_filled(self, column: str) -> bool:
        return bool(self._text(column).strip(_BETWEEN_CELLS))

    def has_percentages(self, column: str) -> bool:
        return "%" in self._text(column)

    def numbers(self, columns: list[str]) -> dict[str, Sequence[float]]:
        """A cell that ends in % is a hundredth. One decimal mark holds for the whole file."""
        mark = self._decimal_mark(sorted(cell for name in columns for cell in self._shapes(name)))
        values: dict[str, Sequence[float]] = {}
        for name in columns:
            text = decimals.for_float(decimals.closed_up(self._text(name)), mark)
            to_number = _share if self.has_percentages(name) else float
            values[name] = array("d", map(to_number, text.split(_BETWEEN_CELLS)))
        return values

    def _text(self, column: str) -> str:
        return self.columns[self.header.index(column)]

    def _shapes(self, column: str) -> list[_Cell]:
        """The first cell of each shape."""
        shapes = self._text(column).translate(_TO_SHAPE).split(_BETWEEN_CELLS)
        first = dict(zip(reversed(shapes), reversed(range(len(shapes))), strict=True))
        del shapes
        cells = self.cells(column)
        return [_Cell(self.lines[row], column, cells[row]) for row in first.values()]

    def _decimal_mark(self, cells: list[_Cell]) -> str:
        shown: dict[str, int] = {}  # the first line that each mark alone can read
        doubtful = None
        for line, name, text in cells:
            digits = decimals.closed_up(text.removesuffix("%").strip())
            if not (fitting := decimals.fitting_marks(digits)):
                found = f"{text[:40]!r}, which is not a number" if text else "empty"
                raise self.error(line, f"{name} is {found}")
            if len(fitting) == 1:
                shown.setdefault(fitting[0], line)
                if len(shown) == 2:
                    other, where = next(iter(shown.items()))
                    raise self.error(
                        line,
                        f"{name} is {text!r}, with a decimal {decimals.MARK_NAMES[fitting[0]]}, "
                        f"but line {where} has a decimal {decimals.MARK_NAMES[other]}",
                    )
            elif "," in digits or ("." in digits and self.delimiter != ","):
                doubtful = doubtful or (line, name, text)
        if doubtful and not shown:
            line, name, text = doubtful
            raise self.error(
                line,
                f"{name} is {text!r}, whose separator could mark decimals or thousands; "
                "add a decimal place, or leave it out",
            )
        return next(iter(shown), ".")


def _share(cell: str) -> float:
    return float(cell[:-1]) / 100 if cell.endswith("%") else float(cell)


def _text(file: Path) -> str:
    import ftfy

    with file.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise SattcpError(f"{file} is larger than {MAX_BYTES // 10**6} MB")
    try:
        text, _ = ftfy.guess_bytes(content)
    except UnicodeDecodeError as error:
        raise SattcpError(f"{file} is damaged or cut short: {error.reason}") from error
    if "\0" in text:
        raise SattcpError(f"{file} is not a text file: save the sheet as CSV")
    return text


def _name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def _find_header(file: Path, lines: Iterator[str], key: str) -> Sheet:
    for number, line in enumerate(itertools.islice(lines, _MOST_TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            names = [_name(cell) for cell in line.split(delimiter)]
            if key in names:
                return Sheet(file, delimiter, number, names)
    raise SattcpError(f"{file}: none of the first {_MOST_TITLE_LINES} lines is a header with {key}")


def _filled_rows(sheet: Sheet, lines: Iterator[str]) -> Iterator[list[str]]:
    """Each as wide as the header. Their line numbers are added to the sheet."""
    reader = csv.reader(lines, delimiter=sheet.delimiter, skipinitialspace=True, strict=True)
    width = max(index for index, name in enumerate(sheet.header) if name) + 1
    try:
        for row in reader:
            if len(row) != width or not row[0][:1].isdigit():
                row = [cell.strip() for cell in row]
                if not any(row) or row[0].startswith(_COMMENT):
                    continue
                if any(row[width:]):
                    hint = "; decimal commas need quotes, or semicolons between the cells"
                    cause = f"it has more cells than the header's {width}"
                    cause += hint if sheet.delimiter == "," else ""
                    raise sheet.error(sheet.header_line + reader.line_num, cause)
                row = (row + [""] * width)[:width]
            sheet.lines.append(sheet.header_line + reader.line_num)
            yield row
    except csv.Error as error:
        raise sheet.error(sheet.header_line + reader.line_num, f"bad quoting: {error}") from error


def read(file: Path, key: str) -> Sheet:
    """The header is the first line that has the column `key`. What stands above it is skipped."""
    lines = io.StringIO(_text(file), newline=None)
    sheet = _find_header(file, lines, key)
    rows, pieces = _filled_rows(sheet, lines), []
    while some := list(itertools.islice(rows, _ROWS_AT_A_TIME)):
        columns = zip(*some, strict=True)
        pieces.append([_BETWEEN_CELLS.join(map(str.strip, column)) for column in columns])
    sheet.columns.extend(map(_BETWEEN_CELLS.join, zip(*pieces, strict=True)))
    return sheet
