"""A column of dates or times of day."""

import warnings
from typing import Any

import numpy as np

from sattcp.traces.source import Numbers, Source
from sattcp.traces.spreadsheet import Sheet

ORDERS = ("day-first", "month-first")


def seconds(source: Source, sheet: Sheet, column: str) -> Numbers:
    """From the first row."""
    import pandas as pd

    cells = sheet.cells(column)

    def parsed(**how: Any) -> Numbers:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of zones' names, which cancel out
            dates = pd.to_datetime(cells, utc=True, errors="coerce", **how)
        return np.array((dates - dates[0]).total_seconds() if dates.notna()[0] else [np.nan])

    if not any(mark in cells[0] for mark in ":-/T ") and cells[0].count(".") < 2:
        cause = f"{cells[0]!r} is no date. For a number, give its unit, as in :time_s={column}, "
        cause += f"or :time_days={column} for a spreadsheet's serial dates"
        raise sheet.error(sheet.lines[0], cause)
    times = parsed(format="ISO8601")
    if np.isnan(times[0]):
        order = source.choice("dates", ORDERS)
        is_year_first = cells[0][:4].isdigit()
        orders = ORDERS[1:] if is_year_first else [order] if order else ORDERS
        readings = [parsed(format="mixed", dayfirst=each == ORDERS[0]) for each in orders]
        times, *others = [each for each in readings if (np.diff(each) >= 0).all()] or readings[:1]
        if others and len(differing := np.flatnonzero(abs(times - others[0]) > 0)):
            raise sheet.error(
                sheet.lines[differing[0]],
                f"{cells[differing[0]]!r} could have the day or the month first; "
                "add :dates=day-first or :dates=month-first",
            )
    if len(bad := np.flatnonzero(np.isnan(times))):
        raise sheet.error(sheet.lines[bad[0]], f"{cells[bad[0]][:40]!r} is no date like the first")
    return times
