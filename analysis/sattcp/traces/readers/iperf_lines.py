"""The lines in which iperf 2 and iperf3 print an interval."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sattcp.traces.readers import iperf
from sattcp.traces.source import Source

_DECIMAL = r"\d+(?:[.,]\d+)?"
_STREAM = r"\[ *(?P<stream>\*? *\d+|SUM(?:-\d+)?)\]"
REPORT = re.compile(
    rf"{_STREAM}(?:\[(?P<role>[TR])X-(?P<end_of_test>[CS])\])?\s+(?P<start>{_DECIMAL})\s*-\s*(?P<end>{_DECIMAL})\s+"
    rf"sec\s+(?P<size>{_DECIMAL})\s+(?P<size_prefix>[KMGT]?)Bytes\s+"
    rf"(?P<rate>{_DECIMAL})\s+(?P<prefix>[KMGT]?)(?P<unit>bits|Bytes)/sec(?P<rest>.*)"
)
OF_A_UDP_RECEIVER = re.compile(rf"\s+{_DECIMAL}\s+ms\s+-?\d+/\s*\d+")  # jitter, and losses
# iperf 2 starts its remarks on an interval in the same way.
_LIKE_A_REPORT = re.compile(rf"{_STREAM}.*\d\s+sec\s(?!.*(?:PDF|datagrams|=))")


class Line(NamedTuple):
    at: int  # its number in the file
    stream: str
    role: str | None  # T or R, with iperf3's --bidir
    end_of_test: str | None  # C or S, with the same
    start: float
    end: float
    rate: float  # in bit/s
    bits: float
    rest: str

    @property
    def is_sum(self) -> bool:
        return self.stream.startswith("SUM")

    def report(self, link: str | None, *, is_senders: bool) -> iperf.Report:
        figures = (self.start, self.end, self.rate, self.bits)
        return iperf.Report(self.stream + (self.role or ""), *figures, link, is_senders)


def _in_bits(number: str, prefix: str, unit: str) -> float:
    """iperf's prefixes are powers of 1,000 for bits, and of 1,024 for bytes."""
    power = " KMGT".index(prefix or " ")
    return float(number.replace(",", ".")) * (1e3**power if unit == "bits" else 8 * 1024.0**power)


def _digits(number: str) -> int:
    return len(re.sub(r"\D", "", number).lstrip("0"))


def _line(found: re.Match[str], at: int) -> Line:
    start, end = (float(found[name].replace(",", ".")) for name in ("start", "end"))
    bits = _in_bits(found["size"], found["size_prefix"], "Bytes")
    rate = _in_bits(found["rate"], found["prefix"], found["unit"])
    # With -f g, 7 Mbit/s are printed as 0.01.
    is_coarse = found["prefix"] and found["rate"].startswith("0")
    if is_coarse and _digits(found["size"]) > _digits(found["rate"]) and end > start:
        rate = bits / (end - start)
    stream = found["stream"].replace(" ", "")
    return Line(
        at, stream, found["role"], found["end_of_test"], start, end, rate, bits, found["rest"]
    )


def of(source: Source, text: str, program: str, first_line: int = 1) -> Iterator[Line]:
    lines = text.rstrip().split("\n")
    for at, line in enumerate(lines):
        if found := REPORT.search(line):
            yield _line(found, first_line + at)
        elif _LIKE_A_REPORT.search(line[:300]) and at + 1 < len(lines):  # the last may be cut short
            cause = f"{line.strip()[:100]!r} is not as {program} writes it"
            raise source.error(cause, first_line + at)
