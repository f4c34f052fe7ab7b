"""Labelling one event: gathering the evidence for the joint model (`crf.py`), and reading labels from its answer.

Evidence is in logits. A label's share is the part of the event's photos that look like it. A scene is either a setting
(where a photo was taken) or a subject (what it is of); resources/vocabulary.toml has these, and the labels' categories.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, sigmoid
from photoorg.labels import context, crf, vocabulary
from photoorg.labels.detectors import shipped_weights
from photoorg.labels.teaching import LabelKind, Lessons

NO_LABEL = ""

_EVIDENCE_SLOPE = 2.5  # a label's evidence is this times log(its share / the share that it needs)
_LEAST_SHARE = 1e-3  # keeps the logarithm of a share finite
# In a small event a label needs a larger share than its usual one:
# needed = usual + (1 - usual) * _LONE_PHOTO_DOUBT / photos ** _DOUBT_DECAY
_LONE_PHOTO_DOUBT = 0.75
_DOUBT_DECAY = 1.5
_FINER = 0.7  # a finer label is preferred to its category once it has this part of the category's share

# The weights of the joint model's terms, where a scene's own evidence has 1
_EVENT_WEIGHT = 2.5
_COMPATIBILITY_WEIGHT = 0.7
_SUBJECT_CLOSENESS = 0.3  # and 1 for a setting: what a photo is of changes faster than where it is
_SMALL_EVENT = 4  # with more photos than this, the two weights are scaled: see `annotate`

_SURE = 0.5  # the probability that a label needs, alone or with its category

# A photo's appeal as a cover is how typical it is of its event, plus its weighted charm, less a penalty for paperwork.
_CHARM_WEIGHT = 15
_PAPERWORK_PENALTY = 10


class Term(StrEnum):
    """The parts of the model that can be left out, to measure what they add."""

    CLOSENESS = "closeness"
    COMPATIBILITY = "compatibility"
    CONTEXT = "context"


@dataclass(frozen=True)
class EventPhotos:
    """An event's photos in time order, and what the user said of them."""

    vectors: Floats  # photos by width
    instants: Ints
    points: Floats  # NaN without GPS
    occasion: context.Occasion = field(default_factory=context.Occasion)
    users_scenes: Mapping[int, Mapping[str, bool]] = field(default_factory=dict)  # by row, then scene: is it there?
    users_label: str | None = None  # NO_LABEL if they said it has none


@dataclass(frozen=True)
class Annotation:
    """What the model makes of one event."""

    label: str  # its id; NO_LABEL also if the best one is not likely enough
    label_probabilities: dict[str, float]  # each label's probability, NO_LABEL's too
    label_shares: dict[str, float]  # how much of the event looks like each label
    scene_ids: list[str]
    has_scene: Mask  # photos by scenes: the best labelling
    confidence: Floats  # photos by scenes: the probability in the joint model
    confidence_alone: Floats  # photos by scenes: the probability from each photo by itself
    is_paperwork: Mask  # for each photo, whether it is a receipt, a screenshot or the like
    appeal: Floats  # for each photo, how good a cover it would make


class _Scenes(NamedTuple):
    """What each photo by itself, and the user, say of its scenes."""

    ids: list[str]
    is_setting: Mask  # for each scene
    logits: Floats  # photos by scenes; plus or minus crf.CLAMP where the user gave or removed the scene
    confidence_alone: Floats  # photos by scenes: the probabilities before the user's statements are put in
    is_paperwork: Mask  # for each photo


def _detect_scenes(photos: EventPhotos, lessons: Lessons) -> _Scenes:
    detector = shipped_weights().scenes
    named_by_user = sorted({id for statements in photos.users_scenes.values() for id in statements})
    detected = detector.logits(photos.vectors)
    ids, logits = lessons.apply(LabelKind.SCENE, detector.ids, detected, photos.vectors, also=named_by_user)
    scenes = [vocabulary.scene(id) for id in ids]
    is_setting = np.array([scene.is_setting for scene in scenes])

    # A flower or a receipt that fills the frame leaves no setting to see.
    best_close_up = logits[:, [scene.close_up for scene in scenes]].max(axis=1, keepdims=True)
    logits[:, is_setting] -= np.maximum(best_close_up, 0)
    alone = sigmoid(logits)

    for row, statements in photos.users_scenes.items():
        for id, is_present in statements.items():
            logits[row, ids.index(id)] = crf.CLAMP if is_present else -crf.CLAMP
    is_paperwork = logits[:, [scene.paperwork for scene in scenes]].max(axis=1) > 0
    return _Scenes(ids, is_setting, logits, alone, is_paperwork)


def _detect_labels(vectors: Floats, lessons: Lessons, is_paperwork: Mask) -> tuple[list[str], Floats]:
    """The event labels' ids, and how likely each photo is to show each (photos by labels). Paperwork shows none.

    They are probabilities, since in a mean of logits the many ordinary photos would outweigh the few that show it.
    """
    detector = shipped_weights().events
    ids, logits = lessons.apply(LabelKind.EVENT, detector.ids, detector.logits(vectors), vectors)
    return ids, np.where(is_paperwork[:, None], 0, sigmoid(logits))


def _event_evidence(ids: Sequence[str], shares: Floats, photo_count: int, occasion: context.Occasion) -> Floats:
    """Each label's logit, where NO_LABEL has zero: equation 6, with season, hour and kind of place added."""
    labels = [vocabulary.event_label(id) for id in ids]
    usual_shares = np.array([label.share for label in labels])
    # A lone snapshot is not an occasion unless it plainly shows one.
    needed_shares = usual_shares + (1 - usual_shares) * _LONE_PHOTO_DOUBT / max(photo_count, 1) ** _DOUBT_DECAY
    evidence = _EVIDENCE_SLOPE * np.log((shares + _LEAST_SHARE) / needed_shares)
    evidence += [sum(context.reasons(label, occasion).values()) for label in labels]
    # A finer label that accounts for most of its category's share swaps evidence with the category.
    for finer, label in enumerate(labels):
        if label.category and label.category != label.id:
            category = ids.index(label.category)
            if shares[finer] > _FINER * shares[category]:
                evidence[finer], evidence[category] = evidence[category], evidence[finer]
    return np.asarray(evidence)


def _candidates(label_ids: list[str], evidence: Floats, users_label: str | None) -> tuple[list[str], Floats]:
    """The labels that the event may get, NO_LABEL among them, and their evidence.

    If the user chose a label, every other is ruled out.
    """
    ids = [*label_ids, NO_LABEL]
    if users_label is None:
        return ids, np.append(evidence, 0)
    if users_label not in ids:
        ids.append(users_label)
    return ids, np.where(np.array(ids) == users_label, 0, -np.inf)


def _compatibility(label_count: int, scene_count: int, scale: float) -> Floats:
    """How well each label goes with each scene. Zero for NO_LABEL, and for the user's own labels and scenes."""
    ours = shipped_weights().compatibility
    compatibility = np.zeros((label_count, scene_count))
    compatibility[: ours.shape[0], : ours.shape[1]] = ours * _COMPATIBILITY_WEIGHT / scale
    return compatibility


def _closeness(photos: EventPhotos, is_setting: Mask) -> Floats:
    """The reward for a photo's agreeing with the next on each scene, as (photos - 1) by scenes."""
    steadiness = np.where(is_setting, 1, _SUBJECT_CLOSENESS)
    return context.closeness(photos.instants, photos.points)[:, None] * steadiness


def _is_sure(label: str, probabilities: dict[str, float]) -> bool:
    """Whether the label is likely enough to be shown, by itself or together with the rest of its category."""
    if probabilities[label] >= _SURE:
        return True
    category = vocabulary.event_label(label).category
    if not category:
        return False
    in_category = [id for id in probabilities if vocabulary.event_label(id).category == category]
    return sum(probabilities[id] for id in in_category) >= _SURE


def annotate(photos: EventPhotos, lessons: Lessons, without: Sequence[str] = ()) -> Annotation:
    """The event's label and its photos' scenes, inferred together. `without` names each Term to leave out."""
    scenes = _detect_scenes(photos, lessons)
    label_ids, looks_like = _detect_labels(photos.vectors, lessons, scenes.is_paperwork)
    photo_count = int(np.count_nonzero(~scenes.is_paperwork))
    shares = looks_like.sum(axis=0) / max(photo_count, 1)
    occasion = context.Occasion() if Term.CONTEXT in without else photos.occasion
    evidence = _event_evidence(label_ids, shares, photo_count, occasion)
    candidates, evidence = _candidates(label_ids, evidence, photos.users_label)

    # Scenes add up over photos. Scaling both sides keeps a long event's scenes from outvoting its label's evidence.
    scale = np.sqrt(max(len(photos.vectors), _SMALL_EVENT) / _SMALL_EVENT)
    event_weight = _EVENT_WEIGHT * scale
    compatibility = _compatibility(len(candidates), len(scenes.ids), scale)
    closeness = _closeness(photos, scenes.is_setting)
    if Term.COMPATIBILITY in without:
        compatibility.fill(0)
    if Term.CLOSENESS in without:
        closeness.fill(0)
    potentials = crf.Potentials(evidence * event_weight, scenes.logits, closeness, compatibility)

    weighted_probabilities, confidence = crf.marginals(potentials)
    best, has_scene = crf.best_labelling(potentials)
    # The event's weight is taken out again, or it would make the label of every long event certain.
    unweighted = weighted_probabilities ** (1 / event_weight)
    probabilities = dict(zip(candidates, (unweighted / unweighted.sum()).tolist(), strict=True))
    label = candidates[best] if _is_sure(candidates[best], probabilities) else NO_LABEL

    if label != NO_LABEL and label in label_ids:
        typicality = looks_like[:, best]
    else:  # with no label to look like, the typical photo is the one most like the others
        typicality = photos.vectors @ photos.vectors.mean(axis=0)
    charm = photos.vectors @ shipped_weights().charm
    return Annotation(
        label=label,
        label_probabilities=probabilities,
        label_shares=dict(zip(label_ids, shares.tolist(), strict=True)),
        scene_ids=scenes.ids,
        has_scene=has_scene,
        confidence=confidence,
        confidence_alone=scenes.confidence_alone,
        is_paperwork=scenes.is_paperwork,
        appeal=typicality + _CHARM_WEIGHT * charm - np.where(scenes.is_paperwork, _PAPERWORK_PENALTY, 0),
    )
