"""The arithmetic of `make bench`, on made-up times."""

import pytest
from turns import Result, Run


def result(times, *, delivered=100, segments=10, failure=None):
    return Result({turn: Run(t, 1, delivered, segments, failure) for turn, t in times.items()})


def test_lead_is_that_of_the_fastest_runs():
    ours = result({0: 2, 1: 1, 2: 4})
    assert ours.lead_over(result({0: 9, 2: 3})) == 3
    assert (ours.cost, ours.unrest) == (1e5, 2)


@pytest.mark.parametrize("other", [{"delivered": 94}, {"delivered": 106}, {"failure": "crashed"}])
def test_there_is_no_lead_over_other_work(other):
    assert result({0: 1}).lead_over(result({0: 3}, **other)) is None


def test_typical_cost_compares_the_runs_of_one_turn():
    base = result({0: 1, 1: 2, 2: 2, 3: 50})
    larger = result({0: 9, 1: 6, 2: 6}, segments=20)
    assert larger.typical_cost_over(base) == 1.5
