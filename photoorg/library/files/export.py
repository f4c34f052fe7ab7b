"""Copying photos to a folder: their originals with sidecars, or new JPEGs that say only what the user allows.

Workers make the copies in a hidden folder, and only whole ones are given their names. So however an export ends, it
leaves no empty or partial file, and overwrites none.
"""

import itertools
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from photoorg.atomic import move_without_overwriting
from photoorg.batches import in_batches
from photoorg.catalog.fields import Dated, Subject
from photoorg.errors import PhotoorgError, reason
from photoorg.library.files.carrying import Copy, carried_over
from photoorg.library.files.changes import changes_of, word_of
from photoorg.library.files.drafts import Draft, Drafted, Original, Originals, Rendition, make
from photoorg.library.files.lookout import Checked, Lookout, Refused
from photoorg.library.files.renditions import Renditions
from photoorg.library.files.report import Progress, Report
from photoorg.library.files.sidecars import changes_for_file
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.media.metadata.sidecar import Changes
from photoorg.media.other_libraries import check_not_anothers
from photoorg.workers import Pool, WorkerDiedError

_BATCH = 100


@dataclass(frozen=True)
class ExportOptions:
    long_side: int | None = None
    keep_location: bool = True
    keep_names: bool = True  # people's names may be in any keyword, caption, title, album or file name

    @property
    def keeps_everything(self) -> bool:
        return self.keep_location and self.keep_names


def _numbered(name: str, stem: str, number: int) -> str:
    """With the number after the stem of the file that it is, or belongs to: "a (2).jpg.xmp"."""
    if not name.lower().startswith(stem.lower()):
        stem = os.path.splitext(name)[0]
    return name if number == 1 else f"{name[: len(stem)]} ({number}){name[len(stem) :]}"


def _give_names(drafts: list[Draft], folder: Path) -> None:
    """All get the same number, so that companions stay a pair, and none comes to lie beside a stranger's sidecar."""
    for number in itertools.count(1):
        targets = [folder / _numbered(draft.path.name, draft.stem, number) for draft in drafts]
        sidecars = [name for target in targets for name in (f"{target}.xmp", target.with_suffix(".xmp"))]
        if any(map(os.path.lexists, [*targets, *sidecars])):
            continue
        moved = []
        try:
            for draft, target in zip(drafts, targets, strict=True):
                move_without_overwriting(draft.path, target)
                moved.append(target)
        except BaseException:
            for target in moved:
                target.unlink()
            raise
        return


class _Export:
    def __init__(self, library: Library, options: ExportOptions, pool: Pool, scratch: Path) -> None:
        self._library = library
        self._options = options
        self._lookout = Lookout(library, pool)
        self._scratch = scratch
        self._renditions = Renditions(library, options.long_side, options.keep_location, options.keep_names)
        self.report = Report()

    def _with_copies_words(self, checked: Checked, files: list[Checked], changes: Changes) -> Changes:
        """The changes for a file, with what only its copies' sidecars say, since just one of them is exported."""
        copies = [other.facts for other in files if other.file.fingerprint == checked.file.fingerprint]
        if len(copies) < 2:
            return changes
        catalog, id = self._library.catalog, checked.file.photo
        photo, said = catalog.photos[id], catalog.statements.about(Subject.PHOTO, [id])[id]
        carried = carried_over(Copy(photo, copies, said), Copy(photo, [checked.facts], said))
        words = [word_of(Dated(each, time.time_ns() // 10**6)) for each in carried if each.value is not None]
        return replace(changes, words=[*changes.words, *words])

    def _originals(self, photo: browse.Photo, files: list[Checked], changes: Changes) -> Originals:
        originals = []
        for checked in files:
            its_changes = changes_for_file(
                self._library.catalog, checked, self._with_copies_words(checked, files, changes)
            )
            originals.append(Original(checked.entry, checked.file.fingerprint, its_changes))
        return Originals(self._scratch / str(photo.id), photo.files[0], originals)

    def _job(
        self, photo: browse.Photo, files: list[Checked], refused: list[Refused], changes: Changes
    ) -> Originals | Rendition | None:
        """None if nothing of the photo can be exported. What is left out goes into the report."""
        files.sort(key=lambda checked: photo.files.index(checked.path) if checked.path in photo.files else 0)
        options = self._options
        if options.keeps_everything and (photo.is_video or not options.long_side):
            exported = {checked.file.fingerprint for checked in files}
            self.report.problems += [str(each) for each in refused if each.file.fingerprint not in exported]
            return self._originals(photo, files, changes) if files else None
        if photo.is_video:
            what = "names" if options.keep_location else "the location"
            self.report.problems.append(f"{photo.files[0]}: {what} cannot be removed from a video, so it was left out.")
            return None
        shown = self._library.catalog.photos[photo.id].fingerprint
        source = next((checked for checked in files if checked.file.fingerprint == shown), None)
        if source is None:
            self.report.problems += [str(each) for each in refused if each.file.fingerprint == shown]
            return None
        return self._renditions.plan(self._scratch / str(photo.id), photo, source.path, files, changes)

    def jobs(self, ids: Sequence[int]) -> Iterator[Originals | Rendition]:
        for batch in in_batches(ids, _BATCH):
            files, refused = defaultdict[int, list[Checked]](list), defaultdict[int, list[Refused]](list)
            all_checked, all_refused = self._lookout.check_photos(batch)
            for checked in all_checked:
                files[checked.file.photo].append(checked)
            for each in all_refused:
                refused[each.file.photo].append(each)
            photos = list(browse.photos(self._library.catalog, batch))
            changes = changes_of(self._library.catalog, photos)
            for photo in photos:
                if job := self._job(photo, files[photo.id], refused[photo.id], changes[photo.id]):
                    yield job

    def finish(self, job: Originals | Rendition, drafted: Drafted | WorkerDiedError, folder: Path) -> None:
        if isinstance(drafted, WorkerDiedError):
            drafted = Drafted([], [f"{job.source}: {drafted}."])
        self.report.problems += drafted.problems
        try:
            for drafts in drafted.groups:
                _give_names(drafts, folder)
        except OSError as error:
            self.report.problems.append(f"{job.source}: {reason(error)}.")
        else:
            self.report.count += 1 if drafted.groups else 0
        shutil.rmtree(job.folder, ignore_errors=True)


def export(
    library: Library,
    ids: Sequence[int],
    folder: Path,
    options: ExportOptions,
    progress: Progress = lambda done, total: None,
) -> Report:
    """The report counts the photos that were exported."""
    try:
        check_not_anothers(str(folder))
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".photoorg-export-", dir=folder, ignore_cleanup_errors=True)
    except (OSError, PhotoorgError) as error:
        raise PhotoorgError(f"Nothing can be exported to {folder}: {reason(error)}.") from error
    with scratch, closing(Pool()) as pool:
        run = _Export(library, options, pool, Path(scratch.name))
        for done, ((job, drafted),) in enumerate(pool.map(make, run.jobs(ids), 1, may_hang=False), 1):
            run.finish(job, drafted, folder)
            progress(done, len(ids))
    return run.report
