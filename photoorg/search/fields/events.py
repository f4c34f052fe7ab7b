"""`event:` and `trip:`."""

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.labels.vocabulary import event_names
from photoorg.search.context import Context
from photoorg.search.documents import Column
from photoorg.search.fields.field import number
from photoorg.search.fields.names import match_name
from photoorg.search.match import Match
from photoorg.text import terms

_ID_MARK = "#"


def match_event(context: Context, value: str) -> Match:
    """The photos of the event with this id ("#12"), or of the events with this label, or else with this title."""
    event_of_photo = context.snapshot.photos.event
    if value.startswith(_ID_MARK):
        return Match(event_of_photo == number(value.removeprefix(_ID_MARK)))
    events = context.catalog.events
    wanted = terms(value)
    labels = [label for label in events.labels() if any(terms(name) == wanted for name in event_names(label))]
    if labels:
        return Match(np.isin(event_of_photo, events.ids_labelled(labels)))
    return match_name(context, value, Column.TITLE)


def explain_event(catalog: Catalog, value: str) -> str:
    """The event's title for an id, and the label's name for a label."""
    if value.startswith(_ID_MARK):
        event = catalog.events.get(number(value.removeprefix(_ID_MARK)))
        if event:
            return event.title
    shown_name = event_names(value)[0]
    return shown_name or value


def match_trip(context: Context, value: str) -> Match:
    """The photos of the trip with this id."""
    snapshot = context.snapshot
    return Match(snapshot.events.trip[snapshot.photos.event] == number(value))


def explain_trip(catalog: Catalog, value: str) -> str:
    trip = catalog.trips.get(number(value))
    return trip.title if trip else value
