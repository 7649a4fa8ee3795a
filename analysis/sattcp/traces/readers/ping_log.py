"""The lines of ping: iputils in any of its languages, BusyBox, inetutils, macOS and the BSDs.

Words differ among those, and a shell may put a date around them, so lines are told by their shape.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sattcp.traces.readers.ping_dates import Clock, decimal
from sattcp.traces.source import Source

_MILLISECONDS = r" ?(?:ms|mts|мс|毫秒|ミリ秒|მწმ)"
_NUMBER_NAMES = r"icmp?_(?:seq|req|sql)|pořadí"
_END_OF_ADDRESS = r"(?:\d\.\d+|:[\da-f]*)(?:%\S+)?\)"
HEADER = re.compile(rf"\b(?:PING6?|ПІНГ)[ (].{{0,300}}(?:{_END_OF_ADDRESS}|data bytes|-->)")
_COUNTS_FROM_0 = re.compile(r"\): \d+ data bytes|-->")
NUMBER = re.compile(rf"(?:{_NUMBER_NAMES}|\bseq) ?[= ](\d{{1,10}})")
_ONLY_IN_PING = re.compile(rf"(?:{_NUMBER_NAMES}) ?[= ]\d|\d bytes from .{{0,300}}seq=\d")
_RTT = re.compile(rf"[=<] ?(\d+(?:[.,]\d+)?){_MILLISECONDS}")
_ERROR = re.compile(r"\d\.\d+\.\d+\.\d|::|From ")
_WORDS = r"[^\d,\uff0c]*"
_COUNT = r"(?<!\d)(\d{1,12})"
_AND = rf"{_WORDS}[,\uff0c]\s+{_WORDS}"
TOTALS = re.compile(
    rf"{_COUNT}{_AND}{_COUNT}{_AND}(?:(?<=\+)\d+{_AND})*(?:[\d.,]+ ?%|(?<=%)\d|\d+{_MILLISECONDS})"
)
_DURATION = re.compile(rf"[,\uff0c]\s+{_WORDS}{_COUNT}{_MILLISECONDS}")
_SIZE = re.compile(r"(?:(?<!\d)\d{2,5}|64) [^\W\d]")  # a reply starts with it
_MARKS = re.compile(r"[(\uff08][^\d()]*[)\uff09]|\a")  # as (DUP!), and the bell of -a
_SEQUENCE_SPACE = 2**16
_REPLIES_FOR_A_PACE = 100
_MOST_OVERTAKEN = 100
_LONGEST_LINE = 1000
_SECOND_RUN = "a second run of ping starts here; keep one in a file"


class Totals(NamedTuple):
    """From ping's last lines."""

    sent: int
    received: int
    seconds: float | None  # from the first probe to the last


@dataclass
class Log:
    """By sequence number, counted on where ping's wraps around."""

    rtts: dict[int, float] = field(default_factory=dict)  # in ms, of the first reply
    arrivals: dict[int, float] = field(default_factory=dict)  # in s
    has_own_times: bool = False  # those of -D, and not a shell's dates
    unread: dict[str, int] = field(default_factory=dict)  # texts around replies, and their lines
    named: list[int] = field(default_factory=list)  # by any line
    first_sent: int | None = None  # as the header implies
    totals: Totals | None = None
    duplicates: int = 0
    errors: int = 0


class Reply(NamedTuple):
    number: re.Match[str]
    rtt: re.Match[str]

    @property
    def replier(self) -> str:
        return "".join(self.number.string[: self.number.start()].split()[-1:])

    @property
    def is_marked(self) -> bool:
        return any(bracket in self.rtt.string[self.rtt.end() :][:2] for bracket in "(\uff08")

    @property
    def around(self) -> str:
        """What a shell or -D has put before and after it."""
        line = self.number.string
        starts = [size.start() for size in _SIZE.finditer(line, 0, self.number.start())]
        before = line[: starts[-1] if starts else self.number.start()]
        return f"{before} {_MARKS.sub('', line[self.rtt.end() :])}".strip()


def reply(line: str) -> Reply | None:
    number = NUMBER.search(line)
    rtt = number and _RTT.search(line, number.end())
    return Reply(number, rtt) if number and rtt else None


def lines(source: Source) -> list[str]:
    return [line[:_LONGEST_LINE].strip() for line in source.text.rstrip().split("\n")]


def recognizes(source: Source) -> object:
    return HEADER.search(source.head) or _ONLY_IN_PING.search(source.head)


def read(source: Source) -> Log:
    reader = _Reader(source)
    every = lines(source)
    for number, line in enumerate(every, 1):
        reader.take(line, number, may_be_cut=number == len(every))
    return reader.finished()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.log = Log()
        self.repliers: dict[int, str] = {}
        self.without_rtt: tuple[str, int] | None = None
        self.clock = Clock()

    def take(self, line: str, at: int, *, may_be_cut: bool) -> None:
        log, number = self.log, NUMBER.search(line)
        if found := reply(line):
            self._reply(line, at, found)
        elif HEADER.search(line):
            if log.first_sent is not None or log.named:
                raise self.source.error(_SECOND_RUN, at)
            log.first_sent = 0 if _COUNTS_FROM_0.search(line) else 1
        elif _is_like_a_reply(line, has_number=bool(number)):
            self.without_rtt = self.without_rtt or (None if may_be_cut else (line, at))
        elif number:
            log.errors += bool(_ERROR.search(line[: number.start()]))
            if not may_be_cut or self.source.text.endswith("\n"):
                now = self.clock.time(line, is_whole_line=True)
                log.named.append(self._unwrapped(int(number[1]), now))
        elif "bytes from" in line:
            log.errors += 1
        elif totals := TOTALS.search(line):
            if log.totals:
                raise self.source.error("a second run of ping ends here; keep one in a file", at)
            duration = _DURATION.search(line, totals.end(2))
            seconds = int(duration[1]) / 1e3 if duration else None
            log.totals = Totals(int(totals[1]), int(totals[2]), seconds)

    def finished(self) -> Log:
        if self.without_rtt:
            line, at = self.without_rtt
            why = "" if self.log.rtts else ". ping times no probe of under 16 bytes: raise its -s"
            raise self.source.error(f"{line[:100]!r} is no reply with an RTT{why}", at)
        self.log.has_own_times = self.clock.is_pings_own
        return self.log

    def _reply(self, line: str, at: int, found: Reply) -> None:
        log, around, replier = self.log, found.around, found.replier
        now = self.clock.time(around)
        if now is None and len(log.unread) < 2 and re.search(r"\w", around):
            log.unread.setdefault(around, at)
        number = self._unwrapped(int(found.number[1]), now)
        if self._starts_again(number, replier) and not found.is_marked:
            raise self.source.error(_SECOND_RUN, at)
        log.named.append(number)
        if "CHECKSUM" in line:
            log.errors += 1
        elif number in log.rtts:
            log.duplicates += 1
        else:
            log.rtts[number], self.repliers[number] = decimal(found.rtt[1]), replier
            if now is not None:
                log.arrivals[number] = now

    def _starts_again(self, number: int, replier: str) -> bool:
        """For logs without headers. ping marks a duplicate, unless another host has sent it."""
        named = self.log.named
        is_first = self.log.first_sent is None and number % _SEQUENCE_SPACE <= 1
        is_leap = bool(named) and abs(number - named[-1]) > _MOST_OVERTAKEN
        return (is_first and is_leap) or self.repliers.get(number) == replier

    def _unwrapped(self, number: int, now: float | None) -> int:
        if not self.log.named:
            return number
        return number + _SEQUENCE_SPACE * round((self._expected(now) - number) / _SEQUENCE_SPACE)

    def _expected(self, now: float | None) -> float:
        """Only the clock tells how often the numbers wrapped in a long silence."""
        arrivals = self.log.arrivals
        if now is None or len(arrivals) < _REPLIES_FOR_A_PACE:
            return self.log.named[-1]
        first, start = next(iter(arrivals.items()))
        last, end = next(reversed(arrivals.items()))
        has_pace = now > end > start + 1
        return last + (now - end) * (last - first) / (end - start) if has_pace else last


def _is_like_a_reply(line: str, *, has_number: bool) -> bool:
    """An ICMP error comes as `bytes from` too on the BSDs, with its cause after a colon."""
    if has_number:
        return bool(re.search(r"ttl ?=|hlim=|bytes from", line, re.I))
    return "bytes from" in line and not re.search(r"bytes from .*: [A-Z]", line)
