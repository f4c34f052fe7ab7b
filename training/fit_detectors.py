"""Fitting the detectors of scenes and event labels: their prompts, SVMs and sigmoids."""

from collections import Counter
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from photoorg.labels import vocabulary
from photoorg.labels.detectors import Detector
from photoorg.shipped import RESOURCES
from photoorg.vision.shape import WIDTH
from training.photos import embed_text, embed_texts, labelled


class Kind(Enum):
    """A label's kind, with its sigmoid if it has no training photos: the prompts' log odds, softened and doubted."""

    SETTING = (0.9, 0, -0.4)
    SUBJECT = (0.9, 0, -0.6)
    EVENT = (1, 0, 0)


class Prompts(NamedTuple):
    own: set[str]
    rivals: set[str]
    kind: Kind


SCENE_SHARPNESS = 100.0  # near the model's own factor
EVENT_SHARPNESS = 65.0  # softer, so that photos which agree outweigh one that seems sure
UNKNOWN = -1  # in place of 1 or 0, for a photo that may or may not have a label
SAME_SUBJECT = 0.86  # the cosine above which two prompts name one thing
LEAN = 14  # a missed label weighs this many wrong ones, since each label is rare among the training photos
MARGIN_SCALE = 3  # brings an SVM's margins to the scale of the prompts' odds
TRUST = 0.7  # the share that goes to the fit, against the prompts alone
STAGED = ""  # the owner of the training photos that are from no camera roll
PLAUSIBLE = -3  # log odds by the prompts
FEWEST_EXAMPLES = 31  # for an SVM, counting so many of each owner at most, or it would learn one person's car
MOST_PER_OWNER = 15


def from_prompts(by_label: dict[str, Prompts], sharpness: float) -> Detector:
    """A detector that goes by its prompts alone."""
    labels = by_label.values()
    texts = sorted({text for prompts in labels for text in prompts.own | prompts.rivals})
    speaks_for = np.array([[text in prompts.own for prompts in labels] for text in texts])
    speaks_against = np.array([[text in prompts.rivals for prompts in labels] for text in texts]) & ~speaks_for
    sigmoids = np.array([prompts.kind.value for prompts in labels], float).T
    no_svms = np.zeros((WIDTH, len(by_label)))
    return Detector(list(by_label), embed_texts(texts), sharpness, speaks_for, speaks_against, no_svms, sigmoids)


def scene_prompts(everyday: list[str]) -> Detector:
    document = vocabulary.document()
    scenes = vocabulary.scenes().values()

    def framed(phrases: list[str]) -> set[str]:
        return {frame.format(phrase) for frame in document["frames"] for phrase in phrases}

    our_settings = [prompt for scene in scenes if scene.is_setting for prompt in scene.prompts]
    settings = framed(our_settings + document["other_settings"]) | set(document["other_views"])
    things = {"a photo", *everyday, *(prompt for prompt in settings if prompt.startswith(("a photo", "people")))}
    by_label = {}
    for scene in scenes:
        if scene.is_setting:
            own = [prompt for other in scenes if scene.id in (other.id, other.within) for prompt in other.prompts]
            by_label[scene.id] = Prompts(framed(own), settings, Kind.SETTING)
        else:  # a rival must not be the subject under another name
            own_vectors = embed_texts(scene.prompts)
            rivals = {text for text in things if (own_vectors @ embed_text(text)).max() < SAME_SUBJECT}
            by_label[scene.id] = Prompts(set(scene.prompts), rivals, Kind.SUBJECT)
    return from_prompts(by_label, SCENE_SHARPNESS)


def event_prompts() -> Detector:
    labels = vocabulary.event_labels().values()
    everything = {prompt for label in labels for prompt in label.prompts}
    everything |= set(vocabulary.document()["no_event"]["prompts"])
    by_label = {}
    for label in labels:
        by_label[label.id] = Prompts(set(label.prompts), everything, Kind.EVENT)
    return from_prompts(by_label, EVENT_SHARPNESS)


def with_svms(detector: Detector, vectors: np.ndarray, truth: dict[str, np.ndarray]) -> Detector:
    """The detector with an SVM for each label in `truth`, which has 1, 0 or UNKNOWN for each photo.

    The sigmoid is fitted on held-out margins (Platt). The training photos are narrower than a real library, so
    the result is blended with the prompts alone.
    """
    svm = detector.svm.copy()
    sigmoids = detector.sigmoid.copy()
    odds = detector.prompt_log_odds(vectors)
    for id, answers in truth.items():
        column = detector.ids.index(id)
        is_known = answers != UNKNOWN
        x = vectors[is_known]
        y = answers[is_known]
        machine = LinearSVC(C=2, class_weight="balanced", random_state=0)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        margins = cross_val_predict(machine, x, y, cv=folds, method="decision_function")
        platt = LogisticRegression(C=1, class_weight={0: 1, 1: LEAN})
        platt.fit(np.column_stack([odds[is_known, column], MARGIN_SCALE * margins]), y)
        machine.fit(x, y)
        by_prompts, by_svm = platt.coef_[0] * [1, MARGIN_SCALE]
        svm[:, column] = machine.coef_[0]
        fit = np.array([by_prompts, by_svm, platt.intercept_[0] + by_svm * machine.intercept_[0]])
        sigmoids[:, column] = TRUST * fit + (1 - TRUST) * sigmoids[:, column]
    return replace(detector, svm=svm, sigmoid=sigmoids)


def scene_truth(id: str, scene_names: np.ndarray, event_names: np.ndarray) -> np.ndarray:
    """For the scenes' photos and then the events', whether each shows this scene."""
    in_events = [0 if id in vocabulary.event_label(name).unlikely else UNKNOWN for name in event_names]
    return np.concatenate([scene_names == id, in_events])


def scene_detector(data: Path) -> Detector:
    _, scene_vectors, scene_names = labelled(data / "scenes/train")
    _, event_vectors, event_names = labelled(data / "events/train")
    everyday = (RESOURCES / "everyday.txt").read_text().splitlines()
    truth = {id: scene_truth(id, scene_names, event_names) for id in vocabulary.scenes() if id in scene_names}
    return with_svms(scene_prompts(everyday), np.vstack([scene_vectors, event_vectors]), truth)


class EventPhoto(NamedTuple):
    vector: np.ndarray
    owner: str
    accepted: set[str]  # the labels that its day may have
    sure_label: str = ""  # one that this very photo is known to show


def staged_photos(data: Path) -> list[EventPhoto]:
    _, vectors, names = labelled(data / "events/train")
    labels = vocabulary.event_labels().values()
    return [
        EventPhoto(vector, STAGED, {label.id for label in labels if label.category == name}, sure_label=name)
        for vector, name in zip(vectors, names, strict=True)
    ]


def event_detector(photos: list[EventPhoto]) -> Detector:
    """The detector with an SVM for each label that enough owners' photos show. Its margin adds to the prompts' odds.

    A real day's label says little of each photo, so only those that the prompts find plausible are examples of it.
    """
    detector = event_prompts()
    vectors = np.array([photo.vector for photo in photos])
    odds = detector.prompt_log_odds(vectors)
    for column, id in enumerate(detector.ids):
        is_accepted = np.array([id in photo.accepted for photo in photos])
        is_sure = np.array([photo.sure_label == id for photo in photos])
        is_real = np.array([photo.owner != STAGED for photo in photos])
        is_example = is_sure | (is_real & is_accepted & (odds[:, column] > PLAUSIBLE))
        counts = Counter(photo.owner for photo, is_one in zip(photos, is_example, strict=True) if is_one)
        if (
            counts[STAGED] + sum(min(counts[owner], MOST_PER_OWNER) for owner in counts.keys() - {STAGED})
            < FEWEST_EXAMPLES
        ):
            continue
        is_known = is_example | ~is_accepted
        machine = LinearSVC(C=0.5, class_weight="balanced", random_state=0).fit(vectors[is_known], is_example[is_known])
        detector.svm[:, column] = machine.coef_[0]
        detector.sigmoid[:, column] = [1, 1, machine.intercept_[0]]
    return detector
