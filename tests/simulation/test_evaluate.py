"""`sattcp evaluate`, on laws whose faults are known."""

import io
import math

import pandas as pd
import pytest
from sattcp.campaign.effort import Effort
from sattcp.catalog import options
from sattcp.cli.evaluation import evaluate
from sattcp.evaluation import checks, evaluator, links
from sattcp.report import verdict
from sattcp.scenario.scenario import Scenario
from support import assert_refused, command

SLOW_LINK = ("--links", "1", "--draw", "1", "--seeds", "1", "--simulator", "embedded")
BULLY = """#include "variants/Law.h"
struct Bully : sattcp::ModelBasedControl {
    void control(sattcp::Flow& flow, const sattcp::Ack&) override { flow.cwnd = 900 * flow.smss; }
};
const sattcp::Law<Bully> LAW("bully", "Bully");
"""


def test_law_that_never_backs_off_is_found_out(tmp_path):
    (law := tmp_path / "my law.cc").write_text(BULLY)
    page = tmp_path / "<b> & co.html"
    trials = ("--only", "cubic", "--beside", "cubic")
    done = command(
        "evaluate", "bully", "--law", law, *trials, *SLOW_LINK, "--report", page, "--csv"
    )
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(io.StringIO(done.stdout)).set_index(["variant", "check"]).sort_index()
    kept = table.loc[("bully", checks.RIVAL_KEEPS.name)]
    assert not kept["met"].any()
    # Beside itself, what a rival keeps and what the sender gets are two parts of two halves.
    both = [table.loc[("cubic", c.name), "value"] for c in (checks.RIVAL_KEEPS, checks.OWN_SHARE)]
    assert (both[0].to_numpy() + both[1].to_numpy()) == pytest.approx(2)

    summary = page.read_text(encoding="utf-8").partition("<h2")[0]
    assert f"{checks.RIVAL_KEEPS.name}: {kept['value'].min():.1%}" in summary
    assert summary.index(checks.RIVAL_KEEPS.name + "<") < summary.index(checks.OWN_SHARE.name + "<")
    assert "left out: start, loss" in summary
    assert "<b> &" not in page.read_text(encoding="utf-8")


def test_reno_misses_the_bound_on_loss_by_mathis_formula(tmp_path):
    done = command(
        *("evaluate", "sack", "--only", "loss", "--beside", "none", *SLOW_LINK, "--csv"),
        *("--hosts", "rfc", "--set", "delayedAcksEnabled=false"),
        cwd=tmp_path,
    )
    table = pd.read_csv(io.StringIO(done.stdout)).set_index(["case", "check"])
    row = table.loc[("1% loss", checks.GOODPUT.name)]
    mathis = 8 * 1460 / row["rtt"] * math.sqrt(1.5 / 0.01)
    assert row["value"] == pytest.approx(mathis / row["rate"], rel=0.25)
    assert not row["met"]
    assert (tmp_path / "evaluation.html").exists()


def judged(senders, trial, said=None, **given):
    brief = evaluator.Brief(senders, [evaluator.TRIALS[trial]], [links.Link(1e6, 0.2)], **given)
    say = [].append if said is None else said.append
    return evaluator.evaluate(brief, Effort(1, say, seeds=1, simulator="embedded"))


def test_flood_is_found_out_by_its_drops():
    """Each of 30 flows sends at the whole link's rate, so more is dropped than delivered."""
    found = judged(["netblt"], "collapse", hosts="rfc", settings={"*.agreedFlows": "1"})
    assert not any(each.is_met for each in found.readings)
    crowd = next(each.value for each in found.readings if each.check == checks.CROWD)
    assert crowd > 1


def test_drops_count_where_nothing_is_retransmitted():
    run = {"delivered": 100 * links.SEGMENT, "retransmissions": 0, "queue_drops": 25}
    assert checks.waste(run) == 0.25
    assert checks.waste(run | {"retransmissions": 40}) == 0.4


def test_no_sender_brings_hosts_of_its_own():
    said = []
    found = judged(["cubic+rfc", "cubic"], "buffers", said)
    assert found.senders == ["cubic"]
    assert any("cubic+rfc runs on tuned hosts" in line for line in said)
    assert verdict.as_text(found).startswith("Every sender and rival runs on tuned hosts")
    for trial in evaluator.TRIALS.values():
        for run in (run for case in trial.cases("sack", links.CORNERS[0]) for run in case.runs):
            named = [run.sender, run.flags.get("against", "")]
            assert not any(options.hosts_of(each.partition(":")[0]) for each in named)


def test_defaults_can_be_cited():
    defaults = {each.name: each.default for each in evaluate.params}
    assert defaults["seeds"] >= 5
    assert {"cubic", "bbr", "bbr3"} <= set(defaults["beside"])


@pytest.mark.parametrize("trial", evaluator.TRIALS.values(), ids=evaluator.TRIALS)
def test_every_case_is_a_valid_scenario_at_the_corners(trial):
    runs = [
        run for link in links.CORNERS for case in trial.cases("sack", link) for run in case.runs
    ]
    assert runs and all(Scenario(**run.flags).setup().overrides for run in runs)


def test_each_link_has_its_own_band_of_rates_and_of_rtts():
    drawn = links.drawn(5, seed=7)
    for values, (low, high) in zip(
        ([each.rate for each in drawn], [each.rtt for each in drawn]),
        (links.RATES, links.RTTS),
        strict=True,
    ):
        bands = [int(5 * math.log(value / low, high / low)) for value in values]
        assert sorted(bands) == list(range(5))
    assert drawn == links.drawn(5, seed=7) != links.drawn(5, seed=8)


def test_missing_result_is_the_worst_miss():
    for check in (checks.GOODPUT, checks.WASTE):
        assert check.shortfall(math.nan) == math.inf
        assert check.shortfall(check.bound) == 1


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("cubik", "cubic"),
        ("cubic --only strat", "start"),
        ("cubic+snoop", "snoop"),
        ("cubic --links 0", "--links"),
        ("cubic --report notes.txt", "HTML"),
        ("cubic --only start --links 1 --seeds 1 --set cubicBetta=1", "cubicBetta"),
    ],
)
def test_bad_input_is_refused(tmp_path, arguments, word):
    assert_refused(command("evaluate", *arguments.split(), cwd=tmp_path), word)
    assert not list(tmp_path.iterdir())
