"""Runs the trials as one question, and reads the runs."""

import functools
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sattcp.campaign import answers
from sattcp.campaign.effort import Effort
from sattcp.catalog import options
from sattcp.catalog.own_models import OwnModels
from sattcp.errors import SattcpError, unknown
from sattcp.evaluation import alone, loaded, measured, peers, real, seeds, shared
from sattcp.evaluation.cases import Case, Check, Run, Trial, Values
from sattcp.evaluation.contests import Flags
from sattcp.evaluation.links import Link
from sattcp.measures import percentiles
from sattcp.measures.intervals import Estimate
from sattcp.scenario.question import Point, Question
from sattcp.scenario.scenario import Scenario
from sattcp.toolchain import installation

TRIALS = {trial.name: trial for part in (alone, loaded, shared, real) for trial in part.TRIALS}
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


def trials_named(names: Sequence[str], traces: Mapping[str, Flags] | None = None) -> list[Trial]:
    """All, without names. Traces, as measured.link() gives them, are always run."""
    wanted = [name.strip().lower() for text in names for name in text.split(",")]
    for name in wanted:
        if name not in (known := [*TRIALS, measured.NAME]):
            raise unknown("trial", name, known)
    if measured.NAME in wanted and not traces:
        raise SattcpError(f"the trial {measured.NAME} needs a --trace")
    chosen = [trial for name, trial in TRIALS.items() if name in wanted or not wanted]
    return [*chosen, measured.trial(traces)] if traces else chosen


def evaluate(
    brief: Brief, effort: Effort, results: Path | None = None, command: str = ""
) -> Evaluation:
    """A reading is taken from the means over the effort's seeds."""
    chosen = list(dict.fromkeys(_on_common_hosts(each, brief, effort) for each in brief.senders))
    cases = [(sender, *each) for sender in chosen for each in _cases(sender, brief)]
    if not any(sender == chosen[0] for sender, *_ in cases):
        raise SattcpError(f"{chosen[0]} cannot run over QUIC, so no case is left")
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
        values = _values(answer)
    command_of = functools.cache(lambda key, seed: answer.command(points[key], seed))
    readings = []
    for sender, trial, link, case in cases:
        keys = [run.key for run in case.runs]
        for check, (estimate, worst) in seeds.read(case, [values[key] for key in keys]).items():
            again = [command_of(key, (effort.seed or 0) + worst) for key in keys]
            readings.append(Reading(trial, check, link, case.setting, sender, estimate, again))
    source = installation.maker_note(answer.simulator.origin)
    if faults:
        source += (
            f" A law failed, so {len(answer.outcome.failed):,} more have no result: {faults[0]}"
        )
    most = max(map(len, values.values()))
    count = len(answer.outcome.done)
    return Evaluation(chosen, readings, count, source, brief, most, effort.seed, faults)


def _values(answer: answers.Answer) -> dict[str, list[Values]]:
    """By run and then by seed. A run that failed has none, so what reads it has no result."""
    rows: dict[tuple[str, int], Values] = {
        (str(answer.point_of(job).labels["case"]), job.run.seed): {}
        for job in answer.outcome.failed
    }
    if answer.outcome.done:
        table = answer.whole_runs().pivot(index=["case", "seed"], columns="metric", values="value")
        tails = list(filter(percentiles.parts, map(str, table)))
        table[tails] = table[tails].groupby("case").ffill()  # if pooled, it is the first seed's
        for key, row in zip(table.index, table.to_dict("records"), strict=True):
            rows[key] = {str(metric): value for metric, value in row.items()}
    by_run = defaultdict(list)
    for key, seed in sorted(rows):
        by_run[key].append(rows[key, seed])
    return by_run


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
