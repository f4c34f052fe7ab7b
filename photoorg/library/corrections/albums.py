"""Corrections to albums and saved searches."""

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import TagKind
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import clean_name, known_spelling
from photoorg.library.queries import browse


def set_album(catalog: Catalog, ids: Ids, album: str, is_on: bool) -> Correction:
    album = known_spelling(album, browse.albums(catalog))
    if is_on:
        name = f"Add to “{album}”"
    else:
        name = f"Remove from “{album}”"
        ids = sorted(set(ids) & set(catalog.tags.photos(TagKind.ALBUM, album)))
    statements = fields.ALBUM.of_each(ids, is_on, album)
    if ids:  # so that the album stays, even if its last photo leaves
        statements.append(fields.ALBUM_EXISTS.of(fields.LIBRARY_ID, True, album))
    return Correction(name, statements)


def _members(catalog: Catalog, album: str) -> list[int]:
    """The ids of the album's photos, including those whose files are away and may come back."""
    added = [each.id for each in catalog.statements.every(fields.ALBUM) if each.key == album and each.value]
    return sorted({*added, *catalog.tags.photos(TagKind.ALBUM, album)})


def delete_album(catalog: Catalog, album: str) -> Correction:
    removals = fields.ALBUM.of_each(_members(catalog, album), False, album)
    return Correction(f"Delete album “{album}”", [fields.ALBUM_EXISTS.of(fields.LIBRARY_ID, None, album), *removals])


def rename_album(catalog: Catalog, album: str, name: str) -> Correction:
    """If another album has just this name, the two become one."""
    name = clean_name(name)  # not `known_spelling`, which would undo a change of case alone
    deleted = delete_album(catalog, album).statements
    added = fields.ALBUM.of_each(_members(catalog, album), True, name)
    return Correction("Rename album", [*deleted, fields.ALBUM_EXISTS.of(fields.LIBRARY_ID, True, name), *added])


def save_search(name: str, query: str | None) -> Correction:
    """A query of None deletes the saved search."""
    name = clean_name(name)
    verb = "Delete" if query is None else "Save"
    return Correction(f"{verb} search “{name}”", [fields.SAVED_SEARCH.of(fields.LIBRARY_ID, query, name)])
