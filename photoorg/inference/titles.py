"""Giving events their titles: the user's, their folder's, or ours."""

import os
from collections.abc import Callable
from functools import cache

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import EventRow
from photoorg.catalog.words import Document
from photoorg.clock import HOUR, Precision
from photoorg.events.titles import HOME, Where, event_title, folder_title
from photoorg.inference.naming import read_places
from photoorg.labels import vocabulary
from photoorg.places.place import Place
from photoorg.search.documents import Owner, document
from photoorg.text import readable

FOLDER_SHARE, _ONE_OCCASION = 0.6, 36 * HOUR


def folder_names(catalog: Catalog) -> Callable[[int, int], str | None]:
    """A folder's name titles so many of its photos if they are most of it, or if it holds only one occasion."""

    @cache
    def about(directory: int) -> tuple[str | None, bool]:
        title = folder_title(readable(os.path.basename(os.fsdecode(catalog.directories[directory].path))))
        first, last = catalog.photos.period_of_directory(directory) if title else (0, 0)
        return title, last - first <= _ONE_OCCASION

    def name(directory: int, size: int) -> str | None:
        title, is_brief = about(directory)
        fits = title and (is_brief or not catalog.photos.directory_has_more(directory, int(size / FOLDER_SHARE)))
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


def give_titles(catalog: Catalog, ids: list[int]) -> None:
    named_by_folder = folder_names(catalog)
    events = catalog.events.by_id(ids).values()
    said = catalog.statements.about(Subject.EVENT, ids)
    trips = catalog.trips.by_id({event.trip for event in events})
    places = read_places(catalog, {event.place for event in events} | {trip.place for trip in trips.values()})
    changed, documents = [], {}
    for event in events:
        documents[Owner.EVENT.document_id(event.id)] = Document()
        if not event.size:
            continue
        label = vocabulary.event_label(event.label)
        trip = trips.get(event.trip)
        title = said[event.id].get(fields.TITLE)
        source = "user"
        if not title and event.precision < Precision.NONE:
            title, source = named_by_folder(event.directory, event.size), "folder"
            title = None if trip and title == trip.title else title
        if not title:
            where = _where(event, places.get(event.place or (trip.place if trip else 0)))
            opening = label.title or label.name
            title = event_title(event.label, opening, where, event.start, event.end, event.precision)
            source = "made"
        if (title, source) != (event.title, event.title_source):
            changed.append(event._replace(title=title, title_source=source))
        name, *synonyms = vocabulary.event_names(event.label)
        own = [title] * (source != "made") + ([trip.title] if trip and trip.is_named else [])
        words = document(synonyms if name else (), own=own, label=[name], title=[title] * (source == "made"))
        documents[Owner.EVENT.document_id(event.id)] = words
    catalog.events.save(changed)
    catalog.words.save(documents)
