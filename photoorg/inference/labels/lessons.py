"""Learning lessons from the user's scenes and labels, and finding the events that new lessons affect."""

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
from photoorg.inference.labels.annotator import Annotator
from photoorg.labels.teaching import Examples, LabelKind, Lessons
from photoorg.labels.vocabulary import event_label_id

_BACKGROUND_PHOTOS = 1500  # this many of the library's photos are taken to show what is ordinary in it
_EXAMPLES_PER_EVENT = 6
# If a lesson moves a photo's score, in logits, by more than this, its event is labelled again.
_NOTICEABLE_CHANGE = 0.05


@dataclass
class _ExamplePhotos:
    yes: list[int] = field(default_factory=list)
    no: list[int] = field(default_factory=list)


def _example_photos(catalog: Catalog) -> dict[str, _ExamplePhotos]:
    """By the key of a lesson, such as "scene:coast", the photos that the user said do and do not show it."""
    examples = defaultdict[str, _ExamplePhotos](_ExamplePhotos)
    for tag in catalog.tags.users_scenes():
        of_scene = examples[LabelKind.SCENE.key(tag.name)]
        if tag.kind == TagKind.REMOVED:
            of_scene.no.append(tag.photo)
        else:
            of_scene.yes.append(tag.photo)
    right = [statement for statement in catalog.statements.every(fields.LABEL) if statement.value]
    wrong = catalog.statements.every(fields.NOT_LABEL)
    members = catalog.photos.by_event({each.id for each in right} | {each.id for each in wrong})

    def examples_from(event: int) -> list[int]:
        return even_sample([photo.id for photo in members[event] if not photo.paperwork], _EXAMPLES_PER_EVENT)

    # Each statement's id is an event's. An event can have several wrong labels, so each is its statement's key.
    for statement in right:
        examples[LabelKind.EVENT.key(event_label_id(str(statement.value)))].yes += examples_from(statement.id)
    for denial in wrong:
        examples[LabelKind.EVENT.key(event_label_id(denial.key))].no += examples_from(denial.id)
    return examples


def _learn(catalog: Catalog, vectors: Vectors, has_vector: Mask) -> Lessons:
    def vectors_of(ids: list[int]) -> Floats:
        return vectors.read(np.array([id for id in ids if id < len(has_vector) and has_vector[id]], int))

    photos = _example_photos(catalog)
    if not photos:
        return Lessons()
    examples = {key: Examples(vectors_of(ids.yes), vectors_of(ids.no)) for key, ids in photos.items()}
    background = even_sample(np.flatnonzero(has_vector), _BACKGROUND_PHOTOS)
    return Lessons.learn(examples, vectors.read(background))


def _events_affected(old: Lessons, new: Lessons, vectors: Vectors, snapshot: Snapshot, with_vectors: Ints) -> set[int]:
    """The ids of the events with a photo that the new lessons judge differently from the old ones."""
    every_key = {*old.taught, *new.taught}
    changed_keys = [key for key in every_key if not np.array_equal(old.taught.get(key, ()), new.taught.get(key, ()))]
    events: set[int] = set()
    if changed_keys:
        for ids, part in vectors.in_parts(with_vectors):
            shifts = new.verdicts(part, changed_keys) - old.verdicts(part, changed_keys)  # a column for each lesson
            is_affected = np.abs(shifts).max(axis=1) > _NOTICEABLE_CHANGE
            events.update(snapshot.photos.event[ids[is_affected]].tolist())
    return events


def plan_lessons(catalog: Catalog, annotator: Annotator) -> Callable[[], None]:
    """Learn all the lessons anew, so that an undone correction is forgotten.

    Returns a function that stores them, and lists the labels of the events that they affect as stale.
    """
    snapshot = catalog.snapshot()
    vectors = annotator.vectors
    has_vector = snapshot.embedded.copy()
    embedded_ids = np.flatnonzero(has_vector)
    has_vector[embedded_ids] = vectors.are_sound(embedded_ids)  # a damaged vector counts as none
    old = annotator.lessons()
    new = _learn(catalog, vectors, has_vector)
    events = _events_affected(old, new, vectors, snapshot, np.flatnonzero(has_vector))

    def store() -> None:
        catalog.set_meta("lessons", new.to_bytes())
        catalog.set_meta("lessons version", catalog.db.rev)
        catalog.todo.add(Stale.LABELS, events)

    return store
