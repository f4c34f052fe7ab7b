"""Putting an event's rows to the joint model. Nothing here writes."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import EventRow, Flag, PhotoRow
from photoorg.catalog.vectors import Vectors
from photoorg.clock import HOUR, Precision, to_datetime
from photoorg.geo import to_points
from photoorg.labels.annotate import Annotation, EventPhotos, annotate
from photoorg.labels.context import Occasion
from photoorg.library.library import Library

REACH = 150  # photos on each side, beyond which one photo's scenes have no pull to speak of


def seen(vectors: Vectors, photos: Iterable[PhotoRow]) -> list[PhotoRow]:
    """Those that the model has looked at, and that the user has not hidden."""
    embedded = [photo for photo in photos if photo.embedded == photo.fingerprint and not photo.flags & Flag.HIDDEN]
    return list(compress(embedded, vectors.are_sound(np.array([photo.id for photo in embedded], int))))


def infer(
    library: Library, event: EventRow, photos: list[PhotoRow], label: str | None
) -> tuple[Annotation, EventPhotos]:
    """For photos that have been seen, and with the event's label clamped unless it is None."""
    apart = 9 * HOUR * (event.precision > Precision.SECOND)  # photos that share only a rough date are no neighbours
    middle = to_datetime((event.start + event.end) // 2) if event.precision <= Precision.DAY else None
    said = {n: Notes.from_json(photo.notes).scenes for n, photo in enumerate(photos) if photo.notes != "{}"}
    by_name = {n for n, photo in enumerate(photos) if photo.flags & Flag.SCREENSHOT}
    given = EventPhotos(
        library.vectors.read(np.array([photo.id for photo in photos])),
        np.array([photo.instant + n * apart for n, photo in enumerate(photos)]),
        to_points([photo.lat for photo in photos], [photo.lon for photo in photos]),
        Occasion(middle, event.lat, library.catalog.places[event.place].kind if event.place else ""),
        said | {n: {"screenshot": True} | said.get(n, {}) for n in by_name},
        label,
    )
    return annotate(given, library.lessons()), given
