"""Repeats a few downloads of linux.csv in a guest, over the script of `sattcp trace --to netem`.

No model of ours takes part, so this checks the link of `--simulator linux` from outside.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import netem_rows
from netem_rows import Case
from sattcp.errors import SattcpError
from sattcp.toolchain.linux import initramfs, kernel, machine
from tabulate import tabulate

SIZE = 2_000_000
_PROGRAMS = ("sh", "busybox", "date", "sleep", "ip", "tc")
# The server (s), the router (r) and the client (c) are network namespaces.
_INIT = """#!/bin/sh
export PATH=/bin
busybox mount -t proc proc /proc; busybox mount -t sysfs sys /sys; busybox mount -t devtmpfs d /dev
for module in /*.ko; do busybox insmod $module; done
attach() {
    ip -n $1 link set $2 arp off address 02:00:00:00:00:01 gso_max_segs 1 up
    ip -n $1 address add $3/24 dev $2
}
download() {
    for node in s r c; do
        ip netns add $node
        ip netns exec $node busybox sysctl -qw net.ipv4.ip_forward=1 net.ipv4.tcp_timestamps=0 \\
            net.ipv4.tcp_rmem="4096 40000000 40000000" net.ipv4.tcp_wmem="4096 40000000 40000000"
    done
    ip -n r link add rs type veth peer name sr netns s
    ip -n r link add rc type veth peer name cr netns c
    attach s sr 10.0.1.1; attach r rs 10.0.1.2; attach r rc 10.0.2.1; attach c cr 10.0.2.2
    ip -n s route add default via 10.0.1.2 congctl $1
    ip -n c route add default via 10.0.2.1 initrwnd 44
    ip netns exec r sh $2 rc rs || busybox reboot -f
    ip netns exec s busybox httpd -h /www
    ip netns exec c sh -c 'start=$(date +%s%6N); busybox wget -qO /dev/null 10.0.1.1/file &&
        echo "TOOK $(($(date +%s%6N) - start))"'
    for node in s r c; do ip netns del $node; done
}
"""


def _script(case: Case, folder: Path) -> bytes:
    link = f"--down {case.down:.0f} --up {case.up:.0f} --rtt {case.rtt}s --buffer {case.buffer}"
    command = [str(Path(sys.executable).with_name("sattcp")), "trace", *link.split()]
    command += ["--duration", "1s", "--to", "netem", "--output", str(folder / "link")]
    subprocess.run(command, check=True, capture_output=True)
    return (folder / "link.sh").read_bytes()


def measure(cases: Sequence[Case]) -> list[float]:
    """The seconds until the last byte."""
    qemu, found = kernel.find_qemu(), kernel.find()
    laws = [case.variant.replace("sack", "reno") for case in cases]
    modules = ["veth", "sch_netem", *(f"tcp_{law}" for law in laws if law != "reno")]
    files = initramfs.numbered(found.modules(modules)) | {"www/file": bytes(SIZE)}
    for name in _PROGRAMS:
        files |= initramfs.program(name)
    steps = (f"download {law} /{number}.sh\n" for number, law in enumerate(laws))
    files["init"] = "".join([_INIT, *steps, "busybox reboot -f\n"]).encode()
    with tempfile.TemporaryDirectory() as folder:
        files |= {f"{n}.sh": _script(case, Path(folder)) for n, case in enumerate(cases)}
        (archive := Path(folder, "initramfs")).write_bytes(initramfs.of(files))
        command = [str(qemu), *machine.OPTIONS, "-serial", "stdio", "-kernel", str(found.image)]
        command += ["-initrd", str(archive), "-append", machine.KERNEL_OPTIONS]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    times = [int(each) / 1e6 for each in re.findall(r"TOOK (\d+)", done.stdout)]
    if len(times) < len(cases):
        raise SattcpError(f"the guest left downloads undone: {done.stdout[-500:]}{done.stderr}")
    return times


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(netem_rows.MAIN_LAWS + netem_rows.OTHER_LAWS))
def main(names: tuple[str, ...]) -> None:
    """For these variants, or for cubic and bbr."""
    stored = netem_rows.read()
    cases = [
        case
        for case in stored
        if case.variant in (names or ("cubic", "bbr")) and (case.size, case.down) == (SIZE, 10e6)
    ]
    rows = [
        [case.variant, 1000 * case.rtt, (old := stored[case][0].time), new, f"{new / old - 1:+.1%}"]
        for case, new in zip(cases, measure(cases), strict=True)
    ]
    headers = ["Variant", "RTT (ms)", "linux.csv (s)", "Now (s)", "Difference"]
    print(tabulate(rows, headers, "github", floatfmt=("", "g", ".3f", ".3f")))


if __name__ == "__main__":
    try:
        main()
    except SattcpError as error:
        sys.exit(f"sattcp: {error}")
