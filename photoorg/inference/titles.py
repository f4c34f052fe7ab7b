"""Giving events their titles: the user's, their folder's, or ours."""

import json
from dataclasses import replace

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import EventRow, TitleSource, TripRow
from photoorg.catalog.words import Document
from photoorg.clock import Precision
from photoorg.events.titles import HOME, What, Where, event_title
from photoorg.inference.folder_titles import FolderTitles
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.labels.guessing import guessed_aliases, guessed_names, looks_like
from photoorg.inference.place_names import read_places
from photoorg.labels import vocabulary
from photoorg.labels.openings import opening
from photoorg.places.destinations import destination, in_a_sentence
from photoorg.places.place import Place, PlaceKind
from photoorg.search.documents import Owner, document


def _wide_area(event: EventRow, place: Place) -> Where | None:
    """How a title is to name a region or country. On a trip, the country says more than a region that few know."""
    if not event.trip:  # the region or the country of home goes without saying
        return Where(place.name, place.kind) if place.kind == PlaceKind.REGION and not event.at_home else None
    area = place.area
    name = destination(area.country_code, area.county) or destination(area.country_code, area.region) or area.country
    return Where(in_a_sentence(name), PlaceKind.REGION)


def _where(event: EventRow, place: Place | None) -> Where | None:
    """How the event's title is to name its place: as home, as the town around it, or as the place itself."""
    if place is None:
        return None
    if place.kind in (PlaceKind.REGION, PlaceKind.COUNTRY):  # even if one photo was taken at home
        return _wide_area(event, place)
    if event.at_home and place.kind != PlaceKind.OWN:
        return HOME
    keeps_its_name = place.kind in (PlaceKind.OWN, PlaceKind.TYPED, PlaceKind.TOWN)
    label_prefers_town = vocabulary.event_label(event.label).in_town
    if label_prefers_town and place.area.town and not keeps_its_name:
        return Where(place.area.town, PlaceKind.TOWN)
    return Where(place.name, place.kind, place.near)


def _guessed_where(event: EventRow) -> Where | None:
    """How a title is to name the place that the event looks like."""
    sight = looks_like(event)
    if sight is None:
        return None
    return Where(sight.spoken, PlaceKind.TOWN if sight.is_town else "", preposition=sight.preposition)


def _made_title(event: EventRow, place: Place | None) -> str:
    label = vocabulary.event_label(event.label)
    where = _guessed_where(event) or _where(event, place)
    place_words = f"{where.name} {where.kind}" if where else ""
    subjects = json.loads(event.subjects)
    if where and where.kind not in tuple(PlaceKind):  # a landmark says more than a faint subject
        subjects = {words: is_clear for words, is_clear in subjects.items() if is_clear}
    words, is_out_of_town = opening(label, subjects, place_words)
    if is_out_of_town and where and where.kind == PlaceKind.TOWN:
        where = replace(where, near=True)
    return event_title(What(event.label, words), where, event.start, event.end, event.precision)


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
    if event.label not in vocabulary.event_labels():  # one that the user made up, or none
        written.append(event.label)
    name, *synonyms = vocabulary.event_names(event.label)  # the name is empty if the event has no label
    guessed = {"place": guessed_names(event), "alias": guessed_aliases(event)}
    return document(synonyms if name else (), own=written, label=[name], title=made, **guessed)


def give_titles(catalog: Catalog, gazetteers: Gazetteers, ids: list[int]) -> None:
    """Work out and store these events' titles, and their documents in the word index."""
    folders = FolderTitles(catalog, gazetteers)
    events = catalog.events.by_id(ids).values()
    statements = catalog.statements.about(Subject.EVENT, ids)
    trips = catalog.trips.by_id({event.trip for event in events})
    places = read_places(catalog, {event.place for event in events})

    def titled(event: EventRow, trip: TripRow | None) -> EventRow:
        if title := statements[event.id].get(fields.TITLE):
            return event._replace(title=title, title_source=TitleSource.USER)
        if title := _title_of_folder(event, trip, folders):
            return event._replace(title=title, title_source=TitleSource.FOLDER)
        return event._replace(title=_made_title(event, places.get(event.place)), title_source=TitleSource.MADE)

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
