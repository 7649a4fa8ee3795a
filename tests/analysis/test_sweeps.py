"""Scenarios and sweeps, before anything runs."""

import dataclasses

import numpy as np
import pytest
from sattcp import SattcpError, Scenario
from sattcp.measures import percentiles
from sattcp.scenario import sweeps


def test_scenario_takes_the_flags_units_or_base_units():
    typed = Scenario(down="10M", rtt="600ms", size="2MB", per="1%", delayed_ack="off")
    assert typed == Scenario(down=1e7, rtt=0.6, size=2e6, per=0.01, delayed_ack=False)
    assert dataclasses.replace(typed, rtt="50 ms").rtt == 0.05
    assert Scenario(set={"initialWindow": 10, "pacing": True}).settings == {
        "**.initialWindow": "10",
        "**.pacing": "true",
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [({"rtt": 600}, "between 1 ms and 30 s"), ({"rrt": 1}, "'rtt'"), ({"flows": 1.5}, "whole")],
)
def test_scenario_refuses_what_the_command_does(flags, cause):
    with pytest.raises(SattcpError, match=cause):
        Scenario(**flags)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("per=0,0.1%,1%", [0, 0.001, 0.01]),
        ("rtt=100ms..700ms:100ms", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ("rtt=100ms..350ms:100ms", [0.1, 0.2, 0.3, 0.35]),
        ("per=0..0.3%:0.1%, 5%", [0, 0.001, 0.002, 0.003, 0.05]),
        ("flows=1..3", [1, 2, 3]),
        ("down=500k,0.5M,2 Mbit/s", [5e5, 2e6]),
        ("--up-buffer=10,100", [10, 100]),
        ("delayed-ack=on,OFF", ["on", "off"]),
        ("pep=none,Cubic+RACK,hybla+terminal", ["none", "cubic+rack", "hybla+terminal"]),
        ("against=none,bbr:count=2", ["none", "bbr:count=2"]),
        ("cubicBeta=0.5..0.7:0.1", [0.5, 0.6, 0.7]),
        ("rtoMin=200ms,1s", [0.2, 1]),
        ("pacing=true,false", ["on", "off"]),
    ],
)
def test_values_of_a_sweep_are_in_base_units_and_keep_the_last(text, values):
    assert list(sweeps.parse(text).steps) == values


def test_sweep_takes_an_array():
    assert list(sweeps.over("per", np.logspace(-3, -1, 3)).steps) == [0.001, 0.01, 0.1]


def test_pooled_percentile_is_that_of_all_samples():
    runs = np.random.default_rng(1).exponential(size=(7, 13)).round(4)
    pooled = percentiles.pooled(
        "page_time", [percentiles.Outline(13, " ".join(map(str, run))) for run in runs]
    )
    assert pooled == {
        f"page_time_p{percent}": np.percentile(runs, percent, method="inverted_cdf")
        for percent in percentiles.PERCENTS
    }
