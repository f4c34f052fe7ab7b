"""Running the joint model (`labels/annotate.py`) on an event from the catalog. `labelling.py` stores the results."""

import json
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import EventRow, Flag, PhotoRow
from photoorg.catalog.vectors import Vectors
from photoorg.clock import HOUR, Precision, to_datetime
from photoorg.geo import to_points
from photoorg.labels.annotate import Annotation, EventPhotos, annotate
from photoorg.labels.context import Occasion
from photoorg.labels.teaching import Lessons

REACH = 150  # a photo's scenes barely affect those of a photo that is further away than this in the event's order
# A gap in seconds at which two photos are neither close in the model's eyes nor one burst. Any long gap would do.
_FAR_APART = 9 * HOUR


class _CachedLessons(NamedTuple):
    version: int | None  # None until the catalog has any lessons
    lessons: Lessons


def neighbourhood(catalog: Catalog, photo: PhotoRow) -> list[PhotoRow]:
    """The photo and those of its event that are close enough to affect its scenes, the oldest first."""
    return catalog.photos.around(photo, REACH)


def _known_scenes(photos: list[PhotoRow]) -> dict[int, dict[str, bool]]:
    """By index in the list, the scenes known without the model: the user's, and "screenshot" if so flagged."""
    known = {}
    for index, photo in enumerate(photos):
        scenes = Notes.from_json(photo.notes).scenes
        if photo.flags & Flag.SCREENSHOT:
            scenes = {"screenshot": True} | scenes
        if scenes:
            known[index] = scenes
    return known


class Annotator:
    """The joint model of events and scenes, with this library's embeddings and lessons. Any thread may use it."""

    def __init__(self, catalog: Catalog, vectors: Vectors) -> None:
        self.vectors = vectors
        self._catalog = catalog
        # One attribute holds both, so that no thread can see one version's number with another's lessons.
        self._cached = _CachedLessons(version=None, lessons=Lessons())

    def lessons(self) -> Lessons:
        """What has been learned from the user's corrections."""
        version = self._catalog.get_meta("lessons version")
        cached = self._cached
        if cached.version != version:
            cached = _CachedLessons(version, Lessons.from_bytes(self._catalog.get_meta("lessons")))
            self._cached = cached
        return cached.lessons

    def seen(self, photos: Iterable[PhotoRow]) -> list[PhotoRow]:
        """The photos that `infer` can take: those that have an undamaged embedding, and are not hidden."""
        embedded = [photo for photo in photos if photo.is_embedded and not photo.flags & Flag.HIDDEN]
        are_sound = self.vectors.are_sound(np.array([photo.id for photo in embedded], int))
        return list(compress(embedded, are_sound))

    def _occasion(self, event: EventRow) -> Occasion:
        is_day_known = event.precision in (Precision.SECOND, Precision.DAY)
        middle = to_datetime((event.start + event.end) // 2) if is_day_known else None
        kind_of_place = self._catalog.places[event.place].kind if event.place else ""
        return Occasion(middle, event.lat, kind_of_place)

    def infer(self, event: EventRow, photos: list[PhotoRow], label: str | None) -> tuple[Annotation, EventPhotos]:
        """Run the model on photos that `seen` returned, and return its output and its input.

        With a `label`, the event keeps that label and only the scenes are inferred. With None, the model chooses one.
        """
        instants = np.array([photo.instant for photo in photos])
        if event.precision != Precision.SECOND:
            # Photos with only a date share an instant. Spread them out, or they would seem to be taken together.
            instants += _FAR_APART * np.arange(len(photos))
        evidence = self._catalog.evidence.get(event.id)
        given = EventPhotos(
            vectors=self.vectors.read(np.array([photo.id for photo in photos])),
            instants=instants,
            points=to_points([photo.lat for photo in photos], [photo.lon for photo in photos]),
            occasion=self._occasion(event),
            users_scenes=_known_scenes(photos),
            label=label,
            is_users_label=self._catalog.statements.value(fields.LABEL, event.id) is not None,
            leanings=json.loads(evidence.leanings) if evidence else {},
        )
        return annotate(given, self.lessons()), given
