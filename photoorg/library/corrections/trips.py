"""Corrections to trips.

Trips and events both change with regrouping. So which trip a photo is on is said of the photo, and a trip's title is
kept on one of its events.
"""

import secrets
from collections.abc import Iterable, Sequence

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statements
from photoorg.catalog.rows import NO_TRIP, EventRow
from photoorg.clock import Precision, day_of
from photoorg.errors import PhotoorgError
from photoorg.events.users_trips import ON_NO_TRIP
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.events import about_events
from photoorg.library.corrections.names import clean_line

_KEY_BYTES = 8


def _in_order(events: Iterable[EventRow]) -> list[EventRow]:
    return sorted(events, key=lambda event: (event.start, event.id))


def _events_on(catalog: Catalog, trip: int) -> list[EventRow]:
    """The trip's events, in time order. Raises PhotoorgError if it is no trip, or is one no longer."""
    if trip == NO_TRIP:
        raise PhotoorgError("That photo is not on a trip.")
    events = catalog.events.having(trip=trip)
    if not events:
        raise PhotoorgError("That trip has just been regrouped. Choose it again.")
    return _in_order(events)


def _events_during(catalog: Catalog, events: Sequence[EventRow]) -> list[EventRow]:
    """Every event from the first of these to the last. Both are in time order."""
    return catalog.events.starting_between(events[0].start, events[-1].start)


def _said_of(catalog: Catalog, events: Iterable[EventRow], word: str) -> Statements:
    photos = catalog.photos.of_events(event.id for event in events)
    return fields.TRIP.of_each((photo.id for photo in photos), word)


def _one_trip(catalog: Catalog, events: Sequence[EventRow]) -> Statements:
    """The statements that make a trip of just these events, which are in time order."""
    members = {event.id for event in events}
    left_out = [event for event in _events_during(catalog, events) if event.id not in members and not event.trip]
    return _said_of(catalog, left_out, ON_NO_TRIP) + _said_of(catalog, events, secrets.token_hex(_KEY_BYTES))


def _what_is_left(catalog: Catalog, events: Sequence[EventRow]) -> Statements:
    """The statements for what is left of a trip on one side of a new one: it stays a trip, unless it is one day."""
    if events and day_of(events[0].start) < day_of(events[-1].start):
        return _one_trip(catalog, events)
    return _said_of(catalog, events, ON_NO_TRIP)


def _gathered(catalog: Catalog, chosen: Sequence[EventRow]) -> Statements:
    """The statements that make one trip of the chosen events, and of those between them.

    An event between them is left out if it was at home, or if a trip that was going on at the time had left it out.
    """
    ids = {event.id for event in chosen}
    during = _events_during(catalog, _in_order(chosen))
    old_trips = [_events_on(catalog, trip) for trip in {event.trip for event in during} - {NO_TRIP}]

    def stayed_behind(event: EventRow) -> bool:
        return bool(event.at_home) or any(old[0].start < event.start < old[-1].start for old in old_trips)

    members = [event for event in during if event.id in ids or event.trip or not stayed_behind(event)]
    statements = _one_trip(catalog, members)
    for old in old_trips:
        statements += _what_is_left(catalog, [event for event in old if event.start < members[0].start])
        statements += _what_is_left(catalog, [event for event in old if event.start > members[-1].start])
    return statements


def make_trip(catalog: Catalog, events: Ids) -> Correction:
    """Make one trip from the first of these events to the last. They leave any trips that they were on."""
    chosen = [event for event in catalog.events.by_id(events).values() if event.size]
    dated = [event for event in chosen if event.precision <= Precision.DAY]
    if not dated:
        raise PhotoorgError("A trip needs photos whose days are known. Set their dates first.")
    return Correction("Make trip", _gathered(catalog, dated))


def merge_trips(catalog: Catalog, events: Ids) -> Correction:
    """Make one trip of the whole trips that these events are on, and of those of the events that are on none."""
    chosen = [event for event in catalog.events.by_id(events).values() if event.size]
    trips = {event.trip for event in chosen} - {NO_TRIP}
    loose = [event for event in chosen if not event.trip and event.precision <= Precision.DAY]
    if not trips or len(trips) + len(loose) < 2:
        raise PhotoorgError("Choose photos from two trips, or from a trip and the days to add to it.")
    on_trips = [event for trip in trips for event in _events_on(catalog, trip)]
    return Correction("Merge trips", _gathered(catalog, on_trips + loose))


def split_trip(catalog: Catalog, event: int) -> Correction:
    """Start a new trip with this event and those after it."""
    events = _events_on(catalog, catalog.events[event].trip)
    first = [each.id for each in events].index(event)
    if first == 0:
        raise PhotoorgError("This photo's event already starts its trip.")
    return Correction("Split trip", _one_trip(catalog, events[:first]) + _one_trip(catalog, events[first:]))


def dissolve_trips(catalog: Catalog, trips: Ids) -> Correction:
    """Say that these were no trips. Their events stay."""
    events = [event for trip in trips for event in _events_on(catalog, trip)]
    return Correction("Dissolve trip" if len(trips) == 1 else "Dissolve trips", _said_of(catalog, events, ON_NO_TRIP))


def set_trip_title(catalog: Catalog, trip: int, title: str) -> Correction:
    """A trip that has a title also stays a trip. An empty title brings back the one that we make."""
    events = _events_on(catalog, trip)
    first, *others = [event.id for event in events]
    title = clean_line(title)
    statements = fields.TRIP_TITLE.of_each(others, None) + about_events(catalog, [first], fields.TRIP_TITLE, title)
    if title:
        statements += _one_trip(catalog, events)
    return Correction("Rename trip", statements)
