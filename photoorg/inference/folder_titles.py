"""The titles that folders give to the events and trips in them."""

import os
from functools import cache
from typing import NamedTuple

from photoorg.catalog.catalog import Catalog
from photoorg.clock import HOUR
from photoorg.events.folder_names import folder_title
from photoorg.inference.gazetteers import Gazetteers
from photoorg.text import readable

# To take a folder's name, an event or trip needs this share of the folder's photos. A trip also needs this share of
# its own photos to be in that folder.
FOLDER_SHARE = 0.6
_ONE_OCCASION = 36 * HOUR  # a folder whose photos span no longer than this names all its events, whatever their share


class _Folder(NamedTuple):
    title: str | None
    holds_one_occasion: bool


class FolderTitles:
    """The titles that folders' names give. It caches what it reads, so make a new one for each batch."""

    def __init__(self, catalog: Catalog, gazetteers: Gazetteers) -> None:
        self._catalog = catalog
        self._gazetteers = gazetteers
        self._folder = cache(self._read_folder)

    def _read_folder(self, directory: int) -> _Folder:
        name = os.path.basename(os.fsdecode(self._catalog.directories[directory].path))
        title = folder_title(readable(name))
        if not title:
            return _Folder(title=None, holds_one_occasion=False)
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
