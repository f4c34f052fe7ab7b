"""Search by what is in the picture, with a cut-off: all the dogs, and no giraffe when there is none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Floats, Mask, unit
from photoorg.catalog.vectors import Vectors
from photoorg.labels.detectors import fitted
from photoorg.labels.teaching import centre_of

_USUAL_BASELINE, _BASELINE_SHARE = 0.032, 0.6
# The best photo's fit that shows the thing is there: alone; when the best photos fit the words about as well as they
# fit any everyday thing; and for words that the dictionary lacks, since the model finds something in gibberish.
_PRESENT, _PLAUSIBLE, _PRESENT_IF_STRANGE = 0.078, 0.055, 0.11
_LOWEST, _BELOW_BEST = 0.03, 0.05
_FEEDBACK_PHOTOS, _FEEDBACK = 15, 0.05
_SIMILAR = 0.35


def baselines(vectors: Floats) -> Floats:
    """How well each photo fits everyday things in general: some photos are close to every text."""
    closest: Floats = np.sort(vectors @ fitted().everyday.T, axis=1)[:, -8:].mean(1)
    return closest


@dataclass(frozen=True)
class Found:
    matches: Mask
    fit: Floats  # about 0.03 to 0.2 for a match


class Content:
    def __init__(self, vectors: Vectors, encode: Callable[[str], Floats]) -> None:
        self._vectors, self._encode = vectors, encode

    def showing(self, text: str, among: Mask, *, is_strange: bool = False) -> Found:
        """`among` are the embedded photos to choose from."""
        query = self._encode(f"a photo of {text}")
        cosines, usual = self._vectors.cosines(query, among)
        fit = np.where(among, cosines - _BASELINE_SHARE * (usual - _USUAL_BASELINE), -1)
        best = np.argpartition(-fit, min(_FEEDBACK_PHOTOS, len(fit) - 1))[:_FEEDBACK_PHOTOS]
        top = float(fit.max())
        best = best[among[best] & (fit[best] > top - 0.03)]
        if not len(best) or not self._is_present(query, top, examples := self._vectors.read(best), is_strange):
            return Found(np.zeros_like(among), fit)
        # The best photos vouch for others like them: a dog that is small in the frame fits the word "dog" poorly.
        direction = unit(examples.mean(0) - fitted().centre)
        bar = max(_LOWEST, top - _BELOW_BEST)
        likeness = self._vectors.cosines(direction, close := fit > bar - _FEEDBACK / 3)[0]
        vouched = fit + _FEEDBACK * (likeness - likeness[best].mean())
        return Found(close & (vouched > bar), fit)

    @staticmethod
    def _is_present(query: Floats, top: float, examples: Floats, is_strange: bool) -> bool:
        if is_strange:
            return top > _PRESENT_IF_STRANGE
        everyday = fitted().everyday
        margins = np.sort(examples @ query - (examples @ everyday.T).max(1))[::-1]
        if (everyday @ query).max() > 0.97:  # it is an everyday thing itself, such as sky, which fits nothing closely
            return top > _PRESENT or bool(margins[0] > -0.002)
        return top > _PRESENT or (top > _PLAUSIBLE and len(margins) > 2 and bool(margins[2] > 0))


def similar(vectors: Vectors, photo: int, among: Mask) -> Found:
    """More like this photo."""
    if not (0 < photo < len(among) and among[photo]):
        return Found(np.zeros_like(among), np.zeros(len(among)))
    ids = np.flatnonzero(among)
    centre = centre_of(vectors.read(ids[:: len(ids) // 300 + 1]))
    (vector,) = vectors.read(np.array([photo]))
    with_photo, with_centre = (vectors.cosines(other, among)[0] for other in (vector - centre, centre))
    lengths = np.sqrt(np.maximum(1 - 2 * with_centre + centre @ centre, 1e-6))
    likeness = (with_photo - centre @ (vector - centre)) / (lengths * lengths[photo])
    return Found(among & (likeness > _SIMILAR), likeness / 5)
