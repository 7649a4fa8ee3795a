"""Links that fade, fail and change, against their formulas."""

import itertools

import numpy as np
import pytest
import sattcp
from sattcp.errors import SattcpError
from sattcp.results import bundled, tidy
from sattcp.scenario.scenario import Scenario
from support import FRAME_BITS, MSS, saturating

DOWN = "*.satellite.downlink."
SCHEDULE = "*.satellite.schedule."
VERDICTS = {DOWN + "frameCorrupted.statistic-recording": True}
RTTS = {"*.server[*].tcp.conn-*.rtt.statistic-recording": True}


def verdicts(run):
    """When each frame reached the satellite, and whether it was lost."""
    times, lost = np.array(run.events("frameCorrupted", "satellite.downlink")).T
    return times, lost.astype(bool)


def burst_lengths(lost):
    return np.array([len(list(group)) for is_lost, group in itertools.groupby(lost) if is_lost])


def with_trace(tmp_path, text):
    file = tmp_path / "trace.csv"
    file.write_text(text)
    return {SCHEDULE + "trace": f'"{file}"'}


def test_gilbert_elliott_chain_has_its_loss_rate_and_its_memory(simulate):
    enter, leave, good, bad = 0.02, 0.1, 0.01, 0.5
    chain = {"burstStart": enter, "burstEnd": leave, "burstPacketErrorRate": bad}
    settings = {DOWN + name: value for name, value in chain.items()} | VERDICTS
    _, lost = verdicts(simulate(*saturating(60, settings | {"*.packetErrorRate": good})))
    share = enter / (enter + leave)
    assert lost.mean() == pytest.approx(share * bad + (1 - share) * good, rel=0.08)
    for lag in (1, 5, 10):
        expected = share * (1 - share) * (bad - good) ** 2 * (1 - enter - leave) ** lag
        assert np.cov(lost[:-lag], lost[lag:])[0, 1] == pytest.approx(expected, abs=0.004)


def test_bursts_have_the_given_share_and_a_geometric_length(simulate):
    settings = {"*.packetErrorRate": 0.1, "*.burstLength": 4} | VERDICTS
    _, lost = verdicts(simulate(*saturating(60, settings)))
    lengths = burst_lengths(lost)
    assert lost.mean() == pytest.approx(0.1, rel=0.1)
    assert lengths.mean() == pytest.approx(4, rel=0.1)
    assert (lengths == 1).mean() == pytest.approx(1 / 4, abs=0.04)


def test_random_outages_take_their_share_of_the_time_and_the_same_for_any_traffic(simulate):
    outages = {
        SCHEDULE + "changeInterval": "uniform(50ms, 150ms)",
        SCHEDULE + "outageAtChange": "exponential(10ms)",
        "num-rngs": "4",
        SCHEDULE + "rng-0": "3",
    } | VERDICTS
    times, lost = verdicts(simulate(*saturating(60, outages)))
    assert lost.mean() == pytest.approx(0.1, rel=0.12)
    other_times, other_lost = verdicts(simulate("cubic", outages | {"**.duration": "60s"}, "wide"))
    assert other_lost.sum() > 50
    nearest = np.abs(times[lost][:, None] - other_times[other_lost]).min(axis=0)
    assert np.median(nearest) < FRAME_BITS / 10e6


def test_periodic_outage_loses_exactly_what_is_sent_in_it(simulate):
    settings = {SCHEDULE + "changeInterval": "2s", SCHEDULE + "outageAtChange": "30ms"} | VERDICTS
    times, lost = verdicts(simulate(*saturating(9, settings)))
    sent = times[5:] - 0.02 - FRAME_BITS / 10e6  # one hop, and the frame's own time
    assert (lost[5:] == ((sent > 2) & (sent % 2 < 0.03))).all()
    assert len(burst_lengths(lost)) == 4


def test_random_rate_and_pauses_give_the_mean_capacity(simulate):
    settings = {
        SCHEDULE + "changeInterval": "50ms",
        SCHEDULE + "nextDownlinkRate": "uniform(2Mbps, 10Mbps)",
        SCHEDULE + "pauseAtChange": "10ms",
    }
    run = simulate(*saturating(60, settings))
    assert run["link_throughput"] == pytest.approx(6e6 * 0.8, rel=0.04)
    assert (run["utilization"], run["corrupted_packets"]) == (pytest.approx(0.99, abs=0.01), 0)


@pytest.mark.parametrize(
    "nodes", ['"Lean"', pytest.param('"Inet"', marks=pytest.mark.omnetpp_only)]
)
def test_trace_rate_is_integrated_over_a_frame(simulate, tmp_path, nodes):
    """At 1 kbit/s a frame would take 12 s. It must not hold the link after the rate is back."""
    trace = with_trace(tmp_path, "time_s,down_mbps\n0,4\n3,0.001\n3.5,0\n4,2\n")
    settings = trace | VERDICTS | {"*.nodes": nodes, "**.rtoMin": "5s"}
    times, _ = verdicts(simulate(*saturating(7, settings)))
    frames = ((times > 2.02) & (times < 6.02)).sum()
    assert frames == pytest.approx((4e6 + 500 + 2 * 2e6) / FRAME_BITS, abs=1)


def test_trace_sets_the_rtt_and_a_fall_reorders_nothing(simulate, tmp_path):
    trace = with_trace(tmp_path, "time_s,rtt_ms\n0,900\n10,30\n12,300\n")
    run = simulate(
        "sack", trace | RTTS | {"**.duration": "16s", "**.advertisedWindow": 9000}, "wide"
    )
    times, rtts = np.array(run.events("rtt")).T
    for start, end, rtt in ((0, 10, 0.9), (11, 12, 0.03), (13, 16, 0.3)):
        assert rtts[(times > start) & (times < end)].min() == pytest.approx(rtt + 0.0015, abs=0.001)
    assert run["retransmissions"] == 0


def test_trace_sets_the_loss_and_the_uplink(simulate, tmp_path):
    trace = with_trace(tmp_path, "time_s,up_mbps,loss\n0,10,0\n2,10,0.1\n12,0.094,0\n")
    times, lost = verdicts(simulate(*saturating(30, trace | VERDICTS)))
    assert lost[(times > 2.1) & (times < 12)].mean() == pytest.approx(0.1, rel=0.15)
    assert not lost[(times < 2) | (times > 12.1)].any()
    assert (times > 20).sum() / 10 == pytest.approx(94e3 / (47 * 8), rel=0.03)  # one per ACK


def test_trace_sets_the_loss_of_the_uplink_alone(simulate, tmp_path):
    trace = with_trace(tmp_path, "time_s,up_loss\n0,0\n2,0.2\n")
    recording = {"*.satellite.uplink.frameCorrupted.statistic-recording": True}
    run = simulate(*saturating(8, trace | VERDICTS | recording))
    times, lost = np.array(run.events("frameCorrupted", "satellite.uplink")).T
    assert lost[times > 2.1].mean() == pytest.approx(0.2, rel=0.15)
    assert not lost[times < 2].any() and not verdicts(run)[1].any()


def test_link_that_never_comes_back_is_an_unfinished_run(simulate, tmp_path):
    run = simulate("sack", with_trace(tmp_path, "time_s,down_mbps\n0,2\n2,0\n"))
    assert run["finished"] == 0
    assert 0 < run["delivered"] < 200 * MSS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time_s;loss\n0;0\n", "line 1: .*`sattcp trace FILE`"),
        ("time_s,loss\n0,0\n\n1,7\n", "line 4: loss must be between 0 and 1"),
        ("time_s,loss\n0,0\n0,0\n", "line 3: time_s must start at 0, and rise"),
        ("time_s,loss\n0,x\n", "line 2"),
        ("time_s,rtt_ms\n0,5\n", "less than the terrestrial links take"),
    ],
)
def test_bad_trace_in_an_ini_file_is_named(simulate, tmp_path, text, message):
    with pytest.raises(SattcpError, match=message):
        simulate("sack", with_trace(tmp_path, text))


@pytest.mark.parametrize("link", ["10-2", "50-10", "50-0.5", "step", "250-3", "250-3-lossy"])
def test_preset_is_the_link_of_the_drafts_study(simulator, link):
    settings = {"**.halfCloses": "true"}
    scenario = Scenario(preset=f"draft-{link.replace('.', '')}", size=10**7, settings=settings)
    ours = sattcp.run("cubic", scenario, seeds=1, simulator=simulator.name)
    stored = bundled.load("draft-scenarios")
    stored = stored.query("variant == 'cubic' and file_mb == 10 and seed == 0 and link == @link")
    times = [tidy.whole_runs(t).query("metric == 'download_time'")["value"] for t in (ours, stored)]
    assert times[0].item() == pytest.approx(times[1].item(), rel=1e-6)
