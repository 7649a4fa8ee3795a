"""What a preset sets, for the flags that must know."""

import functools

from sattcp import project
from sattcp.language import expressions, ini, values

FILE = project.INI / "compare.ini"
NONE = "General"
SCHEDULE = "*.satellite.schedule."


@functools.cache
def entries(preset: str | None) -> dict[str, str]:
    """With those of all that it extends."""
    found: dict[str, str] = {}
    for key, value, _ in ini.entries_of(FILE, preset or NONE):
        if key not in ("description", "extends"):
            found.setdefault(key, value)
    return found


def number(preset: str | None, key: str, unit: str = "") -> float | None:
    """None if the preset leaves it to the network."""
    text = entries(preset).get(key)
    return None if text is None else values.quantity(expressions.constant(text)).to(unit)


def has_changes(preset: str | None) -> bool:
    return SCHEDULE + "firstChange" in entries(preset)


def has_grants(preset: str | None) -> bool:
    return "*.returnAccess" in entries(preset)


def has_rain(preset: str | None) -> bool:
    return SCHEDULE + "rainChance" in entries(preset)


def hosts(preset: str | None) -> str:
    return entries(preset)["*.hosts"].strip('"')
