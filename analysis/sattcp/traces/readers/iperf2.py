"""What the text and the CSV of iperf 2 share: totals that look like intervals, and ragged ends."""

import dataclasses
import math
import statistics

from sattcp.traces.readers import iperf
from sattcp.traces.readers.iperf import Report
from sattcp.traces.source import Measurement, Source

BOUNCEBACK = "a test with --bounceback sends little, and shows no capacity"
# Streams of one test start within this many seconds of each other.
STAGGER = 5


def _without_total(source: Source, stream: list[Report]) -> list[Report]:
    for at in range(1, len(stream)):
        if stream[at].start == 0 and stream[at - 1].end > 0:
            if any(each.end != stream[at].end for each in stream[at:]):
                raise source.error(iperf.SEVERAL_TESTS)
            return stream[:at]
    return stream


def _while_sending(stream: list[Report], protocol: str, *, may_be_senders: bool) -> list[Report]:
    """A TCP sender reports on while its buffer drains, and a UDP receiver until it times out."""
    if protocol == "UDP":
        last = max((at for at, each in enumerate(stream) if each.rate), default=0)
        return stream[: max(last, 1)] if last + 1 < len(stream) else stream
    usual = statistics.median(each.end - each.start for each in stream[:-1] or stream)
    is_ragged = not math.isclose(stream[-1].end - stream[-1].start, usual, rel_tol=0.005)
    return stream[:-1] if is_ragged and (may_be_senders or stream[-1].is_senders) else stream


def measurement(
    source: Source, name: str, protocol: str, reports: list[Report], *, tells_side: bool
) -> Measurement:
    kept, remarks = [], []
    for stream in iperf.by_stream(reports):
        whole = _without_total(source, stream)
        kept += (part := _while_sending(whole, protocol, may_be_senders=not tells_side))
        if protocol == "UDP" and len(part) < len(whole):
            remarks = ["The silence at its end is left out: the sender may have stopped."]
    found = iperf.measurement(source, name, protocol, kept)
    doubts = [] if tells_side else ["It is taken as a TCP receiver's, which the file does not say."]
    return dataclasses.replace(found, remarks=[*doubts, *found.remarks, *remarks])
