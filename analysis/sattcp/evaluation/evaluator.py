"""Runs the trials as one question, and reads the runs."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sattcp.campaign import answers, failures
from sattcp.campaign.effort import Effort
from sattcp.catalog import options
from sattcp.catalog.own_models import OwnModels
from sattcp.errors import unknown
from sattcp.evaluation import alone, loaded, peers, real, shared
from sattcp.evaluation.cases import Case, Check, Run, Trial, Values
from sattcp.evaluation.links import Link
from sattcp.measures import intervals, percentiles
from sattcp.measures.intervals import Estimate
from sattcp.scenario.question import Point, Question
from sattcp.scenario.scenario import Scenario
from sattcp.toolchain import installation

TRIALS = {trial.name: trial for trial in (*alone.TRIALS, *loaded.TRIALS, *shared.TRIALS)}
TRIALS |= {trial.name: trial for trial in real.TRIALS}
STUDY = "evaluate"


@dataclass(frozen=True)
class Brief:
    senders: Sequence[str]  # the first is on trial
    trials: Sequence[Trial]
    links: Sequence[Link]
    settings: Mapping[str, str] = field(default_factory=dict)
    own: OwnModels = field(default_factory=OwnModels)
    hosts: str = peers.HOSTS  # of every sender, rival and receiver
    packets: int = peers.PACKETS


@dataclass(frozen=True)
class Reading:
    trial: Trial
    check: Check
    link: Link | None
    setting: str
    sender: str
    estimate: Estimate  # over the seeds
    commands: Sequence[str] = ()  # of the runs behind its worst seed, the sender's own first

    @property
    def value(self) -> float:
        """NaN if a run did not give what the check reads."""
        return self.estimate.mean

    @property
    def place(self) -> str:
        return f"{self.link}; {self.setting}" if self.link else self.setting

    @property
    def shortfall(self) -> float:
        return self.check.shortfall(self.value)

    @property
    def is_met(self) -> bool:
        return self.shortfall <= 1

    @property
    def text(self) -> str:
        return self.check.text(self.value)

    @property
    def margin(self) -> str:
        """Half the 95% interval, where the seeds differ."""
        half = self.estimate.ci_high - self.value
        is_shown = half > 0 and self.check.text(half) != self.check.text(0)
        return f"± {self.check.text(half)}" if is_shown else ""


@dataclass(frozen=True)
class Evaluation:
    senders: list[str]  # the first is on trial
    readings: list[Reading]
    runs: int
    source: str
    brief: Brief
    seeds: int
    seed: int | None = None  # if that alone was asked for
    law_faults: Sequence[str] = ()

    def by_check(self, sender: str) -> dict[tuple[Trial, Check], list[Reading]]:
        """The worst first: of the checks, and of each one's readings."""
        groups = defaultdict(list)
        for reading in sorted(self.readings, key=lambda each: -each.shortfall):
            if reading.sender == sender:
                groups[reading.trial, reading.check].append(reading)
        return groups


def trials_named(names: Sequence[str]) -> list[Trial]:
    """All, without names."""
    wanted = [name.strip().lower() for text in names for name in text.split(",")]
    for name in wanted:
        if name not in TRIALS:
            raise unknown("trial", name, TRIALS)
    return [trial for name, trial in TRIALS.items() if name in wanted or not wanted]


def evaluate(
    brief: Brief, effort: Effort, results: Path | None = None, command: str = ""
) -> Evaluation:
    """A reading is the mean over the effort's seeds."""
    chosen = list(dict.fromkeys(_on_common_hosts(each, brief, effort) for each in brief.senders))
    cases = [(sender, *each) for sender in chosen for each in _cases(sender, brief)]
    runs = {run.key: run for *_, case in cases for run in case.runs}
    points = {key: _point(run, brief) for key, run in runs.items()}
    question = Question(list(points.values()), (), brief.own)
    trials = {run.key: trial.name for _, trial, _, case in cases for run in case.runs}
    laws = brief.own.law_names()

    def kin(point: Point) -> list[Hashable]:
        """All the runs with its laws, and those of its trial."""
        run = runs[str(point.labels["case"])]
        senders = (run.sender, run.flags.get("against", ""))
        own = frozenset(laws & {re.split("[+:]", each)[0] for each in senders})
        return [own, (own, trials[run.key])]

    with answers.answered(question, effort, results, STUDY, command=command, kin=kin) as answer:
        faults = answer.law_faults()
        if not answer.outcome.done:
            raise failures.as_error(faults)
        seeds = _values(answer)
    readings = []
    for sender, trial, link, case in cases:
        for check, values in _by_seed(case, [seeds[run.key] for run in case.runs]).items():
            worst = (effort.seed or 0) + values.index(max(values, key=check.shortfall))
            again = [answer.command(points[run.key], worst) for run in case.runs]
            estimate = intervals.estimate(values)
            readings.append(Reading(trial, check, link, case.setting, sender, estimate, again))
    source = installation.maker_note(answer.simulator.origin)
    if faults:
        source += (
            f" A law failed, so {len(answer.outcome.failed):,} more have no result: {faults[0]}"
        )
    most = max(map(len, seeds.values()))
    count = len(answer.outcome.done)
    return Evaluation(chosen, readings, count, source, brief, most, effort.seed, faults)


def _values(answer: answers.Answer) -> dict[str, list[Values]]:
    """By run and then by seed. A run that failed has none, so what reads it has no result."""
    by_run = answer.whole_runs().pivot(index=["case", "seed"], columns="metric", values="value")
    tails = [name for name in by_run if percentiles.parts(str(name))]
    by_run[tails] = by_run[tails].groupby("case").ffill()  # a pooled one stands at the first seed
    rows = dict(zip(by_run.index, by_run.to_dict("records"), strict=True))
    for job in answer.outcome.failed:
        rows[answer.point_of(job).labels["case"], job.run.seed] = {}
    seeds: dict[str, list[Values]] = defaultdict(list)
    for (key, _), row in sorted(rows.items()):
        seeds[key].append(defaultdict(lambda: math.nan, {str(k): v for k, v in row.items()}))
    return seeds


def _on_common_hosts(text: str, brief: Brief, effort: Effort) -> str:
    """A sender with hosts of its own would be judged by those, and not by its law."""
    sender = options.of_tcp_alone(text)
    own = options.hosts_of(sender)
    if own and own != brief.hosts:
        effort.say(
            f"{sender} runs on {brief.hosts} hosts, as every sender here does; "
            f"--hosts {own} changes them for all"
        )
    return "+".join(part for part in sender.split("+") if part != own)


def _cases(sender: str, brief: Brief) -> Iterator[tuple[Trial, Link | None, Case]]:
    for trial in brief.trials:
        if trial.cases:
            length = trial.length
            drawn = (each.slowed(length, brief.packets) if length else each for each in brief.links)
            for link in dict.fromkeys([*drawn, *trial.more_links]):
                yield from ((trial, link, case) for case in trial.cases(sender, link))
        if trial.own_cases:
            yield from ((trial, None, case) for case in trial.own_cases(sender))


def _point(run: Run, brief: Brief) -> Point:
    settings = {**brief.settings, **run.flags.get("settings", {})}
    flags = {**run.flags, "hosts": brief.hosts, "settings": settings}
    return Point(options.normalized(run.sender), {"case": run.key}, Scenario(**flags), {})


def _by_seed(case: Case, runs: Sequence[Sequence[Values]]) -> dict[Check, list[float]]:
    """A run that drew no random number stands for every seed."""
    seeds = range(max(map(len, runs)))
    each = [case.read(*(run[seed % len(run)] for run in runs)) for seed in seeds]
    return {check: [one[check] for one in each] for check in each[0]}
