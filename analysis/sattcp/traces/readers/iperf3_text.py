"""What iperf3 prints, as a client or as a server."""

import re
from collections.abc import Iterator

from sattcp.traces.readers import iperf, iperf_lines
from sattcp.traces.source import Format, Measurement, Source

_START = re.compile(r"Connecting to host|Accepted connection from")
_OF_A_UDP_SENDER = re.compile(r"\s+\d+\s*$")  # the count of its datagrams
_OF_A_TCP_SENDER = re.compile(r"\s+\d+\s+[\d.]+ \w?Bytes")  # retransmissions and cwnd
_SERVERS_PART = "Server output:"


def _is_senders(text: str, is_client: bool) -> bool | None:
    if is_client:
        return "Reverse mode" not in text
    header = re.search(r"Interval.*", text)
    if header and "Jitter" in header[0]:
        return False
    if header and re.search("Retr|Datagrams", header[0]):
        return True
    # Old servers sum up the other side too, as 0.
    sides = set(re.findall(r"[1-9][\d.]* \w?\w+/sec.*(sender|receiver)", text))
    return "sender" in sides if len(sides) == 1 else None


def reports(source: Source, text: str, first_line: int = 1) -> Iterator[iperf.Report]:
    if len(starts := _START.findall(text)) > 1:
        raise source.error(f"it holds {len(starts)} tests; keep one in a file")
    is_client = starts == ["Connecting to host"]
    usual_side = _is_senders(text, is_client)
    begun = set()
    lines = [
        line
        for line in iperf_lines.of(source, text, "iperf3", first_line)
        if not re.search("sender|receiver|omitted", line.rest)
    ]
    for line in [line for line in lines if not line.is_sum] or lines:  # after grep SUM
        if (line.stream, line.role) in begun and line.start == 0:  # a total
            continue
        if line.end > 0:
            begun.add((line.stream, line.role))
        side = line.role == "T" if line.role else usual_side
        if side is None and (
            _OF_A_UDP_SENDER.match(line.rest) or _OF_A_TCP_SENDER.match(line.rest)
        ):
            side = True
        is_told = line.role or (starts and side is not None)
        is_client = line.end_of_test == "C" if line.role else is_client
        link = iperf.link_of(is_client=is_client, is_senders=bool(side)) if is_told else None
        yield line.report(link, is_senders=bool(side))


def _is_udp(source: Source, text: str) -> bool:
    """By its rows too, since a log's tail has no header."""
    rests = (line.rest for line in iperf_lines.of(source, text, "iperf3"))
    shown = (iperf_lines.OF_A_UDP_RECEIVER.match(x) or _OF_A_UDP_SENDER.match(x) for x in rests)
    return "Datagrams" in text or ("Interval" not in text and any(shown))


def _read(source: Source) -> Measurement:
    own, _, servers = source.text.partition(_SERVERS_PART)
    found = [*reports(source, own), *reports(source, servers, own.count("\n") + 1)]
    if not found and (failure := re.search(r"iperf3: (?:error|interrupt) - (.*)", own)):
        raise source.error(f"the test failed: {failure[1]}")
    protocol = "UDP" if _is_udp(source, own) else "TCP"
    return iperf.measurement(source, "iperf3's text", protocol, found)


def _recognizes(source: Source) -> object:
    marks = r"iperf3: (error|interrupt) - |Connecting to host .*, port \d|Server listening on \d"
    return iperf_lines.REPORT.search(source.head) or re.search(marks, source.head)


FORMAT = Format("iperf3-text", _recognizes, _read, iperf.DETAILS)
