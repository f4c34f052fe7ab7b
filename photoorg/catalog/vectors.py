"""The photos' embeddings: one flat file with a fixed-size record for each photo id, read through a memory map."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoorg.arrays import Floats, Ints, Mask

_MAPPED, _PART, _CACHE_SIZED = 32_768, 8192, 256  # records to map, to hand out, and to widen, at a time
_CHECKED = 512
_ROUNDING = 0.03  # the most that storing a vector as int8 changes its squared length


def _have_unit_length(vectors: Floats) -> Mask:
    """Every embedding has, so the length serves as a checksum."""
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1) < _ROUNDING)


class Vectors:
    """A record counts only once the catalog says so, which it does after the record has reached the disk."""

    def __init__(self, path: Path, width: int) -> None:
        self._path, self.width = path, width
        self._record = np.dtype([("scale", "<f4"), ("baseline", "<f4"), ("values", "i1", width)])

    def __len__(self) -> int:
        return self._path.stat().st_size // self._record.itemsize if self._path.exists() else 0

    @property
    def status(self) -> str:
        """Changes whenever anything writes to the file."""
        return f"{len(self)} {self._path.stat().st_mtime_ns}" if self._path.exists() else ""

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

    def _read_unchecked(self, ids: Ints) -> Floats:
        vectors = np.zeros((len(ids), self.width), np.float32)
        known = ids < len(self)
        if known.any():
            first = int(ids.min())
            records = self._mapped(first, int(ids[known].max()) + 1)[ids[known] - first]
            with np.errstate(all="ignore"):
                vectors[known] = records["values"] * records["scale"][:, None]
        return vectors

    def read(self, ids: Ints) -> Floats:
        """Zeros for an id whose record is missing or damaged."""
        vectors = self._read_unchecked(ids)
        vectors[~_have_unit_length(vectors)] = 0
        return vectors

    def are_sound(self, ids: Ints) -> Mask:
        """For each id, whether its record is there and undamaged."""
        sound = np.zeros(len(ids), bool)
        for at in range(0, len(ids), _CHECKED):
            sound[at : at + _CHECKED] = _have_unit_length(self._read_unchecked(ids[at : at + _CHECKED]))
        return sound

    def in_parts(self, ids: Ints) -> Iterator[tuple[Ints, Floats]]:
        for at in range(0, len(ids), _PART):
            yield ids[at : at + _PART], self.read(ids[at : at + _PART])

    def cosines(self, query: Floats, among: Mask) -> tuple[Floats, Floats]:
        """With the chosen photos, and their baselines; both indexed by id, and zero for the others."""
        cosines, baselines = np.zeros((2, len(among)), np.float32)
        widened = np.empty((_CACHE_SIZED, self.width), np.float32)
        end = min(len(self), len(among))
        for first in range(0, end, _MAPPED):
            records = self._mapped(first, min(first + _MAPPED, end))
            chosen = np.flatnonzero(among[first : first + len(records)])
            values, products = records["values"], np.empty(len(chosen), np.float32)
            for at in range(0, len(chosen), _CACHE_SIZED):
                rows = chosen[at : at + _CACHE_SIZED]
                is_run = rows[-1] - rows[0] < len(rows)
                np.copyto(block := widened[: len(rows)], values[rows[0] : rows[-1] + 1] if is_run else values[rows])
                np.dot(block, query, out=products[at : at + _CACHE_SIZED])
            with np.errstate(all="ignore"):
                cosines[first + chosen] = products * records["scale"][chosen]
            baselines[first + chosen] = records["baseline"][chosen]
        is_damaged = ~((np.abs(cosines) < 1 + _ROUNDING) & (np.abs(baselines) < 1))
        cosines[is_damaged] = baselines[is_damaged] = 0
        return cosines, baselines
