"""Which simulator answers a question."""

from collections.abc import Sequence

from sattcp import installation
from sattcp.errors import NotCoveredError, NotInstalledError, SattcpError
from sattcp.simulator import EMBEDDED, OMNETPP, AnySimulator, Setup, Simulator

AUTO = "auto"
NAMES = (AUTO, EMBEDDED, OMNETPP)


def for_scenarios(wanted: str, setups: Sequence[Setup]) -> AnySimulator:
    """By default the embedded runner, where it covers them all."""
    if wanted == OMNETPP:
        return Simulator.ready()
    from sattcp.embedded.simulator import EmbeddedSimulator

    embedded = EmbeddedSimulator.ready()
    try:
        for setup in setups:
            embedded.check_coverage(setup)
    except NotCoveredError as gap:
        if wanted == EMBEDDED:
            raise SattcpError(f"{gap}; leave out --simulator embedded") from gap
        try:
            return Simulator.ready()
        except NotInstalledError as missing:
            raise NotInstalledError(f"{gap}, but {missing}") from missing
    return embedded


def for_studies(wanted: str, setups: Sequence[Setup]) -> AnySimulator:
    """By default OMNeT++ where it is installed: it is the reference for what an ini file means."""
    return for_scenarios(OMNETPP if wanted == AUTO and installation.exists() else wanted, setups)


def note(name: str) -> str:
    """What made a result, for its reader."""
    versions = f"OMNeT++ {installation.OMNETPP_VERSION} with INET {installation.INET_VERSION}"
    return f"Simulated by {'the embedded runner' if name == EMBEDDED else versions}."
