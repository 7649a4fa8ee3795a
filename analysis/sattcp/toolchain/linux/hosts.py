"""Turns the settings of each of our TCPs into those of a kernel's, and refuses what has none."""

from collections.abc import Mapping, Sequence
from typing import Any

from sattcp.errors import SattcpError
from sattcp.toolchain.embedded import blueprint, blueprint_text
from sattcp.toolchain.embedded.modules import Module

MOST_PAIRS = 100
_KERNELS_NAMES = {"sack": "reno", "newreno": "reno"}
_SWITCHES = {
    "timestampSupport": "tcp_timestamps",
    "sackSupport": "tcp_sack",
    "windowScalingSupport": "tcp_window_scaling",
    "ecnWillingness": "tcp_ecn",
    "useDsack": "tcp_dsack",
}
_TRANSLATED = ("variant", "hosts", "mss", "nagleEnabled", "tcpWmemMax", "tcpRmemMax", *_SWITCHES)
_WITHOUT_EFFECT = ("agreedRate", "msl")
_AS_LINUX = {"likeLinux": True, "usePrr": True, "useRackTlp": True, "useFrto": True}
_INITIAL_WINDOW = 10
_LARGE_BUFFER = "4096 400000000 1000000000"
_USUAL_FIRST_WINDOW = 65535  # a large buffer would be offered whole from the start
_MOST_UNSENT = 1 << 22  # or filling a large buffer would keep the guest busy for milliseconds
_DRAW_NOTHING = (
    *("reno", "cubic", "bic", "dctcp", "highspeed", "htcp", "hybla", "illinois", "lp", "nv"),
    *("scalable", "vegas", "veno", "westwood", "yeah", "apogee"),
)
_OTHER_CLASSES = (
    *blueprint_text.LINK_CLASSES,
    "SatTcp",
    "ObjectServer",
    "Meter",
    "Capture",
    "LeanIp",
    "Dashboard",
)
_ONLY_WITH_OUR_TCP = (*blueprint_text.MIDDLEBOXES, "checkContent", "readInterval")
_OF_QUIC = ("useQuic", "quicShare")


def refusal(what: str) -> SattcpError:
    return SattcpError(f"--simulator linux cannot run {what}")


def check(network: blueprint.Network, laws: Sequence[str]) -> None:
    """`laws` are the kernel's."""
    root = network.root
    if _plain(root, "split"):
        raise refusal("--pep, which needs sattcp's own TCP")
    if _plain(root, "pairs") > MOST_PAIRS:
        raise refusal(f"more than {MOST_PAIRS} flows, rivals and uploads together")
    for module in network.modules:
        kind = module.type.class_name
        if kind and kind not in _OTHER_CLASSES and not kind.endswith("Client"):
            raise refusal(f"a network with a {kind}")
        for name in _ONLY_WITH_OUR_TCP:
            if name in module.type.declarations and _plain(module, name):
                raise refusal(f"{name}, which needs sattcp's own TCP")
        if any(n in module.type.declarations and _plain(module, n) > 0 for n in _OF_QUIC):
            raise refusal("+quic or --quic-share, since the kernel has no QUIC")
        if kind == "SatTcp":
            _check_tcp(module, laws)


def _plain(module: Module, name: str) -> Any:
    value = module.value(name)
    return getattr(value, "number", value)


def _check_tcp(tcp: Module, laws: Sequence[str]) -> None:
    variant = _plain(tcp, "variant")
    if _KERNELS_NAMES.get(variant, variant) not in laws:
        raise refusal(f"{variant}. The kernel has sack, newreno, {', '.join(laws)}")
    if _plain(tcp, "hosts") == "rfc":
        raise refusal("the hosts `rfc`; give --hosts linux or tuned")
    usual = {**_AS_LINUX, "initialWindow": _INITIAL_WINDOW}
    for name in tcp.assigned_by_ini():
        if name not in (*_TRANSLATED, *_WITHOUT_EFFECT) and _plain(tcp, name) != usual.get(name):
            raise refusal(f"a flag or option that sets {name}, a parameter of sattcp's own TCP")


def law_of(tcp: Mapping[str, Any]) -> str:
    return str(_KERNELS_NAMES.get(tcp["variant"], tcp["variant"]))


def is_random(law: str) -> bool:
    return law not in _DRAW_NOTHING


def of_kernel(tcp: Mapping[str, Any], peer: Mapping[str, Any]) -> dict[str, object]:
    """What KernelTcp.cc reads, from the parameters of a TCP and of that at the other end."""
    sysctls: dict[str, object] = {sysctl: int(tcp[name]) for name, sysctl in _SWITCHES.items()}
    if tcp["variant"] == "newreno":
        sysctls["tcp_sack"] = 0
    for sysctl, first, name in (
        ("tcp_wmem", 16384, "tcpWmemMax"),
        ("tcp_rmem", 131072, "tcpRmemMax"),
    ):
        most = min(int(tcp[name]), 2**31 - 1)
        sysctls[sysctl] = f"4096 {min(first, most)} {most}" if most else _LARGE_BUFFER
    if not tcp["tcpWmemMax"]:
        sysctls["tcp_notsent_lowat"] = _MOST_UNSENT
    return {
        # DCTCP's receiver has its own way to echo marks.
        "law": "dctcp" if law_of(peer) == "dctcp" else law_of(tcp),
        "sysctls": "".join(f"{name} {value}\n" for name, value in sysctls.items()),
        "firstWindow": 0.0 if tcp["tcpRmemMax"] else float(_USUAL_FIRST_WINDOW // tcp["mss"]),
        "mss": tcp["mss"],
        "nagleEnabled": tcp["nagleEnabled"],
    }
