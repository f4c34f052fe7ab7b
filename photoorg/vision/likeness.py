"""Photos that look the same: bursts, and one picture saved twice."""

import numpy as np

from photoorg.arrays import Floats, Ints, Mask

# A photo continues a burst if it is at most so long after the one before, and their embeddings are at least so close.
BURST_SECONDS = 30
BURST_COSINE = 0.94

# What two photos must reach for `library/files/lookalikes.py` to take them for one picture
DUPLICATE_COSINE = 0.92  # of the embeddings
DUPLICATE_CORRELATION = 0.98  # of the pixels, which are compared next

# Locality-sensitive hashing: each table has some random planes. A photo's hash in that table has a bit for each plane,
# which says on what side of it the photo's embedding lies.
_TABLES = 8
_PLANES_PER_TABLE = 16
_NEIGHBOURS = 3  # how many of the photos that follow it in a table each one is compared with
_LEAST_AGREEMENT = 0.66  # the share of all planes that a pair has to be on the same side of


def burst_leaders(vectors: Floats, instants: Ints) -> Ints:
    """For photos in time order, the index of the first photo of each one's burst (its own, if it stands alone)."""
    cosines_with_next = (vectors[1:] * vectors[:-1]).sum(axis=1)
    continues_burst = (np.diff(instants) <= BURST_SECONDS) & (cosines_with_next >= BURST_COSINE)
    starts_burst = np.append(True, ~continues_burst)
    index_if_start = np.where(starts_burst, np.arange(len(vectors)), 0)
    return np.maximum.accumulate(index_if_start)  # the latest start so far


def sketch_planes(width: int) -> Floats:
    """Random directions, as width by planes: vectors that are nearly equal fall on the same side of most of them."""
    return np.random.default_rng(0).standard_normal((width, _TABLES * _PLANES_PER_TABLE), np.float32)


def _hashes(sides: Mask) -> Ints:
    """The hashes, as photos by tables. `sides` is photos by planes."""
    return np.packbits(sides, axis=1).view(">u2")  # two bytes for each table's 16 planes


def candidate_pairs(sketches: Floats) -> Ints:
    """The pairs of rows that are worth comparing in full, as pairs by 2, found in O(n log n).

    `sketches` is the embeddings times `sketch_planes`. Only neighbours in the order of some table's hashes are paired.
    """
    sides = sketches > np.median(sketches, axis=0)  # photos by planes
    pairs = [np.zeros((0, 2), int)]
    for table, hashes in enumerate(_hashes(sides).T):
        tie_breaker = sketches[:, table]
        order = np.lexsort((tie_breaker, hashes))
        for step in range(1, _NEIGHBOURS + 1):
            one, other = order[:-step], order[step:]
            is_close = (sides[one] == sides[other]).mean(axis=1) >= _LEAST_AGREEMENT
            pairs.append(np.sort(np.column_stack([one[is_close], other[is_close]]), axis=1))
    return np.unique(np.concatenate(pairs), axis=0)
