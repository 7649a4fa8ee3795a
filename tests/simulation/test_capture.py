"""PCAP files, as tshark reads them."""

import io
import shutil
import subprocess

import pandas as pd
import pytest
from support import MSS, command

pytestmark = pytest.mark.omnetpp_only
FIELDS = ["ip.ttl", "ip.checksum.status", "tcp.checksum.status", "tcp.seq", "tcp.len", "tcp.ack"]


def dissect(file):
    if not shutil.which("tshark"):
        pytest.skip("tshark is not installed")
    fields = [word for name in [*FIELDS, "tcp.options.sack_le"] for word in ("-e", name)]
    checks = ["-o", "ip.check_checksum:TRUE", "-o", "tcp.check_checksum:TRUE"]
    arguments = ["tshark", "-n", "-r", file, *checks, "-T", "fields", "-E", "header=y", *fields]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


def test_tshark_finds_the_same_sound_packets_from_lean_and_inet_nodes(simulate, tmp_path):
    def capture(nodes):
        file = tmp_path / f"{nodes}.pcap"
        settings = {"*.pcapFile": f'"{file}"', "*.nodes": f'"{nodes}"'}
        simulate("sack", settings | {"*.satellite.downlink.lostSegments": [20]})
        return dissect(file)

    lean = capture("Lean")
    assert (lean[["ip.checksum.status", "tcp.checksum.status"]] == 1).all(axis=None)
    data = lean[lean["tcp.len"] == MSS]
    assert data.loc[data["tcp.seq"].duplicated(), "tcp.seq"].tolist() == [19 * MSS + 1]
    assert (len(data), set(data["ip.ttl"])) == (201, {31})
    assert set(lean["tcp.options.sack_le"].dropna()) == {20 * MSS + 1}
    pd.testing.assert_frame_equal(lean, capture("Inet"))


def test_compare_leaves_a_capture_for_each_variant(omnetpp, tmp_path):
    folder = tmp_path / 'my "captures" ${x}'
    command("compare", "peach", "cubic+rack", "--size", "14480", "--seeds", 2, "--pcap", folder)
    assert {file.name for file in folder.glob("[!.]*")} == {"peach.pcap", "cubic+rack.pcap"}
    assert (dissect(folder / "cubic+rack.pcap")["tcp.len"] == MSS - 12).sum() == 10  # timestamps
