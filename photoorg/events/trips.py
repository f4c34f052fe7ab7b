"""Which events are days away from home, and so make a trip.

Where it is not known how far from home an event is, it may be away if its day is busy or its pictures show an outing.
An event's `outing` runs from -1, if it looks like life at home, to 1. It is NaN until its photos have been seen.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.clock import day_of
from photoorg.events.homes import HOUSE_KM, find_homes, km_from_nearer
from photoorg.geo import is_located, km_between

AWAY_KM = 50  # an event further than this from the home area is away

_DAYS_TO_KNOW_HABITS = 60  # in a library that spans no more, any day with a photo is busy
_USUAL_PERCENTILE = 75  # of the photos per day, which is taken for the usual number
_BUSY_FACTOR = 1.5  # a day with more than this times the usual number is busy
_OUTING = 0.15  # an event above this looks like an outing
_HOMELY = -0.3  # an event below this looks like life at home
_NOT_HOMELY = -0.15  # and one above this does not
_OUTING_SHARE = 0.4  # of a trip that is not known to be away must be outings, and on more than one day
_MOST_WEIGHT = 8  # for that, an event weighs its number of photos up to this

# The photos that a trip needs
_FEWEST_PHOTOS_AWAY = 3
_FEWEST_PHOTOS = 6  # if it is not known to be away
# The most days that such a trip can last. Longer runs are somebody's way of life.
_LONGEST_BUSY_RUN = 30
_LONGEST_RUN_OF_OUTINGS = 180

# The most days from one event of a trip to the next
_GAP_WITH_GPS = 4
_GAP_WITHOUT_GPS = 3
_SHORT_GAP = 2  # a trip that is not known to be away needs two days that are this close
# A long journey has pauses. Two trips with no day at home between them are one if the pause is within both of these.
_LONGEST_PAUSE = 10  # days
_PAUSE_PER_DAY = 2 / 3  # of the days that the two last together
_PAUSE_PER_DAY_OF_SHORTER = 3

# A flight to another country starts a new trip, if there is a stay both before it and after it.
_FLIGHT_KM = 500  # a longer hop between two events is a flight
_GUESSED_FLIGHT_KM = 1000  # if the place of either is only a guess, which may be far out
_SHORTEST_STAY = 3  # days

Run = list[int]  # the indexes of some events, in order


class Events(NamedTuple):
    """One event or more, in order of their starts. Each array has an item for each."""

    starts: Ints  # clock times
    sizes: Ints  # how many photos
    outings: Floats
    points: Floats  # their centres, or NaN
    # For telling flights: their centres or else those of the places that they look like, and a number for the country
    whereabouts: Floats
    countries: Ints  # 0 if it is not known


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


def _runs(days: list[int], km_from_home: Floats, located: Mask, may_be_away: Mask) -> list[Run]:
    """Runs of events that may be trips: events away from home or, if that is not known, those that `may_be_away`.

    `km_from_home` is NaN for an event without GPS or without a known home, which is neither near nor away.
    """
    away_days = {days[event] for event in np.flatnonzero(km_from_home > AWAY_KM)}
    runs: list[Run] = []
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
        stands_out = is_away or may_be_away[event]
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


def _length(run: Run, days: Ints) -> int:
    """How many days the run takes in."""
    return int(days[run[-1]] - days[run[0]]) + 1


def _is_far_from_the_rest(run: Run, points: Floats) -> bool:
    """Whether the run has a position, and so have other events, none of them near."""
    own = points[run][is_located(points[run])]
    if not len(own):
        return False
    km = np.delete(km_between(points, own[0]), run)
    return bool((km > AWAY_KM).any() and not (km <= AWAY_KM).any())


def _is_a_trip(run: Run, days: Ints, events: Events, km_from_home: Floats) -> bool:
    def weight_of(some: Run) -> int:
        return int(np.minimum(events.sizes[some], _MOST_WEIGHT).sum())

    photo_count = events.sizes[run].sum()
    if _length(run, days) == 1:
        return False
    if (km_from_home[run] > AWAY_KM).any():
        return bool(photo_count >= _FEWEST_PHOTOS_AWAY)
    if photo_count < _FEWEST_PHOTOS or np.diff(np.unique(days[run])).min() > _SHORT_GAP:
        return False
    seen = [event for event in run if not np.isnan(events.outings[event])]
    if not seen:
        return _length(run, days) <= _LONGEST_BUSY_RUN
    # With no home known, a run that is far from the library's other positions only has to look unlike life at home.
    least_outing = _NOT_HOMELY if _is_far_from_the_rest(run, events.points) else _OUTING
    outings = [event for event in seen if events.outings[event] > least_outing]
    has_enough = len(set(days[outings])) > 1 and weight_of(outings) >= _OUTING_SHARE * weight_of(seen)
    return has_enough and _length(run, days) <= _LONGEST_RUN_OF_OUTINGS


def _joined_across_pauses(trips: list[Run], days: Ints, is_near_home: Mask) -> list[Run]:
    joined = trips[:1]
    for trip in trips[1:]:
        last = joined[-1]
        lengths = (_length(last, days), _length(trip, days))
        longest_pause = min(_LONGEST_PAUSE, _PAUSE_PER_DAY * sum(lengths), _PAUSE_PER_DAY_OF_SHORTER * min(lengths))
        if days[trip[0]] - days[last[-1]] <= longest_pause and not is_near_home[last[-1] : trip[0]].any():
            joined[-1] = last + trip
        else:
            joined.append(trip)
    return joined


def _with_the_events_between(trip: Run, is_near_home: Mask) -> Run:
    """The trip with every event from its first to its last, however dull, except those of someone who stayed home."""
    return [event for event in range(trip[0], trip[-1] + 1) if not is_near_home[event]]


def _legs(run: Run, days: Ints, events: Events) -> list[Run]:
    """The run of events, cut at each flight to another country that lies between two stays of some days."""
    countries = events.countries
    stops = [event for event in run if countries[event]]  # those whose country is known
    hops_km = km_between(events.whereabouts[stops[:-1]], events.whereabouts[stops[1:]]).tolist()
    cuts = [0]  # where in the run each leg starts
    for (before, after), km in zip(pairwise(stops), hops_km, strict=True):
        if countries[before] == countries[after]:
            continue
        if km <= (_FLIGHT_KM if is_located(events.points[[before, after]]).all() else _GUESSED_FLIGHT_KM):
            continue
        # Of the events in between, nothing is known. The flight is taken to be in the last of the longest pauses.
        first, last = run.index(before), run.index(after)
        cut = max(range(last, first, -1), key=lambda index: days[run[index]] - days[run[index - 1]])
        if min(_length(run[cuts[-1] : cut], days), _length(run[cut:], days)) >= _SHORTEST_STAY:
            cuts.append(cut)
    return [run[start:end] for start, end in pairwise([*cuts, len(run)])]


def find_trips(events: Events) -> Trips:
    """Each event's trip, and whether it is at home. A trip is a run of events away that takes in more than one day."""
    homes = find_homes(events.starts, events.points)
    km_from_home = km_from_nearer(homes.areas, events.points)
    at_home = km_from_nearer(homes.houses, events.points) < HOUSE_KM
    is_near_home = km_from_home <= AWAY_KM
    days = day_of(events.starts)
    is_busy_elsewhere = _busy(days, events.sizes) & ~(events.outings < _HOMELY)

    def runs_of(may_be_away: Mask) -> list[Run]:
        return _runs(days.tolist(), km_from_home, is_located(events.points), may_be_away)

    # Outings that go on for too long are a way of life, in which only the busy days stand out.
    is_outing = events.outings > _OUTING
    for run in runs_of(is_busy_elsewhere | is_outing):
        if _length(run, days) > _LONGEST_RUN_OF_OUTINGS:
            is_outing[run] = False
    trips = [run for run in runs_of(is_busy_elsewhere | is_outing) if _is_a_trip(run, days, events, km_from_home)]

    legs = []
    for trip in _joined_across_pauses(trips, days, is_near_home):
        legs += _legs(_with_the_events_between(trip, is_near_home), days, events)
    numbers = np.zeros(len(days), int)
    for number, leg in enumerate(legs, 1):
        numbers[leg] = number
    return Trips(numbers, at_home)
