"""The words and notes that go with a table."""

import pandas as pd
import pytest
import sattcp
from sattcp.analysis import findings, tables
from support import tidy_table


def test_finding_names_the_best_its_lead_and_its_significance():
    table = tidy_table({"sack": [100, 200, 400], "cubic": [74, 150, 304], "bbr": [500, 500, 500]})
    [text] = findings.of(table)
    assert text.startswith("CUBIC is best: its download time is 176.0 s, against 233.3 s for SACK")
    # Gains of 26, 25 and 24%, and Student's t of 4.303.
    assert "25% less. That is significant (95% interval 22.5% to 27.5%, 3 paired seeds)" in text


def test_lead_within_the_noise_is_not_called_best():
    [text] = findings.of(tidy_table({"sack": [100, 100, 100], "cubic": [80, 115, 100]}))
    assert "CUBIC leads" in text and "not significant" in text


def test_variant_that_often_gives_up_does_not_win_by_its_lucky_runs():
    [text] = findings.of(tidy_table({"sack": [100, 100], "cubic": [10, None]}))
    assert text == "SACK is best: it finished 100% of its runs, against 50% for CUBIC."


def test_points_with_different_loads_are_judged_by_what_all_have():
    rates = tidy_table({"sack": [1e6], "cubic": [2e6]}, "goodput", "bit/s")
    pages = tidy_table({"sack": [1], "cubic": [2]}, "page_time")
    table = pd.concat([rates.assign(web=0), rates.assign(web=1), pages.assign(web=1)])
    assert (
        findings.of(table.drop_duplicates())[0]
        == "By goodput, none is clearly best at 2 of 2 points."
    )
    assert findings.of(tidy_table({"sack": [None]})) == ["No run delivered anything."]


def test_note_gives_the_range_of_seeds_and_says_when_they_are_too_few():
    notes = tables.notes(tidy_table({"sack": [100] * 10, "cubic": [1] * 13 + [1000]}))
    assert "Means over 10 to 14 seeds" in notes
    assert "Too few seeds, as an interval is wider than its mean, for: Download time." in notes
    assert "Too few" not in tables.notes(tidy_table({"sack": [100, 101, 102]}))


def test_run_that_drew_nothing_pairs_with_every_seed():
    table = sattcp.load("shootout")
    clean = table.query("per == 0 and metric == 'goodput' and flow.isna()")
    means = clean.groupby("variant")["value"].mean()
    gains = sattcp.compare(table, "sack").query("per == 0 and metric == 'goodput'")
    gains = gains.set_index("variant")
    assert gains.loc["bbr", "mean"] == pytest.approx(100 * (means["bbr"] / means["sack"] - 1))
    assert gains.loc[["bbr", "cubic"], "n"].tolist() == [10, 1]
    reverse = sattcp.compare(table, "bbr").query("per == 0 and metric == 'goodput'")
    assert set(reverse["n"]) == {10}


def test_lone_run_that_is_random_pairs_only_with_its_own_seed():
    times = {"sack": [100], "cubic": [50, 1, 1]}
    table = pd.concat(
        [tidy_table(times), tidy_table(times, "random_draws", "count")]
    ).drop_duplicates()
    row = sattcp.compare(table, "sack").query("metric == 'download_time'").iloc[0]
    assert (row["mean"], row["n"]) == (50, 1)


def test_label_reaches_a_csv_file_as_text(tmp_path):
    frame = pd.DataFrame({"label": ["=1+1", "@x", "-a", "-5", "a=b"], "mean": -1.5})
    tables.write_csv(frame, tmp_path / "summary.csv")
    assert (tmp_path / "summary.csv").read_text().split()[1:] == [
        f"{label},-1.5" for label in ("'=1+1", "'@x", "'-a", "-5", "a=b")
    ]
