"""The split gateway. The client checks every byte."""

import numpy as np
import pytest
from sattcp.catalog import studies
from sattcp.results import tidy
from support import MSS

SPLIT = {"*.split": True}
LEG = "*.gateway.satelliteLeg.tcp."
RESETS = {"**.tcp.conn-*.resetReceived.statistic-recording": True}


def test_satellite_losses_are_repaired_by_the_gateway_alone(simulate):
    run = simulate("sack", {**SPLIT, "*.satellite.downlink.lostSegments": [20, 40]})
    assert (run["finished"], run["delivered"]) == (1, 200 * MSS)
    assert run.retransmitted("gateway") == [20, 40]
    assert run.retransmitted("server[0]") == []
    assert run["retransmissions"] == 2


def test_each_leg_runs_its_own_variant(simulate):
    lossy = {**SPLIT, "*.packetErrorRate": 0.01, "**.duration": "60s"}

    def goodput(server, leg):
        return simulate(server, {**lossy, LEG + "variant": f'"{leg}"'}, config="bulk")["goodput"]

    assert goodput("sack", "hybla") > 5 * goodput("sack", "sack")
    assert goodput("hybla", "sack") == pytest.approx(goodput("sack", "sack"), rel=0.05)


def test_each_leg_has_its_own_window(simulate):
    settings = {**SPLIT, "**.duration": "100s", "*.downlinkRate": "20Mbps"}
    narrow = {"*.gateway.terrestrialLeg.tcp.advertisedWindow": 10 * MSS}
    run = simulate("sack", settings | narrow, config="bulk")
    assert run["goodput"] == pytest.approx(10 * MSS * 8 / 0.020, rel=0.1)


@pytest.mark.parametrize("duration", [100, 1000])
def test_memory_stays_bounded_behind_a_slow_satellite_leg(simulate, duration):
    """The server could send 2.5 MB a second, and the satellite takes 12 kB."""
    settings = {
        **SPLIT,
        "*.downlinkRate": "100kbps",
        "*.terrestrialRate": "20Mbps",
        "*.gateway.bufferSize": "100000B",
        "**.duration": f"{duration}s",
        "*.server[0].tcp.conn-*.bufferedBytes.statistic-recording": True,
    }
    run = simulate("sack", settings, config="bulk")
    assert 100000 - MSS < run["proxy_buffer"] <= 100000
    taken_from_server = 1e15 - run.events("bufferedBytes")[-1][1]
    assert 150000 < taken_from_server - run["delivered"] <= 2 * 100000
    assert run["utilization"] > 0.9


def test_many_connections_with_data_both_ways(simulate):
    """Pipelined requests of 20 kB go up while the replies come down."""
    settings = {
        **SPLIT,
        "*.flows": 20,
        "*.client[*].app[0].typename": '"WebClient"',
        "**.requestSize": "20000B",
        "**.objectCount": 5,
        "**.pageInterval": "2s",
        "**.duration": "6s",
        "*.uplinkRate": "2Mbps",
        "*.bitErrorRate": 1e-6,
        "*.gateway.bufferSize": "16000B",
    }
    run = simulate("sack", settings)
    flows = tidy.single_flows(run.table)
    assert (
        flows.loc[flows["metric"] == "delivered", "value"] == 3 * (10710 + 5 * 7758)
    ).sum() == 20
    assert run["finished"] == 1


def test_half_close_is_passed_on_and_the_reply_still_arrives(simulate):
    """The server's leg is done at once, and its data outlasts TIME-WAIT in the gateway."""
    settings = {**SPLIT, "**.halfCloses": True, "*.downlinkRate": "64kbps", "**.tcp.msl": "1s"}
    run = simulate(
        "sack", {**settings, "*.terrestrialRate": "10Mbps", "*.gateway.bufferSize": "200000B"}
    )
    assert (run["finished"], run["delivered"]) == (1, 200 * MSS)


def test_clients_close_reaches_the_server(simulate):
    """A web server closes only when its client has. Its FIN, if lost, is sent again."""
    settings = {
        **SPLIT,
        "*.client[*].app[0].typename": '"WebClient"',
        "**.duration": "31s",
        "*.satellite.downlink.lostFins": 1,
    }
    assert len(simulate("sack", settings).retransmitted("gateway")) == 1


def test_clients_reset_reaches_the_server(simulate):
    settings = {**SPLIT, **RESETS, "*.flows": 2, "*.startSpread": "0s"}
    durations = {"*.client[0].app[0].duration": "5s", "*.client[1].app[0].duration": "10s"}
    run = simulate("sack", settings | durations, config="bulk")
    assert run.times("resetReceived")[0] == pytest.approx(5.3, abs=0.01)


def test_servers_refusal_reaches_the_client(simulate):
    run = simulate("sack", {**SPLIT, **RESETS, "**.connectPort": 81})
    assert run["finished"] == 0
    assert run.times("resetReceived", "client[0]") == pytest.approx([0.98], abs=0.02)


@pytest.mark.parametrize(("split", "published"), [(False, 0.6312), (True, 0.7321)])
def test_survey_utilization_is_met_in_the_steady_state(simulate, split, published):
    ini = studies.all_studies()["split-steady-state"].ini
    settings = {"*.split": split, "**.duration": "1000s"}
    run = simulate("reno", settings, config="split-steady-state", ini=ini)
    assert np.isclose(run["utilization"], published, atol=0.02)
