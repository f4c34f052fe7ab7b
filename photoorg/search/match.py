"""What a part of a query gives back: the photos that it matches, and a chip that shows how it was read."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from photoorg.arrays import Floats, Mask

Spans = tuple[tuple[int, int], ...]  # stretches of the query's text, each with its start and its end
Reasons = dict[str, Mask]  # each sentence that may explain a match, and the photos that it is true of

NO_SCORE = np.float32(0)


class ChipKind(StrEnum):
    DATE = "date"
    PLACE = "place"
    NAME = "name"
    WORDS = "words"
    TRIP = "trip"


@dataclass(frozen=True)
class Chip:
    """How one part of the query was read, and where in the query it stands."""

    kind: str  # a ChipKind, or the name of a search field
    text: str
    spans: Spans
    negated: bool = False
    also_words: bool = False  # it was also read as a description of the picture


@dataclass(frozen=True, eq=False)
class Match:
    """Arrays are indexed by photo id. They may be shared with other matches, so they are never changed in place."""

    photos: Mask
    scores: Floats | np.float32 = NO_SCORE  # not negative; of no meaning for a photo that does not match
    reasons: Reasons = field(default_factory=dict)
    # The weights of each name or word that is yet to be scored, since the cosine takes all of a query's terms at once.
    terms: tuple[Floats, ...] = ()

    def limited_to(self, among: Mask) -> "Match":
        return replace(self, photos=self.photos & among)


def merged(all_reasons: Iterable[Reasons]) -> Reasons:
    """The reasons of several matches, in their order. One that several give is true of the photos of them all."""
    together: Reasons = {}
    for reasons in all_reasons:
        for reason, photos in reasons.items():
            together[reason] = together[reason] | photos if reason in together else photos
    return together
