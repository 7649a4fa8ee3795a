"""Runs clang-tidy on all our C++. Files that include the simulator's headers need it installed."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sattcp import build, installation, project
from sattcp.errors import NotInstalledError

PLAIN_FOLDERS = ("src/cc", "src/recovery", "tests/unit", "benchmarks")


def _tidy(file: Path, flags: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", str(file), "--", "-std=c++17", "-Wall", "-Wextra", *flags]
    done = subprocess.run(command, cwd=project.ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> None:
    flags = ["-Isrc"]
    files = [file for folder in PLAIN_FOLDERS for file in (project.ROOT / folder).glob("*.cc")]
    bound = sorted(set(project.SOURCE.rglob("*.cc")) - set(files))
    try:
        found = installation.find()
        flags += ["-isystem", str(found.omnetpp / "include"), "-isystem", str(found.inet / "src")]
        files += bound
    except NotInstalledError as error:
        print(f"!!! clang-tidy SKIPPED {len(bound)} FILES: {error}")
    with ThreadPoolExecutor(build.usable_cores()) as pool:
        failed = list(pool.map(lambda file: _tidy(file, flags), files)).count(False)
    print(f"clang-tidy: {len(files)} files, {failed} with findings")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
