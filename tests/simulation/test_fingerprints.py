"""Guards the event trajectory. A change that is meant to alter it updates fingerprints.csv."""

import csv

import pytest
from sattcp.catalog import studies
from sattcp.errors import SattcpError
from sattcp.toolchain.runs import Run, Setup
from support import HERE

pytestmark = pytest.mark.omnetpp_only

with (HERE / "simulation" / "fingerprints.csv").open() as file:
    ROWS = list(csv.DictReader(file))


def check(simulator, folder, row, fingerprint):
    settings = {"sim-time-limit": row["sim_time_limit"], "fingerprint": fingerprint}
    setup = Setup(studies.all_studies()[row["study"]].ini, row["study"], settings)
    return simulator.execute(Run(setup, int(row["run"]), "", 0), folder)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['study']}-{row['run']}")
def test_fingerprint(simulator, tmp_path, row):
    assert "Fingerprint successfully verified" in check(
        simulator, tmp_path, row, row["fingerprint"]
    )


def test_wrong_fingerprint_fails_the_run(simulator, tmp_path):
    with pytest.raises(SattcpError, match="Fingerprint mismatch"):
        check(simulator, tmp_path, ROWS[0], "0000-0001/tplx")


def test_our_event_set_keeps_the_order_of_omnetpps_heap(simulate):
    """Equal flows that start together have many events at the same moment."""
    settings = {
        "*.flows": 4,
        "*.startSpread": "0s",
        "*.arqRetries": 2,
        "*.packetErrorRate": 0.02,
        "*.satellite.*.delayedPackets": [30, 31, 90],
        "*.satellite.*.extraDelay": "50ms",
        "fingerprint": "0000-0001/tplx",
    }
    messages = set()
    for name in ("omnetpp::cEventHeap", "sattcp::FrameEventSet"):
        with pytest.raises(SattcpError, match="calculated") as caught:
            simulate("sack", settings | {"futureeventset-class": name})
        messages.add(str(caught.value))
    assert len(messages) == 1
