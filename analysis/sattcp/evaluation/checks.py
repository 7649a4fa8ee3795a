"""The bounds. RFC 9743 sets no numbers, so these are ours; docs/evaluate.md lists them."""

from sattcp.evaluation.cases import Check, Values, ratio
from sattcp.evaluation.links import SEGMENT

_TIMES = "{:.2f}×"

START_TIME = Check("Time, over 3.5 RTTs plus the file's own", "at most", 1.1, _TIMES)
START_WASTE = Check("Dropped or retransmitted", "at most", 0.05)
GOODPUT = Check("Goodput, of the link's rate", "at least", 0.9)
GOODPUT_HEAVY_LOSS = Check("Goodput at 5% loss", "at least", 0.8)
GOODPUT_HARD = Check("Goodput, of the rate on offer", "at least", 0.8)
MEAN_QUEUE = Check("Mean queueing, of the RTT or of 100 ms", "at most", 0.05)
TAIL_QUEUE = Check("Its 95th percentile", "at most", 0.15)
WASTE = Check("Dropped or retransmitted", "at most", 0.03)
JAIN = Check("Jain's index", "at least", 0.95, "{:.3f}")
JAIN_RTTS = Check("Jain's index across RTTs", "at least", 0.85, "{:.3f}")
RIVAL_KEEPS = Check("The rival keeps", "at least", 0.7)
OWN_SHARE = Check("Goodput, of an equal share", "at least", 0.5)
RIVAL_RTT = Check("The RTT, over that among rivals", "at most", 1.25, _TIMES)
SHORT_TIME = Check("Their time, over that beside CUBIC", "at most", 1.25, _TIMES)
BLACKOUT = Check("Packets sent into a dead link", "at most", 10, "{:.0f}")
OVERLOAD = Check("Sending rate at 30% loss, of the link's", "at most", 0.25)
CROWD = Check("Dropped or retransmitted in a crowd", "at most", 0.1)
REAL_TIME = Check("Time, over the best other of CUBIC, BBR and BBRv3", "at most", 0.75, _TIMES)
REAL_GOODPUT = Check("Goodput, over BBRv3's", "at least", 1, _TIMES)
REAL_DELAY = Check("Mean queueing, over BBRv3's", "at most", 1, _TIMES)


def waste(run: Values) -> float:
    """Of what was delivered. A sender that floods may leave most of its drops unrepaired."""
    return ratio(max(run["retransmissions"], run["queue_drops"]) * SEGMENT, run["delivered"])


def queueing(run: Values, rtt: float) -> dict[Check, float]:
    scale = max(rtt, 0.1)
    return {
        MEAN_QUEUE: run["queueing_delay"] / scale,
        TAIL_QUEUE: run["queueing_delay_p95"] / scale,
    }
