"""Each study against its stored results."""

import random

import pandas as pd
import pytest
from sattcp.model import studies
from sattcp.results import bundled, tidy
from sattcp.toolchain.runs import SCALAR_FILE, Setup

STUDIES = studies.all_studies()
ADDED_SINCE_0_1 = [
    "spurious_timeouts",
    "mean_rtt",
    "max_rtt",
    "uplink_queue_drops",
    "uplink_queueing_delay",
    "max_uplink_queueing_delay",
]


def runs_of(simulator, name):
    return simulator.list_runs(Setup(STUDIES[name].ini, name))


@pytest.mark.parametrize("name", list(STUDIES))
def test_stored_results_are_complete_and_current(simulator, tmp_path, name):
    """If this fails after a deliberate change to the model, run `make reference`."""
    stored = bundled.load(name)
    runs = runs_of(simulator, name)
    assert len(runs) == (tidy.whole_runs(stored)["metric"] == "finished").sum()

    simulator.execute(random.Random(name).choice(runs), tmp_path)
    fresh = tidy.read_scalars([tmp_path / SCALAR_FILE])
    fresh = fresh.astype(stored.dtypes[fresh.columns].to_dict())
    both = fresh.merge(stored, on=[name for name in fresh if name != "value"], how="left")
    if "simulator" not in bundled.provenance(name):  # stored by release 0.1
        both = both[~both["metric"].isin(ADDED_SINCE_0_1)]
    pd.testing.assert_series_equal(both["value_x"], both["value_y"], check_names=False, rtol=1e-6)


@pytest.mark.parametrize("name", list(STUDIES))
def test_study_repeats_exactly_the_points_that_are_random(name):
    runs = tidy.whole_runs(bundled.load(name))
    draws = runs[runs["metric"] == "random_draws"].groupby(["study", *tidy.conditions(runs)])
    assert ((draws["value"].max() > 0) == (draws["seed"].nunique() > 1)).all()
