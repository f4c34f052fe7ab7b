"""Keyword matching by the paper's cosine measure.

A photo's vector holds its terms at their fields' weights, and the query's holds its terms at their inverse
document frequencies (SMART's lnc.ltc), so a photo's length does not change as the library grows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.catalog.snapshot import Snapshot, look_up
from photoorg.catalog.words import EDGE, Words
from photoorg.search.documents import OWNERS, WEIGHTS, Owner

EVERY_FIELD = tuple(WEIGHTS)
PLAIN_FIELDS = tuple(field for field in WEIGHTS if field not in ("alias", "nearby"))
PLACE_FIELDS = ("place", "alias", "nearby")


@dataclass(frozen=True)
class Phrase:
    """Terms in a row: within a name in the `fields`, or as a whole name in the `whole` ones."""

    terms: tuple[str, ...]
    fields: tuple[str, ...] = PLAIN_FIELDS
    whole: tuple[str, ...] = ()
    prefix: bool = False

    def forms(self) -> list[tuple[tuple[str, ...], list[str]]]:
        as_name = [EDGE, *self.terms] + [EDGE] * (not self.prefix)
        return [(fields, terms) for fields, terms in ((self.fields, [*self.terms]), (self.whole, as_name)) if fields]

    def is_in(self, words: Words) -> bool:
        return bool(self.terms) and any(
            words.exists(fields, terms, prefix=self.prefix) for fields, terms in self.forms()
        )


class Keywords:
    """For one state of the catalog."""

    def __init__(self, words: Words, snapshot: Snapshot) -> None:
        self._words, self._snapshot = words, snapshot

    @cached_property
    def _owners(self) -> dict[Owner, Ints]:
        """For each kind of document, which one each photo has."""
        photos, places = self._snapshot.photos, self._snapshot.place_or_events
        own, areas = np.arange(len(places), dtype=np.int32), self._snapshot.places.area[places]
        return dict(zip(Owner, (own, own, photos.event, places, areas, photos.directory), strict=True))

    @cached_property
    def _lengths(self) -> Floats:
        masses = sum(
            look_up(self._snapshot.documents.mass, ids * OWNERS + owner) for owner, ids in self._owners.items()
        )
        return np.sqrt(np.maximum(masses, 1), dtype=np.float32)

    def _photos(self, documents: Ints) -> Mask:
        found = np.zeros(len(self._lengths), bool)
        for owner in np.unique(documents % OWNERS).tolist():
            ids = documents[documents % OWNERS == owner] // OWNERS
            of_photos = self._owners[Owner(owner)]
            has = np.zeros(max(ids.max(), of_photos.max()) + 1, bool)
            has[ids] = True
            found |= has[of_photos]
        return found

    def by_field(self, phrase: Phrase) -> dict[str, Mask]:
        found: dict[str, Mask] = {}
        for fields, terms in phrase.forms() if phrase.terms else ():
            for field in fields:
                if len(documents := self._words.find([field], terms, prefix=phrase.prefix)):
                    found[field] = self._photos(documents) | found.get(field, False)
        return found

    def weights(self, by_field: dict[str, Mask]) -> Floats:
        """A term's weight in each photo: that of the weightiest field it is in."""
        weights = np.zeros(len(self._lengths), np.float32)
        for field, found in by_field.items():
            np.maximum(weights, found * np.float32(WEIGHTS[field]), out=weights)
        return weights

    def cosines(self, term_weights: Sequence[Floats]) -> Floats:
        size = int(np.count_nonzero(self._snapshot.listed))
        total = np.zeros(len(self._lengths), np.float32)
        rarities = [float(np.log1p(size / max(int(np.count_nonzero(weights)), 1))) for weights in term_weights]
        for weights, rarity in zip(term_weights, rarities, strict=True):
            total += rarity * weights
        return np.minimum(total / (self._lengths * max(float(np.linalg.norm(rarities)), 1e-9)), 1)
