"""The titles that folders give to the events and trips in them."""

import os
from functools import cache
from typing import NamedTuple

from photoorg.catalog.catalog import Catalog
from photoorg.clock import HOUR
from photoorg.events.folder_names import folder_words
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.place_names import read_places
from photoorg.places.capitals import Capitals, may_lack_capitals
from photoorg.search.lexicon import is_common
from photoorg.text import readable

# To take a folder's name, an event or trip needs this share of the folder's photos. A trip also needs this share of
# its own photos to be in that folder.
FOLDER_SHARE = 0.6
_ONE_OCCASION = 36 * HOUR  # a folder whose photos span no longer than this names all its events, whatever their share


class _Folder(NamedTuple):
    title: str | None
    holds_one_occasion: bool


def _words_of(catalog: Catalog, directory: int) -> str | None:
    return folder_words(readable(os.path.basename(os.fsdecode(catalog.directories[directory].path))))


def open_gazetteer_if_needed(catalog: Catalog, gazetteers: Gazetteers, events: list[int]) -> None:
    """Open the gazetteer if these events' folders will need it. Its first use takes too long for a transaction."""
    directories = {event.directory for event in catalog.events.by_id(events).values() if event.size}
    if any(may_lack_capitals(_words_of(catalog, directory) or "") for directory in directories):
        gazetteers.current()


class FolderTitles:
    """The titles that folders' names give. It caches what it reads, so make a new one for each batch."""

    def __init__(self, catalog: Catalog, gazetteers: Gazetteers) -> None:
        self._catalog = catalog
        self._gazetteers = gazetteers
        self._folder = cache(self._read_folder)

    def _with_capitals(self, text: str, directory: int) -> str:
        if may_lack_capitals(text):
            visited = read_places(self._catalog, self._catalog.events.places_in_directory(directory))
            text = Capitals(self._gazetteers.current(), visited.values(), is_common).given_to(text)
        return text[0].upper() + text[1:]

    def _read_folder(self, directory: int) -> _Folder:
        text = _words_of(self._catalog, directory)
        if not text:
            return _Folder(title=None, holds_one_occasion=False)
        title = self._with_capitals(text, directory)
        first, last = self._catalog.photos.period_of_directory(directory)
        return _Folder(title, holds_one_occasion=last - first <= _ONE_OCCASION)

    def title_for(self, directory: int, size: int) -> str | None:
        """The title that the folder gives to an event or trip of `size` photos.

        None if its name makes no title, or if it holds several occasions and this one is too small a part of it.
        """
        folder = self._folder(directory)
        if folder.title is None or folder.holds_one_occasion:
            return folder.title
        if self._catalog.photos.directory_has_more(directory, int(size / FOLDER_SHARE)):
            return None
        return folder.title
