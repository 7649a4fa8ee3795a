import pytest
from sattcp import installation
from sattcp.errors import NotInstalledError
from sattcp.simulator import Simulator


def missing_prerequisite():
    """Why simulations cannot run, or None. A wrong version raises: that is no reason to skip."""
    try:
        installation.find()
    except NotInstalledError as error:
        return str(error)
    return None


@pytest.fixture(scope="session")
def simulator():
    if reason := missing_prerequisite():
        pytest.skip(reason)
    return Simulator.ready()


def pytest_addoption(parser):
    parser.addoption("--scenarios", type=int, default=64, help="how many random scenarios to run")


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if skipped and (reason := missing_prerequisite()):
        terminalreporter.section(f"{len(skipped)} SIMULATION TESTS WERE SKIPPED", red=True, sep="!")
        terminalreporter.line(reason)
