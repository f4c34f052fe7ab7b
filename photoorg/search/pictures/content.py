"""Search by what is in the picture, with a cut-off: all the dogs, and no giraffe when there is none.

The model gives a text and a photo each a unit vector. Three numbers are made from those:

baseline    A photo's cosine with the everyday things that are closest to it, of those in resources/everyday.txt
            ("a person", "the sky"). Some photos are close to every text, and theirs is high.
fit         A photo's cosine with the query, corrected for its baseline.
likeness    How alike photos are, once the mean photo has been subtracted.

The best fit decides whether the thing is in the library at all, and sets the cut-off for the other photos. A
clip fits as well as the best of its moments.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile, groupby
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, even_sample, unit
from photoorg.catalog.vectors import Vectors
from photoorg.labels.teaching import centre_of
from photoorg.labels.weights import shipped_weights
from photoorg.search.lexicon import COLOURS, CONNECTORS, is_common, is_filler
from photoorg.search.pictures.frames import Frames
from photoorg.search.pictures.meaning import Meaning, meaning_of, towards_english
from photoorg.search.terms import plain, typed_words, word_count

# fit = cosine - _BASELINE_SHARE * (baseline - _USUAL_BASELINE)
_USUAL_BASELINE = 0.075
_BASELINE_SHARE = 0.5
_BASELINE_THINGS = 8  # a baseline is the mean over so many of the closest everyday things

_PRESENT = 0.103  # the thing is in the library if the best fit is above this
_PLAUSIBLE = 0.097  # a fit above this will do, if several photos are closer to the query than to any everyday thing
_SEVERAL = 3
_SAME_THING = 0.95  # two texts with a cosine above this mean the same
_SAME_FIT = 0.002  # a difference of cosines that is too small to count

# The model finds something in gibberish, and more in a person's name. With such words, every match needs a higher fit.
_LEAST_FIT_BY_MEANING = {Meaning.NONE: 0.117, Meaning.NAME: 0.135}
_MOST_WORDS_OF_A_THING = 3  # the meaning of more words is not looked into

# The cut-off is the fit that a photo needs to match.
_CUT_OFF_BELOW_BEST = 0.038
_LOWEST_CUT_OFF = 0.083

# A sentence mostly looks for one photo, of which some detail may be misremembered, so a few near misses match too.
_FEWEST_WITH_NEAR_MISSES = 6  # words
_LEAST_FIT_FOR_NEAR_MISSES = 0.075  # of the best photo
_NEAR_MISSES = 10
_NEAR_MISS_BELOW_BEST = 0.05
_LOWEST_NEAR_MISS = 0.06
# In a shorter description, each part needs this fit by itself: "tent in the snow" is not just any tent.
_LEAST_FIT_OF_A_PART = 0.068

# Relevance feedback: a photo is also judged by its likeness to the best photos, since a dog that is small in the
# frame fits the word "dog" poorly.
_FEEDBACK_PHOTOS = 15  # the most that count as best
_FEEDBACK_BELOW_BEST = 0.03  # each has a fit within this of the very best
_FEEDBACK_WEIGHT = 0.06  # of the likeness, where it is added to a fit
_FEEDBACK_REACH = _FEEDBACK_WEIGHT / 3  # a photo that is further than this below the cut-off cannot be lifted over it

# For `similar`
_SIMILAR = 0.38  # a photo matches if its likeness is above this
_LIKENESS_PER_FIT = 5  # a likeness (up to 1) is divided by this to serve as a fit (up to about 0.2)
_CENTRE_SAMPLE = 300  # the library's mean vector is estimated from at most so many photos

_SCORE_PER_FIT = 4  # a fit is multiplied by this, so that it can be added to a score by keywords (from 0 to 1)


def baselines(vectors: Floats) -> Floats:
    """Each photo's baseline. The indexer stores it with the photo's vector."""
    ascending = np.sort(vectors @ shipped_weights().everyday.T, axis=1)
    means: Floats = ascending[:, -_BASELINE_THINGS:].mean(1)
    return means


@dataclass(frozen=True)
class Found:
    """The result of a search by content. Both arrays are indexed by photo id."""

    matches: Mask
    fit: Floats  # about 0.07 to 0.2 for a match; of no meaning for a photo that was not searched

    @property
    def scores(self) -> Floats:
        """The fits on the scale of `Keywords.cosines`, and never negative."""
        return _SCORE_PER_FIT * np.maximum(self.fit, 0)


def _best_photos(fit: Floats, among: Mask) -> Ints:
    """Ids of the few photos that fit about as well as the best one."""
    best = np.argpartition(-fit, min(_FEEDBACK_PHOTOS, len(fit) - 1))[:_FEEDBACK_PHOTOS]
    is_close = fit[best] > float(fit.max()) - _FEEDBACK_BELOW_BEST
    return best[among[best] & is_close]


def _parts_of(text: str) -> list[str]:
    """The things that a description joins, as "tent" and "snow" in "a tent in the snow"; none if it is of one."""
    parts = []
    for is_connector, group in groupby(text.split(), lambda word: plain(word) in CONNECTORS):
        words = list(dropwhile(lambda word: is_filler(plain(word)), group))
        if words and not is_connector:
            parts.append(" ".join(words))
    has_a_bare_colour = not COLOURS.isdisjoint(map(plain, parts))  # as in "black and white dog"
    return parts if len(parts) > 1 and not has_a_bare_colour else []


def _is_a_sentence(text: str) -> bool:
    return word_count(text) >= _FEWEST_WITH_NEAR_MISSES


def _near_misses(fit: Floats) -> Ints:
    """Ids of the few photos that fit best, as far as they fit at all."""
    best = np.argpartition(-fit, min(_NEAR_MISSES, len(fit) - 1))[:_NEAR_MISSES]
    return best[fit[best] > max(float(fit.max()) - _NEAR_MISS_BELOW_BEST, _LOWEST_NEAR_MISS)]


def _is_present(query: Floats, best_fit: float, examples: Floats) -> bool:
    """Whether the best photos, whose vectors are the `examples`, show the thing at all."""
    if best_fit > _PRESENT:
        return True
    everyday = shipped_weights().everyday
    # For each example, how much closer it is to the query than to any everyday thing
    margins = examples @ query - (examples @ everyday.T).max(1)
    is_everyday_thing = (everyday @ query).max() > _SAME_THING
    if is_everyday_thing:
        # "Sky" cannot beat "the sky", which is on the list. So one photo in which it ties with the closest is enough.
        return bool(margins.max() > -_SAME_FIT)
    return best_fit > _PLAUSIBLE and int(np.count_nonzero(margins > 0)) >= _SEVERAL


class _Query(NamedTuple):
    vector: Floats
    least_fit: float = -1  # higher for words that the dictionary lacks, and that seem to mean nothing


class Content:
    """Finds photos by a description of their pictures. `encode` gives the model's vector for a text."""

    def __init__(self, frames: Frames, encode: Callable[[str], Floats]) -> None:
        self._frames = frames
        self._encode = encode

    def meaning(self, text: str) -> Meaning:
        return meaning_of(self._encode(text))

    def _query(self, text: str) -> _Query:
        # With no "a photo of", which makes this model worse, and much worse in other languages.
        vector = self._encode(text)
        words = [word for word in typed_words(text) if not is_filler(plain(word))]
        has_an_everyday_word = any(word.isascii() and is_common(plain(word)) for word in words)
        if has_an_everyday_word or len(words) > _MOST_WORDS_OF_A_THING or _is_a_sentence(text):
            return _Query(vector)
        meaning = meaning_of(vector)
        if meaning.is_a_thing:  # in another language
            return _Query(towards_english(vector))
        return _Query(vector, _LEAST_FIT_BY_MEANING[meaning])

    def _fit(self, query: Floats, among: Mask) -> Floats:
        """Each frame's fit, or -1 if it is not in `among`. Both arrays are indexed by frame."""
        cosines, frame_baselines = self._frames.cosines(query, among)
        return np.where(among, cosines - _BASELINE_SHARE * (frame_baselines - _USUAL_BASELINE), -1)

    def _matching(self, query: _Query, fit: Floats, among: Mask) -> Mask:
        """Whether each frame shows the thing. All the arrays are indexed by frame."""
        best_fit = float(fit.max())
        best = _best_photos(fit, among)
        examples = self._frames.read(best)
        if not len(best) or not _is_present(query.vector, best_fit, examples):
            return np.zeros_like(among)
        cut_off = max(_LOWEST_CUT_OFF, best_fit - _CUT_OFF_BELOW_BEST)
        candidates = fit > cut_off - _FEEDBACK_REACH
        direction = unit(examples.mean(0) - shipped_weights().centre)
        likeness, _ = self._frames.cosines(direction, candidates)
        fit_with_feedback = fit + _FEEDBACK_WEIGHT * (likeness - likeness[best].mean())
        return np.asarray(candidates & (fit_with_feedback > cut_off) & (fit > query.least_fit))

    def showing(self, text: str, among: Mask) -> Found:
        """The photos in `among` that show what the text says. All in `among` must have an embedding."""
        query = self._query(text)
        frames = self._frames.of(among)
        fit = self._fit(query.vector, frames)
        matching = self._matching(query, fit, frames)
        photo_fit = self._frames.best_by_photo(fit)
        if _is_a_sentence(text):
            photos = self._frames.photos_of(matching)
            if photo_fit.max() > _LEAST_FIT_FOR_NEAR_MISSES:
                photos[_near_misses(photo_fit)] = True
            return Found(photos, photo_fit)
        for part in _parts_of(text):
            if matching.any():
                matching &= self._fit(self._query(part).vector, matching) > _LEAST_FIT_OF_A_PART
        return Found(self._frames.photos_of(matching), photo_fit)

    def best_moment(self, text: str, moments: list[int]) -> int:
        """Of the moments with these ids, the one that best fits the text."""
        vectors = self._frames.read(self._frames.numbers_of(np.array(moments)))
        fit = vectors @ self._query(text).vector - _BASELINE_SHARE * baselines(vectors)
        return moments[int(fit.argmax())]


def similar(vectors: Vectors, photo: int, among: Mask) -> Found:
    """The photos in `among` that look like this one. All in `among` must have an embedding.

    With p for this photo's vector, v for another's and c for the library's centre, their likeness is the cosine of
    v - c and p - c. It is multiplied out, so that c need not be subtracted from every vector:

        (v - c)·(p - c) = v·(p - c) - c·(p - c)
        |v - c|² = 1 - 2 v·c + c·c, since |v| = 1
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
