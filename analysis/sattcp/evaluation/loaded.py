"""The trial in which all of a link's many transfers use the sender."""

from collections.abc import Iterator
from functools import partial

from sattcp.evaluation import checks
from sattcp.evaluation.cases import Case, Check, Trial
from sattcp.evaluation.contests import Field, contest, size_text
from sattcp.evaluation.links import GEO, LOADED, Link

_LOAD = 0.8
_READING_SECONDS = 30  # between a person's pages
_MOST_PEOPLE = 60
_MOST_ARRIVALS = 100  # per second
_VIDEOS = 5


def _times(metric: str, link: Link, field: Field) -> dict[Check, float]:
    return (
        field.over_best(checks.BEST_TIME, metric)
        | field.over_best(checks.BEST_TAIL, f"{metric}_p95")
        | checks.busy_queue(field.own, field.bbr, link.rtt)
    )


def _viewing(link: Link, field: Field) -> dict[Check, float]:
    return (
        field.over_best(checks.BEST_BIT_RATE, "video_bitrate")
        | field.over_best(checks.BEST_WAIT, "worst_waiting_time")
        | checks.busy_queue(field.own, field.bbr, link.rtt)
    )


def _loads(sender: str, link: Link) -> Iterator[Case]:
    flags, offered = link.flags() | {"duration": link.seconds(LOADED)}, _LOAD * link.rate / 8

    size = round(max(link.product * 2 / 3, 1e5, offered / _MOST_ARRIVALS))
    flows = flags | {"short_flows": offered / size, "short_size": size}
    read = partial(_times, "completion_time", link)
    yield contest(f"short flows of {size_text(size)}", sender, flows, read)

    people = min(round(offered * _READING_SECONDS / 5e5), _MOST_PEOPLE)
    size = round(offered * _READING_SECONDS / people)
    pages, read = flags | {"web": people, "page_size": size}, partial(_times, "page_time", link)
    yield contest(f"{people} people, pages of {size_text(size)}", sender, pages, read)

    top = 8 * offered / _VIDEOS / 1000
    ladder = ",".join(f"{round(top * share)}k" for share in (0.1, 0.25, 0.5, 0.75, 1))
    videos = flags | {"households": _VIDEOS, "video": 1, "video_ladder": ladder}
    yield contest(f"{_VIDEOS} videos", sender, videos, partial(_viewing, link))


TRIALS = [
    Trial(
        "loads",
        "Short flows, pages and video",
        "Short Flows; Fairness within the Proposed Congestion Control Algorithm",
        f"For {LOADED}, each load asks for {_LOAD:.0%} of the link's rate: the pages if they took "
        "no time, and the videos at their top bit rate. A video waits at its start and in stalls.",
        _loads,
        LOADED,
        (GEO,),
    )
]
