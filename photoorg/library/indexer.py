"""Bringing the catalog up to date. Each stage does what is missing or stale, so it can be stopped at any moment."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import accumulate, chain

import numpy as np
from filelock import BaseFileLock, FileLock, Timeout

from photoorg.arrays import Mask
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, Flag
from photoorg.catalog.stale import Stale
from photoorg.clock import day_of
from photoorg.errors import PhotoorgError
from photoorg.home import Home
from photoorg.indexing import jobs, mending, pictures
from photoorg.indexing.comparing import Comparison, Result, Results, digest_files
from photoorg.indexing.identify import record
from photoorg.indexing.relocation import follow_moved_folders
from photoorg.indexing.roots import drop_strays, exclusion_test
from photoorg.indexing.scan import Scan
from photoorg.inference.refresh import Refresh
from photoorg.library.corrections.journal import describe_tally
from photoorg.library.folders import folders
from photoorg.library.library import Library
from photoorg.media.drives import Drives
from photoorg.media.signature import UNCOMPRESSED
from photoorg.places.towns import has_towns
from photoorg.vision.encoders import ImageEncoder
from photoorg.workers import Pool, run_apart

_READ_BATCH = 100
_REPORT_SECONDS = 0.1
_LARGE = 1000  # photos to embed, beyond which a few of each event go first


class Stage(StrEnum):
    WAITING = "waiting"  # for another program that is indexing
    READING = "reading"
    COMPARING = "comparing"  # files that may be copies, byte for byte
    TOWNS = "towns"
    GROUPING = "grouping"
    THUMBNAILS = "thumbnails"
    MODEL = "model"  # counted in bytes
    LABELS = "labels"


class Until(StrEnum):
    TIMELINE = "timeline"
    THUMBNAILS = "thumbnails"
    LABELS = "labels"


@dataclass(frozen=True)
class Progress:
    stage: Stage
    done: int = 0
    total: int = 0  # 0 when it is not known


@dataclass(frozen=True)
class Request:
    scan: Sequence[str] = ()  # folders to look through; with none, only what the catalog knows to be stale is done
    until: Until = Until.LABELS
    download_model: bool = True
    watched: bool = False  # somebody is looking: show partial results early, at some cost in total time


@dataclass(frozen=True)
class Summary:
    read: int = 0
    model_problem: str = ""
    learned: str = ""  # what the lessons from corrections changed


Report = Callable[[Progress], Sequence[int] | None]  # answers with the photos on screen


class _Every:
    """Says when it is time for a chore, so that chores never take more than a share of the time."""

    def __init__(self, seconds: float, chore: Callable[[], None]) -> None:
        self._seconds, self._chore, self._next = seconds, chore, time.monotonic() + seconds

    def __call__(self) -> None:
        if (started := time.monotonic()) >= self._next:
            self._chore()
            self._next = time.monotonic() + max(self._seconds, 3 * (time.monotonic() - started))


def _notice_gazetteers(library: Library) -> None:
    catalog, version = library.catalog, library.gazetteer_version()
    if catalog.recall("gazetteer") != version:
        with catalog.db.writing():
            catalog.todo.add(Stale.DAY, set(map(day_of, catalog.photos.located_clocks())))
            catalog.remember("gazetteer", version)


class _Run:
    def __init__(self, library: Library, request: Request, report: Report, pool: Pool) -> None:
        self._library = library
        self._catalog = library.catalog
        self._request = request
        self._report = report
        self._pool = pool
        self._refresh = Refresh(library)
        self._wanted: Sequence[int] = ()
        self._reported, self._stage = 0.0, Stage.WAITING

    def _tell(self, stage: Stage, done: int = 0, total: int = 0) -> None:
        if stage != self._stage or done == total > 0 or time.monotonic() > self._reported + _REPORT_SECONDS:
            wanted = self._report(Progress(stage, done, total)) or ()
            self._wanted = self._wanted if wanted == self._wanted else wanted
            self._reported, self._stage = time.monotonic(), stage

    def _need_towns(self) -> None:
        """Before any transaction needs them, since preparing them would hold it open for seconds."""
        if not has_towns(self._library.home.shared) and self._catalog.photos.any_located():
            self._tell(Stage.TOWNS)
            self._library.gazetteer()

    def _settle(self) -> None:
        self._refresh.photos()
        self._need_towns()
        self._refresh.everything(lambda: self._tell(Stage.GROUPING))

    def _show_early(self) -> None:
        """While files are still being read: the timeline so far, and the thumbnails on screen."""
        self._refresh.photos()
        self._need_towns()
        self._refresh.everything()
        self._thumbnails_on_screen()

    def _thumbnails_on_screen(self) -> None:
        snapshot = self._catalog.snapshot()
        fit, prints = pictures.can_be_decoded(snapshot), snapshot.photos.fingerprint
        ids = [id for id in self._wanted if id < len(fit) and fit[id]]
        missing = [id for id in ids if not os.path.exists(self._library.home.thumbnail(int(prints[id])))]
        sum(pictures.make_thumbnails(self._library, self._pool, pictures.Queue(np.array(missing, int), tuple, fit)))

    def _still_wanted(self, results: Sequence[Result]) -> Results:
        """Those of the files whose folders the user has not taken out of the library since the scan found them."""
        holds = cache(folders(self._library.catalog).holds)
        return [(job, reading) for job, reading in results if holds(os.path.dirname(job.entry.path))]

    def read(self) -> int:
        """Bring the files' rows up to date, and return how many files were read."""
        drives = Drives()
        roots = follow_moved_folders(self._library, self._request.scan, drives)
        drop_strays(self._library.catalog)
        home, known = self._library.home, folders(self._library.catalog)
        ours = {str(home.data), str(home.thumbnails), str(home.shared)}
        is_left_out = exclusion_test(self._catalog, known)
        scan = Scan(self._catalog, lambda path: path in ours or is_left_out(path), drives)
        found = chain.from_iterable(scan.jobs(root) for root in roots if known.holds(root))
        first_new_file = self._catalog.files.next_id()
        set_aside = []
        done, show_early = 0, _Every(0.5, self._show_early)
        for batch in self._pool.map(jobs.read, found, _READ_BATCH, ahead=8):
            with self._catalog.db.writing():
                set_aside += record(self._catalog, self._still_wanted(jobs.readings(batch)), first_new_file)
            self._tell(Stage.READING, done := done + len(batch), scan.found)
            if self._request.watched:
                show_early()
            elif done % (5 * _READ_BATCH) == 0:
                self._refresh.photos()  # while the workers read on
        comparison = Comparison(self._catalog, home, self._pool, first_new_file, self._still_wanted)
        self._compare(comparison.find_copies(set_aside), len(set_aside))
        scan.mark_missing()
        comparison.finish()
        scan.finish()
        return done

    def _compare(self, counts: Iterable[int], total: int) -> None:
        """Follow work that reads files whole. Somebody who is looking does not wait for it to see the timeline."""
        show_early = _Every(0.5, self._show_early)
        for done in accumulate(counts):
            self._tell(Stage.COMPARING, done, total)
            if self._request.watched:
                show_early()

    def _digest(self, files: list[FileRow]) -> None:
        batches = digest_files(self._catalog, self._library.home, self._pool, files)
        self._compare((len(batch) for batch in batches), len(files))

    def _follow(self, stage: Stage, counts: Iterator[int], done: int, total: int) -> None:
        self._tell(stage, done, total)
        refresh = _Every(1 if self._request.watched else 20, self._refresh.everything)
        for count in counts:
            self._tell(stage, done := done + count, total)
            refresh()
        self._refresh.everything()

    def thumbnails(self, among: Mask | None = None) -> None:
        tried = np.zeros(0, np.int64)
        while True:  # when a file cannot be decoded, its companion takes its place and has its turn
            snapshot = self._catalog.snapshot()
            missing = pictures.can_be_decoded(snapshot) & ~pictures.has_thumbnail(self._library, snapshot)
            missing &= ~np.isin(snapshot.photos.fingerprint, tried)
            total = int(missing.sum())
            chosen = missing if among is None else missing & among
            if not chosen.any():
                return
            tried = np.append(tried, snapshot.photos.fingerprint[chosen])
            queue = pictures.Queue(pictures.in_time_order(snapshot, chosen), lambda: self._wanted, missing)
            self._follow(Stage.THUMBNAILS, pictures.make_thumbnails(self._library, self._pool, queue), 0, total)

    def _to_embed(self) -> Mask:
        snapshot = self._catalog.snapshot()
        return np.asarray(snapshot.listed & ~snapshot.embedded & (snapshot.photos.flags & Flag.NO_PIXELS == 0))

    def _embed(self, among: Mask | None = None) -> str:
        """Says what is wrong with the model, if anything is."""
        if (problem := self._get_model()) or not self._library.model.ready:
            return problem
        missing, snapshot = self._to_embed(), self._catalog.snapshot()
        total = int(missing.sum())
        missing &= pictures.has_thumbnail(self._library, snapshot) if total else False
        if (chosen := missing if among is None else missing & among).any():
            try:
                encoder = ImageEncoder(self._library.model)
            except PhotoorgError as error:
                return str(error)
            queue = pictures.Queue(pictures.in_time_order(snapshot, chosen), lambda: self._wanted, missing)
            counts = pictures.embed(self._library, encoder, queue, snapshot.photos.fingerprint)
            self._follow(Stage.LABELS, counts, 0, total)
        return ""

    def _get_model(self) -> str:
        """Says what went wrong, if anything did."""
        on_screen = _Every(0.5, self._thumbnails_on_screen)

        def progress(done: int, total: int) -> None:
            self._tell(Stage.MODEL, done, total)
            on_screen()

        if not self._library.model.ready and self._request.download_model:
            self._tell(Stage.MODEL)
            try:
                run_apart(jobs.prepare_model, self._library.model, report=progress)
            except PhotoorgError as error:
                return str(error)
        return ""

    def labels(self) -> str:
        """Thumbnails, then embeddings. Says what is wrong with the model, if anything is."""
        problem, count = "", int(self._to_embed().sum())
        if count > _LARGE:
            few = pictures.few_of_each_event(self._catalog.snapshot())
            self.thumbnails(few)
            problem = self._embed(few)
        self.thumbnails()
        self._pool.rest()
        if not problem and (count or self._catalog.snapshot().embedded.any()):  # search needs the model too
            problem = self._embed()
        if count and (self._catalog.tags.users() or self._catalog.statements.every(fields.LABEL)):
            with self._catalog.db.writing():  # the examples may only now have been seen, and the library has changed
                self._catalog.todo.add(Stale.LESSONS)
            self._refresh.everything()
        return problem

    def _pictures(self) -> str:
        """The stages after the timeline. Says what is wrong with the model, if anything is."""
        home, is_scan = self._library.home, bool(self._request.scan)
        if is_scan:
            mending.discard_damaged_thumbnails(home)
        problem = ""
        if self._request.until == Until.LABELS:
            mending.forget_damaged_vectors(self._catalog, self._library.vectors)
            problem = self.labels()
        else:
            self.thumbnails()
        if is_scan:
            mending.note_thumbnails_sound(home)
            # Thumbnails bring digests with them, but a companion has no thumbnail, and an older one brought none.
            self._digest(self._catalog.files.undigested(UNCOMPRESSED))
            self._refresh.everything()
        return problem

    def run(self) -> Summary:
        read = 0
        if self._request.scan:
            mending.retry_failures(self._catalog)
            read = self.read()
            self._digest(self._catalog.files.supposed_copies())
        _notice_gazetteers(self._library)
        self._settle()
        learned = describe_tally(self._refresh.learned)
        problem = "" if self._request.until == Until.TIMELINE else self._pictures()
        self._catalog.db.back_up()
        return Summary(read, problem, learned)


def _indexing_lock(library: Library) -> BaseFileLock:
    return FileLock(library.home.data / "indexing.lock", mode=0o600)


def index(library: Library, request: Request, report: Report = lambda progress: None) -> Summary:
    """One program indexes a library at a time; another waits its turn."""
    lock = _indexing_lock(library)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            report(Progress(Stage.WAITING))
            lock.acquire()
        with closing(Pool()) as pool:
            return _Run(library, request, report, pool).run()
    except OSError as error:
        where = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        raise PhotoorgError(
            f"Indexing stopped: {error.strerror}{where}. Nothing was lost; it goes on next time."
        ) from error
    finally:
        lock.release()


def index_at(home: Home, request: Request, report: Report) -> Summary:
    """For a worker process."""
    with Library(home) as library:
        return index(library, request, report)


def catch_up(library: Library) -> str:
    """Finish what corrections left to do, such as their lessons, unless an indexer is at it. Says what changed."""
    refresh = Refresh(library)
    _notice_gazetteers(library)
    try:
        with _indexing_lock(library).acquire(blocking=False):
            refresh.everything()
            library.catalog.db.back_up()
    except Timeout:
        return ""
    return describe_tally(refresh.tally)


def has_work(catalog: Catalog) -> bool:
    return not catalog.todo.is_empty()
