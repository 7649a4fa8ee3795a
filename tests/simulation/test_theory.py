"""Results against formulas, and against INET's own nodes."""

import math

import numpy as np
import pytest
from sattcp.catalog import studies
from sattcp.results import tidy
from support import MSS

FRAME_BITS = 8 * (MSS + 40 + 7)
THESIS_INI = studies.all_studies()["ftp-ideal"].ini


@pytest.mark.parametrize("name", ["sack", "newreno"])
@pytest.mark.parametrize("delayed_ack", [True, False])
def test_lossless_thesis_path_takes_412_s(simulate, name, delayed_ack):
    """Stock INET takes 412.5 s and ns-3 418.3 s, with delayed ACKs."""
    run = simulate(name, {"**.tcp.delayedAcksEnabled": delayed_ack}, config="thesis-path")
    assert run["download_time"] == pytest.approx(412, rel=0.03)
    assert run["retransmissions"] == 0


def test_adalr_once_per_ack_gains_one_rwnd_increase_on_the_thesis_path(simulate):
    """rho is about 32, so the window holds 52 segments in place of 44."""
    times = [
        simulate(name, {"**.adalrRwndPerSegment": False}, config="thesis-path")["download_time"]
        for name in ("adalr-sack", "sack")
    ]
    assert times[0] / times[1] == pytest.approx(44 / 52, rel=0.01)


@pytest.mark.parametrize(("delayed_ack", "in_opnet"), [(True, 360.6), (False, 333.4)])
def test_adalr_takes_the_time_of_table_7_5(simulate, delayed_ack, in_opnet):
    """The thesis's times include 1 s per MB."""
    run = simulate("adalr-sack", {"**.tcp.delayedAcksEnabled": delayed_ack}, config="thesis-path")
    assert run["download_time"] == pytest.approx(in_opnet - 50, rel=0.02)


def test_slow_start_takes_a_round_trip_for_each_doubling(simulate):
    fast = {f"*.{link}Rate": "10Gbps" for link in ("downlink", "uplink", "terrestrial")}
    start = {"**.tcp.initialWindow": 1, "**.tcp.initialSsthresh": 64 * MSS}
    watched = {"*.meter.watchesSenders": True, "**.tcp.delayedAcksEnabled": False}
    times = [
        simulate("sack", fast | start | watched | more)["slow_start_time"]
        for more in ({"**.fileSize": "3MB"}, {"**.fileSize": "3MB", "**.tcp.initialWindow": 8})
    ]
    assert times[0] - times[1] == pytest.approx(3 * 0.5, rel=0.01)


@pytest.mark.parametrize(
    ("loss", "share"),
    [
        ({"*.gatewayBuffer": 100, "**.tcp.initialSsthresh": 150 * MSS}, 1),
        ({"**.downlink.lostSegments": [500], "**.tcp.advertisedWindow": 10 * MSS}, 0),
    ],
)
def test_the_rtt_rises_before_an_overflow_and_not_before_an_error(simulate, loss, share):
    run = simulate("sack", {"*.meter.watchesSenders": True, "**.fileSize": "30MB", **loss})
    assert run["fast_recoveries"] > 0
    assert run["losses_after_two_rises"] == share


def test_metrics_of_one_segment_follow_from_the_link(simulate):
    run = simulate("sack", {"**.fileSize": "1460B", "*.uplinkRate": "250kbps"})

    def down(size):
        return 0.25 + 8 * (size + 47) * (1 / 2e6 + 1 / 20e6)

    def up(size):
        return 0.25 + 8 * (size + 47) * (1 / 250e3 + 1 / 20e6)

    syn_options, request = 12, 100
    assert run["handshake_time"] == pytest.approx(up(syn_options) + down(syn_options))
    closing = up(0) + down(0)
    expected = run["handshake_time"] + up(request) + down(MSS) + closing
    assert run["download_time"] == pytest.approx(expected, abs=0.005)  # waits behind bare ACKs
    assert run["goodput"] == pytest.approx(8 * MSS / run["download_time"])
    assert run["utilization"] == pytest.approx(run["link_throughput"] / 2e6)


def test_full_link_and_standing_queue(simulate):
    """A window of 200 segments keeps the link busy, and all that the path cannot hold waits."""
    settings = {
        "*.downlinkRate": "2Mbps",
        "*.rtt": "500ms",
        "**.tcp.advertisedWindow": 200 * MSS,
        "**.tcp.delayedAcksEnabled": False,
        "**.duration": "600s",
    }
    run = simulate("sack", settings, config="bulk")
    assert run["utilization"] == pytest.approx(1, abs=0.01)
    assert run["goodput"] == pytest.approx(run["link_throughput"] * 8 * MSS / FRAME_BITS, rel=1e-3)
    assert run["queueing_delay"] == pytest.approx(200 * FRAME_BITS / 2e6 - 0.508, rel=0.01)


def padhye(loss, rtt, rto, segments_per_ack):
    """Segments per second: Padhye et al., SIGCOMM 1998, in the form of RFC 5348 section 3.1."""
    b = segments_per_ack
    timeouts = rto * min(1, 3 * math.sqrt(3 * b * loss / 8)) * loss * (1 + 32 * loss**2)
    return 1 / (rtt * math.sqrt(2 * b * loss / 3) + timeouts)


@pytest.mark.parametrize("loss", [0.001, 0.005, 0.02])
@pytest.mark.parametrize("segments_per_ack", [1, 2])
def test_sack_follows_the_padhye_formula(simulate, loss, segments_per_ack):
    settings = {
        "*.packetErrorRate": loss,
        "*.downlinkRate": "100Mbps",
        "**.tcp.maxAckSegments": segments_per_ack,
        "**.tcp.initialSsthresh": 20 * MSS,
        "**.fileSize": f"{round(300 / loss) * MSS}B",
    }
    rate = simulate("sack", settings, config="bulk")["goodput"] / (8 * MSS)
    assert rate == pytest.approx(padhye(loss, 0.6, 1, segments_per_ack), rel=0.2)


def test_bit_errors_hit_frames_as_equation_7_1_says(simulate):
    settings = {"*.satellite.downlink.bitErrorRate": 5e-6, "**.fileSize": "30MB"}
    run = simulate("sack", settings, config="bulk")
    frames = math.ceil(30e6 / MSS) + run["retransmissions"]
    expected = frames * (1 - (1 - 5e-6) ** FRAME_BITS)
    assert abs(run["corrupted_packets"] - expected) < 4 * math.sqrt(expected)


def test_congestion_study_loses_packets_at_the_gateway(simulate):
    run = simulate("newreno", config="ftp-congestion", ini=THESIS_INI)
    assert run["queue_drops"] > 10
    assert run["corrupted_packets"] == 0
    assert run["retransmissions"] == run["queue_drops"]
    assert run["download_time"] == pytest.approx(1197, rel=0.02)  # stock INET's NewReno
    assert run["max_queueing_delay"] == pytest.approx(24 * 12000 / 360e3, rel=0.05)


@pytest.mark.parametrize(("pipelining", "round_trips"), [(True, 8), (False, 19)])
def test_page_takes_the_round_trips_of_slow_start(simulate, pipelining, round_trips):
    """The handshake; 2, 4 and 2 segments of the main object; then 90 segments or 15 requests."""
    settings = {
        "*.client[*].app[0].typename": '"WebClient"',
        "**.pipelining": pipelining,
        "**.duration": "100s",
        "**.fileSize": "1B",
        "*.downlinkRate": "1Gbps",
        "**.tcp.initialWindow": 2,
    }
    run = simulate("sack", settings)
    assert run["page_time"] == pytest.approx(round_trips * 0.5, abs=0.01)
    assert run["delivered"] == 4 * (10710 + 15 * 7758)


def test_dumbbell_flows_have_their_round_trips(simulate):
    run = simulate("sack", {"**.fileSize": "2MB"}, config="fairness", ini=THESIS_INI)
    flows = tidy.single_flows(run.table).pivot(index="rtt_ms", columns="metric", values="value")
    assert flows.index.tolist() == [25, 50, 100, 300, 400, 500]
    assert flows["handshake_time"].to_numpy() == pytest.approx((flows.index + 30) / 1e3, abs=0.002)
    assert flows["shared_goodput"].sum() < 10e6
    rates = flows["goodput"].to_numpy()
    assert run["jain_index"] == pytest.approx(rates.mean() ** 2 / np.mean(rates**2))


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("ftp-ideal", {"*.bitErrorRate": 1e-6}),
        ("ftp-ideal", {"*.flows": 3, "*.gatewayBuffer": 30}),
        ("ftp-congestion", {}),
        ("http-ideal", {"*.bitErrorRate": 1e-6, "**.duration": "200s"}),
        ("fairness", {}),
    ],
)
@pytest.mark.omnetpp_only
def test_lean_nodes_give_the_results_of_inets_nodes(simulate, config, settings):
    settings = {**settings, "**.fileSize": "3MB"}
    lean, inet = (
        simulate(
            "adalr-sack", {**settings, "*.nodes": nodes}, config=config, ini=THESIS_INI
        ).metrics
        for nodes in ('"Lean"', '"Inet"')
    )
    assert inet.keys() == {name for name in lean if "queueing_delay" not in name}
    assert inet == pytest.approx({name: lean[name] for name in inet}, rel=1e-9)
