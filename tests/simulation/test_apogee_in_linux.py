"""Apogee's module and BPF program, which are loaded only in guests."""

import os
import shutil
import subprocess

import pytest
from kernel_soak import guest
from sattcp import project
from sattcp.errors import NotInstalledError
from sattcp.toolchain.linux import apogee, kernel
from sattcp.toolchain.linux.simulator import LinuxSimulator
from sattcp.toolchain.runs import Setup, models_digest
from support import assert_refused, command

MSS, RTT, RATE = 1448, 0.06, 4e6  # of the soak's link


@pytest.fixture(scope="module")
def found():
    try:
        kernel.find().headers()
    except NotInstalledError as error:
        pytest.skip(str(error))
    return kernel.find()


def test_both_forms_remember_peers_and_survive_a_soak_that_would_find_a_leak(found):
    """One test, so that the guest boots once."""
    plan = f"measures\n{guest.troubles(2, 300_000, 100)}"
    peers = "10.0.2.2 10.0.2.2 10.0.2.3 ::ffff:10.0.2.2 fd00:2::2 fd00:2::3 fd00:2::2"
    leaky = f"visits {peers}; scene switching switching 10.0.2.2 10000"
    plans = {"module": plan, "bpf": f"{plan}\nstarved", "leaky-bpf": leaky, "leaky-module": leaky}
    try:
        seen = guest.run(plans)
    except NotInstalledError as error:
        pytest.skip(str(error))

    seconds = {}
    for form in ("module", "bpf"):
        assert guest.faults(seen[form]) == []
        assert all(guest.events(seen[form]).values())
        took = seconds[form] = {n: int(v[0]) / 1e6 for n, v in guest.scenes(seen[form]).items()}
        assert took["outage"] > 8
        assert 1 < took["clean"] / (8 * 10**6 * 1514 / MSS / RATE) < 1.3
        assert took["limited"] == pytest.approx(200_000 / 50_000, rel=0.05)
        assert 1 < took["clamped"] / (200_000 / (4 * MSS) * RTT) < 1.3
    assert seconds["bpf"]["clean"] == pytest.approx(seconds["module"]["clean"], rel=0.02)
    mathis = 1.22 * MSS / RTT / 0.01**0.5
    assert 0.5 < seconds["bpf"]["starved"] / (500_000 / mathis) < 2

    for form in ("leaky-module", "leaky-bpf"):  # the table of paths has an entry for each peer
        assert list(map(int, seen[form]["window"])) == [1, 2, 1, 3, 1, 1, 2, 1]
    assert "the socket's storage is freed" in guest.faults(seen["leaky-bpf"])[0]
    leaked, *warnings = guest.faults(seen["leaky-module"])
    assert leaked.endswith("objects have leaked") and "Objects remaining" in "".join(warnings)


def test_dkms_builds_the_module_from_its_own_copy(found, tmp_path):
    if not shutil.which("dkms"):
        pytest.skip("dkms is not installed")
    configured, common = found.headers()
    for name in ("headers", "dkms", "modules"):
        (tmp_path / name).mkdir()
    for each in set(configured.iterdir()) - {configured / "Makefile"}:
        (tmp_path / "headers" / each.name).symlink_to(each)
    # The package's own expects to be installed.
    (tmp_path / "headers" / "Makefile").write_text(f"include {common}/Makefile\n")
    guest.make(project.ROOT / "kernel", "dkms-source", f"SOURCE_TREE={tmp_path}")
    [source] = tmp_path.glob("apogee-*")
    words = ["dkms", "build", source.name.replace("-", "/"), "-k", found.release, "-j", "1"]
    words += ["--sourcetree", tmp_path, "--dkmstree", tmp_path / "dkms"]
    words += ["--installtree", tmp_path / "modules", "--kernelsourcedir", tmp_path / "headers"]
    env = {"PATH": os.environ["PATH"], "sign_file": "/nonexistent"}  # or it would make a key
    env["MAKEFLAGS"] = "CONFIG_DEBUG_INFO_BTF_MODULES="  # which needs pahole
    done = subprocess.run(words, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    [module] = (tmp_path / "dkms").glob(f"apogee/*/{found.release}/*/module/tcp_apogee.ko")
    assert f"vermagic={found.release} ".encode() in module.read_bytes()


def test_a_change_of_the_core_makes_another_module_and_other_runs(
    found, linux, tmp_path, monkeypatch
):
    def made():
        now = LinuxSimulator(linux.library, linux.machine.qemu, found.image)
        setup = Setup(project.INI / "common.ini", "General")
        return apogee.module_file(found), models_digest(now.library, setup, now.other_parts)

    module, digest = made()
    (core := tmp_path / "core.h").write_text(f"{apogee.SOURCES[0].read_text()}// a remark\n")
    monkeypatch.setattr(apogee, "SOURCES", (core, *apogee.SOURCES[1:]))
    monkeypatch.setattr(project, "OUT", tmp_path)
    other_module, other_digest = made()
    assert other_module.name != module.name and other_digest != digest
    assert other_module.read_bytes() == module.read_bytes()  # wherever it is built


def test_without_headers_it_says_which_packages_to_unpack(linux, tmp_path):
    (tmp_path / "boot").mkdir()
    (tmp_path / "boot" / "vmlinuz-6.12.1-amd64").touch()
    (modules := tmp_path / "lib" / "modules" / "6.12.1-amd64").mkdir(parents=True)
    (modules / "modules.builtin").write_text("kernel/drivers/net/tun.ko\n")
    (modules / "modules.order").touch()
    env = {kernel.VARIABLE: str(tmp_path)}
    packages = "linux-headers-6.12.1-amd64, linux-headers-6.12.1-common and linux-kbuild-6.12.1 "
    words = ["compare", "sack", "--against", "apogee", "--simulator", "linux"]
    assert_refused(command(*words, env=env), packages)
    report = command("doctor", env=env | {"PATH": "/nonexistent", "INET_ROOT": ""}).stdout
    assert "missing  Linux headers" in report and packages in report
