"""A user's law that crashes, throws, hangs or sets a NaN."""

import io
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
import sattcp
from click.testing import CliRunner
from sattcp import project
from sattcp.cli.evaluation import evaluate
from sattcp.errors import SattcpWarning
from sattcp.evaluation import checks, evaluator
from sattcp.evaluation.cases import Case, Run, Trial
from support import PROGRAM, assert_refused, command

LAW = Path(__file__).with_name("Faulty.cc")
GENTLE = project.ROOT / "examples" / "one-file" / "Gentle.cc"
DEEDS = {  # by faultyKind
    1: "crashed (a segmentation fault)",
    2: "crashed (an abort, as of a failed assertion)",
    3: "crashed (a stack overflow)",
    4: "crashed (an integer division by zero or overflow)",
    5: "threw std::out_of_range (no such item)",
    6: "threw a value of the type int",
    7: "threw sattcp::ModelError (I give up)",
    8: "called exit()",
    9: "set cwnd to NaN",
    10: "set ssthresh to NaN",
    11: "set the pacing rate to NaN",
    12: "hung (it computed for 0.1 s)",
    13: "hung (it waited for 0.6 s)",
}
LOSSY = {"size": "200kB", "per": "0.5%", "hosts": "rfc"}  # not every seed has a loss
FLAGS = ["--size", "200kB", "--per", "0.5%", "--hosts", "rfc", "--law", LAW]
IMPATIENT = ["--set", "lawPatience=0.1s"]


def faults(done):
    return [line for line in done.stderr.splitlines() if line.startswith("sattcp: ")]


@pytest.fixture(scope="module")
def first_losses():
    """By seed: when the same law without a fault begins its first recovery."""
    events = sattcp.run("faulty", LOSSY, law=LAW, seeds=4, events=True)
    times = events.query("detail == 'fast_recovery'").groupby("seed")["time"].min().to_dict()
    assert 0 < len(times) < 4
    return times


@pytest.mark.parametrize("kinds", [range(1, 8), range(8, 14)])
def test_each_fault_gets_a_line_with_the_law_the_time_and_the_seed(simulator, first_losses, kinds):
    seed, when = min(first_losses.items())
    sweep = ["--sweep", f"faultyKind={','.join(map(str, kinds))}", "--simulator", simulator.name]
    done = command("compare", "faulty", *FLAGS, *IMPATIENT, *sweep, "--seed", seed, "--jobs", 2)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    lines = faults(done)
    assert len(lines) == len(kinds)
    for kind in kinds:
        [line] = (each for each in lines if f"faultyKind={kind}.0 " in each)
        said = re.fullmatch(r"sattcp: the law faulty (.*) at (\S+) s of simulated time.*", line)
        assert (said[1], float(said[2])) == (DEEDS[kind], pytest.approx(when, abs=1e-6))
        assert f"Seed {seed} alone: sattcp compare faulty " in line


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_other_runs_are_kept_and_shown(simulator, first_losses, tmp_path, jobs):
    how = ["--seeds", 4, "--jobs", jobs, "--simulator", simulator.name, "--results", tmp_path]
    done = command("compare", "faulty", "sack", *FLAGS, "--set", "faultyKind=1", *how)
    failed = len(first_losses)
    assert done.returncode == 1
    assert f"since a law failed: {failed} of 4 at faulty." in done.stdout
    assert re.search(r"^faulty +\d.*\nsack +\d", done.stdout, re.M)
    with pytest.warns(SattcpWarning, match=f"{failed} runs failed"):
        seeds = sattcp.load(tmp_path / "compare").groupby("variant")["seed"].agg(set).to_dict()
    assert seeds == {"faulty": {0, 1, 2, 3} - set(first_losses), "sack": {0, 1, 2, 3}}

    [line] = faults(done)
    again = command(*shlex.split(line.partition(" alone: ")[2], comments=True)[1:])
    assert faults(again) == [line.partition("  #")[0]]
    status = command("status", "compare", "--results", tmp_path).stdout
    assert status.count(DEEDS[1]) == 1 and status.endswith(f" --seed {min(first_losses)}\n")


def test_python_warns_and_has_the_events_up_to_the_fault(simulator, first_losses):
    scenario = LOSSY | {"set": {"faultyKind": 3}}
    how = {"law": LAW, "simulator": simulator.name}
    seed, when = min(first_losses.items())
    with pytest.warns(SattcpWarning, match=rf"faulty crashed .* --seed {seed}"):
        table = sattcp.run("faulty", scenario, seeds=4, **how)
    assert set(table["seed"]) == {0, 1, 2, 3} - set(first_losses)
    with pytest.raises(sattcp.SattcpError, match="a stack overflow"):
        sattcp.run("faulty", scenario, seed=seed, **how)
    with pytest.warns(SattcpWarning, match="a stack overflow"):
        events = sattcp.run("faulty", scenario, seed=seed, events=True, **how)
    assert events.query("event == 'ack'")["time"].max() == when


@pytest.mark.parametrize("kind", [1, 9, 12])
def test_of_two_laws_the_guilty_one_is_named(kind):
    flags = {"duration": 20, "per": "2%", "against": "faulty"}
    scenario = flags | {"set": {"faultyKind": kind, "lawPatience": "0.1s"}}
    with pytest.raises(sattcp.SattcpError, match=re.escape(f"the law faulty {DEEDS[kind]}")):
        sattcp.run("gentle", scenario, law=[GENTLE, LAW], seed=0)


def test_a_bad_parameter_is_no_fault_of_the_law(simulator):
    sweep = ["--sweep", "faultyKind=-1,0", "--simulator", simulator.name]
    done = command("compare", "faulty", *FLAGS, *sweep)
    assert_refused(done, "faultyKind", "--seed 0")
    assert "the law" not in done.stderr


def test_a_law_that_always_hangs_is_given_up():
    flags = ["--per", "5%", "--size", "1MB", "--set", "faultyKind=12", "--jobs", 1]
    flags += ["--baseline", "faulty"]  # which leaves no gains, but the table
    done = command("compare", "faulty", "sack", "--law", LAW, *IMPATIENT, *flags)
    hang, rest = faults(done)
    assert hang.endswith("--seed 0  # and seeds 1, 2")
    assert rest.startswith("sattcp: 7 more runs had no try")
    assert "10 of 10 at faulty" in done.stdout


def test_the_baseline_is_shown_though_all_others_failed():
    flags = ["--per", "5%", "--size", "200kB", "--set", "faultyKind=9", "--seeds", 2]
    done = command("compare", "faulty", "sack", "--law", LAW, *flags, "--baseline", "sack")
    assert len(faults(done)) == 1
    assert re.search(r"^sack +\d", done.stdout, re.M)
    assert "2 of 2 at faulty" in done.stdout


def test_a_run_that_is_slow_or_is_stopped_for_a_while_does_not_hang(simulator):
    """It takes several times the patience, and is stopped for longer than a law may wait."""
    flags = ["--size", "500kB", "--law", LAW, "--set", "lawPatience=0.25s", "--seeds", "1"]
    flags += ["--simulator", simulator.name]
    with subprocess.Popen([PROGRAM, "compare", "slow", *flags], stdout=subprocess.DEVNULL) as ours:

        def simulating():
            for child in psutil.Process(ours.pid).children():
                try:
                    is_watched = "SATTCP_LAW_FAULT_FD" in child.environ()
                    if is_watched and any("/law-" in each.path for each in child.memory_maps()):
                        return child
                except psutil.Error:
                    continue  # it has just ended
            return None

        while not (process := simulating()):
            assert ours.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGSTOP)
        time.sleep(2)
        process.send_signal(signal.SIGCONT)
        assert ours.wait() == 0


def test_evaluate_counts_a_failed_run_as_no_result_and_names_it(simulator, tmp_path):
    flags = ["--only", "loss", "--links", 1, "--beside", "none", "--seeds", 2, "--law", LAW]
    flags += ["--set", "**.duration=3s", "--set", "faultyKind=2", "--simulator", simulator.name]
    flags += ["--set", "*.meter.warmUp=0s", "--packets", 20_000]
    done = command("evaluate", "faulty", *flags, "--csv", cwd=tmp_path)
    assert done.returncode == 1
    table = pd.read_csv(io.StringIO(done.stdout.replace("last words\n", "")))
    assert table.query("case == '0% loss'")["value"].notna().all()
    failed = table.query("case == '5% loss'")
    assert failed["value"].isna().all() and not failed["met"].any()
    assert any(failed["command"].iloc[0] in line and DEEDS[2] in line for line in faults(done))
    assert DEEDS[2] in (tmp_path / "evaluation.html").read_text()


def test_evaluate_writes_its_page_when_every_run_fails(embedded, tmp_path, monkeypatch):
    run = Run("faulty", {"per": 0.05, "duration": 20})
    case = Case("lossy", [run], lambda values: {checks.GOODPUT: values["goodput"]})
    monkeypatch.setitem(
        evaluator.TRIALS, "loss", Trial("loss", "", "", "", own_cases=lambda _: [case])
    )
    flags = ["--only", "loss", "--beside", "none", "--seeds", "2", "--law", str(LAW)]
    flags += ["--set", "faultyKind=2", "--report", str(page := tmp_path / "page.html")]
    done = CliRunner().invoke(evaluate, ["faulty", *flags])
    assert done.exit_code == 1
    assert "no result" in done.output
    assert DEEDS[2] in page.read_text()
