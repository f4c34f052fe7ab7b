"""The folders that make up the library, and those left out of it."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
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
    def _said(self) -> dict[tuple[str, ...], bool]:
        return {tuple(parts_of(path)): path in self.included for path in (*self.included, *self.excluded)}

    def _holds(self, parts: Sequence[str]) -> bool:
        innermost_first = (tuple(parts[:end]) for end in range(len(parts), -1, -1))
        return next((self._said[above] for above in innermost_first if above in self._said), False)

    def holds(self, path: str) -> bool:
        """The innermost folder that the user spoke of decides."""
        return self._holds(parts_of(path))

    @property
    def roots(self) -> list[str]:
        """Those that a walk from another would not reach."""
        return [path for path in self.included if not parts_of(path) or not self._holds(parts_of(path)[:-1])]


def folder_statement(path: str, is_included: bool | None) -> Statement[bool]:
    return fields.FOLDER.of(0, is_included, quote_from_bytes(os.fsencode(path)))


def path_of(key: str) -> str:
    """The folder that a statement with this key is about."""
    return os.fsdecode(unquote_to_bytes(key))


def folders(catalog: Catalog) -> Folders:
    said = {path_of(key): is_on for key, is_on in catalog.statements.of_library(fields.FOLDER).items()}
    return Folders(*(sorted(path for path, is_on in said.items() if is_on == wanted) for wanted in (True, False)))


def _follow_rename(catalog: Catalog, old: str, new: str) -> None:
    with catalog.db.writing(durable=True):
        catalog.statements.put([folder_statement(old, None), folder_statement(new, False)])
        if not catalog.directories.having(path=os.fsencode(new)):
            rows = catalog.directories.having(path=os.fsencode(old))
            catalog.directories.save(row._replace(path=os.fsencode(new)) for row in rows)


def exclusion_test(catalog: Catalog, known: Folders) -> Callable[[str], bool]:
    """For a scan. A folder that was left out stays out when one above it is renamed."""
    lost = {
        (os.path.basename(path), row.device, row.inode): path
        for path in known.excluded
        if not os.path.exists(path)
        for row in catalog.directories.having(path=os.fsencode(path))
    }

    def is_left_out(path: str) -> bool:
        if not known.holds(path):
            return True
        with suppress(OSError):
            status = os.stat(path) if lost and path not in known.included else None
            if status and (old := lost.pop((os.path.basename(path), str(status.st_dev), str(status.st_ino)), None)):
                _follow_rename(catalog, old, path)
                return True
        return False

    return is_left_out if known.excluded else lambda path: False


def drop_what_is_left_out(catalog: Catalog, path: str) -> None:
    """Inside a transaction. What the user said of the photos stays, for when the folder is put back."""
    known = folders(catalog)
    for directory in catalog.directories.under(path):
        if not known.holds(os.fsdecode(directory.path)):
            catalog.set_directory_state(directory, State.GONE)


def drop_strays(catalog: Catalog) -> None:
    """Take out any folder that is in none of the library's, as a restored backup may have."""
    known = folders(catalog)
    outside = [row for row in catalog.directories.having() if not known.holds(os.fsdecode(row.path))]
    if strays := [row for row in outside if catalog.files.has_other_than(row.id, State.GONE)]:
        with catalog.db.writing():
            for row in strays:
                drop_what_is_left_out(catalog, os.fsdecode(row.path))
