"""Runs the trials with each of Apogee's constants halved, and with it raised by half."""

import math
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from sattcp import project
from sattcp.campaign.effort import Effort
from sattcp.catalog.own_models import OwnModels
from sattcp.evaluation import evaluator
from sattcp.evaluation.cases import Trial
from sattcp.evaluation.links import Link
from sattcp.toolchain import build
from tabulate import tabulate

CORE = (project.SOURCE / "cc" / "apogee" / "core.h").read_text()
ADAPTER = (project.SOURCE / "cc" / "Apogee.cc").read_text()
CONSTANT = re.compile(r"^    (AP_\w+) = (\d+),", re.M)
FACTORS = {"less": 0.5, "more": 1.5}
LINK = Link(6e6, 0.25)
TRIALS = "start,loss,frames,buffers,policer,aqm,radio,changes,own-kind,cubic,others,real"


def _variant(word: str, constant: str) -> str:
    return f"{word}-{constant.lower().replace('_', '-')}"


def _law(name: str, changed: str, factor: float) -> str:
    """The core and its adapter in a namespace of their own, as the variant `name`."""

    def vary(constant: re.Match[str]) -> str:
        value = math.ceil(int(constant[2]) * factor) if constant[1] == changed else constant[2]
        return f"    {constant[1]} = {value},"

    identifier = name.replace("-", "_")
    core = CONSTANT.sub(vary, CORE).replace("SATTCP_APOGEE_CORE_H", identifier.upper())
    adapter = ADAPTER[ADAPTER.index("class Apogee") : ADAPTER.index("const Law<Apogee>")]
    listing = '{0, "", "", {MODEL_BASED, RESUMES}}'
    entry = f'const Law<Apogee> LAW("{name}", "{name}", {{}}, {listing});'
    return f"namespace {identifier} {{\nusing namespace sattcp;\n{core}{adapter}{entry}\n}}\n"


def _shortened(trial: Trial) -> Trial:
    """Without its further links, and without the slow crowds on GEO."""
    own_cases = None if trial.name == "own-kind" else trial.own_cases
    return trial._replace(more_links=(), own_cases=own_cases)


def _summary(readings: Sequence[evaluator.Reading], usual: Sequence[evaluator.Reading]) -> str:
    """The bounds that are missed, and the one whose miss has grown by the largest factor."""
    growth = [
        max(now.shortfall, 1) / max(then.shortfall, 1)
        for now, then in zip(readings, usual, strict=True)
    ]
    worst = readings[growth.index(max(growth))]
    where = f" in {worst.trial.name} ({worst.setting}; {worst.check.name})" * (max(growth) > 1)
    return f"{sum(not each.is_met for each in readings)}; {max(growth):.2f}×{where}"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(dict(CONSTANT.findall(CORE)))))
@click.option("--only", default=TRIALS, help="The trials.")
@click.option("--seeds", default=1)
@click.option("--jobs", default=build.usable_cores())
def main(names: Sequence[str], only: str, seeds: int, jobs: int) -> None:
    """Varies the constants that are named, or all."""
    constants = [each for each in CONSTANT.findall(CORE) if each[0] in names or not names]
    variants = {
        _variant(word, name): (name, factor)
        for name, _ in constants
        for word, factor in FACTORS.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        head = "".join(re.findall(r"^#include .*\n", ADAPTER, re.M))
        for name, change in variants.items():
            Path(folder, f"{name}.h").write_text(_law(name, *change))
        laws = "".join(f'#include "{name}.h"\n' for name in variants)
        (file := Path(folder, "Varied.cc")).write_text(head + laws)
        trials = [_shortened(each) for each in evaluator.trials_named([only])]
        senders = ["apogee", *variants]
        brief = evaluator.Brief(senders, trials, [LINK], own=OwnModels.load([file], [], []))
        done = evaluator.evaluate(brief, Effort(jobs, lambda _: None, seeds))
    of = {name: [each for each in done.readings if each.sender == name] for name in senders}
    usual = of["apogee"]
    rows = [
        [f"`{name}`", value, *(_summary(of[_variant(word, name)], usual) for word in FACTORS)]
        for name, value in constants
    ]
    click.echo(f"Unchanged, it misses {sum(not each.is_met for each in usual)} of {len(usual)}.\n")
    click.echo(tabulate(rows, ["Constant", "Value", "Halved", "Raised by half"], "github"))


if __name__ == "__main__":
    main()
