"""The fitted weights that come with the program."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.labels.detectors import Detector
from photoorg.shipped import RESOURCES

WEIGHTS_FILE = RESOURCES / "model" / "labels.npz"


@dataclass(frozen=True)
class ShippedWeights:
    """Everything that training/fit.py fits. In the file, a detector's arrays have names such as "scenes.svm"."""

    scenes: Detector
    events: Detector
    # The joint model's
    evidence: Floats  # of each of the features in `evidence.py`
    biases: Floats  # for each event label
    compatibility: Floats  # event labels by scenes: the logits that a label gets if all its photos have the scene
    closeness: Floats  # 2 by scenes: of closeness in time, and in space
    leanings: Floats  # of each of the features in `leanings.py`
    # Titles' and covers'
    subject_prompts: Floats  # prompts by width: the embeddings of those in resources/subjects.txt
    subject_starts: Ints  # for each subject, the row of its first prompt
    charm: Floats  # the direction from dull snapshots to good ones
    flaws: Floats  # (width + 1) by `covers.Flaw`: a logistic model of each, with its constant in the last row
    # Search's and teaching's
    centre: Floats  # the mean embedding of photos in general
    everyday: Floats  # things by width: the embeddings of the lines of resources/everyday.txt


@cache
def shipped_weights() -> ShippedWeights:
    with np.load(WEIGHTS_FILE) as file:
        arrays: dict[str, Any] = dict(file)
    for key, array in arrays.items():
        if np.issubdtype(array.dtype, np.floating):
            arrays[key] = array.astype(np.float32)
    for name in ("scenes", "events"):
        parts = {field.name: arrays.pop(f"{name}.{field.name}") for field in fields(Detector)}
        parts["ids"] = parts["ids"].tolist()
        parts["sharpness"] = float(parts["sharpness"])
        arrays[name] = Detector(**parts)
    return ShippedWeights(**arrays)
