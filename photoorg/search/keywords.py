"""Matching photos by their terms in the word index, and scoring them by tf-idf: the cosine measure of Chen et al.

A photo's vector holds its terms at their columns' weights, and the query's holds its terms at their inverse
document frequencies (SMART's lnc.ltc), so a photo's length does not change as the library grows.

"Keywords" here are all of a photo's terms, not only the keywords that the user gave it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import Snapshot, look_up
from photoorg.catalog.words import EDGE, Words
from photoorg.search.documents import GUESSED_PLACE, IN_PICTURE, OTHER_NAME_COLUMNS, OWNER_SLOTS, WEIGHTS, Column, Owner

Columns = tuple[Column, ...]

EVERY_COLUMN: Columns = tuple(Column)
PLAIN_COLUMNS: Columns = (Column.OWN, Column.LABEL, Column.PLACE, Column.KIND, Column.FILE, Column.CAMERA)
PLACE_COLUMNS: Columns = (Column.PLACE, *OTHER_NAME_COLUMNS)


class _Lookup(NamedTuple):
    columns: Columns
    terms: list[str]


@dataclass(frozen=True)
class Phrase:
    """Terms in a row, and where in the word index to look for them."""

    terms: tuple[str, ...]
    within: Columns = PLAIN_COLUMNS  # where they may be a part of a name
    whole: Columns = ()  # where they must be a whole name
    prefix: bool = False  # the last term may be unfinished
    in_picture: bool = False  # the text in photos counts too, though never for `is_in`
    owner: Owner | None = None  # only its documents count

    def lookups(self) -> list[_Lookup]:
        """What to ask the word index for."""
        lookups = []
        if self.terms and self.within:
            lookups.append(_Lookup(self.within, list(self.terms)))
        if self.terms and self.whole:
            closing = [] if self.prefix else [EDGE]
            lookups.append(_Lookup(self.whole, [EDGE, *self.terms, *closing]))
        return lookups

    def is_in(self, index: Words) -> bool:
        return any(index.exists(columns, terms, prefix=self.prefix) for columns, terms in self.lookups())


def _are_of_events(documents: Ints) -> Mask:
    return np.asarray(documents % OWNER_SLOTS == Owner.EVENT)


def is_known_place(index: Words, terms: Sequence[str], *, prefix: bool) -> bool:
    """Whether the terms are in the name of a place that is more than a guess."""
    return not _are_of_events(index.find(PLACE_COLUMNS, terms, prefix=prefix)).all()


def _guesses_apart(column: Column, documents: Ints) -> dict[str, Ints]:
    """The ids of documents under their column, but those of guessed places under GUESSED_PLACE. No array is empty."""
    parts: dict[str, Ints] = {column: documents}
    if column in PLACE_COLUMNS:
        is_guess = _are_of_events(documents)
        parts = {column: documents[~is_guess], GUESSED_PLACE: documents[is_guess]}
    return {source: ids for source, ids in parts.items() if len(ids)}


class Keywords:
    """Finds and scores photos by their terms, in one state of the catalog. Arrays are indexed by photo id."""

    def __init__(self, catalog: Catalog, snapshot: Snapshot) -> None:
        self._index = catalog.words
        self._texts = catalog.texts
        self.snapshot = snapshot

    @cached_property
    def _owners(self) -> dict[Owner, Ints]:
        """For each kind of owner, an array by photo id: the id of the photo's event, of its place, and so on."""
        places = self.snapshot.best_known_place
        photo_ids = np.arange(len(places), dtype=np.int32)
        return {
            Owner.PHOTO: photo_ids,
            Owner.SCENES: photo_ids,
            Owner.EVENT: self.snapshot.photos.event,
            Owner.PLACE: places,
            Owner.AREA: self.snapshot.places.area[places],
            Owner.DIRECTORY: self.snapshot.photos.directory,
        }

    @cached_property
    def _lengths(self) -> Floats:
        """The length of each photo's vector."""
        masses = self.snapshot.documents.mass
        document_ids = (ids * OWNER_SLOTS + owner for owner, ids in self._owners.items())  # as `Owner.document_id`
        squared = sum(look_up(masses, ids) for ids in document_ids)
        return np.sqrt(np.maximum(squared, 1), dtype=np.float32)

    def _photos_with(self, documents: Ints) -> Mask:
        """The photos that have any of the documents with these ids."""
        found = np.zeros(len(self._lengths), bool)
        owner_ids, owners = np.divmod(documents, OWNER_SLOTS)  # the inverse of `Owner.document_id`
        for owner in np.unique(owners).tolist():
            ids = owner_ids[owners == owner]
            owner_id_of_photo = self._owners[Owner(owner)]
            is_wanted = np.zeros(max(ids.max(), owner_id_of_photo.max()) + 1, bool)
            is_wanted[ids] = True
            found |= is_wanted[owner_id_of_photo]
        return found

    def by_column(self, phrase: Phrase) -> dict[str, Mask]:
        """For each column that has the phrase, the photos that have it there."""
        found: dict[str, Mask] = {}
        for columns, terms in phrase.lookups():
            for column in columns:
                documents = self._index.find([column], terms, prefix=phrase.prefix)
                if phrase.owner is not None:
                    documents = documents[documents % OWNER_SLOTS == phrase.owner]
                for source, ids in _guesses_apart(column, documents).items():
                    photos = self._photos_with(ids)
                    found[source] = photos | found[source] if source in found else photos
        if phrase.in_picture and phrase.terms:
            ids = self._texts.find_unless_stamped(phrase.terms, prefix=phrase.prefix)
            if len(ids):
                found[IN_PICTURE] = self._photos_with(ids * OWNER_SLOTS + Owner.PHOTO)
        return found

    def weights(self, by_column: dict[str, Mask]) -> Floats:
        """A term's weight in each photo: that of the weightiest column it is in, or else zero."""
        weights = np.zeros(len(self._lengths), np.float32)
        for column, found in by_column.items():
            np.maximum(weights, found * np.float32(WEIGHTS[column]), out=weights)
        return weights

    def cosines(self, term_weights: Sequence[Floats]) -> Floats:
        """Each photo's cosine with a query, given the `weights` of each of the query's terms."""
        library_size = int(np.count_nonzero(self.snapshot.listed))
        products = np.zeros(len(self._lengths), np.float32)
        inverse_frequencies = []
        for weights in term_weights:
            frequency = max(int(np.count_nonzero(weights)), 1)
            inverse_frequency = float(np.log1p(library_size / frequency))
            products += inverse_frequency * weights
            inverse_frequencies.append(inverse_frequency)
        query_length = max(float(np.linalg.norm(inverse_frequencies)), 1e-9)
        return np.minimum(products / (self._lengths * query_length), 1)
