"""Which figures a study has: those in the figures.toml beside its ini file, or the defaults."""

import sys
from pathlib import Path

import msgspec
import pandas as pd

from sattcp.catalog.studies import Study
from sattcp.errors import SattcpError
from sattcp.figures import defaults
from sattcp.figures.specs import FigureSpec

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_FILE = "figures.toml"


def _file_of(study: Study) -> Path | None:
    """In any case of letters, as a file system that ignores them would find it."""
    beside = sorted(study.ini.parent.glob("*"), reverse=True) if study.ini.name else []
    return next((file for file in beside if file.name.lower() == _FILE), None)


def specs_of(
    study: Study, table: pd.DataFrame, series: pd.DataFrame | None = None
) -> list[FigureSpec]:
    """Those of its figures.toml, or else the ones that fit its table."""
    file = _file_of(study)
    specs: list[FigureSpec] = []
    try:
        content = tomllib.loads(file.read_text("utf-8-sig")) if file and file.is_file() else {}
        for group in content.get("figures", []):
            if study.name in group["studies"] or (
                study.config and study.config in group["studies"]
            ):
                fields = {k: v for k, v in group.items() if k not in ("studies", "metrics")}
                specs += (FigureSpec(metric, **fields) for metric in group["metrics"])
                msgspec.convert({**fields, "metric": ""}, FigureSpec)  # checks the types
    except KeyError as error:
        raise SattcpError(f"{file}: a [[figures]] entry has no {error}") from error
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise SattcpError(f"{file}: {error}") from error
    return specs or defaults.for_table(table, series)
