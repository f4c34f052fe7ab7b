"""Finding the same picture twice, and keeping only one."""

import filecmp
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photoorg.arrays import unit
from photoorg.catalog.rows import State
from photoorg.library.library import Library
from photoorg.library.trash import Trashed, present_files, trash_files
from photoorg.vision.likeness import DUPLICATE_CORRELATION, DUPLICATE_COSINE, candidate_pairs, sketch_planes


@dataclass(frozen=True)
class Side:
    photo: int
    path: str


@dataclass(frozen=True)
class Duplicate:
    """Two copies of one photo's file, or two photos that look the same."""

    left: Side
    right: Side

    @property
    def is_exact(self) -> bool:
        return self.left.photo == self.right.photo


def _lookalikes(library: Library, count: int) -> list[tuple[int, int]]:
    snapshot, vectors = library.catalog.snapshot(), library.vectors
    ids = np.flatnonzero(snapshot.shown & snapshot.embedded & (snapshot.photos.state == State.PRESENT))
    if len(ids) < 2:
        return []
    planes = sketch_planes(vectors.width)
    pairs = ids[candidate_pairs(np.vstack([(part @ planes).astype(np.float16) for _, part in vectors.in_parts(ids)]))]
    stacks = snapshot.photos.stack[pairs]
    pairs = pairs[
        (stacks[:, 0] == 0) | (stacks[:, 0] != stacks[:, 1]) | (np.ptp(snapshot.photos.clock[pairs], axis=1) == 0)
    ]
    parts = np.array_split(pairs, len(pairs) // 4096 + 1)
    cosines = np.concatenate([(vectors.read(part[:, 0]) * vectors.read(part[:, 1])).sum(1) for part in parts])
    best = np.argsort(-cosines)[: 4 * count]
    likely = pairs[best[cosines[best] >= DUPLICATE_COSINE]].tolist()
    prints = snapshot.photos.fingerprint
    return [
        (a, b) for a, b in likely if _correlation(library, int(prints[a]), int(prints[b])) >= DUPLICATE_CORRELATION
    ][:count]


def _correlation(library: Library, *fingerprints: int) -> float:
    """Of two thumbnails, much reduced. The model alone would take any two receipts for one."""
    from photoorg.media.renditions import square_rgb

    try:
        pixels = np.array(
            [np.frombuffer(square_rgb(Path(library.home.thumbnail(each)), 32), np.uint8) for each in fingerprints],
            float,
        )
    except OSError:
        return 0
    colours = pixels.reshape(2, -1, 3)
    a, b = unit((colours - colours.mean(1, keepdims=True)).reshape(2, -1))
    return float(a @ b)


def duplicates(library: Library, count: int = 500) -> list[Duplicate]:
    """Exact copies first, then the most alike. Frames of one burst are not duplicates."""
    found = []
    for photo in library.catalog.files.photos_with_copies()[:count]:
        first: dict[int, str] = {}
        for path, file in present_files(library, [photo]).items():
            if (other := first.setdefault(file.fingerprint, path)) != path:
                found.append(Duplicate(Side(photo, other), Side(photo, path)))
    for pair in _lookalikes(library, count):
        sides = [Side(photo, path) for photo in pair for path in list(present_files(library, [photo]))[:1]]
        found += [Duplicate(*sides)] if len(sides) == 2 else []
    return found


def keep_one(library: Library, kept: Side, other: Side) -> Trashed:
    """A copy goes only if the one that stays is there, is another file, and has the very same bytes."""
    try:
        if os.path.realpath(kept.path, strict=True) == os.path.realpath(other.path):
            return Trashed(0, [f"{other.path} and {kept.path} are one file under two names, so it was kept."])
        if kept.photo != other.photo:
            return trash_files(library, present_files(library, [other.photo]))
        filecmp.clear_cache()
        if not filecmp.cmp(kept.path, other.path, shallow=False):
            return Trashed(0, [f"{other.path} differs from {kept.path} after all, so both were kept."])
    except OSError as error:
        return Trashed(0, [f"{error.filename} cannot be read ({error.strerror}), so nothing was moved to the trash."])
    return trash_files(
        library, {path: file for path, file in present_files(library, [other.photo]).items() if path == other.path}
    )
