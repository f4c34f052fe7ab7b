"""Deciding what a file that `identify` set aside is, by reading all of it. In the order that they are tried, it may be:

- a copy, with the same bytes as a known file;
- a known file retagged, with the same picture but other tags;
- a known file, its "origin", that an editor has saved again with a changed picture;
- a new photo.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, State, facts_of
from photoorg.home import Home
from photoorg.indexing.digests import store_digests
from photoorg.indexing.reading import jobs
from photoorg.indexing.reading.identify import Arrival, Recorder, has_left, origins_elsewhere
from photoorg.indexing.reading.jobs import Job, JobReading
from photoorg.media.facts import Reading
from photoorg.media.signature import Signature, has_weak_samples
from photoorg.media.versions import are_dated, may_be_edited_beyond_recognition, same_shot_without_sidecars
from photoorg.workers import Pool

_BATCH = 8  # files that a worker reads whole at a time
_FILES_PER_TRANSACTION = 100


def digest_files(catalog: Catalog, home: Home, pool: Pool, files: Iterable[FileRow]) -> Iterator[dict[int, bool]]:
    """Read known files whole, and store their digests. For each batch, yields by file id whether reading failed.

    A file that has changed or gone is no failure. It is passed over, for the next scan to deal with.
    """
    by_path = {catalog.path_of(file): file for file in files}
    for batch in pool.map(jobs.sign, by_path, _BATCH, may_hang=False):
        with catalog.db.writing():
            for path, found in batch:
                if isinstance(found, Signature) and found.is_unchanged_from(by_path[path].signature):
                    store_digests(catalog, home, by_path[path].id, found)
        yield {by_path[path].id: not isinstance(found, Signature | FileNotFoundError) for path, found in batch}


def _samples_suffice(arrival: Arrival, file: FileRow) -> bool:
    """Whether equal samples are proof enough, where the known file left before it was ever read whole.

    For a format whose samples are weak, the name or the modification time has to agree too.
    """
    if not has_weak_samples(arrival.job.entry.path):
        return True
    return file.name == arrival.name or file.mtime_ns == arrival.signature.mtime_ns


def _likeliest(arrival: Arrival, files: Iterable[FileRow]) -> FileRow | None:
    """The file that the arrival most likely is. In order of weight: at its path, not gone, of its name, newest."""

    def merit(file: FileRow) -> tuple[bool, ...]:
        is_at_path = any(file.id == other.id for other in arrival.at_its_path)
        return is_at_path, file.state != State.GONE, file.name == arrival.name

    return max(files, key=lambda file: (merit(file), file.id), default=None)


class Comparison:
    """Decides on the files that one scan set aside. Exhaust `find_copies`, call `Scan.mark_missing`, then `finish`.

    In that order, a photo that was moved never looks gone, and a new version knows that the old one has left.
    """

    def __init__(
        self,
        catalog: Catalog,
        home: Home,
        pool: Pool,
        first_new_file: int,
        wanted: Callable[[Sequence[JobReading]], list[JobReading]],
    ) -> None:
        """`wanted` is called inside each transaction, to leave out files whose folders have left the library."""
        self._catalog = catalog
        self._home = home
        self._pool = pool
        self._first_new_file = first_new_file
        self._wanted = wanted
        self._unreadable: set[int] = set()  # ids of files that are there but could not be compared with
        self._undecided: list[JobReading] = []  # the files that are not just copies, for `finish`
        self._ids_before: dict[str, int] = {}  # by an undecided file's path, the id of the file that was there

    def _same_bytes(self, arrival: Arrival) -> FileRow | None:
        """A known file with the arrival's digest; or else one with its sample, whose digest can no longer be had."""
        nominated = arrival.same_sample
        if equal := [file for file in nominated if file.digest == arrival.signature.digest]:
            return _likeliest(arrival, equal)
        never_read = (file for file in nominated if not file.digest and _samples_suffice(arrival, file))
        return _likeliest(arrival, filter(self._is_content_unknown, never_read))

    def _is_content_unknown(self, file: FileRow) -> bool:
        """Whether no copy of the file has a digest, and none is present but unreadable, which may yet get one."""
        copies = self._catalog.files.having(photo=file.photo, fingerprint=file.fingerprint)
        return not any(copy.digest or copy.id in self._unreadable for copy in copies)

    def _digest_nominated(self, results: list[JobReading]) -> None:
        """Get the digests of the known files that have the same samples as these, to compare them with."""
        lacking = self._catalog.files.undigested_with({reading.signature.sample for _, reading in results})
        for batch in digest_files(self._catalog, self._home, self._pool, lacking):
            self._unreadable.update(id for id, has_failed in batch.items() if has_failed)

    def _is_plain_copy(self, arrival: Arrival, same: FileRow) -> bool:
        """Whether the arrival is nothing more than a copy of `same`.

        If `same` is new in this scan, the arrival may also be a new version of a file that was at its own path.
        """
        return same.id < self._first_new_file or arrival.last_at_path is None

    def _leave_undecided(self, arrival: Arrival) -> None:
        self._undecided.append((arrival.job, Reading(arrival.signature, arrival.facts)))
        if arrival.last_at_path:
            self._ids_before[arrival.job.entry.path] = arrival.last_at_path.id

    def _formerly_at_path(self, job: Job) -> FileRow | None:
        """The file that was at an undecided file's path."""
        id = self._ids_before.get(job.entry.path)
        return None if id is None else self._catalog.files.get(id)

    def find_copies(self, set_aside: Sequence[Job]) -> Iterator[int]:
        """Read the files whole, record the copies, and keep the rest for `finish`. Yields the size of each batch."""
        for batch in self._pool.map(jobs.read_whole, set_aside, _BATCH, may_hang=False):
            results = jobs.readings(batch)
            self._digest_nominated(results)
            with self._catalog.db.writing(), Recorder(self._catalog) as recorder:
                for job, reading in self._wanted(results):
                    arrival = Arrival(self._catalog, job, reading)
                    if reading.facts.stub:
                        recorder.save_unreadable(arrival)
                    elif (same := self._same_bytes(arrival)) and self._is_plain_copy(arrival, same):
                        recorder.save(arrival, same)
                    else:
                        self._leave_undecided(arrival)
            yield len(batch)

    def _shows_picture(self, file: FileRow) -> bool:
        """Whether the photo of a file still has that file's picture somewhere within reach."""
        return any(
            (other.fingerprint == file.fingerprint or other.signature.may_have_picture_of(file.signature))
            and not has_left(self._catalog, other)
            for other in self._catalog.files.having(photo=file.photo)
        )

    def _retagged_from(self, arrival: Arrival) -> FileRow | None:
        """The known file with the arrival's picture that was at its path, or else one that has left its own path."""
        signature = arrival.signature

        def had_picture(file: FileRow) -> bool:
            is_proven = bool(file.picture_digest) or _samples_suffice(arrival, file)
            return is_proven and signature.may_have_picture_of(file.signature)

        before = self._formerly_at_path(arrival.job)
        if before and had_picture(before):
            return before
        same_picture_sample = self._catalog.files.with_picture(signature.picture_sample, self._first_new_file)
        nominated = filter(had_picture, same_picture_sample)
        left = [file for file in nominated if has_left(self._catalog, file) and not self._shows_picture(file)]
        return _likeliest(arrival, left)

    def _origin(self, job: Job, reading: Reading) -> FileRow | None:
        """The file that an editor may have made this one of: the one that was at its path, or one from elsewhere."""
        before = self._formerly_at_path(job)
        elsewhere = origins_elsewhere(self._catalog, Arrival(self._catalog, job, reading), self._first_new_file)
        origins = [before, *elsewhere] if before else elsewhere
        if origin := next(
            (file for file in origins if same_shot_without_sidecars(facts_of(file), reading.facts)), None
        ):
            return origin
        # The old file's time or camera differs. Its time may only have been corrected, but without a picture sample
        # `_retagged_from` could not tell. So its looks will decide.
        return before if before and before.picture_sample is None else None

    def _is_saved_again(self, arrival: Arrival, origin: FileRow, looks_alike: bool | None) -> bool:
        """Whether the arrival is `origin`, edited and saved. `looks_alike` is None where that could not be told."""
        old = facts_of(origin)
        new = arrival.facts
        if not same_shot_without_sidecars(old, new):  # their times or cameras differ: see the end of `_origin`
            return bool(looks_alike)
        is_old_picture_gone = not self._shows_picture(origin)
        if not are_dated(old, new):  # no capture time vouches for it, so both other signs are needed
            return bool(looks_alike) and is_old_picture_gone
        if looks_alike is None:
            return is_old_picture_gone
        return looks_alike or may_be_edited_beyond_recognition(old, new)

    def _compare_looks(self, origins: dict[str, FileRow]) -> dict[str, bool]:
        """By path, whether each file looks like its origin's thumbnail, where that can be told."""
        pairs = [(path, Path(self._home.thumbnail(origin.fingerprint))) for path, origin in origins.items()]
        looks_alike = {}
        for batch in self._pool.map(jobs.looks_like_thumbnail, pairs, size=1):
            for (path, _), answer in batch:
                if isinstance(answer, bool):  # not if either was unreadable, or the worker died
                    looks_alike[path] = answer
        return looks_alike

    def _record_retagged(self) -> list[JobReading]:
        """Record the undecided files that have a known picture, and return the others."""
        others: list[JobReading] = []
        for batch in in_batches(self._undecided, _FILES_PER_TRANSACTION):
            with self._catalog.db.writing(), Recorder(self._catalog) as recorder:
                for job, reading in self._wanted(batch):
                    arrival = Arrival(self._catalog, job, reading)
                    if earlier := self._retagged_from(arrival):
                        recorder.save(arrival, self._same_bytes(arrival), earlier)
                    else:
                        others.append((job, reading))
        return others

    def finish(self) -> None:
        """Record the rest: first the files that were retagged, then those that were saved again or are new."""
        if not self._undecided:
            return
        with self._catalog.db.writing():
            # The files that were at these paths have left. A stub stays, for `Recorder` to reuse its photo.
            replaced = self._catalog.files.by_id(self._ids_before.values()).values()
            self._catalog.set_state((file for file in replaced if not facts_of(file).stub), State.GONE)
        rest = self._record_retagged()
        origins = {job.entry.path: origin for job, reading in rest if (origin := self._origin(job, reading))}
        looks_alike = self._compare_looks(origins)
        for batch in in_batches(rest, _FILES_PER_TRANSACTION):
            with self._catalog.db.writing(), Recorder(self._catalog) as recorder:
                for job, reading in self._wanted(batch):
                    arrival = Arrival(self._catalog, job, reading)
                    path = job.entry.path
                    # The origin's row is fetched anew, since recording another file may have changed it.
                    origin = self._catalog.files[origins[path].id] if path in origins else None
                    if origin and not self._is_saved_again(arrival, origin, looks_alike.get(path)):
                        origin = None
                    recorder.save(arrival, self._same_bytes(arrival), origin)
