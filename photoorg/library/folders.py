"""The folders that make up the library, and those left out of it."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote_from_bytes, unquote_to_bytes

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statement
from photoorg.catalog.rows import State
from photoorg.errors import PhotoorgError
from photoorg.library.library import Library


@dataclass(frozen=True)
class Folders:
    included: list[str]
    excluded: list[str]

    def holds(self, path: str) -> bool:
        """The innermost folder that the user spoke of decides."""
        above = (str(folder) for folder in (PurePath(path), *PurePath(path).parents))
        return next((folder in self.included for folder in above if folder in (*self.included, *self.excluded)), False)

    @property
    def roots(self) -> list[str]:
        """Those that a walk from another would not reach."""
        return [
            path for path in self.included if os.path.dirname(path) == path or not self.holds(os.path.dirname(path))
        ]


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
    """The path that the library knows this folder by, through whichever link it is reached now."""
    path, real = os.path.abspath(folder), Path(os.path.realpath(folder))
    known = folders(library)
    if known.holds(path):
        return path
    for root in known.included:
        if real.is_relative_to(real_root := os.path.realpath(root)):
            return str(root / real.relative_to(real_root))
    return path


def add_folders(library: Library, given: Iterable[Path]) -> tuple[list[str], list[str]]:
    """The paths to scan, and what is wrong with those that cannot be added. A drive that is away is still scanned."""
    paths, complaints = [], []
    for path in (known_path(library, folder) for folder in given):
        if os.path.isdir(path) or library.catalog.directories.having(path=os.fsencode(path)):
            paths.append(path)
        elif os.path.exists(path):
            complaints.append(f"{path} is a file. Choose the folder that holds it.")
        else:
            complaints.append(f"There is no folder {path}. Check the name, or plug in its drive.")
    if complaints and not paths:
        raise PhotoorgError(" ".join(complaints))
    known = folders(library)
    if new := [path for path in paths if not known.holds(path)]:
        with library.catalog.db.writing(durable=True):
            library.catalog.said.put(statement(path, True) for path in new)
    return paths, complaints


def drop_what_is_left_out(library: Library, path: str) -> None:
    """Inside a transaction. What the user said of the photos stays, for when the folder is put back."""
    known = folders(library)
    for directory in library.catalog.directories.under(path):
        if not known.holds(os.fsdecode(directory.path)):
            library.catalog.set_directory_state(directory, State.GONE)


def path_of(key: str) -> str:
    """The folder that a statement with this key is about."""
    return os.fsdecode(unquote_to_bytes(key))
