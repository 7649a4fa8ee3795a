"""Runs sattcp over the path of a Linux case, and says how far the two may differ."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sattcp
from linux_cases import MAIN_LAWS
from linux_guest import Case, Outcome

GOODPUT_TOLERANCE = 0.15
# The guest's server reaches the bottleneck in no time.
SAME_PATH = {"*.terrestrialRate": "10Gbps"}


def ours(
    case: Case, sender: str, seeds: int, simulator: str = "embedded", **flags: Any
) -> dict[str, float]:
    """The mean of each metric."""
    settings = {
        "*.satellite.uplink.packetErrorRate": case.up_per,
        "timestampSupport": case.timestamps,
    }
    given = {
        **{name: getattr(case, name) for name in ("down", "up", "rtt", "buffer")},
        **{name: getattr(case, name) or None for name in ("size", "duration", "per")},
        "settings": settings | SAME_PATH,
    }
    scenario = sattcp.Scenario(**given | flags)
    table = sattcp.run(sender, scenario, seeds=seeds, simulator=simulator, jobs=1)
    means = table[table["flow"].isna()].groupby("metric")["value"].mean()
    return {str(name): float(value) for name, value in means.items()}


def goodput(outcomes: Sequence[Outcome]) -> float:
    return statistics.mean(8 * each.delivered / each.time for each in outcomes)


@dataclass(frozen=True)
class Download:
    """Without random loss."""

    case: Case
    linux: Outcome
    time: float
    retransmissions: float

    @classmethod
    def of(
        cls, case: Case, linux: Outcome, simulator: str = "embedded", **flags: Any
    ) -> "Download":
        means = ours(case, f"{case.variant}+linux", 8, simulator, **flags)
        return cls(case, linux, means["last_byte_time"], means["retransmissions"])

    @property
    def time_error(self) -> float:
        return self.time / self.linux.time - 1

    @property
    def agrees(self) -> bool:
        if self.case.variant not in MAIN_LAWS:
            return abs(self.time_error) <= 0.1
        allowed = max(self.linux.retransmissions / 4, 50)
        is_near = abs(self.retransmissions - self.linux.retransmissions) <= allowed
        return abs(self.time_error) <= 0.03 and is_near
