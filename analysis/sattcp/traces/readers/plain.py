"""A table whose header has the names of the plain form."""

import numpy as np

from sattcp.traces import spreadsheet, trace
from sattcp.traces.source import Format, Measurement, Source, length_of

WHAT = "a table with a trace's own columns"


def as_trace(source: Source) -> trace.Trace:
    return trace.of_sheet(spreadsheet.parse(source.file, source.text, trace.TIME))


def _read(source: Source) -> Measurement:
    found = as_trace(source)
    times = np.array(found.times)
    columns = {name: np.array(values) for name, values in found.columns.items()}
    unread = [f"Its columns {', '.join(found.ignored)} are not read."] if found.ignored else []
    length = found.period or length_of(times)
    return Measurement(WHAT, times, columns, length, unread, repeats=bool(found.period))


FORMAT = Format("plain", lambda source: spreadsheet.has_header(source.text, trace.TIME), _read)
