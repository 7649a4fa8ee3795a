"""Builds Apogee from kernel/ for the guest's kernel. It is never loaded anywhere else."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sattcp import project
from sattcp.errors import NotInstalledError, SattcpError
from sattcp.outputs import checksum
from sattcp.toolchain.linux.kernel import Kernel
from sattcp.toolchain.runs import text_digest

LAW = "apogee"
SOURCES = (
    project.SOURCE / "cc" / "apogee" / "core.h",
    *(project.ROOT / "kernel" / name for name in ("glue.h", "tcp_apogee.c", "Kbuild")),
)


def _make_command(kernel: Kernel) -> list[str]:
    """Runs the kernel's own build system, also where its packages are only unpacked."""
    configured, common = kernel.headers()
    if not shutil.which("make"):
        raise NotInstalledError("make is not on the PATH")
    return ["make", "--silent", "-C", str(configured), "-f", str(common / "Makefile")]


def build_module(kernel: Kernel, sources: Sequence[Path], flags: str = "") -> bytes:
    """It is the same in whichever folder it is built, so that runs repeat."""
    command = _make_command(kernel)
    with tempfile.TemporaryDirectory() as folder:
        for source in sources:
            shutil.copy(source, folder)
        command += [f"M={folder}", f"KCFLAGS=-g0 -ffile-prefix-map={folder}= {flags}"]
        command += ["CONFIG_DEBUG_INFO_BTF_MODULES=", "modules"]
        done = subprocess.run(
            command, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
        )
        print(done.stdout, done.stderr, sep="", end="", file=sys.stderr)
        if done.returncode != 0:
            raise SattcpError(f"{LAW} did not build for Linux {kernel.release}, as shown above")
        return Path(folder, "tcp_apogee.ko").read_bytes()


def module_file(kernel: Kernel) -> Path:
    """Built first, unless that has been done from the same sources for the same kernel."""
    digest = text_digest([checksum(each) for each in (kernel.image, *SOURCES, Path(__file__))])
    file = project.OUT / "guest" / f"{LAW}-{digest[:16]}.ko"
    if not file.exists():
        kernel.headers()
        print(f"Building {LAW} for Linux {kernel.release}", file=sys.stderr)
        content = build_module(kernel, SOURCES)
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            (draft := Path(folder, file.name)).write_bytes(content)
            draft.replace(file)
    return file
