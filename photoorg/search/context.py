"""What the parts of a query look photos up in."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np

from photoorg.arrays import Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.vectors import Vectors
from photoorg.search.documents import GUESSED_PLACE, IN_PICTURE, Column
from photoorg.search.keywords import Keywords, Phrase
from photoorg.search.match import Match, merge_reasons
from photoorg.search.pictures.content import Content
from photoorg.search.pictures.frames import Frames
from photoorg.search.pictures.meaning import Meaning

GUESS_IN_A_REASON = "the place that its event looks like, which is a guess"
# How each column ends the sentence that tells the user why a photo matched: "“dog” is in its labels".
_COLUMN_IN_A_REASON: dict[str, str] = {
    Column.OWN: "your keywords, caption or title",
    Column.LABEL: "its labels",
    Column.TITLE: "its event's title",
    Column.PLACE: "its place",
    Column.KIND: "its kind of place",
    Column.ALIAS: "another name of its place",
    Column.NEARBY: "a place nearby",
    GUESSED_PLACE: GUESS_IN_A_REASON,
    IN_PICTURE: "the text in the picture",
    Column.FILE: "its file or folder name",
    Column.CAMERA: "its camera",
}


@dataclass(frozen=True)
class Context:
    """One state of the library, for the length of one search."""

    catalog: Catalog
    snapshot: Snapshot
    keywords: Keywords
    vectors: Vectors
    frames: Frames  # those, and the vectors of the moments in clips
    pictures: Content | None  # None without the model, and until a photo has an embedding
    _cache: dict[Hashable, Match] = field(default_factory=dict, init=False)

    def cached(self, key: Hashable, compute: Callable[["Context"], Match]) -> Match:
        """The result of `compute`, which is called only once for each key."""
        if key not in self._cache:
            self._cache[key] = compute(self)
        return self._cache[key]

    def meaning(self, text: str) -> Meaning:
        """How surely the text names a thing. Without the model, none does."""
        return self.pictures.meaning(text) if self.pictures else Meaning.NAME

    def mask_of(self, ids: Iterable[int]) -> Mask:
        """By photo id, whether it is one of these. Photos that are newer than the snapshot are left out."""
        mask = np.zeros_like(self.snapshot.listed)
        chosen = np.fromiter(ids, int)
        mask[chosen[chosen < len(mask)]] = True
        return mask

    def find_phrase(self, phrase: Phrase, shown_as: str) -> Match:
        """The photos that have the phrase in the word index. Their reasons quote it as `shown_as`.

        The match has no scores yet, but the phrase's weights as its one item of `terms`.
        """
        return self.find_any([phrase], shown_as)

    def find_any(self, phrases: Iterable[Phrase], shown_as: str) -> Match:
        """As `find_phrase`, for the photos that have any of these."""
        return self.match_of(merge_reasons(map(self.keywords.by_column, phrases)), shown_as)

    def match_of(self, by_column: dict[str, Mask], shown_as: str) -> Match:
        """As `find_phrase`, given the photos that have the phrase in each column."""
        weights = self.keywords.weights(by_column)
        reasons = {f"“{shown_as}” is in {_COLUMN_IN_A_REASON[column]}": photos for column, photos in by_column.items()}
        return Match(weights > 0, reasons=reasons, terms=(weights,))
