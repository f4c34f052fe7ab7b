"""Checking that a file is still the one that the catalog knows, before sidecars, export or the trash touch it."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import UNREAD, FileRow, State, plain_facts
from photoorg.errors import reason
from photoorg.indexing.reading import jobs
from photoorg.indexing.reading.identify import Arrival, Recorder
from photoorg.indexing.reading.jobs import Job
from photoorg.inference.refresh import Refresh
from photoorg.media.facts import Facts, Reading
from photoorg.media.signature import has_weak_samples
from photoorg.media.walk import Entry, list_folder
from photoorg.workers import Pool

# Two of the causes of a refusal
OFFLINE = "it is offline"
_CHANGED = "it has changed since it was indexed; index its folder and try again"

_FILES_PER_BATCH = 50  # that a worker reads at a time
_CACHED_FOLDER_LISTINGS = 16


class Checked(NamedTuple):
    """A file that is what the catalog takes it for, with its row and its facts as they are now."""

    file: FileRow
    entry: Entry
    facts: Facts

    @property
    def path(self) -> str:
        return self.entry.path


class Refused(NamedTuple):
    """A file that must not be touched, and why not."""

    file: FileRow
    path: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}."


def _is_unchanged(file: FileRow, reading: Reading) -> bool:
    """Whether a quick reading shows the file to be just as the catalog has it."""
    # A file whose picture cannot be read is judged by its size and time alone.
    if reading.facts.stub and reading.signature.has_size_and_time_of(file.signature):
        return True
    return reading.signature.is_unchanged_from(file.signature)


def _is_same_picture(file: FileRow, reading: Reading) -> bool:
    """Whether a file that has changed, and has now been read whole, still has the picture that the catalog knows."""
    if has_weak_samples(os.fsdecode(file.name)) and not file.digest:
        return False  # the catalog has only samples of it, and another picture could have the same
    return reading.signature.may_have_bytes_of(file.signature) or reading.signature.may_have_picture_of(file.signature)


def _differs_from_row(file: FileRow, reading: Reading) -> bool:
    """Whether the file has other facts, or another size or time, than its row."""
    if reading.facts.stub:
        return False
    return plain_facts(reading.facts) != file.facts or not reading.signature.has_size_and_time_of(file.signature)


def _entries_in(folder: str) -> dict[str, Entry]:
    """The folder's media files, by path. Raises OSError."""
    return {entry.path: entry for entry in list_folder(folder).entries()}


def files_of_photos(catalog: Catalog, photos: Sequence[int]) -> list[FileRow]:
    """All the files of these photos, but for those that are gone."""
    return [file for file in catalog.files.among("photo", photos) if file.state != State.GONE]


class Lookout:
    """Checks files for the length of one job, and tells the catalog of the new tags and sidecars that it sees."""

    def __init__(self, catalog: Catalog, pool: Pool, new_refresh: Callable[[], Refresh]) -> None:
        self._catalog = catalog
        self._pool = pool
        self._new_refresh = new_refresh
        self.entries_in = lru_cache(_CACHED_FOLDER_LISTINGS)(_entries_in)

    def _entry(self, file: FileRow) -> Entry | Refused:
        """The file as its folder lists it now, or why it is not within reach."""
        path = self._catalog.path_of(file)
        if file.state != State.PRESENT:
            return Refused(file, path, OFFLINE)
        try:
            entry = self.entries_in(os.path.dirname(path)).get(path)
        except OSError as error:
            return Refused(file, path, reason(error))
        if entry is None:
            return Refused(file, path, "it is no longer there")
        if entry.status.in_cloud:
            return Refused(file, path, OFFLINE)
        return entry

    def _read(self, files: dict[Job, FileRow]) -> tuple[dict[Job, Reading], list[Job]]:
        """The readings of the files that still have their pictures, and the jobs of those that have been replaced.

        Every file gets a quick reading. One that has changed is then read whole, since it may only have new tags.
        """
        same: dict[Job, Reading] = {}
        changed: list[Job] = []
        for batch in self._pool.map(jobs.read, files, _FILES_PER_BATCH):
            for job, reading in jobs.readings(batch):
                if _is_unchanged(files[job], reading):
                    same[job] = reading
                else:
                    changed.append(job)
        replaced: list[Job] = []
        for batch in self._pool.map(jobs.read_whole, changed, size=1, may_hang=False):
            for job, reading in jobs.readings(batch):
                if _is_same_picture(files[job], reading):
                    same[job] = reading
                else:
                    replaced.append(job)
        return same, replaced

    def _mark_for_next_scan(self, files: Iterable[FileRow]) -> None:
        """Have the next scan read these files. Their rows are fetched anew, so that nothing stale is written back."""
        self._catalog.read_again(self._catalog.files.by_id(file.id for file in files).values())

    def _record_one(self, recorder: Recorder, file: FileRow, job: Job, reading: Reading) -> None:
        """Save the file's new reading: as the same bytes if they are, and else as a new version of the picture."""
        unread_job = job._replace(entry=job.entry._replace(version=UNREAD))  # so that the next scan still reads it
        arrival = Arrival(self._catalog, unread_job, reading)
        current = arrival.live_at_path  # the row that the catalog has for this path now
        if current is None or current.id != file.id:  # the indexer has changed it meanwhile
            return
        if reading.signature.may_have_bytes_of(current.signature):
            recorder.save(arrival, same_bytes=current)
        else:
            copies = (other for other in arrival.same_sample if other.digest == reading.signature.digest)
            recorder.save(arrival, same_bytes=next(copies, None), earlier_version=current)

    def _record(self, files: dict[Job, FileRow], readings: dict[Job, Reading]) -> None:
        """Store whatever is new in these readings, which are of files that still have their pictures."""
        differing = {job: reading for job, reading in readings.items() if _differs_from_row(files[job], reading)}
        if not differing:
            return
        with self._catalog.db.writing():
            with Recorder(self._catalog) as recorder:
                for job, reading in differing.items():
                    self._record_one(recorder, files[job], job, reading)
            self._mark_for_next_scan(files[job] for job in differing)
            self._new_refresh().after_correction()  # so that their photos have the new facts at once

    def check(self, files: Sequence[FileRow]) -> tuple[list[Checked], list[Refused]]:
        """The files that may be touched, in the order given, and those that may not."""
        refused = []
        found: dict[Job, FileRow] = {}
        for file in files:
            entry = self._entry(file)
            if isinstance(entry, Refused):
                refused.append(entry)
            else:
                found[Job(file.directory, entry)] = file

        readings, replaced = self._read(found)
        self._record(found, readings)
        if replaced:
            # Their sizes and times may be unchanged, and then a scan would not read them by itself.
            with self._catalog.db.writing():
                self._mark_for_next_scan(found[job] for job in replaced)
        refused += [Refused(found[job], job.entry.path, _CHANGED) for job in replaced]

        checked = []
        for job, file in found.items():
            if job not in readings:  # it was replaced, and refused above
                continue
            # Fetch the row again: `_record` or the indexer may have changed it, or given the file to another photo.
            current = self._catalog.files.at(job.directory, file.family, file.name)
            if current and current.photo == file.photo:
                checked.append(Checked(current, job.entry, readings[job].facts))
            else:
                refused.append(Refused(file, job.entry.path, _CHANGED))
        return checked, refused

    def check_photos(self, photos: Sequence[int]) -> tuple[list[Checked], list[Refused]]:
        """The files of these photos that may be touched, and those that may not."""
        return self.check(files_of_photos(self._catalog, photos))
