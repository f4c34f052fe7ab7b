"""The photos' embeddings: one flat file with a fixed-size record for each photo id, read through a memory map."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoorg.arrays import Floats, Ints

_CACHE_SIZED = 256  # records to widen at a time


class Vectors:
    """A record counts only once the catalog says so, which it does after the record has reached the disk."""

    def __init__(self, path: Path, width: int) -> None:
        self._path, self.width = path, width
        self._record = np.dtype([("scale", "<f4"), ("baseline", "<f4"), ("values", "i1", width)])

    def __len__(self) -> int:
        return self._path.stat().st_size // self._record.itemsize if self._path.exists() else 0

    def write(self, ids: Ints, vectors: Floats, baselines: Floats) -> None:
        """A baseline is a number kept beside the vector, for search."""
        records = np.zeros(len(ids), self._record)
        records["scale"], records["baseline"] = np.abs(vectors).max(1) / 127, baselines
        records["values"] = np.round(vectors / records["scale"][:, None])
        self._path.touch(0o600)
        with self._path.open("r+b") as file:
            for id, record in zip(ids.tolist(), records, strict=True):
                file.seek(id * self._record.itemsize)
                file.write(record.tobytes())
            file.flush()
            os.fsync(file.fileno())

    def _mapped(self, first: int, end: int) -> NDArray[Any]:
        """Mapped anew for each use, so that the pages do not stay counted against the program."""
        return np.asarray(np.memmap(self._path, self._record, "r", first * self._record.itemsize, (end - first,)))

    def read(self, ids: Ints) -> Floats:
        """Zeros for an id with no record."""
        vectors, known = np.zeros((len(ids), self.width), np.float32), ids < len(self)
        if known.any():
            first = int(ids.min())
            records = self._mapped(first, int(ids[known].max()) + 1)[ids[known] - first]
            vectors[known] = records["values"] * records["scale"][:, None]
        return vectors

    def in_parts(self, ids: Ints, size: int = 8192) -> Iterator[tuple[Ints, Floats]]:
        for at in range(0, len(ids), size):
            yield ids[at : at + size], self.read(ids[at : at + size])

    def cosines(self, query: Floats, count: int) -> tuple[Floats, Floats]:
        """With the photos whose ids are below `count`, and their baselines."""
        cosines, baselines = np.zeros((2, count), np.float32)
        widened, end = np.empty((_CACHE_SIZED, self.width), np.float32), min(len(self), count)
        for first in range(0, end, 256 * _CACHE_SIZED):
            records = self._mapped(first, min(first + 256 * _CACHE_SIZED, end))
            values, part = records["values"], cosines[first : first + len(records)]
            for at in range(0, len(records), _CACHE_SIZED):
                block = widened[: len(records) - at]
                np.copyto(block, values[at : at + _CACHE_SIZED])
                np.dot(block, query, out=part[at : at + _CACHE_SIZED])
            part *= records["scale"]
            baselines[first : first + len(records)] = records["baseline"]
        return cosines, baselines
