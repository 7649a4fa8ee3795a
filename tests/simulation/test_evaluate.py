"""`sattcp evaluate`, on laws whose faults are known."""

import io
import math
import shlex
from collections import defaultdict

import pandas as pd
import pytest
from sattcp.campaign.effort import Effort
from sattcp.catalog import options
from sattcp.cli.evaluation import evaluate
from sattcp.evaluation import checks, contests, evaluator, links, peers, seeds, standings
from sattcp.evaluation.cases import Case
from sattcp.measures import intervals
from sattcp.report import verdict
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
    assert f">{kept['value'].min():.1%} <" in summary.partition('id="misses"')[2]
    assert checks.OWN_SHARE.name not in summary
    usual = table.loc[("cubic", checks.RIVAL_KEEPS.name), "value"].to_numpy()
    assert f">{max(usual / kept['value'].to_numpy()):.2f}×<" in summary.partition('id="misses"')[0]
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


def cases_on(drawn, trials=(), sender="sack"):
    return list(
        evaluator._cases(sender, evaluator.Brief([], evaluator.trials_named(trials), drawn))
    )


def judged(senders, trial, said=None, link=(1e6, 0.2), count=1, **given):
    brief = evaluator.Brief(senders, [evaluator.TRIALS[trial]], [links.Link(*link)], **given)
    say = [].append if said is None else said.append
    return evaluator.evaluate(brief, Effort(1, say, seeds=count, simulator="embedded"))


def test_flood_is_found_out_by_its_drops():
    """Each of 30 flows sends at the whole link's rate, so more is dropped than delivered."""
    found = judged(
        ["netblt"], "collapse", link=(2e6, 0.6), hosts="rfc", settings={"*.agreedFlows": "1"}
    )
    missed = {each.check for each in found.readings if not each.is_met}
    assert {checks.BLACKOUT, checks.OVERLOAD, checks.CROWD} <= missed
    crowd = next(each.value for each in found.readings if each.check == checks.CROWD)
    assert crowd > 1


def test_drops_count_where_nothing_is_retransmitted():
    run = {"delivered": 100 * links.SEGMENT, "retransmissions": 0, "queue_drops": 25}
    assert checks.waste(run) == 0.25
    assert checks.waste(run | {"retransmissions": 40}) == 0.4


def test_no_sender_brings_hosts_of_its_own():
    said = []
    found = judged(["cubic+rfc", "cubic"], "radio", said)
    assert found.senders == ["cubic"]
    assert any("cubic+rfc runs on tuned hosts" in line for line in said)
    assert verdict.as_text(found).startswith("Every sender and rival runs on tuned hosts")
    for *_, case in cases_on(links.CORNERS[:1]):
        for run in case.runs:
            named = [run.sender, run.flags.get("against", "")]
            assert not any(options.hosts_of(each.partition(":")[0]) for each in named)


def test_defaults_can_be_cited():
    defaults = {each.name: each.default for each in evaluate.params}
    assert defaults["seeds"] >= 5
    assert {"cubic", "bbr", "bbr3"} <= set(defaults["beside"])


@pytest.mark.parametrize("trial", evaluator.TRIALS)
def test_every_case_is_a_valid_scenario_at_the_corners(trial):
    brief = evaluator.Brief([], [], [])
    runs = [case.runs[0] for *_, case in cases_on(links.CORNERS, [trial])]
    assert runs and all(evaluator._point(run, brief).entries() for run in runs)


def readings_of(case, **metrics):
    """If every run gave these metrics, and 1 for the rest."""
    return case.read(*(defaultdict(lambda: 1, metrics) for _ in case.runs))


@pytest.mark.parametrize("trial", evaluator.TRIALS)
def test_every_trial_bounds_the_delay(trial):
    delays = {checks.SHORT_QUEUE, checks.BBR_QUEUE, checks.BUSY_QUEUE, checks.RIVAL_RTT}
    for *_, case in cases_on([links.GEO], [trial]):
        others = {checks.BLACKOUT, checks.OVERLOAD, checks.GEO_START, checks.JAIN_RTTS}
        assert readings_of(case).keys() & (delays | others), case.setting


def test_a_run_on_a_drawn_link_is_long_enough_and_within_its_packets():
    timed = [name for name, trial in evaluator.TRIALS.items() if trial.length]
    for trial, link, case in cases_on(links.CORNERS, timed):
        if (
            link
            and link not in trial.more_links
            and (seconds := case.runs[0].flags.get("duration"))
        ):
            assert link.rate * seconds / 12000 <= 1.01 * peers.PACKETS or "no ACK" in case.setting
            assert seconds >= 150 * link.rtt or "no ACK" in case.setting


def test_a_crowd_is_judged_for_fairness_only_where_it_fits():
    def most_flows(link):
        cases = (case for _, place, case in cases_on([link], ["own-kind"]) if place)
        return max(case.runs[0].flags["flows"] for case in cases)

    assert most_flows(links.Link(1e6, 0.02)) == 2
    assert most_flows(links.Link(10e6, 0.2)) == 50


def test_the_best_is_that_of_the_others_means():
    """Each rival wins one seed, and a sender that is steady at their mean is not behind."""
    case = contests.stream("", "sack", {"rtt": 0.6})
    goodputs = {"sack": (2, 2), "cubic": (1, 3), "bbr": (3, 1), "bbr3": (math.nan, 9)}
    runs = [[{"goodput": each} for each in goodputs[run.sender]] for run in case.runs]
    estimate, worst = seeds.read(case, runs)[checks.BEST_GOODPUT]
    assert (estimate.mean, worst) == (1, 1)
    assert [run.sender for run in contests.stream("", "bbr", {}).runs] == ["bbr", "cubic", "bbr3"]


def test_a_plain_mean_gets_students_interval():
    case, values = Case("", [], lambda run: {checks.JAIN: run["x"]}), [0.9, 0.5, 0.8, 0.95]
    estimate, worst = seeds.read(case, [[{"x": each} for each in values]])[checks.JAIN]
    assert estimate == pytest.approx(intervals.estimate(values))
    assert worst == 1


def test_the_start_on_geo_is_a_geometric_mean_of_ratios():
    case = next(case for *_, case in cases_on([], ["start"]) if "to 10 MB" in case.setting)
    times = {"sack": 4, "cubic": 4, "bbr": 5, "bbr3": 6}
    runs = [{"last_byte_time": times[run.sender]} for run in case.runs]
    runs[0]["last_byte_time"] /= 32
    assert case.read(*runs) == {checks.GEO_START: pytest.approx(0.5)}


def test_a_sender_that_cannot_run_over_quic_has_no_such_case():
    assert not cases_on([], ["quic"], "newreno")
    senders = {run.sender for *_, case in cases_on([], ["quic"]) for run in case.runs}
    assert senders == {"sack+quic", "cubic+quic", "bbr+quic", "bbr3+quic"}


def test_a_tail_that_is_pooled_over_the_seeds_has_a_result():
    trial = evaluator.TRIALS["loads"]._replace(more_links=())
    brief = evaluator.Brief(["cubic"], [trial], [links.Link(1e6, 0.2)])
    found = evaluator.evaluate(brief, Effort(1, [].append, seeds=2, simulator="embedded"))
    assert all(math.isfinite(each.value) for each in found.readings)
    assert sum(each.check == checks.BEST_TAIL for each in found.readings) == 2
    ratios = [each.check.behind(each.value, 1) for each in found.readings if each.check.ranks]
    assert standings.worst_lags(found.readings)[trial]["cubic"].ratio == max(ratios)


def test_each_trace_is_a_link_and_its_name_stays_text(tmp_path):
    (tmp_path / (rates := "=<b> it's.csv")).write_text("time_s,down_mbps\n0,2\n10,1\n")
    (tmp_path / "faster.csv").write_text("time_s,down_mbps\n0,4\n10,2\n")
    (tmp_path / "rtt.csv").write_text("time_s,rtt_ms\n0,40\n10,50\n")
    joined = f"{shlex.quote(rates)} rtt.csv --buffer 500 --duration 30s"
    traces = [word for each in (rates, "faster.csv", joined) for word in ("--trace", each)]
    flags = ("--only", "traces", "--beside", "none", *SLOW_LINK, "--csv")
    done = command("evaluate", "cubic", *traces, *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(io.StringIO(done.stdout)).set_index(["check", "case"])
    queues = table.loc[checks.BBR_QUEUE.name]
    assert list(queues.index) == [f"'{rates}", "faster.csv", joined]
    assert queues["value"].nunique() == 3
    assert "<b>" not in (tmp_path / "evaluation.html").read_text(encoding="utf-8")

    words = shlex.split(queues.loc[joined, "command"])[2:]
    again = command("compare", "bbr", *words, "--csv", cwd=tmp_path)
    means = pd.read_csv(io.StringIO(again.stdout)).set_index(["metric", "variant"])["mean"]
    ratio = means["queueing_delay", "cubic"] / means["queueing_delay", "bbr"]
    assert queues.loc[joined, "value"] == pytest.approx(ratio, rel=1e-4)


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
        ("cubic --only traces", "--trace"),
        ("cubic --trace absent.txt", "absent.txt"),
        ("cubic --trace 'a.txt --flows 2'", "--flows"),
        ("cubic --trace '--rtt 60ms'", "FILE"),
        ("newreno --only quic", "QUIC"),
        ("cubic --links 0", "--links"),
        ("cubic --beside none,bbr", "--beside"),
        ("cubic --report notes.txt", "HTML"),
        ("cubic --only start --links 1 --seeds 1 --set cubicBetta=1", "cubicBetta"),
    ],
)
def test_bad_input_is_refused(tmp_path, arguments, word):
    assert_refused(command("evaluate", *shlex.split(arguments), cwd=tmp_path), word)
    assert not list(tmp_path.iterdir())
