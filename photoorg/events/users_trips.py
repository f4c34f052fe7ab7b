"""The user's word on trips, laid over the trips that were found.

The user's word on an event is the key of the trip that it is on, or `ON_NO_TRIP`. An event that came later, and so has
no word, follows the events around it that have one.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

ON_NO_TRIP = ""
_DISSOLVED_WITHIN = 1  # days; a new event so near to one that the user took off a trip does not bring that trip back


class Candidate(NamedTuple):
    """An event that may be on a trip."""

    day: int
    found: int  # the number of the trip that it was found to be on; 0 for none
    is_at_home: bool
    word: str | None  # None if the user has said nothing


def _either_side(index: int, indexes: list[int]) -> list[int]:
    """The last of the ascending `indexes` before this one, and the first after it, as far as there are any."""
    after = bisect_left(indexes, index)
    return indexes[max(after - 1, 0) : after + 1]


class _Words:
    """The events that have a word, and what follows from them for the others."""

    def __init__(self, events: Sequence[Candidate]) -> None:
        self._events = events
        self._on_trips = [index for index, event in enumerate(events) if event.word]
        self._by_found_trip = defaultdict[int, list[int]](list)
        for index, event in enumerate(events):
            if event.found and event.word is not None:
                self._by_found_trip[event.found].append(index)

    def _of_trip_around(self, index: int) -> str | None:
        """The key of the user's trip during which the event took place, if any."""
        event = self._events[index]
        around = [self._events[other] for other in _either_side(index, self._on_trips)]
        if len(around) == 2 and around[0].word == around[1].word:
            return around[0].word
        return next((other.word for other in around if other.day == event.day), None)

    def _of_found_trip(self, index: int) -> str | None:
        """The word on the nearest event of the trip that this one was found to be on, if it extends to this one."""
        event = self._events[index]
        around = [self._events[other] for other in _either_side(index, self._by_found_trip.get(event.found, []))]
        if not around:
            return None
        nearest = min(around, key=lambda other: abs(other.day - event.day))
        is_beyond_them = len(around) == 1 and abs(nearest.day - event.day) > _DISSOLVED_WITHIN
        return None if nearest.word == ON_NO_TRIP and is_beyond_them else nearest.word

    def word_for(self, index: int) -> str | None:
        """The event's own word, or else the one that it follows; None if it stays as it was found."""
        event = self._events[index]
        if event.word is not None:
            return event.word
        if not event.is_at_home and (key := self._of_trip_around(index)):
            return key
        return self._of_found_trip(index)

    def has_changed(self, found_trip: int) -> bool:
        return found_trip in self._by_found_trip


def trips_as_corrected(events: Sequence[Candidate]) -> list[list[int]]:
    """The indexes of the events of each trip. The events are in time order, and so are the trips."""
    words = _Words(events)
    made = defaultdict[str, list[int]](list)
    found = defaultdict[int, list[int]](list)
    for index, event in enumerate(events):
        word = words.word_for(index)
        if word:
            made[word].append(index)
        elif word is None and event.found:
            found[event.found].append(index)
    trips = list(made.values())
    for number, members in found.items():
        is_left_one_day = words.has_changed(number) and events[members[0]].day == events[members[-1]].day
        if not is_left_one_day:
            trips.append(members)
    return sorted(trips)
