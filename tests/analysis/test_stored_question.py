"""A question that commit 6b432a5 kept: version 2 of the records, and version 1 of study.json.

It wrote the files in release-6b432a5/, and read the two tables from them. Only the paths and the
host's name were taken out.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import sattcp
from sattcp.results import manifest

RELEASE = Path(__file__).with_name("release-6b432a5")


@pytest.fixture
def results(tmp_path):
    shutil.copytree(RELEASE / "kept", tmp_path / "kept")
    return tmp_path


@pytest.mark.filterwarnings("ignore:.*Another build")
@pytest.mark.parametrize("name", ["table", "series"])
def test_every_value_opens(results, name):
    released = pd.read_csv(RELEASE / f"{name}.csv", dtype={"flow": "Int64"})
    table = sattcp.load(results / "kept", series=name == "series")
    table = table[~table["metric"].str.endswith(("_low", "_high"))]  # percentiles' intervals
    pd.testing.assert_frame_equal(table.reset_index(drop=True), released)


def test_its_plan_opens_and_claims_none_of_todays_defaults(results):
    points = manifest.read(results / "kept").points
    assert [point.seeds for point in points.values()] == 4 * [[0, 1]]
    [line] = manifest.testbed_in(results / "kept")
    assert "not recorded" in line
