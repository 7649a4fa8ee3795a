"""The bounds. RFC 9743 sets no numbers, so these are ours; docs/evaluate.md lists them."""

from sattcp.evaluation.cases import Check, Values, ratio
from sattcp.evaluation.links import SEGMENT

_TIMES = "{:.2f}×"

BEST_GOODPUT = Check("Goodput, over the best", "at least", 0.9, _TIMES, "as it is")
BEST_BIT_RATE = Check("Video's bit rate, over the best", "at least", 0.9, _TIMES, "as it is")
BEST_TIME = Check("Time, over the best", "at most", 1.15, _TIMES, "as it is")
BEST_TAIL = Check("95th percentile of the time, over the best", "at most", 1.25, _TIMES, "as it is")
BEST_WAIT = Check("Longest wait for a video, over the best", "at most", 1.25, _TIMES, "as it is")
GEO_START = Check("Geometric mean of the times, over the best", "at most", 0.85, _TIMES)

GOODPUT = Check("Goodput, of the link's rate", "at least", 0.9)
GOODPUT_HEAVY_LOSS = Check("Goodput at 5% loss", "at least", 0.8)
GOODPUT_HARD = Check("Goodput, of the rate on offer", "at least", 0.8)
WASTE = Check("Dropped or retransmitted", "at most", 0.05)

SHORT_QUEUE = Check("Mean queueing, of the RTT or of 100 ms", "at most", 0.1)
BBR_QUEUE = Check("Mean queueing, over BBR's", "at most", 1, _TIMES)
BUSY_QUEUE = Check("Mean queueing, over BBR's or a short queue", "at most", 1.25, _TIMES)
RIVAL_RTT = Check("The RTT, over that among rivals", "at most", 1.25, _TIMES)

JAIN = Check("Jain's index", "at least", 0.9, "{:.3f}", "beside others")
JAIN_RTTS = Check("Jain's index across RTTs", "at least", 0.85, "{:.3f}", "beside others")
RIVAL_KEEPS = Check("The rival keeps", "at least", 0.7, ranks="beside others")
OWN_SHARE = Check("Goodput, of an equal share", "at least", 0.4)
SHORT_TIME = Check("Their time, over that beside CUBIC", "at most", 1.25, _TIMES, "beside others")

BLACKOUT = Check("Packets sent into a dead link", "at most", 10, "{:.0f}")
OVERLOAD = Check("Sending rate at 30% loss, of the link's", "at most", 0.25)
CROWD = Check("Dropped or retransmitted in a crowd", "at most", 0.1)

_LEAST_QUEUE = 0.001  # a ratio of two shorter queues says nothing


def waste(run: Values) -> float:
    """Of what was delivered. A sender that floods may leave most of its drops unrepaired."""
    return ratio(max(run["retransmissions"], run["queue_drops"]) * SEGMENT, run["delivered"])


def short_queue(run: Values, rtt: float) -> dict[Check, float]:
    """For one long flow on a steady link."""
    return {SHORT_QUEUE: run["queueing_delay"] / max(rtt, 0.1)}


def bbr_queue(run: Values, bbr: Values) -> dict[Check, float]:
    """For one long flow on a link that changes, or waits for grants."""
    return {BBR_QUEUE: run["queueing_delay"] / max(bbr["queueing_delay"], _LEAST_QUEUE)}


def busy_queue(run: Values, bbr: Values, rtt: float) -> dict[Check, float]:
    """For starts and crowds, whose first flights and least windows queue under any sender."""
    short = SHORT_QUEUE.bound * max(rtt, 0.1)
    return {BUSY_QUEUE: run["queueing_delay"] / max(bbr["queueing_delay"], short)}


def rival_rtt(mixed: Values, alike: Values, rtt: float) -> dict[Check, float]:
    """For a sender beside a rival, which fills the buffer or not as it likes."""
    return {RIVAL_RTT: (rtt + mixed["queueing_delay"]) / (rtt + alike["queueing_delay"])}
