"""Finding the same picture twice, and keeping only one."""

import filecmp
from contextlib import closing
from dataclasses import dataclass

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import FileRow, State
from photoorg.errors import PhotoorgError
from photoorg.inference.resolve import in_showing_order
from photoorg.library.bins import Bin
from photoorg.library.corrections import Correction
from photoorg.library.corrections.journal import Outcome
from photoorg.library.files import trash
from photoorg.library.files.carrying import Copy, carried_over
from photoorg.library.files.lookalikes import lookalikes
from photoorg.library.files.lookout import Checked, Lookout
from photoorg.library.library import Library
from photoorg.paths import is_same_file
from photoorg.workers import Pool


@dataclass(frozen=True)
class Side:
    """One of the two files of a duplicate, with its photo's id."""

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


def _present_files(catalog: Catalog, photo: int) -> dict[str, FileRow]:
    """The photo's files that are within reach, by path, the shown one first."""
    files = (file for file, _ in in_showing_order(catalog.files.having(photo=photo)))
    return {catalog.path_of(file): file for file in files if file.state == State.PRESENT}


def _exact_copies(catalog: Catalog, photo: int) -> list[Duplicate]:
    """A pair for each of the photo's files that is a copy of an earlier one. A link to a file does not count."""
    found = []
    first_paths: dict[int, str] = {}  # by fingerprint
    for path, file in _present_files(catalog, photo).items():
        first_path = first_paths.setdefault(file.fingerprint, path)
        if first_path != path and not is_same_file(first_path, path):
            found.append(Duplicate(Side(photo, first_path), Side(photo, path)))
    return found


def _shown_side(catalog: Catalog, photo: int) -> Side | None:
    """The photo with the first of its files that is within reach; None if none is."""
    paths = list(_present_files(catalog, photo))
    return Side(photo, paths[0]) if paths else None


def duplicates(library: Library, count: int = 500) -> list[Duplicate]:
    """Up to about `count` pairs of exact copies, then up to `count` pairs of lookalikes, the most alike first."""
    catalog = library.catalog
    found = []
    for photo in catalog.files.photos_with_copies():
        found += _exact_copies(catalog, photo)
        if len(found) >= count:
            break
    for left_photo, right_photo in lookalikes(catalog.snapshot(), library.vectors, library.home, count):
        left = _shown_side(catalog, left_photo)
        right = _shown_side(catalog, right_photo)
        if left and right:
            found.append(Duplicate(left, right))
    return found


def plan_keeping(library: Library, kept: Side, other: Side) -> trash.Plan:
    """The plan for trashing `other`: just that file if it is an exact copy, and else all the files of its photo."""
    files = _present_files(library.catalog, other.photo)
    if kept.photo == other.photo:
        leaving = [file for path, file in files.items() if path == other.path]
    else:
        leaving = list(files.values())
    with closing(Pool()) as pool:
        return trash.plan_files(Lookout(library.catalog, pool, library.new_refresh), leaving)


def _check_kept_file(kept: Side, staying: list[Checked], plan: trash.Plan) -> None:
    """Raise PhotoorgError unless it is safe to trash the plan's files.

    The kept file must be unchanged, must not be one of them under another name, and must have the same bytes as any
    that is trashed as its exact copy.
    """
    if kept.path not in [checked.path for checked in staying]:
        raise PhotoorgError(f"{kept.path} has changed or gone, so nothing was moved to the trash.")
    filecmp.clear_cache()  # it trusts an earlier answer while sizes and times are the same
    for checked in plan.files:
        if is_same_file(kept.path, checked.path):
            raise PhotoorgError(f"{checked.path} and {kept.path} are one file under two names, so it was kept.")
        if checked.file.photo == kept.photo and not filecmp.cmp(kept.path, checked.path, shallow=False):
            raise PhotoorgError(f"{checked.path} differs from {kept.path} after all, so both were kept.")


def _as_copy(catalog: Catalog, files: list[Checked]) -> Copy:
    """These files of one photo, with that photo as it is now."""
    photo = catalog.files[files[0].file.id].photo
    statements = catalog.statements.about(Subject.PHOTO, [photo])[photo]
    return Copy(catalog.photos[photo], [checked.facts for checked in files], statements)


def _taking_over(catalog: Catalog, leaving: list[Checked], staying: list[Checked]) -> Correction:
    """The correction that gives the kept photo what is `carried_over` from the other, and its place as a cover."""
    other = _as_copy(catalog, leaving)
    kept = _as_copy(catalog, staying)
    statements = carried_over(other, kept)
    statements += fields.COVER.of_each(catalog.statements.events_with_cover(other.photo.id), kept.photo.id)
    return Correction("Keep only one duplicate", statements)


def keep_one(library: Library, kept: Side, agreed: trash.Plan, bin: Bin) -> Outcome:
    """Trash the duplicate's files, and carry their keywords, caption, date and so on over to the kept photo."""
    with closing(Pool()) as pool:
        lookout = Lookout(library.catalog, pool, library.new_refresh)
        plan = trash.still_agreed(lookout, agreed)
        leaving_ids = {checked.file.id for checked in plan.files}
        kept_files = _present_files(library.catalog, kept.photo).values()
        staying, _ = lookout.check([file for file in kept_files if file.id not in leaving_ids])
    try:
        _check_kept_file(kept, staying, plan)
    except OSError as error:
        raise PhotoorgError(f"{error.filename} cannot be read ({error.strerror}), so both were kept.") from error
    return trash.carry_out(library, plan, bin, lambda catalog: _taking_over(catalog, plan.files, staying))
