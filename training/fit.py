"""Fit resources/model/labels.npz: prompts, SVMs, their sigmoids, and event-scene compatibility.

python -m training.fit DATA      reads only DATA/scenes/train and DATA/events/train
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from photoorg.arrays import sigmoid
from photoorg.labels import vocabulary
from photoorg.labels.detectors import FITTED, Detector
from photoorg.shipped import RESOURCES
from photoorg.vision.shape import WIDTH
from training.photos import embed_text, labelled

# For a label with no training photos: the prompts' log odds, softened, with the benefit of the doubt against it.
PROMPTS_ALONE = {"setting": (0.9, 0, -0.4), "subject": (0.9, 0, -0.6), "event": (1, 0, 0)}
# Training scenes that are surely none of the events.
LEAN = 14  # a missed label weighs this many wrong ones, since each label is rare among the training photos
NO_EVENT = ("bedroom", "office", "other-industrial", "forest", "open-country")
TRUST = 0.7  # the share that goes to the fit, against the prompts alone
GOOD = ["a beautiful photo", "a stunning, sharp, well-composed photograph", "happy people smiling at the camera"]
DULL = ["a bad photo", "a blurry, dark, badly framed snapshot", "an accidental photo of the ground"]


def embed_texts(texts: list[str]) -> np.ndarray:
    return np.stack([embed_text(text) for text in texts])


def from_prompts(sides: dict[str, tuple[set, set, str]]) -> Detector:
    """`sides` holds each label's prompts, their rivals, and its kind."""
    texts = sorted({text for pro, contra, _ in sides.values() for text in pro | contra})
    pro = np.array([[text in side[0] for side in sides.values()] for text in texts])
    contra = np.array([[text in side[1] for side in sides.values()] for text in texts]) & ~pro
    sigmoids = np.array([PROMPTS_ALONE[side[2]] for side in sides.values()], float).T
    return Detector(list(sides), embed_texts(texts), pro, contra, np.zeros((WIDTH, len(sides))), sigmoids)


def scene_prompts(everyday: list[str]) -> Detector:
    document, scenes = vocabulary.document(), vocabulary.scenes().values()

    def framed(phrases: list[str]) -> set[str]:
        return {frame.format(phrase) for frame in document["frames"] for phrase in phrases}

    settings = framed([p for s in scenes if s.is_setting for p in s.prompts] + document["other_settings"])
    settings |= set(document["other_views"])
    things = {"a photo", *everyday, *(p for p in settings if p.startswith(("a photo", "people")))}
    sides = {}
    for scene in scenes:
        if scene.is_setting:
            own = [p for other in scenes if scene.id in (other.id, other.within) for p in other.prompts]
            sides[scene.id] = framed(own), settings, "setting"
        else:  # a rival must not be the subject under another name
            own = embed_texts(scene.prompts)
            rivals = {text for text in things if (own @ embed_text(text)).max() < 0.86}
            sides[scene.id] = set(scene.prompts), rivals, "subject"
    return from_prompts(sides)


def event_prompts() -> Detector:
    labels = vocabulary.event_labels().values()
    everything = {p for label in labels for p in label.prompts} | set(vocabulary.document()["no_event"]["prompts"])
    own = {a.id: {p for b in labels if a.id in (b.id, b.category) for p in b.prompts} for a in labels}
    return from_prompts({id: (prompts, everything, "event") for id, prompts in own.items()})


def with_svms(detector: Detector, vectors: np.ndarray, truth: dict[str, np.ndarray]) -> Detector:
    """`truth` is 1, 0, or -1 for a photo that may or may not have the label.

    The sigmoid is fitted on held-out margins (Platt). The training photos are narrower than a real library, so
    the result is blended with the prompts alone.
    """
    svm = detector.svm.copy()
    sigmoids = detector.sigmoid.copy()
    odds = detector.prompt_odds(vectors)
    for id, answers in truth.items():
        at, known = detector.ids.index(id), answers >= 0
        machine = LinearSVC(C=2, class_weight="balanced", random_state=0)
        x = vectors[known]
        y = answers[known]
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        margins = cross_val_predict(machine, x, y, cv=folds, method="decision_function")
        platt = LogisticRegression(C=1, class_weight={0: 1, 1: LEAN}).fit(np.c_[odds[known, at], 3 * margins], y)
        machine.fit(x, y)
        by_prompts, by_svm = platt.coef_[0] * [1, 3]
        svm[:, at] = machine.coef_[0]
        fit = np.array([by_prompts, by_svm, platt.intercept_[0] + by_svm * machine.intercept_[0]])
        sigmoids[:, at] = TRUST * fit + (1 - TRUST) * sigmoids[:, at]
    return replace(detector, svm=svm, sigmoid=sigmoids)


def compatibility(scenes: Detector, vectors: np.ndarray, names: np.ndarray) -> np.ndarray:
    """From -1 to 1. Where an event has training photos: how much likelier each scene is in them than in the rest."""
    present, rows = sigmoid(scenes.logits(vectors)), []
    for label in vocabulary.event_labels().values():
        row = np.array([(id in label.likely) - (id in label.unlikely) for id in scenes.ids], float)
        if label.id in names:
            ratio = np.log((present[names == label.id].mean(0) + 0.05) / (present.mean(0) + 0.05))
            row = np.round(np.clip(row + ratio, -2, 2)) / 2  # few distinct values make few distinct chains
        rows.append(row)
    return np.array(rows)


def main(data: Path) -> None:
    scene_paths, scene_vectors, scene_names = labelled(data / "scenes/train")
    _, event_vectors, event_names = labelled(data / "events/train")
    vectors = np.vstack([scene_vectors, event_vectors])
    everyday = (RESOURCES / "everyday.txt").read_text().splitlines()

    truth = {
        id: np.r_[scene_names == id, [0 if id in vocabulary.event_label(name).unlikely else -1 for name in event_names]]
        for id in vocabulary.scenes()
        if id in scene_names
    }
    scenes = with_svms(scene_prompts(everyday), vectors, truth)
    in_colour = np.array([path.name.startswith("colour") for path in scene_paths])
    others = np.where(np.isin(scene_names, NO_EVENT) | np.isin(scene_names, ["mountain"]) & in_colour, 0, -1)
    truth = {id: np.r_[others, event_names == id] for id in vocabulary.event_labels() if id in event_names}
    events = with_svms(event_prompts(), vectors, truth)

    arrays = {f"{name}.{k}": v for name, d in (("scenes", scenes), ("events", events)) for k, v in asdict(d).items()}
    arrays |= {
        "compatibility": compatibility(scenes, event_vectors, event_names),
        "centre": np.vstack([scene_vectors[in_colour][::3], event_vectors]).mean(0),
        "everyday": embed_texts([f"a photo of {thing}" for thing in everyday]),
        "charm": embed_texts(GOOD).mean(0) - embed_texts(DULL).mean(0),
    }
    small = {key: np.asarray(value) for key, value in arrays.items()}
    np.savez_compressed(FITTED, **{k: v.astype(np.float16) if v.dtype.kind == "f" else v for k, v in small.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
