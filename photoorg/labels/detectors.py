"""What one photo's embedding says of each label: an SVM and text prompts under a fitted sigmoid (equations 2, 6)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.shipped import RESOURCES

FITTED = RESOURCES / "model" / "labels.npz"
SHARPNESS = 100.0  # of the softmax over prompts, near the model's own
_SVM_LIFT = 5.5
LIMIT = 9.0  # no photo alone is surer than this many logits


@dataclass(frozen=True)
class Detector:
    ids: list[str]
    prompts: Floats  # prompts by width
    speaks_for: Mask  # prompts by labels
    speaks_against: Mask
    svm: Floats  # width by labels; zero for a label with no training photos
    sigmoid: Floats  # three by labels: weight of the prompts, weight of the SVM, and a constant

    def prompt_odds(self, vectors: Floats) -> Floats:
        """The log odds of a label's prompts against their rivals."""
        votes = np.exp(SHARPNESS * (vectors @ self.prompts.T))
        odds: Floats = np.log((votes @ self.speaks_for + 1e-30) / (votes @ self.speaks_against))
        return np.clip(odds, -15, 15)

    def logits(self, vectors: Floats) -> Floats:
        """Photos by labels."""
        odds = self.prompt_odds(vectors)
        logits = self.sigmoid[0] * odds + self.sigmoid[1] * (vectors @ self.svm) + self.sigmoid[2]
        # An SVM that was fitted on empty scenes has no business overruling the prompts on a photo of people.
        return np.asarray(np.clip(np.minimum(logits, odds + _SVM_LIFT), -LIMIT, LIMIT))


@dataclass(frozen=True)
class Fitted:
    scenes: Detector
    events: Detector
    compatibility: Floats  # event labels by scenes
    centre: Floats  # of photos in general
    everyday: Floats  # embeddings of resources/everyday.txt
    charm: Floats  # the direction from dull snapshots to good ones


@cache
def fitted() -> Fitted:
    with np.load(FITTED) as file:
        arrays = {key: file[key].astype(np.float32) if file[key].dtype.kind == "f" else file[key] for key in file}

    def detector(name: str) -> Detector:
        ids, *rest = (arrays.pop(f"{name}.{part}") for part in Detector.__dataclass_fields__)
        return Detector(ids.tolist(), *rest)

    return Fitted(detector("scenes"), detector("events"), **arrays)
