"""Why a label was given, and which labels are most worth a look."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from photoorg.arrays import even_sample
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.inference.annotator import REACH, Annotator
from photoorg.labels import context, vocabulary
from photoorg.labels.teaching import LabelKind

_SAMPLE = 150  # photos, when explaining a large event
_YOU_SAID_SO = "You said so."


@dataclass(frozen=True)
class Question:
    """Does this photo show this scene? Or, with `event`: was the event that it covers this kind of occasion?"""

    photo: int
    label: str
    name: str
    confidence: float
    event: int = 0


def questions(catalog: Catalog, count: int = 100) -> list[Question]:
    """Questions on the least sure labels. Labels take turns, with one photo an event, so each answer teaches anew."""
    tags = catalog.tags.least_sure(20 * count)
    photos = catalog.photos.by_id(tag.photo for tag in tags)
    by_scene = defaultdict[str, dict[int, Question]](dict)  # then by event
    for tag in tags:
        question = Question(tag.photo, tag.name, vocabulary.scene(tag.name).name, tag.confidence)
        by_scene[tag.name].setdefault(photos[tag.photo].event, question)
    of_events = [
        Question(event.cover, event.label, vocabulary.event_label(event.label).name, event.confidence, event.id)
        for event in catalog.events.least_sure(count)
    ]
    # A round has one question on each scene, between two on events.
    rounds = zip_longest(of_events[::2], *(each.values() for each in by_scene.values()), of_events[1::2])
    return [question for question in chain.from_iterable(rounds) if question][:count]


def _percent(confidence: float) -> str:
    return f"{min(confidence, 0.99):.0%}"  # a guess is never certain


def explain_scenes(catalog: Catalog, annotator: Annotator, photo: int) -> dict[str, str]:
    """By id, a sentence on why the photo has each of its scenes."""
    row = catalog.photos[photo]
    users = {scene: _YOU_SAID_SO for scene, is_on in Notes.from_json(row.notes).scenes.items() if is_on}
    members = annotator.seen(catalog.photos.around(row, REACH))
    if row not in members:
        return users
    index = members.index(row)
    neighbours = [other for other in (index - 1, index + 1) if 0 <= other < len(members)]
    event = catalog.events[row.event]
    event_label = vocabulary.event_label(event.label)
    annotation, given = annotator.infer(event, members, event.label)
    reasons = {}
    for column in np.flatnonzero(annotation.has_scene[index]).tolist():
        scene = annotation.scene_ids[column]
        parts = [f"By itself the picture is {_percent(annotation.alone[index, column])} likely to show this"]
        if annotator.lessons().verdicts(given.vectors[[index]], [LabelKind.SCENE.key(scene)])[0, 0] > 0:
            parts.append("it is like photos that you gave this label")
        if annotation.has_scene[neighbours, column].any():
            parts.append("a photo taken just before or after shows it too")
        if scene in event_label.likely:
            parts.append(f"it goes with {event_label.name}")
        reasons[scene] = "; ".join(parts) + "."
    return reasons | users


def explain_event(catalog: Catalog, annotator: Annotator, id: int) -> str:
    """A sentence on why the event has its label, or has none."""
    if catalog.statements.value(fields.LABEL, id) is not None:
        return _YOU_SAID_SO
    event = catalog.events[id]
    snapshot = catalog.snapshot()
    members = np.flatnonzero(snapshot.listed & (snapshot.photos.event == id))
    sample = catalog.photos.by_id(even_sample(members, _SAMPLE).tolist()).values()
    seen = annotator.seen(sorted(sample, key=lambda photo: photo.instant))
    if not seen:
        return "Its photos have not been looked at yet."
    annotation, given = annotator.infer(event, seen, None)
    shares = annotation.label_shares
    best = event.label or max(shares, key=lambda label: shares[label])
    label = vocabulary.event_label(best)
    looks = f"its photos look {shares.get(best, 0):.0%} like {label.name}"
    if not event.label:
        return f"Nothing fits well enough: {looks}."
    reasons = "; ".join([looks, *context.reasons(label, given.occasion)])
    return f"{_percent(event.confidence)} sure: {reasons}."
