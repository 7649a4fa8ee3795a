"""Slurm's commands, and what their answers mean."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence

from sattcp.errors import SattcpError

# The job states of squeue's manual after which nothing more runs, each with what to tell a user.
ENDINGS = {
    "TIMEOUT": "its task reached the time limit; raise --time, or lower --batch",
    "DEADLINE": "its task could not end before its deadline",
    "OUT_OF_MEMORY": "its task ran out of memory; raise --mem",
    "CANCELLED": "its task was cancelled",
    "PREEMPTED": "its task had to give way to another job",
    "NODE_FAIL": "the node of its task failed",
    "BOOT_FAIL": "the node of its task did not start",
    "FAILED": "its task failed",
    "COMPLETED": "its task ended without it",
    "REVOKED": "its task was revoked",
}
# What slurmstepd writes to a task's log, which outlasts the scheduler's memory of it.
_LOGGED = {
    "DUE TO TIME LIMIT": "TIMEOUT",
    "oom.kill|memory limit": "OUT_OF_MEMORY",
    "DUE TO PREEMPTION": "PREEMPTED",
    "DUE TO NODE FAILURE": "NODE_FAIL",
    "CANCELLED AT": "CANCELLED",
}
RETRY_SECONDS = (1, 2, 5, 10, 30, 60, 120, 300)


class SubmitLimitError(SattcpError):
    """The user may not have so many jobs in the queue."""


def _call(*command: str, script: str = "") -> str:
    # Such variables filter and format squeue's answer.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("SQUEUE_")}
    done = subprocess.run(command, input=script, capture_output=True, text=True, env=environment)
    if done.returncode != 0:
        cause = f"{command[0]} failed: {' '.join(done.stderr.split())}"
        raise (SubmitLimitError if re.search(r"MaxSubmit|GrpSubmit", cause) else SattcpError)(cause)
    return done.stdout


def check_installed() -> None:
    for program in ("sbatch", "squeue", "scontrol"):
        if not shutil.which(program):
            raise SattcpError(f"--slurm needs Slurm's {program}, which is not on the PATH")


def max_array_size() -> int:
    """MaxArraySize bounds an array's indices, and max_array_tasks their number."""
    settings = _call("scontrol", "show", "config")
    match = re.search(r"^MaxArraySize\s*=\s*(\d+)", settings, re.M)
    if not match or int(match[1]) == 0:
        raise SattcpError("this Slurm allows no job arrays (MaxArraySize is 0)")
    return min(map(int, [match[1], *re.findall(r"\bmax_array_tasks=([1-9]\d*)", settings)]))


def task_states() -> dict[str, str]:
    """Of the user's tasks that Slurm remembers, by ID. A busy controller is asked again."""
    question = (
        "squeue",
        "--me",
        "--all",
        "--array",
        "--states=all",
        "--noheader",
        "--format=%i %T",
    )
    for pause in RETRY_SECONDS:
        try:
            answer = _call(*question)
            break
        except SattcpError:
            time.sleep(pause)
    else:
        answer = _call(*question)
    return dict(re.findall(r"^(\S+) (\w+)", answer, re.M))


def submit(flags: Sequence[str], script: str) -> str:
    """Returns the job's ID."""
    return _call("sbatch", "--parsable", *flags, script=script).strip().partition(";")[0]


def ending(state: str | None, log: str, array_state: str | None = None) -> str:
    """`state` is the last that was seen. Tasks that are cancelled before they start may be listed
    only as their array."""
    if state not in ENDINGS:
        state = None
    if state in (None, "FAILED", "COMPLETED"):
        state = next((each for words, each in _LOGGED.items() if re.search(words, log)), state)
    return ENDINGS.get(state or array_state or "", "its task left the queue without it")
