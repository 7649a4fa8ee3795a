"""When each of ping's probes was sent."""

import numpy as np

from sattcp.model.measurements.ping_log import Log
from sattcp.model.measurements.source import SPAN, Numbers, Source

USUAL_INTERVAL = 1.0
_SHORTEST_INTERVAL = 0.001
_LONGEST_STEP_BACK = 1.0
_WAY_OUT = "give ping's -i, as in :interval=1s"


def of(source: Source, log: Log, numbers: Numbers) -> tuple[Numbers, str]:
    """From the first of `numbers`; and what they rest on, if that is in doubt."""
    counts = numbers - numbers[0]
    if interval := source.detail("interval", SPAN):
        return counts * interval, ""
    answered = np.array(sorted(log.arrivals))
    arrivals = np.array([log.arrivals[each] for each in answered.tolist()])
    rtts = np.array([log.rtts[each] for each in answered.tolist()]) / 1e3
    sent = arrivals - arrivals[:1] - rtts
    is_dated = len(answered) > 1
    is_rising = is_dated and np.diff(list(log.arrivals.values())).min() >= 0
    if (is_dated and log.has_own_times) or (is_rising and _are_exact(answered, arrivals, sent)):
        return _interpolated(source, answered, sent, numbers), ""
    if log.totals and log.totals.seconds and log.totals.sent > 1:
        return counts * log.totals.seconds / (log.totals.sent - 1), ""
    if is_rising and (interval := _fitted_interval(answered, sent, arrivals)):
        remark = "The interval is fitted to its dates; if you know ping's -i, add :interval=."
        return counts * interval, remark
    if is_dated:
        raise source.error(
            "its dates do not keep pace with its probes, as when a pipe holds lines back or the "
            f"clock is set. To do without them, {_WAY_OUT}"
        )
    remark = "It has no times, so ping's default of 1 s is taken; after -i, add :interval=."
    return counts * USUAL_INTERVAL, remark


def _are_exact(answered: Numbers, arrivals: Numbers, sent: Numbers) -> bool:
    """A shell's dates may have whole seconds only, or come in bursts from a pipe's buffer."""
    usual = np.median(np.diff(arrivals) / np.diff(answered))
    mean = (arrivals[-1] - arrivals[0]) / (answered[-1] - answered[0])
    is_steady = usual >= max(mean / 2, _SHORTEST_INTERVAL) and mean >= usual / 2
    return bool((arrivals % 1).any() and is_steady and np.diff(sent).min() >= -_LONGEST_STEP_BACK)


def _interpolated(source: Source, answered: Numbers, sent: Numbers, numbers: Numbers) -> Numbers:
    if (steps := np.diff(sent)).min() < -_LONGEST_STEP_BACK:
        cause = f"the clock steps back after icmp_seq={answered[steps.argmin()]}"
        raise source.error(f"{cause}. To do without it, {_WAY_OUT}")
    usual = np.median(steps / np.diff(answered))
    beyond = numbers - np.clip(numbers, answered[0], answered[-1])
    times = np.interp(numbers, answered, sent) + usual * beyond
    return np.asarray(times - times[0])


def _fitted_interval(answered: Numbers, sent: Numbers, arrivals: Numbers) -> float | None:
    counts = answered - answered[0]
    interval, start = np.polyfit(counts, sent, 1)
    # Whole seconds are up to one off, and ping's pace drifts a little.
    is_even = abs(sent - start - interval * counts).max() <= 2 + interval * counts[-1] / 100
    is_moving = min(interval, np.ptp(arrivals) / counts[-1]) >= _SHORTEST_INTERVAL
    return float(interval) if is_even and is_moving else None
