"""Where home is at each time, and which events are days away from it."""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.clock import DAY, day_of
from photoorg.geo import km_between

AWAY_KM, AT_HOME_KM = 50, 0.25
_HOME_AREA_KM = 20
_MONTH = 30 * DAY
_HOME_WINDOW, _HOME_MONTHS = 6, 3  # home has photos in three months or more, of the six on either side
_CANDIDATES = 40
_TRIP_GAP_DAYS, _BUSY_GAP_DAYS, _BUSY_PHOTOS = 4, 2, 3
_LONGEST_BUSY_RUN = 30


class Trips(NamedTuple):
    numbers: Ints  # 0 for an event on no trip
    at_home: Mask


def _most_lived_in(points: Floats, periods: Ints, km: float) -> tuple[Floats, int]:
    """The point with events around it in the most different periods, and how many that is."""
    candidates = points[:: max(len(points) // _CANDIDATES, 1)]
    around = km_between(candidates[:, None], points) < km
    counts = np.logical_or.reduceat(around, np.flatnonzero(np.diff(periods, prepend=periods[0] - 1)), axis=1).sum(1)
    return candidates[counts.argmax()], int(counts.max())


def _homes(starts: Ints, points: Floats) -> tuple[Floats, Floats]:
    """For each event, the home area and the house as they were before it and after it: people move."""
    months, located = starts // _MONTH, ~np.isnan(points[:, 0])
    areas, houses = np.full((2, len(starts), 2, 3), np.nan)
    known_months, known_days, known = months[located], starts[located] // DAY, points[located]
    for month in np.unique(known_months):
        now = slice(*np.searchsorted(months, [month, month + 1]))
        for side, window in enumerate([(month - _HOME_WINDOW, month + 1), (month, month + _HOME_WINDOW + 1)]):
            near = slice(*np.searchsorted(known_months, window))
            area, count = _most_lived_in(known[near], known_months[near], _HOME_AREA_KM)
            if count >= _HOME_MONTHS:
                areas[now, side] = area
                in_area = km_between(known[near], area) < _HOME_AREA_KM
                house, weeks = _most_lived_in(known[near][in_area], known_days[near][in_area] // 7, AT_HOME_KM)
                houses[now, side] = house if weeks > _HOME_MONTHS else np.nan
    return areas, houses


def find_trips(starts: Ints, ends: Ints, sizes: Ints, points: Floats) -> Trips:
    """For events in order of their starts (clock times), with their centres or NaN.

    A trip is a run of events away from home that takes in more than one day. Where an event's position or
    the home is not known, a busy day right after another carries the run on.
    """
    areas, houses = _homes(starts, points)
    from_home = np.fmin.reduce(km_between(areas, points[:, None]), axis=1)
    at_home = np.fmin.reduce(km_between(houses, points[:, None]), axis=1) < AT_HOME_KM
    days, last_days = day_of(starts), day_of(ends)
    _, day_index = np.unique(days, return_inverse=True)
    day_sizes = np.bincount(day_index, sizes)[day_index]
    # Somebody who takes ten photos every day is not always on holiday.
    is_busy = day_sizes >= max(_BUSY_PHOTOS, 1.5 * _everyday_size(days, sizes))
    is_away = (from_home > AWAY_KM) | (np.isnan(from_home) & ~np.isnan(points[:, 0]))
    is_home = from_home <= AWAY_KM
    away_days = set(days[from_home > AWAY_KM].tolist())

    runs: list[list[int]] = []
    is_open, last_away = False, -np.inf
    for n, day in enumerate(days.tolist()):
        if is_home[n]:
            # Someone who stayed behind does not end the trip: it is seen to go on today or tomorrow.
            is_open = is_open and (day in away_days or (day + 1 in away_days and day == last_away))
            continue
        gap = day - last_days[runs[-1][-1]] if is_open else np.inf
        on_trip = day - last_away <= _TRIP_GAP_DAYS
        if gap <= (_TRIP_GAP_DAYS if is_away[n] and on_trip else _BUSY_GAP_DAYS) and (is_away[n] or is_busy[n] or on_trip):
            runs[-1].append(n)
        elif is_away[n] or is_busy[n]:
            runs.append([n])
            is_open = True
        if is_away[n]:
            last_away = day

    numbers = np.zeros(len(starts), int)
    for number, run in enumerate(runs, 1):
        length = days[run[-1]] - days[run[0]]
        if length > 0 and (length <= _LONGEST_BUSY_RUN or (from_home[run] > AWAY_KM).any()):
            numbers[run] = number
    return Trips(numbers, at_home)


def _everyday_size(days: Ints, sizes: Ints) -> float:
    """Photos on a middling day, counting the days with none."""
    return float(np.median(np.bincount(days - days[0], sizes))) if len(days) and days[-1] - days[0] > 60 else 0.0
