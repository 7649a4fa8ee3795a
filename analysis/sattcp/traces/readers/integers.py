"""Files with one whole number a line."""

import re

import numpy as np
from numpy.typing import NDArray

from sattcp.traces.source import Source

_SKIPPED = re.compile(r"^[ \t]*#.*", re.M)
_FAULT = re.compile(r"^(?![ \t]*\d{0,15}[ \t]*$).+", re.M | re.A)
_LINES_TO_TELL_BY = 20


def are_in(source: Source) -> bool:
    """By its start, so that a fault further on is named as one."""
    first = _SKIPPED.sub("", source.head).strip().split("\n")[:_LINES_TO_TELL_BY]
    return any(first) and not _FAULT.search("\n".join(first))


def read(source: Source) -> NDArray[np.int64]:
    text = _SKIPPED.sub("", source.text)
    if fault := _FAULT.search(text):
        line = text.count("\n", 0, fault.start()) + 1
        raise source.error(f"{fault[0][:40]!r} is no whole number of milliseconds", line)
    if not text.strip():
        raise source.error("it has no numbers")
    return np.fromstring(text, np.int64, sep=" ")


def line_of(source: Source, index: int) -> int:
    filled = (at for at, line in enumerate(source.lines(), 1) if line.strip().isdigit())
    return next(at for count, at in enumerate(filled) if count == index)
