"""Finding the same picture twice, and keeping only one."""

import filecmp
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photoorg.arrays import unit
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import FileRow, State
from photoorg.errors import PhotoorgError
from photoorg.inference.resolve import in_showing_order
from photoorg.library.corrections import Correction
from photoorg.library.corrections.journal import Outcome
from photoorg.library.files import trash
from photoorg.library.files.bins import Bin
from photoorg.library.files.carrying import Copy, carried_over
from photoorg.library.files.lookout import Checked, Lookout
from photoorg.library.library import Library
from photoorg.paths import is_same_file
from photoorg.vision.likeness import DUPLICATE_CORRELATION, DUPLICATE_COSINE, candidate_pairs, sketch_planes
from photoorg.workers import Pool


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
    from photoorg.media.pictures.renditions import square_rgb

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


def _present_files(catalog: Catalog, photo: int) -> dict[str, FileRow]:
    """By path, the shown one first."""
    files = (file for file, _ in in_showing_order(catalog.files.having(photo=photo)))
    return {catalog.path_of(file): file for file in files if file.state == State.PRESENT}


def duplicates(library: Library, count: int = 500) -> list[Duplicate]:
    """Exact copies first, then the most alike. Links, and frames of one burst, are not duplicates."""
    found = []
    for photo in library.catalog.files.photos_with_copies():
        first: dict[int, str] = {}
        for path, file in _present_files(library.catalog, photo).items():
            other = first.setdefault(file.fingerprint, path)
            if other != path and not is_same_file(other, path):
                found.append(Duplicate(Side(photo, other), Side(photo, path)))
        if len(found) >= count:
            break
    for pair in _lookalikes(library, count):
        sides = [Side(photo, path) for photo in pair for path in list(_present_files(library.catalog, photo))[:1]]
        found += [Duplicate(*sides)] if len(sides) == 2 else []
    return found


def plan_keeping(library: Library, kept: Side, other: Side) -> trash.Plan:
    """What would go to the trash to keep only one: the copy, or all the files of a photo that looks the same."""
    files = _present_files(library.catalog, other.photo)
    leaving = [file for path, file in files.items() if kept.photo != other.photo or path == other.path]
    with closing(Pool()) as pool:
        return trash.plan_files(Lookout(library, pool), leaving)


def _check_stand_in(kept: Side, staying: list[Checked], plan: trash.Plan) -> None:
    """Raises PhotoorgError unless the kept file is there, is another file, and has a copy's very bytes."""
    if kept.path not in [checked.path for checked in staying]:
        raise PhotoorgError(f"{kept.path} has changed or gone, so nothing was moved to the trash.")
    filecmp.clear_cache()
    for checked in plan.files:
        if is_same_file(kept.path, checked.path):
            raise PhotoorgError(f"{checked.path} and {kept.path} are one file under two names, so it was kept.")
        if checked.file.photo == kept.photo and not filecmp.cmp(kept.path, checked.path, shallow=False):
            raise PhotoorgError(f"{checked.path} differs from {kept.path} after all, so both were kept.")


def _taking_over(catalog: Catalog, leaving: list[Checked], staying: list[Checked]) -> Correction:
    """The correction that gives the kept photo all that was said of the other."""
    old, new = (catalog.files[side[0].file.id].photo for side in (leaving, staying))
    said = catalog.statements.about(Subject.PHOTO, [old, new])
    statements = carried_over(
        Copy(catalog.photos[old], [checked.facts for checked in leaving], said[old]),
        Copy(catalog.photos[new], [checked.facts for checked in staying], said[new]),
    )
    covered = [statement.id for statement in catalog.statements.every(fields.COVER) if statement.value == old]
    return Correction("Keep only one duplicate", statements + fields.COVER.of_each(covered, new))


def keep_one(library: Library, kept: Side, agreed: trash.Plan, bin: Bin) -> Outcome:
    """Trash the duplicate's files, and give the kept photo everything that they said."""
    with closing(Pool()) as pool:
        lookout = Lookout(library, pool)
        plan = trash.still_agreed(lookout, agreed)
        leaving = {checked.file.id for checked in plan.files}
        staying, _ = lookout.check(
            [f for f in _present_files(library.catalog, kept.photo).values() if f.id not in leaving]
        )
    try:
        _check_stand_in(kept, staying, plan)
    except OSError as error:
        raise PhotoorgError(f"{error.filename} cannot be read ({error.strerror}), so both were kept.") from error
    return trash.carry_out(library, plan, bin, lambda _: _taking_over(library.catalog, plan.files, staying))
