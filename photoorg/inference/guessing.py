"""The place that an event with no position looks like. It is only ever a guess, until the user confirms it."""

from photoorg.catalog import fields
from photoorg.catalog.rows import EventRow, FixSource, Flag, PhotoRow
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import Precision
from photoorg.labels.annotate import Annotation, EventPhotos
from photoorg.places.kinds import country_aliases
from photoorg.places.recognition import recognize, shipped_sights
from photoorg.places.sight import Sight


def looks_like(event: EventRow) -> Sight | None:
    """The place that the event's pictures seem to show. An event with a position has none."""
    if event.lat is not None or not event.looks_like:
        return None
    return Sight.from_json(event.looks_like)


def guessed_names(event: EventRow) -> list[str]:
    """Every name of the place that the event looks like, and of its town and its country."""
    sight = looks_like(event)
    if sight is None:
        return []
    return [sight.name, sight.town, sight.country, *country_aliases().get(sight.country_code, ())]


def may_guess(event: EventRow, photos: list[PhotoRow], statements: StatementsAbout) -> bool:
    """Whether the event has no position, and the user has neither removed one nor turned down a guess.

    Undated files get no guess, since they share an event only by having been saved on one day.
    """
    if event.lat is not None or event.precision == Precision.NONE or statements.get(fields.NO_GUESS):
        return False
    return not any(photo.fix_source == FixSource.USER for photo in photos)


def guess_place(photos: list[PhotoRow], annotation: Annotation, given: EventPhotos) -> str:
    """What `EventRow.looks_like` is to hold, given the event's photos that the model has seen.

    It is the whole sight as JSON, which outlives any change to the list of sights.
    """
    # A screenshot or a leaflet of a place was not taken there.
    rows = [
        row
        for row, photo in enumerate(photos)
        if not (photo.flags & (Flag.SCREENSHOT | Flag.DRAWN) or annotation.is_paperwork[row])
    ]
    sight = recognize(given.vectors[rows], shipped_sights())
    return sight.to_json() if sight else ""
