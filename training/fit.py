"""Fit resources/model/labels.npz: the detectors, the joint model, and what titles, covers and search need.

python -m training.fit DATA ROLLS      of DATA, it reads only scenes/train, events/train and faces/wider
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from photoorg.labels import vocabulary, weights
from photoorg.labels.detectors import Detector
from photoorg.labels.subjects import subjects
from photoorg.shipped import RESOURCES
from training import fit_covers, fit_detectors, fit_joint
from training.fit_detectors import EventPhoto
from training.photos import embed_texts, labelled
from training.rolls import Roll, read_rolls

Arrays = dict[str, np.ndarray]


def save(arrays: Arrays, path: Path) -> None:
    halved = {key: array.astype(np.float16) if array.dtype.kind == "f" else array for key, array in arrays.items()}
    np.savez_compressed(path, **halved)


@contextmanager
def in_use(arrays: Arrays) -> Iterator[None]:
    """Have these take the place of the shipped weights, in this process."""
    with tempfile.TemporaryDirectory() as scratch, patch.object(weights, "WEIGHTS_FILE", Path(scratch, "labels.npz")):
        save(arrays, weights.WEIGHTS_FILE)
        weights.shipped_weights.cache_clear()
        yield
    weights.shipped_weights.cache_clear()


def _arrays_of(name: str, detector: Detector) -> Arrays:
    return {f"{name}.{part}": np.asarray(value) for part, value in asdict(detector).items()}


@cache
def _without_real_days(data: Path) -> Arrays:
    """Weights that need no camera roll. They are enough to index the rolls with."""
    scene_paths, scene_vectors, _ = labelled(data / "scenes/train")
    _, event_vectors, _ = labelled(data / "events/train")
    in_colour = np.array([path.name.startswith("colour") for path in scene_paths])
    prompts = [subject.prompts for subject in subjects().values()]
    everyday = (RESOURCES / "everyday.txt").read_text().splitlines()
    label_count = len(vocabulary.event_labels())
    scene_count = len(vocabulary.scenes())
    return {
        **_arrays_of("scenes", fit_detectors.scene_detector(data)),
        **_arrays_of("events", fit_detectors.event_prompts()),
        "evidence": fit_joint.EVIDENCE_PRIOR,
        "biases": np.zeros(label_count),
        "compatibility": np.zeros((label_count, scene_count)),
        "closeness": np.ones((2, scene_count)),
        "leanings": np.zeros(2),
        "subject_prompts": embed_texts([f"a photo of {prompt}" for of_subject in prompts for prompt in of_subject]),
        "subject_starts": np.cumsum([0, *map(len, prompts[:-1])]),
        "charm": fit_covers.charm(),
        "flaws": np.zeros((event_vectors.shape[1] + 1, len(fit_covers.Flaw))),
        "centre": np.vstack([scene_vectors[in_colour][::3], event_vectors]).mean(0),
        "everyday": embed_texts(everyday),
    }


def _photos_of_days(roll: Roll) -> list[EventPhoto]:
    photos = []
    with roll.library() as library:
        for day, event in roll.main_events(library):
            ids = [photo.id for photo in library.catalog.photos.by_event([event.id])[event.id]]
            photos += [
                EventPhoto(vector, roll.owner, set(day.labels)) for vector in library.vectors.read(np.array(ids))
            ]
    return photos


def fit_labels(data: Path, rolls: list[Roll]) -> Arrays:
    """All the weights but those of the covers' flaws."""
    arrays = dict(_without_real_days(data))
    with in_use(arrays):
        photos = fit_detectors.staged_photos(data) + [photo for roll in rolls for photo in _photos_of_days(roll)]
    arrays |= _arrays_of("events", fit_detectors.event_detector(photos))
    with in_use(arrays):
        days, neighbours = zip(*map(fit_joint.observe, rolls), strict=True)
    arrays |= fit_joint.label_weights([day for of_roll in days for day in of_roll])
    arrays["closeness"] = fit_joint.closeness_weights([event for of_roll in neighbours for event in of_roll])
    return arrays


def main(data: Path, rolls_folder: Path) -> None:
    rolls = read_rolls(rolls_folder)
    snapshots = [path for roll in rolls for path in sorted(roll.folder.iterdir())]
    of_people = sorted(data.glob("faces/wider/*.jpg")) + sorted(data.glob("events/train/*/people-*.jpg"))
    save(fit_labels(data, rolls) | {"flaws": fit_covers.flaw_weights(snapshots, of_people)}, weights.WEIGHTS_FILE)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
