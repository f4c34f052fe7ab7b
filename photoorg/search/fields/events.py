"""`event:` and `trip:`."""

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import TripRow
from photoorg.labels.vocabulary import event_names
from photoorg.search.context import Context
from photoorg.search.documents import Column, Owner
from photoorg.search.fields.field import number
from photoorg.search.keywords import Phrase
from photoorg.search.match import Match
from photoorg.search.suggestions import fitting
from photoorg.search.terms import terms

_ID_MARK = "#"
_TITLE_COLUMNS = (Column.OWN, Column.TITLE)  # of the titles that a person wrote, and of ours


def match_event(context: Context, value: str) -> Match:
    """The photos of the event with this id ("#12"), or of the events with this label or title.

    If it is neither a label nor a whole title, a part of a title is enough.
    """
    event_of_photo = context.snapshot.photos.event
    if value.startswith(_ID_MARK):
        return Match(event_of_photo == number(value.removeprefix(_ID_MARK)))
    events = context.catalog.events
    wanted = terms(value)
    labels = [label for label in events.labels() if any(terms(name) == wanted for name in event_names(label))]
    whole_title = Phrase(tuple(wanted), within=(), whole=_TITLE_COLUMNS, owner=Owner.EVENT)
    photos = np.isin(event_of_photo, events.ids_labelled(labels)) | context.find_phrase(whole_title, value).photos
    if labels or photos.any():
        return Match(photos)
    part_of_title = Phrase(tuple(wanted), within=_TITLE_COLUMNS, prefix=True, owner=Owner.EVENT)
    return Match(context.find_phrase(part_of_title, value).photos)


def explain_event(catalog: Catalog, value: str) -> str:
    """The event's title for an id, and the label's name for a label."""
    if value.startswith(_ID_MARK):
        event = catalog.events.get(number(value.removeprefix(_ID_MARK)))
        if event:
            return event.title
    shown_name = event_names(value)[0]
    return shown_name or value


def complete_event(catalog: Catalog, typed: str) -> list[str]:
    """Labels, and then the titles that a person wrote."""
    labels = [event_names(label)[0] for label in catalog.events.labels()]
    return list(dict.fromkeys(fitting(labels, typed) + fitting(catalog.events.written_titles(), typed)))


def _trips_titled(catalog: Catalog, value: str) -> list[TripRow]:
    """The trips with exactly this title or, if there is none, with its words in theirs, the latest first."""
    trips = sorted(catalog.trips.by_id(catalog.events.trip_ids()).values(), key=lambda trip: -trip.start)
    start = " " + " ".join(terms(value))
    exact = [trip for trip in trips if trip.title == value]
    return exact or [trip for trip in trips if start in " " + " ".join(terms(trip.title))]


def match_trip(context: Context, value: str) -> Match:
    """The photos of the trip with this id, or of those with this title."""
    snapshot = context.snapshot
    is_title = bool(terms(value)) and not value.isdecimal()
    ids = [trip.id for trip in _trips_titled(context.catalog, value)] if is_title else [number(value)]
    return Match(np.isin(snapshot.events.trip, ids)[snapshot.photos.event])


def complete_trip(catalog: Catalog, typed: str) -> list[str]:
    return [trip.title for trip in _trips_titled(catalog, typed) if trip.title != typed and not trip.title.isdecimal()]


def explain_trip(catalog: Catalog, value: str) -> str:
    trip = catalog.trips.get(number(value))
    return trip.title if trip else value
