"""An evaluation as a page, as text and as CSV."""

import base64
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from sattcp.analysis import tables
from sattcp.evaluation import standings
from sattcp.evaluation.cases import Check, Trial
from sattcp.evaluation.evaluator import TRIALS, Evaluation, Reading
from sattcp.evaluation.standings import Lag
from sattcp.figures import screen, trial_plot
from sattcp.report import sections

_RATIO = (
    "Each sender's worst ratio to the best other of cubic, bbr and bbr3. "
    "2× is half the goodput, or twice the time; under 1× it always leads. Among several long "
    "flows it is of their fairness or of what the rival keeps, beside the other senders here."
)
_NO_MISS = "misses no bound."
_HOSTS = {
    "linux": "Linux 6.12 as it ships",
    "tuned": "Linux 6.12 with large socket buffers",
    "rfc": "each as its paper or RFC has it",
}


class _Miss(NamedTuple):
    worst: Reading
    missed: int
    cases: int


class _Part(NamedTuple):
    trial: Trial
    png: str  # in base64
    checks: list[Check]
    rows: dict[str, dict[tuple[Check, str], Reading]]  # by place, and then by check and sender


def _misses(evaluation: Evaluation) -> list[_Miss]:
    """Of the sender on trial: one for each check of each trial, the worst first."""
    return [
        _Miss(own[0], sum(not each.is_met for each in own), len(own))
        for own in evaluation.by_check(evaluation.senders[0]).values()
        if not own[0].is_met
    ]


def _conditions(evaluation: Evaluation) -> str:
    brief = evaluation.brief
    settings = ", ".join(f"{key}={value}" for key, value in brief.settings.items())
    seeds = f"the means of {evaluation.seeds} seeds" if evaluation.seeds > 1 else "one run"
    seeds += "" if evaluation.seed is None else f", with seed {evaluation.seed}"
    drawn = f"The drawn links: {'; '.join(map(str, brief.links))}. "
    if any(each.length for each in brief.trials):
        ran = dict.fromkeys(each.link for each in evaluation.readings if each.link)
        named = {*brief.links, *(link for trial in brief.trials for link in trial.more_links)}
        slowed = "; ".join(str(each) for each in ran if each not in named)
        drawn += f"Each is slowed where a run would carry over {brief.packets:,} packets"
        drawn += f", which gave {slowed}. " if slowed else ". "
    return (
        f"Every sender and rival runs on {brief.hosts} hosts ({_HOSTS[brief.hosts]})"
        f"{f', with {settings}' if settings else ''}. "
        f"{drawn if any(each.cases for each in brief.trials) else ''}A reading is from {seeds}."
    )


def _finding(evaluation: Evaluation, lags: dict[Trial, dict[str, Lag]]) -> str:
    """Only of the cases without a rival, in which to be behind is no courtesy."""
    alone = [lag for row in lags.values() for lag in row.values()]
    alone = [lag for lag in alone if lag.reading.check.ranks == "as it is"]
    worst = {lag.reading.sender: lag for lag in sorted(alone, key=lambda lag: lag.ratio)}
    sender, *others = evaluation.senders
    if sender not in worst:
        return f"{sender} {'misses bounds.' if _misses(evaluation) else _NO_MISS}"
    reading = worst[sender].reading
    rest = ", ".join(f"{each} {worst[each].text}" for each in others if each in worst)
    found = f"{sender}'s worst ratio to the best of the others is {worst[sender].text},"
    if not math.isfinite(reading.value):
        found = f"{sender} has no ratio to the best of the others, for want of a result"
    return f"Without a rival, {found} in “{reading.trial.title}” ({reading.place})." + (
        f" The others': {rest}." if rest else ""
    )


def _part(evaluation: Evaluation, trial: Trial) -> _Part:
    own = [each for each in evaluation.readings if each.trial == trial]
    rows: dict[str, dict[tuple[Check, str], Reading]] = defaultdict(dict)
    for each in sorted(own, key=lambda r: (r.sender != evaluation.senders[0], -r.shortfall)):
        rows[each.place][each.check, each.sender] = each
    png = screen.as_png(trial_plot.draw(own, evaluation.senders))
    checks = list(dict.fromkeys(each.check for each in own))
    return _Part(trial, base64.b64encode(png).decode(), checks, rows)


def write(evaluation: Evaluation, command: str, file: Path) -> None:
    trials = dict.fromkeys(each.trial for each in evaluation.readings)
    lags = standings.worst_lags(evaluation.readings)
    sections.render(
        "verdict.html.jinja",
        file,
        evaluation=evaluation,
        conditions=_conditions(evaluation),
        finding=_finding(evaluation, lags),
        ratio_note=_RATIO,
        lags=lags,
        misses=_misses(evaluation),
        parts=[_part(evaluation, trial) for trial in trials],
        skipped=[name for name, trial in TRIALS.items() if trial not in evaluation.brief.trials],
        command=command,
    )


def as_text(evaluation: Evaluation) -> str:
    senders, lags = evaluation.senders, standings.worst_lags(evaluation.readings)
    lines = [_conditions(evaluation), _finding(evaluation, lags)]
    if lags:
        rows = [["Trial", *senders, f"{senders[0]}'s worst case"]]
        for trial, row in lags.items():
            ratios = (row[each].text if each in row else "-" for each in senders)
            place = row[senders[0]].reading.place if senders[0] in row else ""
            rows.append([trial.name, *ratios, place])
        lines += ["", _RATIO, *_aligned(rows)]
    if misses := _misses(evaluation):
        rows = [["Trial", "Check", "Bound", "Missed", "Worst", "Where"]]
        for worst, missed, count in misses:
            what = [worst.trial.name, worst.check.name, worst.check.target]
            rows.append([*what, f"{missed}/{count}", f"{worst.text} {worst.margin}", worst.place])
        lines += ["", f"The bounds that {senders[0]} misses, the worst first:", *_aligned(rows)]
        lines += ["", "The worst run of each miss:", *_worst_runs(misses)]
    elif not lines[1].endswith(_NO_MISS):
        lines += ["", "No bound is missed."]
    return "\n".join(lines)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _worst_runs(misses: list[_Miss]) -> Iterator[str]:
    """Each command once, under the checks whose worst case it is."""
    checks = defaultdict(list)
    for worst, *_ in misses:
        checks[worst.commands[0]].append(f"  # {worst.trial.name}: {worst.check.name}")
    for command, names in checks.items():
        yield from (*names, f"  {command}")


def as_csv(evaluation: Evaluation) -> str:
    return pd.DataFrame(
        {
            "variant": each.sender,
            "trial": each.trial.name,
            "rate": each.link and each.link.rate,
            "rtt": each.link and each.link.rtt,
            "case": tables.no_formula(each.setting),
            "check": each.check.name,
            "wants": each.check.wants,
            "bound": each.check.bound,
            "value": each.value,
            "met": int(each.is_met),
            "ci_low": each.estimate.ci_low,
            "ci_high": each.estimate.ci_high,
            "seeds": each.estimate.n,
            "hosts": evaluation.brief.hosts,
            "command": each.commands[0],
        }
        for each in evaluation.readings
    ).to_csv(index=False)
