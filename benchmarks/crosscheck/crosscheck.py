"""Runs the rivals over the same paths in sattcp, ns-2 and ns-3, and prints the goodputs."""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import click
import peers
from sattcp import link_comparison
from sattcp.errors import SattcpError
from sattcp.results import tidy
from sattcp.toolchain import build
from sattcp.toolchain.opp_run import Simulator
from tabulate import tabulate

DURATION = 600
TOLERANCE = 0.15


@dataclass(frozen=True)
class Link:
    rate: float
    rtt: float
    buffer: int
    loss: float

    def __str__(self) -> str:
        return (
            f"{self.rate / 1e6:g} Mbit/s, {self.rtt * 1e3:g} ms, {self.buffer} packets, "
            f"{self.loss * 100:g}% loss"
        )


@dataclass(frozen=True)
class Rival:
    ns2: str | None
    ns3: str | None
    # Where the peers follow Linux and not the paper: the settings that give ours their constants.
    as_peers: dict[str, str] = field(default_factory=dict)
    initial_window: int = 3


LINKS = [
    Link(10e6, 0.6, 500, 0.001),
    Link(10e6, 0.6, 500, 0.01),
    Link(2e6, 0.6, 100, 0),
    Link(4e6, 0.1, 33, 0.001),
]
RIVALS = {
    "reno": Rival("reno", "TcpLinuxReno"),
    "cubic": Rival("cubic", "TcpCubic"),
    "highspeed": Rival("highspeed", "TcpHighSpeed"),
    "scalable": Rival("scalable", "TcpScalable", {"scalableIncrease": "0.02"}),
    "bic": Rival(
        "bic", "TcpBic", {"bicDecrease": "0.2", "bicMaxIncrement": "16", "bicSearchDivisor": "4"}
    ),
    "westwood": Rival("westwood", "TcpWestwood"),
    "vegas": Rival(
        "vegas",
        "TcpVegas",
        {"vegasAlpha": "2", "vegasBeta": "4", "vegasAlternatesInSlowStart": "false"},
    ),
    "veno": Rival("veno", "TcpVeno"),
    "hybla": Rival("hybla", None),  # ns-3's has no bound on 2^rho
    # From an initial window of 3, ns-3's stalls even on the lossless path.
    "bbr": Rival(None, "TcpBbr", initial_window=10),
}


def ours(
    simulator: Simulator, name: str, link: Link, seeds: int, settings: dict[str, str]
) -> float:
    scenario = link_comparison.Scenario(
        down=link.rate,
        up=link.rate,
        rtt=link.rtt,
        per=link.loss,
        buffer=link.buffer,
        delayed_ack=False,
        duration=DURATION,
        settings={f"**.{key}": value for key, value in settings.items()},
    )
    runs = tidy.whole_runs(
        link_comparison.run(simulator, [name], scenario, seeds, build.usable_cores())
    )
    return float(runs.loc[runs["metric"] == "goodput", "value"].mean())


def theirs(
    peer: peers.Peer | None, name: str | None, link: Link, seeds: int, initial_window: int
) -> tuple[float | None, str]:
    """The peer's mean, and its cell of the table."""
    if peer is None or name is None:
        return None, "not run"
    rate = link.rate
    load = peers.Load(rate, rate, 10 * rate, link.rtt, link.buffer, DURATION, per=link.loss)
    runs = [
        replace(load, seed=seed, initial_window=initial_window)
        for seed in range(seeds if link.loss else 1)
    ]
    with ThreadPoolExecutor(build.usable_cores()) as pool:
        answers = pool.map(peer.goodput, [name] * len(runs), runs)
    values = [value for value in answers if value is not None]
    if not values:
        return None, "failed"
    mean = statistics.mean(values)
    share = "" if len(values) == len(runs) else f" ({len(values)} of {len(runs)})"
    return mean, f"{mean / 1e3:,.0f}{share}"


def judged(value: float, others: list[float]) -> str:
    """The value, with how far it lies outside the peers' range if that is past the tolerance."""
    text = f"{value / 1e3:,.0f}"
    if not others:
        return text
    distance = value / min(max(value, min(others)), max(others)) - 1
    return text if abs(distance) <= TOLERANCE else f"**{text} ({distance:+.0%})**"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(RIVALS)))
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True)
def main(names: tuple[str, ...], seeds: int) -> None:
    """Goodput in kbit/s. Bold marks one of ours that is over 15% outside the peers' range."""
    peers.FOLDER.mkdir(parents=True, exist_ok=True)
    ns2, ns3 = peers.ns2(), peers.ns3()
    if not (ns2 or ns3):
        raise SattcpError("the cross-check needs ns-2 or ns-3 (Debian: ns2 and libns3-dev)")
    simulator = Simulator.ready()
    for link in LINKS:
        rows = []
        for name in names or RIVALS:
            rival = RIVALS[name]
            laws = ((ns2, rival.ns2), (ns3, rival.ns3))
            answers = [theirs(peer, law, link, seeds, rival.initial_window) for peer, law in laws]
            others = [mean for mean, _ in answers if mean is not None]
            row = [f"`{name}`", *(cell for _, cell in answers)]
            start = {"initialWindow": str(rival.initial_window)}
            for settings in [start, start | rival.as_peers] if rival.as_peers else [start]:
                row.append(judged(ours(simulator, name, link, seeds, settings), others))
            rows.append(row + [""] * (5 - len(row)))
        headers = ["Variant", "ns-2", "ns-3", "sattcp", "With the peers' constants"]
        print(
            f"{link}:\n\n{tabulate(rows, headers, 'github', disable_numparse=True)}\n", flush=True
        )


if __name__ == "__main__":
    try:
        main()
    except SattcpError as error:
        sys.exit(f"sattcp: {error}")
