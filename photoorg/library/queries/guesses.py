"""The guessed places that the user has yet to confirm or turn down."""

from dataclasses import dataclass

import numpy as np

from photoorg.arrays import even_sample
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import EventRow, Flag
from photoorg.clock import Precision, dates_text
from photoorg.inference.labels.annotator import Annotator
from photoorg.inference.labels.guessing import looks_like
from photoorg.places.recognition import likeness_to, shipped_sights
from photoorg.places.sight import Sight

_MOST_PHOTOS_COMPARED = 300  # of a larger event, an even sample is


@dataclass(frozen=True)
class PlaceQuestion:
    """Was this event at this place?"""

    event: int
    sight: Sight
    dates: str
    size: int  # how many photos a Yes would place
    photos: list[int]  # a few to judge by


def photos_to_place(catalog: Catalog, event: int) -> list[int]:
    """The ids of the event's photos that a Yes would place: those on show that a camera took."""
    left_out = Flag.HIDDEN | Flag.SCREENSHOT | Flag.DRAWN
    return [photo.id for photo in catalog.photos.of_events([event]) if not photo.flags & left_out]


def _photos_to_judge_by(catalog: Catalog, annotator: Annotator, ids: list[int], sight: Sight, count: int) -> list[int]:
    """The photo that looks most like the sight, and then others from all through the event, which Yes places too."""
    seen = annotator.seen(catalog.photos.by_id(even_sample(ids, _MOST_PHOTOS_COMPARED)).values())
    chosen = []
    if seen:
        vectors = annotator.vectors.read(np.array([photo.id for photo in seen]))
        chosen.append(seen[likeness_to(sight, vectors, shipped_sights()).argmax()].id)
    others = [id for id in ids if id not in chosen]
    spread = np.linspace(0, len(others) - 1, min(count - len(chosen), len(others))).round().astype(int)
    return chosen + [others[index] for index in spread]


def _question(catalog: Catalog, annotator: Annotator, event: EventRow, sight: Sight, photos: int) -> PlaceQuestion:
    ids = photos_to_place(catalog, event.id)
    dates = dates_text(event.start, event.end, Precision(event.precision))
    return PlaceQuestion(event.id, sight, dates, len(ids), _photos_to_judge_by(catalog, annotator, ids, sight, photos))


def place_questions(catalog: Catalog, annotator: Annotator, count: int, photos: int) -> list[PlaceQuestion]:
    """Up to `count` questions, on the largest events first, each with up to so many `photos`."""
    return [
        _question(catalog, annotator, event, sight, photos)
        for event in catalog.events.with_guessed_places(count)
        if (sight := looks_like(event))
    ]
