"""Why a label was given, and which labels are most worth a look."""

from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.inference.annotator import REACH, Annotator
from photoorg.labels import context, vocabulary
from photoorg.library import corrections

_SAMPLE = 150  # photos, when explaining a large event


@dataclass(frozen=True)
class Question:
    """Does this photo show this scene? Or, with `event`: was the event that it covers this kind of occasion?"""

    photo: int
    label: str
    name: str
    confidence: float
    event: int = 0


def questions(catalog: Catalog, count: int = 100) -> list[Question]:
    """The least sure first, labels taking turns, and one photo an event: each answer then teaches something new."""
    by_label = dict[str, dict[int, Question]]()
    tags = catalog.tags.least_sure(20 * count)
    photos = catalog.photos.by_id(tag.photo for tag in tags)
    for tag in tags:
        question = Question(tag.photo, tag.name, vocabulary.scene(tag.name).name, tag.confidence)
        by_label.setdefault(tag.name, {}).setdefault(photos[tag.photo].event, question)
    events = [
        Question(e.cover, e.label, vocabulary.event_label(e.label).name, e.confidence, e.id)
        for e in catalog.events.least_sure(count)
    ]
    rounds = zip_longest(events[::2], *(each.values() for each in by_label.values()), events[1::2])
    return list(filter(None, chain.from_iterable(rounds)))[:count]


def answer(catalog: Catalog, question: Question, is_right: bool) -> corrections.Correction:
    if question.event:
        return corrections.set_event_label(catalog, [question.event], question.label if is_right else "")
    return corrections.set_scene(catalog, [question.photo], question.label, is_right)


def explain_scenes(catalog: Catalog, annotator: Annotator, photo: int) -> dict[str, str]:
    """For each scene that the photo has."""
    row = catalog.photos[photo]
    said = {scene: "You said so." for scene, is_on in Notes.from_json(row.notes).scenes.items() if is_on}
    members = annotator.seen(catalog.photos.around(row, REACH))
    if row not in members:
        return said
    at, event = members.index(row), catalog.events[row.event]
    found, given = annotator.infer(event, members, event.label)
    reasons = {}
    for column in np.flatnonzero(found.given[at]).tolist():
        scene, alone = found.scene_ids[column], found.alone[at, column]
        parts = [f"By itself the picture is {min(alone, 0.99):.0%} likely to show this"]
        if annotator.lessons().verdicts(given.vectors[[at]], [f"scene:{scene}"])[0, 0] > 0:
            parts.append("it is like photos that you gave this label")
        if found.given[[n for n in (at - 1, at + 1) if 0 <= n < len(members)], column].any():
            parts.append("a photo taken just before or after shows it too")
        if scene in vocabulary.event_label(event.label).likely:
            parts.append(f"it goes with {vocabulary.event_label(event.label).name}")
        reasons[scene] = "; ".join(parts) + "."
    return reasons | said


def explain_event(catalog: Catalog, annotator: Annotator, id: int) -> str:
    event = catalog.events[id]
    snapshot = catalog.snapshot()
    members = np.flatnonzero(snapshot.listed & (snapshot.photos.event == id))
    photos = sorted(
        catalog.photos.by_id(members[:: len(members) // _SAMPLE + 1].tolist()).values(), key=lambda p: p.instant
    )
    if catalog.statements.value(fields.LABEL, id) is not None:
        return "You said so."
    if not (looked_at := annotator.seen(photos)):
        return "Its photos have not been looked at yet."
    found, given = annotator.infer(event, looked_at, None)
    best = event.label or max(found.label_shares, key=lambda label: found.label_shares[label])
    label = vocabulary.event_label(best)
    looks = f"its photos look {found.label_shares.get(best, 0):.0%} like {label.name}"
    if not event.label:
        return f"Nothing fits well enough: {looks}."
    return (
        f"{min(event.confidence, 0.99):.0%} sure: " + "; ".join([looks, *context.reasons(label, given.occasion)]) + "."
    )
