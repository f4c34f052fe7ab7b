"""Fit resources/model/labels.npz: prompts, SVMs, their sigmoids, and event-scene compatibility.

python -m training.fit DATA      reads only DATA/scenes/train and DATA/events/train
"""

import sys
from dataclasses import asdict, replace
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from photoorg.arrays import sigmoid
from photoorg.labels import vocabulary
from photoorg.labels.detectors import WEIGHTS_FILE, Detector
from photoorg.shipped import RESOURCES
from photoorg.vision.shape import WIDTH
from training.photos import embed_text, labelled


class Kind(Enum):
    """A label's kind, with its sigmoid if it has no training photos: the prompts' log odds, softened and doubted."""

    SETTING = (0.9, 0, -0.4)
    SUBJECT = (0.9, 0, -0.6)
    EVENT = (1, 0, 0)


class Prompts(NamedTuple):
    own: set[str]
    rivals: set[str]
    kind: Kind


UNKNOWN = -1  # in place of 1 or 0, for a photo that may or may not have a label
SAME_SUBJECT = 0.86  # the cosine above which two prompts name one thing
LEAN = 14  # a missed label weighs this many wrong ones, since each label is rare among the training photos
MARGIN_SCALE = 3  # brings an SVM's margins to the scale of the prompts' odds
# Training scenes that are surely none of the events.
NO_EVENT = ("bedroom", "office", "other-industrial", "forest", "open-country")
TRUST = 0.7  # the share that goes to the fit, against the prompts alone
GOOD = ["a beautiful photo", "a stunning, sharp, well-composed photograph", "happy people smiling at the camera"]
DULL = ["a bad photo", "a blurry, dark, badly framed snapshot", "an accidental photo of the ground"]


def embed_texts(texts: list[str]) -> np.ndarray:
    return np.stack([embed_text(text) for text in texts])


def from_prompts(by_label: dict[str, Prompts]) -> Detector:
    """A detector that goes by its prompts alone."""
    labels = by_label.values()
    texts = sorted({text for prompts in labels for text in prompts.own | prompts.rivals})
    speaks_for = np.array([[text in prompts.own for prompts in labels] for text in texts])
    speaks_against = np.array([[text in prompts.rivals for prompts in labels] for text in texts]) & ~speaks_for
    sigmoids = np.array([prompts.kind.value for prompts in labels], float).T
    no_svms = np.zeros((WIDTH, len(by_label)))
    return Detector(list(by_label), embed_texts(texts), speaks_for, speaks_against, no_svms, sigmoids)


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
    return from_prompts(by_label)


def event_prompts() -> Detector:
    labels = vocabulary.event_labels().values()
    everything = {prompt for label in labels for prompt in label.prompts}
    everything |= set(vocabulary.document()["no_event"]["prompts"])
    by_label = {}
    for label in labels:  # a category has the prompts of all its labels
        own = {prompt for other in labels if label.id in (other.id, other.category) for prompt in other.prompts}
        by_label[label.id] = Prompts(own, everything, Kind.EVENT)
    return from_prompts(by_label)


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


def compatibility(scenes: Detector, vectors: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Event labels by scenes, from -1 to 1: the vocabulary's word, and how much likelier the scene is in its photos."""
    present = sigmoid(scenes.logits(vectors))
    rows = []
    for label in vocabulary.event_labels().values():
        row = np.zeros(len(scenes.ids))
        row[np.isin(scenes.ids, label.likely)] += 1
        row[np.isin(scenes.ids, label.unlikely)] -= 1
        if label.id in names:
            ratio = np.log((present[names == label.id].mean(0) + 0.05) / (present.mean(0) + 0.05))
            row = np.round(np.clip(row + ratio, -2, 2)) / 2  # few distinct values make few distinct chains
        rows.append(row)
    return np.array(rows)


def scene_truth(id: str, scene_names: np.ndarray, event_names: np.ndarray) -> np.ndarray:
    """For the scenes' photos and then the events', whether each shows this scene."""
    in_events = [0 if id in vocabulary.event_label(name).unlikely else UNKNOWN for name in event_names]
    return np.concatenate([scene_names == id, in_events])


def save(arrays: dict) -> None:
    halved = {}
    for key, value in arrays.items():
        array = np.asarray(value)
        halved[key] = array.astype(np.float16) if array.dtype.kind == "f" else array
    np.savez_compressed(WEIGHTS_FILE, **halved)


def main(data: Path) -> None:
    scene_paths, scene_vectors, scene_names = labelled(data / "scenes/train")
    _, event_vectors, event_names = labelled(data / "events/train")
    vectors = np.vstack([scene_vectors, event_vectors])
    everyday = (RESOURCES / "everyday.txt").read_text().splitlines()

    truth = {id: scene_truth(id, scene_names, event_names) for id in vocabulary.scenes() if id in scene_names}
    scenes = with_svms(scene_prompts(everyday), vectors, truth)

    in_colour = np.array([path.name.startswith("colour") for path in scene_paths])
    is_no_event = np.isin(scene_names, NO_EVENT) | ((scene_names == "mountain") & in_colour)
    in_scenes = np.where(is_no_event, 0, UNKNOWN)
    truth = {
        id: np.concatenate([in_scenes, event_names == id]) for id in vocabulary.event_labels() if id in event_names
    }
    events = with_svms(event_prompts(), vectors, truth)

    arrays = {}
    for name, detector in (("scenes", scenes), ("events", events)):
        arrays |= {f"{name}.{part}": value for part, value in asdict(detector).items()}
    arrays |= {
        "compatibility": compatibility(scenes, event_vectors, event_names),
        "centre": np.vstack([scene_vectors[in_colour][::3], event_vectors]).mean(0),
        "everyday": embed_texts([f"a photo of {thing}" for thing in everyday]),
        "charm": embed_texts(GOOD).mean(0) - embed_texts(DULL).mean(0),
    }
    save(arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
