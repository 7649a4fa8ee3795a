import gc
import os

import pytest
from sattcp import project
from sattcp.errors import NotInstalledError
from sattcp.language import ned
from sattcp.toolchain import build, installation
from sattcp.toolchain.embedded.simulator import EmbeddedSimulator
from sattcp.toolchain.linux.simulator import LinuxSimulator
from sattcp.toolchain.opp_run import Simulator
from sattcp.toolchain.runs import EMBEDDED, OMNETPP


@pytest.fixture(scope="session")
def omnetpp():
    if not installation.exists():  # a wrong version raises: that is no reason to skip
        pytest.skip("OMNeT++ is not installed")
    return Simulator.ready()


@pytest.fixture(scope="session")
def embedded():
    return EmbeddedSimulator(build.ensure_runner(), with_vectors=True)


@pytest.fixture(scope="session")
def linux():
    """The guest boots once for all tests."""
    try:
        return LinuxSimulator.ready()
    except NotInstalledError as error:
        pytest.skip(str(error))


@pytest.fixture(params=[EMBEDDED, OMNETPP])
def simulator(request):
    """Each in turn, unless the test is marked omnetpp_only."""
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def without_own_results(monkeypatch):
    """sattcp.load warns of those that the checkout's user has made."""
    monkeypatch.setattr(project, "RESULTS", project.OUT / "no results")


@pytest.fixture
def bare(tmp_path):
    """An environment in which neither OMNeT++ nor INET can be found."""
    return {"PATH": "/nonexistent", "INET_ROOT": "", "XDG_CONFIG_HOME": str(tmp_path / "config")}


def pytest_configure():
    # Its idle threads would spin in each process that a test starts, and every core is busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--scenarios", type=int, default=64, help="how many random scenarios to run")


def pytest_generate_tests(metafunc):
    if "scenario_seed" in metafunc.fixturenames:
        metafunc.parametrize("scenario_seed", range(metafunc.config.getoption("--scenarios")))


def pytest_collection_modifyitems(items):
    def is_possible(item):
        chosen = item.callspec.params.get("simulator") if hasattr(item, "callspec") else None
        return not (chosen == EMBEDDED and item.get_closest_marker("omnetpp_only"))

    # Left to the end, the long tests of the limits would keep one core busy and the other idle.
    items[:] = sorted(filter(is_possible, items), key=lambda i: i.path.name != "test_limits.py")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk thousands of tests and their modules


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum("OMNeT++ is not installed" in str(report.longrepr) for report in skipped):
        terminalreporter.line(
            f"Left out for want of OMNeT++: {count} tests, which repeat these simulations on it "
            "or need INET's nodes or fingerprints.",
            yellow=True,
        )


@pytest.fixture(autouse=True)
def forget_own_laws(monkeypatch):
    """A process remembers the variants of the files and results that it has read."""
    monkeypatch.setattr(ned, "_learnt", {})
