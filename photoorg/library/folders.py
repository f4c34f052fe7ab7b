"""The folders that make up the library, and those left out of it."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statement
from photoorg.catalog.rows import State
from photoorg.errors import PhotoorgError
from photoorg.library.library import Library
from photoorg.media.drives import is_on_a_card
from photoorg.paths import as_on_disk, is_same_file, parts_of
from photoorg.text import readable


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


def statement(path: str, is_included: bool | None) -> Statement[bool]:
    return fields.FOLDER.of(0, is_included, quote_from_bytes(os.fsencode(path)))


def folders(library: Library) -> Folders:
    said = {path_of(key): is_on for key, is_on in library.catalog.said.of_library(fields.FOLDER).items()}
    return Folders(*(sorted(path for path, is_on in said.items() if is_on == wanted) for wanted in (True, False)))


def _follow_rename(catalog: Catalog, old: str, new: str) -> None:
    with catalog.db.writing(durable=True):
        catalog.said.put([statement(old, None), statement(new, False)])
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


def known_path(library: Library, folder: Path) -> str:
    """The path that the library knows this folder by, however it is spelled and by whichever link it is reached."""
    known = folders(library)
    typed = os.path.abspath(folder)
    if known.holds(typed) and library.catalog.directories.having(path=os.fsencode(typed)):
        return typed
    path = as_on_disk(typed)
    if known.holds(path):
        return path
    real = Path(as_on_disk(os.path.realpath(path)))
    for above in (real, *real.parents):
        for root in known.included:
            if is_same_file(above, root):
                return str(root / real.relative_to(above))
    return path


def is_known(library: Library, path: str) -> bool:
    """Whether a folder is at this path, or was when we last looked."""
    return os.path.isdir(path) or bool(library.catalog.directories.having(path=os.fsencode(path)))


class Added(NamedTuple):
    paths: list[str]  # to scan
    complaints: list[str]  # about those that cannot be added


def add_folders(library: Library, given: Iterable[Path]) -> Added:
    """A folder whose drive is away is still scanned."""
    added = Added([], [])
    for path in (known_path(library, folder) for folder in given):
        if is_known(library, path):
            added.paths.append(path)
        elif os.path.exists(path):
            added.complaints.append(f"{path} is a file. Choose the folder that holds it.")
        else:
            added.complaints.append(f"There is no folder {path}. Check the name, or plug in its drive.")
    if added.complaints and not added.paths:
        raise PhotoorgError(" ".join(added.complaints))
    known = folders(library)
    if new := [path for path in added.paths if not known.holds(path)]:
        with library.catalog.db.writing(durable=True):
            library.catalog.said.put(statement(path, True) for path in new)
    return added


def card_warning(paths: Iterable[str]) -> str:
    """What to tell a user who opens a memory card as a folder; empty if none of these is one."""
    card = next(filter(is_on_a_card, paths), None)
    if card is None:
        return ""
    return (
        f"{readable(card)} is on a memory card or phone. Its photos are shown from there, and have not been copied. "
        "Copy them to this computer before you erase it; your corrections will follow them."
    )


def drop_what_is_left_out(library: Library, path: str) -> None:
    """Inside a transaction. What the user said of the photos stays, for when the folder is put back."""
    known = folders(library)
    for directory in library.catalog.directories.under(path):
        if not known.holds(os.fsdecode(directory.path)):
            library.catalog.set_directory_state(directory, State.GONE)


def drop_strays(library: Library) -> None:
    """Take out any folder that is in none of the library's, as a restored backup may have."""
    known, catalog = folders(library), library.catalog
    outside = [row for row in catalog.directories.having() if not known.holds(os.fsdecode(row.path))]
    if strays := [row for row in outside if catalog.files.has_other_than(row.id, State.GONE)]:
        with catalog.db.writing():
            for row in strays:
                drop_what_is_left_out(library, os.fsdecode(row.path))


def path_of(key: str) -> str:
    """The folder that a statement with this key is about."""
    return os.fsdecode(unquote_to_bytes(key))
