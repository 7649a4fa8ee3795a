"""Apogee's mechanisms, on one link each and on the `rfc` hosts that they were designed for.

Those offer it a large window from the SYN. `sattcp evaluate` is the fair comparison.
"""

import pytest
import sattcp

RATE, RTT = 8e6, 0.4
PAYLOAD_RATE = RATE * 1460 / 1507


@pytest.fixture
def run(embedded):
    def one(sender="apogee", **flags):
        link = {} if "preset" in flags else {"down": RATE, "rtt": RTT}
        scenario = sattcp.Scenario(**{"hosts": "rfc"} | link | flags)
        table = sattcp.run(sender, scenario, seeds=1, jobs=1, simulator=embedded.name)
        return table[table["flow"].isna()].set_index("metric")["value"]

    return one


@pytest.mark.parametrize("rate", [RATE, 200e6])
def test_start_costs_a_round_trip_and_a_half(run, rate):
    done = run(down=rate, size="10MB")
    assert done["last_byte_time"] <= 1.1 * (3.5 * RTT + 8e7 / PAYLOAD_RATE * RATE / rate)
    assert done["retransmissions"] == 0


def test_errors_leave_the_link_full_and_its_queue_short(run):
    done = run(per=0.01, duration=120)
    assert done["goodput"] > 0.9 * RATE
    assert done["queueing_delay"] < 0.05 * RTT
    cautious = run(per=0.01, duration=120, set={"apogeeToleratesErrors": False})
    assert cautious["goodput"] < 0.3 * RATE


def test_policer_is_not_taken_for_errors(run):
    done = run(down=2 * RATE, policer=RATE, bucket="50kB", duration=120)
    assert done["goodput"] > 0.8 * RATE
    assert done["retransmissions"] * 1460 < 0.03 * done["delivered"]


def test_overflow_is_answered_when_the_link_slows_to_a_few_segments(run):
    slower = {"firstChange": "10s", "nextDownlinkRate": "500kbps"}
    done = run(down=2e6, rtt=0.04, duration=60, set=slower)
    assert done["retransmissions"] * 1460 < 0.1 * done["delivered"]


def test_longer_path_is_not_taken_for_a_queue(run):
    longer = {"firstChange": "10s", "nextRtt": "600ms"}
    assert run(duration=60, warm_up=30, set=longer)["goodput"] > 0.9 * PAYLOAD_RATE


def test_late_comers_get_their_share(run):
    done = run(against=["apogee:start=10s", "apogee:start=20s"], duration=150, warm_up=50)
    assert done["goodput"] == pytest.approx(PAYLOAD_RATE / 3, rel=0.2)
    assert done["queueing_delay"] < RTT / 4


def test_crowd_in_a_small_buffer_delivers_as_much_as_one_of_cubic(run):
    crowd = {"down": 3e6, "rtt": 0.07, "buffer": 5, "flows": 30, "duration": 60, "warm_up": 20}
    assert run(**crowd)["goodput"] > 0.98 * run("cubic", **crowd)["goodput"]


def test_flows_of_a_few_segments_share_evenly(run):
    assert run(rtt=0.06, flows=10, duration=200)["shared_jain_index"] > 0.95


def test_heavy_errors_on_a_short_path_are_not_taken_for_a_rival(run):
    assert run(down=3e6, rtt=0.07, per=0.05, duration=300)["goodput"] > 0.8 * 3e6


def test_it_neither_starves_cubic_nor_is_starved(run):
    beside = {"against": "cubic+tuned", "duration": 200}
    done = run(**beside)
    assert done["rival_goodput"] > 0.7 * PAYLOAD_RATE / 2
    assert done["goodput"] > 0.5 * PAYLOAD_RATE / 2
    assert run(**beside, set={"apogeeCompetes": False})["goodput"] < 0.5 * PAYLOAD_RATE / 2


def test_grants_are_not_taken_for_the_bottleneck(run):
    link = {"preset": "geo-dvb", "duration": 50, "warm_up": 25}
    assert run(**link)["utilization"] > 0.8
    assert run(**link, set={"apogeeExpectsGrants": False})["utilization"] < 0.3


def test_gateway_fills_a_lossy_link_for_a_plain_server(run):
    assert run("sack", pep="apogee", per=0.01, duration=90)["goodput"] > 0.85 * RATE
