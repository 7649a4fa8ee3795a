"""The table and the notes that a command prints. pandas takes longer to load than a run takes."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sattcp import metrics

CONFIDENCE = 0.95
MAIN_METRICS = (
    "download_time",
    "page_time",
    "goodput",
    "upload_goodput",
    "utilization",
    "retransmissions",
    "timeouts",
    "queueing_delay",
    "jain_index",
)
_RETURN_PATH_METRICS = ("uplink_queueing_delay", "mean_rtt", "max_rtt")
_NOTABLE_SHARE_OF_RTT = 0.1
_MOST_COLUMNS = 6
_MOST_PLACES = 4

Point = tuple[tuple[str, object], ...]  # each condition and its value, the variant last


@dataclass(frozen=True)
class RunValues:
    """The metrics of one whole run."""

    point: Point
    seed: int
    values: Mapping[str, float]


class Estimate(NamedTuple):
    mean: float
    ci_low: float
    ci_high: float
    n: int


def t_quantile(count: Any, confidence: float = CONFIDENCE) -> Any:
    """Half the interval of a mean, in standard errors. `count` is a number, or an array of them."""
    from scipy.special import stdtrit

    return stdtrit(count - 1, (1 + confidence) / 2)


def estimate(values: Sequence[float]) -> Estimate:
    """What too few values cannot give is NaN."""
    count = len(values)
    mean = statistics.fmean(values) if count else math.nan
    half = t_quantile(count) * statistics.stdev(values) / count**0.5 if count > 1 else math.nan
    return Estimate(mean, mean - half, mean + half, count)


def by_point(runs: Iterable[RunValues]) -> dict[Point, list[RunValues]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.point].append(run)
    return groups


def values_of(metric: str, runs: Iterable[RunValues]) -> list[float]:
    return [run.values[metric] for run in runs if metric in run.values]


def number(value: float, like: float | None = None) -> str:
    """Four significant digits of `like`, which is the value itself unless given."""
    size = abs(value if like is None else like)
    decimals = min(3, max(0, 3 - math.floor(math.log10(size)))) if size else 0
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def cell(result: Estimate, runs: int, scale: float = 1) -> str:
    """As "mean ± half the interval", and over how many runs if not all."""
    mean, half = scale * result.mean, scale * (result.ci_high - result.mean)
    if result.n == 1 and mean == round(mean):
        text = f"{mean:,.0f}"
    else:
        size = max(abs(mean), half)
        text = number(mean, size) + ("" if math.isnan(half) else f" ± {number(half, size)}")
    return text if result.n == runs else f"{text} ({result.n} of {runs})"


def condition_text(value: object) -> str:
    return f"{value:g}".replace("e-0", "e-") if isinstance(value, float) else str(value)


def _uplink_matters(run: RunValues) -> bool:
    """The downlink's queue then no longer tells how long a round trip takes."""
    wait, rtt = run.values.get("uplink_queueing_delay", 0), run.values.get("mean_rtt", math.inf)
    return wait > _NOTABLE_SHARE_OF_RTT * rtt


def rows(runs: Sequence[RunValues], names: Sequence[str] | None = None) -> list[dict[str, str]]:
    """One per point, with a column for each of the named metrics, or else for the main ones."""
    present = dict.fromkeys(name for run in runs for name in run.values)
    if names is None:
        names = (*MAIN_METRICS, *(_RETURN_PATH_METRICS if any(map(_uplink_matters, runs)) else ()))
    shown = [name for name in names if name in present]
    if "finished" not in present:  # a network without our meter
        shown = list(present)[:_MOST_COLUMNS]
    if 0 in values_of("finished", runs):
        shown.append("finished")
    # The variants of a point stand together, and the points keep the study's order.
    groups = by_point(runs)
    order = {key: place for place, key in enumerate(dict.fromkeys(point[:-1] for point in groups))}
    table = []
    for point, group in sorted(groups.items(), key=lambda item: order[item[0][:-1]]):
        row = {metrics.condition_label(name): condition_text(value) for name, value in point}
        absent = "unfinished" if set(values_of("finished", group)) == {0} else ""
        for name in shown:
            metric, values = metrics.metric(name), values_of(name, group)
            row[metric.heading] = (
                cell(estimate(values), len(group), metric.scale) if values else absent
            )
        table.append(row)
    return table


def as_text(
    headers: Sequence[str], cells: Iterable[Iterable[object]], style: str = "simple"
) -> str:
    from tabulate import tabulate

    if style == "simple":
        headers = [name.replace(" (", "\n(") for name in headers]
    return tabulate([list(row) for row in cells], headers, tablefmt=style, disable_numparse=True)


def _places(runs: Sequence[RunValues], describe: Callable[[list[RunValues]], str]) -> list[str]:
    """What `describe` says of each point, if anything, and where that is."""
    places = []
    for point, group in by_point(runs).items():
        where = ", ".join(f"{name}={condition_text(value)}" for name, value in point)
        if what := describe(group):
            places.append(what + (f" at {where}" if where else ""))
    return places


def unfinished_note(runs: Sequence[RunValues]) -> str:
    """A sentence about the runs that did not finish, or nothing."""

    def describe(group: list[RunValues]) -> str:
        count = values_of("finished", group).count(0)
        return f"{count} of {len(group)}" if count else ""

    places = _places(runs, describe)
    if len(places) > _MOST_PLACES:
        places = [f"{values_of('finished', runs).count(0)} runs at {len(places)} points"]
    return f"Unfinished, and so without a time: {'; '.join(places)}." if places else ""


def spurious_note(runs: Sequence[RunValues]) -> str:
    """A sentence about the timeouts that no loss caused, or nothing."""

    def describe(group: Sequence[RunValues]) -> str:
        spurious, every = (
            sum(values_of(name, group)) for name in ("spurious_timeouts", "timeouts")
        )
        return f"{spurious:,.0f} of {every:,.0f}" if spurious else ""

    places = _places(runs, describe)
    if len(places) > _MOST_PLACES:
        places = [f"{describe(runs)}, at {len(places)} points"]
    if not places:
        return ""
    return (
        f"Spurious timeouts, over all runs: {'; '.join(places)}. "
        "The segment was late, not lost, but the sender backed off."
    )


def discarded_note(runs: Sequence[RunValues]) -> str:
    """A sentence about the variants that overran the receiver, or nothing."""
    points = (dict(run.point) for run in runs if run.values.get("discarded_segments"))
    if not (senders := dict.fromkeys(str(point.get("variant", "a sender")) for point in points)):
        return ""
    return (
        f"The receiver discarded segments that {', '.join(senders)} sent beyond its window "
        "(the metric discarded_segments)."
    )


def notes(runs: Sequence[RunValues]) -> str:
    """What a reader of the table must know."""
    if (seeds := len({run.seed for run in runs})) > 1:
        method = f"Means over {seeds} seeds, with {CONFIDENCE:.0%} Student-t intervals."
    elif set(values_of("random_draws", runs)) != {0}:
        method = "One seed, so there are no intervals."
    else:
        method = "Nothing here is random, so each point was run once and has no interval."
    others = (note(runs) for note in (unfinished_note, spurious_note, discarded_note))
    return "\n".join(filter(None, [method, *others]))
