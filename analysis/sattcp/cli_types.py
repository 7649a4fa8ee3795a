"""The types of the command's options."""

from collections.abc import Callable
from typing import Any

import click

from sattcp import build, choice, scenario, units


class Parsed(click.ParamType):  # type: ignore[type-arg]  # not generic in older click
    """A value that a function reads from the text, and that must lie within limits."""

    def __init__(
        self, name: str, parse: Callable[[str], Any], limits: tuple[str, str] | None = None
    ):
        self.name = name
        self._parse = parse
        self._limits = limits

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            parsed = self._parse(value)
        except ValueError as error:
            self.fail(f"{value!r}: {error}", param, ctx)
        if self._limits:
            low, high = self._limits
            if not self._parse(low) <= parsed <= self._parse(high):
                self.fail(f"{value!r} is not between {low} and {high}", param, ctx)
        return parsed


RATE = Parsed("rate", units.rate, ("1 kbit/s", "100 Gbit/s"))
RTT = Parsed("time", units.duration, ("1 ms", "30 s"))
DURATION = Parsed("time", units.duration, ("1 ms", "500 h"))
SAMPLE_INTERVAL = Parsed("interval", units.duration, ("1 ms", "1 h"))
FILE_SIZE = Parsed("size", units.size, ("1 B", "1 TB"))
WINDOW = Parsed("size", units.size, ("1460 B", "1 GiB"))
PROBABILITY = Parsed("probability", units.probability)
PRECISION = Parsed("percent", units.probability, ("0.01%", "100%"))
TASK_TIME = Parsed("time", units.duration, ("1 min", "10000 h"))
MEMORY = Parsed("size", units.size, ("50 MB", "10 TB"))
SETTING = Parsed("key=value", scenario.parse_setting)
BURST = Parsed("packets", units.count, ("1", "1000000"))
BUFFER = click.IntRange(1, 10_000_000)
FLOWS = click.IntRange(1, 1000)
SEEDS = click.IntRange(1, 10_000)

simulator_option = click.option(
    "--simulator",
    "wanted",
    type=click.Choice(choice.NAMES, case_sensitive=False),
    default=choice.AUTO,
    show_default=True,
    help="The embedded runner, or OMNeT++. Both give the same results.",
)

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    default=build.usable_cores,
    help="Simulations at a time.  [default: one per core]",
)
