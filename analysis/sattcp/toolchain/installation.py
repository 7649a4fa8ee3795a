"""Finds OMNeT++ and INET and checks their versions.

The build uses this module before any package is installed, so it needs the standard library only.
"""

import configparser
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from sattcp import outputs
from sattcp.errors import NotInstalledError, SattcpError
from sattcp.toolchain.runs import EMBEDDED

OMNETPP_VERSION = "6.1.0"
INET_VERSION = "4.5.4"
INET_FEATURES = ("IPv4", "TCP_INET", "PPP", "QUEUEING")
_HOW_TO_SET = (
    "or run `sattcp configure --omnetpp DIR --inet DIR`; sattcp's README says how to install"
)


@dataclass(frozen=True)
class Found:
    root: Path
    origin: str


@dataclass(frozen=True)
class Installation:
    omnetpp: Path
    inet: Path

    @property
    def opp_run(self) -> Path:
        return self.omnetpp / "bin" / "opp_run"

    def environment(self) -> dict[str, str]:
        """The process environment, with what OMNeT++'s tools need from its setenv."""
        path = os.pathsep.join([str(self.omnetpp / "bin"), os.environ.get("PATH", os.defpath)])
        return {**os.environ, "PATH": path, "INET_ROOT": str(self.inet)}


def settings_file() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(folder) / "sattcp" / "config.ini"


def _setting(name: str) -> Found | None:
    file = settings_file()
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read(file, encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise SattcpError(f"cannot read {file}: {cause}. `sattcp configure` rewrites it") from error
    value = parser.get("paths", name, fallback="").strip("\"'")
    return Found(Path(value).expanduser(), str(file)) if value else None


def save_settings(installation: Installation) -> Path:
    parser = configparser.ConfigParser(interpolation=None)
    parser["paths"] = {"omnetpp": str(installation.omnetpp), "inet": str(installation.inet)}
    file = settings_file()
    outputs.set_aside([file.resolve()])
    with outputs.writing(file.resolve()) as draft, draft.open("w", encoding="utf-8") as stream:
        parser.write(stream)
    return file


def locate_omnetpp() -> Found:
    if program := shutil.which("opp_run"):
        return Found(Path(program).resolve().parents[1], "opp_run on the PATH")
    if found := _setting("omnetpp"):
        return found
    raise NotInstalledError(
        f"OMNeT++ {OMNETPP_VERSION} was not found: put opp_run on the PATH {_HOW_TO_SET} it"
    )


def locate_inet() -> Found:
    if root := os.environ.get("INET_ROOT"):
        return Found(Path(root).resolve(), "INET_ROOT")
    if found := _setting("inet"):
        return found
    raise NotInstalledError(f"INET {INET_VERSION} was not found: set INET_ROOT {_HOW_TO_SET} it")


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""


def check_omnetpp(found: Found) -> None:
    where = f"{found.root} (from {found.origin})"
    match = re.search(r"(\d+\.\d+)(\.\d+)?(\S*)", _text(found.root / "Version"))
    if not match:
        raise SattcpError(f"{where} is not an OMNeT++ folder: it has no Version file")
    version = f"{match[1]}{match[2] or '.0'}{match[3]}"
    if version != OMNETPP_VERSION:
        raise SattcpError(f"{where} is OMNeT++ {version}, but sattcp needs {OMNETPP_VERSION}")
    if not (found.root / "bin" / "opp_run").is_file():
        raise SattcpError(f"OMNeT++ in {where} has not been built: it has no bin/opp_run")


def check_inet(found: Found) -> None:
    where = f"{found.root} (from {found.origin})"
    source = found.root / "src"
    definitions = _text(source / "inet" / "common" / "INETDefs.h")
    release = re.search(r"define\s+INET_VERSION\s+0x(\w\w)(\w\w)", definitions)
    if not release:
        raise SattcpError(f"{where} is not an INET folder: it has no src/inet/common/INETDefs.h")
    patch = re.search(r"define\s+INET_PATCH_LEVEL\s+0x(\w+)", definitions)
    numbers = [release[1], release[2], patch[1] if patch else "0"]
    version = ".".join(str(int(number, 16)) for number in numbers)
    if version != INET_VERSION:
        raise SattcpError(f"{where} is INET {version}, but sattcp needs {INET_VERSION}")
    if not any(source.glob("libINET.*")):
        raise SattcpError(f"INET in {where} has not been built in release mode")
    features = _text(source / "inet" / "features.h").split()
    if missing := [name for name in INET_FEATURES if f"INET_WITH_{name}" not in features]:
        raise SattcpError(f"INET in {where} was built without {', '.join(missing)}")


def find() -> Installation:
    """The installation to use. The environment wins over the settings file."""
    omnetpp = locate_omnetpp()
    check_omnetpp(omnetpp)
    inet = locate_inet()
    check_inet(inet)
    return Installation(omnetpp.root, inet.root)


def exists() -> bool:
    """False if either is not found. A wrong version raises: that is a fault to mend."""
    try:
        find()
    except NotInstalledError:
        return False
    return True


def maker_note(simulator: str) -> str:
    """What made a result, for its reader."""
    versions = f"OMNeT++ {OMNETPP_VERSION} with INET {INET_VERSION}"
    return f"Simulated by {'the embedded runner' if simulator == EMBEDDED else versions}."


def python_for_scave() -> str:
    """An interpreter that can load omnetpp.scave, whose native module fits one Python version."""
    try:
        root = locate_omnetpp().root
    except SattcpError:
        return sys.executable
    for module in (root / "python" / "omnetpp" / "scave").glob("scave_bindings.cpython-3*"):
        minor = module.name.split("-")[1][1:]
        own = root / ".venv" / "bin" / f"python3.{minor}"
        if minor != str(sys.version_info.minor):
            return str(own) if own.exists() else shutil.which(own.name) or sys.executable
    return sys.executable
