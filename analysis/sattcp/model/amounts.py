"""The kinds of value that flags take, with their limits."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sattcp.model import units


@dataclass(frozen=True)
class Amount:
    name: str  # for --help
    parse: Callable[[str], Any]
    limits: tuple[str, str] | None = None
    unit: str = ""  # of the parsed value, as NED writes it
    is_whole: bool = False

    def read(self, given: object) -> Any:
        """From text, or from a number in the base unit. Raises ValueError with the cause."""
        is_number = isinstance(given, numbers.Real) and not isinstance(given, bool)
        try:
            value = float(str(given)) if is_number and self.limits else self.parse(str(given))
        except ValueError as error:
            raise ValueError(f"{given!r}: {error}") from error
        if self.limits and not self.parse(self.limits[0]) <= value <= self.parse(self.limits[1]):
            raise ValueError(f"{given!r} is not between {' and '.join(self.limits)}")
        if self.is_whole and value != int(value):
            raise ValueError(f"{given!r} is not a whole number")
        return int(value) if self.is_whole else value


def whole(least: int, most: int) -> Amount:
    return Amount("integer", units.count, (str(least), str(most)), is_whole=True)


def _size(least: str, most: str) -> Amount:
    return Amount("size", units.size, (least, most), "B", is_whole=True)


def _time(least: str, most: str) -> Amount:
    return Amount("time", units.duration, (least, most), "s")


RATE = Amount("rate", units.rate, ("1 kbit/s", "100 Gbit/s"), "bps")
RTT = _time("1 ms", "30 s")
DURATION = _time("1 ms", "500 h")
DELAY = _time("0 s", "500 h")
SAMPLE_INTERVAL = _time("1 ms", "1 h")
TASK_TIME = _time("1 min", "10000 h")
FILE_SIZE = _size("1 B", "1 TB")
PAGE_SIZE = _size("1 kB", "1 GB")
WINDOW = _size("1460 B", "1 GiB")
MEMORY = _size("50 MB", "10 TB")
PROBABILITY = Amount("probability", units.probability, ("0", "1"))
PRECISION = Amount("percent", units.probability, ("0.01%", "100%"))
BURST = Amount("packets", units.count, ("1", "1000000"))
ARRIVALS = Amount("per second", units.frequency, ("0", "200"))
SWITCH = Amount("on|off", units.switch)
BUFFER = whole(1, 10_000_000)
FLOWS = whole(1, 1000)
COUNT = whole(0, 1000)
SEEDS = whole(1, 10_000)
JOBS = whole(1, 1024)
