"""One event's photos into the joint model's potentials, and its answer into labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, sigmoid
from photoorg.labels import context, crf, vocabulary
from photoorg.labels.detectors import fitted
from photoorg.labels.teaching import Lessons

NO_LABEL = ""
_EVIDENCE = 2.5  # logits for each e-fold in the share of photos that look like a label
_COMPATIBILITY = 0.7
_SUBJECT_CLOSENESS = 0.3  # what a photo is of changes faster than where it is
_FINER = 0.7  # the part of its category's share that a finer label needs to be preferred
_SURE = 0.5


@dataclass(frozen=True)
class EventPhotos:
    """An event's photos in time order, and what the user said of them."""

    vectors: Floats
    instants: Ints
    points: Floats
    occasion: context.Occasion = field(default_factory=context.Occasion)
    scenes_said: Mapping[int, Mapping[str, bool]] = field(default_factory=dict)  # by row
    label_said: str | None = None  # NO_LABEL if they said it has none


@dataclass(frozen=True)
class Annotation:
    label: str
    label_odds: dict[str, float]  # probabilities, NO_LABEL's too
    label_shares: dict[str, float]  # how much of the event looks like each
    scene_ids: list[str]
    given: Mask  # photos by scenes
    confidence: Floats
    alone: Floats  # the confidence from each photo by itself
    paperwork: Mask
    appeal: Floats  # as a cover


def _label_shares(photos: EventPhotos, lessons: Lessons, counted: Mask) -> tuple[list[str], Floats]:
    """Each photo's probability of each label: pooling these keeps an event's few telling photos from drowning."""
    detector = fitted().events
    ids, logits = lessons.apply("event", detector.ids, detector.logits(photos.vectors), photos.vectors)
    return ids, sigmoid(logits) * counted[:, None]


def _event_evidence(ids: Sequence[str], shares: Floats, count: int, occasion: context.Occasion) -> Floats:
    """Equation 6 against the null event's zero, with the context."""
    labels = [vocabulary.event_label(id) for id in ids]
    # A lone snapshot is not an occasion unless it plainly shows one.
    needed = np.array([label.share for label in labels])
    needed = needed + (1 - needed) * 0.75 / max(count, 1) ** 1.5
    evidence = _EVIDENCE * np.log((shares + 1e-3) / needed)
    evidence += [sum(context.reasons(label, occasion).values()) for label in labels]
    for n, label in enumerate(labels):
        if label.category and label.category != label.id:
            parent = ids.index(label.category)
            if shares[n] > _FINER * shares[parent]:
                evidence[n], evidence[parent] = evidence[parent], evidence[n]
    return np.asarray(evidence)


def annotate(photos: EventPhotos, lessons: Lessons, without: Sequence[str] = ()) -> Annotation:
    """`without` leaves out terms, to measure them: "closeness", "compatibility" or "context"."""
    model, count = fitted(), len(photos.vectors)
    own = sorted({id for said in photos.scenes_said.values() for id in said})
    scene_ids, scene = lessons.apply(
        "scene", model.scenes.ids, model.scenes.logits(photos.vectors), photos.vectors, own
    )
    kinds = [vocabulary.scene(id) for id in scene_ids]
    is_setting = np.array([kind.is_setting for kind in kinds])
    # A flower or a receipt that fills the frame leaves no setting to see.
    scene[:, is_setting] -= np.maximum(scene[:, [kind.close_up for kind in kinds]].max(1, keepdims=True), 0)
    alone = sigmoid(scene)
    for row, said in photos.scenes_said.items():
        for id, is_present in said.items():
            scene[row, scene_ids.index(id)] = crf.CLAMP if is_present else -crf.CLAMP
    paperwork = scene[:, [kind.paperwork for kind in kinds]].max(1) > 0

    label_ids, looks = _label_shares(photos, lessons, ~paperwork)
    counted = int((~paperwork).sum())
    shares = looks.sum(0) / max(counted, 1)
    occasion = context.Occasion() if "context" in without else photos.occasion
    ids = [*label_ids, NO_LABEL]
    event = np.r_[_event_evidence(label_ids, shares, counted, occasion), 0]
    if photos.label_said is not None:
        ids += [] if photos.label_said in ids else [photos.label_said]
        event = np.where(np.array(ids) == photos.label_said, 0, -np.inf)

    # Scenes add up over photos. Scaling both sides keeps a long event's scenes from outvoting its label's evidence.
    compatibility = np.zeros((len(ids), len(scene_ids)))
    size = np.sqrt(max(count, 4) / 4)
    if "compatibility" not in without:
        compatibility[: len(model.events.ids), : len(model.scenes.ids)] = model.compatibility * _COMPATIBILITY / size
    steadiness = np.where(is_setting, 1, _SUBJECT_CLOSENESS) * ("closeness" not in without)
    links = context.closeness(photos.instants, photos.points)[:, None] * steadiness
    potentials = crf.Potentials(event * _weight(size), scene, links, compatibility)

    odds, confidence = crf.marginals(potentials)
    best, given = crf.best_labelling(potentials)
    odds = odds ** (1 / _weight(size))
    odds /= odds.sum()
    label = ids[best] if odds[best] >= _SURE or _same_category(ids, odds, best) >= _SURE else NO_LABEL
    typical = looks[:, best] if label and best < len(label_ids) else photos.vectors @ photos.vectors.mean(0)
    return Annotation(
        label=label,
        label_odds=dict(zip(ids, odds.tolist(), strict=True)),
        label_shares=dict(zip(label_ids, shares.tolist(), strict=True)),
        scene_ids=scene_ids,
        given=given,
        confidence=confidence,
        alone=alone,
        paperwork=paperwork,
        appeal=typical + 15 * (photos.vectors @ model.charm) - 10 * paperwork,
    )


def _weight(size: float) -> float:
    return 2.5 * size


def _same_category(ids: list[str], odds: Floats, best: int) -> float:
    category = vocabulary.event_label(ids[best]).category
    return sum(
        p for id, p in zip(ids, odds, strict=True) if category and vocabulary.event_label(id).category == category
    )
