"""A measured link: its rates, RTT and loss over time."""

import difflib
import functools
import itertools
import math
import operator
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sattcp.traces import spreadsheet
from sattcp.traces.spreadsheet import Sheet

TIME = "time_s"
PERIOD = "repeat_s"
LIMITS = {
    "down_mbps": (0, 1e5),
    "up_mbps": (0, 1e5),
    "rtt_ms": (1, 30_000),
    "loss": (0, 1),
    "up_loss": (0, 1),
    "rain_db": (0, 100),
}
SHARES = ("loss", "up_loss")
_USUAL = ("down_mbps", "up_mbps", "rtt_ms", "loss")
MAX_ROWS = 1_000_000
MAX_SECONDS = 2_000_000
SHORTEST_PERIOD = 0.001
LEAST_MEAN_MBPS = 0.001
_SHORTEST_STEP = 1e-6


@dataclass(frozen=True, repr=False)
class Trace:
    times: Sequence[float]  # from 0; each row holds until the next
    columns: dict[str, Sequence[float]]
    ignored: list[str]  # the file's other columns
    period: float | None = None  # after which it starts again
    remarks: tuple[str, ...] = field(default=(), compare=False)  # on how each file was read

    def __repr__(self) -> str:
        return f"<trace of {', '.join(self.columns)} in {len(self.times)} rows>"

    def mean(self, column: str) -> float:
        """Over time. Unless it repeats, the last row counts for as long as the one before it."""
        return self._means[column]

    @functools.cached_property
    def _means(self) -> dict[str, float]:
        spans = array("d", map(operator.sub, self.times[1:], self.times))
        spans.append(self.period - self.times[-1] if self.period else spans[-1] if spans else 1)
        columns, whole = self.columns.items(), sum(spans)
        return {name: sum(map(operator.mul, spans, values)) / whole for name, values in columns}

    @functools.cached_property
    def extremes(self) -> dict[str, tuple[float, float]]:
        return {name: (min(values), max(values)) for name, values in self.columns.items()}

    def as_csv(self) -> str:
        """In the plain form that the simulator reads."""
        rows = zip(self.times, *self.columns.values(), strict=True)
        lines = map(",".join(["%.15g"] * (1 + len(self.columns))).__mod__, rows)
        header = ",".join([TIME, *self.columns])
        if self.period:
            first = f"{header},{PERIOD}\n{next(lines)},{self.period:.15g}\n"
            return first + "".join(f"{line},\n" for line in lines)
        return "\n".join([header, *lines]) + "\n"

    def note(self) -> str:
        unread = f" Its columns {', '.join(self.ignored)} are not read." if self.ignored else ""
        return "\n".join([*self.remarks, self._ending() + unread])

    def _ending(self) -> str:
        if self.period:
            return f"The trace repeats after {self.period:g} s."
        last = {name: values[-1] for name, values in self.columns.items()}
        is_dead = 0 in map(last.get, ("down_mbps", "up_mbps")) or 1 in map(last.get, SHARES)
        dead = " In it the link is down; :length= or :repeat=on avoids that." if is_dead else ""
        return f"The trace's last row is at {self.times[-1]:g} s, and holds from there on.{dead}"


def read(file: Path) -> Trace:
    """A table with our own columns. formats.py reads all others too."""
    return of_sheet(spreadsheet.read(file, TIME))


def of_sheet(sheet: Sheet) -> Trace:
    if not sheet.lines:
        raise sheet.error(sheet.header_line, "no rows follow the header")
    if len(sheet.lines) > MAX_ROWS:
        raise sheet.error(sheet.lines[MAX_ROWS], f"a trace may have {MAX_ROWS:,} rows")
    names, ignored = _columns(sheet)
    columns = sheet.numbers([TIME, *names])
    times = _times(sheet, columns.pop(TIME))
    for name, values in columns.items():
        _check_values(sheet, name, values)
    trace = Trace(times, columns, ignored, _period(sheet, times[-1]))
    for name in columns:
        if name.endswith("_mbps") and trace.mean(name) < LEAST_MEAN_MBPS:
            raise sheet.error(sheet.lines[0], f"{name} averages under 1 kbit/s from here on")
    return trace


def _columns(sheet: Sheet) -> tuple[list[str], list[str]]:
    """Ours that have values, and the others."""
    for name in (TIME, PERIOD, *LIMITS):
        if sheet.header.count(name) > 1:
            raise sheet.error(sheet.header_line, f"there are two columns {name}")
    absent = [name for name in _USUAL if name not in sheet.header]
    others = [name for name in sheet.header if name and name not in (TIME, PERIOD, *LIMITS)]
    # To ignore a misspelt column, or one in another unit, would replay another link in silence.
    for name in others:
        meant = [ours for ours in absent if ours.partition("_")[0] in name]
        if meant := meant or difflib.get_close_matches(name, absent, 1, 0.7):
            cause = f"the column {name} is unknown. Did you mean {meant[0]}? If not, rename it"
            raise sheet.error(sheet.header_line, cause)
    filled = [name for name in LIMITS if name in sheet.header and sheet.is_filled(name)]
    if others and not filled:
        raise sheet.error(sheet.header_line, f"it has none of the columns {', '.join(LIMITS)}")
    for name in (TIME, *filled):
        if name not in SHARES and sheet.has_percentages(name):
            cells = zip(sheet.lines, sheet.cells(name), strict=True)
            line, cell = next(each for each in cells if "%" in each[1])
            raise sheet.error(line, f"{name} is {cell!r}, but only loss is a share")
    return filled, others


def _times(sheet: Sheet, times: Sequence[float]) -> Sequence[float]:
    """Counted from the first row, so that a clock's timestamps do as well."""
    if not 0 <= (first := times[0]) < 1e12:
        raise sheet.error(sheet.lines[0], f"{TIME} is {first:g}, which is no time in seconds")
    shifted = array("d", (round(time - first, 6) for time in times))
    for index, (before, time) in enumerate(itertools.pairwise(shifted), 1):
        if time > MAX_SECONDS:
            raise sheet.error(sheet.lines[index], f"a trace may last {MAX_SECONDS:,} s")
        if time - before < _SHORTEST_STEP / 2:
            earlier = f"{times[index - 1]:.15g} on line {sheet.lines[index - 1]}"
            cause = f"{TIME} is {times[index]:.15g}, which is not after {earlier}"
            raise sheet.error(sheet.lines[index], cause)
    return shifted


def _period(sheet: Sheet, last_time: float) -> float | None:
    if PERIOD not in sheet.header or not sheet.is_filled(PERIOD):
        return None
    # With the other columns, which may show the decimal mark.
    names = [name for name in (TIME, PERIOD, *LIMITS) if name in sheet.header]
    cells = zip(sheet.lines, sheet.numbers(names, [""])[PERIOD], strict=True)
    (first_line, period), *others = (cell for cell in cells if not math.isnan(cell[1]))
    for line, other in others:
        if other != period:
            raise sheet.error(line, f"{PERIOD} is {other:g}, but {period:g} on line {first_line}")
    if not (round(period, 6) > last_time and SHORTEST_PERIOD <= period <= MAX_SECONDS):
        limits = f"from {SHORTEST_PERIOD} to {MAX_SECONDS:,}, and past the last row's {last_time:g}"
        raise sheet.error(first_line, f"{PERIOD} is {period:g}, but must be {limits}")
    return round(period, 6)


def _check_values(sheet: Sheet, name: str, values: Sequence[float]) -> None:
    low, high = LIMITS[name]
    if low <= min(values) and max(values) <= high:
        return
    for line, value in zip(sheet.lines, values, strict=True):
        if not low <= value <= high:
            hint = f"; for a percentage write {value:g}%" if name in SHARES and value > 1 else ""
            raise sheet.error(line, f"{name} is {value:g}, not between {low:g} and {high:g}{hint}")
