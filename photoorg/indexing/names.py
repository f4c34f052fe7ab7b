"""The names of folders in the word index; and indexing those and the places' again, when a migration asks for it."""

import os

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import DirectoryRow
from photoorg.indexing.roots import folders
from photoorg.inference.place_names import index_places_again
from photoorg.paths import parts_of
from photoorg.search.documents import Owner, document

_STALE = "stale names"  # a key in `meta`


def index_folder_names(catalog: Catalog, rows: list[DirectoryRow], root: str) -> None:
    """Let search find these folders' photos by the names of the folders from the root down to each."""
    above_root = max(len(parts_of(root)) - 1, 0)
    names = {row.id: parts_of(os.fsdecode(row.path))[above_root:] for row in rows}
    catalog.words.save({Owner.DIRECTORY.document_id(id): document(file=own) for id, own in names.items()})


def index_names_if_stale(catalog: Catalog) -> None:
    if not catalog.get_meta(_STALE):
        return
    with catalog.db.writing():
        for root in folders(catalog).roots:
            index_folder_names(catalog, catalog.directories.under(root), root)
        index_places_again(catalog)
        catalog.set_meta(_STALE, False)
