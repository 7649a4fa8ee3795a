"""Times sattcp on both simulators, stock INET, ns-3 and ns-2 on the same scenarios."""

import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import timing
import workloads
from sattcp.errors import SattcpError
from sattcp.toolchain import build
from tabulate import tabulate
from workloads import EMBEDDED, INET, NS2, NS3, OMNETPP, WORKLOADS, Contender, Workload

COMPARABLE = 0.05  # how far a peer's delivered bytes may lie from ours
LEAST_LEAD_OVER_NS2 = 3
MOST_GROWTH_PER_SEGMENT = 1.5
_PROGRAM = str(Path(sys.executable).with_name("sattcp"))
_LONG_RUN = 5  # seconds; a longer run is not repeated
_COLUMNS = (EMBEDDED, OMNETPP, NS2, NS3, INET)


@dataclass(frozen=True)
class Result:
    seconds: float  # without its start-up
    megabytes: float
    delivered: float = 0
    segments: float = 0  # the data segments that sattcp sent
    failure: str | None = None

    def speedup(self, theirs: "Result") -> float | None:
        """None unless both did the same work."""
        did_the_same = (
            not theirs.failure and abs(theirs.delivered / self.delivered - 1) <= COMPARABLE
        )
        return theirs.seconds / self.seconds if did_the_same else None

    @property
    def cost(self) -> float:
        """In microseconds per segment."""
        return 1e6 * self.seconds / self.segments


Results = Mapping[str, Mapping[str, Result]]  # by workload and contender


def _run_once(name: str, contender: Contender, work: Workload, patience: float) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        timed = timing.measure(contender.command(work), Path(scratch), patience)
        if timed.failure and name in (EMBEDDED, OMNETPP):
            raise SattcpError(f"{work.title}: {timed.failure}: {timed.output[-300:]}")
        if timed.failure:
            return Result(timed.seconds, timed.megabytes, failure=timed.failure)
        seconds, delivered, resent = (
            contender.read(each, timed.output, Path(scratch)) or 0
            for each in ("seconds", "delivered", "retransmissions")
        )
    return Result(seconds, timed.megabytes, delivered, delivered / workloads.MSS + resent)


def race(
    contenders: Mapping[str, Contender], keys: Sequence[str], repeats: int, patience: float
) -> Results:
    """Each one's fastest run. All take turns, so that a slow spell hits every row alike."""
    runs: dict[str, dict[str, list[Result]]] = {
        key: {name: [] for name in WORKLOADS[key].contenders if name in contenders} for key in keys
    }
    for turn in range(repeats):
        click.echo(f"Turn {turn + 1} of {repeats}", err=True)
        for key, by_name in runs.items():
            for name, made in by_name.items():
                if not made or (made[0].seconds < _LONG_RUN and not made[0].failure):
                    made.append(_run_once(name, contenders[name], WORKLOADS[key], patience))
    return {
        key: {name: min(made, key=lambda run: run.seconds) for name, made in by_name.items()}
        for key, by_name in runs.items()
    }


def _time_cell(result: Result | None, ours: Result) -> str:
    if result is None or result.failure:
        return result.failure or "" if result else ""
    if result is ours:
        return f"{result.seconds:.3g} s"
    ratio = ours.speedup(result)
    note = f"{ratio:.1f}×" if ratio else f"{result.delivered / ours.delivered:.0%} of the bytes"
    return f"{result.seconds:.3g} s ({note})"


def _growth(results: Results, key: str, name: str) -> float | None:
    base = results.get(WORKLOADS[key].base or "", {}).get(name)
    return results[key][name].cost / base.cost if base else None


def _tables(results: Results) -> Iterator[str]:
    def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return tabulate(rows, ["Scenario", *headers], "github", disable_numparse=True) + "\n"

    for with_all in (True, False):
        keys = [
            key
            for key in results
            if (NS3 in WORKLOADS[key].contenders) == with_all and NS2 in WORKLOADS[key].contenders
        ]
        names = [name for name in _COLUMNS if any(name in results[key] for key in keys)]
        if keys:
            yield table(
                names,
                [
                    [
                        WORKLOADS[k].title,
                        *(_time_cell(results[k].get(n), results[k][EMBEDDED]) for n in names),
                    ]
                    for k in keys
                ],
            )

    def cost_cell(key: str, name: str) -> str:
        result, growth = results[key][name], _growth(results, key, name)
        return (
            f"{result.cost:.2f} µs{f' ({growth:.2f})' if growth else ''}, {result.megabytes:.0f} MB"
        )

    if keys := [key for key in results if WORKLOADS[key].base]:
        names = [name for name in (EMBEDDED, OMNETPP) if name in results[keys[0]]]
        yield table(names, [[WORKLOADS[k].title, *(cost_cell(k, n) for n in names)] for k in keys])


def _shortfalls(results: Results) -> Iterator[str]:
    for key, row in results.items():
        if NS2 in row and (row[EMBEDDED].speedup(row[NS2]) or 0) < LEAST_LEAD_OVER_NS2:
            yield f"{key}: not shown to be {LEAST_LEAD_OVER_NS2} times as fast as ns-2"
        if (_growth(results, key, EMBEDDED) or 0) > MOST_GROWTH_PER_SEGMENT:
            base = WORKLOADS[key].base
            yield f"{key}: a segment costs over {MOST_GROWTH_PER_SEGMENT} times that of {base}"


def _command_table(repeats: int) -> str:
    """Whole commands, with their start-up."""
    many = ["compare", "cubic", "--size", "5MB", "--per", "0.1%", "--seeds", "1000", "--jobs"]
    commands = [
        ["compare", "cubic", "--size", "1MB"],
        [*many, "1"],
        [*many, str(build.usable_cores())],
    ]

    def seconds(arguments: list[str]) -> float:
        timed = timing.measure([_PROGRAM, *arguments], Path.cwd())
        if timed.failure:
            raise SattcpError(f"sattcp {shlex.join(arguments)}: {timed.failure}")
        return timed.seconds

    turns = [[seconds(each) for each in commands] for _ in range(repeats)]
    rows = [
        [f"`sattcp {shlex.join(each)}`", f"{min(times):.2f} s"]
        for each, *times in zip(commands, *turns, strict=True)
    ]
    return tabulate(rows, ["Command", "Time"], "github")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*WORKLOADS, "commands"]))
@click.option("--repeats", type=click.IntRange(1), default=5, show_default=True)
@click.option("--patience", type=click.IntRange(1), default=600, help="Seconds, for one run.")
@click.option("--alone", is_flag=True, help="Run no peer.")
def main(names: tuple[str, ...], repeats: int, patience: int, alone: bool) -> None:
    """Each simulator's time, and in brackets that time over the embedded runner's."""
    installed = workloads.contenders()
    wanted = (EMBEDDED, OMNETPP) if alone else _COLUMNS
    if missing := [name for name in wanted if name not in installed]:
        click.echo(f"NOT INSTALLED, and so not compared: {', '.join(missing)}\n")
    chosen = {name: installed[name] for name in wanted if name in installed}
    results = race(
        chosen, [key for key in WORKLOADS if key in names or not names], repeats, patience
    )
    click.echo("\n".join(_tables(results)))
    if "commands" in names or not names:
        click.echo(_command_table(repeats))
    for shortfall in _shortfalls(results):
        click.echo(f"BELOW OUR AIM: {shortfall}", err=True)


if __name__ == "__main__":
    try:
        main()
    except SattcpError as error:
        sys.exit(f"sattcp: {error}")
