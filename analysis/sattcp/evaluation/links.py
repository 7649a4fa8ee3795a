"""The links on which a sender is judged, and how long it runs on each."""

import math
import random
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

RATES = (1e6, 1e9)
RTTS = (0.02, 0.8)
SEGMENT = 1460
FRAME = 1507  # with the headers of TCP, IP and PPP
_PACKET_BITS = 12000
_LEAST_BUFFER = 10  # a first flight
_LEAST_WINDOW = 4  # packets for each flow, below which timeouts decide
_LEAST_PACKETS = 20_000  # of a run, so that it meets rare losses


class Length(NamedTuple):
    """A run lasts at least this long by both measures."""

    round_trips: int
    seconds: int

    def __str__(self) -> str:
        return f"{self.round_trips} round trips, and at least {self.seconds} s"


ALONE = Length(150, 20)  # in which BBR measures its least RTT anew
SHARED = Length(300, 60)
LOADED = Length(200, 120)  # in which a person reads a few pages


@dataclass(frozen=True)
class Link:
    rate: float
    rtt: float

    def __str__(self) -> str:
        return f"{self.rate / 1e6:g} Mbit/s, {1000 * self.rtt:g} ms"

    @property
    def product(self) -> float:
        """Of bandwidth and delay, in bytes."""
        return self.rate * self.rtt / 8

    def packets(self, products: float) -> int:
        return math.ceil(products * self.rate * self.rtt / _PACKET_BITS)

    def flags(self, products: float = 1) -> dict[str, Any]:
        """With a buffer of this many bandwidth-delay products."""
        buffer = max(self.packets(products), _LEAST_BUFFER)
        return {"down": self.rate, "rtt": self.rtt, "buffer": buffer}

    def has_room(self, flows: int, products: float = 1) -> bool:
        """Whether the path and its buffer hold a least window of each flow."""
        return bool(flows * _LEAST_WINDOW <= self.packets(1) + self.flags(products)["buffer"])

    def seconds(self, length: Length) -> int:
        filled = _LEAST_PACKETS * _PACKET_BITS / self.rate
        return round(max(length.round_trips * self.rtt, length.seconds, filled))

    def slowed(self, length: Length, packets: int) -> "Link":
        """So that a run carries at most this many packets. A shorter run would mean less."""
        most = _rounded(packets * _PACKET_BITS / self.seconds(length))
        return replace(self, rate=min(self.rate, max(most, RATES[0])))


CORNERS = [Link(rate, rtt) for rate in RATES for rtt in RTTS]
GEO = Link(20e6, 0.6)  # since a draw need not have a link that is both long and fairly fast


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def drawn(count: int, seed: int) -> list[Link]:
    """A Latin hypercube on logarithmic scales: each has a band of rates and of RTTs to itself."""
    dice = random.Random(seed)

    def spread(low: float, high: float) -> list[float]:
        places = ((band + dice.random()) / count for band in range(count))
        return [_rounded(low * (high / low) ** place) for place in places]

    rates, rtts = spread(*RATES), sorted(spread(*RTTS), key=lambda _: dice.random())
    return list(map(Link, rates, rtts))
