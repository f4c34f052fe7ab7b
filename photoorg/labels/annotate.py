"""Labelling one event: gathering the evidence for the joint model (`crf.py`), and reading labels from its answer.

Evidence is in logits. A label's score is its logit in the joint model, summed over all scenes; having no label scores
zero. A scene is either a setting (where a photo was taken) or a subject (what it is of): see resources/vocabulary.toml.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, sigmoid
from photoorg.labels import context, crf, vocabulary
from photoorg.labels.evidence import evidence
from photoorg.labels.teaching import LabelKind, Lessons
from photoorg.labels.weights import shipped_weights

NO_LABEL = ""

# Scenes add up over photos, so compatibility is spread over them, and the label's evidence is weighed up to match. An
# event of SMALL_EVENT photos gives each this part of the compatibility, and a larger one less: see `_joint_model`.
_NUDGE = 0.4
SMALL_EVENT = 4
_LIKELY_ENOUGH = 0.4  # that its owner would accept a label, for it to be given
_LIKELY_TOO = 0.7  # logits: two chances in three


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
    label: str | None = None  # if it is settled, only the scenes are inferred
    is_users_label: bool = False
    leanings: Mapping[str, float] = field(default_factory=dict)  # by label, what `leanings.py` adds to its score


@dataclass(frozen=True)
class Annotation:
    """What the model makes of one event."""

    label: str  # its id, or NO_LABEL
    confidence_in_label: float  # the probability that its owner would accept the label; 0 if it was settled, or is none
    label_scores: dict[str, float]  # before the leanings; empty if the label was settled
    label_shares: dict[str, float]  # how much of the event looks like each label
    outing: float  # `vocabulary.outing` of the pictures, before any lesson
    looks_like_label: Floats  # for each photo, the probability that it shows the label; zeros if there is none
    scene_ids: list[str]
    has_scene: Mask  # photos by scenes: the best labelling
    confidence: Floats  # photos by scenes: the probability in the joint model
    confidence_alone: Floats  # photos by scenes: the probability from each photo by itself
    is_paperwork: Mask  # for each photo, whether it is a receipt, a screenshot or the like


class _Scenes(NamedTuple):
    """What each photo by itself, and the user, say of its scenes."""

    ids: list[str]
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
    return _Scenes(ids, logits, alone, is_paperwork)


class _Labels(NamedTuple):
    """What the photos by themselves say of the event's label. Paperwork says nothing."""

    ids: list[str]
    looks_like: Floats  # photos by labels: how likely each photo is to show each
    shares: Floats  # for each label, the mean of those
    outing: float


def _detect_labels(vectors: Floats, lessons: Lessons, is_paperwork: Mask) -> _Labels:
    """What the photos say of each label. In a mean of logits ordinary photos would win, so these are probabilities."""
    detector = shipped_weights().events
    detected = detector.logits(vectors)
    picture_count = max(int(np.count_nonzero(~is_paperwork)), 1)
    # A lesson that these hikes are "Scout camp" does not make them days at home.
    untaught_shares = sigmoid(detected[~is_paperwork]).sum(axis=0) / picture_count
    outing = vocabulary.outing(dict(zip(detector.ids, untaught_shares.tolist(), strict=True)))
    ids, logits = lessons.apply(LabelKind.EVENT, detector.ids, detected, vectors)
    looks_like = np.where(is_paperwork[:, None], 0, sigmoid(logits))
    return _Labels(ids, looks_like, looks_like.sum(axis=0) / picture_count, outing)


def _closeness(photos: EventPhotos, scene_count: int) -> Floats:
    """The reward for a photo's agreeing with the next on each scene, as (photos - 1) by scenes."""
    ours = shipped_weights().closeness
    # The user's own scenes are taken to change as fast as the least steady of ours.
    weights = np.tile(ours.min(axis=1, keepdims=True), scene_count)
    weights[:, : ours.shape[1]] = ours
    return np.asarray(context.closeness(photos.instants, photos.points) @ weights)


def _joint_model(
    photos: EventPhotos, scenes: _Scenes, label_evidence: Floats, without: Sequence[str]
) -> tuple[crf.Potentials, float]:
    """The joint model, and the weight that the labels' evidence has in it. Its last label is NO_LABEL."""
    photo_count = max(len(photos.vectors), SMALL_EVENT)
    event_weight = _NUDGE * float(np.sqrt(SMALL_EVENT * photo_count))
    ours = shipped_weights().compatibility
    compatibility = np.zeros((len(label_evidence) + 1, len(scenes.ids)))  # zero for the user's labels and scenes
    if Term.COMPATIBILITY not in without:
        compatibility[: ours.shape[0], : ours.shape[1]] = ours * event_weight / photo_count
    closeness = _closeness(photos, len(scenes.ids))
    if Term.CLOSENESS in without:
        closeness.fill(0)
    event = event_weight * np.append(label_evidence, 0)
    return crf.Potentials(event, scenes.logits, closeness, compatibility), event_weight


def _given_label(model: crf.Potentials, index: int, *, is_users: bool) -> crf.Potentials:
    """The model with only the label at this index. The user's label may add scenes, but takes none away."""
    compatibility = model.compatibility[[index]]
    if is_users:
        compatibility = np.maximum(compatibility, 0)
    return replace(model, event=np.zeros(1), compatibility=compatibility)


def best_label(scores: Mapping[str, float], leanings: Mapping[str, float]) -> tuple[str, float]:
    """The label with the highest score and leaning together, and its probability; or NO_LABEL and 0 if none will do."""
    totals = {label: score + leanings.get(label, 0) for label, score in scores.items()}
    best = max(totals, key=totals.__getitem__)
    if finer := [label for label in vocabulary.event_label(best).gives_way_to if totals.get(label, 0) > _LIKELY_TOO]:
        best = max(finer, key=totals.__getitem__)
    probability = (1 + math.tanh(totals[best] / 2)) / 2  # the sigmoid
    return (best, probability) if probability >= _LIKELY_ENOUGH else (NO_LABEL, 0)


def annotate(photos: EventPhotos, lessons: Lessons, without: Sequence[str] = ()) -> Annotation:
    """The event's label and its photos' scenes, inferred together. `without` names each Term to leave out."""
    scenes = _detect_scenes(photos, lessons)
    label_ids, looks_like, shares, outing = _detect_labels(photos.vectors, lessons, scenes.is_paperwork)
    photo_count = int(np.count_nonzero(~scenes.is_paperwork))
    occasion = context.Occasion() if Term.CONTEXT in without else photos.occasion
    model, event_weight = _joint_model(photos, scenes, evidence(label_ids, shares, photo_count, occasion), without)

    label = photos.label
    confidence_in_label = 0.0
    scores = {}
    if label is None:
        *of_labels, of_no_label = crf.label_scores(model) / event_weight
        scores = {id: float(score - of_no_label) for id, score in zip(label_ids, of_labels, strict=True)}
        label, confidence_in_label = best_label(scores, photos.leanings)

    is_known = label in label_ids  # a label of the user's that has taught nothing yet says as little as NO_LABEL
    index = label_ids.index(label) if is_known else len(label_ids)
    given_label = _given_label(model, index, is_users=photos.is_users_label)
    _, has_scene = crf.best_labelling(given_label)
    _, confidence = crf.marginals(given_label)
    return Annotation(
        label=label,
        confidence_in_label=confidence_in_label,
        label_scores=scores,
        label_shares=dict(zip(label_ids, shares.tolist(), strict=True)),
        outing=outing,
        looks_like_label=looks_like[:, index] if is_known else np.zeros(len(looks_like)),
        scene_ids=scenes.ids,
        has_scene=has_scene,
        confidence=confidence,
        confidence_alone=scenes.confidence_alone,
        is_paperwork=scenes.is_paperwork,
    )
