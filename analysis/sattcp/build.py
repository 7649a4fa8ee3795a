"""Compiles the models in src/ against the user's OMNeT++ and INET. Standard library only."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from sattcp import installation, project
from sattcp.errors import NotInstalledError, SattcpError
from sattcp.installation import Installation

LIBRARY = project.SOURCE / ("libsattcp.dylib" if sys.platform == "darwin" else "libsattcp.so")
_STAMP = project.OUT / "built-against.txt"


def usable_cores() -> int:
    """The cores that this process may use, which a cluster's scheduler limits."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _sources() -> list[Path]:
    return sorted(
        file for pattern in ("*.cc", "*.h", "makefrag") for file in project.SOURCE.rglob(pattern)
    )


def _is_current(stamp: str) -> bool:
    if not (LIBRARY.exists() and _STAMP.exists() and _STAMP.read_text() == stamp):
        return False
    built = _STAMP.stat().st_mtime_ns
    return all(file.stat().st_mtime_ns <= built for file in _sources())


def ensure_built(found: Installation) -> None:
    """Builds the library, unless it is up to date with the sources and the installation."""
    against = f"{found.omnetpp}\n{found.inet}\n"
    stamp = against + "".join(f"{file.relative_to(project.SOURCE)}\n" for file in _sources())
    if _is_current(stamp):
        return
    project.OUT.mkdir(exist_ok=True)
    with (project.OUT / "build.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _is_current(stamp):
            return
        if _STAMP.exists() and not _STAMP.read_text().startswith(against):
            for objects in project.OUT.glob("*-release"):
                shutil.rmtree(objects)
        _compile(found)
        _STAMP.write_text(stamp)


def makemake_command(found: Installation, *target: str) -> list[str]:
    """Writes the Makefile for the sources in the current folder. `target` says what to link."""
    inet = [f"-KINET_PROJ={found.inet}", "-DINET_IMPORT", "-L$(INET_PROJ)/src", "-lINET$(D)"]
    return [
        "opp_makemake",
        "-f",
        "--deep",
        "-O",
        "out",
        *target,
        *inet,
        "-I.",
        "-I$(INET_PROJ)/src",
    ]


def _compile(found: Installation) -> None:
    print("Building the sattcp library", file=sys.stderr)
    make = ["make", "--no-print-directory", f"-j{usable_cores()}", "MODE=release"]
    environment = {**found.environment(), "MAKEFLAGS": ""}
    for command in (makemake_command(found, "--make-so", "-o", "sattcp"), make):
        # Standard output may be a CSV stream.
        done = subprocess.run(command, cwd=project.SOURCE, env=environment, stdout=sys.stderr)
        if done.returncode != 0:
            raise SattcpError(f"the library did not build: {command[0]} failed, as shown above")


def _main(optional: bool) -> None:
    try:
        ensure_built(installation.find())
    except SattcpError as error:
        if not (optional and isinstance(error, NotInstalledError)):
            sys.exit(f"sattcp: {error}")
        print(f"sattcp: the library is not built. {error}", file=sys.stderr)


if __name__ == "__main__":
    _main(optional="--if-installed" in sys.argv)
