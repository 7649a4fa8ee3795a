"""The links on which a sender is judged."""

import math
import random
from dataclasses import dataclass

RATES = (2e6, 250e6)
RTTS = (0.04, 0.7)
SEGMENT = 1460
FRAME = 1507  # with the headers of TCP, IP and PPP
_PACKET_BITS = 12000


@dataclass(frozen=True)
class Link:
    rate: float
    rtt: float

    def __str__(self) -> str:
        return f"{self.rate / 1e6:g} Mbit/s, {1000 * self.rtt:g} ms"

    @property
    def payload_rate(self) -> float:
        return self.rate * SEGMENT / FRAME

    def flags(self, products: float = 1) -> dict[str, float]:
        """With a buffer of this many bandwidth-delay products."""
        packets = math.ceil(products * self.rate * self.rtt / _PACKET_BITS)
        return {"down": self.rate, "rtt": self.rtt, "buffer": packets}


CORNERS = [Link(rate, rtt) for rate in RATES for rtt in RTTS]


def drawn(count: int, seed: int) -> list[Link]:
    """A Latin hypercube on logarithmic scales: each has a band of rates and of RTTs to itself."""
    dice = random.Random(seed)

    def spread(low: float, high: float) -> list[float]:
        places = ((band + dice.random()) / count for band in range(count))
        return [float(f"{low * (high / low) ** place:.3g}") for place in places]

    rates, rtts = spread(*RATES), sorted(spread(*RTTS), key=lambda _: dice.random())
    return list(map(Link, rates, rtts))
