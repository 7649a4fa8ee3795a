"""What release 0.1 wrote.

The files in release-0.1/ come from it. Only the paths and the host name in its runs were taken out,
and the checksums renewed.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import sattcp
from sattcp.results import store
from support import command

RELEASE = Path(__file__).with_name("release-0.1")


@pytest.fixture
def results(tmp_path):
    """Of a user's ini file whose study was called demo, with time series."""
    return shutil.copytree(RELEASE / "runs", tmp_path / "results")


def test_record_of_format_1_gains_its_facts(results):
    facts = {
        file.stem: (record.finished, record.is_random, record.has_series)
        for file, record in store.records(results / "demo").items()
    }
    assert facts == {
        "per=0,seed=0": (True, False, True),
        "per=0.05,seed=0": (True, True, True),
        "per=0.05,seed=1": (True, True, True),
        "per=1,seed=0": (False, True, True),
        "per=1,seed=1": (False, True, True),
    }


@pytest.mark.filterwarnings("ignore:.*Another build")
def test_results_open_whole(omnetpp, results):
    for name, table in (
        ("table", sattcp.load(results / "demo")),
        ("series", sattcp.load(results / "demo", series=True)),
    ):
        released = pd.read_csv(RELEASE / f"{name}.csv", dtype={"flow": "Int64"})
        pd.testing.assert_frame_equal(table.drop(columns="study"), released.drop(columns="study"))


def test_folder_that_a_users_study_took_is_kept_apart_from_ours(omnetpp, results):
    before = sorted((results / "demo").glob("*.sca"))
    refused = command("run", "demo", "--results", results)
    assert "holds a study of your own" in refused.stderr
    assert sorted((results / "demo").glob("*.sca")) == before
