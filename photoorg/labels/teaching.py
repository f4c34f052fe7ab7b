"""Learning from corrections: from a few photos that have a label, or do not, to the rest of the library.

Likeness is a cosine in a space where what most of this library's photos vary in counts for less. A lesson is a few
directions in that space, each with a bar: a photo beyond a bar is like the examples that it came from.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from photoorg.arrays import Floats, unit
from photoorg.labels.detectors import LIMIT, fitted

_AXES, _SHRINKAGE = 48, 10
_TWIN = 0.6  # this like a single example is the same kind of photo
_FEWEST, _PER_GROUP, _MOST_GROUPS, _MOST_EXAMPLES = 3, 8, 6, 300
_STEEPNESS, _LIFT = 12, 4


def centre_of(sample: Floats) -> Floats:
    """The library's average photo. A small library leans on ours."""
    return np.asarray((sample.sum(0) + 5 * fitted().centre) / (len(sample) + 5))


@dataclass(frozen=True)
class Space:
    centre: Floats
    axes: Floats  # width by axes: what the library's photos vary in most
    damping: Floats  # for each axis, the part that is taken away

    @classmethod
    def of(cls, sample: Floats) -> "Space":
        centre = centre_of(sample)
        variances, axes = np.linalg.eigh((sample - centre).T @ (sample - centre))
        floor = _SHRINKAGE * variances.sum() / min(len(variances), 3 * len(sample)) + 1e-9  # few photos prove little
        return cls(centre, axes[:, -_AXES:], 1 - np.sqrt(floor / (np.maximum(variances[-_AXES:], 0) + floor)))

    def __call__(self, vectors: Floats) -> Floats:
        centred = vectors - self.centre
        return unit(centred - (centred @ self.axes * self.damping) @ self.axes.T)


@dataclass(frozen=True)
class Examples:
    yes: Floats
    no: Floats


def _groups(examples: Floats) -> list[Floats]:
    """Many examples are of several kinds: a few rounds of k-means, from seeds far apart."""
    seeds = examples[:1]
    for _ in range(min(len(examples) // _PER_GROUP, _MOST_GROUPS) - 1):
        seeds = np.vstack([seeds, examples[(examples @ seeds.T).max(1).argmin()]])
    for _ in range(4):
        nearest = (examples @ seeds.T).argmax(1)
        groups = [examples[nearest == n] for n in np.unique(nearest)]
        seeds = unit(np.array([group.sum(0) for group in groups]))
    return [group for group in groups if len(group) >= _FEWEST]


def _direction(examples: Floats, library: Floats, rounds: int, strictness: float) -> tuple[Floats, float]:
    """The examples' mean, grown by the library's closest photos for some rounds, and its bar.

    The bar is a share of how well each example is predicted by the others, but always well above the library's
    ordinary photos, so that examples with nothing in common teach nothing.
    """
    total, unseen = examples.sum(0), (library @ examples.T).max(1) < 0.999
    for round in range(rounds + 1):
        direction = unit(total)
        scores = library @ direction
        held_out = (examples * unit(total - examples)).sum(1).mean()
        low, middle = np.percentile(scores, [16, 50])
        bar = min(max(strictness * held_out, middle + 4.5 * (middle - low), 0.1), max(_TWIN, strictness * held_out))
        best = np.argsort(-scores)[: len(examples) + 8 * (round + 1)]
        total = examples.sum(0) + library[best[unseen[best] & (scores[best] > bar)]].sum(0)
    return direction, float(bar)


@dataclass(frozen=True)
class Lessons:
    space: Space | None = None
    # By "scene:ID" or "event:ID". A row is a direction, then its bar, then 1 for the label or -1 against it.
    taught: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def learn(cls, examples: Mapping[str, Examples], sample: Floats) -> "Lessons":
        """`sample` is of the library's photos."""
        if not examples or not len(sample):
            return cls()
        space = Space.of(sample)
        known = {f"scene:{id}" for id in fitted().scenes.ids}
        library, taught = space(sample), {}
        for key, shown in examples.items():
            rows = []
            for sign, vectors in (1, shown.yes), (-1, shown.no):
                if not len(vectors):
                    continue
                own = space(vectors[-_MOST_EXAMPLES:])
                # Mending a label that mostly works calls for more care than finding a new one.
                care = (3, 0.55) if sign > 0 and key not in known else (1, 0.7)
                found = [_direction(group, library, *care) for group in _groups(own)] + [(one, _TWIN) for one in own]
                rows += [np.r_[direction, bar, sign] for direction, bar in found]
            if rows:
                taught[key] = np.array(rows, np.float32)
        return cls(space, taught)

    def verdicts(self, vectors: Floats, keys: Sequence[str]) -> Floats:
        """Photos by keys, in logits: positive when like the label's examples, negative when like its removals."""
        verdicts = np.zeros((len(vectors), len(keys)), np.float32)
        placed = self.space(vectors) if self.space and keys else vectors
        for n, key in enumerate(keys):
            if (rows := self.taught.get(key)) is not None:
                cosines = placed @ rows[:, :-2].T
                beyond = np.where(cosines > rows[:, -2], cosines, -1)
                best = beyond.argmax(1)
                margin = beyond.max(1) / rows[best, -2] - 1
                verdicts[:, n] = np.where(margin > 0, rows[best, -1] * np.minimum(1 + _STEEPNESS * margin, LIMIT), 0)
        return verdicts

    def apply(
        self, kind: str, ids: Sequence[str], logits: Floats, vectors: Floats, also: Sequence[str] = ()
    ) -> tuple[list[str], Floats]:
        """The detectors' labels and logits as taught, followed by the user's own labels, and those in `also`."""
        taught = [key.partition(":")[2] for key in self.taught if key.startswith(f"{kind}:")]
        every = list(dict.fromkeys([*ids, *taught, *also]))
        result = np.full((len(vectors), len(every)), -LIMIT)
        result[:, : len(ids)] = logits
        if taught:
            columns = np.array([every.index(id) for id in taught])
            verdicts = self.verdicts(vectors, [f"{kind}:{id}" for id in taught])
            before = result[:, columns]
            raised = np.where(columns < len(ids), np.minimum(before + np.minimum(verdicts, _LIFT), LIMIT), verdicts)
            result[:, columns] = np.where(
                verdicts > 0, raised, np.where(verdicts < 0, np.minimum(before, verdicts - 2), before)
            )
        return every, result

    def to_bytes(self) -> bytes:
        if not self.space:
            return b""
        np.savez(file := io.BytesIO(), *self.taught.values(), keys=list(self.taught), **vars(self.space))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Lessons":
        if not content:
            return cls()
        with np.load(io.BytesIO(content)) as file:
            space = Space(file["centre"], file["axes"], file["damping"])
            return cls(space, {key: file[f"arr_{n}"] for n, key in enumerate(file["keys"].tolist())})
