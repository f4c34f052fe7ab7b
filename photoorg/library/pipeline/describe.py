"""Titles for events, and trips with theirs."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from photoorg.catalog import stale
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import EventRow, TripRow
from photoorg.catalog.words import Document
from photoorg.clock import HOUR, Precision
from photoorg.events.titles import HOME, Where, event_title, folder_title, trip_title
from photoorg.events.trips import find_trips
from photoorg.geo import to_points
from photoorg.labels import vocabulary
from photoorg.library.library import Library
from photoorg.library.pipeline.naming import PlaceNamer, read_places, shared_place
from photoorg.places.place import Place
from photoorg.search.documents import Owner, document
from photoorg.text import readable

_FOLDER_SHARE, _ONE_OCCASION = 0.6, 36 * HOUR
_TRIP_SHARE = 0.85


def _folder_names(catalog: Catalog) -> Callable[[int, int], str | None]:
    """A folder's name titles so many of its photos if they are most of it, or if it holds only one occasion."""

    @cache
    def about(directory: int) -> tuple[str | None, bool]:
        title = folder_title(readable(os.path.basename(os.fsdecode(catalog.directories[directory].path))))
        first, last = catalog.photos.period_of_directory(directory) if title else (0, 0)
        return title, last - first <= _ONE_OCCASION

    def name(directory: int, size: int) -> str | None:
        title, is_brief = about(directory)
        fits = title and (is_brief or not catalog.photos.directory_has_more(directory, int(size / _FOLDER_SHARE)))
        return title if fits else None

    return name


def _where(event: EventRow, place: Place | None) -> Where | None:
    if place is None:
        return None
    if event.at_home and place.kind != "own":
        return HOME
    if vocabulary.event_label(event.label).in_town and place.area.town and place.kind not in ("own", "place", "town"):
        return Where(place.area.town, "town")
    return Where(place.name, place.kind, place.near)


def give_titles(library: Library, ids: list[int]) -> None:
    catalog, named_by_folder = library.catalog, _folder_names(library.catalog)
    events, said = catalog.events.by_id(ids).values(), catalog.said.about("event", ids)
    trips = catalog.trips.by_id({event.trip for event in events})
    places = read_places(catalog, {event.place for event in events} | {trip.place for trip in trips.values()})
    changed, documents = [], {}
    for event in events:
        documents[Owner.EVENT.document_id(event.id)] = Document()
        if not event.size:
            continue
        label, trip = vocabulary.event_label(event.label), trips.get(event.trip)
        title, source = said[event.id].get("title", {}).get("", event.written_title), "user"
        if not title and event.precision < Precision.NONE:
            title, source = named_by_folder(event.directory, event.size), "folder"
            title = None if trip and title == trip.title else title
        if not title:
            where = _where(event, places.get(event.place or (trip.place if trip else 0)))
            opening = label.title or label.name
            title, source = event_title(event.label, opening, where, event.start, event.end, event.precision), "made"
        if (title, source) != (event.title, event.title_source):
            changed.append(event._replace(title=title, title_source=source))
        name, *synonyms = vocabulary.event_names(event.label)
        own = [title] * (source != "made") + ([trip.title] if trip and trip.is_named else [])
        words = document(synonyms if name else (), own=own, label=[name], title=[title] * (source == "made"))
        documents[Owner.EVENT.document_id(event.id)] = words
    catalog.events.save(changed)
    catalog.words.save(documents)


def _trip(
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
    title = title or (named_by_folder(directory, size) if size >= _FOLDER_SHARE * folders.total() else None)
    start, end = events[0].start, max(event.end for event in events)
    return TripRow(events[0].id, title or trip_title(names, start, end), start, end, 0, bool(title)), place


def plan_trips(library: Library) -> Callable[[], None]:
    """Work out every trip, which needs no lock. What it returns stores the differences."""
    catalog, named_by_folder = library.catalog, _folder_names(library.catalog)
    events, members = catalog.events.dated(), defaultdict[int, list[EventRow]](list)
    places = read_places(catalog, {event.place for event in events})
    wanted = {event.id: (0, 0) for event in catalog.events.undated_on_trips()}
    if events:
        starts, sizes = np.array([(event.start, event.size) for event in events]).T
        points = to_points([event.lat for event in events], [event.lon for event in events])
        countries = np.array([int(places[e.place].area.country_code or "0", 36) if e.place else 0 for e in events])
        numbers, at_home = find_trips(starts, sizes, points, countries)
        for event, number, is_home in zip(events, numbers.tolist(), at_home.tolist(), strict=True):
            if number:
                members[number].append(event)
            if (now := (members[number][0].id if number else 0, is_home)) != (event.trip, event.at_home):
                wanted[event.id] = now
    said = {statement.id: statement.value for statement in catalog.said.every("event", "trip title")}
    trips = [_trip(group, places, said, named_by_folder) for group in members.values()]

    def store() -> None:
        namer, olds = PlaceNamer(library), catalog.trips.by_id(trip.id for trip, _ in trips)
        rows = (trip._replace(place=namer.id_of(place)) for trip, place in trips)
        catalog.trips.save(changed := [trip for trip in rows if trip != olds.get(trip.id)])
        moved = catalog.events.by_id(wanted).values()
        catalog.events.save(event._replace(trip=wanted[event.id][0], at_home=wanted[event.id][1]) for event in moved)
        retitled = [event.id for event in catalog.events.among("trip", (trip.id for trip in changed))]
        catalog.todo.add(stale.TITLE, {*wanted, *retitled})

    return store
