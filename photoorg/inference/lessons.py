"""Turning the corrections that stand into lessons, and finding the events that the lessons bear on."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.stale import Stale
from photoorg.inference.summarize import photos_by_event
from photoorg.labels.teaching import Examples, Lessons
from photoorg.library.library import Library

_SAMPLE, _EXAMPLES_AN_EVENT = 1500, 6


def _examples(library: Library, is_seen: Callable[[int], bool]) -> dict[str, Examples]:
    catalog = library.catalog
    shown = defaultdict[str, tuple[list[int], list[int]]](lambda: ([], []))
    for tag in catalog.tags.users():
        shown[f"scene:{tag.name}"][tag.kind == "removed"].append(tag.photo)
    corrected = [(s.id, s.value, False) for s in catalog.statements.every(fields.LABEL) if s.value]
    corrected += [(s.id, s.key, True) for s in catalog.statements.every(fields.NOT_LABEL)]
    members = photos_by_event(catalog, {id for id, _, _ in corrected})
    for id, label, is_against in corrected:
        photos = [photo.id for photo in members[id] if not photo.paperwork]
        shown[f"event:{label}"][is_against].extend(photos[:: len(photos) // _EXAMPLES_AN_EVENT + 1])
    read = library.vectors.read
    return {
        key: Examples(*(read(np.array(list(filter(is_seen, ids)), int)) for ids in both)) for key, both in shown.items()
    }


def plan_lessons(library: Library) -> Callable[[], None]:
    """Learn from every correction that stands, so that one taken back is unlearned. What it returns stores them."""
    catalog = library.catalog
    snapshot = library.catalog.snapshot()
    old = library.lessons()
    is_seen = snapshot.embedded.copy()
    is_seen[is_seen] = library.vectors.are_sound(np.flatnonzero(is_seen))
    seen = np.flatnonzero(is_seen)
    examples = _examples(library, lambda id: id < len(is_seen) and bool(is_seen[id]))
    new = Lessons.learn(examples, library.vectors.read(seen[:: len(seen) // _SAMPLE + 1] if examples else seen[:0]))
    keys = [
        key
        for key in {*old.taught, *new.taught}
        if not np.array_equal(old.taught.get(key, ()), new.taught.get(key, ()))
    ]
    events = set[int]()
    for part, vectors in library.vectors.in_parts(seen) if keys else ():
        moved = np.abs(new.verdicts(vectors, keys) - old.verdicts(vectors, keys)).max(1) > 0.05
        events.update(snapshot.photos.event[part[moved]].tolist())

    def store() -> None:
        catalog.remember("lessons", new.to_bytes())
        catalog.remember("lessons version", catalog.db.rev)
        catalog.todo.add(Stale.LABELS, events)

    return store
