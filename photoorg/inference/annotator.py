"""Putting an event's rows to the joint model. Nothing here writes."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import EventRow, Flag, PhotoRow
from photoorg.catalog.vectors import Vectors
from photoorg.clock import HOUR, Precision, to_datetime
from photoorg.geo import to_points
from photoorg.labels.annotate import Annotation, EventPhotos, annotate
from photoorg.labels.context import Occasion
from photoorg.labels.teaching import Lessons

REACH = 150  # photos on each side, beyond which one photo's scenes have no pull to speak of
_FAR_APART = 9 * HOUR


def _known_scenes(photos: list[PhotoRow]) -> dict[int, dict[str, bool]]:
    """By index in the list, the scenes that are known without looking: the user's, and screenshots by their names."""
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
        self._lessons: dict[int | None, Lessons] = {None: Lessons()}  # the latest, by their version

    def lessons(self) -> Lessons:
        """What has been learned from the user's corrections."""
        version = self._catalog.get_meta("lessons version")
        lessons = self._lessons.get(version)
        if lessons is None:
            lessons = Lessons.from_bytes(self._catalog.get_meta("lessons"))
            self._lessons = {version: lessons}
        return lessons

    def seen(self, photos: Iterable[PhotoRow]) -> list[PhotoRow]:
        """Those of the photos that the model has looked at, and that the user has not hidden."""
        embedded = [photo for photo in photos if photo.is_embedded and not photo.flags & Flag.HIDDEN]
        are_sound = self.vectors.are_sound(np.array([photo.id for photo in embedded], int))
        return list(compress(embedded, are_sound))

    def _occasion(self, event: EventRow) -> Occasion:
        middle = to_datetime((event.start + event.end) // 2) if event.precision <= Precision.DAY else None
        kind_of_place = self._catalog.places[event.place].kind if event.place else ""
        return Occasion(middle, event.lat, kind_of_place)

    def infer(self, event: EventRow, photos: list[PhotoRow], label: str | None) -> tuple[Annotation, EventPhotos]:
        """The model's answer for these seen photos, and what it was given. A label that is not None is held fixed."""
        instants = np.array([photo.instant for photo in photos])
        if event.precision > Precision.SECOND:  # photos that share only a rough date are no neighbours
            instants += _FAR_APART * np.arange(len(photos))
        given = EventPhotos(
            vectors=self.vectors.read(np.array([photo.id for photo in photos])),
            instants=instants,
            points=to_points([photo.lat for photo in photos], [photo.lon for photo in photos]),
            occasion=self._occasion(event),
            users_scenes=_known_scenes(photos),
            users_label=label,
        )
        return annotate(given, self.lessons()), given
