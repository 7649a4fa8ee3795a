"""A link's RTT and loss, from the output of ping."""

import itertools
import math
import statistics

import numpy as np
from numpy.typing import NDArray

from sattcp.quantities import amounts
from sattcp.quantities.unit_text import counted
from sattcp.traces import trace
from sattcp.traces.readers import ping_log, ping_loop, ping_times
from sattcp.traces.readers.ping_log import Log
from sattcp.traces.source import Format, Measurement, Numbers, Source, held

_PROBES_OF_AN_OUTAGE = 3
_GAPS = ("close", "hold", "outage")
_SHOWN_IN_SECONDS = 9.9995  # four digits of ms end here
_LONGEST_RTT = trace.LIMITS["rtt_ms"][1]


def _check_replies(source: Source, log: Log) -> None:
    if not log.rtts and log.totals and log.totals.received:
        raise source.error("it has only ping's totals. Run ping without -q and -f")
    if not log.rtts:
        errors = f", and {counted(log.errors, 'error')} came back" if log.errors else ""
        raise source.error(f"ping got no reply{errors}, so it measured no link")
    if min(log.rtts.values()) > _LONGEST_RTT:
        raise source.error(f"every reply took over {_LONGEST_RTT / 1e3:g} s, the longest RTT")
    if log.totals:
        outside = max(log.totals.sent - (max(log.named) + 1 - min(log.named)), 0)
        if log.totals.received > len(log.rtts) + outside:
            raise source.error(
                f"ping counted {log.totals.received:,} replies, but it shows {len(log.rtts):,}. "
                "The lines that are missing would pass for losses"
            )


def _probes(log: Log) -> tuple[range, str]:
    """Those that the file tells of. One without a line may be lost, or its line cut off."""
    first, end = min(log.named), max(log.named) + 1
    if log.first_sent is None:
        return range(first, end), ""
    start = min(first, log.first_sent)
    if log.totals and log.totals.received <= len(log.rtts):
        return range(start, max(end, start + log.totals.sent)), ""
    if first == start or (not log.totals and first - start < _PROBES_OF_AN_OUTAGE):
        return range(start, end), ""
    return range(first, end), f"It has no line for a probe before number {first}, and starts there."


def _losses(is_lost: list[bool], least_outage: int) -> tuple[Numbers, str]:
    """A lone loss tells nothing of how long the link was bad, so those become a steady rate."""
    runs = [(lost, len(list(group))) for lost, group in itertools.groupby(is_lost)]
    are_outages = [lost and length >= least_outage for lost, length in runs]
    is_out = np.repeat(are_outages, [length for _, length in runs])
    lone = sum(is_lost) - int(is_out.sum())
    rate = lone / (~is_out).sum()
    parts = []
    if any(are_outages):
        outages = counted(sum(are_outages), "outage")
        parts.append(f"{is_out.sum():,} in runs of {least_outage} or more become {outages}")
    if lone:
        parts.append(f"{lone:,} become a steady {100 * rate:.3g}%")
    remark = f"Of the losses, {', and '.join(parts)}, on the downlink."
    remark += " If those were short outages, which TCP bears better, add :outage=1." if lone else ""
    return np.where(is_out, 1.0, rate), remark


def _check_size(source: Source, count: int) -> None:
    if count > trace.MAX_ROWS:
        raise source.error(f"it has {count:,} probes, and a trace may have {trace.MAX_ROWS:,} rows")


def _gaps(times: Numbers) -> NDArray[np.bool_]:
    """Whether each step is one."""
    steps = np.diff(times)
    return steps > ping_times.least_gap(statistics.median_low(steps.tolist() or [0]))


def _told(times: Numbers, is_gap: NDArray[np.bool_]) -> str:
    steps = np.where(is_gap, np.diff(times), 0)
    which = "of" if is_gap.sum() == 1 else "the longest of"
    return (
        f"{counted(int(is_gap.sum()), 'gap')}, {which} {steps.max():,.0f} s "
        f"after {times[steps.argmax()]:,.0f} s"
    )


def _with_gaps(source: Source, found: Measurement, is_gap: NDArray[np.bool_]) -> Measurement:
    if not is_gap.any():
        return found
    times, columns, length = found.times, found.columns, found.length
    step, told = length - times[-1], f"It has {_told(times, is_gap)}"
    choice = source.choice("gaps", _GAPS)
    if choice == "close":
        cut = np.concatenate([[0], np.cumsum(np.where(is_gap, np.diff(times) - step, 0))])
        times, length, remark = times - cut, length - cut[-1], f"{told}, cut out."
    elif choice == "outage":
        at = np.flatnonzero(is_gap)
        rtts, loss = columns["rtt_ms"], columns.get("loss", np.zeros(len(times)))
        columns = {"rtt_ms": np.insert(rtts, at + 1, rtts[at]), "loss": np.insert(loss, at + 1, 1)}
        times, remark = np.insert(times, at + 1, times[at] + step), f"{told}, where all is lost."
    else:
        remark = f"{told}, where the last values hold; :gaps=close cuts that out."
    return Measurement(found.what, times, columns, length, [*found.remarks, remark])


def _read_loop(source: Source) -> Measurement:
    loop = ping_loop.read(source)
    _check_size(source, len(loop.times))
    _check_replies(source, Log(rtts={0: float(np.nanmin(loop.rtts))}))
    is_gap, remarks = _gaps(loop.times), ["It is a loop of ping -c 1."]
    is_lost = np.isnan(loop.rtts)
    is_gap &= ~((is_lost[:-1] | is_lost[1:]) & (np.diff(loop.times) <= _LONGEST_RTT / 1e3))  # waits
    if not loop.shows_losses:
        # A turn takes its RTT too, and dates in whole seconds are up to one off.
        steps = np.diff(loop.times)
        slack = np.maximum(loop.rtts[:-1], loop.rtts[1:]) / 1e3 + loop.resolution
        is_gap = steps > 1.5 * statistics.median_low(steps.tolist()) + slack
        if is_gap.any() and not source.choice("gaps", _GAPS):
            raise source.error(
                f"it shows only replies, with {_told(loop.times, is_gap)}. If probes were lost "
                "there, add :gaps=outage; if the loop paused, :gaps=close or :gaps=hold"
            )
        remarks.append("It shows only replies, so a lone loss may have left no sign.")
    return _measurement(source, Log(), loop.times, loop.rtts, is_gap, remarks)


def _read(source: Source) -> Measurement:
    source.choice("gaps", _GAPS)
    if ping_loop.recognizes(source):
        return _read_loop(source)
    log = ping_log.read(source)
    _check_replies(source, log)
    numbers, cut = _probes(log)
    _check_size(source, numbers.stop - numbers.start)
    times, assumed = ping_times.of(source, log, np.array(numbers, float))
    rtts = np.array([log.rtts.get(number, math.nan) for number in numbers])
    remarks = [each for each in (cut, assumed) if each]
    return _measurement(source, log, times, rtts, _gaps(times), remarks)


def _measurement(
    source: Source,
    log: Log,
    times: Numbers,
    rtts: Numbers,
    is_gap: NDArray[np.bool_],
    remarks: list[str],
) -> Measurement:
    count, steps = len(times), np.diff(times)[~is_gap & ~_gaps(times)]
    step = float(steps.mean()) if steps.sum() > 0 else ping_times.USUAL_INTERVAL
    unanswered = int(np.isnan(rtts)[::-1].argmin())
    if late := int((rtts > _LONGEST_RTT).sum()):
        rtts[rtts > _LONGEST_RTT] = math.nan
        remarks.append(f"An RTT over {_LONGEST_RTT / 1e3:g} s, in {late:,} of them, is a loss.")
    # ping counts as lost what was still on its way when it was stopped.
    if unanswered:
        in_flight = min(unanswered, math.ceil(np.nanmax(rtts) / 1e3 / step))
        times, rtts = times[: count - in_flight], rtts[: count - in_flight]
        remarks.append(f"Its last {in_flight:,} may have been on their way, and do not count.")

    lost = int(np.isnan(rtts).sum())
    apart = f"{1e3 * step:.4g} ms" if step < _SHOWN_IN_SECONDS else f"{step:,.0f} s"
    what = f"ping, {counted(len(rtts), 'probe')} {apart} apart, {lost:,} lost"
    what += f", {counted(log.duplicates, 'duplicate')}" if log.duplicates else ""
    what += f", {counted(log.errors, 'error')}" if log.errors else ""
    columns = {"rtt_ms": held(rtts)}
    if lost:
        least = source.detail("outage", amounts.whole(1, trace.MAX_ROWS), _PROBES_OF_AN_OUTAGE)
        columns["loss"], remark = _losses(np.isnan(rtts).tolist(), least)
        remarks.append(remark)
    # ping rounds an RTT to three digits, which can put a probe before the last.
    times = np.maximum.accumulate(times)
    found = Measurement(what, times, columns, times[-1] + step, remarks)
    return _with_gaps(source, found, is_gap[: len(times) - 1])


FORMAT = Format("ping", ping_log.recognizes, _read, ["interval", "outage", "gaps"])
