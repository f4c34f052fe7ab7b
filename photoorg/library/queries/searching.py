"""Searching the library."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cached_property, lru_cache

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.catalog.snapshot import Snapshot
from photoorg.errors import PhotoorgError
from photoorg.library.library import Library
from photoorg.models.table import SIGLIP
from photoorg.search import completions
from photoorg.search.content import Content
from photoorg.search.engine import Chip, Results, Search
from photoorg.search.fields.table import SEARCH_FIELDS
from photoorg.search.keywords import Keywords
from photoorg.search.query import MAX_QUERY, quote
from photoorg.workers import cores

__all__ = ["MAX_QUERY", "Chip", "Results", "Searcher", "quote", "within", "without"]


class Searcher:
    """Keeps what is worth keeping between keystrokes. Without the model, all but search by content works."""

    def __init__(self, library: Library) -> None:
        self._library, self._lock = library, threading.Lock()
        self._keywords: tuple[Snapshot, Keywords] | None = None
        self._encode = lru_cache(256)(self._encode_anew)

    @cached_property
    def _encoder(self) -> Callable[[str], Floats]:
        with self._library.models.loading(SIGLIP) as encoders:
            return encoders.text_encoder(threads=min(cores(), 4))

    def _encode_anew(self, text: str) -> Floats:
        return self._encoder(text)

    def warm_up(self) -> None:
        """Load the text encoder before it is needed."""
        with self._lock, suppress(PhotoorgError):
            if self._library.can_see():
                self._encode("a photo")

    def search(self, text: str) -> tuple[Results, Snapshot]:
        library, catalog = self._library, self._library.catalog
        with self._lock:
            snapshot = catalog.snapshot()
            if self._keywords is None or self._keywords[0] is not snapshot:
                self._keywords = snapshot, Keywords(catalog.words, snapshot)
            pictures = Content(library.vectors, self._encode) if library.can_see() else None
            search = Search(catalog, snapshot, self._keywords[1], library.vectors, pictures)
            return search.run(text, date.today()), snapshot

    def ranked(self, text: str, *, best_first: bool = False) -> tuple[Ints, Floats, Results]:
        """Ids and their scores, oldest first unless the best are wanted first."""
        results, snapshot = self.search(text)
        order = np.argsort(-results.scores if best_first else snapshot.photos.instant[results.ids], kind="stable")
        return results.ids[order], results.scores[order], results

    def complete(self, text: str) -> list[str]:
        return completions.complete(text, self._library.catalog, SEARCH_FIELDS)


def without(text: str, chip: Chip) -> str:
    """The query less one of its parts."""
    for start, end in sorted(chip.spans, reverse=True):
        text = f"{text[:start].rstrip()} {text[end:].lstrip()}"
    return text.strip()


def within(text: str, south: float, west: float, north: float, east: float) -> str:
    """The query, narrowed to a region in place of any that it had."""
    box = f"{south - 1e-4:.4f},{west - 1e-4:.4f},{north + 1e-4:.4f},{east + 1e-4:.4f}"
    return " ".join([*re.sub(r"\bwithin:\S*", "", text).split(), f"within:{box}"])
