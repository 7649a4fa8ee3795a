"""What the meter says where a run goes wrong, or where the uplink is the bottleneck."""

import numpy as np
import pytest
from sattcp.results import tidy
from sattcp.toolchain.runs import VECTOR_FILE
from support import FRAME_BITS, MSS, command, saturating

DOWN = "*.satellite.downlink."
UP = "*.satellite.uplink."
DEAD_LINK = {"*.satellite.*.outageStart": "2.5s", "*.satellite.*.outageDuration": "1000h"}


@pytest.mark.parametrize("load", [{}, {"**.duration": "5000s"}], ids=["size", "duration"])
def test_run_ends_when_the_gateway_gives_up(simulate, load):
    """Seven timeouts that double from about a second, and reach 60 s, take two minutes."""
    settings = (
        DEAD_LINK | load | {"*.split": True, "**.retransmissionLimit": 6, "**.checkContent": False}
    )
    run = simulate("sack", settings)
    assert (run["finished"], run["timeouts"]) == (0, 6)
    assert 100 < 8 * run["delivered"] / run["goodput"] < 200


def test_gateway_that_gives_up_on_one_flow_leaves_the_other_running(simulate):
    settings = DEAD_LINK | {
        "*.satellite.*.outageDuration": "300s",
        "*.split": True,
        "*.flows": 2,
        "*.client[0].app[0].startTime": "0s",
        "*.client[1].app[0].startTime": "400s",
        "**.retransmissionLimit": 6,
    }
    run = simulate("sack", settings)
    assert [run.scalar(f"client[{i}]", "finished") for i in (0, 1)] == [0, 1]


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize(
    "settings", [{"*.packetErrorRate": 1, "**.duration": "60s"}, {"**.duration": "0.3s"}]
)
def test_timed_flow_without_a_handshake_is_unfinished(simulate, settings, split):
    assert simulate("sack", settings | {"*.split": split}, "bulk")["finished"] == 0


@pytest.mark.parametrize(
    "flags",
    [
        "--down 1M",
        # The download shares the gateway's queue with the upload's ACKs.
        "--down 1M --pep sack --buffer 50",
        "--preset thesis --window 1GiB --set initialSsthresh=999999999 --buffer 20",
    ],
)
def test_only_the_satellite_limits_an_upload(csv_of, flags):
    """It gets what it would behind terrestrial links that are far faster still."""
    link = f"sack {flags} --up 100M --uploads 1 --duration 20s --rtt 50ms"
    usual, ample = (
        csv_of(f"{link} {more}").loc[("sack", "upload_goodput"), "mean"]
        for more in ("", "--set terrestrialRate=10Gbps --set clientRate=10Gbps")
    )
    assert usual == pytest.approx(ample, rel=0.1)
    assert 30e6 < usual < 100e6 * 8 * MSS / FRAME_BITS


def test_only_the_satellite_limits_an_upload_over_a_trace(csv_of, tmp_path):
    (tmp_path / "link.csv").write_text("time_s,down_mbps,up_mbps\n0,2,1\n1,2,60\n")
    rows = csv_of(f"sack --trace {tmp_path / 'link.csv'} --uploads 1 --duration 20s --rtt 50ms")
    assert rows.loc[("sack", "upload_goodput"), "mean"] > 40e6


@pytest.mark.parametrize(
    ("settings", "timeouts", "spurious"),
    [
        ({DOWN + "lostSegments": [200]}, 1, 0),
        ({UP + "lostPackets": [3, 4, 5]}, 1, 0),
        ({DOWN + "lostPackets": [1]}, 1, 0),
        ({"**.schedule.firstChange": "2s", "**.pauseAtChange": "1.8s"}, 1, 1),
        ({"*.rtt": "2s", "**.rtoInitial": "0.5s"}, 2, 2),  # the SYN-ACK's, after 0.5 and 1.5 s
    ],
    ids=["lost", "acks-lost", "syn-ack-lost", "late", "syn-ack-late"],
)
@pytest.mark.parametrize("nodes", ["Lean", pytest.param("Inet", marks=pytest.mark.omnetpp_only)])
def test_timeout_is_spurious_if_the_first_copy_is_answered(
    simulate, settings, timeouts, spurious, nodes
):
    run = simulate("sack", settings | {"*.nodes": f'"{nodes}"'})
    assert (run["timeouts"], run["spurious_timeouts"]) == (timeouts, spurious)


@pytest.mark.omnetpp_only
def test_no_timeout_is_called_spurious_on_the_word_of_inets_receiver(simulate):
    run = simulate("sack", {DOWN + "lostSegments": [200]}, "stock-receiver")
    assert (run["timeouts"], run["spurious_timeouts"]) == (1, 0)


def test_table_tells_of_spurious_timeouts_and_of_a_long_uplink_queue(simulator):
    def printed(flags):
        return command("compare", *flags.split(), "--simulator", simulator.name).stdout

    assert "Spurious timeouts, over all runs: 2 of 2" in printed("sack --size 1MB --rtt 2.9s")
    assert "Uplink queueing" in printed("cubic --down 10M --up 100k --rtt 50ms --duration 10s")
    assert not {"Spurious", "Uplink", "RTT"} & set(printed("sack --size 1MB").split())


def test_acks_that_fill_the_uplink_show_in_its_queue_and_in_the_rtt(simulate):
    """All 200 segments of the window wait there, each as one ACK of 47 bytes."""
    settings = {"*.uplinkRate": "32kbps", "**.duration": "300s", "**.advertisedWindow": 200 * MSS}
    run = simulate("sack", settings, "wide")
    cycle = 200 * 47 * 8 / 32e3
    assert run["max_rtt"] == pytest.approx(cycle, rel=1e-3)
    assert run["mean_rtt"] == pytest.approx(cycle, rel=0.01)
    assert run["uplink_queueing_delay"] == pytest.approx(cycle - 0.1 - 47 * 8 / 32e3, rel=0.01)
    assert run["queueing_delay"] < 0.001
    assert simulate("sack", settings | {"*.uplinkBuffer": 5}, "wide")["uplink_queue_drops"] > 100


def test_rtt_of_a_split_connection_is_that_of_the_satellite_leg(simulate):
    run = simulate("sack", {"*.split": True, "**.fileSize": "1460B"})
    assert run["mean_rtt"] == pytest.approx(0.48, abs=0.01)


@pytest.mark.parametrize("rtts", [(600, 600), (900, 50), (50, 900)])
def test_series_follow_a_falling_rate(simulate, tmp_path, rtts):
    (tmp_path / "link.csv").write_text(f"time_s,down_mbps,rtt_ms\n0,10,{rtts[0]}\n20,1,{rtts[1]}\n")
    settings = {
        "*.satellite.schedule.trace": f'"{tmp_path / "link.csv"}"',
        "*.meter.sampleInterval": "1s",
    }
    run = simulate(*saturating(30, settings))
    series = tidy.read_series([run.folder / VECTOR_FILE]).query("flow.isna()")
    series = series.pivot(index="time", columns="metric", values="value")
    assert series["link_rate"].to_numpy() == pytest.approx(np.where(series.index <= 20, 10e6, 1e6))
    assert series["utilization"].max() <= 1
    assert series.loc[19:24, "utilization"].min() > 0.9
