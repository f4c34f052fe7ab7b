"""Gathering events into trips, titling those, and lending places to their events that have no position."""

from collections import Counter
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import NO_PLACE, NO_TRIP, EventRow, TripRow
from photoorg.catalog.stale import Stale
from photoorg.clock import day_of
from photoorg.events.identity import kept_trip_ids
from photoorg.events.trip_names import Names, Stop, trip_title
from photoorg.events.trips import Events, find_trips
from photoorg.events.users_trips import Candidate, trips_as_corrected
from photoorg.geo import to_points
from photoorg.inference.folder_titles import FOLDER_SHARE, FolderTitles
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.labels.guessing import looks_like
from photoorg.inference.place_names import PlaceRows, read_places
from photoorg.inference.trip_places import HomeNames, borrowed_places, stops_of
from photoorg.places.place import Place


class _Standing(NamedTuple):
    """What the trips settle about an event."""

    trip: int
    at_home: int
    borrowed_place: Place | None  # it gets its row only when it is stored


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


def _trip(id: int, events: list[EventRow], stops: list[Stop], home: Names, written_title: str | None) -> TripRow:
    start = events[0].start
    end = max(event.end for event in events)
    title = written_title or trip_title(stops, home, start, end)
    return TripRow(id, title, start, end, is_named=bool(written_title))


def _whereabouts(event: EventRow, place: Place | None) -> tuple[float | None, float | None, str]:
    """The latitude, longitude and country code of the event, or else of the place that it looks like."""
    if sight := looks_like(event):
        return sight.lat, sight.lon, sight.country_code
    return event.lat, event.lon, place.area.country_code if place else ""


def _as_arrays(events: list[EventRow], places: dict[int, Place], outings: dict[int, float]) -> Events:
    lats, lons, countries = zip(*(_whereabouts(event, places.get(event.place)) for event in events), strict=True)
    return Events(
        starts=np.array([event.start for event in events]),
        sizes=np.array([event.size for event in events]),
        outings=np.array([outings.get(event.id, np.nan) for event in events]),
        points=to_points([event.lat for event in events], [event.lon for event in events]),
        whereabouts=to_points(lats, lons),
        countries=np.array([int(code or "0", base=36) for code in countries]),  # which reads letters as digits
    )


def _group_into_trips(
    catalog: Catalog, events: list[EventRow], places: dict[int, Place]
) -> tuple[list[list[EventRow]], set[int]]:
    """The events of each trip, and the ids of the events that were at home."""
    if not events:
        return [], set()
    outings = {row.id: row.outing for row in catalog.evidence.having() if row.outing is not None}
    numbers, at_home = find_trips(_as_arrays(events, places, outings))
    users_words = catalog.statements.trips_of_events()
    candidates = [
        Candidate(day_of(event.start), number, is_at_home, users_words.get(event.id))
        for event, number, is_at_home in zip(events, numbers.tolist(), at_home.tolist(), strict=True)
    ]
    trips = [[events[index] for index in trip] for trip in trips_as_corrected(candidates)]
    return trips, {events[index].id for index in np.flatnonzero(at_home).tolist()}


def _store(catalog: Catalog, trips: list[TripRow], moved: dict[int, _Standing]) -> None:
    """Store the trips that changed. `moved` has the new standing, by id, of each event for which it changed."""
    old_rows = catalog.trips.by_id(trip.id for trip in trips)
    changed = [trip for trip in trips if trip != old_rows.get(trip.id)]
    catalog.trips.save(changed)
    place_rows = PlaceRows(catalog)
    events = []
    for id, event in catalog.events.by_id(moved).items():
        trip, at_home, borrowed_place = moved[id]
        place = place_rows.id_of(borrowed_place) if event.lat is None else event.place
        events.append(event._replace(trip=trip, at_home=at_home, place=place))
    catalog.events.save(events)
    on_changed_trips = catalog.events.among("trip", (trip.id for trip in changed))
    if moved:
        catalog.todo.add(Stale.CONTEXT)
    catalog.todo.add(Stale.TITLE, {*moved, *(event.id for event in on_changed_trips)})


def _old_standing(event: EventRow, places: dict[int, Place]) -> _Standing:
    return _Standing(event.trip, event.at_home, places.get(event.place) if event.lat is None else None)


def _without_borrowed_place(event: EventRow) -> EventRow:
    """The event with only what its own photos say, so that a place that was lent is never evidence."""
    return event._replace(place=NO_PLACE) if event.lat is None and event.place else event


def plan_trips(catalog: Catalog, gazetteers: Gazetteers) -> Callable[[], None]:
    """Work out every trip, which needs no lock. Returns the function that stores the differences."""
    dated = catalog.events.dated()
    undated = catalog.events.undated_on_trip_or_at_home()  # these have lost their dates, and must leave their trips
    places = read_places(catalog, {event.place for event in [*dated, *undated]})
    events = [_without_borrowed_place(event) for event in dated]
    groups, at_home = _group_into_trips(catalog, events, places)
    new_ids = count(catalog.trips.next_id())
    kept_ids = kept_trip_ids([[event.trip for event in group] for group in groups])
    members = {id or next(new_ids): group for id, group in zip(kept_ids, groups, strict=True)}
    trip_of_event = {event.id: id for id, group in members.items() for event in group}

    users_titles = {each.id: each.value for each in catalog.statements.every(fields.TRIP_TITLE) if each.value}
    folders = FolderTitles(catalog, gazetteers)
    home = HomeNames((event for event in events if event.id not in trip_of_event), places)
    trips = []
    borrowed: dict[int, Place] = {}
    for id, group in members.items():
        borrowed |= borrowed_places(group, places)
        stops = stops_of(group, places, borrowed)
        trips.append(_trip(id, group, stops, home.at(group[0].start), _written_title(group, users_titles, folders)))

    moved = {}
    for event in [*dated, *undated]:
        standing = _Standing(trip_of_event.get(event.id, NO_TRIP), event.id in at_home, borrowed.get(event.id))
        if standing != _old_standing(event, places):
            moved[event.id] = standing
    return lambda: _store(catalog, trips, moved)
