"""The studies: each [Config] with a description in simulations/*/omnetpp.ini.

Only names and descriptions are read here, so that they can be listed without a simulator. What a
study runs is always asked of OMNeT++.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sattcp import project
from sattcp.errors import SattcpError, unknown

ALL = "all"


@dataclass(frozen=True)
class Study:
    name: str
    description: str
    ini: Path


def all_studies() -> dict[str, Study]:
    studies: dict[str, Study] = {}
    for ini in sorted(project.SIMULATIONS.glob("*/omnetpp.ini")):
        parts = re.split(r"^\[(?:Config )?([^\]]+)\]", ini.read_text("utf-8-sig"), flags=re.M)
        for name, section in zip(parts[1::2], parts[2::2], strict=True):
            match = re.search(r'^description\s*=\s*"?(.*?)"?\s*$', section, re.M)
            if not match or name == "General":
                continue
            if name in studies:
                raise SattcpError(f"the study {name!r} is in both {studies[name].ini} and {ini}")
            studies[name] = Study(name, match[1], ini)
    return studies


def select(names: Iterable[str]) -> list[Study]:
    """The named studies, each once. The name "all" stands for every study."""
    studies = all_studies()
    chosen: dict[str, Study] = {}
    for name in names:
        if name == ALL:
            chosen |= studies
        elif name in studies:
            chosen[name] = studies[name]
        else:
            raise unknown("study", name, [*studies, ALL])
    return list(chosen.values())
