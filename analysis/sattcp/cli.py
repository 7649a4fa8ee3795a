"""The sattcp command. pandas and seaborn load slowly, so each command imports what it needs."""

import sys
from pathlib import Path
from typing import Any

import click

from sattcp import cli_campaign, cli_types, doctor, installation, project, studies, variants
from sattcp.errors import SattcpError
from sattcp.simulator import Simulator


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="sattcp")
def sattcp() -> None:
    """TCP over satellite links, simulated with OMNeT++ and INET."""


@sattcp.command("list")
def list_command() -> None:
    """Show the variants and the studies."""
    sections = {
        "Variants": {each.name: each.summary for each in variants.all_variants().values()},
        "Studies": {each.name: each.description for each in studies.all_studies().values()},
    }
    for title, entries in sections.items():
        click.echo(f"{title}:")
        for name, text in entries.items():
            click.echo(f"  {name:<24}{text}")


@sattcp.command("doctor")
def doctor_command() -> None:
    """Say what was found and what is missing."""
    if not doctor.examine(click.echo):
        sys.exit(1)


@sattcp.command()
@click.option("--omnetpp", required=True, type=click.Path(resolve_path=True, path_type=Path))
@click.option("--inet", required=True, type=click.Path(resolve_path=True, path_type=Path))
def configure(omnetpp: Path, inet: Path) -> None:
    """Remember the folders of OMNeT++ and INET.

    They are used whenever opp_run is not on the PATH or INET_ROOT is not set.
    """
    installation.check_omnetpp(installation.Found(omnetpp, "--omnetpp"))
    installation.check_inet(installation.Found(inet, "--inet"))
    click.echo(f"Wrote {installation.save_settings(installation.Installation(omnetpp, inet))}")


for _command in (cli_campaign.run, cli_campaign.status, cli_campaign.plot, cli_campaign.report):
    sattcp.add_command(_command)


@sattcp.command()
@click.argument("name", type=click.Choice(["omnetpp", "inet", "include", "library", "ned", "ini"]))
def path(name: str) -> None:
    """Print a folder that another project needs to build on sattcp."""
    simulator = Simulator.ready()
    found = simulator.installation
    ours = {"include": project.SOURCE, "library": simulator.library.parent}
    others = {"omnetpp": found.omnetpp, "inet": found.inet, "ned": project.NED, "ini": project.INI}
    click.echo((ours | others)[name])


@sattcp.command("compare")
@click.argument("names", metavar="VARIANT...", nargs=-1, required=True)
@click.option("--down", type=cli_types.RATE, help="The downlink's rate.  [default: 8Mbps]")
@click.option(
    "--up", type=cli_types.RATE, help="The uplink's rate.  [default: an eighth of --down]"
)
@click.option("--rtt", type=cli_types.RTT, help="Propagation round trip.  [default: 600ms]")
@click.option("--ber", type=cli_types.PROBABILITY, help="Bit error rate, in both directions.")
@click.option("--per", type=cli_types.PROBABILITY, help="Packet error rate, on the downlink.")
@click.option(
    "--buffer",
    type=cli_types.BUFFER,
    help="The bottleneck queue, in packets.  [default: one bandwidth-delay product]",
)
@click.option("--window", type=cli_types.WINDOW, help="The receive window.  [default: 1 GiB]")
@click.option(
    "--delayed-ack", type=click.Choice(["on", "off"], case_sensitive=False), help="[default: on]"
)
@click.option("--size", type=cli_types.FILE_SIZE, help="Each flow's download.  [default: 50MB]")
@click.option("--duration", type=cli_types.DURATION, help="Send without end for this long instead.")
@click.option("--flows", type=cli_types.FLOWS, help="Flows that share the link.  [default: 1]")
@click.option(
    "--seeds", type=cli_types.SEEDS, default=10, show_default=True, help="If anything is random."
)
@cli_types.jobs_option
@click.option(
    "--set", "settings", type=cli_types.SETTING, multiple=True, help="Any other ini setting."
)
@click.option(
    "--preset",
    type=click.Choice(["thesis"], case_sensitive=False),
    help="Start from the ideal path and the TCP settings of the ADaLR thesis.",
)
@click.option(
    "--pep",
    metavar="VARIANT",
    help="Split each connection at the gateway, and run this variant over the satellite.",
)
@click.option("--csv", is_flag=True, help="Print only CSV, with every metric.")
def compare_command(
    names: tuple[str, ...], seeds: int, jobs: int, csv: bool, **options: Any
) -> None:
    """Which TCP for my link? Run variants over it and print means with 95% intervals."""
    chosen = list(dict.fromkeys(variants.variant(name).name for name in names))
    if options["size"] and options["duration"]:
        raise SattcpError("give --size or --duration, not both")
    if options["pep"] is not None:
        options["pep"] = variants.variant(options["pep"]).name
    simulator = Simulator.ready()
    from sattcp import link_comparison, tables

    options["settings"] = dict(options["settings"])
    options["delayed_ack"] = {"on": True, "off": False}.get(options["delayed_ack"])
    scenario = link_comparison.Scenario(**options)
    table = link_comparison.run(simulator, chosen, scenario, seeds, jobs)
    if csv:
        rows = link_comparison.csv_rows(table, timed=scenario.duration is None)
        click.echo(rows.to_csv(index=False, float_format="%.10g"), nl=False)
    else:
        click.echo(tables.as_text(tables.overview(table)))
    click.echo(tables.notes(table), err=csv)


@sattcp.command()
@click.argument("name", metavar="[STUDY]", default="walkthrough")
def gui(name: str) -> None:
    """Open a study in Qtenv; by default, slow start and one recovery."""
    study = studies.select([name])[0]
    simulator = Simulator.ready()
    if not doctor.has_qtenv():
        raise SattcpError("this OMNeT++ was built without Qtenv")
    simulator.open_qtenv(study.setup())


@sattcp.command("opp-run", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def opp_run(arguments: tuple[str, ...]) -> None:
    """Call opp_run with these arguments, and with sattcp and INET loaded."""
    Simulator.ready().replace_process(arguments)


def main() -> None:
    try:
        sattcp(sys.argv[1:] or ["--help"], prog_name="sattcp", standalone_mode=False)
    except click.ClickException as error:
        click.echo(f"sattcp: {error.format_message()}", err=True)
        sys.exit(2)
    except click.Abort:
        click.echo("sattcp: interrupted", err=True)
        sys.exit(130)
    except (SattcpError, OSError) as error:
        sys.exit(f"sattcp: {error}")
