"""The tables that a command prints. pandas takes longer to load than a run takes."""

import math
import re
import statistics
from collections.abc import Iterable, Mapping, Sequence

from sattcp.measures import intervals, metrics, percentiles
from sattcp.measures.intervals import Estimate
from sattcp.measures.metrics import Metric
from sattcp.results.run_values import Point, RunValues, by_point, values_of

MAIN_METRICS = (
    "download_time",
    "page_time",
    "goodput",
    "rival_goodput",
    "upload_goodput",
    "utilization",
    "retransmissions",
    "timeouts",
    "queueing_delay",
    "queueing_delay_p95",
    "jain_index",
)
# Each class of load has a table of its own, if the runs have its first metric.
_LOAD_METRICS = {
    "Downloads": "download_goodput worst_download_time",
    "Web pages": "page_time_p50 page_time_p95 page_time_p99 worst_page_time web_goodput",
    "Video": "stalls stall_time startup_delay waiting_time worst_waiting_time video_goodput",
    "Short flows": "completion_time completion_time_p50 completion_time_p95 completion_time_p99 "
    "worst_completion_time short_flow_goodput",
    "The thin flow": "ping_time ping_time_p50 ping_time_p95 ping_time_p99 worst_ping_time",
    "Households": "worst_goodput",
}
_RETURN_PATH_METRICS = ("uplink_queueing_delay", "mean_rtt", "max_rtt")
_NOTABLE_SHARE_OF_RTT = 0.1
# The shares of its busy time from which a flow counts as held back. Any transfer ends with a
# round trip in which the application has nothing more to send.
LIMITS = {"send_buffer_limited": 0.1, "receive_window_limited": 0.1, "application_limited": 0.5}
_MOST_COLUMNS = 6


def number(value: float, like: float | None = None) -> str:
    """Four significant digits of `like`, which is the value itself unless given."""
    size = abs(value if like is None else like)
    if not math.isfinite(size):
        return str(value)
    decimals = min(3, max(0, 3 - math.floor(math.log10(size)))) if size else 0
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def cell(result: Estimate, runs: int, scale: float = 1) -> str:
    """As "mean ± half the interval", and over how many runs if not all."""
    mean, half = scale * result.mean, scale * (result.ci_high - result.mean)
    if result.n == 1 and float(mean).is_integer():
        text = f"{mean:,.0f}"
    else:
        size = max(abs(mean), half)
        text = number(mean, size) + ("" if math.isnan(half) else f" ± {number(half, size)}")
    return text if result.n == runs else f"{text} ({result.n} of {runs})"


def pooled_samples(name: str, group: Sequence[RunValues]) -> int | None:
    """How many samples a point's percentile stands on, if they are few in a run."""
    if not (tail := percentiles.parts(name)):
        return None
    counts = values_of(tail[0] + percentiles.SAMPLES, group)
    return int(sum(counts)) if percentiles.are_few(counts, tail[1]) else None


def estimate(name: str, group: Sequence[RunValues]) -> Estimate:
    """Of a point's mean, or of its pooled percentile."""
    result = intervals.estimate(values_of(name, group))
    low, high = (values_of(name + ending, group) for ending in percentiles.BOUNDS)
    return result._replace(ci_low=low[0], ci_high=high[0]) if low and high else result


def condition_text(value: object) -> str:
    if isinstance(value, float) and float(f"{value:g}") != value:  # or two might read as one
        return f"{value:.12g}"
    return f"{value:g}".replace("e-0", "e-") if isinstance(value, float) else str(value)


class Conditions:
    """Shows the conditions of some points, those with `units` in one that suits them."""

    def __init__(self, points: Iterable[Point], units: Mapping[str, str] | None = None) -> None:
        values: dict[str, list[float]] = {}
        pairs = [pair for point in points for pair in point]
        for name, value in pairs:
            values.setdefault(name, []).extend([value] if isinstance(value, int | float) else [])
        values |= {n: [] for n, v in pairs if v and isinstance(v, str) and not (units or {}).get(n)}
        self.shown = {n: metrics.condition(n, (units or {}).get(n, ""), values[n]) for n in values}

    def text(self, name: str, value: object) -> str:
        is_scaled = self.shown[name].unit and isinstance(value, int | float)
        return condition_text(
            float(f"{float(str(value)) * self.shown[name].scale:.12g}") if is_scaled else value
        )

    def with_unit(self, name: str, value: object) -> str:
        return f"{self.text(name, value)} {self.shown[name].unit}".rstrip()

    def cells(self, point: Point) -> dict[str, str]:
        headings = [self.shown[name].heading for name, _ in point]
        return {
            name if headings.count(heading) > 1 else heading: self.text(name, value)
            for heading, (name, value) in zip(headings, point, strict=True)
        }

    def place(self, point: Point) -> str:
        return ", ".join(f"{name}={self.with_unit(name, value)}" for name, value in point)


def uplink_matters(run: RunValues) -> bool:
    """The downlink's queue then no longer tells how long a round trip takes."""
    wait, rtt = run.values.get("uplink_queueing_delay", 0), run.values.get("mean_rtt", math.inf)
    return wait > _NOTABLE_SHARE_OF_RTT * rtt


def is_held_back(limit: str, group: Sequence[RunValues]) -> bool:
    shares = values_of(limit, group)
    return bool(shares) and statistics.fmean(shares) >= LIMITS[limit]


def may_show(name: str, runs: Sequence[RunValues]) -> bool:
    """An unfinished run may lack any of our metrics, which is a result too."""
    is_missed = metrics.is_ours(name) and 0 in values_of("finished", runs)
    return is_missed or any(name in run.values for run in runs)


def shown_metrics(runs: Sequence[RunValues], names: Sequence[str] | None = None) -> list[str]:
    """Those of `names` that the runs have, or else the main ones."""
    present = dict.fromkeys(name for run in runs for name in run.values)
    if "finished" not in present:  # a network without our meter
        return [name for name in names or () if name in present] or list(present)[:_MOST_COLUMNS]
    if names is None:
        groups = by_point(runs).values()
        limits = (name for name in LIMITS if any(is_held_back(name, each) for each in groups))
        return_path = _RETURN_PATH_METRICS if any(map(uplink_matters, runs)) else ()
        names = [name for name in (*MAIN_METRICS, *return_path, *limits) if name in present]
    unfinished = ["finished"] if 0 in values_of("finished", runs) else []
    return list(dict.fromkeys([*(name for name in names if may_show(name, runs)), *unfinished]))


def load_metrics(runs: Sequence[RunValues]) -> dict[str, list[str]]:
    """The title and the metrics of each further table."""
    present = {name for run in runs for name in run.values}
    lists = {title: names.split() for title, names in _LOAD_METRICS.items()}
    if any(values_of("unanswered_pings", runs)):
        lists["The thin flow"].append("unanswered_pings")
    return {
        title: [name for name in names if name in present]
        for title, names in lists.items()
        if names[0] in present
    }


def _metric_cell(name: str, metric: Metric, group: Sequence[RunValues]) -> str:
    result = estimate(name, group)
    if not result.n:
        return "unfinished" if set(values_of("finished", group)) == {0} else ""
    if (samples := pooled_samples(name, group)) is not None:
        value, low, high = (metric.scale * each for each in result[:3])
        span = "" if math.isnan(low) else f"{number(low, value)} to {number(high, value)}, "
        return f"{number(value)} ({span}n={samples:,})"
    return cell(result, len(group), metric.scale)


def rows(
    runs: Sequence[RunValues],
    names: Sequence[str] | None = None,
    units: Mapping[str, str] | None = None,
) -> list[dict[str, str]]:
    """One per point, with a column for each of the named metrics, or else for the main ones."""
    recorded = {name: unit for run in runs for name, unit in run.units.items()}
    shown = {n: metrics.metric(n, recorded.get(n, "")) for n in shown_metrics(runs, names)}
    # The variants of a point stand together, and the points keep the study's order.
    groups = by_point(runs)
    conditions = Conditions(groups, units)
    order = {key: place for place, key in enumerate(dict.fromkeys(point[:-1] for point in groups))}
    table = []
    for point, group in sorted(groups.items(), key=lambda item: order[item[0][:-1]]):
        row = conditions.cells(point)
        for name, metric in shown.items():
            heading = f"{metric.heading}, measured" if metric.heading in row else metric.heading
            row[heading] = _metric_cell(name, metric, group)
        table.append(row)
    return table


def as_text(
    headers: Sequence[str], cells: Iterable[Iterable[object]], style: str = "simple"
) -> str:
    from tabulate import tabulate

    if style == "simple":
        headers = [re.sub(r"(?<=,) | (?=\()", "\n", name, count=1) for name in headers]
    return tabulate([list(row) for row in cells], headers, tablefmt=style, disable_numparse=True)
