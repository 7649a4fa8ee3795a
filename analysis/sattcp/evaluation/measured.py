"""The trial on the user's traces."""

from collections.abc import Iterator, Mapping
from typing import Any

from sattcp.evaluation.cases import Case, Trial
from sattcp.evaluation.contests import Flags, stream
from sattcp.scenario.scenario import Scenario
from sattcp.traces.sample import Sample

NAME = "traces"
_LEAST_SECONDS, _MOST_SECONDS = 20, 120


def link(given: Flags) -> dict[str, Any]:
    """The flags of a run, with the files read. `given` are a Scenario's, and name a trace."""
    trace = Scenario(**given).trace
    assert trace
    length = min(each.length for each in (trace.traces if isinstance(trace, Sample) else [trace]))
    if isinstance(trace, Sample) and trace.length:
        length = min(length, trace.length)
    seconds = round(min(max(length, _LEAST_SECONDS), _MOST_SECONDS), 3)
    flags = {"duration": seconds, **given, "trace": trace}
    Scenario(**flags)  # refuses a warm-up that outlasts the run
    return flags


def trial(links: Mapping[str, Flags]) -> Trial:
    """`links` are by the user's words for them."""

    def cases(sender: str) -> Iterator[Case]:
        for name, flags in links.items():
            yield stream(name, sender, flags, is_steady=False)

    return Trial(
        NAME,
        "Your traces",
        "Wireless Paths; Paths with Varying Delay",
        "One flow, with its start. Unless the case gives a duration, it runs for the trace's "
        f"length, but for {_LEAST_SECONDS} to {_MOST_SECONDS} s. What neither the files nor the "
        "flags give is as in sattcp compare.",
        own_cases=cases,
    )
