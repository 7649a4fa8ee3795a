"""What a user sees of a run that takes long, or too much memory."""

import fcntl
import os
import pty
import re
import resource
import shlex
import signal
import struct
import subprocess
import termios

import psutil
import pytest
from sattcp.errors import OutOfMemoryError
from sattcp.toolchain import progress
from support import PROGRAM, heed_ctrl_c


def test_bar_moves_within_a_run_and_ctrl_c_stops_it(simulator):
    """The signal goes to the command alone, as it does from a script."""
    arguments = [
        PROGRAM,
        "compare",
        "cubic",
        "--size",
        "1TB",
        "--down",
        "100M",
        "--simulator",
        simulator.name,
    ]
    leader, follower = pty.openpty()
    fcntl.ioctl(follower, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with subprocess.Popen(arguments, stderr=follower, preexec_fn=heed_ctrl_c) as process:
        os.close(follower)
        try:
            shown = ""
            while len(re.findall(r"\d\d left", shown)) < 2:
                shown += os.read(leader, 4096).decode(errors="replace")
            children = psutil.Process(process.pid).children()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(leader)
    assert not any(child.is_running() for child in children)


def test_running_out_of_memory_says_what_to_lower(simulator):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (300_000_000, 300_000_000))

    link = shlex.split(
        "--hosts rfc --down 100G --size 1TB --set mss=64 --set initialWindow=16000000"
    )
    arguments = [PROGRAM, "compare", "sack", *link, "--jobs", "1", "--simulator", simulator.name]
    done = subprocess.run(arguments, preexec_fn=limit_memory, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch(
        r"sattcp: the run is out of memory.*--buffer.*", done.stderr.splitlines()[-1]
    )


def test_run_stops_before_the_machine_is_out_of_memory(monkeypatch):
    progress.report(0.5)
    scarce = psutil.virtual_memory()._replace(available=10_000_000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: scarce)
    with pytest.raises(OutOfMemoryError):
        progress.report(0.5)
