"""sattcp outside its checkout, and under another project."""

import os
import shutil
import subprocess
import sys

import pytest
import sattcp
from sattcp import project
from support import PROGRAM, command


def pip(*arguments):
    offline = ["--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", arguments[0], *offline, *arguments[1:]], check=True
    )


def test_installed_from_a_wheel_or_from_git_it_builds_once_and_runs(tmp_path):
    pip("wheel", "--wheel-dir", tmp_path, project.ROOT)
    pip("install", "--target", tmp_path / "from-wheel", *tmp_path.glob("*.whl"))
    repository = tmp_path / "repository"
    ignored = shutil.ignore_patterns(".git", ".venv", "out", "results")
    shutil.copytree(project.ROOT, repository, ignore=ignored)
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "-A"], [*who, "commit", "-qm", "Test"]):
        subprocess.run(["git", *step], cwd=repository, check=True)
    pip("install", "--target", tmp_path / "from-git", f"git+file://{repository}")

    def use(package, *arguments):
        env = {"PYTHONPATH": str(tmp_path / package), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        done = command(*arguments, env=env, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done

    scenario = ["compare", "cubic", "--size", "1MB", "--csv"]
    first, second = use("from-wheel", *scenario), use("from-git", *scenario)
    assert "Building" in first.stderr and "Building" not in second.stderr
    assert first.stdout == second.stdout == command(*scenario).stdout
    assert use("from-git", "path", "ned").stdout.startswith(str(tmp_path / "from-git"))
    assert use("from-wheel", "run", "walkthrough").stdout.endswith("1 run, 0 reused, 0 failed\n")
    assert use("from-git", "run", "walkthrough").stdout.endswith("0 run, 1 reused, 0 failed\n")
    assert (tmp_path / "results" / "walkthrough" / "seed=0.sca").exists()


def test_another_project_uses_our_variants_and_adds_its_own(tmp_path):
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
