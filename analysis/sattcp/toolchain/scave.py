"""Reads OMNeT++ result files. This is the one module that imports omnetpp.scave."""

import glob
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import pandas as pd

from sattcp.errors import SattcpError
from sattcp.toolchain import installation


def results_module() -> ModuleType:
    """omnetpp.scave.results, which comes with OMNeT++ and is not on PyPI."""
    folder = installation.locate_omnetpp().root / "python"
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        return importlib.import_module("omnetpp.scave.results")
    except ImportError as error:
        version = ".".join(map(str, sys.version_info[:2]))
        raise SattcpError(
            f"Python {version} cannot load omnetpp.scave from {folder} ({error}). It needs the "
            "Python that built OMNeT++: remove .venv and run `make PYTHON=<that python>`"
        ) from error


def read(files: Sequence[Path], items: str) -> pd.DataFrame:
    """scave's table of the `items` that a filter expression selects, with their runs' metadata."""
    patterns = [glob.escape(str(file)) for file in files]
    try:
        table: pd.DataFrame = results_module().read_result_files(patterns, items)
    except RuntimeError as error:
        raise SattcpError(f"cannot read a result file: {error}") from error
    return table
