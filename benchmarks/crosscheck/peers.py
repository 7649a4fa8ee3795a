"""Runs one path in ns-2 or ns-3, from Debian's packages ns2 and libns3-dev."""

import hashlib
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sattcp import project

HERE = Path(__file__).resolve().parent
FOLDER = project.OUT / "crosscheck"
NS3_MODULES = ("core", "network", "internet", "point-to-point", "applications", "traffic-control")
_PATIENCE = 600


@dataclass(frozen=True)
class Peer:
    command: tuple[str, ...]
    source: Path

    def goodput(self, arguments: list[str]) -> float | None:
        """In bit/s, or None if the peer crashed or hung. Its answers are kept in FOLDER."""
        key = hashlib.sha256(self.source.read_bytes() + " ".join(arguments).encode())
        kept = FOLDER / key.hexdigest()[:24]
        if not kept.exists():
            try:
                done = subprocess.run(
                    [*self.command, *arguments], capture_output=True, text=True, timeout=_PATIENCE
                )
            except subprocess.TimeoutExpired:
                return None
            if not (match := re.search(r"^goodput (\S+)$", done.stdout, re.M)):
                return None
            kept.write_text(match[1])
        return float(kept.read_text())


def ns2() -> Peer | None:
    script = HERE / "path.tcl"
    return Peer(("ns", str(script)), script) if shutil.which("ns") else None


def ns3() -> Peer | None:
    source, program = HERE / "Path.cc", FOLDER / "ns3-path"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        if not has_ns3():
            return None
        libraries = [f"-lns3-{module}" for module in NS3_MODULES]
        subprocess.run(["c++", "-std=c++17", "-O2", source, "-o", program, *libraries], check=True)
    return Peer((str(program),), source)


def has_ns3() -> bool:
    probe = "#if !__has_include(<ns3/core-module.h>)\n#error\n#endif\n"
    done = subprocess.run(["c++", "-E", "-xc++", "-"], input=probe, capture_output=True, text=True)
    return done.returncode == 0
