"""Array types, and the few array idioms that several layers need."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]

Items = TypeVar("Items", list[Any], NDArray[Any])


def run_bounds(*keys: NDArray[Any]) -> Ints:
    """Where each run of equal keys starts, then where the last one ends: [7, 7, 3] gives [0, 2, 3]."""
    starts = np.ones(len(keys[0]) + 1, bool)
    starts[1:-1] = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(starts)


def place_in_run(lengths: Ints) -> Ints:
    """Each item's place within its run, for runs of these lengths: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def spread_in_runs(lengths: Ints, most: int) -> Mask:
    """For each item in runs of these lengths, whether it is among at most so many of its run, evenly spread."""
    steps = np.ceil(lengths / most).astype(int)
    return np.asarray(place_in_run(lengths) % np.repeat(steps, lengths) == 0)


def nearest(ascending: NDArray[Any], values: NDArray[Any]) -> Ints:
    """For each value, the index of the closest item of a sorted array that is not empty."""
    after = np.minimum(np.searchsorted(ascending, values), len(ascending) - 1)
    before = np.maximum(after - 1, 0)
    return np.where(values - ascending[before] <= np.abs(ascending[after] - values), before, after)


def unit(vectors: Floats) -> Floats:
    """Each vector (the last axis) scaled to length one."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def log_sum_exp(values: Floats) -> Floats:
    """The logarithm of the sum of exponentials over the last axis, without overflow."""
    top = values.max(-1)
    total: Floats = top + np.log(np.exp(values - top[..., None]).sum(-1))
    return total


def even_sample(items: Items, about: int) -> Items:
    """All of the items if there are fewer than `about`, or else at most so many, evenly spread."""
    return items[:: len(items) // about + 1]
