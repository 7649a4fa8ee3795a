"""A preset, a trace, flags, --set and a sweep: each changes only what it names."""

import pandas as pd
import pytest
import sattcp
from sattcp import Scenario
from sattcp.errors import SattcpError, SattcpWarning
from support import means_of

SLOW = {"window": "15kB", "duration": "50s"}  # a trickle, which is quick to simulate


@pytest.fixture
def trace(tmp_path):
    def write(text):
        (file := tmp_path / "link.csv").write_text(text)
        return str(file)

    return write


def link_rates(simulator, **flags):
    series = sattcp.run(
        "cubic", Scenario(**SLOW, **flags), seeds=1, time_series="1s", simulator=simulator.name
    )
    return series.query("metric == 'link_rate'")["value"].tolist()


def test_trace_of_losses_keeps_a_presets_rates(simulator, trace):
    alone = link_rates(simulator, preset="starlink")
    assert len(set(alone)) > 3
    lossy = trace("time_s,loss\n0,0.01\n100,0.01\n")
    assert link_rates(simulator, preset="starlink", trace=lossy) == pytest.approx(alone)


def test_trace_of_rates_keeps_a_presets_handovers(embedded, trace):
    flags = {"preset": "leo", "rtt": "50ms", "duration": "50s", "seeds": 2}
    flagged = means_of("cubic", embedded, **flags, down="4M")
    traced = means_of("cubic", embedded, **flags, trace=trace("time_s,down_mbps\n0,4\n9,4\n"))
    assert traced["corrupted_packets"] == pytest.approx(flagged["corrupted_packets"], rel=0.1)
    assert flagged["corrupted_packets"] > 0


def test_outages_keep_the_times_of_a_presets_changes(simulator):
    def steps(**flags):
        rates = link_rates(simulator, preset="leo", set={"pauseAtChange": "0s"}, **flags)
        return [second for second in range(1, 48) if rates[second - 1] != rates[second + 1]]

    alone, beside = steps(), steps(outage="10ms", every="60s")
    assert len(alone) >= 6
    assert {second + 15 for second in beside if second < 30} <= set(beside)


def test_outages_add_to_a_presets_losses(embedded):
    flags = {"preset": "leo", "down": "4M", "rtt": "50ms", "duration": "60s", "seeds": 3}
    more = means_of("cubic", embedded, **flags, outage="50ms", every="20s")
    assert more["corrupted_packets"] > means_of("cubic", embedded, **flags)["corrupted_packets"]


@pytest.mark.parametrize("given", [{"rtt": "300ms"}, {"set": {"rtt": "300ms"}}])
def test_flag_or_setting_replaces_one_column_of_a_trace(embedded, trace, given):
    both = trace("time_s,down_mbps,rtt_ms\n0,2,50\n100,2,80\n")
    run = means_of("cubic", embedded, trace=both, duration="60s", **given)
    assert run["handshake_time"] == pytest.approx(0.3, abs=0.005)
    assert run["link_throughput"] == pytest.approx(2e6, rel=0.05)


def test_trace_that_is_wholly_replaced_is_refused(trace):
    with pytest.raises(SattcpError, match="nothing of the trace is left"):
        Scenario(trace=trace("time_s,rtt_ms\n0,50\n1,80\n"), rtt="1s")


@pytest.mark.parametrize(
    ("flags", "over", "metric", "expected"),
    [
        ({"set": {"rtt": "100ms"}}, {"rtt": [0.2, 0.6]}, "handshake_time", [0.2, 0.6]),
        ({"set": {"packetErrorRate": 0}}, {"per": [0, 1]}, "finished", [1, 0]),
        ({"buffer": "1bdp"}, {"gatewayBuffer": [5, 20]}, "max_queueing_delay", [0.0075, 0.03]),
    ],
)
def test_sweep_wins_and_says_so(embedded, flags, over, metric, expected):
    with pytest.warns(SattcpWarning, match="the sweep counts"):
        table = sattcp.sweep("cubic", Scenario(size="1MB", **flags), over=over, seeds=1)
    values = table.query("metric == @metric and flow.isna()")["value"].tolist()
    assert values == pytest.approx(expected, abs=0.003)


def test_near_rival_that_never_starts_leaves_the_grant_loop_alone(simulator):
    def seconds(**flags):
        run = means_of("cubic", simulator, preset="geo-dvb", size="2MB", **flags)
        return run["download_time"]

    near, far = (seconds(against=f"sack:{rtt}start=1000s") for rtt in ("rtt=50ms:", ""))
    assert near == pytest.approx(far, rel=0.01)


def test_window_binds_the_ends_and_not_the_leg_between_two_proxies(embedded):
    flags = {"window": "64kB", "size": "5MB"}
    at_the_window = 5e6 / 64e3 * 0.6
    assert means_of("cubic", embedded, **flags)["download_time"] > at_the_window
    split = means_of("cubic", embedded, **flags, pep="cubic+terminal")
    assert split["download_time"] < at_the_window / 3


@pytest.mark.parametrize(
    ("variant", "flags", "words"),
    [
        ("cubic", {"duration": "2s", "against": "cubic:start=100s"}, "left out"),
        ("cubic", {"size": 1, "every": "5s"}, "--every changes nothing"),
        ("cubic", {"size": 1, "constant_grant": "5k", "grants": "free"}, "--grants is free"),
        ("cubic", {"size": 1, "preset": "draft-250-3-lossy", "per": 0}, "keeps its --up-per"),
        ("cubic", {"size": 1, "down": "1M", "set": {"downlinkRate": "2Mbps"}}, "--set counts"),
        ("cubic+linux", {"size": 1, "set": {"hosts": '"rfc"'}}, "linux: --set counts"),
        ("cubic+rack", {"size": 1}, "Linux hosts have it already"),
        ("cubic+rfc", {"size": 1, "hosts": "tuned"}, "every variant names its own"),
    ],
)
def test_what_changes_nothing_gets_a_word(embedded, variant, flags, words):
    with pytest.warns(SattcpWarning, match=words):
        sattcp.run(variant, Scenario(**flags), seeds=1)


@pytest.mark.parametrize("key", ["variant", "*.server[*].tcp.variant", "**.tcp.variant"])
def test_setting_cannot_put_another_variant_under_a_rows_name(key):
    with pytest.raises(SattcpError, match="replace the variants under test"):
        sattcp.run("cubic bbr", Scenario(size=1, flows=2, set={key: '"hybla"'}))


def test_default_in_a_sweep_is_not_called_none(embedded):
    table = sattcp.sweep("cubic", Scenario(size=1), over={"up_buffer": ["none", None]})
    assert list(table["up_buffer"].unique()) == ["none", "default"]


def test_gains_across_joined_scenarios_get_a_warning(embedded):
    cubic, same, other = (
        sattcp.run(name, Scenario(size=size), seeds=1)
        for name, size in (("cubic", "20kB"), ("sack", "20kB"), ("sack", "200kB"))
    )
    sattcp.compare(pd.concat([cubic, same]), "cubic")
    with pytest.warns(SattcpWarning, match="one scenario"):
        sattcp.compare(pd.concat([cubic, other]), "cubic")
