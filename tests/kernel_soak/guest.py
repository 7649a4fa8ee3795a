"""Builds the forms of Apogee, takes them through init.sh in one boot, and judges what it saw."""

import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from sattcp import project
from sattcp.errors import NotInstalledError, SattcpError
from sattcp.toolchain.linux import apogee, initramfs, kernel, machine

HERE = Path(__file__).parent
_PROGRAMS = ("sh", "busybox", "ip", "tc", "bpftool")
# The allocator checks each use of the module's objects, and counts them exactly.
_OPTIONS = machine.KERNEL_OPTIONS.replace("ipv6.disable=1", "slub_debug=FZP,tcp_apogee")
_FOR_BPF = ("Makefile", "dkms.conf", "apogee.bpf.c")
_MOST_SECONDS = 3600
# The line that frees a connection's state, and what a leaky form has in its place.
_LEAKS = {
    "tcp_apogee.c": ("kmem_cache_free(flows, flow_of(sk));", "(void)flows;"),
    "apogee.bpf.c": ("bpf_sk_storage_delete(&apogee_flows, sk);\n", "\n"),
}
# A leaky form's core is replaced too. After an ACK its window counts the connections to the peer.
_COUNTING_CORE = """
#define apogee_init(ap, ...) ((ap)->cwnd = 10, (ap)->pacing_rate = 1000000, (ap)->wants_path = 1)
#define apogee_resume(ap) ((ap)->cwnd = ++(ap)->path.window, \\
    (ap)->has_news = 1, (ap)->wants_path = 0)
#define apogee_on_ack(ap, ack) ((void)(ack))
#define apogee_on_restart(...)
"""
_EVENTS = ("TCPTimeouts", "TCPSackRecovery", "TCPDeliveredCE", "TCPLossUndo", "TCPFastOpenActive")
_NOT_SCENES = ("loaded", "events", "objects", "left", "warning", "done")


def make(folder, *words):
    environment = {"PATH": os.environ["PATH"]}
    subprocess.run(["make", "--silent", "-C", folder, *words], env=environment, check=True)


def _build(form, found, folder):
    """The forms are module, bpf, leaky-module and leaky-bpf."""
    folder.mkdir()
    for file in (*apogee.SOURCES, *(project.ROOT / "kernel" / name for name in _FOR_BPF)):
        shutil.copy(file, folder)
    if form.startswith("leaky"):
        for name, (right, wrong) in _LEAKS.items():
            text = (folder / name).read_text()
            assert text.count(right) == 1
            (folder / name).write_text(text.replace(right, wrong))
        (folder / "core.h").write_text((folder / "core.h").read_text() + _COUNTING_CORE)
    if form.endswith("module"):
        return apogee.build_module(found, [folder / f.name for f in apogee.SOURCES], "-Werror")
    make(folder, "bpf", f"BTF={found.headers()[0] / 'vmlinux'}", "BPF_CFLAGS=-Werror")
    return (folder / "apogee.bpf.o").read_bytes()


def run(plans):
    """`plans` has commands of init.sh for each form. The result has its values by their names."""
    qemu, found = kernel.find_qemu(), kernel.find()
    found.headers()
    if lacking := [name for name in (*_PROGRAMS, "clang", "g++") if not shutil.which(name)]:
        raise NotInstalledError(f"the kernel's soak needs {', '.join(lacking)} on the PATH")
    files = initramfs.numbered(found.modules(["veth", "sch_netem"]))
    for name in _PROGRAMS:
        files |= initramfs.program(name)
    files["init"] = (HERE / "init.sh").read_bytes()
    files["plan"] = "".join(f"load {f}\n{plan}\nunload\n" for f, plan in plans.items()).encode()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files |= {f"forms/{form}": _build(form, found, folder / form) for form in plans}
        subprocess.run(["g++", "-O1", HERE / "Traffic.cc", "-o", folder / "traffic"], check=True)
        files |= initramfs.program(str(folder / "traffic"))
        (folder / "initramfs").write_bytes(initramfs.of(files))
        command = [qemu, *machine.OPTIONS, "-serial", "stdio", "-kernel", found.image]
        command += ["-initrd", folder / "initramfs", "-append", _OPTIONS]
        log = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, text=True, errors="replace", timeout=_MOST_SECONDS
        )
    seen = {form: defaultdict(list) for form in plans}
    for line in log.splitlines():
        if line.startswith("SAW "):
            _, form, name, value = line.split(" ", 3)
            seen[form][name].append(value)
    if not all(each["done"] and each["loaded"] == ["0"] for each in seen.values()):
        raise SattcpError(f"the guest did not get through the soak:\n{log[-6000:]}")
    return seen


def troubles(rounds, size, connections):
    """Half of the rounds are over IPv6."""
    addresses = ("10.0.2.2", "fd00:2::2", "::ffff:10.0.2.2", "fd00:2::3")
    return "\n".join(f"troubles {addresses[i % 4]} {size} {connections}" for i in range(rounds))


def scenes(seen):
    return {name: values for name, values in seen.items() if name not in _NOT_SCENES}


def events(seen):
    """The sender's counts of what the troubles are there to cause."""
    words = seen["events"][0].split()
    counts = dict(zip(words[: len(words) // 2], words[len(words) // 2 :], strict=True))
    return {name: int(counts[name]) for name in _EVENTS}


def faults(seen):
    found = [
        f"{name}: {value}"
        for name, values in scenes(seen).items()
        for value in values
        if not value.isdigit()
    ]
    if seen["objects"] != ["0"]:
        found.append(f"{seen['objects'][0]} objects have leaked")
    if seen["left"] != ["0"]:
        found.append("it could not be unloaded")
    return found + seen["warning"]
