import os
import signal
import subprocess

import pandas as pd
import pytest
import sattcp
from support import PROGRAM, assert_refused, command, own_study


@pytest.fixture
def campaign(tmp_path):
    return ["run", own_study(tmp_path), "--slurm", "--results", tmp_path / "on 50% slurm"]


def slurm(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def submit_and_log_out(campaign, *more):
    """Submits to a partition that starts nothing, and hangs up."""
    arguments = [PROGRAM, *campaign, "--partition", "closed", *more]
    process = subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, start_new_session=True)
    assert any(line.startswith("Waiting") for line in process.stdout)
    os.killpg(process.pid, signal.SIGHUP)
    process.communicate()


def test_results_equal_the_local_ones_and_arrays_respect_their_limit(campaign, tmp_path):
    done = command(*campaign, "--seeds", 4, "--batch", 2)
    assert done.stdout.endswith("8 run, 0 reused, 0 failed\n"), done.stderr
    submitted = [
        line.partition(": ")[2] for line in done.stdout.splitlines() if "Submitted" in line
    ]
    assert submitted == ["6 runs in 3 tasks", "2 runs in 1 tasks"]
    command("run", campaign[1], "--seeds", 4, "--results", tmp_path / "local")
    local, remote = (sattcp.load(folder / "mine") for folder in (tmp_path / "local", campaign[-1]))
    pd.testing.assert_frame_equal(local, remote)

    more = command(*campaign, "--seeds", 12)  # now known to be short, so one task takes them all
    assert "16 runs in 1 tasks" in more.stdout
    assert more.stdout.endswith("16 run, 8 reused, 0 failed\n")


def test_embedded_runner_works_on_the_cluster_too(campaign, tmp_path):
    done = command(*campaign, "--simulator", "embedded")
    assert done.stdout.endswith("4 run, 0 reused, 0 failed\n"), done.stderr
    command("run", campaign[1], "--results", tmp_path / "local")
    local, remote = (sattcp.load(folder / "mine") for folder in (tmp_path / "local", campaign[-1]))
    pd.testing.assert_frame_equal(local, remote)


def test_same_command_after_logging_out_submits_nothing_twice(campaign):
    submit_and_log_out(campaign, "--account", "lab", "--time", "01:30:00", "--mem", "512MiB")
    assert slurm("squeue", "--noheader", "--format=%P %a %l %m").split() == [
        "closed",
        "lab",
        "1:30:00",
        "512M",
    ]
    process = subprocess.Popen([PROGRAM, *campaign], stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "4 runs are in Slurm's queue already\n"
    job = slurm("squeue", "--noheader", "--format=%F").strip()
    slurm("scontrol", "update", f"JobId={job}", "Partition=short")
    output = process.communicate()[0]
    assert "Submitted" not in output
    assert output.endswith("4 run, 0 reused, 0 failed\n")


def test_cancelled_tasks_are_submitted_again(campaign):
    submit_and_log_out(campaign)
    slurm("scancel", "--name=sattcp")
    assert command(*campaign).stdout.endswith("4 run, 0 reused, 0 failed\n")


def test_failed_run_is_reported_with_its_cause(campaign):
    campaign[1].write_text(campaign[1].read_text() + "**.cubicBeta = 7\n")
    done = command(*campaign)
    assert done.stdout.endswith("2 run, 0 reused, 2 failed\n")
    assert "cubicBeta is 7" in done.stderr


def test_slurms_refusal_is_one_line(campaign):
    assert_refused(command(*campaign, "--partition", "none; touch x"), "invalid partition")


def test_question_runs_on_the_cluster_and_its_exact_points_only_once(tmp_path):
    question = ["compare", "sack", "--size", "100kB", "--sweep", "per=0,2%", "--seeds", 3, "--csv"]
    done = command(*question, "--slurm", "--batch", 2, "--results", tmp_path)
    assert done.stdout == command(*question).stdout != ""
    assert len(list((tmp_path / "compare").glob("*.sca"))) == 4


def test_task_that_is_cancelled_meanwhile_is_reported_as_that(campaign):
    arguments = [PROGRAM, *campaign, "--partition", "closed"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(
        arguments, text=True, env=os.environ | {"SQUEUE_PARTITION": "short"}, **pipes
    )
    assert any(line.startswith("Waiting") for line in process.stdout)
    slurm("scancel", "--name=sattcp")
    assert "its task was cancelled" in process.communicate()[1]
