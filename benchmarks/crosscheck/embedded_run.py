"""Times a run of the embedded runner, and prints as the peers do. Takes ini settings as JSON."""

import json
import sys
import time

import psutil  # noqa: F401  # a long run would load it while it is being timed
from sattcp import project
from sattcp.language.ini import Config
from sattcp.toolchain.embedded.simulator import EmbeddedSimulator


def main(overrides: dict[str, str]) -> None:
    simulator = EmbeddedSimulator.ready()
    config = Config(project.INI / "compare.ini", "General", overrides)
    entries = config.entries(config.runs[0])
    steps = simulator.steps(entries, int(overrides["seed-set"]))
    next(steps)
    started = time.perf_counter()
    *_, run = steps
    print("seconds", time.perf_counter() - started)
    for module, name, value, _ in run.finish():
        if module == "meter":
            print(name, value)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
