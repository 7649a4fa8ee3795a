"""A shell's loop around `ping -c 1`. All its probes have one number, so dates place them."""

import math
import re
from dataclasses import dataclass

import numpy as np

from sattcp.traces.readers import ping_log
from sattcp.traces.readers.ping_dates import Clock, decimal
from sattcp.traces.source import SPAN, Numbers, Source

_STATISTICS = re.compile(r"--- .* ---|= [\d.,]+/[\d.,]+/")
_WAY_OUT = "give the time from one probe to the next, as in :interval=1s"


@dataclass
class _Probe:
    at: int  # the number of its first line
    time: float | None
    rtt: float = math.nan
    has_outcome: bool = False


@dataclass
class Loop:
    times: Numbers
    rtts: Numbers  # in ms; NaN if lost
    shows_losses: bool  # grep may have left only the replies
    resolution: float  # of its dates, in s


def recognizes(source: Source) -> bool:
    numbers, repliers = set(), []
    for line in ping_log.lines(source):
        if (reply := ping_log.reply(line)) and not reply.is_marked:
            numbers.add(int(reply.number[1]))
            repliers.append(reply.replier)
            if numbers not in ({0}, {1}):
                return False
    runs = sum(bool(ping_log.HEADER.search(line)) for line in ping_log.lines(source))
    return len(set(repliers)) < len(repliers) or (bool(repliers) and runs > 1)


def _probes(source: Source) -> tuple[list[_Probe], bool]:
    """And whether a lost one would have left a line."""
    lines, clock = ping_log.lines(source), Clock()
    has_headers = any(map(ping_log.HEADER.search, lines))
    has_totals = any(map(ping_log.TOTALS.search, lines))
    probes: list[_Probe] = []
    is_open = has_own_date = False
    date_above = None
    for at, line in enumerate(lines, 1):
        reply, header = ping_log.reply(line), ping_log.HEADER.search(line)
        totals = ping_log.TOTALS.search(line)
        totals = totals if header or not reply else None
        if totals and int(totals[1]) > 1:
            raise source.error("a run of several probes ends here, among runs of one", at)
        if header and (reply or totals):  # joined by echo $(ping ...)
            rtt = decimal(reply.rtt[1]) if reply else math.nan
            probes.append(_Probe(at, clock.time(line[: header.start()].strip()), rtt))
            is_open = False
            continue
        if reply.is_marked if reply else _STATISTICS.search(line) and not totals:
            continue
        is_bare = not (reply or header or totals or ping_log.NUMBER.search(line))
        text = reply.around if reply else line[: header.start()] if header else line
        now = clock.time(text.strip(), is_whole_line=not (reply or header or is_bare))
        has_own_date |= bool(reply) and now is not None
        is_unsent = is_bare and "connect: " in line
        if header or (is_unsent and (has_headers or not is_open)):
            probes.append(_Probe(at, date_above if now is None else now))
            is_open, date_above = bool(header), None
        elif is_bare and (has_headers or (has_totals and has_own_date)):
            date_above = date_above if now is None else now
        elif is_bare and now is not None:
            probes.append(_Probe(at, now))
            is_open = True
        elif not is_bare:
            is_new = not has_headers and not totals and is_open
            is_new = is_new and (probes[-1].has_outcome or now is not None)
            if is_new or not is_open:
                probes.append(_Probe(at, now))
            probe, is_open = probes[-1], not totals
            if totals and int(totals[2]) and math.isnan(probe.rtt):
                raise source.error("ping counted a reply here, but it shows none", at)
            if reply and math.isnan(probe.rtt):
                probe.rtt = decimal(reply.rtt[1])
                probe.time = probe.time if now is None else now
            probe.has_outcome = True
    has_bare_dates = not has_own_date and any(each.time is not None for each in probes)
    return probes, has_headers or has_totals or has_bare_dates


def _times(source: Source, probes: list[_Probe]) -> Numbers:
    counts = np.arange(len(probes), dtype=float)
    if interval := source.detail("interval", SPAN):
        return np.asarray(counts * interval)
    dated = [at for at, probe in enumerate(probes) if probe.time is not None]
    dates = np.array([probes[at].time for at in dated], float)
    if len(dates) < 2 or not np.ptp(dates):
        raise source.error(
            "a second run of ping starts here, as in a loop of ping -c 1, and no date that is "
            f"understood tells when. Date each line with `date +%s.%N`, or {_WAY_OUT}",
            probes[min(1, len(probes) - 1)].at,
        )
    if (steps := np.diff(dates)).min() < 0:
        at = probes[dated[steps.argmin() + 1]].at
        raise source.error(f"the clock steps back. To do without it, {_WAY_OUT}", at)
    if not (dates % 1).any():  # those of one second share it evenly
        _, firsts, sizes = np.unique(dates, return_index=True, return_counts=True)
        dates += (np.arange(len(dates)) - np.repeat(firsts, sizes)) / np.repeat(sizes, sizes)
    beyond = counts - np.clip(counts, dated[0], dated[-1])
    usual = np.median(np.diff(dates) / np.diff(dated))
    times = np.interp(counts, dated, dates - dates[0]) + usual * beyond
    return np.asarray(times - times[0])


def read(source: Source) -> Loop:
    probes, shows_losses = _probes(source)
    rtts = np.array([probe.rtt for probe in probes])
    shows_losses |= bool(np.isnan(rtts).any())
    resolution = 0 if any((probe.time or 0) % 1 for probe in probes) else 1
    return Loop(_times(source, probes), rtts, shows_losses, resolution)
