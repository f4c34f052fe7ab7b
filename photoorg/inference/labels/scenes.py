"""Storing photos' scenes, both the model's guesses and the user's own, as tags and in the word index."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import SCENE_KINDS, USERS_CONFIDENCE, Flag, PhotoRow, Tag, TagKind
from photoorg.catalog.words import Document
from photoorg.inference.labels.tally import Tally
from photoorg.labels import vocabulary
from photoorg.labels.annotate import Annotation
from photoorg.search.documents import Owner, document

_DOUBT_CONFIDENCE = 0.25  # a scene that was not given, but is more likely than this, is kept as a doubt, for review


def guessed_tags(photos: list[PhotoRow], annotation: Annotation) -> list[Tag]:
    """The scenes and doubts in the model's annotation of these photos."""
    tags = []
    gets_tag = annotation.has_scene | (annotation.confidence > _DOUBT_CONFIDENCE)  # photos by scenes
    for row, column in np.argwhere(gets_tag).tolist():
        kind = TagKind.SCENE if annotation.has_scene[row, column] else TagKind.DOUBT
        confidence = round(float(annotation.confidence[row, column]), 7)
        tags.append(Tag(photos[row].id, kind, annotation.scene_ids[column], confidence))
    return tags


def stored_guesses(catalog: Catalog, photos: Iterable[PhotoRow]) -> list[Tag]:
    """The scenes and doubts that the catalog has for these photos, except the user's own."""
    tags = catalog.tags.of(photo.id for photo in photos)
    return [tag for tag in tags if tag.kind in SCENE_KINDS and tag.confidence != USERS_CONFIDENCE]


def scene_tags(photos: list[PhotoRow], guesses: list[Tag]) -> list[Tag]:
    """All the scene tags that these photos are to have. What the user said of a scene replaces any guess."""
    users_tags = [
        Tag(photo.id, TagKind.SCENE if is_on else TagKind.REMOVED, scene, USERS_CONFIDENCE)
        for photo in photos
        for scene, is_on in Notes.from_json(photo.notes).scenes.items()
    ]
    decided_by_user = {(tag.photo, tag.name) for tag in users_tags}
    screenshots = [Tag(photo.id, TagKind.SCENE, "screenshot") for photo in photos if photo.flags & Flag.SCREENSHOT]
    ours = {(tag.photo, tag.kind, tag.name): tag for tag in screenshots + guesses}  # drops duplicates
    return [tag for tag in ours.values() if (tag.photo, tag.name) not in decided_by_user] + users_tags


def _scenes_by_photo(tags: Iterable[Tag]) -> defaultdict[int, set[str]]:
    scenes = defaultdict[int, set[str]](set)
    for tag in tags:
        if tag.kind == TagKind.SCENE:
            scenes[tag.photo].add(tag.name)
    return scenes


def _document(scenes: set[str]) -> Document:
    labels = []
    synonyms = []
    for scene in sorted(scenes):
        name, *others = vocabulary.scene_names(scene)
        labels.append(name)
        synonyms += others
    return document(synonyms, label=labels)


class SceneUpdate:
    """A change of some photos' scene tags to `tags`. Making one only reads the catalog, and `store` writes it."""

    def __init__(self, catalog: Catalog, photos: list[int], tags: list[Tag]) -> None:
        self._catalog = catalog
        old_tags = [tag for tag in catalog.tags.of(photos) if tag.kind in SCENE_KINDS]
        differing = set(old_tags) ^ set(tags)
        self._photos = {tag.photo for tag in differing}
        self._tags = [tag for tag in tags if tag.photo in self._photos]
        self._documents: dict[int, Document] = {}
        self._tally = Tally()
        by_user = {(tag.photo, tag.name) for tag in differing if tag.confidence == USERS_CONFIDENCE}
        before = _scenes_by_photo(old_tags)
        after = _scenes_by_photo(tags)
        for id in self._photos:
            # A photo that had no scene tags may still have a document, from before it was gone for a while.
            if before[id] != after[id] or not before[id]:
                self._documents[Owner.SCENES.document_id(id)] = _document(after[id])
            for scene in before[id] ^ after[id]:
                if (id, scene) not in by_user:
                    self._tally.count_scene(id, scene, is_added=scene in after[id])

    def store(self, tally: Tally) -> None:
        """Write the change, inside a transaction. `tally` counts the scenes that the model added or removed."""
        self._catalog.tags.replace(self._photos, SCENE_KINDS, self._tags)
        self._catalog.words.save(self._documents)
        tally.add(self._tally)


def index_scenes_again(catalog: Catalog, photos: list[int]) -> None:
    """Make the documents of these photos' scenes anew."""
    scenes = defaultdict[int, set[str]](set)
    for tag in catalog.tags.of(photos):
        if tag.kind == TagKind.SCENE:
            scenes[tag.photo].add(tag.name)
    catalog.words.save({Owner.SCENES.document_id(photo): _document(own) for photo, own in scenes.items()})
