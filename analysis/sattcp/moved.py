"""Keeps the module names of release 0.1, whose package was one folder, importable."""

import importlib
import importlib.machinery
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

_SAME_NAME = {
    "toolchain": "doctor scave",
    "model": "fairness metrics options scenario spreadsheet studies trace units variants",
    "results": "store study_results tidy",
    "campaign": "jobs plan precision runner slurm",
    "analysis": "stats tables",
    "papers": "checks published scorecard verdicts",
    "figures": "plots",
}
_PLACES = {name: f"{layer}.{name}" for layer, names in _SAME_NAME.items() for name in names.split()}
_PLACES |= {
    "cli_campaign": "cli.campaigns",
    "cli_compare": "cli.comparison",
    "cli_types": "cli.types",
    "figure_data": "figures.selection",
    "figure_marks": "figures.marks",
    "figure_specs": "figures.specs",
    "simulator": "toolchain.opp_run",
}


class Finder:
    """For sys.meta_path. An old name gives the very module that the new one does."""

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        package, _dot, module = name.partition(".")
        if package != "sattcp" or module not in _PLACES:
            return None
        return importlib.machinery.ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, _: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        place = _PLACES[module.__name__.partition(".")[2]]
        sys.modules[module.__name__] = importlib.import_module(f"sattcp.{place}")


def names_of(module: str) -> Callable[[str], Any]:
    """A __getattr__ for a module or package whose own names are now in `module`."""
    package = module.rpartition(".")[0]

    def look_up(name: str) -> Any:
        # `from package import submodule` asks here first, and must not load the other module.
        folders = sys.modules[package].__path__
        if name.startswith("_") or importlib.machinery.PathFinder.find_spec(name, folders):
            raise AttributeError(name)
        return getattr(importlib.import_module(module), name)

    return look_up
