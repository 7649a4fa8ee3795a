"""Runs variants over one link that the user describes."""

import contextlib
import shutil
import tempfile
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sattcp import fairness, metrics, options, overview, result_files, runner
from sattcp.errors import SattcpError
from sattcp.overview import RunValues
from sattcp.scenario import Scenario, parse_setting
from sattcp.simulator import AnySimulator, Run, Setup

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["CSV_COLUMNS", "Scenario", "csv_rows", "parse_setting", "run"]

CSV_COLUMNS = ["variant", "metric", "mean", "ci_low", "ci_high", "n", "unit"]
CAPTURE = {"*.pcapFile": '"run.pcap"'}
_NO_VALUE = "1 +"  # fails as it is parsed, so also for a parameter that is read later


class Comparison(NamedTuple):
    runs: list[RunValues]
    units: dict[str, str]  # by metric

    def summary(self, timed: bool) -> list[list[str | float]]:
        """In CSV_COLUMNS. If `timed`, even an unfinished variant has a time row."""
        units = {name: unit for name, unit in self.units.items() if name != "random_draws"}
        if timed and "page_time" not in units:
            units["download_time"] = "s"
        return [
            [str(variant), name, *overview.estimate(overview.values_of(name, runs)), units[name]]
            for ((_, variant),), runs in overview.by_point(self.runs).items()
            for name in metrics.in_display_order(sorted(units))
        ]


def setups(
    variants: Sequence[str], scenario: Scenario, folder: Path | None = None
) -> dict[str, Setup]:
    """`folder` is where the scenario's trace has been written."""
    return {name: scenario.setup(options.settings(name), folder) for name in variants}


@contextlib.contextmanager
def _result_files(
    simulator: AnySimulator,
    variants: Sequence[str],
    scenario: Scenario,
    seeds: int,
    jobs: int,
    captures: Path | None,
) -> Iterator[dict[str, list[Path]]]:
    """Each variant's, by seed. A variant whose first run draws no random number is run only once.

    Each variant's first run leaves a PCAP file in `captures`, if that is given.
    """
    if captures:
        captures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="sattcp-") as name:
        places = {variant: Path(name) / variant for variant in variants}
        for place in places.values():
            place.mkdir()
        scenario.write_trace(Path(name))
        chosen = setups(variants, scenario, Path(name))
        for key in scenario.settings:
            _check_that_key_matches(simulator, chosen[variants[0]], key, places[variants[0]])
        files: dict[str, dict[int, Path]] = {variant: {} for variant in variants}

        def perform(batch: list[Run]) -> Generator[None, None, None]:
            variant = batch[0].variables
            with contextlib.closing(simulator.execute_all(batch, places[variant])) as made:
                for each, file in zip(batch, made, strict=True):
                    files[variant][each.seed] = file
                    yield

        def execute(names: Sequence[str], numbers: range, title: str, more: dict[str, str]) -> None:
            repeated = {
                n: chosen[n].with_overrides({"repeat": str(numbers.stop), **more}) for n in names
            }
            runs = [Run(repeated[n], seed, n, seed) for n in names for seed in numbers]
            for _, cause in runner.run_all(
                runs, perform, jobs, title, quiet=True, stops_early=True
            ):
                raise SattcpError(cause)

        execute(variants, range(1), "first seed", CAPTURE if captures else {})
        if captures:
            for variant, place in places.items():
                shutil.move(place / "run.pcap", captures / f"{variant}.pcap")
        random = [each for each in variants if _whole_run(files[each][0])["random_draws"][0] > 0]
        execute(random, range(1, seeds), "other seeds", {})
        yield {variant: [made[seed] for seed in sorted(made)] for variant, made in files.items()}


def _whole_run(file: Path) -> dict[str, tuple[float, str]]:
    """Each metric's value and unit."""
    scalars = result_files.scalars(file)
    whole = {s.name: (s.value, s.unit) for s in scalars if s.module.endswith(".meter") and s.unit}
    flows = [each for each in scalars if each.module.endswith("]")]
    rates = {name: [each.value for each in flows if each.name == name] for name in fairness.RATES}
    return whole | {name: (value, "ratio") for name, value in fairness.indices(rates).items()}


def compare(
    simulator: AnySimulator,
    variants: Sequence[str],
    scenario: Scenario,
    seeds: int,
    jobs: int,
    captures: Path | None = None,
) -> Comparison:
    result = Comparison([], {})
    with _result_files(simulator, variants, scenario, seeds, jobs, captures) as files:
        for variant in variants:
            for seed, whole in enumerate(map(_whole_run, files[variant])):
                values = {name: value for name, (value, _) in whole.items()}
                result.runs.append(RunValues((("variant", variant),), seed, values))
                result.units.update((name, unit) for name, (_, unit) in whole.items())
    return result


def run(
    simulator: AnySimulator,
    variants: Sequence[str],
    scenario: Scenario,
    seeds: int,
    jobs: int,
    captures: Path | None = None,
) -> "pd.DataFrame":
    """The same runs as a tidy table."""
    import pandas as pd

    from sattcp import tidy

    with _result_files(simulator, variants, scenario, seeds, jobs, captures) as files:
        tables = [tidy.read_scalars(files[name]).assign(variant=name) for name in variants]
    return tidy.in_order(pd.concat(tables).assign(study="compare"))


def csv_rows(table: "pd.DataFrame", timed: bool) -> "pd.DataFrame":
    """The summary that --csv prints, from a tidy table."""
    import pandas as pd

    from sattcp import tables, tidy

    whole = tidy.whole_runs(table)
    units = dict(zip(whole["metric"], whole["unit"], strict=True))
    return pd.DataFrame(
        Comparison(tables.runs_of(table), units).summary(timed), columns=CSV_COLUMNS
    )


def _check_that_key_matches(simulator: AnySimulator, setup: Setup, key: str, folder: Path) -> None:
    """A simulator ignores a key that matches nothing. With a bad value, one that matches fails."""
    if "-" in key.rpartition(".")[2] or key == "network":
        return  # an option, whose name the simulator checks
    probe = setup.with_overrides({key: _NO_VALUE, "sim-time-limit": "0s"})
    try:
        simulator.execute(Run(probe, 0, "", 0), folder)
    except SattcpError:
        return
    raise SattcpError(f"--set {key} matches no parameter of the network")
