"""The folders that make up the library, and those left out of it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statement
from photoorg.catalog.rows import State
from photoorg.paths import parts_of


@dataclass(frozen=True)
class Folders:
    included: list[str]
    excluded: list[str]

    @cached_property
    def _is_included(self) -> dict[tuple[str, ...], bool]:
        """Whether each folder that the user named is included, by the parts of its path."""
        return {tuple(parts_of(path)): path in self.included for path in (*self.included, *self.excluded)}

    def _holds_parts(self, parts: Sequence[str]) -> bool:
        for length in range(len(parts), -1, -1):  # the path itself, and then each folder above it
            above = tuple(parts[:length])
            if above in self._is_included:
                return self._is_included[above]
        return False

    def holds(self, path: str) -> bool:
        """Whether the path is in the library. The innermost folder that the user included or excluded decides."""
        return self._holds_parts(parts_of(path))

    def _is_root(self, path: str) -> bool:
        parts = parts_of(path)
        return not parts or not self._holds_parts(parts[:-1])

    @property
    def roots(self) -> list[str]:
        """The included folders that a walk from another would not reach."""
        return [path for path in self.included if self._is_root(path)]


def folder_statement(path: str, is_included: bool | None) -> Statement[bool]:
    """The statement that includes or excludes a folder. With None, it takes back what was said of the folder."""
    key = quote_from_bytes(os.fsencode(path))  # percent-encoded, since a path need not be valid text
    return fields.FOLDER.of(fields.LIBRARY_ID, is_included, key)


def folder_of_key(key: str) -> str:
    """The folder that a statement with this key is about."""
    return os.fsdecode(unquote_to_bytes(key))


def folders(catalog: Catalog) -> Folders:
    """The folders that the user has added to the library, and those that they have left out."""
    is_included = {folder_of_key(key): value for key, value in catalog.statements.of_library(fields.FOLDER).items()}
    return Folders(
        included=sorted(path for path in is_included if is_included[path]),
        excluded=sorted(path for path in is_included if not is_included[path]),
    )


class _FolderIdentity(NamedTuple):
    """What a folder keeps when one above it is renamed."""

    name: str
    device: str
    inode: str


class Exclusions:
    """Tells a scan what to leave out. A folder that was left out stays out when one above it is renamed."""

    def __init__(self, catalog: Catalog, known: Folders) -> None:
        self._catalog = catalog
        self._known = known
        self._lost = {  # the former paths of excluded folders that are no longer there
            _FolderIdentity(os.path.basename(path), row.device, row.inode): path
            for path in known.excluded
            if not os.path.exists(path)
            for row in catalog.directories.having(path=os.fsencode(path))
        }

    def _follow_rename(self, old: str, new: str) -> None:
        """Exclude the folder at its new path instead of its old one, and move its rows there."""
        catalog = self._catalog
        with catalog.db.writing(durable=True):
            catalog.statements.put([folder_statement(old, None), folder_statement(new, False)])
            if not catalog.directories.having(path=os.fsencode(new)):
                rows = catalog.directories.having(path=os.fsencode(old))
                catalog.directories.save(row._replace(path=os.fsencode(new)) for row in rows)

    def is_left_out(self, path: str) -> bool:
        """Whether a scan is to skip this folder. If it is an excluded one at a new path, that move is recorded."""
        if not self._known.excluded:
            return False
        if not self._known.holds(path):
            return True
        if not self._lost or path in self._known.included:
            return False
        try:
            status = os.stat(path)
        except OSError:
            return False
        identity = _FolderIdentity(os.path.basename(path), str(status.st_dev), str(status.st_ino))
        former_path = self._lost.pop(identity, None)
        if former_path:
            self._follow_rename(former_path, path)
        return former_path is not None


def drop_what_is_left_out(catalog: Catalog, path: str) -> None:
    """Mark as gone the files below this path that the library no longer holds, inside a transaction.

    What the user said of their photos stays, for when the folder is put back.
    """
    known = folders(catalog)
    for directory in catalog.directories.under(path):
        if not known.holds(os.fsdecode(directory.path)):
            catalog.set_directory_state(directory, State.GONE)


def drop_folders_outside(catalog: Catalog) -> None:
    """Mark as gone the files of any folder that is outside the library. A restored backup may have such folders."""
    known = folders(catalog)
    every_directory = catalog.directories.having()
    outside = [row for row in every_directory if not known.holds(os.fsdecode(row.path))]
    if with_live_files := [row for row in outside if catalog.files.has_other_than(row.id, State.GONE)]:
        with catalog.db.writing():
            for row in with_live_files:
                drop_what_is_left_out(catalog, os.fsdecode(row.path))
