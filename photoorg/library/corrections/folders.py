"""Corrections to which folders make up the library."""

from pathlib import Path

from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.indexing.roots import folder_statement
from photoorg.library import folders
from photoorg.library.corrections.correction import Correction
from photoorg.paths import parts_below
from photoorg.text import readable


def leave_out_folder(catalog: Catalog, folder: Path) -> Correction:
    """Remove one of the library's folders, or exclude a folder within one. No file is touched."""
    # Every folder that was added is included. The roots are those that are not inside another.
    known = folders.folders(catalog)
    path = str(folder) if str(folder) in known.included else folders.known_path(catalog, folder)
    if not known.holds(path):
        raise PhotoorgError(f"{path} is not in the library.")
    if path not in known.included and not folders.is_known(catalog, path):
        raise PhotoorgError(f"There is no folder {path}. Check the name.")
    # Take back the statements that include this folder or any within it.
    within = [other for other in known.included if parts_below(other, path) is not None]
    taken_back = [folder_statement(other, is_included=None) for other in within]
    name = readable(Path(path).name)
    if path in known.roots:
        return Correction(f"Remove folder “{name}”", taken_back)
    return Correction(f"Exclude folder “{name}”", [*taken_back, folder_statement(path, is_included=False)])
