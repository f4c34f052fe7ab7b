"""Why a label was given, and which labels are most worth a look."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from photoorg.arrays import even_sample
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.inference.labels.annotator import Annotator, neighbourhood
from photoorg.labels import context, vocabulary
from photoorg.labels.annotate import best_label
from photoorg.labels.teaching import LabelKind

_MOST_PHOTOS_EXPLAINED = 150  # a larger event is explained from an even sample of its photos
_TAGS_PER_QUESTION = 20  # more are fetched than are asked about, since only one is kept for each scene and event
_HIGHEST_SHOWN_CONFIDENCE = 0.99  # a guess is never certain
_YOU_SAID_SO = "You said so."


@dataclass(frozen=True)
class Question:
    """Does this photo show this scene? Or, with `event`: was that event this kind of occasion?"""

    photo: int  # for an event, its cover
    label: str  # the id of the scene, or of the event's label
    name: str  # of that label, as it is shown
    confidence: float
    event: int = 0  # 0 in a question on a scene


def questions(catalog: Catalog, count: int = 100) -> list[Question]:
    """Questions on the least sure labels, including scenes that were nearly given.

    So that each answer teaches something new, the scenes take turns, and each is asked about once for an event.
    """
    tags = catalog.tags.least_sure(_TAGS_PER_QUESTION * count)
    photos = catalog.photos.by_id(tag.photo for tag in tags)
    by_scene = defaultdict[str, dict[int, Question]](dict)  # then by event
    for tag in tags:
        question = Question(tag.photo, tag.name, vocabulary.scene(tag.name).name, tag.confidence)
        by_scene[tag.name].setdefault(photos[tag.photo].event, question)
    of_events = [
        Question(event.cover, event.label, vocabulary.event_label(event.label).name, event.confidence, event.id)
        for event in catalog.events.least_sure(count)
    ]
    # A round is a question on an event, one on each scene, and another on an event. None fills in for any that ran out.
    rounds = zip_longest(of_events[::2], *(each.values() for each in by_scene.values()), of_events[1::2])
    return [question for question in chain.from_iterable(rounds) if question][:count]


def _percent(confidence: float) -> str:
    return f"{min(confidence, _HIGHEST_SHOWN_CONFIDENCE):.0%}"


def explain_scenes(catalog: Catalog, annotator: Annotator, photo: int) -> dict[str, str]:
    """By id, a sentence on why the photo has each of its scenes."""
    row = catalog.photos[photo]
    users_reasons = {scene: _YOU_SAID_SO for scene, is_on in Notes.from_json(row.notes).scenes.items() if is_on}
    members = annotator.seen(neighbourhood(catalog, row))
    if row not in members:  # it is hidden, or the model has not looked at it yet
        return users_reasons
    index = members.index(row)
    neighbours = [other for other in (index - 1, index + 1) if 0 <= other < len(members)]
    event = catalog.events[row.event]
    event_label = vocabulary.event_label(event.label)
    annotation, model_input = annotator.infer(event, members, event.label)
    reasons = {}
    for column in np.flatnonzero(annotation.has_scene[index]).tolist():
        scene = annotation.scene_ids[column]
        parts = [f"By itself the picture is {_percent(annotation.confidence_alone[index, column])} likely to show this"]
        verdicts = annotator.lessons().verdicts(model_input.vectors[[index]], [LabelKind.SCENE.key(scene)])
        if verdicts.item() > 0:  # there is just one, for this photo and this scene
            parts.append("it is like photos that you gave this label")
        if annotation.has_scene[neighbours, column].any():
            parts.append("a photo taken just before or after shows it too")
        if scene in event_label.likely:
            parts.append(f"it goes with {event_label.name}")
        reasons[scene] = "; ".join(parts) + "."
    return reasons | users_reasons


def explain_event(catalog: Catalog, annotator: Annotator, id: int) -> str:
    """A sentence on why the event has its label, or has none."""
    if catalog.statements.value(fields.LABEL, id) is not None:
        return _YOU_SAID_SO
    event = catalog.events[id]
    snapshot = catalog.snapshot()
    members = np.flatnonzero(snapshot.listed & (snapshot.photos.event == id))
    sample = catalog.photos.by_id(even_sample(members, _MOST_PHOTOS_EXPLAINED).tolist()).values()
    seen = annotator.seen(sorted(sample, key=lambda photo: photo.instant))
    if not seen:
        return "Its photos have not been looked at yet."
    annotation, model_input = annotator.infer(event, seen, label=None)
    shares = annotation.label_shares
    best = event.label or max(shares, key=lambda label: shares[label])
    label = vocabulary.event_label(best)
    looks = f"its photos look {shares.get(best, 0):.0%} like {label.name}"
    if not event.label:
        return f"Nothing fits well enough: {looks}."
    reasons = [looks, *context.reasons(label, model_input.occasion)]
    by_itself, _ = best_label(annotation.label_scores, leanings={})
    if by_itself != event.label:
        is_carried = event.trip and label.is_carried
        reasons.append("other days of its trip show it" if is_carried else "it is like your other days")
    return f"{_percent(event.confidence)} sure: {'; '.join(reasons)}."
