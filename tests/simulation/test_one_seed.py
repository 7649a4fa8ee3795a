"""--seed, and the commands that name a run."""

import io
import re
import shlex

import pandas as pd
import pytest
import sattcp
from sattcp.scenario import commands, sweeps
from sattcp.scenario.question import Question
from support import assert_refused, command, own_study

LOSSY = {"size": "200kB", "per": "3%"}
FLAGS = ("--size", "200kB", "--per", "3%")


def assert_is_seed(one, every, seed):
    """A percentile of few samples is pooled over all seeds, and so belongs to none."""
    tables = (one, every[every["seed"] == seed])
    own = (each[~each["metric"].str.contains(r"_p\d+$")] for each in tables)
    pd.testing.assert_frame_equal(*(each.reset_index(drop=True) for each in own))


def pasted(line, *more, cwd=None):
    return command(*shlex.split(line, comments=True)[1:], *more, cwd=cwd)


def means(done):
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout)).set_index("metric")["mean"]


@pytest.fixture
def traces(tmp_path):
    (folder := tmp_path / "my traces").mkdir()
    for rate in (2, 4, 8):
        (folder / f"{rate}.csv").write_text(f"time_s,down_mbps\n0,{rate}\n1,{2 * rate}\n9,3\n")
    return folder


def test_a_seed_is_that_run_of_the_seeds(simulator):
    how = {"over": {"rtt": "50ms,80ms"}, "simulator": simulator.name, "jobs": 1}
    every, one = (sattcp.sweep("cubic", LOSSY, **how, **n) for n in ({"seeds": 3}, {"seed": 2}))
    assert_is_seed(one, every, 2)


@pytest.mark.parametrize("details", ["", ":skip=random"])
def test_a_seed_takes_its_own_trace_and_leaves_the_kept_runs(traces, tmp_path, details):
    scenario = {"trace": f"{traces}{details}", "size": "200kB"}
    every = sattcp.run("cubic", scenario, seeds=3, results=tmp_path / "kept")
    assert_is_seed(sattcp.run("cubic", scenario, seed=1), every, 1)
    flags = ("--trace", scenario["trace"], "--size", "200kB", "--results", tmp_path / "kept")
    assert "0 run, 1 reused" in command("compare", "cubic", *flags, "--seed", 1).stderr
    assert set(sattcp.load(tmp_path / "kept" / "compare")["seed"]) == {0, 1, 2}


def test_a_seed_of_a_point_that_is_not_random():
    assert set(sattcp.run("cubic", {"size": "20kB"}, seed=37)["seed"]) == {37}


def test_what_cannot_go_with_a_seed(traces):
    for other in (("--seeds", 2), ("--precision", "5%")):
        assert_refused(command("compare", "cubic", "--seed", 0, *other), "--seed ", other[0])
    assert_refused(command("evaluate", "cubic", "--seed", 0, "--seeds", 2), "--seeds")
    assert_refused(command("compare", "cubic", "--seed", 3, "--trace", traces), "only 0 to 2")


def test_a_seed_of_a_study(tmp_path):
    ini = own_study(tmp_path)
    for name, flag in (("every", ("--seeds", 4)), ("one", ("--seed", 3))):
        command("run", ini, *flag, "--results", tmp_path / name, "--simulator", "embedded")
    every, one = (sattcp.load(tmp_path / name / "mine") for name in ("every", "one"))
    assert_is_seed(one, every, 3)


@pytest.mark.filterwarnings("ignore:--set .* names what is swept")
def test_the_command_of_a_run_repeats_it(traces):
    given = {
        "trace": str(traces),
        "rtt": 0.1 + 0.2,
        "against": "bbr+ecn:count=2:rtt=50ms:start=0.5s",
        "duration": 2,
        "buffer": "0.5bdp",
        "ping": True,
        "delayed_ack": False,
        "set": {"*.packetErrorRate": 0.5, "**.queueDiscipline": '"codel"'},
    }
    over = {"per": [0.01], "initialWindow": [7], "jitter": ["3ms"]}
    table = sattcp.summarize(sattcp.sweep("cubic+ecn", given, over, seed=1))
    swept = [sweeps.over(*each) for each in over.items()]
    question = Question.of(["cubic+ecn"], vars(sattcp.Scenario(**given)), swept)
    again = means(pasted(commands.of_run(question, question.points[0], 1), "--csv"))
    for name in ("goodput", "retransmissions", "mean_rtt"):
        assert again[name] == pytest.approx(table.set_index("metric")["mean"][name], rel=1e-9)


def test_an_unfinished_run_names_its_command():
    done = command("compare", "cubic", *FLAGS, "--seeds", 3, "--set", "sim-time-limit=1s")
    line = done.stdout.splitlines()[-1]
    assert line.endswith("--seed 0  # and seeds 1, 2")
    assert means(pasted(line, "--csv"))["finished"] == 0


def test_an_error_names_its_command():
    done = command("compare", "cubic", *FLAGS, "--sweep", "mss=1000,0", "--seed", 4)
    line = done.stderr.partition("Seed 4 alone: ")[2]
    assert line.endswith("--sweep mss=0 --seed 4\n")
    assert pasted(line).stderr == done.stderr


def test_a_worst_case_names_its_command(tmp_path):
    flags = ("--only", "loss", "--links", 1, "--beside", "none", "--set", "**.duration=5s")
    flags += ("--set", "*.meter.warmUp=0s", "--packets", 20_000)
    done = command("evaluate", "cubic", *flags, "--seeds", 3, "--csv", cwd=tmp_path)
    row = pd.read_csv(io.StringIO(done.stdout)).set_index("check").loc["Goodput at 5% loss"]
    every = re.sub(r"--seed \d+$", "--seeds 3", row["command"])
    pasted(every, "--results", tmp_path)
    goodput = sattcp.load(tmp_path / "compare").query("metric == 'goodput' and flow.isna()")[
        "value"
    ]
    assert goodput.mean() / row["rate"] == pytest.approx(row["value"])
    assert means(pasted(row["command"], "--csv"))["goodput"] == pytest.approx(goodput.min())
    assert "--seed" in (tmp_path / "evaluation.html").read_text()


def test_max_seeds_also_bounds_the_first_seeds(embedded):
    done = command("compare", "cubic", *FLAGS, "--precision", "0.1%", "--max-seeds", 3, "--csv")
    assert pd.read_csv(io.StringIO(done.stdout), index_col="metric")["n"]["download_time"] == 3
