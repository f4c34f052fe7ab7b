"""Copying photos to a folder: their originals with sidecars, or new JPEGs that say only what the user allows.

Workers make the copies, called drafts, in a hidden scratch folder, and only whole ones are moved out of it. So however
an export ends, it leaves no empty or partial file, and overwrites none.
"""

import itertools
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from photoorg.atomic import move_without_overwriting
from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Dated, Subject
from photoorg.catalog.statements import now_in_milliseconds
from photoorg.errors import PhotoorgError, reason
from photoorg.inference.gazetteers import Gazetteers
from photoorg.library.files.carrying import Copy, carried_over
from photoorg.library.files.changes import changes_of, word_of
from photoorg.library.files.drafts import CopyJob, Draft, FileToCopy, Job, JobResult, RenditionJob, make_drafts
from photoorg.library.files.lookout import Checked, Lookout, Refused
from photoorg.library.files.renditions import RenditionPlanner
from photoorg.library.files.report import Progress, Report
from photoorg.library.files.sidecars import changes_for_file
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.media.metadata.sidecar import Changes
from photoorg.media.other_libraries import check_not_in_other_library
from photoorg.workers import Pool, WorkerDiedError

_PHOTOS_PER_QUERY = 100


@dataclass(frozen=True)
class ExportOptions:
    long_side: int | None = None  # in pixels; None for the full size
    keep_location: bool = True
    keep_names: bool = True  # people's names may be in any keyword, caption, title, album or file name

    @property
    def keeps_everything(self) -> bool:
        return self.keep_location and self.keep_names


def _numbered_name(draft: Draft, number: int) -> str:
    """The draft's name, with the number after its stem: "a (2).jpg.xmp". Number 1 leaves the name as it is."""
    name = draft.path.name
    if number == 1:
        return name
    stem = draft.stem
    if not name.lower().startswith(stem.lower()):  # such as IMG_O1234.AAE, which holds edits of IMG_1234.JPG
        stem, _ = os.path.splitext(name)
    end = len(stem)
    return f"{name[:end]} ({number}){name[end:]}"


def _is_free(target: Path) -> bool:
    """Whether no file has this path, and no existing sidecar would seem to belong to a file put there."""
    paths = (target, Path(f"{target}.xmp"), target.with_suffix(".xmp"))
    return not any(os.path.lexists(path) for path in paths)


def _move_all_or_none(drafts: list[Draft], targets: list[Path]) -> None:
    moved = []
    try:
        for draft, target in zip(drafts, targets, strict=True):
            move_without_overwriting(draft.path, target)
            moved.append(target)
    except BaseException:
        for target in moved:
            target.unlink()
        raise


def _move_to_free_names(drafts: list[Draft], folder: Path) -> None:
    """Move the drafts into the folder, with the lowest number that is free for all, so that companions stay a pair."""
    for number in itertools.count(1):
        targets = [folder / _numbered_name(draft, number) for draft in drafts]
        if all(_is_free(target) for target in targets):
            _move_all_or_none(drafts, targets)
            return


def _in_showing_order(files: list[Checked], photo: browse.Photo) -> list[Checked]:
    """The files in the order of `photo.files`, which starts with the shown one."""

    def rank(checked: Checked) -> int:
        return photo.files.index(checked.path) if checked.path in photo.files else 0

    return sorted(files, key=rank)


class _Export:
    """One export: it plans each photo's job for the workers, moves their drafts into place, and keeps the report."""

    def __init__(
        self, catalog: Catalog, gazetteers: Gazetteers, lookout: Lookout, options: ExportOptions, scratch: Path
    ) -> None:
        self._catalog = catalog
        self._lookout = lookout
        self._options = options
        self._scratch = scratch
        self._rendition_planner = RenditionPlanner(
            catalog,
            gazetteers,
            options.long_side,
            keep_location=options.keep_location,
            keep_people_names=options.keep_names,
        )
        self.report = Report()

    def _drafts_folder(self, photo: browse.Photo) -> Path:
        return self._scratch / str(photo.id)

    def _with_words_of_copies(self, checked: Checked, files: list[Checked], changes: Changes) -> Changes:
        """The changes for a file, plus what only its copies' sidecars say. Of identical files, only one is exported."""
        copies = [other.facts for other in files if other.file.fingerprint == checked.file.fingerprint]
        if len(copies) < 2:
            return changes
        photo = self._catalog.photos[checked.file.photo]
        statements = self._catalog.statements.about(Subject.PHOTO, [photo.id])[photo.id]
        carried = carried_over(leaving=Copy(photo, copies, statements), kept=Copy(photo, [checked.facts], statements))
        now = now_in_milliseconds()
        words = [word_of(Dated(statement, now)) for statement in carried if statement.value is not None]
        return replace(changes, words=[*changes.words, *words])

    def _copy_job(
        self, photo: browse.Photo, files: list[Checked], refused: list[Refused], changes: Changes
    ) -> CopyJob | None:
        """The job of copying the photo's files. A refused one goes into the report, unless a copy of it is exported."""
        exported = {checked.file.fingerprint for checked in files}
        self.report.problems += [str(refusal) for refusal in refused if refusal.file.fingerprint not in exported]
        if not files:
            return None
        originals = []
        for checked in files:
            all_changes = self._with_words_of_copies(checked, files, changes)
            its_changes = changes_for_file(self._catalog, checked, all_changes)
            originals.append(FileToCopy(checked.entry, checked.file.fingerprint, its_changes))
        return CopyJob(self._drafts_folder(photo), source=photo.files[0], files=originals)

    def _rendition_job(
        self, photo: browse.Photo, files: list[Checked], refused: list[Refused], changes: Changes
    ) -> RenditionJob | None:
        """The job of making a JPEG from the shown file or a copy of it. If all are refused, the report says so."""
        shown_fingerprint = self._catalog.photos[photo.id].fingerprint
        source = next((checked for checked in files if checked.file.fingerprint == shown_fingerprint), None)
        if source is None:
            self.report.problems += [str(each) for each in refused if each.file.fingerprint == shown_fingerprint]
            return None
        return self._rendition_planner.plan(self._drafts_folder(photo), photo, source.path, files, changes)

    def _job(self, photo: browse.Photo, files: list[Checked], refused: list[Refused], changes: Changes) -> Job | None:
        """The photo's job, or None if nothing of it can be exported. What is left out goes into the report."""
        files = _in_showing_order(files, photo)
        options = self._options
        is_resized = bool(options.long_side) and not photo.is_video  # a clip cannot be resized, so it is copied
        if options.keeps_everything and not is_resized:
            return self._copy_job(photo, files, refused, changes)
        if photo.is_video:
            what = "names" if options.keep_location else "the location"
            self.report.problems.append(f"{photo.files[0]}: {what} cannot be removed from a video, so it was left out.")
            return None
        return self._rendition_job(photo, files, refused, changes)

    def jobs(self, ids: Sequence[int]) -> Iterator[Job]:
        """Yield a job for each of these photos that can be exported, checking their files a batch at a time."""
        for batch in in_batches(ids, _PHOTOS_PER_QUERY):
            files, refused = self._lookout.check_photos(batch)
            files_by_photo = defaultdict[int, list[Checked]](list)
            for checked in files:
                files_by_photo[checked.file.photo].append(checked)
            refused_by_photo = defaultdict[int, list[Refused]](list)
            for refusal in refused:
                refused_by_photo[refusal.file.photo].append(refusal)
            photos = list(browse.photos(self._catalog, batch))
            changes = changes_of(self._catalog, photos)
            for photo in photos:
                job = self._job(photo, files_by_photo[photo.id], refused_by_photo[photo.id], changes[photo.id])
                if job is not None:
                    yield job

    def finish(self, job: Job, result: JobResult | WorkerDiedError, folder: Path) -> None:
        """Move a job's drafts into the folder, and add how it went to the report."""
        if isinstance(result, WorkerDiedError):
            result = JobResult(groups=[], problems=[f"{job.source}: {result}."])
        self.report.problems += result.problems
        try:
            for drafts in result.groups:
                _move_to_free_names(drafts, folder)
        except OSError as error:
            self.report.problems.append(f"{job.source}: {reason(error)}.")
        else:
            if result.groups:
                self.report.count += 1
        shutil.rmtree(job.folder, ignore_errors=True)


def export(
    library: Library,
    ids: Sequence[int],
    folder: Path,
    options: ExportOptions,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Export these photos to the folder, making it if need be. The report counts the photos that were exported."""
    try:
        check_not_in_other_library(str(folder))
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".photoorg-export-", dir=folder, ignore_cleanup_errors=True)
    except (OSError, PhotoorgError) as error:
        raise PhotoorgError(f"Nothing can be exported to {folder}: {reason(error)}.") from error
    with scratch, closing(Pool()) as pool:
        lookout = Lookout(library.catalog, pool, library.new_refresh)
        run = _Export(library.catalog, library.gazetteers, lookout, options, Path(scratch.name))
        batches = pool.map(make_drafts, run.jobs(ids), size=1, may_hang=False)
        for done, (job, result) in enumerate(itertools.chain.from_iterable(batches), start=1):
            run.finish(job, result, folder)
            progress(done, len(ids))
    return run.report
