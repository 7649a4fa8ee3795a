"""The output of iperf 2 with --reportstyle C."""

import contextlib
import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sattcp.traces.readers import iperf, iperf2
from sattcp.traces.source import Format, Measurement, Source

# With what a spreadsheet or a data frame makes of them.
_WHOLE = r"(?:\d+(?:\.0)?|\d(?:\.\d+)?E\+\d+)"
_DECIMAL = r"\d+(?:\.\d+)?(?:E[+-]\d+)?"
# A date, two addresses with ports, the stream, the interval, bytes and bit/s. Stream -1 is a sum.
# From 2.2 on, -e gives the interval two cells, and the file a header.
_ROW = re.compile(
    rf"(?<![\d.])(?P<date>\d{{14}}|\d\.\d+E\+13)[.\d]{{0,10}},(?P<ends>(?:[^,\n]*,{_WHOLE},){{2}})"
    rf"(?P<stream>-?{_WHOLE}),(?P<start>{_DECIMAL})[-,](?P<end>{_DECIMAL}),"
    rf"(?P<bytes>{_WHOLE}),(?P<rate>{_WHOLE})(?P<more>(?:,-?(?:{_DECIMAL}|nan))*)[, ]*$",
    re.M | re.A,
)
_DATE_AND_ADDRESS = re.compile(
    r"(?:\d[., ]?){14}[.\d]{0,10},(?:\d+\.){3}\d+,[\d., ]+,(?:\d+\.){3}\d"
)
_LIKE_A_ROW = re.compile(r"\d{14}|\dE\+13|(?:,[^,\d]*\d[^,]*){6}")
_UDP_CELLS = re.compile(r",\d+\.\d{3},-?\d+,-?\d+,")  # jitter, losses and datagrams
_CELLS_OF_UDP = 5
_CELLS_OF_A_TCP_SENDER = (6, 7)
_ROUNDING = 0.0501  # of the printed times


class _Row(NamedTuple):
    date: str
    ends: tuple[str, ...]  # an address and a port, twice
    stream: float
    start: float
    end: float
    bits: float
    rate: float
    more: str

    @property
    def cells(self) -> int:
        """After the rate."""
        return self.more.count(",")

    @property
    def is_udp(self) -> bool:
        return self.cells == _CELLS_OF_UDP or bool(_UDP_CELLS.match(self.more))

    @property
    def has_jitter_or_loss(self) -> bool:
        return any(float(cell) > 0 for cell in self.more.split(",")[1:3])


def _with_commas(text: str) -> str:
    """Whatever a spreadsheet has put in their place."""
    text = re.sub(r'"\d+(?:,\d+)+"', lambda cell: cell[0].replace(",", "."), text).replace('"', "")
    if text.count(";") + text.count("\t") > text.count(","):
        text = text.replace(",", ".")
    return re.sub("[,;\t|] *", ",", text)


def _rows(source: Source) -> Iterator[_Row]:
    lines = _with_commas(source.text).rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        if row := _ROW.search(line):
            figures = row.group("stream", "start", "end", "bytes", "rate")
            stream, start, end, size, rate = map(float, figures)
            ends = tuple(row["ends"].split(",")[:4])
            yield _Row(row["date"], ends, stream, start, end, 8 * size, rate, row["more"])
        elif _LIKE_A_ROW.search(line[:300]) and "srcaddress" not in line and number < len(lines):
            raise source.error(f"{line[:100]!r} is not as iperf 2 writes it", number)


def _receivers_of_udp(stream: list[_Row]) -> list[_Row]:
    """A client has no jitter or loss but in the server's total, which it prints last."""
    if len(stream) > 1 and stream[-1].start == 0:
        if any(row.has_jitter_or_loss for row in stream[:-1]):
            return stream
        return stream[-1:] if stream[-1].has_jitter_or_loss else []
    return stream if any(row.has_jitter_or_loss for row in stream) else []


def _check_one_test(source: Source, streams: list[list[_Row]], *, has_sums: bool) -> None:
    firsts = [stream[0] for stream in streams]
    to_one_port = {(row.ends[0], *row.ends[2:]) for row in firsts}
    if len(to_one_port) > 1 and len({row.ends[:3] for row in firsts}) > 1:
        raise source.error(
            "it tested both ways or several hosts, and its rows do not say which is which. "
            "Run the test without -y C"
        )
    with contextlib.suppress(ValueError):
        dates = [datetime.datetime.strptime(row.date + "Z", "%Y%m%d%H%M%S%z") for row in firsts]
        starts = [date.timestamp() - row.end for date, row in zip(dates, firsts, strict=True)]
        if max(starts) - min(starts) > iperf2.STAGGER:
            raise source.error(iperf.SEVERAL_TESTS)
    if len(streams) > 1 and not has_sums and all(row.date < "1971" for row in firsts):
        raise source.error("its totals have no dates, so they may be of several tests. Use -i 1")


def _reports(stream: list[_Row], *, is_senders: bool) -> Iterator[iperf.Report]:
    """Times are printed to a tenth of a second. Bytes over the rate tell the rest."""
    start, span = stream[0].start, 0.0
    for row in stream:
        start = start if abs(start - row.start) <= _ROUNDING else row.start
        span = row.bits / row.rate if row.rate else span
        end = round(start + span, 3)
        end = end if abs(end - row.end) <= _ROUNDING else row.end
        key = (row.stream, row.ends)
        yield iperf.Report(key, start, end, row.rate, None, None, is_senders)
        start = end


def _read(source: Source) -> Measurement:
    if "bbcnt" in source.head:
        raise source.error(iperf2.BOUNCEBACK)
    rows = list(_rows(source))
    has_sums = any(row.stream == -1 for row in rows)
    found = defaultdict(list)
    for row in [row for row in rows if row.stream != -1] or rows:
        found[row.stream, row.ends].append(row)
    streams = list(found.values())
    if is_udp := ",jitter," in _with_commas(source.head) or any(row.is_udp for row in rows):
        received = list(filter(None, map(_receivers_of_udp, streams)))
        streams, is_senders = received or streams, not received
    else:
        is_senders = any(row.cells in _CELLS_OF_A_TCP_SENDER for row in rows)
    if streams:
        _check_one_test(source, streams, has_sums=has_sums)
    reports = [each for stream in streams for each in _reports(stream, is_senders=is_senders)]
    protocol, tells_side = "UDP" if is_udp else "TCP", any(row.more for row in rows)
    return iperf2.measurement(source, "iperf 2's CSV", protocol, reports, tells_side=tells_side)


def _recognizes(source: Source) -> object:
    head = _with_commas(source.head)
    return _ROW.search(head) or _DATE_AND_ADDRESS.search(head)


FORMAT = Format("iperf2", _recognizes, _read, iperf.DETAILS)
