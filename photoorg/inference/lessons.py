"""Turning the corrections that stand into lessons, and finding the events that the lessons bear on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, even_sample
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import TagKind
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.stale import Stale
from photoorg.catalog.vectors import Vectors
from photoorg.inference.annotator import Annotator
from photoorg.inference.summarize import photos_by_event
from photoorg.labels.teaching import Examples, LabelKind, Lessons

_SAMPLE = 1500  # of the library's photos, to tell what is ordinary in it
_EXAMPLES_AN_EVENT = 6
_NOTICEABLE = 0.05  # a change in a lesson's verdict on a photo, in logits


@dataclass
class _ExamplePhotos:
    yes: list[int] = field(default_factory=list)
    no: list[int] = field(default_factory=list)


def _example_photos(catalog: Catalog) -> dict[str, _ExamplePhotos]:
    """By the key of a lesson, the photos that the user gave its label to, and those that they took it off."""
    examples = defaultdict[str, _ExamplePhotos](_ExamplePhotos)
    for tag in catalog.tags.users_scenes():
        of_scene = examples[LabelKind.SCENE.key(tag.name)]
        if tag.kind == TagKind.REMOVED:
            of_scene.no.append(tag.photo)
        else:
            of_scene.yes.append(tag.photo)
    right = [statement for statement in catalog.statements.every(fields.LABEL) if statement.value]
    wrong = catalog.statements.every(fields.NOT_LABEL)
    members = photos_by_event(catalog, {each.id for each in right} | {each.id for each in wrong})

    def some_of(event: int) -> list[int]:
        return even_sample([photo.id for photo in members[event] if not photo.paperwork], _EXAMPLES_AN_EVENT)

    for label in right:
        examples[LabelKind.EVENT.key(str(label.value))].yes += some_of(label.id)
    for not_label in wrong:
        examples[LabelKind.EVENT.key(not_label.key)].no += some_of(not_label.id)
    return examples


def _learn(catalog: Catalog, vectors: Vectors, is_seen: Mask) -> Lessons:
    def vectors_of(ids: list[int]) -> Floats:
        return vectors.read(np.array([id for id in ids if id < len(is_seen) and is_seen[id]], int))

    photos = _example_photos(catalog)
    if not photos:
        return Lessons()
    examples = {key: Examples(vectors_of(shown.yes), vectors_of(shown.no)) for key, shown in photos.items()}
    return Lessons.learn(examples, vectors.read(even_sample(np.flatnonzero(is_seen), _SAMPLE)))


def _events_affected(old: Lessons, new: Lessons, vectors: Vectors, snapshot: Snapshot, seen: Ints) -> set[int]:
    """The ids of the events with a photo that the new lessons judge otherwise than the old."""
    every_key = {*old.taught, *new.taught}
    keys = [key for key in every_key if not np.array_equal(old.taught.get(key, ()), new.taught.get(key, ()))]
    events: set[int] = set()
    if keys:
        for ids, part in vectors.in_parts(seen):
            is_affected = np.abs(new.verdicts(part, keys) - old.verdicts(part, keys)).max(1) > _NOTICEABLE
            events.update(snapshot.photos.event[ids[is_affected]].tolist())
    return events


def plan_lessons(catalog: Catalog, annotator: Annotator) -> Callable[[], None]:
    """Learn from every correction that stands, so that one taken back is unlearned. Returns what stores the lessons."""
    snapshot = catalog.snapshot()
    vectors = annotator.vectors
    is_seen = snapshot.embedded.copy()
    is_seen[is_seen] = vectors.are_sound(np.flatnonzero(is_seen))
    old = annotator.lessons()
    new = _learn(catalog, vectors, is_seen)
    events = _events_affected(old, new, vectors, snapshot, np.flatnonzero(is_seen))

    def store() -> None:
        catalog.set_meta("lessons", new.to_bytes())
        catalog.set_meta("lessons version", catalog.db.rev)
        catalog.todo.add(Stale.LABELS, events)

    return store
