"""The studies: each [Config] with a description in simulations/*/omnetpp.ini, or a user's own.

Only names and descriptions are read here, so that they can be listed without a simulator.
"""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sattcp import outputs, project
from sattcp.errors import SattcpError, unknown
from sattcp.language import ini as language
from sattcp.toolchain.runs import TCP_TYPE_KEY, LawSources, Setup, holds_laws

ALL = "all"
_RESERVED = ("superseded", "slurm", "report")  # folders beside the studies' results
_POINT = re.compile(r"(.+)@point(\d+)")
_WRITTEN = "# Written by sattcp. Each [Config ...@point] is one point of a study.\n"


@dataclass(frozen=True)
class Study:
    name: str  # also of its folder of results
    description: str
    ini: Path
    config: str = ""  # where it differs from the name
    ned: tuple[Path, ...] = ()
    libraries: tuple[Path, ...] = ()
    parts: tuple[str, ...] = ()  # of a question's study: the [Config] of each point
    files: Mapping[str, str] = field(default_factory=dict, compare=False)  # to write beside `ini`
    laws: LawSources = field(default_factory=LawSources, compare=False)

    def setup(self) -> Setup:
        return self.setups()[0]

    def setups(self) -> list[Setup]:
        configs = self.parts or [self.config or self.name]
        own_tcp = next(filter(holds_laws, self.ned), None)
        laws = {TCP_TYPE_KEY: f'"{own_tcp.name}"'} if own_tcp else {}
        return [Setup(self.ini, config, laws, self.ned, self.libraries) for config in configs]

    @property
    def is_own(self) -> bool:
        """The user's, and not one that comes with sattcp."""
        ours = all_studies().get(self.config or self.name)
        return ours is None or ours.ini != self.ini

    def write_files(self) -> None:
        """All of them, or none."""
        outputs.check(self.files_to_write())
        for name, text in self.files.items():
            outputs.write_text(self.ini.with_name(name), text)

    def files_to_write(self) -> list[Path]:
        """Those that are not there as they should be."""
        texts = {self.ini.with_name(name): text.encode() for name, text in self.files.items()}
        return [f for f, text in texts.items() if not (f.is_file() and f.read_bytes() == text)]


def point_config(name: str, index: int) -> str:
    return f"{name}@point{index}"


def point_of(config: str) -> tuple[str, int] | None:
    """The study and the place of a [Config] that is one point of a question."""
    return (match[1], int(match[2])) if (match := _POINT.fullmatch(config)) else None


def heading(command: str) -> str:
    """The first lines of a question's ini file."""
    line = "".join(each if each.isprintable() else " " for each in command).rstrip("\\ ")
    return _WRITTEN + (f"# {line}\n" if line else "")


def check_name(name: str) -> None:
    """For a question's study."""
    if not re.fullmatch(r"[A-Za-z][\w-]{0,99}", name, re.ASCII):
        raise SattcpError(
            f"{name!r} is no name for a study: use up to 100 letters, digits, - and _"
        )
    if name.lower() in (*_RESERVED, ALL, "general", *all_studies()):
        raise SattcpError(f"the name {name!r} is taken by sattcp; choose another")


@functools.cache
def presets() -> dict[str, str]:
    """The starting points of `sattcp compare`, with their descriptions."""
    return language.descriptions(project.INI / "compare.ini")


@functools.cache
def all_studies() -> dict[str, Study]:
    found = [
        Study(name, description, ini)
        for ini in sorted(project.SIMULATIONS.glob("*/omnetpp.ini"))
        for name, description in language.descriptions(ini).items()
        if description
    ]
    return _by_name(found)


def _by_name(found: Iterable[Study]) -> dict[str, Study]:
    studies: dict[str, Study] = {}
    for study in found:
        if (other := studies.setdefault(study.name, study)).ini != study.ini:
            raise SattcpError(f"the study {study.name!r} is in both {other.ini} and {study.ini}")
        if study.name in _RESERVED:
            raise SattcpError(f"a study cannot be called {study.name!r}; rename it in {study.ini}")
    return studies


def _from_file(ini: Path, wanted: Sequence[str]) -> list[Study]:
    """The configs that are named; else those with a description; else all; else [General]."""
    if not ini.is_file():
        raise SattcpError(f"there is no file {ini}")
    configs: dict[str, str] = {}
    parts: dict[str, tuple[str, ...]] = {}
    for config, description in language.descriptions(ini).items():
        if point := point_of(config):
            parts[point[0]] = (*parts.get(point[0], ()), config)
        configs[point[0] if point else config] = ini.name if point else description
    for name in wanted:
        if name not in (*configs, "General"):
            raise unknown("config", name, [*configs, "General"])
    names = wanted or [name for name in configs if configs[name]] or list(configs) or ["General"]
    general = re.sub(r"[^\w-]", "_", f"{ini.parent.name}-{ini.stem}")
    found = []
    for name in names:
        study = Study(name, configs.get(name) or ini.name, ini, name, parts=parts.get(name, ()))
        if name == "General":
            study = replace(study, name=general)
        elif study.is_own and name.lower() in all_studies():  # some file systems ignore case
            study = replace(study, name=f"{general}-{name}")
        found.append(study)
    return found


def select(
    names: Iterable[str],
    configs: Sequence[str] = (),
    ned: tuple[Path, ...] = (),
    libraries: tuple[Path, ...] = (),
    kept: Mapping[str, Study] | None = None,
) -> list[Study]:
    """Each once: studies by name, every study for "all", and those of ini files by path.

    `kept` are the user's own studies that a results folder holds.
    """
    ours, kept = all_studies(), kept or {}
    chosen: list[Study] = []
    for name in names:
        if name.lower().endswith(".ini"):
            ini = Path(name).resolve()
            own_ned = ned or ((ini.parent,) if any(ini.parent.glob("*.ned")) else ())
            chosen += (
                replace(s, ned=own_ned, libraries=libraries) for s in _from_file(ini, configs)
            )
        elif configs:
            raise SattcpError(f"--config picks from an ini file, and {name!r} is none")
        elif name == ALL or name in ours:
            picked = ours.values() if name == ALL else [ours[name]]
            chosen += (replace(study, ned=ned, libraries=libraries) for study in picked)
        elif name in kept:
            chosen.append(kept[name])
        else:
            raise unknown("study", name, [*kept, *ours, ALL])
    return list(_by_name(chosen).values())
