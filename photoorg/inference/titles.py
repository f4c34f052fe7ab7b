"""Giving events their titles: the user's, their folder's, or ours."""

import os
from functools import cache
from typing import NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import EventRow, TitleSource, TripRow
from photoorg.catalog.words import Document
from photoorg.clock import HOUR, Precision
from photoorg.events.folder_names import folder_title
from photoorg.events.titles import HOME, Where, event_title
from photoorg.inference.place_names import read_places
from photoorg.labels import vocabulary
from photoorg.places.place import Place, PlaceKind
from photoorg.search.documents import Owner, document
from photoorg.text import readable

# To take a folder's name, an event or trip needs this share of the folder's photos. A trip also needs this share of
# its own photos to be in that folder.
FOLDER_SHARE = 0.6
_ONE_OCCASION = 36 * HOUR  # a folder whose photos span no longer than this names all its events, whatever their share


class _Folder(NamedTuple):
    title: str | None
    holds_one_occasion: bool


class FolderTitles:
    """The titles that folders' names give. It caches what it reads, so make a new one for each batch."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._folder = cache(self._read_folder)

    def _read_folder(self, directory: int) -> _Folder:
        name = os.path.basename(os.fsdecode(self._catalog.directories[directory].path))
        title = folder_title(readable(name))
        if not title:
            return _Folder(title=None, holds_one_occasion=False)
        first, last = self._catalog.photos.period_of_directory(directory)
        return _Folder(title, holds_one_occasion=last - first <= _ONE_OCCASION)

    def title_for(self, directory: int, size: int) -> str | None:
        """The title that the folder gives to an event or trip of `size` photos.

        None if its name makes no title, or if it holds several occasions and this one is too small a part of it.
        """
        folder = self._folder(directory)
        if folder.title is None or folder.holds_one_occasion:
            return folder.title
        if self._catalog.photos.directory_has_more(directory, int(size / FOLDER_SHARE)):
            return None
        return folder.title


def _where(event: EventRow, place: Place | None) -> Where | None:
    """How the event's title is to name its place: as home, as the town around it, or as the place itself."""
    if place is None:
        return None
    if event.at_home and place.kind != PlaceKind.OWN:
        return HOME
    keeps_its_name = place.kind in (PlaceKind.OWN, PlaceKind.TYPED, PlaceKind.TOWN)
    label_prefers_town = vocabulary.event_label(event.label).in_town
    if label_prefers_town and place.area.town and not keeps_its_name:
        return Where(place.area.town, PlaceKind.TOWN)
    return Where(place.name, place.kind, place.near)


def _made_title(event: EventRow, place: Place | None) -> str:
    label = vocabulary.event_label(event.label)
    opening = label.title or label.name
    return event_title(event.label, opening, _where(event, place), event.start, event.end, event.precision)


def _title_of_folder(event: EventRow, trip: TripRow | None, folders: FolderTitles) -> str | None:
    """The title that the event's folder gives it, unless that folder names its whole trip."""
    if event.precision == Precision.NONE:
        return None
    title = folders.title_for(event.directory, event.size)
    if trip and title == trip.title:
        return None
    return title


def _document(event: EventRow, trip: TripRow | None) -> Document:
    """The event's document for the word index. Titles that a person wrote count for more than ours."""
    written = []
    made = []
    if event.title_source == TitleSource.MADE:
        made.append(event.title)
    else:
        written.append(event.title)
    if trip and trip.is_named:
        written.append(trip.title)
    name, *synonyms = vocabulary.event_names(event.label)  # the name is empty if the event has no label
    return document(synonyms if name else (), own=written, label=[name], title=made)


def give_titles(catalog: Catalog, ids: list[int]) -> None:
    """Work out and store these events' titles, and their documents in the word index."""
    folders = FolderTitles(catalog)
    events = catalog.events.by_id(ids).values()
    statements = catalog.statements.about(Subject.EVENT, ids)
    trips = catalog.trips.by_id({event.trip for event in events})
    places = read_places(catalog, {event.place for event in events} | {trip.place for trip in trips.values()})

    def titled(event: EventRow, trip: TripRow | None) -> EventRow:
        if title := statements[event.id].get(fields.TITLE):
            return event._replace(title=title, title_source=TitleSource.USER)
        if title := _title_of_folder(event, trip, folders):
            return event._replace(title=title, title_source=TitleSource.FOLDER)
        place = trip.place if trip and not event.place else event.place
        return event._replace(title=_made_title(event, places.get(place)), title_source=TitleSource.MADE)

    changed = []
    documents = {}
    for event in events:
        words = Document()  # an event with no photos left is taken out of the index
        if event.size:
            trip = trips.get(event.trip)
            new = titled(event, trip)
            words = _document(new, trip)
            if new != event:
                changed.append(new)
        documents[Owner.EVENT.document_id(event.id)] = words
    catalog.events.save(changed)
    catalog.words.save(documents)
