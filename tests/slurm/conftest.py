"""A real one-node Slurm. `make test-slurm` gives pytest a network with nothing but loopback."""

import os
import secrets
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=short Nodes=localhost Default=YES State=UP
PartitionName=closed Nodes=localhost State=DOWN
"""


@pytest.fixture(scope="session", autouse=True)
def cluster(omnetpp):
    if [name for _, name in socket.if_nameindex() if not name.startswith(("tunl", "sit"))] != [
        "lo"
    ]:
        pytest.exit("Run these tests with `make test-slurm`, which cuts Slurm off the network.", 1)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # getaddrinfo() offers no IPv4 at all while 127.0.0.1 is the only address.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
    socket.sethostname("localhost")
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "munge.key").write_bytes(secrets.token_bytes(128))
        (folder / "munge.key").chmod(0o600)
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        munged = [f"--{flag}={folder}/munge.{suffix}" for flag, suffix in files.items()]
        daemons = []
        try:
            for daemon in (["munged", "-F", *munged], ["slurmctld", "-D"], ["slurmd", "-D"]):
                daemons.append(subprocess.Popen(daemon, stderr=subprocess.DEVNULL))
                time.sleep(1)
            _wait_until_idle(folder)
            yield
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()


def _wait_until_idle(folder):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        if "idle" in subprocess.run(["sinfo"], capture_output=True, text=True).stdout:
            return
        time.sleep(1)
    logs = "".join(file.read_text() for file in folder.glob("*.log"))
    pytest.fail(f"Slurm did not start:\n{logs}")
