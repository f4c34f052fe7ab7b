"""Corrections to photos: keywords, scenes, captions, ratings, marks and rotation."""

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import Flag, TagKind
from photoorg.labels import vocabulary
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import (
    MAX_CAPTION,
    clean_name,
    clean_text,
    is_same_name,
    known_spelling,
    scene_or_label_id,
)


def set_keyword(catalog: Catalog, ids: Ids, keyword: str, is_on: bool) -> Correction:
    keyword = known_spelling(keyword, catalog.tags.names(TagKind.KEYWORD))
    if is_on:
        return Correction(f"Add keyword “{keyword}”", fields.KEYWORD.of_each(ids, True, keyword))
    # Each photo's own spelling of it is taken off.
    tags = [tag for tag in catalog.tags.of(ids) if tag.kind == TagKind.KEYWORD and is_same_name(tag.name, keyword)]
    return Correction(f"Remove keyword “{keyword}”", [fields.KEYWORD.of(tag.photo, False, tag.name) for tag in tags])


def set_scene(catalog: Catalog, ids: Ids, scene: str, is_on: bool) -> Correction:
    """`scene` is the id or the name of a known scene. Any other text becomes a new scene of the user's own."""
    id = scene_or_label_id(clean_name(scene), vocabulary.scenes().values(), catalog.tags.names(TagKind.SCENE))
    verb = "Add" if is_on else "Remove"
    return Correction(f"{verb} {vocabulary.scene(id).name}", fields.SCENE.of_each(ids, is_on, id))


def set_caption(ids: Ids, caption: str) -> Correction:
    return Correction("Set caption", fields.CAPTION.of_each(ids, clean_text(caption, MAX_CAPTION)))


def set_rating(ids: Ids, stars: int) -> Correction:
    return Correction("Set rating", fields.RATING.of_each(ids, stars))


def set_favourite(ids: Ids, is_on: bool) -> Correction:
    return Correction("Add to favourites" if is_on else "Remove from favourites", fields.FAVOURITE.of_each(ids, is_on))


def set_hidden(ids: Ids, is_on: bool) -> Correction:
    return Correction("Hide" if is_on else "Unhide", fields.HIDDEN.of_each(ids, is_on))


def _all_have(catalog: Catalog, ids: Ids, flag: int) -> bool:
    return all(photo.flags & flag for photo in catalog.photos.by_id(ids).values())


def toggle_favourite(catalog: Catalog, ids: Ids) -> Correction:
    return set_favourite(ids, not _all_have(catalog, ids, Flag.FAVOURITE))


def toggle_hidden(catalog: Catalog, ids: Ids) -> Correction:
    return set_hidden(ids, not _all_have(catalog, ids, Flag.HIDDEN))


def rotate(catalog: Catalog, ids: Ids, degrees: int) -> Correction:
    """Turn the photos clockwise."""
    photos = catalog.photos.by_id(ids).values()
    return Correction("Rotate", [fields.ROTATION.of(photo.id, (photo.rotation + degrees) % 360) for photo in photos])
