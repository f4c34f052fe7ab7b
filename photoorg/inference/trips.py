"""Gathering events into trips, and titling those."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.rows import EventRow, TripRow
from photoorg.catalog.stale import Stale
from photoorg.events.identity import kept_trip_ids
from photoorg.events.titles import trip_title
from photoorg.events.trips import find_trips
from photoorg.geo import to_points
from photoorg.inference.naming import PlaceNamer, read_places, shared_place
from photoorg.inference.titles import FOLDER_SHARE, folder_names
from photoorg.library.library import Library
from photoorg.places.place import Place

_TRIP_SHARE = 0.85


def _trip(
    id: int,
    events: list[EventRow],
    places: dict[int, Place],
    said: dict[int, str],
    named_by_folder: Callable[[int, int], str | None],
) -> tuple[TripRow, Place | None]:
    located, folders = [event for event in events if event.place], Counter[int]()
    for event in events:
        folders[event.directory] += event.size
    # Each event counts a little for itself, so that a trip is not named after its one busy day.
    weights = [min(event.size, 8) for event in located]
    place, names = (
        shared_place([places[event.place] for event in located], weights, _TRIP_SHARE) if located else (None, [])
    )
    directory, size = folders.most_common(1)[0]
    title = next((said[event.id] for event in events if said.get(event.id)), None)
    title = title or (named_by_folder(directory, size) if size >= FOLDER_SHARE * folders.total() else None)
    start, end = events[0].start, max(event.end for event in events)
    return TripRow(id, title or trip_title(names, start, end), start, end, 0, bool(title)), place


def _found(events: list[EventRow], places: dict[int, Place]) -> tuple[list[list[EventRow]], set[int]]:
    """The events of each trip, and the ids of the events that were at home."""
    if not events:
        return [], set()
    starts, sizes = np.array([(event.start, event.size) for event in events]).T
    points = to_points([event.lat for event in events], [event.lon for event in events])
    countries = np.array([int(places[e.place].area.country_code or "0", 36) if e.place else 0 for e in events])
    numbers, at_home = find_trips(starts, sizes, points, countries)
    members = defaultdict[int, list[EventRow]](list)
    for event, number in zip(events, numbers.tolist(), strict=True):
        if number:
            members[number].append(event)
    return list(members.values()), {events[at].id for at in np.flatnonzero(at_home).tolist()}


def plan_trips(library: Library) -> Callable[[], None]:
    """Work out every trip, which needs no lock. What it returns stores the differences."""
    catalog, named_by_folder = library.catalog, folder_names(library.catalog)
    events = catalog.events.dated()
    places = read_places(catalog, {event.place for event in events})
    groups, at_home = _found(events, places)
    new_ids = count(catalog.trips.next_id())
    ids = [id or next(new_ids) for id in kept_trip_ids([[event.trip for event in group] for group in groups])]
    trip_of = {event.id: id for id, group in zip(ids, groups, strict=True) for event in group}
    wanted = {}
    for event in [*events, *catalog.events.undated_on_trips()]:
        now = trip_of.get(event.id, 0), event.id in at_home
        if now != (event.trip, event.at_home):
            wanted[event.id] = now
    said = {statement.id: statement.value or "" for statement in catalog.statements.every(fields.TRIP_TITLE)}
    trips = [_trip(id, group, places, said, named_by_folder) for id, group in zip(ids, groups, strict=True)]

    def store() -> None:
        namer = PlaceNamer(library)
        olds = catalog.trips.by_id(trip.id for trip, _ in trips)
        rows = (trip._replace(place=namer.id_of(place)) for trip, place in trips)
        catalog.trips.save(changed := [trip for trip in rows if trip != olds.get(trip.id)])
        moved = catalog.events.by_id(wanted).values()
        catalog.events.save(event._replace(trip=wanted[event.id][0], at_home=wanted[event.id][1]) for event in moved)
        retitled = [event.id for event in catalog.events.among("trip", (trip.id for trip in changed))]
        catalog.todo.add(Stale.TITLE, {*wanted, *retitled})

    return store
