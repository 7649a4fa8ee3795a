"""Says why a file that no format recognizes is not read."""

import contextlib
import re
import zlib

from sattcp.errors import SattcpError
from sattcp.traces.readers import integers
from sattcp.traces.source import Source

USAGE = (
    "a Starlink dish's throughputs are what was used, not what the link could carry. Its latency "
    "can be replayed, as in :time_s=timestamp:rtt_ms=popPingLatencyMs"
)
_USAGE_COLUMN = r"(?:down|up)link_?throughput_?bps"
_NAMING = (
    "name its columns with their units, by header or by number, as in "
    "{}:time_ms=1:down_kbps=rate:rtt_ms=3. Or name its format, as in :format=hypatia. "
    "`sattcp trace --help` has more"
)
_NOT_READ = "which is not read. Save its figures as a table, and name the columns"
_FLENT = "it is a data file of Flent, which is not read. Make a table of it with `flent -f csv`"
_OFTEN_PACKED = {
    r'"irtt": ?"|"round_trips"|seq=\d+ rtt=\S+ rd=': f"it is from irtt, {_NOT_READ}",
    r'"(x_values|FLENT_VERSION|DATA_FILENAME|STEP_SIZE)":': _FLENT,
}
_GZIP = b"\x1f\x8b"
_CAPTURE = "it is a packet capture (pcap), which is not read. Give a log of ping or iperf"
_WORKBOOK = "it is a spreadsheet's workbook or a ZIP archive: save the sheet as CSV, or unpack it"
_BY_FIRST_BYTES = {
    **dict.fromkeys(map(bytes.fromhex, ["d4c3b2a1", "a1b2c3d4", "4d3cb2a1", "a1b23c4d"]), _CAPTURE),
    b"\n\r\r\n": _CAPTURE,
    b"PK\x03\x04": _WORKBOOK,
    b"\xd0\xcf\x11\xe0": _WORKBOOK,
    _GZIP: "it is packed with gzip: unpack it",
    b"BZh9": "it is packed with bzip2: unpack it",
    b"\xfd7zXZ": "it is packed with xz: unpack it",
    b"\x28\xb5\x2f\xfd": "it is packed with zstd: unpack it",
}
_BYTES_TO_TELL_BY = 50_000
_KNOWN = {
    r"^version \d\s+run ": "it is a result file of OMNeT++, which is no measurement of a link",
    r"^\[(General|Config .*)\]": "it is an ini file, not a link's measurement. See `sattcp run`",
    _USAGE_COLUMN: USAGE,
    r"Pinging .* bytes of data:|[=<]\d+ ?ms TTL=\d|[\da-f]: \w+[=<]\d+ ?ms\s*$": (
        "it is from the ping of Windows, which is not read. Use that of WSL, with -D"
    ),
    r'"seq": ?\d+, ?"ttl"|"transmitted": ?\d': "it is ping's JSON. Run ping with -D, without -j",
    r" : \[\d+\], (\d+ bytes|timed out)": f"it is from fping, {_NOT_READ}",
    r"nuttcp-[rt]:| MB / +[\d.]+ sec = ": f"it is from nuttcp, {_NOT_READ}",
    r"\bMEAN_MOTION\b": (
        "it holds orbits as OMM, which is not read. Give TLEs, as with CelesTrak's FORMAT=tle"
    ),
    **_OFTEN_PACKED,
    r"^# mahimahi mm-link": "it is a log of Mahimahi's mm-link. Give the trace that it replayed",
    r"\A\s*[{\[]\s*[\"{]": "it is JSON, but not iperf3's. Save its figures as a table",
}


def usage_columns(source: Source) -> list[str]:
    return [name.lower() for name in re.findall(_USAGE_COLUMN, source.head, re.I)]


def first_row(source: Source) -> str:
    line = source.head.strip().partition("\n")[0]
    return f"It starts with {line[:200]!r}"


def refuse_without_text(source: Source) -> None:
    with source.file.open("rb") as stream:
        head = stream.read(_BYTES_TO_TELL_BY)
    if head.startswith(_GZIP):
        with contextlib.suppress(zlib.error):
            inside = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head, _BYTES_TO_TELL_BY)
            for pattern, cause in _OFTEN_PACKED.items():
                if re.search(pattern.encode(), inside):
                    raise source.error(cause)
    for start, cause in _BY_FIRST_BYTES.items():
        if head.startswith(start):
            raise source.error(_FLENT if ".flent" in source.file.suffixes else cause)
    if not source.text or source.text.isspace():
        raise source.error("it is empty")


def refusal(source: Source) -> SattcpError:
    for pattern, cause in _KNOWN.items():
        if re.search(pattern, source.head, re.M | re.I):
            return source.error(cause)
    if failure := re.search(r"\bping6?: (?!Warning|WARNING)(.{1,100})", source.head):
        return source.error(f"ping failed: {failure[1]}")
    if integers.are_in(source):
        return source.error(
            "its one column is not Mahimahi's times, which start near 0 and never fall, and does "
            "not say what it is. For LeoReplayer's delays, give its Mahimahi trace too, or add "
            ":format=leoreplayer. For other figures, name them, as in :rtt_ms=1:interval=1s"
        )
    return source.error(
        f"it is in no known format, and has no header with time_s. {first_row(source)}. "
        f"If it is a table of a link over time, {_NAMING.format(source.file.name)}"
    )
