"""Says what is installed, what is missing, and whether the simulators give the stored results."""

import shutil
from collections.abc import Callable

from sattcp.errors import NotInstalledError, SattcpError
from sattcp.toolchain import installation
from sattcp.toolchain.linux import kernel
from sattcp.toolchain.opp_run import Simulator


def _omnetpp() -> str:
    found = installation.locate_omnetpp()
    return f"{installation.check_omnetpp(found)} in {found.root} (from {found.origin})"


def _inet() -> str:
    found = installation.locate_inet()
    return f"{installation.check_inet(found)} in {found.root} (from {found.origin})"


def _make() -> str:
    if program := shutil.which("make"):
        return program
    raise SattcpError("make is not on the PATH")


def _scave() -> str:
    from sattcp.toolchain import scave

    return f"loads from {scave.results_module().__file__}"


def _library() -> str:
    from sattcp.campaign import replay

    simulator = Simulator.ready()
    return f"{replay.short_check(simulator)} with {simulator.library}"


def _runner() -> str:
    from sattcp.campaign import replay
    from sattcp.toolchain.embedded.simulator import EmbeddedSimulator

    simulator = EmbeddedSimulator.ready()
    return f"{replay.short_check(simulator)} with {simulator.library}"


def _qemu() -> str:
    return str(kernel.find_qemu())


def _kernel() -> str:
    found = kernel.find()
    found.modules(["tun"])
    return f"{found.image}, with {', '.join(found.laws())}"


def _headers() -> str:
    return str(kernel.find().headers()[0])


def has_qtenv() -> bool:
    return any((installation.locate_omnetpp().root / "lib").glob("*oppqtenv*"))


def _qtenv() -> str:
    return "available" if has_qtenv() else "not built; only `sattcp gui` needs it"


def examine(report: Callable[[str], None]) -> bool:
    """Reports one line per check, and returns whether all is well."""

    def check(name: str, probe: Callable[[], str], only_for: str = "") -> bool:
        try:
            report(f"ok       {name}: {probe()}")
        except (SattcpError, OSError) as error:
            if only_for and isinstance(error, NotInstalledError):
                report(f"missing  {name}, which only {only_for} needs: {error}")
                return True
            report(f"PROBLEM  {name}: {error}")
            return False
        return True

    has_runner = check("embedded runner", _runner)
    of_guest = {"QEMU": _qemu, "Linux kernel": _kernel}
    guest_verdicts = [check(*each, "--simulator linux") for each in of_guest.items()]
    if all(guest_verdicts):
        check("Linux headers", _headers, "apogee with --simulator linux")
    has_omnetpp = check("OMNeT++", _omnetpp)
    verdicts = [has_omnetpp, check("INET", _inet), check("make", _make)]
    if has_omnetpp:
        verdicts += [check("omnetpp.scave", _scave), check("Qtenv", _qtenv)]
    return all(verdicts) and check("library", _library) and has_runner and all(guest_verdicts)
