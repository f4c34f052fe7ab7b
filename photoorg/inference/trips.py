"""Gathering events into trips, and titling those."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import NO_TRIP, EventRow, TripRow
from photoorg.catalog.stale import Stale
from photoorg.events.identity import kept_trip_ids
from photoorg.events.trip_names import trip_title
from photoorg.events.trips import find_trips
from photoorg.geo import to_points
from photoorg.inference.place_names import PlaceRows, read_places, shared_place
from photoorg.inference.titles import FOLDER_SHARE, FolderTitles
from photoorg.places.place import Place

_TRIP_SHARE = 0.85  # a trip is named after the smallest area that holds this share of its events, by weight
_MOST_WEIGHT = 8  # an event weighs its number of photos up to this, so that a trip is not named after its one busy day


class _Trip(NamedTuple):
    row: TripRow
    place: Place | None  # it gets its row only when the trip is stored


class _Membership(NamedTuple):
    """Which trip an event is on, if any, and whether it was at home."""

    trip: int
    at_home: int


def _place_and_names(events: list[EventRow], places: dict[int, Place]) -> tuple[Place | None, list[str]]:
    """The area that holds most of a trip's events, if one does, and the place names for the trip's title."""
    located = [event for event in events if event.place]
    if not located:
        return None, []
    weights = [min(event.size, _MOST_WEIGHT) for event in located]
    return shared_place([places[event.place] for event in located], weights, _TRIP_SHARE)


def _written_title(events: list[EventRow], users_titles: dict[int, str], folders: FolderTitles) -> str | None:
    """The title that the user gave the trip, or else that of the folder which holds most of it."""
    for event in events:
        if event.id in users_titles:
            return users_titles[event.id]
    sizes = Counter[int]()
    for event in events:
        sizes[event.directory] += event.size
    [(directory, size)] = sizes.most_common(1)
    if size < FOLDER_SHARE * sizes.total():
        return None
    return folders.title_for(directory, size)


def _trip(id: int, events: list[EventRow], places: dict[int, Place], written_title: str | None) -> _Trip:
    place, names = _place_and_names(events, places)
    start = events[0].start
    end = max(event.end for event in events)
    title = written_title or trip_title(names, start, end)
    return _Trip(TripRow(id, title, start, end, is_named=bool(written_title)), place)


def _country_number(place: Place | None) -> int:
    """A number that stands for the place's country, or 0 if that is not known."""
    if place is None or not place.area.country_code:
        return 0
    return int(place.area.country_code, base=36)  # which reads its letters as digits


def _group_into_trips(events: list[EventRow], places: dict[int, Place]) -> tuple[list[list[EventRow]], set[int]]:
    """The events of each trip, and the ids of the events that were at home."""
    if not events:
        return [], set()
    starts = np.array([event.start for event in events])
    sizes = np.array([event.size for event in events])
    points = to_points([event.lat for event in events], [event.lon for event in events])
    countries = np.array([_country_number(places.get(event.place)) for event in events])
    numbers, at_home = find_trips(starts, sizes, points, countries)
    members = defaultdict[int, list[EventRow]](list)
    for event, number in zip(events, numbers.tolist(), strict=True):
        if number:  # 0 for an event that is on no trip
            members[number].append(event)
    return list(members.values()), {events[index].id for index in np.flatnonzero(at_home).tolist()}


def _store(catalog: Catalog, trips: list[_Trip], moved: dict[int, _Membership]) -> None:
    """Store the trips that changed. `moved` has the new membership, by id, of each event for which it changed."""
    place_rows = PlaceRows(catalog)
    old_rows = catalog.trips.by_id(trip.row.id for trip in trips)
    rows = [trip.row._replace(place=place_rows.id_of(trip.place)) for trip in trips]
    changed = [row for row in rows if row != old_rows.get(row.id)]
    catalog.trips.save(changed)
    catalog.events.save(
        event._replace(trip=moved[id].trip, at_home=moved[id].at_home)
        for id, event in catalog.events.by_id(moved).items()
    )
    on_changed_trips = catalog.events.among("trip", (row.id for row in changed))
    catalog.todo.add(Stale.TITLE, {*moved, *(event.id for event in on_changed_trips)})


def plan_trips(catalog: Catalog) -> Callable[[], None]:
    """Work out every trip, which needs no lock. Returns the function that stores the differences."""
    events = catalog.events.dated()
    places = read_places(catalog, {event.place for event in events})
    groups, at_home = _group_into_trips(events, places)
    new_ids = count(catalog.trips.next_id())
    kept_ids = kept_trip_ids([[event.trip for event in group] for group in groups])
    members = {id or next(new_ids): group for id, group in zip(kept_ids, groups, strict=True)}

    trip_of_event = {event.id: id for id, group in members.items() for event in group}
    moved = {}
    # An event that has lost its date is included, so that it is taken off its old trip.
    for event in [*events, *catalog.events.undated_on_trip_or_at_home()]:
        membership = _Membership(trip_of_event.get(event.id, NO_TRIP), event.id in at_home)
        if membership != (event.trip, event.at_home):
            moved[event.id] = membership

    users_titles = {each.id: each.value for each in catalog.statements.every(fields.TRIP_TITLE) if each.value}
    folders = FolderTitles(catalog)
    trips = [_trip(id, group, places, _written_title(group, users_titles, folders)) for id, group in members.items()]
    return lambda: _store(catalog, trips, moved)
