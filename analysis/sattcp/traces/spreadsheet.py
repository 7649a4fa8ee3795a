"""Reads a table of numbers from a CSV file, as spreadsheets of any locale save it."""

import csv
import io
import itertools
import re
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sattcp.errors import SattcpError
from sattcp.quantities import decimals

MAX_BYTES = 100_000_000
_DELIMITERS = ",;\t| "
_RAREST_FIRST = "\t;|, "  # within a cell
_MOST_TITLE_LINES = 100
_ROWS_AT_A_TIME = 1000
_COMMENT = "# "  # with its space, so that a spreadsheet's #N/A is none
_BETWEEN_CELLS = "\0"
_NAN = " nan"  # no cell is, since cells are stripped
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

    def numbers(
        self, columns: list[str], no_value: Collection[str] = ()
    ) -> dict[str, Sequence[float]]:
        """A cell that ends in % is a hundredth, and one of `no_value`, in any case, is NaN.

        One decimal mark holds for the whole file.
        """
        texts = {name: self._text(name) for name in columns}
        for name in columns if no_value else ():
            cells = (_NAN if cell.lower() in no_value else cell for cell in self.cells(name))
            texts[name] = _BETWEEN_CELLS.join(cells)
        shapes = (cell for name, text in texts.items() for cell in self._shapes(name, text))
        mark = self._decimal_mark(sorted(cell for cell in shapes if cell.text != _NAN))
        values: dict[str, Sequence[float]] = {}
        for name, cells_text in texts.items():
            text = decimals.for_float(decimals.closed_up(cells_text), mark)
            to_number = _share if self.has_percentages(name) else float
            values[name] = array("d", map(to_number, text.split(_BETWEEN_CELLS)))
        return values

    def _text(self, column: str) -> str:
        return self.columns[self.header.index(column)]

    def _shapes(self, column: str, text: str) -> list[_Cell]:
        """The first cell of each shape."""
        shapes = text.translate(_TO_SHAPE).split(_BETWEEN_CELLS)
        first = dict(zip(reversed(shapes), reversed(range(len(shapes))), strict=True))
        del shapes
        cells = text.split(_BETWEEN_CELLS)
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


def text_of(file: Path) -> str:
    """With plain line ends."""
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
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SattcpError(
            f"{file} is damaged, or is not a text file: line {line} has a NUL byte. If it is a "
            "workbook, save the sheet as CSV"
        )
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def _first_lines(text: str) -> Iterator[tuple[int, str]]:
    lines = re.finditer(r".*\n|.+", text)
    return enumerate((line[0] for line in itertools.islice(lines, _MOST_TITLE_LINES)), 1)


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.lstrip("# ").split()
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a line of prose, or of JSON, may be longer than any cell
        return []


def _find_header(text: str, key: str) -> tuple[str, int, list[str]] | None:
    """The delimiter, the line and the names. Spaces come last, as a title may have the word."""
    for delimiters in (_DELIMITERS[:-1], " "):
        for number, line in _first_lines(text):
            for delimiter in delimiters:
                if key in (names := [column_name(cell) for cell in _split(line, delimiter)]):
                    return delimiter, number, names
    return None


def has_header(text: str, key: str) -> bool:
    return _find_header(text, key) is not None


def _is_number(cell: str) -> bool:
    return bool(decimals.fitting_marks(decimals.closed_up(cell.removesuffix("%").strip())))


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
    return parse(file, text_of(file), key)


def parse(file: Path, text: str, key: str) -> Sheet:
    """The header is the first line that has the column `key`. What stands above it is skipped."""
    if not (header := _find_header(text, key)):
        raise SattcpError(
            f"{file}: none of the first {_MOST_TITLE_LINES} lines is a header with {key}"
        )
    return _filled(Sheet(file, *header), text)


def parse_without_header(file: Path, text: str, numeric: list[int]) -> Sheet:
    """Its header is "column 1" and so on. It starts where the `numeric` ones hold numbers."""
    for number, line in _first_lines(text):
        for delimiter in () if line.startswith(_COMMENT) else _RAREST_FIRST:
            cells = [cell.strip() for cell in _split(line, delimiter)]
            if len(cells) < max(numeric) or (len(cells) == 1 and delimiter != " "):
                continue
            wanted = [cells[column - 1] for column in numeric]
            if any(map(_is_number, wanted)):
                names = [f"column {at + 1}" for at in range(len(cells))]
                return _filled(Sheet(file, delimiter, number - 1, names), text)
            break
    raise SattcpError(
        f"{file}: none of the first {_MOST_TITLE_LINES} lines has numbers in the columns "
        + ", ".join(map(str, numeric))
    )


def _filled(sheet: Sheet, text: str) -> Sheet:
    lines: Iterator[str] = itertools.islice(io.StringIO(text), sheet.header_line, None)
    if sheet.delimiter == " ":
        lines = ("" if line.startswith("#") else " ".join(line.split()) for line in lines)
    rows, pieces = _filled_rows(sheet, lines), []
    while some := list(itertools.islice(rows, _ROWS_AT_A_TIME)):
        columns = zip(*some, strict=True)
        pieces.append([_BETWEEN_CELLS.join(map(str.strip, column)) for column in columns])
    sheet.columns.extend(map(_BETWEEN_CELLS.join, zip(*pieces, strict=True)))
    return sheet
