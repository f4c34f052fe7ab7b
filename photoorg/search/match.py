"""What a part of a query gives back: the photos that it matches, and a chip that shows how it was read."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from photoorg.arrays import Floats, Mask

Spans = tuple[tuple[int, int], ...]  # stretches of the query's text, each with its start and its end
Reasons = dict[str, Mask]  # each sentence that may explain a match, and the photos that it is true of

UNFINISHED = "…"  # ends the text of a chip for a name that was taken to be half typed
NO_SCORE = np.float32(0)


class ChipKind(StrEnum):
    DATE = "date"
    PLACE = "place"
    NAME = "name"
    WORDS = "words"
    TRIP = "trip"


@dataclass(frozen=True)
class Chip:
    """A small label that shows the user how one part of the query was understood: as a date, a place, and so on."""

    kind: str  # a ChipKind, or the name of a search field
    text: str
    spans: Spans  # where in the query that part is
    negated: bool = False
    also_words: bool = False  # it was also read as a description of the picture
    follows_or: bool = False


@dataclass(frozen=True, eq=False)
class Match:
    """The photos that a part of a query matches, how well, and why.

    Arrays are indexed by photo id. They may be shared with other matches, so they are never changed in place.
    """

    photos: Mask
    scores: Floats | np.float32 = NO_SCORE  # not negative; of no meaning for a photo that does not match
    reasons: Reasons = field(default_factory=dict)
    # For each name or word that is not in `scores` yet, its weight in each photo. They are passed up the tree to a
    # `Reading`, since `Keywords.cosines` needs all of a query's terms at once.
    terms: tuple[Floats, ...] = ()

    def limited_to(self, among: Mask) -> "Match":
        return replace(self, photos=self.photos & among)


def merge_reasons(all_reasons: Iterable[Reasons]) -> Reasons:
    """The reasons of several matches, in their order. A reason that occurs twice gets the union of its photos."""
    together: Reasons = {}
    for reasons in all_reasons:
        for reason, photos in reasons.items():
            together[reason] = together[reason] | photos if reason in together else photos
    return together
