"""One task of a job array: `python -m sattcp.slurm_task TASKS_FILE INDEX`."""

import json
import sys
from pathlib import Path

from sattcp import jobs
from sattcp.errors import RunInterruptedError, SattcpError
from sattcp.installation import Installation
from sattcp.simulator import Simulator


def main(tasks_file: Path, index: int) -> int:
    content = json.loads(tasks_file.read_text())
    omnetpp, inet, library = map(Path, content["paths"])
    simulator = Simulator(Installation(omnetpp, inet), library)  # a task never builds
    status = 0
    for job in map(jobs.Job.from_json, content["tasks"][index]):
        try:
            jobs.execute(simulator, job, ".running-slurm-")
        except SattcpError as error:
            print(f"{job.record_file.stem}: {error}", file=sys.stderr)
            status = 1
            if isinstance(error, RunInterruptedError):
                break
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
