"""The place that an event with no position looks like. It is only ever a guess, until the user confirms it."""

from collections.abc import Iterator, Sequence

import numpy as np

from photoorg.arrays import Floats, even_sample
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import EventRow, FixSource, Flag, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import DAY, Precision
from photoorg.geo import km_between, to_points
from photoorg.inference.labels.annotator import Annotator
from photoorg.places.kinds import country_aliases
from photoorg.places.recognition import MOST_PHOTOS, NEIGHBOURLY_SECONDS, recognize, shipped_sights
from photoorg.places.sight import Sight

_VOUCHING_SECONDS = 2 * DAY  # other events that start within this time have a say in a guess
_DAY_TRIP_KM = 300


def looks_like(event: EventRow) -> Sight | None:
    """The place that the event's pictures seem to show. An event with a position has none."""
    if event.lat is not None or not event.looks_like:
        return None
    return Sight.from_json(event.looks_like)


def guessed_names(event: EventRow) -> list[str]:
    """The names of the place that the event looks like, of its town and of its country."""
    sight = looks_like(event)
    return list(dict.fromkeys(filter(None, [sight.name, sight.town, sight.country]))) if sight else []


def guessed_aliases(event: EventRow) -> list[str]:
    """The other names of the country that the event looks like."""
    sight = looks_like(event)
    return list(country_aliases().get(sight.country_code, ())) if sight else []


def _may_guess(event: EventRow, photos: list[PhotoRow], statements: StatementsAbout) -> bool:
    """Whether the event has no position, and the user has neither removed one nor turned down a guess.

    Undated files get no guess, since they share an event only by having been saved on one day.
    """
    if event.lat is not None or event.precision == Precision.NONE or statements.get(fields.NO_GUESS):
        return False
    return not any(photo.fix_source == FixSource.USER for photo in photos)


def _embeddings(annotator: Annotator, photos: list[PhotoRow]) -> Floats:
    """The embeddings of those of the photos that a camera took. A screenshot of a place was not taken there."""
    taken = [photo for photo in photos if not photo.flags & (Flag.SCREENSHOT | Flag.DRAWN)]
    seen = annotator.seen(even_sample(taken, MOST_PHOTOS))
    return annotator.vectors.read(np.array([photo.id for photo in seen], int))


def _before_and_after(catalog: Catalog, event: EventRow) -> list[list[PhotoRow]]:
    """The photos of other events that were taken just before this one, and those just after it."""
    if event.precision != Precision.SECOND:
        return []
    periods = [(event.start - NEIGHBOURLY_SECONDS, event.start), (event.end + 1, event.end + NEIGHBOURLY_SECONDS)]
    return [
        [
            photo
            for photo in catalog.photos.between(*period)
            if photo.event != event.id and photo.precision == Precision.SECOND
        ]
        for period in periods
    ]


def _neighbours(catalog: Catalog, annotator: Annotator, event: EventRow) -> Iterator[Floats]:
    """Yield the embeddings from before the event and from after it, but for those whose guess was turned down."""
    for photos in _before_and_after(catalog, event):
        statements = catalog.statements.about(Subject.EVENT, {photo.event for photo in photos})
        yield _embeddings(annotator, [photo for photo in photos if not statements[photo.event].get(fields.NO_GUESS)])


def _is_ruled_out(catalog: Catalog, event: EventRow, sight: Sight) -> bool:
    """Whether the positions of the events both before and after this one are too far from the sight."""
    around = catalog.events.starting_between(event.start - _VOUCHING_SECONDS, event.end + _VOUCHING_SECONDS)
    located = [other for other in around if other.lat is not None]
    if not located or not located[0].start < event.start < located[-1].start:
        return False
    points = to_points([other.lat for other in located], [other.lon for other in located])
    return bool((km_between(points, to_points([sight.lat], [sight.lon])) > _DAY_TRIP_KM).all())


def guess_place(
    catalog: Catalog, annotator: Annotator, event: EventRow, pictures: list[PhotoRow], statements: StatementsAbout
) -> str:
    """What `EventRow.looks_like` is to hold, given the event's photos without its paperwork.

    It is the whole sight as JSON, which outlives any change to the list of sights.
    """
    if not _may_guess(event, pictures, statements):
        return ""
    sight = recognize(_embeddings(annotator, pictures), shipped_sights(), _neighbours(catalog, annotator, event))
    if sight:
        return "" if _is_ruled_out(catalog, event, sight) else sight.to_json()
    embedded = [photo for photo in pictures if photo.is_embedded and not photo.flags & Flag.HIDDEN]
    if event.looks_like and len(annotator.seen(embedded)) < len(embedded):
        return event.looks_like  # until its photos are embedded again
    return ""


def list_neighbours_as_stale(catalog: Catalog, event: EventRow) -> None:
    """Have the events around this one guessed at again. Call it when its own guess changes."""
    catalog.todo.add(
        Stale.LABELS, {photo.event for photos in _before_and_after(catalog, event) for photo in photos if photo.event}
    )


def list_guesses_near_as_stale(catalog: Catalog, changed: Sequence[EventRow]) -> None:
    """Have the guesses that these events may have had a say in made again. Pass both their old rows and their new."""
    starts = np.array([event.start for event in changed if event.size], int)
    ends = np.array([event.end for event in changed if event.size], int)
    near = [
        event.id
        for event in catalog.events.with_guessed_places()
        if ((starts < event.end + _VOUCHING_SECONDS) & (ends > event.start - _VOUCHING_SECONDS)).any()
    ]
    catalog.todo.add(Stale.LABELS, near)
