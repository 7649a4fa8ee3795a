"""Where satellites stand, seen from the ground."""

import datetime
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from sattcp.traces.source import Numbers

Paths = Iterator[Numbers]
_POSITIONS_AT_A_TIME = 500_000
_DAY = 86_400


@functools.cache
def timescale() -> Any:
    from skyfield.api import load

    return load.timescale(builtin=True)  # which downloads nothing


def _earth_fixed(satellites: list[Any], start: datetime.datetime, seconds: Numbers) -> Numbers:
    """In km, by time, satellite and axis. NaN for one that has decayed."""
    from sgp4.api import SatrecArray
    from sgp4.conveniences import jday_datetime
    from skyfield.sgp4lib import theta_GMST1982

    day, fraction = jday_datetime(start)
    faults, positions, _ = SatrecArray([each.model for each in satellites]).sgp4(
        np.full(len(seconds), day), fraction + seconds / _DAY
    )
    positions[faults != 0] = np.nan
    # Skyfield's own way takes one satellite at a time. From SGP4's frame it is this one turn.
    moments = timescale().from_datetime(start) + seconds / _DAY
    angle, _ = theta_GMST1982(moments.whole, moments.ut1_fraction)
    x, y, z = np.moveaxis(positions, 2, 0)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([cos * x + sin * y, cos * y - sin * x, z]).T


def paths(
    satellites: list[Any],
    places: list[tuple[float, float]],
    elevation: float,
    start: datetime.datetime,
    seconds: Numbers,
) -> Paths:
    """At each time, the km from one place over each satellite to the other.

    It is infinite unless the satellite is `elevation` degrees above the horizon of both.
    """
    from skyfield.api import wgs84

    at_a_time = max(_POSITIONS_AT_A_TIME // len(satellites), 1)
    for first in range(0, len(seconds), at_a_time):
        positions = _earth_fixed(satellites, start, seconds[first : first + at_a_time])
        kilometres = np.zeros(positions.shape[:2])
        for place in places:
            north, east = np.radians(place)
            zenith = [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
            sights = positions - wgs84.latlon(*place).itrs_xyz.km
            ranges = np.linalg.norm(sights, axis=2)
            is_in_view = sights @ zenith >= ranges * np.sin(np.radians(elevation))
            kilometres += np.where(is_in_view, ranges, np.inf)
        yield from kilometres
