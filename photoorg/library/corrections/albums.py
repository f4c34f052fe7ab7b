"""Corrections to albums and saved searches."""

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import as_known, clean_name
from photoorg.library.queries import browse


def set_album(catalog: Catalog, ids: Ids, album: str, is_on: bool) -> Correction:
    album = as_known(album, browse.albums(catalog))
    members = ids if is_on else sorted(set(ids) & set(catalog.tags.photos("album", album)))
    statements = fields.ALBUM.of_each(members, is_on, album)
    if members:  # the album stays, though its last photo leaves
        statements.append(fields.ALBUM_EXISTS.of(0, True, album))
    return Correction(f"Add to “{album}”" if is_on else f"Remove from “{album}”", statements)


def _members(catalog: Catalog, album: str) -> list[int]:
    """Also those whose files are away, and may come back."""
    added = (each.id for each in catalog.statements.every(fields.ALBUM) if each.key == album and each.value)
    return sorted({*added, *catalog.tags.photos("album", album)})


def delete_album(catalog: Catalog, album: str) -> Correction:
    members = fields.ALBUM.of_each(_members(catalog, album), False, album)
    return Correction(f"Delete album “{album}”", [fields.ALBUM_EXISTS.of(0, None, album), *members])


def rename_album(catalog: Catalog, album: str, name: str) -> Correction:
    added = fields.ALBUM.of_each(_members(catalog, album), True, name := clean_name(name))
    return Correction(
        "Rename album", [*delete_album(catalog, album).statements, fields.ALBUM_EXISTS.of(0, True, name), *added]
    )


def save_search(name: str, query: str | None) -> Correction:
    """None deletes it."""
    verb = "Delete" if query is None else "Save"
    return Correction(f"{verb} search “{clean_name(name)}”", [fields.SAVED_SEARCH.of(0, query, clean_name(name))])
