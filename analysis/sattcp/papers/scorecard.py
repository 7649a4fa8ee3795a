"""A computed verdict for each published value and claim."""

import dataclasses
import functools

import pandas as pd

from sattcp.errors import SattcpError
from sattcp.measures.intervals import Estimate
from sattcp.papers import checks, claims, controls, published, samples, sentences, verdicts
from sattcp.papers.checks import Outcome
from sattcp.papers.claims import Row
from sattcp.papers.samples import Source
from sattcp.papers.verdicts import Verdict

COLUMNS = ["id", "paper", "where", "study", "statement", "published", "ours", "verdict", "note"]
COLUMNS += ["claim"]
_UNJUDGED = {
    "untested": Verdict.NOT_TESTED,
    "untestable": Verdict.NOT_TESTED,
    "cannot-fail": Verdict.NO_EVIDENCE,
}


class Judge:
    """Holds rows against one set of results."""

    def __init__(self, source: Source) -> None:
        self.source = source = functools.cache(source)
        self._matched = functools.cache(lambda study: published.beside(source(study).table))

    def outcomes(self, row: Row) -> list[Outcome]:
        if row.checks:
            return [checks.outcome(self.source, check, row.stated) for check in row.checks]
        matched = self._matched(row.study)
        if (own := matched[matched["id"] == row.id]).empty:
            raise SattcpError("the results have no value for this point")
        found = own.iloc[0]
        ours = Estimate(found["mean"], found["ci_low"], found["ci_high"], found["n"])
        net = (found["published"] - found["overhead"]) / row.stated.scale
        result = checks.of_value(
            [ours], found["metric"], dataclasses.replace(row.stated, low=net, high=net)
        )
        less = f" The thesis's is {net:,.1f} s without its overhead." if found["overhead"] else ""
        return [result._replace(sentence=result.sentence + less)]

    def is_about_variant(self, row: Row) -> bool:
        """About one that its paper proposes, alone or among others."""
        named = {row.variant}
        for check in row.checks:
            chosen = samples.filter_of(check.at, check.subject)
            named.update(
                chosen.get("variant") or self.source(check.study).table["variant"].unique()
            )
        return bool(named & controls.STAND_INS.keys())


def _sets_apart(own: Outcome, plain: Outcome) -> bool:
    """Whether a check that the variant passes tells it from plain TCP, by more than a hair."""
    if own.trend > plain.trend + verdicts.MARGIN:
        return True
    return not (
        plain.verdict in (Verdict.REPRODUCED, Verdict.INCONCLUSIVE)
        or plain.distance < verdicts.VALUE_FACTOR * own.distance
        or plain.lead > own.lead - verdicts.MARGIN
    )


def _passes_too(control: Judge, row: Row, ours: list[Outcome]) -> bool:
    try:
        plain = control.outcomes(row)
    except controls.NoControlError:
        return False
    return not any(map(_sets_apart, ours, plain))


def _judged(row: Row, judge: Judge, control: Judge) -> tuple[Verdict, str, str, bool]:
    """The verdict, our side, the note, and whether it is about the paper's variant."""
    notes = list(dict.fromkeys(f"{check.note}." for check in row.checks if check.note))
    if row.is_analytic:
        return Verdict.NOT_TESTED, "", "The value of a formula, not of a simulation.", False
    if row.checks and row.checks[0].test in _UNJUDGED:
        return _UNJUDGED[row.checks[0].test], "", notes[0], False
    try:
        outcomes, is_about_variant = judge.outcomes(row), judge.is_about_variant(row)
        verdict = verdicts.worst([each.verdict for each in outcomes])
        deciding = dict.fromkeys(each.sentence for each in outcomes if each.verdict == verdict)
        if (
            is_about_variant
            and verdict == Verdict.REPRODUCED
            and _passes_too(control, row, outcomes)
        ):
            verdict, notes = (
                Verdict.NO_EVIDENCE,
                [*notes, "Plain TCP in the variant's place does about as well."],
            )
    except SattcpError as error:
        return Verdict.NOT_TESTED, "", str(error), False
    return verdict, " ".join(list(deciding)[:3]), " ".join(notes), is_about_variant


def compute(source: Source) -> pd.DataFrame:
    """A row for each row of values.csv and claims.csv. `testable` is false where none could be."""
    judge = Judge(source)
    control = Judge(functools.partial(controls.with_plain_tcp, judge.source))
    rows = []
    for row in claims.rows():
        verdict, ours, note, is_about_variant = _judged(row, judge, control)
        theirs = sentences.stated(row.stated.low, row.stated.high, row.stated.unit)
        is_testable = not (row.is_analytic or any(each.test == "untestable" for each in row.checks))
        about = (row.id, row.paper, row.where, row.study, row.statement)
        rows.append(
            (*about, theirs, ours, verdict.value, note, row.claim, is_testable, is_about_variant)
        )
    return pd.DataFrame(rows, columns=[*COLUMNS, "testable", "about_variant"])


def verdict_of(rows: pd.DataFrame) -> Verdict:
    """Of the rows of one claim. Those about standard TCP cannot earn it for the variant."""
    found = [Verdict(text) for text in rows["verdict"]]
    if missed := [each for each in found if each in verdicts.MISSES]:
        return verdicts.worst(missed)
    deciding = [each for each, is_own in zip(found, rows["about_variant"], strict=True) if is_own]
    return min(deciding or found, key=list(Verdict).index)


def tally(card: pd.DataFrame) -> pd.DataFrame:
    """The number of claims with each verdict, by paper."""
    groups = [rows for _, rows in card.groupby("claim", sort=False)]
    papers = pd.Series([rows["paper"].iloc[0] for rows in groups], name="paper")
    counts = pd.crosstab(papers, pd.Series([verdict_of(rows).value for rows in groups]))
    counts = counts.reindex(columns=[verdict.value for verdict in Verdict], fill_value=0)
    counts.loc["all"] = counts.sum()
    return counts.rename_axis(columns=None).reset_index().rename(columns=str.capitalize)


def tested_share(card: pd.DataFrame) -> float:
    """Of the rows that a simulation can test."""
    return float((card.loc[card["testable"], "verdict"] != Verdict.NOT_TESTED.value).mean())
