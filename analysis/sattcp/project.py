"""Where the project's own files are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src"
NED = ROOT / "ned"
INI = ROOT / "ini"
SIMULATIONS = ROOT / "simulations"
OUT = ROOT / "out"
RESULTS = ROOT / "results"
REFERENCE = ROOT / "analysis" / "reference"
PUBLISHED = ROOT / "analysis" / "published"
