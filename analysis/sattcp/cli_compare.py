"""The commands for a link of the user's own."""

import csv
import math
import sys
from pathlib import Path
from typing import Any

import click

from sattcp import choice, cli_types, link_comparison, options, overview, studies, trace, variants
from sattcp.scenario import Scenario

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("names", metavar="VARIANT...", nargs=-1, required=True)
@click.option("--down", type=cli_types.RATE, help="The downlink's rate.  [default: 8Mbps]")
@click.option(
    "--up", type=cli_types.RATE, help="The uplink's rate.  [default: an eighth of --down]"
)
@click.option("--rtt", type=cli_types.RTT, help="Propagation round trip.  [default: 600ms]")
@click.option("--ber", type=cli_types.PROBABILITY, help="Bit error rate, in both directions.")
@click.option("--per", type=cli_types.PROBABILITY, help="Packet error rate, on the downlink.")
@click.option(
    "--burst", type=cli_types.BURST, help="Those errors come in bursts of this mean length."
)
@click.option("--outage", type=cli_types.DURATION, help="Lose everything for this long...")
@click.option("--every", type=cli_types.DURATION, help="...at this interval.")
@click.option(
    "--trace", type=_FILE, help="Replay a CSV file of time_s, down_mbps, up_mbps, rtt_ms, loss."
)
@click.option(
    "--buffer",
    type=cli_types.BUFFER,
    help="The bottleneck queue, in packets.  [default: one bandwidth-delay product]",
)
@click.option("--up-buffer", type=cli_types.BUFFER, help="The uplink's queue.  [default: no limit]")
@click.option("--window", type=cli_types.WINDOW, help="The receive window.  [default: 1 GiB]")
@click.option(
    "--delayed-ack", type=click.Choice(["on", "off"], case_sensitive=False), help="[default: on]"
)
@click.option("--size", type=cli_types.FILE_SIZE, help="Each flow's download.  [default: 50MB]")
@click.option("--duration", type=cli_types.DURATION, help="Send without end for this long instead.")
@click.option("--flows", type=cli_types.FLOWS, help="Flows that share the link.  [default: 1]")
@click.option("--uploads", type=click.IntRange(0, 1000), help="Endless uploads beside them.")
@click.option(
    "--seeds", type=cli_types.SEEDS, default=10, show_default=True, help="If anything is random."
)
@cli_types.jobs_option
@cli_types.simulator_option
@click.option(
    "--set", "settings", type=cli_types.SETTING, multiple=True, help="Any other ini setting."
)
@click.option(
    "--preset",
    type=click.Choice(list(studies.presets()), case_sensitive=False),
    metavar="NAME",
    help="Start from this link, such as geo, meo, leo or thesis. `sattcp list` names them.",
)
@click.option(
    "--pep",
    metavar="VARIANT",
    help="Split each connection at the gateway, and run this variant over the satellite.",
)
@click.option(
    "--pcap",
    type=click.Path(file_okay=False, path_type=Path),
    help="Capture each variant's first run, as VARIANT.pcap in this folder.",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print only CSV, with every metric.")
def compare(
    names: tuple[str, ...],
    seeds: int,
    jobs: int,
    wanted: str,
    as_csv: bool,
    pcap: Path | None,
    **link: Any,
) -> None:
    """Which TCP for my link? Run variants over it and print means with 95% intervals.

    A variant may have options, as in cubic+rack+prr or sack+snoop. `sattcp list` names them.
    """
    chosen = list(dict.fromkeys(map(options.normalized, names)))
    if link["pep"] is not None:
        link["pep"] = variants.variant(link["pep"]).name
    link["settings"] = dict(link["settings"])
    link["delayed_ack"] = {"on": True, "off": False}.get(link["delayed_ack"])
    link["trace"] = link["trace"] and trace.read(link["trace"])
    scenario = Scenario(**link)
    capture = link_comparison.CAPTURE if pcap else {}
    setups = link_comparison.setups(chosen, scenario).values()
    simulator = choice.for_scenarios(wanted, [each.with_overrides(capture) for each in setups])

    result = link_comparison.compare(simulator, chosen, scenario, seeds, jobs, pcap)
    if as_csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(link_comparison.CSV_COLUMNS)
        writer.writerows(map(_field, row) for row in result.summary(scenario.duration is None))
    else:
        rows = overview.rows(result.runs)
        click.echo(overview.as_text(list(rows[0]), [row.values() for row in rows]))
    click.echo(overview.notes(result.runs), err=as_csv)
    if scenario.trace:
        click.echo(scenario.trace.note(), err=as_csv)
    click.echo(choice.note(simulator.name), err=as_csv)


def _field(value: str | float) -> str:
    return value if isinstance(value, str) else "" if math.isnan(value) else f"{value:.10g}"


@click.command("trace")
@click.argument("file", type=_FILE)
def trace_command(file: Path) -> None:
    """Check a trace, and print it in the plain form that an ini file can name."""
    read = trace.read(file)
    click.echo(read.as_csv(), nl=False)
    click.echo(read.note(), err=True)
