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
_TRIP_GAP_DAYS, _BUSY_GAP_DAYS, _BUSY_PHOTOS = 4, 3, 4
_FLIGHT_KM = 500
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
    known_months = months[located]
    known_days = starts[located] // DAY
    known = points[located]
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


def _busy(days: Ints, sizes: Ints) -> Mask:
    """Whether each event's day stands out: somebody who takes ten photos every day is not always on holiday."""
    per_day = np.bincount(days - days[0], sizes)
    everyday = np.percentile(per_day, 75) if len(per_day) > 60 else 0
    is_busy: Mask = per_day[days - days[0]] > 1.5 * everyday
    return is_busy


def _runs(days: list[int], from_home: Floats, is_located: Mask, is_busy: Mask) -> list[list[int]]:
    """Events that follow each other away from home or, where that is not known, on busy days."""
    away_days = {days[n] for n in np.flatnonzero(from_home > AWAY_KM)}
    runs: list[list[int]] = []
    is_open, last_away = False, -np.inf
    for n, (day, km) in enumerate(zip(days, from_home.tolist(), strict=True)):
        if km <= AWAY_KM:
            # Someone who stayed behind does not end the trip, if it is seen to go on today or tomorrow.
            is_open = is_open and (day in away_days or (day + 1 in away_days and day == last_away))
            continue
        gap = day - days[runs[-1][-1]] if is_open else np.inf
        is_on_trip = day - last_away <= _BUSY_GAP_DAYS
        is_away = km > AWAY_KM
        if gap <= (_TRIP_GAP_DAYS if is_located[n] else _BUSY_GAP_DAYS) and (is_away or is_busy[n] or is_on_trip):
            runs[-1].append(n)
        elif is_away or is_busy[n]:
            runs.append([n])
            is_open = True
        last_away = day if is_away else last_away
    return runs


def _legs(run: list[int], days: Ints, points: Floats, countries: Ints) -> list[list[int]]:
    """A flight to another country, between two stays of some days, starts another trip."""
    located = [n for n in run if countries[n]]
    hops = zip(located, located[1:], km_between(points[located[:-1]], points[located[1:]]).tolist(), strict=False)
    cuts = [0]
    for before, after, km in hops:
        is_flight = km > _FLIGHT_KM and countries[before] != countries[after]
        if is_flight and min(days[before] - days[run[cuts[-1]]], days[run[-1]] - days[after]) >= 2:
            cuts.append(run.index(after))
    return [run[low:high] for low, high in zip(cuts, [*cuts[1:], len(run)], strict=True)]


def find_trips(starts: Ints, sizes: Ints, points: Floats, countries: Ints) -> Trips:
    """For one event or more in order of their starts (clock times), with their centres or NaN, and countries or 0.

    A trip is a run of events away from home that takes in more than one day.
    """
    areas, houses = _homes(starts, points)
    from_home = np.fmin.reduce(km_between(areas, points[:, None]), axis=1)
    at_home = np.fmin.reduce(km_between(houses, points[:, None]), axis=1) < AT_HOME_KM
    days, numbers = day_of(starts), np.zeros(len(starts), int)
    runs = _runs(days.tolist(), from_home, ~np.isnan(points[:, 0]), _busy(days, sizes))
    legs = (leg for run in runs if days[run[-1]] > days[run[0]] for leg in _legs(run, days, points, countries))
    for number, leg in enumerate(legs, 1):
        is_likely = sizes[leg].sum() >= _BUSY_PHOTOS and days[leg[-1]] - days[leg[0]] <= _LONGEST_BUSY_RUN
        if is_likely or (from_home[leg] > AWAY_KM).any():
            numbers[leg] = number
    return Trips(numbers, at_home)
