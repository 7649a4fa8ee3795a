"""Runs clang-tidy on our C++ and C. What includes the simulator's headers needs it installed."""

import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nanobind
from sattcp import project
from sattcp.errors import NotInstalledError
from sattcp.toolchain import build, installation
from sattcp.toolchain.linux import kernel


def _tidy(file: Path, flags: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", str(file), "--", "-Wall", *flags]
    done = subprocess.run(command, cwd=project.ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def _one_unit(name: str, *folders: Path) -> Path:
    """The time goes into the headers, so the fewer units the better."""
    # OMNeT++ names its registrations by line number alone, so each file needs its own prefix.
    text = "".join(
        f'#include "{file}" // NOLINT\n#undef MAKE_UNIQUE_WITHIN_FILE\n'
        f"#define MAKE_UNIQUE_WITHIN_FILE(x) __OPPCONCAT2(x##file{index}_, __LINE__) // NOLINT\n"
        for index, file in enumerate(sorted(f for folder in folders for f in folder.glob("*.cc")))
    )
    unit = project.OUT / "tidy" / f"{name}.cc"
    unit.parent.mkdir(parents=True, exist_ok=True)
    unit.write_text(text)
    return unit


def _tidy_bpf() -> bool:
    """This covers the glue. The module's own file needs the kernel's flags for GCC."""
    try:
        types = kernel.find().headers()[0] / "vmlinux"
        if not (types.exists() and shutil.which("bpftool")):
            raise NotInstalledError("it needs bpftool, and a vmlinux among the kernel's headers")
    except NotInstalledError as error:
        print(f"!!! clang-tidy SKIPPED kernel/: {error}")
        return True
    header = project.OUT / "tidy" / "vmlinux.h"
    header.write_bytes(
        subprocess.check_output(["bpftool", "btf", "dump", "file", types, "format", "c"])
    )
    flags = ["-target", "bpf", "-Isrc/cc/apogee", f"-isystem{header.parent}"]
    return _tidy(project.ROOT / "kernel" / "apogee.bpf.c", flags)


def main() -> None:
    libraries = [sys.argv[1], nanobind.include_dir(), sysconfig.get_path("include")]
    folders = sorted({file.parent for file in project.SOURCE.rglob("*.cc")})
    bound = [
        folder for folder in folders if folder.is_relative_to(project.SOURCE / "hosts/omnetpp")
    ]
    program = project.SOURCE / "hosts/tun/linux"  # it has a main(), as the benchmarks do
    guest = project.SOURCE / "hosts/tun/guest"  # and so has this
    models = (each for each in folders if each not in (*bound, program, guest, guest / "agent"))
    files = [
        _one_unit("unit-tests", project.ROOT / "tests" / "unit", program),
        _one_unit("models", *models, project.ROOT / "benchmarks"),
        _one_unit("guest", guest, guest / "agent"),
        project.ROOT / "benchmarks" / "emulate" / "BareRelay.cc",
        project.ROOT / "tests" / "kernel_soak" / "Traffic.cc",
    ]
    crosscheck = project.ROOT / "benchmarks" / "crosscheck"
    files += [project.ROOT / "examples" / "one-file" / "Gentle.cc"]
    if subprocess.run(["pkg-config", "--exists", "ns3-core"]).returncode == 0:
        files += [crosscheck / "Path.cc", crosscheck / "Surges.cc"]
    else:
        print("!!! clang-tidy SKIPPED benchmarks/crosscheck/Path.cc: ns-3 is not installed")
    try:
        found = installation.find()
        libraries += [str(found.omnetpp / "include"), str(found.inet / "src")]
        files.insert(0, _one_unit("inet", *bound, project.ROOT / "examples" / "own-variant"))
    except NotInstalledError as error:
        print(f"!!! clang-tidy SKIPPED src/hosts/omnetpp: {error}")
    flags = ["-std=c++17", "-Wextra", "-Isrc", *(f"-isystem{folder}" for folder in libraries)]
    with ThreadPoolExecutor(build.usable_cores()) as pool:
        failed = list(pool.map(lambda file: _tidy(file, flags), files)).count(False)
    failed += not _tidy_bpf()
    print(f"clang-tidy: {len(files) + 1} units, {failed} with findings")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
