"""Adding folders to the library, and knowing one however its path is spelled."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.indexing.roots import folder_statement, folders
from photoorg.media.drives import is_on_a_card
from photoorg.paths import as_on_disk, is_same_file
from photoorg.text import readable

__all__ = ["Added", "add_folders", "card_warning", "folders", "is_known", "known_path"]


def known_path(catalog: Catalog, folder: Path) -> str:
    """The path that the library knows this folder by, however it is spelled and by whichever link it is reached."""
    known = folders(catalog)
    typed = os.path.abspath(folder)
    if known.holds(typed) and catalog.directories.having(path=os.fsencode(typed)):
        return typed
    path = as_on_disk(typed)  # with the disk's own case and accents
    if known.holds(path):
        return path
    # The folder may be inside one of the library's, with a link leading to either.
    real = Path(as_on_disk(os.path.realpath(path)))
    for above in (real, *real.parents):
        for root in known.included:
            if is_same_file(above, root):
                return str(root / real.relative_to(above))
    return path


def is_known(catalog: Catalog, path: str) -> bool:
    """Whether a folder is at this path, or was when we last looked."""
    return os.path.isdir(path) or bool(catalog.directories.having(path=os.fsencode(path)))


class Added(NamedTuple):
    paths: list[str]  # to scan
    complaints: list[str]  # one for each folder that cannot be added


def add_folders(catalog: Catalog, given: Iterable[Path]) -> Added:
    """Add the folders to the library, and return what to scan. A known folder counts even if its drive is away.

    Raises PhotoorgError if none of them can be added.
    """
    added = Added([], [])
    for path in (known_path(catalog, folder) for folder in given):
        if is_known(catalog, path):
            added.paths.append(path)
        elif os.path.exists(path):
            added.complaints.append(f"{path} is a file. Choose the folder that holds it.")
        else:
            added.complaints.append(f"There is no folder {path}. Check the name, or plug in its drive.")
    if added.complaints and not added.paths:
        raise PhotoorgError(" ".join(added.complaints))
    known = folders(catalog)
    if new := [path for path in added.paths if not known.holds(path)]:
        with catalog.db.writing(durable=True):
            catalog.statements.put(folder_statement(path, is_included=True) for path in new)
    return added


def card_warning(paths: Iterable[str]) -> str:
    """What to tell a user who opens a memory card as a folder; empty if none of these is one."""
    card = next((path for path in paths if is_on_a_card(path)), None)
    if card is None:
        return ""
    return (
        f"{readable(card)} is on a memory card or phone. Its photos are shown from there, and have not been copied. "
        "Copy them to this computer before you erase it; your corrections will follow them."
    )
