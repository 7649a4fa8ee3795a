"""Which figures a study has: those of the figures.toml beside its ini file, or default ones."""

import re
import sys
from dataclasses import dataclass, field
from typing import Literal, get_args

import pandas as pd

from sattcp import tidy, variants
from sattcp.errors import SattcpError
from sattcp.studies import Study

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_MOST_FIGURES = 6
Kind = Literal["values", "improvement", "flows", "series", "scatter"]


@dataclass(frozen=True)
class FigureSpec:
    """One figure. docs/extending.md describes the fields."""

    metric: str
    kind: Kind = "values"
    x: str = "variant"
    hue: str = "variant"
    panels: str | None = None
    log: str = ""
    where: dict[str, str | float] = field(default_factory=dict)
    baseline: dict[str, str] = field(default_factory=dict)
    shared_y: bool = True

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise ValueError(f"kind is {self.kind!r}, not one of {', '.join(get_args(Kind))}")
        if self.log not in ("", "x", "y", "xy"):
            raise ValueError(f"log is {self.log!r}, not x, y or xy")

    @property
    def name(self) -> str:
        kind = [] if self.kind == "values" else [self.kind]
        fixed = [str(value) for name, value in self.where.items() if name != "seed"]
        return re.sub(r"[^\w.-]+", "_", "-".join([self.metric, *kind, *fixed]))


def for_study(study: Study, table: pd.DataFrame) -> list[FigureSpec]:
    file = study.ini.with_name("figures.toml")
    try:
        groups = (
            tomllib.loads(file.read_text("utf-8-sig")).get("figures", []) if file.exists() else []
        )
        specs = [
            FigureSpec(
                metric, **{k: v for k, v in group.items() if k not in ("studies", "metrics")}
            )
            for group in groups
            if study.name in group["studies"]
            for metric in group["metrics"]
        ]
    except KeyError as error:
        raise SattcpError(f"{file}: a [[figures]] entry has no {error}") from error
    except (ValueError, TypeError) as error:
        raise SattcpError(f"{file}: {error}") from error
    return specs or _defaults(table)


def _defaults(table: pd.DataFrame) -> list[FigureSpec]:
    runs = tidy.whole_runs(table)
    varied = [name for name in tidy.conditions(runs) if runs[name].nunique() > 1]
    hue = "variant" if "variant" in runs else varied[0] if varied else "study"
    others = [name for name in varied if name != hue]
    others.sort(key=lambda name: not pd.api.types.is_numeric_dtype(runs[name]))
    x, panels = [*others, hue][0], next(iter(others[1:]), None)
    times = [name for name in ("download_time", "page_time") if name in set(runs["metric"])]
    metered = "finished" in set(runs["metric"])
    shown = [*times, "goodput"] if metered else runs["metric"].unique().tolist()[:_MOST_FIGURES]
    specs = [FigureSpec(name, "values", x, hue, panels) for name in shown]
    present = set(runs[hue])
    if any({name, base} <= present for name, base in variants.baselines().items()):
        specs.append(FigureSpec(specs[0].metric, "improvement", x, hue, panels))
    series = ("goodput", "cwnd", "queue_length")
    return specs + [FigureSpec(name, "series", "time", hue, [*others, None][0]) for name in series]
