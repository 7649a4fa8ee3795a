"""Each study against its stored results."""

import random

import pandas as pd
import pytest
from sattcp.catalog import studies
from sattcp.measures import percentiles
from sattcp.results import bundled, tidy
from sattcp.toolchain.runs import SCALAR_FILE, Setup

STUDIES = studies.all_studies()
# A study that was stored before these were measured need not be run again for them.
ADDED_LATER = [
    "uplink_throughput",
    "send_buffer_limited",
    "receive_window_limited",
    "application_limited",
]


def needed_runs(simulator, name, stored):
    """Every seed of a point that draws random numbers, and the first of any other."""
    runs = simulator.list_runs(Setup(STUDIES[name].ini, name))
    draws = tidy.whole_runs(stored).query("metric == 'random_draws' and seed == 0")["value"]
    is_random = dict(zip(dict.fromkeys(run.variables for run in runs), draws > 0, strict=True))
    return [run for run in runs if run.seed == 0 or is_random[run.variables]]


@pytest.mark.parametrize("name", list(STUDIES))
def test_stored_results_are_complete_and_current(simulator, tmp_path, name):
    """If this fails after a deliberate change to the model, run `make reference`."""
    stored = bundled.load(name)
    runs = needed_runs(simulator, name, stored)
    assert len(runs) == (tidy.whole_runs(stored)["metric"] == "finished").sum()

    simulator.execute(random.Random(name).choice(runs), tmp_path)
    fresh = tidy.read_scalars([tmp_path / SCALAR_FILE])
    fresh = fresh.astype(stored.dtypes[fresh.columns].to_dict())
    both = fresh.merge(stored, on=[name for name in fresh if name != "value"], how="left")
    both = both[both["metric"].map(percentiles.parts).isna()]  # those of a point may pool its seeds
    both = both[~both["metric"].isin(set(ADDED_LATER) - set(stored["metric"]))]
    pd.testing.assert_series_equal(both["value_x"], both["value_y"], check_names=False, rtol=1e-6)


@pytest.mark.parametrize("name", list(STUDIES))
def test_study_repeats_exactly_the_points_that_are_random(name):
    runs = tidy.whole_runs(bundled.load(name))
    draws = runs[runs["metric"] == "random_draws"].groupby(["study", *tidy.conditions(runs)])
    assert ((draws["value"].max() > 0) == (draws["seed"].nunique() > 1)).all()
