"""Values as the entries of an ini file."""

import json
from collections.abc import Mapping

from sattcp.scenario.flags import FLAGS, FlagValues

# By ini key: a value, or None for none, and its unit.
Values = dict[str, tuple[object, str]]


def as_entries(values: Mapping[str, tuple[object, str]]) -> dict[str, str]:
    return {
        key: f"{value}".lower() + unit for key, (value, unit) in values.items() if value is not None
    }


def ini_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def of_flag(name: str, value: object) -> Values:
    """With the key and the unit of the flag's row."""
    flag = FLAGS[name]
    return {flag.key: (ini_string(value) if isinstance(value, str) else value, flag.amount.unit)}


def of_flags(given: FlagValues, *names: str) -> Values:
    """In this order, which is part of what identifies a run."""
    return {k: v for name in names for k, v in of_flag(name, getattr(given, name)).items()}
