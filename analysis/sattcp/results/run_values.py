"""The metrics of whole runs, read without pandas, which takes longer to load than a run takes."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sattcp.measures import loads, percentiles
from sattcp.toolchain import result_files

Point = tuple[tuple[str, object], ...]  # each condition and its value, the variant last


@dataclass(frozen=True)
class RunValues:
    point: Point
    seed: int
    values: dict[str, float]
    units: dict[str, str] = field(default_factory=dict)  # by metric
    outlines: dict[str, percentiles.Outline] = field(default_factory=dict)  # by quantity


def read(file: Path, point: Point = (), seed: int = 0) -> RunValues:
    """Of a network with our meter."""
    run = RunValues(point, seed, {})
    flows: dict[str, dict[str, float]] = defaultdict(dict)
    for module, name, value, unit, outline in result_files.scalars(file):
        if module.endswith(".meter") and unit:
            run.values[name], run.units[name] = value, unit
            if outline:
                run.outlines[name.removesuffix(percentiles.SAMPLES)] = percentiles.Outline(
                    value, outline
                )
        elif name in loads.FLOW_METRICS and result_files.flow_of(module) is not None:
            flows[module][name] = value
    for name, each in loads.derived(flows.values(), run.values.get("goodput", 0)).items():
        run.values[name], run.units[name] = each
    return run


def by_point(runs: Iterable[RunValues]) -> dict[Point, list[RunValues]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.point].append(run)
    return groups


def values_of(metric: str, runs: Iterable[RunValues]) -> list[float]:
    return [run.values[metric] for run in runs if metric in run.values]


def pool_tails(runs: Sequence[RunValues]) -> None:
    """As in the tidy table, a pooled percentile and its bounds stand once, with a first run."""
    for group in by_point(runs).values():
        for quantity in {name for run in group for name in run.outlines}:
            having = [run for run in group if quantity in run.outlines]
            outlines = [run.outlines[quantity] for run in having]
            pooled = percentiles.pooled(quantity, outlines)
            having[0].values.update(pooled | percentiles.bounds(pooled, outlines))
            for run, name in itertools.product(having[1:], pooled):
                del run.values[name]
