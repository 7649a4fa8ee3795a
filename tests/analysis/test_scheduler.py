"""Slurm's answers that a one-node cluster does not give, from stand-ins that follow its manual.

tests/slurm has the rest, on a real Slurm.
"""

import os
import sys

import pytest
from sattcp.campaign import scheduler, slurm
from sattcp.campaign.rounds import Campaign
from sattcp.catalog import studies
from support import own_study


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a Python script on the PATH. Its `count` is how often it was called before."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(slurm, "_POLL_SECONDS", (0, 0))

    def write(name, body):
        start = "import os, re, subprocess, sys\nlog = open(sys.argv[0] + '.calls', 'a')\n"
        start += "count = log.tell()\nlog.write('x')\nlog.close()\n"
        (tmp_path / name).write_text(f"#!{sys.executable}\n{start}{body}\n")
        (tmp_path / name).chmod(0o755)

    return write


def test_queue_is_asked_again_with_hidden_partitions_and_without_the_users_filter(
    program, monkeypatch
):
    monkeypatch.setenv("SQUEUE_PARTITION", "other")
    program(
        "squeue",
        "if count < 2: sys.exit('Socket timed out')\n"
        "if '--all' in sys.argv and 'SQUEUE_PARTITION' not in os.environ: print('7_0 RUNNING')",
    )
    assert scheduler.task_states() == {"7_0": "RUNNING"}


def test_array_obeys_max_array_tasks(program):
    program("scontrol", "print('MaxArraySize = 1001\\nSchedulerParameters = a,max_array_tasks=50')")
    assert scheduler.max_array_size() == 50


@pytest.mark.parametrize(
    ("state", "log", "words"),
    [
        ("TIMEOUT", "", "raise --time"),
        ("OUT_OF_MEMORY", "", "raise --mem"),
        ("CANCELLED", "", "was cancelled"),
        (None, "*** JOB 7 ON a CANCELLED AT 12:00 DUE TO TIME LIMIT ***", "raise --time"),
        ("RUNNING", "*** JOB 7 ON a CANCELLED AT 12:00 DUE TO TIME LIMIT ***", "raise --time"),
        ("FAILED", "error: Detected 1 oom_kill event in StepId=7.batch", "raise --mem"),
        (None, "*** JOB 7 ON a CANCELLED AT 12:00 ***", "was cancelled"),
    ],
)
def test_each_ending_has_its_own_message(state, log, words):
    assert words in scheduler.ending(state, log)


def test_limit_on_submitted_jobs_is_met_in_waves_and_a_requeued_task_repeats_nothing(
    embedded, program, tmp_path
):
    program("scontrol", "print('MaxArraySize = 1001')")
    program("squeue", "")
    program(
        "sbatch",
        "if '--array=0-0' not in sys.argv or count == 3:\n"
        "    sys.exit('sbatch: error: QOSMaxSubmitJobPerUserLimit')\n"
        "assert '--open-mode=append' in sys.argv\n"
        "script, task = sys.stdin.read(), {**os.environ, 'SLURM_ARRAY_TASK_ID': '0'}\n"
        f"times = lambda: subprocess.getoutput('cat {tmp_path}/mine/*.json | grep started')\n"
        "subprocess.run(script, shell=True, env=task, check=True)\n"
        "before = times()\n"
        "subprocess.run(script, shell=True, env=task, check=True)\n"
        "assert before == times() != ''\n"
        "print(count)",
    )
    ini = own_study(tmp_path)
    ini.write_text(ini.read_text().replace("0.03", "${per=0.03, 0}"))
    said = []
    executor = slurm.SlurmExecutor(embedded, tmp_path, slurm.SlurmOptions(batch=2), said.append)
    outcome = Campaign(embedded, tmp_path, print).run(studies.select([str(ini)]), executor)
    assert (outcome.ran, outcome.failures) == (6, {})
    assert "This command submits 3 tasks later" in " ".join(said)


@pytest.mark.parametrize("first_answer", ["7_0 PENDING", "7 CANCELLED"])
def test_array_that_is_listed_only_as_a_whole_is_reported_as_cancelled(
    embedded, program, tmp_path, first_answer
):
    program("scontrol", "print('MaxArraySize = 1001')")
    program("sbatch", "print(7)")
    program("squeue", f"print('7 CANCELLED' if count else {first_answer!r})")
    executor = slurm.SlurmExecutor(embedded, tmp_path, slurm.SlurmOptions(batch=2), print)
    study = studies.select([str(own_study(tmp_path))])
    failures = Campaign(embedded, tmp_path, print).run(study, executor).failures
    assert {cause.partition(";")[0] for cause in failures.values()} == {"its task was cancelled"}
