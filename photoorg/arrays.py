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
    """Where each run of equal keys starts, then where the last one ends: [7, 7, 3] gives [0, 2, 3].

    With several arrays of keys, a new run starts wherever any of them changes.
    """
    starts = np.ones(len(keys[0]) + 1, bool)
    starts[1:-1] = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(starts)


def place_in_run(lengths: Ints) -> Ints:
    """Each item's place within its run, for runs of these lengths: [2, 3] gives [0, 1, 0, 1, 2]."""
    run_starts = np.cumsum(lengths) - lengths
    return np.arange(lengths.sum()) - np.repeat(run_starts, lengths)


def spread_in_runs(lengths: Ints, most: int) -> Mask:
    """A mask that picks up to `most` items, evenly spread, from each run: lengths [4, 1] and 2 give [1, 0, 1, 0, 1]."""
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
    """1 / (1 + exp(-logits)), in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def log_sum_exp(values: Floats) -> Floats:
    """The logarithm of the sum of exponentials over the last axis, without overflow."""
    top = values.max(-1)
    total: Floats = top + np.log(np.exp(values - top[..., None]).sum(-1))
    return total


def even_sample(items: Items, most: int) -> Items:
    """All of the items if there are fewer than `most`, or else at most so many, evenly spread."""
    step = len(items) // most + 1
    return items[::step]
