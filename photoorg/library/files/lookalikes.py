"""Finding photos that look the same, though their files differ: by their embeddings, and then by their thumbnails."""

from pathlib import Path

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, unit
from photoorg.catalog.rows import State
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.vectors import Vectors
from photoorg.home import Home
from photoorg.vision.likeness import DUPLICATE_CORRELATION, DUPLICATE_COSINE, candidate_pairs, sketch_planes

_PAIRS_AT_ONCE = 4096  # only so many pairs' vectors are in memory at a time
_TRIED_PER_RESULT = 4  # pairs whose thumbnails are compared, for each one that is wanted
_REDUCED_SIDE = 32  # thumbnails are compared as squares with sides of so many pixels


def _candidates(vectors: Vectors, ids: Ints) -> Ints:
    """The pairs of these photos that are worth comparing in full, as rows of two ids."""
    # A sketch is a vector's projection on some random directions. Nearly equal vectors have nearly equal sketches.
    planes = sketch_planes(vectors.width)
    sketches = np.vstack([(part @ planes).astype(np.float16) for _, part in vectors.in_parts(ids)])
    return ids[candidate_pairs(sketches)]


def _are_frames_of_a_burst(snapshot: Snapshot, pairs: Ints) -> Mask:
    """For each pair, whether its photos are in one burst, and were taken at different times."""
    left, right = pairs.T
    stack = snapshot.photos.stack
    clock = snapshot.photos.clock
    in_one_burst = (stack[left] != 0) & (stack[left] == stack[right])
    return np.asarray(in_one_burst & (clock[left] != clock[right]))


def _cosines(vectors: Vectors, pairs: Ints) -> Floats:
    """For each pair, the cosine of its photos' embeddings."""
    cosines = []
    for part in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1):
        left, right = part.T
        cosines.append((vectors.read(left) * vectors.read(right)).sum(axis=1))
    return np.concatenate(cosines)


def _pattern(thumbnail: str) -> Floats:
    """The reduced thumbnail minus its mean colour, as a vector of length 1. Raises OSError.

    The dot product of two of these is the thumbnails' correlation.
    """
    from photoorg.media.pictures.renditions import square_rgb  # slow to import

    pixels = np.frombuffer(square_rgb(Path(thumbnail), _REDUCED_SIDE), np.uint8).reshape(-1, 3).astype(float)
    return unit((pixels - pixels.mean(axis=0)).ravel())


def _thumbnails_agree(left: str, right: str) -> bool:
    """Whether the thumbnails at these paths correlate. The model alone would take any two receipts for one."""
    try:
        return bool(_pattern(left) @ _pattern(right) >= DUPLICATE_CORRELATION)
    except OSError:  # a thumbnail is missing or damaged, so the pair cannot be confirmed
        return False


def lookalikes(snapshot: Snapshot, vectors: Vectors, home: Home, count: int) -> list[tuple[int, int]]:
    """Up to `count` pairs of ids of photos that look the same, the most alike first. A burst's frames do not count."""
    ids = np.flatnonzero(snapshot.shown & snapshot.embedded & (snapshot.photos.state == State.PRESENT))
    if len(ids) < 2:
        return []
    pairs = _candidates(vectors, ids)
    pairs = pairs[~_are_frames_of_a_burst(snapshot, pairs)]
    cosines = _cosines(vectors, pairs)
    closest = np.argsort(-cosines)[: _TRIED_PER_RESULT * count]
    close_enough = closest[cosines[closest] >= DUPLICATE_COSINE]

    def thumbnail_of(photo: int) -> str:
        return home.thumbnail(int(snapshot.photos.fingerprint[photo]))

    found = []
    for left, right in pairs[close_enough].tolist():
        if _thumbnails_agree(thumbnail_of(left), thumbnail_of(right)):
            found.append((left, right))
    return found[:count]
