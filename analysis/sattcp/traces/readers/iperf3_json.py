"""The output of iperf3 with --json or --json-stream."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from sattcp.traces.readers import iperf, iperf3_text
from sattcp.traces.source import Format, Measurement, Source

_OPENING = re.compile(r"^[ \t]*\{", re.M)  # warnings may stand before it
_DATED_OPENING = re.compile(r'^([^\n{"]{1,80}\s)\{(?=[ \t]*$|\s*"(?:event|start)")', re.M)


class _Stream(msgspec.Struct):
    socket: int
    start: float
    end: float
    bits_per_second: float
    bytes: float | None = None
    omitted: bool = False
    sender: bool | None = None


class _Interval(msgspec.Struct):
    streams: list[_Stream]


class _Settings(msgspec.Struct):
    protocol: str
    reverse: bool | float = False


class _Start(msgspec.Struct):
    test_start: _Settings
    connecting_to: Any = None


class _Test(msgspec.Struct):
    start: _Start
    intervals: list[_Interval]
    server_output_json: "_Test | None" = None
    server_output_text: str = ""


def _recognizes(source: Source) -> bool:
    marks = ('"connected"', '"bits_per_second"', '"intervals"')
    return any(mark in source.head for mark in marks) and bool(
        _OPENING.search(_undated(source.head))
    )


def _undated(text: str) -> str:
    """Each line loses as many words as stand before the first brace."""
    dated = _DATED_OPENING.search(text)
    if not dated or dated.end() - 1 != text.find("{") or not re.search(r"\d", dated[1]):
        return text
    return re.sub(rf"^(?:[ \t]*\S+(?!\S)){{{len(dated[1].split())}}}", "", text, flags=re.M)


def _documents(source: Source) -> Iterator[Any]:
    text, end = _undated(source.text), 0
    while opening := _OPENING.search(text, end):
        try:
            document, end = json.JSONDecoder().raw_decode(text, opening.end() - 1)
        except json.JSONDecodeError as error:
            cause = f"its JSON is damaged or cut short: {error.msg}"
            raise source.error(cause, error.lineno) from error
        yield document


def _test(source: Source) -> Any:
    documents = list(_documents(source))
    events = [each for each in documents if "event" in each]
    tests = [each for each in events if each["event"] == "start"] if events else documents
    tests = [each for each in tests if events or each.get("intervals")] or tests[:1]
    if len(tests) > 1:
        raise source.error(f"it holds {len(tests)} tests; keep one in a file")
    if not events:
        return tests[0]
    during = (each["data"] for each in events if each["event"] != "end")
    intervals = [data for data in during if isinstance(data, dict) and "streams" in data]
    return {each["event"]: each["data"] for each in events} | {"intervals": intervals}


def _reports(test: _Test) -> Iterator[iperf.Report]:
    is_client = test.start.connecting_to is not None
    usual_side = is_client != bool(test.start.test_start.reverse)
    for interval in test.intervals:
        for each in interval.streams:
            if not each.omitted:
                is_senders = usual_side if each.sender is None else each.sender
                link = iperf.link_of(is_client=is_client, is_senders=is_senders)
                bits = each.bytes and 8 * each.bytes
                yield iperf.Report(
                    each.socket, each.start, each.end, each.bits_per_second, bits, link, is_senders
                )


def _read(source: Source) -> Measurement:
    try:
        found = _test(source)
        if found.get("error") and not found.get("intervals"):
            raise source.error(f"the test failed: {found['error']}")
        # Not strictly, since a tool that passes JSON on may turn numbers into text.
        test = msgspec.convert(found, _Test, strict=False)
    except (LookupError, TypeError, msgspec.ValidationError, RecursionError) as error:
        raise source.error(f"it is JSON, but not as iperf3 writes it: {error}") from error
    reports = list(_reports(test))
    if test.server_output_json:
        reports += _reports(test.server_output_json)
    else:
        reports += iperf3_text.reports(source, test.server_output_text)
    protocol = test.start.test_start.protocol.strip().upper()
    return iperf.measurement(source, "iperf3's JSON", protocol, reports)


FORMAT = Format("iperf3-json", _recognizes, _read, iperf.DETAILS)
