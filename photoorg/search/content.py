"""Search by what is in the picture, with a cut-off: all the dogs, and no giraffe when there is none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, even_sample, unit
from photoorg.catalog.vectors import Vectors
from photoorg.labels.detectors import shipped_weights
from photoorg.labels.teaching import centre_of

# A photo's fit is its cosine with the text, less a share of how far its baseline is above the usual one.
_USUAL_BASELINE = 0.032
_BASELINE_SHARE = 0.6
_BASELINE_THINGS = 8  # a baseline is the mean over so many of the closest everyday things

# The best photo's fit that shows the thing is there:
_PRESENT = 0.078  # by itself
_PLAUSIBLE = 0.055  # if several of the best photos fit the words better than they fit any everyday thing
_PRESENT_IF_STRANGE = 0.11  # for words that the dictionary lacks, since the model finds something in gibberish
_SEVERAL = 3
_SAME_THING = 0.97  # the cosine of two texts that mean the same
_SAME_FIT = 0.002  # a difference of cosines that is too small to count

# The fit that a photo needs to match:
_LOWEST = 0.03
_BELOW_BEST = 0.05

# The best photos vouch for others like them: a dog that is small in the frame fits the word "dog" poorly.
_FEEDBACK_PHOTOS = 15
_FEEDBACK_BELOW_BEST = 0.03
_FEEDBACK = 0.05  # what a photo's likeness to them counts for
_FEEDBACK_REACH = _FEEDBACK / 3  # how far below the cut-off a photo may be vouched for

_SIMILAR = 0.35  # the likeness of two photos that are alike
_LIKENESS_PER_FIT = 5
_CENTRE_SAMPLE = 300  # photos

_SCORE_PER_FIT = 4  # brings a fit to the scale of a keyword cosine


def baselines(vectors: Floats) -> Floats:
    """How well each photo fits everyday things in general: some photos are close to every text."""
    ascending = np.sort(vectors @ shipped_weights().everyday.T, axis=1)
    means: Floats = ascending[:, -_BASELINE_THINGS:].mean(1)
    return means


@dataclass(frozen=True)
class Found:
    """Both arrays are indexed by photo id."""

    matches: Mask
    fit: Floats  # about 0.03 to 0.2 for a match

    @property
    def scores(self) -> Floats:
        """The fits on the scale of a keyword cosine, and never negative."""
        return _SCORE_PER_FIT * np.maximum(self.fit, 0)


def _best_photos(fit: Floats, among: Mask) -> Ints:
    """Ids of the few photos that fit about as well as the best one."""
    best = np.argpartition(-fit, min(_FEEDBACK_PHOTOS, len(fit) - 1))[:_FEEDBACK_PHOTOS]
    is_close = fit[best] > float(fit.max()) - _FEEDBACK_BELOW_BEST
    return best[among[best] & is_close]


def _is_present(query: Floats, best_fit: float, examples: Floats, is_strange: bool) -> bool:
    """Whether the best photos, whose vectors are the `examples`, show the thing at all."""
    if is_strange:
        return best_fit > _PRESENT_IF_STRANGE
    if best_fit > _PRESENT:
        return True
    everyday = shipped_weights().everyday
    margins = examples @ query - (examples @ everyday.T).max(1)  # over each one's closest everyday thing
    is_everyday_thing = (everyday @ query).max() > _SAME_THING  # such as sky, which fits nothing closely
    if is_everyday_thing:
        return bool(margins.max() > -_SAME_FIT)
    return best_fit > _PLAUSIBLE and int(np.count_nonzero(margins > 0)) >= _SEVERAL


class Content:
    """Finds photos by a description of their pictures. `encode` gives the model's vector for a text."""

    def __init__(self, vectors: Vectors, encode: Callable[[str], Floats]) -> None:
        self._vectors = vectors
        self._encode = encode

    def showing(self, text: str, among: Mask, *, is_strange: bool = False) -> Found:
        """The photos that show what the text says, of the embedded ones in `among`.

        `is_strange` says that the dictionary has none of the words.
        """
        query = self._encode(f"a photo of {text}")
        cosines, photo_baselines = self._vectors.cosines(query, among)
        fit = np.where(among, cosines - _BASELINE_SHARE * (photo_baselines - _USUAL_BASELINE), -1)
        best_fit = float(fit.max())
        best = _best_photos(fit, among)
        examples = self._vectors.read(best)
        if not len(best) or not _is_present(query, best_fit, examples, is_strange):
            return Found(np.zeros_like(among), fit)
        cut_off = max(_LOWEST, best_fit - _BELOW_BEST)
        candidates = fit > cut_off - _FEEDBACK_REACH
        direction = unit(examples.mean(0) - shipped_weights().centre)
        likeness, _ = self._vectors.cosines(direction, candidates)
        vouched_fit = fit + _FEEDBACK * (likeness - likeness[best].mean())
        return Found(candidates & (vouched_fit > cut_off), fit)


def similar(vectors: Vectors, photo: int, among: Mask) -> Found:
    """The photos that look like this one, of the embedded ones in `among`.

    Likeness is the cosine of two vectors as seen from the library's centre. It is multiplied out here, so that the
    centre need not be subtracted from every vector.
    """
    if photo <= 0 or photo >= len(among) or not among[photo]:
        return Found(np.zeros_like(among), np.zeros(len(among)))
    centre = centre_of(vectors.read(even_sample(np.flatnonzero(among), _CENTRE_SAMPLE)))
    (vector,) = vectors.read(np.array([photo]))
    centred = vector - centre
    with_photo, _ = vectors.cosines(centred, among)
    with_centre, _ = vectors.cosines(centre, among)
    lengths = np.sqrt(np.maximum(1 - 2 * with_centre + centre @ centre, 1e-6))
    likeness = (with_photo - centre @ centred) / (lengths * lengths[photo])
    return Found(among & (likeness > _SIMILAR), likeness / _LIKENESS_PER_FIT)
