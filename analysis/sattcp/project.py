"""Where the project's own files are: in a checkout, or inside an installed package."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = (_PACKAGE.parents[1] / "ned" / "tcp" / "SatTcp.ned").exists()

ROOT = _PACKAGE.parents[1] if IN_CHECKOUT else _PACKAGE / "_project"
SOURCE = ROOT / "src"
NED = ROOT / "ned"
INI = ROOT / "ini"
SIMULATIONS = ROOT / "simulations"
REFERENCE = ROOT / "analysis" / "reference"
PUBLISHED = ROOT / "analysis" / "published"

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sattcp"
OUT = ROOT / "out" if IN_CHECKOUT else _CACHE
RESULTS = ROOT / "results" if IN_CHECKOUT else Path("results")
