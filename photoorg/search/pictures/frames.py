"""The embeddings that a search by content looks through: each photo's, and those of the moments in clips."""

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.catalog.vectors import Vectors


class Frames:
    """A photo's own frame has the photo's id for its number. The moments' frames follow, in the order of their ids."""

    def __init__(self, photos: Vectors, photo_count: int, moments: Vectors, clips: Ints) -> None:
        """`clips` has each moment's photo, by the moment's id."""
        self._photos = photos
        self._photo_count = photo_count
        self._moments = moments
        self._clips = np.where(clips < photo_count, clips, 0)  # a clip may be newer than the snapshot

    def of(self, photos: Mask) -> Mask:
        """By number, whether the frame is of one of these photos."""
        return np.concatenate([photos, photos[self._clips]])

    def numbers_of(self, moments: Ints) -> Ints:
        return moments + self._photo_count

    def best_by_photo(self, values: Floats) -> Floats:
        """By photo id, the highest of its frames' values."""
        best = values[: self._photo_count].copy()
        np.maximum.at(best, self._clips, values[self._photo_count :])
        return best

    def photos_of(self, frames: Mask) -> Mask:
        """By photo id, whether any of these frames is of it."""
        photos = frames[: self._photo_count].copy()
        photos[self._clips[frames[self._photo_count :]]] = True
        return photos

    def cosines(self, query: Floats, among: Mask) -> tuple[Floats, Floats]:
        """As `Vectors.cosines`, by number."""
        cosines, baselines = self._photos.cosines(query, among[: self._photo_count])
        later_cosines, later_baselines = self._moments.cosines(query, among[self._photo_count :])
        return np.concatenate([cosines, later_cosines]), np.concatenate([baselines, later_baselines])

    def read(self, numbers: Ints) -> Floats:
        """These frames' vectors, a row each."""
        is_moment = numbers >= self._photo_count
        vectors = np.empty((len(numbers), self._photos.width), np.float32)
        vectors[~is_moment] = self._photos.read(numbers[~is_moment])
        vectors[is_moment] = self._moments.read(numbers[is_moment] - self._photo_count)
        return vectors
