"""Sets the preset `starlink` beside measurements, and prints the table of docs/traces.md."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import numpy as np
import sattcp
from sattcp.scenario.question import Question
from sattcp.scenario.scenario import Scenario
from sattcp.toolchain import build
from sattcp.toolchain.embedded.simulator import EmbeddedSimulator, read_config
from sattcp.traces import formats, summary
from sattcp.traces.source import Numbers
from tabulate import tabulate

PERCENTILES = (5, 25, 50, 75, 95)
LEAST_GAP = 0.04  # above what jitter makes
FRAME_BITS = 8 * 1507
BUSY = {"window": 400_000, "buffer": 1000}  # so that the queue neither empties nor overflows


def _recorded(module: str, statistic: str, **flags: Any) -> tuple[Numbers, Numbers]:
    """The times and values of a statistic, in one run over the preset."""
    settings = {f"*.{module}.{statistic}.statistic-recording": "true"}
    scenario = Scenario(preset="starlink", settings=settings, **flags)
    with tempfile.TemporaryDirectory() as folder:
        study = Question.of(["cubic"], vars(scenario)).as_study("own", Path(folder) / "own.ini", 1)
        study.write_files()
        config = read_config(study.setup())
        simulator = EmbeddedSimulator(build.ensure_runner(), with_vectors=True)
        *_, run = simulator.steps(config.entries(config.runs[0]), 0)
    run.finish()
    [found] = (each[-2:] for each in run.vectors() if each[1] == f"{statistic}:vector")
    return np.array(found[0]), np.array(found[1])


def our_gaps(seconds: float) -> Numbers:
    """The silences of a busy downlink, in ms. A steady, lower rate keeps the run short."""
    times, _ = _recorded("satellite.downlink", "frameCorrupted", down=1e7, duration=seconds, **BUSY)
    silences = np.diff(times[times > 5])
    return np.asarray(1e3 * silences[silences >= LEAST_GAP])


def our_rtts(seconds: float) -> Numbers:
    """Of pings beside a download of one packet a round trip, in ms."""
    idle = {"ping": True, "window": 1460, "duration": seconds}
    return 1e3 * _recorded("client[*].app[0]", "pingTime", **idle)[1]


def our_down_rates(seconds: float) -> Numbers:
    """The capacity in each second, in Mbit/s."""
    scenario = Scenario(preset="starlink", window=1460, duration=seconds)
    series = sattcp.run("cubic", scenario, seeds=1, time_series=1, simulator="embedded")
    return np.asarray(series[series["metric"] == "link_rate"]["value"] / 1e6)


def our_up_rates(seconds: float) -> Numbers:
    """What an upload gets across in each second, in Mbit/s. A scenario needs some other load."""
    loads = {"uploads": 1, "short_flows": 0.01, "short_size": 1}
    times, _ = _recorded("satellite.uplink", "frameCorrupted", duration=seconds, **loads, **BUSY)
    return np.asarray(np.bincount(times.astype(int))[5:-1] * FRAME_BITS / 1e6)


def measured_gaps(file: str) -> Numbers:
    """From one delivery to the next, which is a millisecond more than the rate is 0."""
    trace = formats.read([file])
    silences = np.diff(summary.edges(trace))[np.array(trace.columns["down_mbps"]) == 0] + 0.001
    return np.asarray(1e3 * silences[silences >= LEAST_GAP])


def measured(file: str, column: str) -> Numbers:
    """Rates by the second, and RTTs at even steps of time."""
    trace = formats.read([file])
    edges = summary.edges(trace)
    if column != "rtt_ms":
        return summary.averaged(trace, column, np.arange(0, edges[-1] + 1e-6))
    rows = np.searchsorted(edges, np.arange(0, edges[-1], 0.005), "right") - 1
    return np.take(trace.columns[column], rows)


def _rows(title: str, ours: Numbers, theirs: Iterable[tuple[str, Numbers]]) -> list[list[str]]:
    named = [(Path(file.partition(":")[0]).name, values) for file, values in theirs]
    return [
        [title, name, *(f"{each:.0f}" for each in np.percentile(values, PERCENTILES))]
        for name, values in [("`starlink`", ours), *named]
    ]


@click.command()
@click.option("--gaps", multiple=True, help="A Mahimahi trace.")
@click.option("--rtt", multiple=True, help="Any file with RTTs, as --trace takes it.")
@click.option("--down", multiple=True, help="One with the downlink's rates.")
@click.option("--up", multiple=True, help="One with the uplink's.")
@click.option("--seconds", default=3000.0, show_default=True, help="Of each simulation.")
def main(gaps: list[str], rtt: list[str], down: list[str], up: list[str], seconds: float) -> None:
    """Each option may be given several times."""
    rows = _rows("Gap (ms)", our_gaps(seconds), ((each, measured_gaps(each)) for each in gaps))
    rows += _rows("RTT (ms)", our_rtts(seconds), ((each, measured(each, "rtt_ms")) for each in rtt))
    for link, ours, files in (("down", our_down_rates, down), ("up", our_up_rates, up)):
        theirs = [(each, measured(each, f"{link}_mbps")) for each in files]
        rows += _rows(f"{link.title()} (Mbit/s)", ours(seconds), theirs)
    headers = ["", "Source", *(f"{each}%" for each in PERCENTILES)]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
