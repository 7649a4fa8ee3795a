"""Lists the runs of a setup by our own reading of its ini file, with no simulator."""

from collections.abc import Sequence

from sattcp.language import ini
from sattcp.toolchain import runs
from sattcp.toolchain.runs import Run, Setup


def seed_entry(entries: Sequence[ini.Entry]) -> str | None:
    return next((entry.value for entry in entries if entry.key == "seed-set"), None)


def _lines(entries: Sequence[ini.Entry]) -> list[str]:
    return [f"{key} = {value}" for key, value, _ in entries if key not in runs.INCIDENTAL]


def list_runs(setup: Setup, *, paired: bool = False) -> list[Run]:
    """If `paired`, the seed is the repetition unless the ini file chooses one."""
    config = ini.Config(setup.ini, setup.config, setup.overrides)
    if paired and config.runs and seed_entry(config.entries(config.runs[0])) is None:
        return list_runs(setup.with_overrides({"seed-set": "${repetition}"}))
    digests = runs.digester(setup.ini.parent)
    return [
        Run(setup, run.number, run.label(), run.repetition, *digests(_lines(config.entries(run))))
        for run in config.runs
    ]


def settings_digest(setups: Sequence[Setup]) -> str:
    """Changes with what the ini file says of these configs, but not with its other parts."""
    digests = runs.digester(setups[0].ini.parent)
    return runs.text_digest(
        digests(_lines(ini.entries_of(each.ini, each.config)))[0] for each in setups
    )
