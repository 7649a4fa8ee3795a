"""What the reader of a table must know."""

import functools
import statistics
from collections.abc import Callable, Mapping, Sequence

from sattcp.analysis import overview
from sattcp.measures import intervals, metrics, percentiles
from sattcp.results.run_values import RunValues, by_point, values_of

_MOST_PLACES = 4
_FULL = 0.9  # a utilization at which a larger window would only lengthen the queue
_REMEDIES = {
    "send_buffer_limited": ("send buffer", "Raise the sender's tcp_wmem, as --hosts tuned does."),
    "receive_window_limited": (
        "receive window",
        "If the question or study sets a window, that is the limit. Otherwise Linux opens it "
        "gradually from 64 KB, up to a tcp_rmem that --hosts tuned lifts.",
    ),
}
Units = Mapping[str, str] | None


def _places(
    runs: Sequence[RunValues], describe: Callable[[list[RunValues]], str], units: Units
) -> list[str]:
    """What `describe` says of each point, if anything, and where that is."""
    groups = by_point(runs)
    conditions = overview.Conditions(groups, units)
    said = ((describe(group), conditions.place(point)) for point, group in groups.items())
    return [what + (f" at {where}" if where else "") for what, where in said if what]


def unfinished(runs: Sequence[RunValues], units: Units = None) -> str:
    """A sentence about the runs that did not finish, or nothing."""

    def describe(group: list[RunValues]) -> str:
        count = values_of("finished", group).count(0)
        return f"{count} of {len(group)}" if count else ""

    places = _places(runs, describe, units)
    if len(places) > _MOST_PLACES:
        places = [f"{values_of('finished', runs).count(0)} runs at {len(places)} points"]
    return f"Unfinished, and so without a time: {'; '.join(places)}." if places else ""


def spurious(runs: Sequence[RunValues], units: Units = None) -> str:
    """A sentence about the timeouts that no loss caused, or nothing."""

    def describe(group: Sequence[RunValues]) -> str:
        needless, every = (
            sum(values_of(name, group)) for name in ("spurious_timeouts", "timeouts")
        )
        return f"{needless:,.0f} of {every:,.0f}" if needless else ""

    places = _places(runs, describe, units)
    if len(places) > _MOST_PLACES:
        places = [f"{describe(runs)}, at {len(places)} points"]
    if not places:
        return ""
    return (
        f"Spurious timeouts, over all runs: {'; '.join(places)}. "
        "The segment was late, not lost, but the sender backed off."
    )


def discarded(runs: Sequence[RunValues]) -> str:
    """A sentence about the variants that overran the receiver, or nothing."""
    points = (dict(run.point) for run in runs if run.values.get("discarded_segments"))
    if not (senders := dict.fromkeys(str(point.get("variant", "a sender")) for point in points)):
        return ""
    return (
        f"The receiver discarded segments that {', '.join(senders)} sent beyond its window "
        "(the metric discarded_segments)."
    )


def seed_range(counts: Sequence[int]) -> str:
    least, most = min(counts), max(counts)
    return f"{least} seeds" if least == most else f"{least} to {most} seeds"


def method(runs: Sequence[RunValues]) -> str:
    groups = by_point(runs).values()
    random = [len(group) for group in groups if set(values_of("random_draws", group)) != {0}]
    if not random:
        return "Nothing here is random, so each point was run once and has no interval."
    if max(random) == 1:
        return "One seed, so there are no intervals; --seeds adds more."
    rest = " Where nothing is random, one run is exact." if len(random) < len(groups) else ""
    level = f"{intervals.CONFIDENCE:.0%}"
    return f"Means over {seed_range(random)}, with {level} Student-t intervals.{rest}"


def too_few_seeds(runs: Sequence[RunValues], names: Sequence[str]) -> str:
    def is_too_wide(values: Sequence[float]) -> bool:
        mean, low, high, _ = intervals.estimate(values)
        return high - low > abs(mean)

    groups = by_point(runs).values()
    wide = [name for name in names if any(is_too_wide(values_of(name, each)) for each in groups)]
    labels = "; ".join(metrics.metric(name).label for name in wide)
    return f"Too few seeds, as an interval is wider than its mean, for: {labels}." if wide else ""


def pooled(runs: Sequence[RunValues], names: Sequence[str]) -> str:
    groups = by_point(runs).values()
    if any(overview.pooled_samples(name, group) for name in names for group in groups):
        has_bounds = any(percentiles.is_bound(name) for run in runs for name in run.values)
        rest = " Its interval is a bootstrap over the seeds." if has_bounds else ""
        return f"A percentile with n=... is of that many samples, from all seeds.{rest}"
    return ""


def held_back(runs: Sequence[RunValues], units: Units = None) -> str:
    """A line for each socket buffer that kept a sender from filling the link."""

    def describe(limit: str, group: list[RunValues]) -> str:
        used, wait, rtt = (
            intervals.estimate(values_of(name, group)).mean
            for name in ("utilization", "uplink_queueing_delay", "mean_rtt")
        )
        # With either direction full, a larger buffer only adds to a queue.
        if used >= _FULL or wait > rtt / 2 or not overview.is_held_back(limit, group):
            return ""
        return f"{statistics.fmean(values_of(limit, group)):.0%} of the time"

    lines = []
    for limit, (what, remedy) in _REMEDIES.items():
        places = _places(runs, functools.partial(describe, limit), units)
        if places:
            where = f"at {len(places)} points" if len(places) > _MOST_PLACES else "; ".join(places)
            lines.append(f"Held back by the {what}, not the network: {where}. {remedy}")
    return "\n".join(lines)


def unanswered(runs: Sequence[RunValues]) -> str:
    if not any(values_of("unanswered_pings", runs)):
        return ""
    return "An unanswered ping counts with the time that it had waited when the run ended."


def of(runs: Sequence[RunValues], names: Sequence[str] | None = None, units: Units = None) -> str:
    """`names` are the metrics that are shown, if not the usual ones."""
    further = [] if names else [n for each in overview.load_metrics(runs).values() for n in each]
    shown = [*overview.shown_metrics(runs, names), *further]
    sentences = [method(runs), too_few_seeds(runs, shown), pooled(runs, shown)]
    sentences += [unfinished(runs, units), unanswered(runs), held_back(runs, units)]
    sentences += [spurious(runs, units), discarded(runs)]
    return "\n".join(filter(None, sentences))
