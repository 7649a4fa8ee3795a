"""The trials on models of real links."""

from collections.abc import Iterator
from typing import Any

from sattcp.evaluation.alone import GEO_PRESET_RTT
from sattcp.evaluation.cases import Case, Trial
from sattcp.evaluation.contests import crowd, duel, stream
from sattcp.evaluation.peers import BBR, BBR3, CUBIC, RENO
from sattcp.evaluation.shared import HARM

_DVB = {"preset": "geo-dvb", "duration": 120}
_STARLINK = {"preset": "starlink", "duration": 30}  # with two handovers
_STARLINK_RTT = 0.033
_PATHS = (("starlink", "London", "New York"), ("kuiper", "Manila", "Dalian"))
_PATH = {"down": 20e6, "duration": 120}


def _alone(sender: str) -> Iterator[Case]:
    cases: dict[str, dict[str, Any]] = {
        "geo-dvb": _DVB,
        "geo-dvb, 1% loss": _DVB | {"per": 0.01},
        "starlink": _STARLINK,
        "starlink, 0.01% loss down and 0.2% up": _STARLINK | {"per": 0.0001, "up_per": 0.002},
    }
    for setting, flags in cases.items():
        yield stream(setting, sender, flags, is_steady=False)


def _shared(sender: str) -> Iterator[Case]:
    for flows, last in ((2, 20), (4, 0), (50, 20)):
        yield crowd("geo-dvb, ", sender, _DVB, GEO_PRESET_RTT, flows, last)
    for rival in (CUBIC, RENO, BBR, BBR3):
        yield duel(f"geo-dvb, beside {rival}", sender, rival, _DVB, GEO_PRESET_RTT)
    yield crowd("starlink, ", sender, _STARLINK, _STARLINK_RTT, 4, 5)
    for rival in (CUBIC, BBR, BBR3):
        yield duel(f"starlink, beside {rival}", sender, rival, _STARLINK, _STARLINK_RTT)


def _constellation(sender: str) -> Iterator[Case]:
    for name, client, server in _PATHS:
        flags = _PATH | {"constellation": name, "from": client, "to": server}
        yield stream(f"{name}, {client} to {server}", sender, flags, is_steady=False)


_LENGTHS = f"{_DVB['duration']} s on the preset geo-dvb, and {_STARLINK['duration']} s on starlink"
TRIALS = [
    Trial(
        "real",
        "Alone on models of real links",
        "Paths with High Delay; Wireless Paths",
        f"One flow, with its start, for {_LENGTHS}.",
        own_cases=_alone,
    ),
    Trial(
        "real-shared",
        "Sharing models of real links",
        "Fairness within the Proposed Congestion Control Algorithm; "
        "Existing General-Purpose Transports",
        f"For {_LENGTHS}. Jain's index leaves out the first third. {HARM}",
        own_cases=_shared,
    ),
    Trial(
        "constellation",
        "Paths over constellations",
        "Paths with Varying Delay; Sudden Changes in the Path",
        "One flow of 20 Mbit/s at most, with its start, for 120 s. Each seed has another moment.",
        own_cases=_constellation,
    ),
]
