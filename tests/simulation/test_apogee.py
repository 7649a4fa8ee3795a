"""Apogee's aims, on one link each and on tuned hosts. `sattcp evaluate` has them all."""

import re
import subprocess
import sys

import pytest
import sattcp
from sattcp import project

RATE, RTT = 8e6, 0.4
PAYLOAD_RATE = RATE * 1448 / 1507


@pytest.fixture
def run(embedded):
    def one(sender="apogee", **flags):
        link = {} if "preset" in flags else {"down": RATE, "rtt": RTT}
        hosts = {"quic_client" if "quic" in sender else "hosts": "tuned"}
        scenario = sattcp.Scenario(**hosts | link | flags)
        table = sattcp.run(sender, scenario, seeds=1, jobs=1, simulator=embedded.name)
        return table[table["flow"].isna()].set_index("metric")["value"]

    return one


def resent(done):
    return done["retransmissions"] * 1448 / done["delivered"]


def test_start_triples_the_window(run):
    """Five rounds carry 10 + 30 + 90 + 270 + 810 segments, where doubling would take seven."""
    done = run(down=200e6, size=1210 * 1448)
    assert 6 * RTT < done["last_byte_time"] < 6.5 * RTT  # with the handshake
    assert done["retransmissions"] == 0


@pytest.mark.parametrize("flags", [{}, {"per": 0.01}, {"frames": 0.002}, {"up_frames": 0.004}])
def test_alone_it_fills_the_link_with_a_short_queue(run, flags):
    done = run(duration=90, warm_up=10, **flags)
    assert done["goodput"] > 0.9 * RATE
    assert done["queueing_delay"] < 0.1 * RTT


def test_heavy_errors_on_a_short_path_are_not_taken_for_congestion(run):
    assert run(down=3e6, rtt=0.07, per=0.05, duration=120)["goodput"] > 0.8 * 3e6


@pytest.mark.parametrize(
    "flags", [{"down": 2 * RATE, "policer": RATE, "bucket": "50kB"}, {"buffer": 25}]
)
def test_congestion_without_delay_is_not_taken_for_errors(run, flags):
    done = run(duration=120, **flags)
    assert done["goodput"] > 0.8 * RATE
    assert resent(done) < 0.05


def test_after_a_fall_in_rate_it_drains_its_own_queue(run):
    slower = {"firstChange": "10s", "nextDownlinkRate": "1Mbps"}
    done = run(down=10e6, up=1e6, rtt=0.04, buffer=1000, duration=60, warm_up=20, set=slower)
    assert done["goodput"] > 0.9e6
    assert done["queueing_delay"] < 0.02


@pytest.mark.parametrize("errors", [0, 0.01])
def test_longer_path_is_not_taken_for_a_queue(run, errors):
    longer = {"firstChange": "10s", "nextRtt": "600ms"}
    assert run(per=errors, duration=90, warm_up=40, set=longer)["goodput"] > 0.9 * RATE


def test_late_comers_get_their_share(run):
    done = run(against=["apogee:start=10s", "apogee:start=20s"], duration=200, warm_up=100)
    assert done["goodput"] == pytest.approx(PAYLOAD_RATE / 3, rel=0.2)
    assert done["queueing_delay"] < RTT / 4


def test_crowd_in_a_small_buffer_delivers_as_much_as_one_of_cubic(run):
    crowd = {"down": 3e6, "rtt": 0.07, "buffer": 5, "flows": 30, "duration": 60, "warm_up": 20}
    assert run(**crowd)["goodput"] > 0.98 * run("cubic", **crowd)["goodput"]


def test_flows_of_a_few_segments_share_evenly(run):
    assert run(rtt=0.06, flows=10, duration=200)["shared_jain_index"] > 0.95


def test_it_neither_starves_cubic_nor_is_starved(run):
    done = run(against="cubic", duration=200)
    assert done["rival_goodput"] > 0.7 * PAYLOAD_RATE / 2
    assert done["goodput"] > 0.5 * PAYLOAD_RATE / 2


def test_a_crowd_of_cubic_is_not_taken_for_errors(run):
    """A late-comer never sees the queue empty, and so might learn the crowd's losses as errors."""
    done = run("cubic", down=20e6, rtt=0.05, flows=20, against="apogee:start=10s", duration=60)
    assert done["rival_goodput"] < 3 * 20e6 / 21


def test_grants_are_not_taken_for_the_bottleneck(run):
    assert run(preset="geo-dvb", duration=60, warm_up=25)["utilization"] > 0.8


def test_gateway_fills_a_lossy_link_for_a_plain_server(run):
    assert run("sack", pep="apogee", per=0.01, duration=90)["goodput"] > 0.85 * RATE


def test_it_fills_a_lossy_link_over_quic(run):
    done = run("apogee+quic", per=0.01, duration=60, warm_up=10)
    assert done["goodput"] > 0.87 * RATE


def test_known_path_saves_rounds(run):
    """Half of the saved window, some 500 segments, would take 3.5 rounds of tripling."""
    download = {"down": 30e6, "size": "10MB"}
    first = run("apogee+resume", **download)["last_byte_time"]
    assert run("apogee+resume", reconnects=1, **download)["last_byte_time"] < first - 1.5 * RTT


def test_its_own_kind_drain_a_deep_buffer_together(run):
    """Each could take the others' queue for a rival's, and all then fill the four products."""
    assert run(flows=4, buffer="4bdp", duration=120, warm_up=60)["queueing_delay"] < RTT


def test_errors_that_begin_later_are_learnt(run, tmp_path):
    (trace := tmp_path / "rain.csv").write_text("time_s,loss\n0,0\n20,0.03\n")
    assert run(down=20e6, trace=str(trace), duration=80, warm_up=40)["goodput"] > 0.8 * 20e6


def test_a_deep_fade_is_not_remembered_as_noise(run, tmp_path):
    (trace := tmp_path / "fade.csv").write_text("time_s,down_mbps\n0,8\n20,0.1\n50,8\n")
    table = run(down=None, trace=str(trace), buffer=500, duration=140, warm_up=70)
    assert table["queueing_delay"] < 0.1 * RTT


@pytest.mark.parametrize(
    "link",
    [
        {"down": 10e6, "rtt": 0.6, "buffer": 25, "duration": 180, "warm_up": 40},
        {"down": 10e6, "rtt": 0.04, "queue": "red", "duration": 60, "warm_up": 10},
    ],
)
def test_cubic_keeps_its_share_where_congestion_drops_from_a_short_queue(run, link):
    alike = run("cubic", against="cubic", **link)
    usual = (alike["goodput"] + alike["rival_goodput"]) / 2
    assert run(against="cubic", **link)["rival_goodput"] > 0.7 * usual


def test_benchmark_varies_a_constant(embedded):
    """A drain of less than the queue cannot keep a deep buffer empty."""
    script = project.ROOT / "benchmarks" / "apogee_constants.py"
    words = [sys.executable, script, "AP_DRAIN", "--only", "buffers", "--jobs", "1"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    _, name, value, halved, *_ = map(str.strip, done.stdout.splitlines()[-1].split("|"))
    assert (name, value) == ("`AP_DRAIN`", "1700")
    assert int(halved.partition(";")[0]) > int(re.search(r"misses (\d+)", done.stdout)[1])


@pytest.mark.parametrize("jitter", [0.02, 0.05])
def test_errors_are_learnt_through_jitter(run, jitter):
    done = run(down=10e6, rtt=0.1, jitter=jitter, per=0.01, duration=120, warm_up=40)
    assert done["goodput"] > 0.8 * 10e6
