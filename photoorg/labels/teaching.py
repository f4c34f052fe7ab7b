"""Learning from corrections: from a few photos that have a label, or do not, to the rest of the library.

Likeness is a cosine in a space where what most of this library's photos vary in counts for less. A lesson is a few
directions in that space, each with a threshold: a photo whose cosine is above that is like the examples it came from.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Mask, unit
from photoorg.labels.detectors import LOGIT_LIMIT
from photoorg.labels.weights import shipped_weights

# The space
_PRIOR_PHOTOS = 5  # in a library's centre, the shipped centre counts as so many photos
_AXES = 48  # so many principal components are damped
_SHRINKAGE = 10  # an axis whose variance is this many times the mean has it halved; a larger one loses more
_AXES_PER_PHOTO = 3  # that mean is over no more axes than this for each photo, so a small sample is damped less

# Groups of examples
_MOST_EXAMPLES = 300  # only the last so many are used, in the order that they are given
_EXAMPLES_PER_GROUP = 8
_SMALLEST_GROUP = 3
_MOST_GROUPS = 6
_K_MEANS_ROUNDS = 4

# Thresholds, as cosines
_SAME_PHOTO = 0.999  # a photo this close to an example is that example
_TWIN = 0.6  # a photo closer than this to any one example is its twin, and the lesson applies to it
_LOWEST_THRESHOLD = 0.1
_OUTLIER_DEVIATIONS = 4.5  # how far above the library's median a photo stops being ordinary

# A recruit is a photo of the library that is so close to a direction that it is used as a further example.
_RECRUITS_PER_ROUND = 8

# A verdict is a lesson's logit for one photo: positive for the label, negative against it, and 0 for no opinion.
_STEEPNESS = 12  # its size is 1 + _STEEPNESS * (cosine / threshold - 1)
_MOST_LIFT = 4  # the most that it adds to the logit of a shipped label
_REMOVAL_PENALTY = 2  # a negative one puts the logit at least this far below the verdict itself

# The columns of a lesson, which has a row for each direction
_DIRECTION = slice(None, -2)
_THRESHOLD = -2
_SIGN = -1  # 1 for the label, or -1 against it


class LabelKind(StrEnum):
    """The first part of a lesson's key, as in "scene:coast"."""

    SCENE = "scene"
    EVENT = "event"

    def key(self, label: str) -> str:
        """The key of the lesson on this label."""
        return f"{self}:{label}"


class _Reach(NamedTuple):
    """How far a lesson goes beyond its examples."""

    rounds: int  # how many times recruits are added
    strictness: float  # the share of the examples' likeness to each other that a photo needs


_BOLD = _Reach(rounds=3, strictness=0.55)
_CAREFUL = _Reach(rounds=1, strictness=0.7)


def centre_of(sample: Floats) -> Floats:
    """The mean embedding of a sample of the library. For a small one, it stays near the shipped centre."""
    total = sample.sum(axis=0) + _PRIOR_PHOTOS * shipped_weights().centre
    return np.asarray(total / (len(sample) + _PRIOR_PHOTOS))


@dataclass(frozen=True)
class Space:
    """Embeddings with this library's mean taken away, and its principal components partly whitened."""

    centre: Floats
    axes: Floats  # width by axes: what the library's photos vary in most
    damping: Floats  # for each axis, the part that is taken away

    @classmethod
    def of(cls, sample: Floats) -> "Space":
        centre = centre_of(sample)
        scatter = (sample - centre).T @ (sample - centre)
        variances, axes = np.linalg.eigh(scatter)  # in ascending order
        axis_count = min(len(variances), _AXES_PER_PHOTO * len(sample))
        floor = _SHRINKAGE * variances.sum() / axis_count + 1e-9
        largest = np.maximum(variances[-_AXES:], 0)
        # What is left along an axis is sqrt(floor / (variance + floor)), so no variance stays above the floor.
        return cls(centre, axes[:, -_AXES:], damping=1 - np.sqrt(floor / (largest + floor)))

    def project(self, vectors: Floats) -> Floats:
        """The embeddings as unit vectors in this space."""
        centred = vectors - self.centre
        along_axes = centred @ self.axes  # photos by axes
        return unit(centred - (along_axes * self.damping) @ self.axes.T)


@dataclass(frozen=True)
class Examples:
    """The embeddings of the photos that the user gave a label to, and of those that they took it from."""

    yes: Floats
    no: Floats


def _groups(examples: Floats) -> list[Floats]:
    """The examples sorted into kinds by k-means, without the kinds that have too few."""
    group_count = min(len(examples) // _EXAMPLES_PER_GROUP, _MOST_GROUPS)
    centres = examples[:1]
    while len(centres) < group_count:  # each starts at the example that is farthest from the centres so far
        farthest = (examples @ centres.T).max(axis=1).argmin()
        centres = np.vstack([centres, examples[farthest]])
    for _ in range(_K_MEANS_ROUNDS):
        nearest = (examples @ centres.T).argmax(axis=1)
        groups = [examples[nearest == centre] for centre in np.unique(nearest)]
        centres = unit(np.array([group.sum(axis=0) for group in groups]))
    return [group for group in groups if len(group) >= _SMALLEST_GROUP]


def _threshold(by_examples: float, library_cosines: Floats) -> float:
    """The threshold that the examples suggest, raised well above the library's ordinary photos.

    Examples with nothing in common then teach nothing. It is never raised so far as to shut out a twin.
    """
    one_deviation_below, median = np.percentile(library_cosines, [16, 50])  # as in a normal distribution
    above_ordinary = median + _OUTLIER_DEVIATIONS * (median - one_deviation_below)
    floor: float = min(max(above_ordinary, _LOWEST_THRESHOLD), _TWIN)
    return max(by_examples, floor)


def _direction(examples: Floats, library: Floats, reach: _Reach) -> tuple[Floats, float]:
    """The mean direction of the examples and their recruits, and its threshold. All vectors are projected ones."""
    is_no_example = (library @ examples.T).max(axis=1) < _SAME_PHOTO
    total = examples.sum(axis=0)
    # There is one pass more than there are rounds, to get the direction and threshold of the last round's recruits.
    for round_number in range(1, reach.rounds + 2):
        direction = unit(total)
        cosines = library @ direction
        # The mean cosine of an example with the direction that the others give without it
        held_out_cosine = (examples * unit(total - examples)).sum(axis=1).mean()
        threshold = _threshold(reach.strictness * held_out_cosine, cosines)
        closest = np.argsort(-cosines)[: len(examples) + _RECRUITS_PER_ROUND * round_number]
        recruits = closest[is_no_example[closest] & (cosines[closest] > threshold)]
        total = examples.sum(axis=0) + library[recruits].sum(axis=0)
    return direction, float(threshold)


def _lesson_rows(vectors: Floats, space: Space, library: Floats, reach: _Reach, *, sign: int) -> list[Floats]:
    """A row for each kind of photo among the last of these examples, and one for each example by itself."""
    if not len(vectors):
        return []
    examples = space.project(vectors[-_MOST_EXAMPLES:])
    directions = [_direction(group, library, reach) for group in _groups(examples)]
    directions += [(example, _TWIN) for example in examples]
    return [np.append(direction, [threshold, sign]) for direction, threshold in directions]


def _verdicts(projected: Floats, lesson: Floats) -> Floats:
    """A logit for each photo, from the closest direction whose threshold it passes; 0 if it passes none."""
    thresholds = lesson[:, _THRESHOLD]
    cosines = projected @ lesson[:, _DIRECTION].T  # photos by directions
    passing = np.where(cosines > thresholds, cosines, -1)
    closest = passing.argmax(axis=1)
    margins = passing.max(axis=1) / thresholds[closest] - 1
    strengths = np.minimum(1 + _STEEPNESS * margins, LOGIT_LIMIT)
    return np.where(margins > 0, lesson[closest, _SIGN] * strengths, 0)


def _corrected(logits: Floats, verdicts: Floats, has_detector: Mask) -> Floats:
    """The logits (photos by labels) as the verdicts change them. A label with no detector takes the verdict itself."""
    lifted = np.minimum(logits + np.minimum(verdicts, _MOST_LIFT), LOGIT_LIMIT)
    raised = np.where(has_detector, lifted, verdicts)
    lowered = np.minimum(logits, verdicts - _REMOVAL_PENALTY)
    return np.select([verdicts > 0, verdicts < 0], [raised, lowered], default=logits)


@dataclass(frozen=True)
class Lessons:
    """All that the user's corrections have taught."""

    space: Space | None = None
    # By "scene:ID" or "event:ID". A row is a direction, then its threshold, then its sign.
    taught: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def learn(cls, examples: Mapping[str, Examples], sample: Floats) -> "Lessons":
        """The lessons of these examples, by key, in a library of which `sample` holds some embeddings."""
        if not examples or not len(sample):
            return cls()
        space = Space.of(sample)
        library = space.project(sample)
        our_scenes = {LabelKind.SCENE.key(id) for id in shipped_weights().scenes.ids}
        taught = {}
        for key, of_label in examples.items():
            # Mending a label that mostly works calls for more care than finding a new one.
            # Only our scenes count as such: examples of any event label, ours too, reach boldly.
            reach = _CAREFUL if key in our_scenes else _BOLD
            rows = _lesson_rows(of_label.yes, space, library, reach, sign=1)
            rows += _lesson_rows(of_label.no, space, library, _CAREFUL, sign=-1)
            if rows:
                taught[key] = np.array(rows, np.float32)
        return cls(space, taught)

    def verdicts(self, vectors: Floats, keys: Sequence[str]) -> Floats:
        """Logits, as photos by keys: positive when like the label's examples, negative when like its removals."""
        verdicts = np.zeros((len(vectors), len(keys)), np.float32)
        if self.space is None or not keys:
            return verdicts
        projected = self.space.project(vectors)
        for column, key in enumerate(keys):
            if key in self.taught:
                verdicts[:, column] = _verdicts(projected, self.taught[key])
        return verdicts

    def apply(
        self, kind: str, ids: Sequence[str], logits: Floats, vectors: Floats, also: Sequence[str] = ()
    ) -> tuple[list[str], Floats]:
        """A detector's label ids and logits (photos by labels), corrected by the lessons of this LabelKind.

        After the detector's labels come the user's own that were taught, and then any others in `also`.
        """
        prefix = f"{kind}:"
        keys = [key for key in self.taught if key.startswith(prefix)]
        taught_ids = [key.removeprefix(prefix) for key in keys]
        all_ids = list(dict.fromkeys([*ids, *taught_ids, *also]))
        all_logits = np.full((len(vectors), len(all_ids)), -LOGIT_LIMIT)
        all_logits[:, : len(ids)] = logits
        if keys:
            columns = np.array([all_ids.index(id) for id in taught_ids])
            verdicts = self.verdicts(vectors, keys)
            all_logits[:, columns] = _corrected(all_logits[:, columns], verdicts, has_detector=columns < len(ids))
        return all_ids, all_logits

    def to_bytes(self) -> bytes:
        """An .npz file of the lessons, their `keys` in the same order, and the space's arrays. Empty with no space."""
        if not self.space:
            return b""
        file = io.BytesIO()
        np.savez(file, *self.taught.values(), keys=list(self.taught), **vars(self.space))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Lessons":
        if not content:
            return cls()
        with np.load(io.BytesIO(content)) as file:
            space = Space(file["centre"], file["axes"], file["damping"])
            keys = file["keys"].tolist()
            # np.savez calls its unnamed arrays arr_0, arr_1 and so on.
            return cls(space, {key: file[f"arr_{number}"] for number, key in enumerate(keys)})
