"""Deciding what a nominated file is, by reading all of it: a copy, a new version of a photo, or another photo."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, State, facts_of
from photoorg.home import Home
from photoorg.indexing.digests import store_digests
from photoorg.indexing.reading import jobs
from photoorg.indexing.reading.identify import Arrival, Recorder, has_left, origins_elsewhere
from photoorg.indexing.reading.jobs import Job
from photoorg.media.facts import Reading
from photoorg.media.signature import Signature, has_weak_samples
from photoorg.media.versions import are_dated, is_one_shot, may_be_edited_beyond_recognition
from photoorg.workers import Pool

_BATCH = 8
_TRANSACTION = 100  # files

Result = tuple[Job, Reading]
Results = list[Result]


def digest_files(catalog: Catalog, home: Home, pool: Pool, files: Iterable[FileRow]) -> Iterator[dict[int, bool]]:
    """Read known files whole, and store their digests. Yields, by the ids in each batch, whether reading failed.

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
    """Whether to go by samples for a file that left before it was ever read whole."""
    if not has_weak_samples(arrival.job.entry.path):
        return True
    return file.name == arrival.name or file.mtime_ns == arrival.signature.mtime_ns


def _likeliest(arrival: Arrival, files: Iterable[FileRow]) -> FileRow | None:
    """The one of these files that the arrival most likely is: at its path, not gone, of its name, or the latest."""

    def merit(file: FileRow) -> tuple[bool, ...]:
        is_at_path = any(file.id == other.id for other in arrival.at_its_path)
        return is_at_path, file.state != State.GONE, file.name == arrival.name

    return max(files, key=lambda file: (merit(file), file.id), default=None)


class Comparison:
    """For the files that one scan set aside: draw on `find_copies`, mark what the scan missed as gone, then `finish`.

    In that order, a photo that was moved never looks gone, and a new version knows that the old one has left.
    """

    def __init__(
        self,
        catalog: Catalog,
        home: Home,
        pool: Pool,
        first_new_file: int,
        wanted: Callable[[Sequence[Result]], Results],
    ) -> None:
        """`wanted` is called inside each transaction, to leave out files whose folders have left the library."""
        self._catalog = catalog
        self._home = home
        self._pool = pool
        self._first_new_file = first_new_file
        self._wanted = wanted
        self._unreadable: set[int] = set()  # ids of files that are there but could not be compared with
        self._undecided: Results = []
        self._ids_before: dict[str, int] = {}  # by the path of an undecided file, the file that was there

    def _same_bytes(self, arrival: Arrival) -> FileRow | None:
        """A known file with the arrival's bytes, or with its samples if all its bytes can no longer be had."""
        nominated = arrival.same_sample
        if equal := [file for file in nominated if file.digest == arrival.signature.digest]:
            return _likeliest(arrival, equal)
        never_read = (file for file in nominated if not file.digest and _samples_suffice(arrival, file))
        return _likeliest(arrival, filter(self._is_content_unknown, never_read))

    def _is_content_unknown(self, file: FileRow) -> bool:
        """Whether no copy of the file was ever read whole, and none is there that only failed to be."""
        copies = self._catalog.files.having(photo=file.photo, fingerprint=file.fingerprint)
        return not any(copy.digest or copy.id in self._unreadable for copy in copies)

    def _digest_nominated(self, results: Results) -> None:
        lacking = self._catalog.files.undigested_with({reading.signature.sample for _, reading in results})
        for batch in digest_files(self._catalog, self._home, self._pool, lacking):
            self._unreadable.update(id for id, has_failed in batch.items() if has_failed)

    def _is_plain_copy(self, arrival: Arrival, same: FileRow) -> bool:
        """Whether the arrival is just a copy. That of a file new to this scan may also be a version of an old one."""
        return same.id < self._first_new_file or arrival.before is None

    def _leave_undecided(self, arrival: Arrival) -> None:
        self._undecided.append((arrival.job, Reading(arrival.signature, arrival.facts)))
        if arrival.before:
            self._ids_before[arrival.job.entry.path] = arrival.before.id

    def _before(self, job: Job) -> FileRow | None:
        """The file that was at an undecided file's path."""
        return self._catalog.files.get(self._ids_before.get(job.entry.path, 0))

    def find_copies(self, set_aside: Sequence[Job]) -> Iterator[int]:
        """Record the files whose bytes we know. Yields how many more have been read."""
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
        """The file that has left with the same picture, if there is one."""
        signature = arrival.signature

        def had_picture(file: FileRow) -> bool:
            is_proven = bool(file.picture_digest) or _samples_suffice(arrival, file)
            return is_proven and signature.may_have_picture_of(file.signature)

        before = self._before(arrival.job)
        if before and had_picture(before):
            return before
        nominated = filter(
            had_picture, self._catalog.files.with_picture(signature.picture_sample, self._first_new_file)
        )
        left = [file for file in nominated if has_left(self._catalog, file) and not self._shows_picture(file)]
        return _likeliest(arrival, left)

    def _origin(self, job: Job, reading: Reading) -> FileRow | None:
        """The file that an editor may have made this one of: the one that was at its path, or one from elsewhere."""
        before = self._before(job)
        elsewhere = origins_elsewhere(self._catalog, Arrival(self._catalog, job, reading), self._first_new_file)
        origins = [before, *elsewhere] if before else elsewhere
        if origin := next((file for file in origins if is_one_shot(facts_of(file), reading.facts)), None):
            return origin
        # Its clock may have been mended, which only its picture could prove.
        return before if before and before.picture_sample is None else None

    def _is_saved_again(self, arrival: Arrival, origin: FileRow, looks_alike: bool | None) -> bool:
        """Whether an editor made the file of its origin. `looks_alike` is None where that could not be told."""
        old = facts_of(origin)
        new = arrival.facts
        if not is_one_shot(old, new):
            return bool(looks_alike)
        has_gone = not self._shows_picture(origin)
        if not are_dated(old, new):
            return bool(looks_alike) and has_gone
        if looks_alike is None:
            return has_gone
        return looks_alike or may_be_edited_beyond_recognition(old, new)

    def _looks(self, origins: dict[str, FileRow]) -> dict[str, bool]:
        """By path, whether each file looks like its origin's thumbnail, where that can be told."""
        pairs = [(path, Path(self._home.thumbnail(origin.fingerprint))) for path, origin in origins.items()]
        batches = self._pool.map(jobs.looks_like_thumbnail, pairs, 1)
        return {path: looks for batch in batches for (path, _), looks in batch if isinstance(looks, bool)}

    def _record_retagged(self) -> Results:
        """Record the undecided files that have a known picture, and return the others."""
        others: Results = []
        for batch in in_batches(self._undecided, _TRANSACTION):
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
            replaced = self._catalog.files.by_id(self._ids_before.values()).values()
            self._catalog.set_state((file for file in replaced if not facts_of(file).stub), State.GONE)
        rest = self._record_retagged()
        origins = {job.entry.path: origin for job, reading in rest if (origin := self._origin(job, reading))}
        looks = self._looks(origins)
        for batch in in_batches(rest, _TRANSACTION):
            with self._catalog.db.writing(), Recorder(self._catalog) as recorder:
                for job, reading in self._wanted(batch):
                    arrival = Arrival(self._catalog, job, reading)
                    path = job.entry.path
                    origin = self._catalog.files[origins[path].id] if path in origins else None
                    if origin and not self._is_saved_again(arrival, origin, looks.get(path)):
                        origin = None
                    recorder.save(arrival, self._same_bytes(arrival), origin)
