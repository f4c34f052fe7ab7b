"""Which events are days away from home, and so make a trip."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.clock import day_of
from photoorg.events.homes import HOUSE_KM, find_homes, km_from_nearer
from photoorg.geo import is_located, km_between

AWAY_KM = 50  # an event further than this from the home area is away

# Where it is not known how far from home an event is, a run of busy days is taken for a trip.
_DAYS_TO_KNOW_HABITS = 60  # in a library that spans no more, any day with a photo is busy
_USUAL_PERCENTILE = 75  # of the photos per day, which is taken for the usual number
_BUSY_FACTOR = 1.5  # a day with more than this times the usual number is busy
_FEWEST_BUSY_PHOTOS = 4  # in the whole run
_LONGEST_BUSY_RUN = 30  # days

# The most days from one event of a trip to the next
_GAP_WITH_GPS = 4
_GAP_WITHOUT_GPS = 3

# A flight to another country starts a new trip, if there is a stay both before it and after it.
_FLIGHT_KM = 500  # a longer hop between two events is a flight
_SHORTEST_STAY = 2  # days


class Trips(NamedTuple):
    """Each array has an item for each event."""

    numbers: Ints  # 0 for an event on no trip
    at_home: Mask


def _busy(days: Ints, sizes: Ints) -> Mask:
    """Whether each event's day stands out: somebody who takes ten photos every day is not always on holiday."""
    day_indexes = days - days[0]
    photos_per_day = np.bincount(day_indexes, weights=sizes)
    usual = 0.0
    if len(photos_per_day) > _DAYS_TO_KNOW_HABITS:
        usual = float(np.percentile(photos_per_day, _USUAL_PERCENTILE))
    is_busy: Mask = photos_per_day[day_indexes] > _BUSY_FACTOR * usual
    return is_busy


def _runs(days: list[int], km_from_home: Floats, located: Mask, is_busy: Mask) -> list[list[int]]:
    """Runs of events that may be trips, as lists of indexes: events away from home or, if not known, on busy days.

    `km_from_home` is NaN for an event without GPS or without a known home, which is neither near nor away.
    """
    away_days = {days[event] for event in np.flatnonzero(km_from_home > AWAY_KM)}
    runs: list[list[int]] = []
    is_open = False  # whether the last run can still go on
    last_away_day = -np.inf
    for event, (day, km) in enumerate(zip(days, km_from_home.tolist(), strict=True)):
        if km <= AWAY_KM:
            # An event near home ends the trip, unless the trip has an event on the same day: then these photos are by
            # someone who stayed behind.
            if day not in away_days:
                is_open = False
            continue
        is_away = km > AWAY_KM
        stands_out = is_away or is_busy[event]
        was_just_away = day - last_away_day <= _GAP_WITHOUT_GPS
        longest_gap = _GAP_WITH_GPS if located[event] else _GAP_WITHOUT_GPS
        follows_on = is_open and day - days[runs[-1][-1]] <= longest_gap
        if follows_on and (stands_out or was_just_away):
            runs[-1].append(event)
        elif stands_out:
            runs.append([event])
            is_open = True
        if is_away:
            last_away_day = day
    return runs


def _legs(run: list[int], days: Ints, points: Floats, countries: Ints) -> list[list[int]]:
    """The run of events, cut at each flight to another country that lies between two stays of some days."""
    stops = [event for event in run if countries[event]]  # those whose country is known
    hops_km = km_between(points[stops[:-1]], points[stops[1:]]).tolist()
    cuts = [0]  # where in the run each leg starts
    for (before, after), km in zip(pairwise(stops), hops_km, strict=True):
        is_flight = km > _FLIGHT_KM and countries[before] != countries[after]
        if not is_flight:
            continue
        stay_before = days[before] - days[run[cuts[-1]]]
        stay_after = days[run[-1]] - days[after]
        if min(stay_before, stay_after) >= _SHORTEST_STAY:
            cuts.append(run.index(after))
    return [run[start:end] for start, end in pairwise([*cuts, len(run)])]


def find_trips(starts: Ints, sizes: Ints, points: Floats, countries: Ints) -> Trips:
    """Each event's trip, and whether it is at home. A trip is a run of events away that takes in more than one day.

    There is one event or more, in order of their `starts` (clock times). `sizes` counts their photos, `points` holds
    their centres or NaN, and `countries` a number for each country or 0.
    """
    homes = find_homes(starts, points)
    km_from_home = km_from_nearer(homes.areas, points)
    at_home = km_from_nearer(homes.houses, points) < HOUSE_KM
    days = day_of(starts)

    legs = []
    for run in _runs(days.tolist(), km_from_home, is_located(points), _busy(days, sizes)):
        if days[run[-1]] > days[run[0]]:
            legs += _legs(run, days, points, countries)

    numbers = np.zeros(len(starts), int)
    for number, leg in enumerate(legs, 1):
        length_in_days = days[leg[-1]] - days[leg[0]]
        looks_like_a_trip = sizes[leg].sum() >= _FEWEST_BUSY_PHOTOS and length_in_days <= _LONGEST_BUSY_RUN
        is_known_to_be_away = (km_from_home[leg] > AWAY_KM).any()
        if looks_like_a_trip or is_known_to_be_away:
            numbers[leg] = number
    return Trips(numbers, at_home)
