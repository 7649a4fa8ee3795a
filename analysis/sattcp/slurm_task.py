"""One task of a job array: `python -m sattcp.slurm_task TASKS_FILE INDEX`."""

import functools
import json
import sys
from pathlib import Path

from sattcp import jobs, runner
from sattcp.embedded.simulator import EmbeddedSimulator
from sattcp.installation import Installation
from sattcp.simulator import Simulator


def main(tasks_file: Path, index: int) -> int:
    content = json.loads(tasks_file.read_text())
    *installed, library = map(Path, content["paths"])  # a task never builds
    simulator = (
        Simulator(Installation(*installed), library) if installed else EmbeddedSimulator(library)
    )
    batch = [jobs.Job.from_json(job) for job in content["tasks"][index]]
    perform = functools.partial(jobs.execute, simulator, scratch_prefix=".running-slurm-")
    failures = runner.run_all(batch, perform, 1, "runs", quiet=True)
    for job, cause in failures:
        print(f"{job.record_file.stem}: {cause}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
