"""sattcp outside its checkout, and under another project."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import sattcp
from sattcp import project
from sattcp.toolchain import build, installation
from sattcp.toolchain.linux import apogee
from support import PROGRAM, command


def pip(*arguments):
    offline = ["--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", arguments[0], *offline, *arguments[1:]], check=True
    )


def use(site, *arguments, env=None):
    """-S keeps Python from the hook by which the checkout is installed."""
    path = os.pathsep.join([str(site / "packages"), sysconfig.get_path("purelib")])
    environment = os.environ | {"PYTHONPATH": path, "XDG_CACHE_HOME": str(site / "cache")}
    program = [sys.executable, "-S", site / "packages" / "bin" / "sattcp", *arguments]
    done = subprocess.run(
        program, env=environment | (env or {}), cwd=site, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def lend_objects(site):
    """The package has the checkout's sources, so it need compile only one unit of them again."""
    packaged = site / "packages" / "sattcp" / "_project" / "src"
    for file in build.sources():
        assert (packaged / file.relative_to(project.SOURCE)).read_bytes() == file.read_bytes()
    found = installation.find()
    build.ensure_built(found)
    out = site / "cache" / "sattcp" / build.digest(found) / "out"
    for objects in project.OUT.glob("*-release"):
        shutil.copytree(
            objects, out / objects.name, ignore=shutil.ignore_patterns("lib*", "base.*")
        )
    for lent in out.rglob("*.o"):
        lent.touch()


def test_installed_from_a_wheel_of_a_git_url_it_runs_on_either_simulator(tmp_path, bare):
    repository = tmp_path / "repository"
    unwanted = [".git", ".venv", "out", "results"]
    shutil.copytree(
        project.ROOT,
        repository,
        ignore=lambda folder, _: unwanted if folder == str(project.ROOT) else [],
    )
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "-A"], [*who, "commit", "-qm", "Test"]):
        subprocess.run(["git", *step], cwd=repository, check=True)
    unoptimized = "--config-settings=cmake.build-type=None"  # which takes a third of the time
    pip("wheel", unoptimized, "--wheel-dir", tmp_path, f"git+file://{repository}")
    pip("install", "--target", tmp_path / "packages", *tmp_path.glob("*.whl"))

    scenario = ["compare", "cubic", "--size", "1MB", "--csv"]
    alone = use(tmp_path, *scenario, env=bare)
    assert alone.stdout == command(*scenario).stdout
    assert "Building" not in alone.stderr and not (tmp_path / "cache").exists()
    use(tmp_path, *scenario, "--web", "1", "--seeds", "2", "--report", "page.html", env=bare)
    assert "Page time" in (tmp_path / "page.html").read_text()
    use(tmp_path, "run", "walkthrough", "--results", "own", env=bare)
    assert (
        str(tmp_path / "packages") in (tmp_path / "own" / "walkthrough" / "seed=0.json").read_text()
    )
    assert os.access(tmp_path / "packages/sattcp/sattcp-link", os.X_OK) == (sys.platform == "linux")
    for source in apogee.SOURCES:  # from which it builds the module
        packaged = tmp_path / "packages/sattcp/_project" / source.relative_to(project.ROOT)
        assert packaged.read_bytes() == source.read_bytes()
    ini = Path(use(tmp_path, "path", "ini", env=bare).stdout.strip())
    assert ini.is_relative_to(tmp_path / "packages") and (ini / "common.ini").exists()
    if not installation.exists():
        return
    lend_objects(tmp_path)
    on_omnetpp = [*scenario, "--simulator", "omnetpp"]
    first, second = (use(tmp_path, *on_omnetpp) for _ in range(2))
    assert "Building" in first.stderr and "Building" not in second.stderr
    assert first.stdout == second.stdout == alone.stdout
    assert use(tmp_path, "path", "ned").stdout.startswith(str(tmp_path / "packages"))
    assert use(tmp_path, "run", "walkthrough").stdout.endswith("1 run, 0 reused, 0 failed\n")
    assert use(tmp_path, "run", "walkthrough").stdout.endswith("0 run, 1 reused, 0 failed\n")
    assert (tmp_path / "results" / "walkthrough" / "seed=0.sca").exists()


def test_another_project_uses_our_variants_and_adds_its_own(omnetpp, tmp_path):
    example = shutil.copytree(project.ROOT / "examples" / "own-variant", tmp_path / "example")
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([example / "build.sh"], env={**os.environ, "PATH": path}, check=True)
    own = ["omnetpp.ini", "--library", "libgentle.so", "--results", "results"]
    assert command("run", *own, cwd=example).stdout.endswith("9 run, 0 reused, 0 failed\n")
    assert command("plot", *own, cwd=example).returncode == 0

    summary = sattcp.summarize(sattcp.load(example / "results" / "campus"))
    received = summary.query("metric == 'sink.app[0].packetReceived:sum(packetBytes)'")
    bytes_by_variant = received.set_index("variant")["mean"]
    # An AIMD flow that backs off by b sends in proportion to sqrt((2 - b) / b).
    expected = ((2 - 0.25) / 0.25 / 3) ** 0.5
    assert bytes_by_variant["gentle"] / bytes_by_variant["sack"] == pytest.approx(expected, rel=0.2)
    assert bytes_by_variant["cubic"] > bytes_by_variant["sack"]

    question = ["compare", "gentle", "sack", "--per", "1%", "--size", "1MB", "--seeds", "2"]
    question += ["--sweep", "gentleBackOff=0.1,0.3", "--csv"]
    by_library = command(*question, "--library", "libgentle.so", "--report", "r.html", cwd=example)
    by_law = command(*question, "--law", project.ROOT / "examples" / "one-file" / "Gentle.cc")
    assert by_library.stdout == by_law.stdout != ""
    assert "Gentle" in (example / "r.html").read_text()
