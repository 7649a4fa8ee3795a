"""The patterns by which NED and ini files name modules, such as *.client[1..].**."""

import functools
import math
import re
from collections.abc import Callable

from sattcp.errors import NotCoveredError

_WILDCARDS = {"**": ".*", "*": r"[^.]*", "?": "[^.]"}


@functools.lru_cache(maxsize=4096)
def matcher(pattern: str) -> Callable[[str], bool]:
    if re.search(r"[{}\\]", pattern):
        raise NotCoveredError(f"the pattern {pattern}")
    ranges: list[tuple[float, float]] = []
    parts = []
    for index, part in enumerate(re.split(r"(\*\*?|\?|\[\d*\.\.\d*\])", pattern)):
        if index % 2 and part not in _WILDCARDS:
            low, high = part[1:-1].split("..")
            ranges.append((float(low or 0), float(high or math.inf)))
            parts.append(r"\[(\d+)\]")
        else:
            parts.append(_WILDCARDS[part] if index % 2 else re.escape(part))
    regex = re.compile("".join(parts))

    def matches(path: str) -> bool:
        match = regex.fullmatch(path)
        return match is not None and all(
            low <= int(number) <= high
            for number, (low, high) in zip(match.groups(), ranges, strict=True)
        )

    return matches
