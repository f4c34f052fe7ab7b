"""Photos that look the same: bursts, and one picture saved twice."""

import numpy as np

from photoorg.arrays import Floats, Ints

BURST_SECONDS, BURST_COSINE = 30, 0.93
DUPLICATE_COSINE, DUPLICATE_CORRELATION = 0.92, 0.98  # of the embeddings, and then of the pixels


def burst_leaders(vectors: Floats, instants: Ints) -> Ints:
    """For photos in time order, the index of the first photo of each one's burst (its own, if it stands alone)."""
    follows = (np.diff(instants) <= BURST_SECONDS) & ((vectors[1:] * vectors[:-1]).sum(1) >= BURST_COSINE)
    return np.maximum.accumulate(np.where(np.r_[False, follows], 0, np.arange(len(vectors))))


def sketch_planes(width: int) -> Floats:
    """Random directions: vectors that are nearly equal fall on the same side of most of them."""
    return np.random.default_rng(0).standard_normal((width, 8 * 16), np.float32)


def candidate_pairs(sketches: Floats) -> Ints:
    """Pairs of rows worth comparing in full, in O(n log n): neighbours in eight orderings by 16 signs each."""
    signs = sketches > np.median(sketches, axis=0)
    pairs = [np.zeros((0, 2), int)]
    for table, code in enumerate(np.packbits(signs, axis=1).view(">u2").T):
        order = np.lexsort((sketches[:, table], code))
        for step in (1, 2, 3):
            a, b = order[:-step], order[step:]
            close = (signs[a] == signs[b]).mean(1) >= 0.66
            pairs.append(np.sort(np.c_[a[close], b[close]], axis=1))
    return np.unique(np.concatenate(pairs), axis=0)
