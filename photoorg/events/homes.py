"""Where home is at the time of each event: the place that has events month after month.

It is found at two scales. The home area tells which events are on a trip, and the house within it which are at home.
"""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, run_bounds
from photoorg.clock import DAY
from photoorg.geo import is_located, km_between

HOUSE_KM = 0.25  # the radius of a house
_AREA_KM = 20  # the radius of a home area
_WEEK = 7 * DAY
_MONTH = 30 * DAY
_WINDOW_MONTHS = 6  # how far before an event, and how far after it, home is looked for
_FEWEST_MONTHS = 3  # an area is home only if it has events in so many different months of a window
_LONGEST_STAY = 8  # weeks from the first of those events to the last; a shorter stay is a visit
_FEWEST_WEEKS = 4  # a house needs events in so many different weeks
_CANDIDATES = 40  # about how many of a window's events are tried as its home


class Homes(NamedTuple):
    """Since people move house, each event has two homes: that of the months before it, and that of the months after.

    Both arrays are events by 2 (before, after) by 3 (x, y, z). A point is NaN where there are too few events to tell,
    or no event of the same month has a position. A month here is a block of 30 days.
    """

    areas: Floats
    houses: Floats


def _most_lived_in(points: Floats, periods: Ints, km: float) -> tuple[Floats, int]:
    """The point with events within `km` of it in the most different periods, and how many periods that is.

    `periods` has each event's month or week, in ascending order.
    """
    step = max(len(points) // _CANDIDATES, 1)
    candidates = points[::step]
    is_near = km_between(candidates[:, None], points) < km  # candidates by events
    period_starts = run_bounds(periods)[:-1]
    is_visited = np.logical_or.reduceat(is_near, period_starts, axis=1)  # candidates by periods
    counts = is_visited.sum(axis=1)
    return candidates[counts.argmax()], int(counts.max())


def _rows_in(months: Ints, first: int, last: int) -> slice:
    """The slice of the sorted `months` that runs from month `first` to month `last`, both included."""
    start, end = np.searchsorted(months, [first, last + 1])
    return slice(start, end)


def find_homes(starts: Ints, points: Floats) -> Homes:
    """The homes of events in order of their `starts` (clock times), whose `points` are their centres or NaN."""
    areas = np.full((len(starts), 2, 3), np.nan)
    houses = areas.copy()
    months = starts // _MONTH
    located = is_located(points)
    known_points = points[located]
    known_months = months[located]
    known_weeks = starts[located] // _WEEK
    for month in np.unique(known_months):
        events = _rows_in(months, month, month)
        before = _rows_in(known_months, month - _WINDOW_MONTHS, month)
        after = _rows_in(known_months, month, month + _WINDOW_MONTHS)
        for side, window in enumerate([before, after]):
            visited = known_points[window]
            area, month_count = _most_lived_in(visited, known_months[window], _AREA_KM)
            in_area = km_between(visited, area) < _AREA_KM
            if month_count < _FEWEST_MONTHS or np.ptp(known_weeks[window][in_area]) < _LONGEST_STAY:
                continue
            areas[events, side] = area
            house, week_count = _most_lived_in(visited[in_area], known_weeks[window][in_area], HOUSE_KM)
            if week_count >= _FEWEST_WEEKS:
                houses[events, side] = house
    return Homes(areas, houses)


def km_from_nearer(homes: Floats, points: Floats) -> Floats:
    """Each event's distance from the nearer of its two homes; NaN if it has no home or no position.

    `homes` is one of the arrays of `Homes`.
    """
    km: Floats = np.fmin.reduce(km_between(homes, points[:, None]), axis=1)
    return km
