"""Searching the library."""

import logging
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.tables.texts import TEXT_STAGE
from photoorg.errors import PhotoorgError
from photoorg.library.library import Library
from photoorg.models.table import TEXT_TOWER
from photoorg.ocr.lines import ReadWord, from_stored
from photoorg.places.recognition import shipped_sights
from photoorg.search import completions, engine
from photoorg.search.context import Context
from photoorg.search.engine import Results
from photoorg.search.fields.field import SearchField
from photoorg.search.fields.pictures import CLOSEST
from photoorg.search.fields.table import SEARCH_FIELDS
from photoorg.search.keywords import Keywords
from photoorg.search.match import Chip, ChipKind
from photoorg.search.offers import Offer, offers, without
from photoorg.search.pictures.content import Content
from photoorg.search.pictures.frames import Frames
from photoorg.search.pictures.weights import search_weights
from photoorg.search.pointing import best_moment, matched_words
from photoorg.search.query import MAX_QUERY, quote
from photoorg.vision import former
from photoorg.vision.encoders import EmbedText

__all__ = [
    "CLOSEST",
    "MAX_QUERY",
    "Chip",
    "ChipKind",
    "Offer",
    "Pointer",
    "ReadWord",
    "Results",
    "Searcher",
    "quote",
    "within",
    "without",
]

_CACHED_TEXTS = 256  # the embeddings of so many recent texts are kept
_BOX_MARGIN = 1e-4  # degrees, so that rounding loses no photo on the edge

_log = logging.getLogger(__name__)


class Ranking(NamedTuple):
    ids: Ints
    scores: Floats  # one for each of the ids
    results: Results


class Pointer(NamedTuple):
    moment: float | None = None  # the seconds into a clip at which it best shows what was asked for
    words: Sequence[ReadWord] = ()  # those of the photo's text that were asked for


class _Indexes(NamedTuple):
    """What is worked out once for each state of the library."""

    keywords: Keywords
    frames: Frames


class Searcher:
    """Runs queries, and keeps the text encoder and its caches between them. Only search by content needs the model."""

    def __init__(self, library: Library, fields: Sequence[SearchField] = SEARCH_FIELDS) -> None:
        self._library = library
        self._fields = fields
        self._lock = threading.Lock()
        self._indexes: _Indexes | None = None
        self._encode: EmbedText | None = None  # by the text tower, once it has been loaded

    @cached_property
    def _former_encode(self) -> EmbedText | None:
        """By the former model, if the user still has it. It serves until the text tower has been downloaded."""
        folder = self._library.models.cache / former.FOLDER_NAME
        if not folder.exists():
            return None
        try:
            return lru_cache(_CACHED_TEXTS)(former.FormerTextEncoder(folder))
        except Exception:  # onnxruntime's errors share no base class
            _log.warning("The former model could not be loaded", exc_info=True)
            return None

    def _encode_by_text_tower(self, text: str) -> Floats:
        """The tower is loaded only now, since many queries do not need it."""
        if self._encode is None:
            self._encode = lru_cache(_CACHED_TEXTS)(self._library.models.load(TEXT_TOWER))
        return self._encode(text)

    def _encoder(self) -> EmbedText | None:
        if not self._library.models.is_ready(TEXT_TOWER):
            return self._former_encode
        self.__dict__.pop("_former_encode", None)  # forgets the cached property, which frees the former model's memory
        return self._encode_by_text_tower

    def warm_up(self) -> None:
        """Load the text encoder and search's tables before they are needed."""
        shipped_sights()
        search_weights()
        with self._lock, suppress(PhotoorgError):
            if encode := self._encoder():
                encode("a photo")

    def _context(self) -> Context:
        """What a query is run against: the library as it is now."""
        library = self._library
        catalog = library.catalog
        snapshot = catalog.snapshot()
        if self._indexes is None or self._indexes.keywords.snapshot is not snapshot:
            frames = Frames(library.vectors, len(snapshot.listed), library.moment_vectors, catalog.moments.clips())
            self._indexes = _Indexes(Keywords(catalog, snapshot), frames)
        encode = self._encoder() if snapshot.embedded.any() else None
        content = Content(self._indexes.frames, encode) if encode else None
        return Context(catalog, snapshot, self._indexes.keywords, library.vectors, self._indexes.frames, content)

    def search(self, text: str) -> tuple[Results, Snapshot]:
        """What the query finds, and the state of the library that it was found in."""
        with self._lock:
            context = self._context()
            return engine.answer(text, date.today(), context, self._fields), context.snapshot

    def offers(self, results: Results) -> list[Offer]:
        """What to try instead of a query that found nothing."""
        with self._lock:
            return offers(results, date.today(), self._context(), self._fields)

    def point_at(self, results: Results, photo: int) -> Pointer:
        """Where in this photo the query matched."""
        lines = from_stored(self._library.catalog.results.values(TEXT_STAGE, [photo]).get(photo))
        with self._lock:
            return Pointer(best_moment(self._context(), results.chips, photo), matched_words(lines, results.chips))

    def ranked(self, text: str, *, best_first: bool = False) -> Ranking:
        """What the query finds, oldest first unless the best are wanted first."""
        results, snapshot = self.search(text)
        keys = -results.scores if best_first else snapshot.photos.instant[results.ids]
        order = np.argsort(keys, kind="stable")
        return Ranking(results.ids[order], results.scores[order], results)

    def complete(self, text: str) -> list[str]:
        """Whole queries that the text may be the start of, the likeliest first."""
        return completions.complete(text, self._library.catalog, self._fields)


def within(text: str, south: float, west: float, north: float, east: float) -> str:
    """The query with a `within:` for this box on the map, which replaces any that it had."""
    edges = (south - _BOX_MARGIN, west - _BOX_MARGIN, north + _BOX_MARGIN, east + _BOX_MARGIN)
    box = ",".join(f"{edge:.4f}" for edge in edges)
    other_words = re.sub(r"\bwithin:\S*", "", text).split()
    return " ".join([*other_words, f"within:{box}"])
