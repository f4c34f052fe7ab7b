"""The photos' embeddings: one flat file with a fixed-size record for each photo id, read through a memory map."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoorg.arrays import Floats, Ints, Mask, run_bounds

# How many records are dealt with at a time
_MAPPED_AT_ONCE = 32_768  # by `cosines`
_WIDENED_AT_ONCE = 256  # converted from int8 to float32; so few that they stay in the processor's cache
_READ_AT_ONCE = 8192  # by `in_parts`
_CHECKED_AT_ONCE = 512  # by `are_sound`

_INT8_MAX = 127
_ROUNDING_ERROR = 0.03  # the most that storing a vector as int8 changes its squared length


def _have_unit_length(vectors: Floats) -> Mask:
    """For each vector, whether its length is 1. Every embedding's is, so the length serves as a checksum."""
    with np.errstate(all="ignore"):  # a damaged record may hold any number
        squared_lengths = np.einsum("ij,ij->i", vectors, vectors)  # each row's dot product with itself
        return np.asarray(np.abs(squared_lengths - 1) < _ROUNDING_ERROR)


def _take_rows(values: NDArray[np.int8], rows: Ints) -> NDArray[np.int8]:
    """`values[rows]`, for rows in ascending order. If the rows are consecutive, it is a view and not a copy."""
    first = rows[0]
    end = rows[-1] + 1
    if end - first == len(rows):
        return values[first:end]
    return values[rows]


def _dot_products(values: NDArray[np.int8], rows: Ints, query: Floats) -> Floats:
    """The dot product of the query with each of these rows of `values`."""
    products = np.empty(len(rows), np.float32)
    buffer = np.empty((_WIDENED_AT_ONCE, values.shape[1]), np.float32)
    for start in range(0, len(rows), _WIDENED_AT_ONCE):
        block = slice(start, start + _WIDENED_AT_ONCE)
        narrow = _take_rows(values, rows[block])
        widened = buffer[: len(narrow)]
        np.copyto(widened, narrow)
        np.dot(widened, query, out=products[block])
    return products


class Vectors:
    """The file of one model's embeddings.

    A record holds a vector as int8 `values` and their `scale`, and the photo's `baseline`: how well it matches
    everyday things in general, which search allows for. Trust a record only if the photo's row says that it is
    embedded; the row is written after the record has reached the disk.
    """

    def __init__(self, path: Path, width: int) -> None:
        self.path = path
        self.width = width
        self._record = np.dtype([("scale", "<f4"), ("baseline", "<f4"), ("values", "i1", width)])

    def __len__(self) -> int:
        if not self.path.exists():
            return 0
        return self.path.stat().st_size // self._record.itemsize

    @property
    def change_stamp(self) -> str:
        """A text that changes whenever anything writes to the file."""
        return f"{len(self)} {self.path.stat().st_mtime_ns}" if self.path.exists() else ""

    def write(self, ids: Ints, vectors: Floats, baselines: Floats) -> None:
        """Store these photos' vectors and baselines, and wait until they have reached the disk."""
        records = np.zeros(len(ids), self._record)
        records["scale"] = np.abs(vectors).max(axis=1) / _INT8_MAX
        records["baseline"] = baselines
        records["values"] = np.round(vectors / records["scale"][:, None])
        self.path.touch(0o600)
        with self.path.open("r+b") as file:
            for start, end in pairwise(run_bounds(ids - np.arange(len(ids)))):  # each run of consecutive ids
                file.seek(int(ids[start]) * self._record.itemsize)
                file.write(records[start:end].tobytes())
            file.flush()
            os.fsync(file.fileno())

    def _mapped(self, first: int, end: int) -> NDArray[Any]:
        """The records from `first` to before `end`.

        They are mapped anew for each use, so that the pages do not stay counted against the program.
        """
        offset = first * self._record.itemsize
        return np.asarray(np.memmap(self.path, self._record, mode="r", offset=offset, shape=(end - first,)))

    def _read_unchecked(self, ids: Ints) -> Floats:
        vectors = np.zeros((len(ids), self.width), np.float32)
        is_stored = ids < len(self)
        if is_stored.any():
            stored_ids = ids[is_stored]
            first = int(stored_ids.min())
            end = int(stored_ids.max()) + 1
            records = self._mapped(first, end)[stored_ids - first]
            with np.errstate(all="ignore"):  # a damaged record may hold any number
                vectors[is_stored] = records["values"] * records["scale"][:, None]
        return vectors

    def read(self, ids: Ints) -> Floats:
        """These photos' vectors, a row each; zeros for one whose record is missing or damaged."""
        vectors = self._read_unchecked(ids)
        vectors[~_have_unit_length(vectors)] = 0
        return vectors

    def are_sound(self, ids: Ints) -> Mask:
        """For each id, whether its record is there and undamaged."""
        sound = np.zeros(len(ids), bool)
        for start in range(0, len(ids), _CHECKED_AT_ONCE):
            part = slice(start, start + _CHECKED_AT_ONCE)
            sound[part] = _have_unit_length(self._read_unchecked(ids[part]))
        return sound

    def in_parts(self, ids: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Yield some of the ids at a time, with their vectors, so that not all are in memory at once."""
        for start in range(0, len(ids), _READ_AT_ONCE):
            part = ids[start : start + _READ_AT_ONCE]
            yield part, self.read(part)

    def cosines(self, query: Floats, among: Mask) -> tuple[Floats, Floats]:
        """The cosine of the query with each photo in `among`, and each one's baseline.

        Both arrays are indexed by id, and are zero for other photos and for damaged records.
        """
        cosines = np.zeros(len(among), np.float32)
        baselines = np.zeros(len(among), np.float32)
        end = min(len(self), len(among))
        for first in range(0, end, _MAPPED_AT_ONCE):
            records = self._mapped(first, min(first + _MAPPED_AT_ONCE, end))
            rows = np.flatnonzero(among[first : first + len(records)])
            products = _dot_products(records["values"], rows, query)
            with np.errstate(all="ignore"):  # a damaged record may hold any number
                cosines[first + rows] = products * records["scale"][rows]
            baselines[first + rows] = records["baseline"][rows]
        # Only damage gives a value beyond 1, or NaN, which fails these comparisons too.
        is_sound = (np.abs(cosines) < 1 + _ROUNDING_ERROR) & (np.abs(baselines) < 1)
        cosines[~is_sound] = 0
        baselines[~is_sound] = 0
        return cosines, baselines
