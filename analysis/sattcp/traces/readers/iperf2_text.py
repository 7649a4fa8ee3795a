"""What iperf 2 prints, as a client or as a server."""

import re
from typing import NamedTuple

from sattcp.traces.readers import iperf, iperf2, iperf_lines
from sattcp.traces.readers.iperf_lines import Line
from sattcp.traces.source import Format, Measurement, Source

_CLIENT = re.compile(r"Client connecting to .*(?:TCP|UDP) port")
_SERVER = re.compile(r"Server listening on (?:TCP|UDP) port (\d+)")
_CONNECTION = re.compile(r"\[[ *]*(\d+)\] local \S+ port (\d+) connected with(.*)")
_OWN_DECIMALS = re.compile(r"\] +\d+\.(?:\d|\d{4})- ?\d+\.\d+ sec ")  # iperf3 has two


class _Connection(NamedTuple):
    at: int  # the number of its line
    stream: str
    link: str


def _is_client(text: str) -> bool | None:
    """With -d and -r each end is both, but the server connects only after it has accepted."""
    client, listening = _CLIENT.search(text), _SERVER.findall(text)
    if not client:
        return False if listening else None
    first = _CONNECTION.search(text, 0, client.start())
    return not first or first[2] not in listening


def _connections(source: Source, *, is_client: bool) -> list[_Connection]:
    listening, found = set(_SERVER.findall(source.text)), []
    for at, line in enumerate(source.lines(), 1):
        if connection := _CONNECTION.search(line):
            stream, port, rest = connection.groups()
            is_from_server = (port in listening) == is_client
            link = "down" if is_from_server or "(reverse)" in rest else "up"
            found.append(_Connection(at, stream, link))
    return found


def _check_one_test(source: Source, connections: list[_Connection], lines: list[Line]) -> None:
    links = {each.stream: each.link for each in connections}
    if len(links) < len(connections) and len(set(links.values())) == 1:
        raise source.error(iperf.SEVERAL_TESTS)
    for link in set(links.values()):
        own = [line for line in lines if links.get(line.stream.lstrip("*")) == link]
        begun = [line.at for line in own if line.end > iperf2.STAGGER]
        totals = [line.at for line in own if line.start == 0 and line.end > own[0].end * 1.5]
        last = max(each.at for each in connections if each.link == link)
        if any(at < last for at in (*begun[:1], *totals[:1])):
            raise source.error(iperf.SEVERAL_TESTS, last)


def _read(source: Source) -> Measurement:
    text = source.text
    if re.search(r"Bounce-back|\(bb ", text):
        raise source.error(iperf2.BOUNCEBACK)
    lines = list(iperf_lines.of(source, text, "iperf 2"))
    if not lines and (failure := re.search(r"\w+ failed: .*", text)):
        raise source.error(f"the test failed: {failure[0]}")
    lines = [line for line in lines if not line.is_sum] or lines  # with --sum-only
    is_client = _is_client(text)
    connections = [] if is_client is None else _connections(source, is_client=is_client)
    _check_one_test(source, connections, lines)
    links = {each.stream: each.link for each in connections}
    has_jitter = [bool(iperf_lines.OF_A_UDP_RECEIVER.match(line.rest)) for line in lines]
    is_udp = any(has_jitter) or bool(re.search(r"UDP port|datagrams| pps", text))

    reports = []
    for line, is_udp_receivers in zip(lines, has_jitter, strict=True):
        link = "down" if "*" in line.stream and links else links.get(line.stream)
        is_senders = not is_udp_receivers if is_udp else bool(link) and is_client == (link == "up")
        report = line.report(link, is_senders=is_senders)
        # A UDP client prints the server's total under its own stream's number.
        reports.append(report._replace(stream=(line.stream, is_senders)))
    protocol, tells_side = "UDP" if is_udp else "TCP", is_udp or bool(links)
    return iperf2.measurement(source, "iperf 2's text", protocol, reports, tells_side=tells_side)


def _recognizes(source: Source) -> bool:
    return any(mark.search(source.head) for mark in (_CLIENT, _SERVER, _CONNECTION, _OWN_DECIMALS))


FORMAT = Format("iperf2-text", _recognizes, _read, iperf.DETAILS)
