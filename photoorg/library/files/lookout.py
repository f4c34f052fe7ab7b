"""Look, then touch: the one check that a file is still the one that the catalog knows."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from photoorg.catalog.rows import UNREAD, FileRow, State, plain_facts
from photoorg.errors import reason
from photoorg.indexing.reading import jobs
from photoorg.indexing.reading.identify import Arrival, Recorder
from photoorg.indexing.reading.jobs import Job
from photoorg.library.library import Library
from photoorg.media.facts import Facts, Reading
from photoorg.media.signature import has_weak_samples
from photoorg.media.walk import Entry, list_folder
from photoorg.workers import Pool

OFFLINE = "it is offline"
_CHANGED = "it has changed since it was indexed; index its folder and try again"
_BATCH = 50


class Checked(NamedTuple):
    """A file that is what the catalog takes it for, with its row and its facts as they are now."""

    file: FileRow
    entry: Entry
    facts: Facts

    @property
    def path(self) -> str:
        return self.entry.path


class Refused(NamedTuple):
    file: FileRow
    path: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}."


def _is_unchanged(file: FileRow, reading: Reading) -> bool:
    if reading.facts.stub and reading.signature.has_status_of(file.signature):
        return True
    return reading.signature.is_unchanged_from(file.signature)


def _is_same_picture(file: FileRow, reading: Reading) -> bool:
    """For a file that has changed, and has now been read whole."""
    if has_weak_samples(os.fsdecode(file.name)) and not file.digest:
        return False
    return reading.signature.may_have_bytes_of(file.signature) or reading.signature.may_have_picture_of(file.signature)


class Lookout:
    """For the length of one job. It also brings the catalog up to date with the tags and sidecars that it sees."""

    def __init__(self, library: Library, pool: Pool) -> None:
        self._library = library
        self._catalog = library.catalog
        self._pool = pool
        self.entries_in = lru_cache(16)(self._list)

    @staticmethod
    def _list(folder: str) -> dict[str, Entry]:
        """The folder's media files, by path. Raises OSError."""
        return {entry.path: entry for entry in list_folder(folder).entries()}

    def _entry(self, file: FileRow) -> Entry | Refused:
        path = self._catalog.path_of(file)
        if file.state != State.PRESENT:
            return Refused(file, path, OFFLINE)
        try:
            entry = self.entries_in(os.path.dirname(path)).get(path)
        except OSError as error:
            return Refused(file, path, reason(error))
        if entry is None:
            return Refused(file, path, "it is no longer there")
        return Refused(file, path, OFFLINE) if entry.status.in_cloud else entry

    def _read(self, files: dict[Job, FileRow]) -> tuple[dict[Job, Reading], list[Job]]:
        """The readings of the files that are still themselves, and the others."""
        same, changed, others = {}, [], []
        for batch in self._pool.map(jobs.read, files, _BATCH):
            for job, reading in jobs.readings(batch):
                if _is_unchanged(files[job], reading):
                    same[job] = reading
                else:
                    changed.append(job)
        for batch in self._pool.map(jobs.read_whole, changed, 1, may_hang=False):
            for job, reading in jobs.readings(batch):
                if _is_same_picture(files[job], reading):
                    same[job] = reading
                else:
                    others.append(job)
        return same, others

    def _record(self, readings: Iterable[tuple[FileRow, Job, Reading]]) -> None:
        """Store what these files, which are still themselves, say now."""
        news = [
            (file, job, reading)
            for file, job, reading in readings
            if not reading.facts.stub
            and (plain_facts(reading.facts) != file.facts or not reading.signature.has_status_of(file.signature))
        ]
        if not news:
            return
        catalog = self._catalog
        with catalog.db.writing():
            with Recorder(catalog) as recorder:
                for file, job, reading in news:
                    arrival = Arrival(catalog, job._replace(entry=job.entry._replace(version=UNREAD)), reading)
                    if (now := arrival.replaced) is None or now.id != file.id:
                        continue  # the indexer has been at it meanwhile
                    if reading.signature.may_have_bytes_of(now.signature):
                        recorder.save(arrival, same_bytes=now)
                    else:
                        copies = (each for each in arrival.same_sample if each.digest == reading.signature.digest)
                        recorder.save(arrival, same_bytes=next(copies, None), earlier_version=now)
            catalog.read_again(catalog.files.by_id(file.id for file, _, _ in news).values())
            self._library.new_refresh().after_correction()

    def check(self, files: Sequence[FileRow]) -> tuple[list[Checked], list[Refused]]:
        """The files that may be touched, and those that may not, each in the order given."""
        refused = []
        found: dict[Job, FileRow] = {}
        for file in files:
            entry = self._entry(file)
            if isinstance(entry, Refused):
                refused.append(entry)
            else:
                found[Job(file.directory, entry)] = file
        same, others = self._read(found)
        self._record((found[job], job, reading) for job, reading in same.items())
        if others:
            with self._catalog.db.writing():  # its size and time may be as they were, which a scan would trust
                self._catalog.read_again(self._catalog.files.by_id(found[job].id for job in others).values())
        refused += [Refused(found[job], job.entry.path, _CHANGED) for job in others]
        checked = []
        for job in filter(same.__contains__, found):
            now = self._catalog.files.at(job.directory, found[job].family, found[job].name)
            if now and now.photo == found[job].photo:
                checked.append(Checked(now, job.entry, same[job].facts))
            else:
                refused.append(Refused(found[job], job.entry.path, _CHANGED))
        return checked, refused

    def check_photos(self, photos: Sequence[int]) -> tuple[list[Checked], list[Refused]]:
        """The same for all the files of these photos."""
        return self.check([file for file in self._catalog.files.among("photo", photos) if file.state != State.GONE])
