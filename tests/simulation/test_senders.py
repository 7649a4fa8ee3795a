"""Senders after a pause, after a fall in rate, and under a receive window."""

import pytest
import sattcp
from support import FRAME_BITS, MSS

PROBE_RTT = {"bbr": 3, "bbr3": 6}


def run(senders, scenario, **how):
    return sattcp.run(senders, scenario, seeds=1, jobs=1, simulator="embedded", **how)


def values(table, metric):
    return table[table["metric"] == metric].groupby("variant", observed=True)["value"]


@pytest.mark.parametrize("name", PROBE_RTT)
def test_bbr_does_not_probe_the_rtt_on_a_restart_from_idle(name):
    """Each chunk takes about a second, and the pause after it outlasts the interval of 10 s."""
    video = sattcp.Scenario(
        down="10M", rtt="50ms", video=1, video_rate="1M", duration=70, set={"chunkDuration": "15s"}
    )
    series = run([name, name + "+rfc"], video, time_series="50ms")
    later = series[series["time"] > 12]
    assert (values(later, "goodput").max() > 5e6).all()
    assert (values(later, "law_mode").max() < PROBE_RTT[name]).all()


@pytest.mark.parametrize(
    ("rtt", "buffer", "seconds"), [(0.04, 300, 30), (0.04, 1000, 30), (0.6, 3000, 100)]
)
def test_bbr3_follows_a_fall_to_a_tenth_through_a_deep_buffer(tmp_path, rtt, buffer, seconds):
    """At 600 ms the fall comes in Startup, and ProbeRTT halves a fifth of the rounds."""
    (trace := tmp_path / "fall.csv").write_text("time_s,down_mbps\n0,10\n10,1\n")
    fall = sattcp.Scenario(
        trace=str(trace), up="1M", rtt=rtt, buffer=buffer, warm_up=seconds, duration=2 * seconds
    )
    table = run(["bbr3", "bbr3+rfc"], fall)
    share = 0.97 if rtt < 0.1 else 0.88
    assert (values(table, "goodput").min() > share * 1e6 * 8 * MSS / FRAME_BITS).all()
    assert (values(table, "retransmissions").max() == 0).all()
    assert (values(table, "queueing_delay").max() < 1.25 * (rtt + FRAME_BITS / 1e6)).all()


def test_cwnd_stops_at_twice_the_receive_window():
    """ADaLR's own rule lets it pass that window."""
    names = ["sack", "newreno", "westwood", "scalable", "veno", "bic", "liad", "stp", "peach"]
    limited = sattcp.Scenario(down="10M", rtt="100ms", window=64000, duration=10, hosts="rfc")
    most = values(run(names, limited, time_series="1s"), "cwnd").max()
    assert len(most) == len(names) and most.between(64000 - MSS, 2 * 64000).all(), most
