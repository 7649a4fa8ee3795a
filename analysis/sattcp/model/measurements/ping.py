"""A link's RTT and loss, from the output of ping."""

import itertools
import math

import numpy as np

from sattcp.model import amounts, trace
from sattcp.model.measurements import ping_log, ping_times
from sattcp.model.measurements.ping_log import Log
from sattcp.model.measurements.source import Format, Measurement, Numbers, Source, counted, held

_PROBES_OF_AN_OUTAGE = 3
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


def _read(source: Source) -> Measurement:
    log = ping_log.read(source)
    _check_replies(source, log)
    numbers, cut = _probes(log)
    if (count := numbers.stop - numbers.start) > trace.MAX_ROWS:
        raise source.error(f"it has {count:,} probes, and a trace may have {trace.MAX_ROWS:,} rows")
    times, assumed = ping_times.of(source, log, np.array(numbers, float))
    step = times[-1] / (count - 1) if times[-1] > 0 else ping_times.USUAL_INTERVAL
    remarks = [each for each in (cut, assumed) if each]

    rtts = np.array([log.rtts.get(number, math.nan) for number in numbers])
    if late := int((rtts > _LONGEST_RTT).sum()):
        rtts[rtts > _LONGEST_RTT] = math.nan
        remarks.append(f"An RTT over {_LONGEST_RTT / 1e3:g} s, in {late:,} of them, is a loss.")
    # ping counts as lost what was still on its way when it was stopped.
    if unanswered := numbers[-1] - max(log.rtts):
        in_flight = min(unanswered, math.ceil(np.nanmax(rtts) / 1e3 / step))
        times, rtts = times[: count - in_flight], rtts[: count - in_flight]
        remarks.append(f"Its last {in_flight:,} may have been on their way, and do not count.")

    lost = int(np.isnan(rtts).sum())
    what = f"ping, {counted(len(rtts), 'probe')} {1e3 * step:.4g} ms apart, {lost:,} lost"
    what += f", {counted(log.duplicates, 'duplicate')}" if log.duplicates else ""
    what += f", {counted(log.errors, 'error')}" if log.errors else ""
    columns = {"rtt_ms": held(rtts)}
    if lost:
        least = source.detail("outage", amounts.whole(1, trace.MAX_ROWS), _PROBES_OF_AN_OUTAGE)
        columns["loss"], remark = _losses(np.isnan(rtts).tolist(), least)
        remarks.append(remark)
    # ping rounds an RTT to three digits, which can put a probe before the last.
    times = np.maximum.accumulate(times)
    return Measurement(what, times, columns, times[-1] + step, remarks)


FORMAT = Format("ping", ping_log.recognizes, _read, ["interval", "outage"])
