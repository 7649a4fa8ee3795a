"""The TCP variants, read from their one list in SatTcp.ned."""

import functools
import re
from dataclasses import dataclass

from sattcp import project
from sattcp.errors import unknown


@dataclass(frozen=True)
class Variant:
    name: str
    label: str
    summary: str
    baseline: str | None
    algorithm_class: str = ""


@functools.cache
def all_variants() -> dict[str, Variant]:
    ned = (project.NED / "tcp" / "SatTcp.ned").read_text(encoding="utf-8")
    variants = {}
    for name, body in re.findall(r"^\s*@variant\[([\w-]+)\]\((.*?)\);", ned, re.M | re.S):
        pairs = re.findall(r'(\w+)\s*=\s*(?:"([^"]*)"|([^;\s]+))', body)
        keys = {key: quoted or bare for key, quoted, bare in pairs}
        variants[name] = Variant(
            name,
            keys.get("label", name),
            keys.get("summary", ""),
            keys.get("baseline"),
            keys["class"],
        )
    return variants


def variant(name: str) -> Variant:
    variants = all_variants()
    if name.lower() not in variants:
        raise unknown("variant", name, variants)
    return variants[name.lower()]


def label(name: str) -> str:
    """The name for a legend. A name that is no variant's stands for itself."""
    return all_variants()[name].label if name in all_variants() else name


def baselines() -> dict[str, str]:
    return {each.name: each.baseline for each in all_variants().values() if each.baseline}
