"""Recording a file that was read as part of a photo. A photo is its content, not its path.

Most files are plainly new, or plainly unchanged, and are recorded at once. One that may be a copy or a new version of
a known file is set aside for `comparing`, which reads all of it.

`first_new_file` is the first id that this scan gives to a file: any file with a lower id was known before the scan.
"""

import os
from collections.abc import Iterable, Sequence
from typing import Self

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import NO_DIRECTORY, UNREAD, FileRow, State, facts_of, plain_facts
from photoorg.catalog.stale import Stale
from photoorg.indexing.digests import fingerprint_by_digest
from photoorg.indexing.reading.adopting import SidecarRead, adopt_words
from photoorg.indexing.reading.jobs import Job, JobReading
from photoorg.indexing.stages.table import TIMELINE
from photoorg.media.companions import are_companions, family_name
from photoorg.media.facts import Facts, Reading
from photoorg.media.signature import Signature, has_weak_samples
from photoorg.media.words import Word

_FIRST_FILE_ID = 1


def has_left(catalog: Catalog, file: FileRow) -> bool:
    """Whether the file is no longer where we saw it, even if no scan has noticed that yet."""
    return file.state != State.PRESENT or not os.path.exists(catalog.path_of(file))


class Arrival:
    """A file that was just read, with the rows that the catalog has for it and around it."""

    def __init__(self, catalog: Catalog, job: Job, reading: Reading) -> None:
        self.job = job
        self.signature, self.facts = reading
        name = os.path.basename(job.entry.path)
        self.name = os.fsencode(name)
        self.family = os.fsencode(family_name(name))
        in_family = catalog.files.in_family(job.directory, self.family)
        # Its possible copies. `nominated_by` returns only a few of very many, so those in its family are added.
        self.same_sample = [file for file in in_family if file.sample == self.signature.sample]
        self.same_sample += catalog.files.nominated_by(self.signature)
        # Its possible companions.
        self.relatives = [file for file in in_family if file.name != self.name and file.state != State.GONE]
        # A row is kept for each content that a path has had, so that the old content is known if it turns up.
        self.at_its_path = [file for file in in_family if file.name == self.name]
        # Of those, the one that is not gone, or else the newest.
        self.last_at_path = min(self.at_its_path, key=lambda file: (file.state == State.GONE, -file.id), default=None)

    @property
    def live_at_path(self) -> FileRow | None:
        """The file that the catalog believes to be at this path. The arrival may be that very file, unchanged."""
        last = self.last_at_path
        return last if last and last.state != State.GONE else None


def _may_split_photo(signature: Signature, same_bytes: FileRow | None, earlier_version: FileRow | None) -> bool:
    """Whether recording a file may show that its photo's files are of several pictures."""
    if earlier_version and not signature.may_have_picture_of(earlier_version.signature):
        return True  # the picture was edited, and a copy of the earlier version may have stayed as it was
    if same_bytes is None:
        return False
    is_picture_first_sampled = same_bytes.picture_sample is None and signature.picture_sample is not None
    has_returned = same_bytes.state == State.GONE  # while it was away, another file may have been taken for it
    return is_picture_first_sampled or has_returned


class Recorder:
    """Writes files' rows, inside one transaction. The end of its `with` block adopts the words in their sidecars."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._next_file = catalog.files.next_id()
        self._next_photo = catalog.files.next_photo_id()
        self._stale_photos: set[int] = set()
        # By file id, its facts, and the words that it had when it was last read.
        self._with_words: dict[int, tuple[Facts, Sequence[Word]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is not None:
            return
        self._catalog.todo.add(Stale.PHOTO, self._stale_photos)
        if self._with_words:
            files = self._catalog.files.by_id(self._with_words)  # only now, since their photos may have been merged
            reads = [SidecarRead(files[id].photo, facts, earlier) for id, (facts, earlier) in self._with_words.items()]
            adopt_words(self._catalog, reads)

    def _merge_or_add_photo(self, arrival: Arrival, known: Iterable[FileRow | None]) -> int:
        """Merge the photos of the `known` files and of the arrival's companions, and return that photo's id.

        If there are no such files, the id is a new one.
        """
        photos = {file.photo for file in known if file}
        name = os.fsdecode(arrival.name)
        for file in arrival.relatives:
            if are_companions(name, arrival.facts, os.fsdecode(file.name), facts_of(file)):
                photos.add(file.photo)
        if (
            arrival.live_at_path and facts_of(arrival.live_at_path).stub
        ):  # the arrival is taken for the file behind the stub
            photos.add(arrival.live_at_path.photo)
        if not photos:
            new_photo = self._next_photo
            self._next_photo += 1
            return new_photo
        kept, *others = sorted(photos)
        for other in others:
            self._catalog.history.hand_over(other, kept)
            self._catalog.files.save([file._replace(photo=kept) for file in self._catalog.files.having(photo=other)])
            self._catalog.todo.add(Stale.PHOTO, [other])
        return kept

    @staticmethod
    def _fingerprint_of(arrival: Arrival, same_bytes: FileRow | None) -> int:
        """The fingerprint of its copy; or else its sample, unless a file with other bytes has that."""
        if same_bytes:
            return same_bytes.fingerprint
        if arrival.signature.digest and arrival.same_sample:
            return fingerprint_by_digest(arrival.signature)
        return arrival.signature.sample

    def _note_words(self, row: FileRow, facts: Facts, before: FileRow | None) -> None:
        """Keep the file's words, and those that it had when it was last read, for `__exit__` to adopt."""
        earlier_words: Sequence[Word] = ()
        if before and (before.directory, before.name) == (row.directory, row.name):
            earlier_words = facts_of(before).words
        if facts.words or earlier_words:
            self._with_words[row.id] = facts, earlier_words

    def save(self, arrival: Arrival, same_bytes: FileRow | None = None, earlier_version: FileRow | None = None) -> None:
        """Record the file as a copy of `same_bytes` and as a new version of `earlier_version`. Either may be None.

        Their photos and those of its companions are merged into one, and a file that it has overwritten is gone.
        """
        catalog = self._catalog
        entry = arrival.job.entry
        signature = arrival.signature
        photo = self._merge_or_add_photo(arrival, [same_bytes, earlier_version])
        fingerprint = self._fingerprint_of(arrival, same_bytes)
        if same_bytes and not signature.digest:
            signature = signature._replace(digest=same_bytes.digest, picture_digest=same_bytes.picture_digest)
        # The row that this content had at this path, now or earlier, is used again.
        reused = next((file for file in arrival.at_its_path if file.fingerprint == fingerprint), None)
        overwritten = arrival.live_at_path if arrival.live_at_path is not reused else None
        if overwritten:
            # Its row is fetched anew, since merging may have changed its photo.
            catalog.set_state([catalog.files[overwritten.id]], State.GONE)
        row = FileRow(
            id=reused.id if reused else self._next_file,
            directory=arrival.job.directory,
            name=arrival.name,
            family=arrival.family,
            version=UNREAD if arrival.facts.retry else entry.version,
            fingerprint=fingerprint,
            photo=photo,
            state=State.OFFLINE if entry.status.in_cloud else State.PRESENT,
            facts=plain_facts(arrival.facts),
            width=same_bytes.width if same_bytes else 0,  # 0 until the thumbnails stage decodes it
            height=same_bytes.height if same_bytes else 0,
            failures=reused.failures if reused else 0,
            reader_version=TIMELINE.version,
            **signature._asdict(),
        )
        if arrival.facts.crashed:
            row = row.after_failure(arrival.facts.problem)
        if not reused:
            self._next_file += 1
        catalog.files.save([row])
        self._stale_photos.add(photo)
        self._note_words(row, arrival.facts, same_bytes or earlier_version)
        if earlier_version or overwritten:
            catalog.statements.log_files_of(photo)  # so that recovery knows the photo by its new content too
        if _may_split_photo(signature, same_bytes, earlier_version):
            catalog.todo.add(Stale.FILES, [photo])

    def save_unreadable(self, arrival: Arrival) -> None:
        """Record a file whose content cannot be had. What we know of it stays until it can be read again."""
        known = arrival.live_at_path
        entry = arrival.job.entry
        if known is None or facts_of(known).stub:
            # A stub's sample is a hash of its path. A file that only the recovery log knows of has NO_DIRECTORY.
            same_path = (
                file for file in arrival.same_sample if file.directory in (arrival.job.directory, NO_DIRECTORY)
            )
            self.save(arrival, next(same_path, None))
            return
        row = known._replace(
            version=UNREAD if arrival.facts.retry else entry.version,
            state=State.OFFLINE if entry.status.in_cloud else State.PRESENT,
            problem=arrival.facts.problem,
            reader_version=TIMELINE.version,
        )
        if arrival.facts.crashed:
            row = row.after_failure(arrival.facts.problem)
        elif not (entry.status.in_cloud or arrival.facts.retry):  # it has been emptied or overwritten
            row = row._replace(size=entry.status.size, mtime_ns=entry.status.mtime_ns)
        self._catalog.files.save([row])
        self._stale_photos.add(known.photo)


def _plainly_the_same(catalog: Catalog, arrival: Arrival) -> FileRow | None:
    """The arrival's row, if it is a known file, in place or moved, with the same sample, name, size and time."""
    signature = arrival.signature
    if arrival.live_at_path:
        return arrival.live_at_path if signature.is_unchanged_from(arrival.live_at_path.signature) else None
    is_sample_ambiguous = len({file.fingerprint for file in arrival.same_sample}) > 1
    if is_sample_ambiguous or has_weak_samples(arrival.job.entry.path):
        return None
    namesakes = (file for file in arrival.same_sample if file.name == arrival.name)
    same_size_and_time = (file for file in namesakes if signature.has_size_and_time_of(file.signature))
    return next((file for file in same_size_and_time if has_left(catalog, file)), None)


def origins_elsewhere(catalog: Catalog, arrival: Arrival, first_new_file: int) -> list[FileRow]:
    """Known files that may have been edited and moved, to become the arrival.

    They are those with the picture that its sidecar was written for, and those with its name and capture time that
    have left their folders.
    """
    if first_new_file == _FIRST_FILE_ID:  # the catalog was empty before this scan
        return []
    facts = arrival.facts
    files = catalog.files
    origins = [] if facts.written_for is None else files.with_picture(facts.written_for, first_new_file)
    if not facts.has_own_time:
        return origins
    for file in files.of_shot(arrival.name, facts.taken.clock, first_new_file):
        versions = [other for other in files.having(photo=file.photo) if other.name == file.name]
        # One that is offline may still be where it was.
        if all(other.state != State.OFFLINE and has_left(catalog, other) for other in versions):
            origins.append(file)
    return origins


def _is_nominated(catalog: Catalog, arrival: Arrival, first_new_file: int) -> bool:
    """Whether anything suggests that the file is a copy or a new version of a known one."""
    return bool(
        arrival.last_at_path
        or arrival.same_sample
        or catalog.files.had_picture(arrival.signature, first_new_file)
        or origins_elsewhere(catalog, arrival, first_new_file)
    )


def record(catalog: Catalog, results: Iterable[JobReading], first_new_file: int) -> list[Job]:
    """Record the files that need no comparing, and return the jobs of the others."""
    set_aside = []
    with Recorder(catalog) as recorder:
        for job, reading in results:
            arrival = Arrival(catalog, job, reading)
            if reading.facts.stub:
                recorder.save_unreadable(arrival)
            elif same := _plainly_the_same(catalog, arrival):
                recorder.save(arrival, same)
            elif _is_nominated(catalog, arrival, first_new_file):
                set_aside.append(job)
            else:
                recorder.save(arrival)
    return set_aside
