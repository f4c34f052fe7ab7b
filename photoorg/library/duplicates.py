"""Finding the same picture twice, and moving files to the system's trash: the one thing that touches originals."""

import filecmp
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photoorg.arrays import unit
from photoorg.catalog.rows import FileRow, State
from photoorg.library.library import Library
from photoorg.library.pipeline.refresh import Refresh
from photoorg.library.pipeline.resolve import in_showing_order
from photoorg.library.pipeline.scan import set_state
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


@dataclass(frozen=True)
class Trashed:
    count: int
    problems: list[str]


def _present_files(library: Library, photo: int) -> dict[str, FileRow]:
    files = (
        file for file, _ in in_showing_order(library.catalog.files.having(photo=photo)) if file.state == State.PRESENT
    )
    return {library.catalog.path_of(file): file for file in files}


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
        for path, file in _present_files(library, photo).items():
            if (other := first.setdefault(file.fingerprint, path)) != path:
                found.append(Duplicate(Side(photo, other), Side(photo, path)))
    for pair in _lookalikes(library, count):
        sides = [Side(photo, path) for photo in pair for path in list(_present_files(library, photo))[:1]]
        found += [Duplicate(*sides)] if len(sides) == 2 else []
    return found


def _trash(library: Library, files: dict[str, FileRow]) -> Trashed:
    from send2trash import send2trash

    gone, problems = [], []
    for path, file in files.items():
        try:
            send2trash([path, *filter(os.path.exists, [f"{path}.xmp"])])
            gone.append(file.id)
        except OSError as error:
            problems.append(f"{path} could not be moved to the trash: {error.strerror or error}.")
    with library.catalog.db.writing():
        set_state(library.catalog, list(library.catalog.files.by_id(gone).values()), State.GONE)
        Refresh(library).after_correction()
    return Trashed(len(gone), problems)


def files_of(library: Library, photos: Sequence[int]) -> list[str]:
    """What `trash_photos` would move."""
    return [path for photo in photos for path in _present_files(library, photo)]


def trash_photos(library: Library, photos: Sequence[int]) -> Trashed:
    """All their files. What the user said of them is kept, for if they are put back."""
    return _trash(library, {path: file for photo in photos for path, file in _present_files(library, photo).items()})


def keep_one(library: Library, kept: Side, other: Side) -> Trashed:
    """A copy goes only if the one that stays is there, is another file, and has the very same bytes."""
    try:
        if os.path.realpath(kept.path, strict=True) == os.path.realpath(other.path):
            return Trashed(0, [f"{other.path} and {kept.path} are one file under two names, so it was kept."])
        if kept.photo != other.photo:
            return trash_photos(library, [other.photo])
        filecmp.clear_cache()
        if not filecmp.cmp(kept.path, other.path, shallow=False):
            return Trashed(0, [f"{other.path} differs from {kept.path} after all, so both were kept."])
    except OSError as error:
        return Trashed(0, [f"{error.filename} cannot be read ({error.strerror}), so nothing was moved to the trash."])
    return _trash(
        library, {path: file for path, file in _present_files(library, other.photo).items() if path == other.path}
    )
