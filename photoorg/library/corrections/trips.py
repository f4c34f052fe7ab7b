"""Corrections to trips. Trips change with regrouping, so a trip's title is kept on one of its events."""

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.library.corrections.correction import Correction
from photoorg.library.corrections.events import about_events
from photoorg.library.corrections.names import clean_line


def set_trip_title(catalog: Catalog, trip: int, title: str) -> Correction:
    events = [event.id for event in catalog.events.having(trip=trip)]
    if not events:
        raise PhotoorgError("That trip has just been regrouped. Choose it again.")
    first, *others = events
    cleared = fields.TRIP_TITLE.of_each(others, None)
    return Correction("Rename trip", cleared + about_events(catalog, [first], fields.TRIP_TITLE, clean_line(title)))
