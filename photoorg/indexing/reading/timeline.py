"""The timeline stage from end to end: bringing the files' rows up to date with the folders."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, chain

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow
from photoorg.home import Home
from photoorg.indexing.progress import COMPARING, Reporter
from photoorg.indexing.reading import jobs
from photoorg.indexing.reading.comparing import Comparison, Result, Results, digest_files
from photoorg.indexing.reading.identify import record
from photoorg.indexing.reading.relocation import follow_moved_folders
from photoorg.indexing.reading.scan import Scan
from photoorg.indexing.roots import Exclusions, drop_folders_outside, folders
from photoorg.indexing.stages.table import TIMELINE
from photoorg.media.drives import Drives
from photoorg.media.signature import UNCOMPRESSED
from photoorg.workers import Pool

_BATCH = 100
_BATCHES_AHEAD = 8  # for each worker

_log = logging.getLogger(__name__)


class FileReading:
    """`meanwhile` is called after each batch of files, while the workers read on."""

    def __init__(
        self, catalog: Catalog, home: Home, pool: Pool, reporter: Reporter, meanwhile: Callable[[], None]
    ) -> None:
        self._catalog = catalog
        self._home = home
        self._pool = pool
        self._reporter = reporter
        self._meanwhile = meanwhile

    def _mark_for_reading_again(self) -> None:
        """Mark the files that an older reader read, and those whose wait after a crash or a timeout is over."""
        files = self._catalog.files
        now = time.time()
        if files.due_for_retry(now):
            with self._catalog.db.writing():
                self._catalog.read_again([file._replace(retry_at=0) for file in files.due_for_retry(now)])
        while files.read_by_older(TIMELINE.version, limit=1):
            with self._catalog.db.writing():
                self._catalog.read_again(files.read_by_older(TIMELINE.version, limit=20 * _BATCH))

    def _still_wanted(self, results: Sequence[Result]) -> Results:
        """Those of the files whose folders the user has not taken out of the library since the scan found them."""
        holds = cache(folders(self._catalog).holds)
        return [(job, reading) for job, reading in results if holds(os.path.dirname(job.entry.path))]

    def _follow_comparing(self, counts: Iterable[int], total: int) -> None:
        for done in accumulate(counts):
            self._reporter.tell(COMPARING, done, total)
            self._meanwhile()

    def _digest(self, files: list[FileRow]) -> None:
        batches = digest_files(self._catalog, self._home, self._pool, files)
        self._follow_comparing((len(batch) for batch in batches), len(files))

    def read(self, scanned: Sequence[str]) -> int:
        """Bring the rows of the files in these folders up to date, and return how many files were read."""
        catalog = self._catalog
        started = time.monotonic()
        self._mark_for_reading_again()
        drives = Drives()
        roots = follow_moved_folders(catalog, self._home, scanned, drives)
        drop_folders_outside(catalog)
        known = folders(catalog)
        ours = {str(self._home.data), str(self._home.thumbnails), str(self._home.shared)}
        exclusions = Exclusions(catalog, known)
        scan = Scan(catalog, lambda path: path in ours or exclusions.is_left_out(path), drives)
        found = chain.from_iterable(scan.jobs(root) for root in roots if known.holds(root))

        first_new_file = catalog.files.next_id()
        set_aside = []
        done = 0
        for batch in self._pool.map(jobs.read, found, _BATCH, ahead=_BATCHES_AHEAD):
            with catalog.db.writing():
                set_aside += record(catalog, self._still_wanted(jobs.readings(batch)), first_new_file)
            done += len(batch)
            self._reporter.tell(TIMELINE.step, done, scan.found)
            self._meanwhile()

        comparison = Comparison(catalog, self._home, self._pool, first_new_file, self._still_wanted)
        self._follow_comparing(comparison.find_copies(set_aside), len(set_aside))
        scan.mark_missing()
        comparison.finish()
        scan.finish()
        self._digest(catalog.files.supposed_copies())
        seconds = time.monotonic() - started
        _log.info("Stage %s: %d files read, %d compared, in %.1f s", TIMELINE.name, done, len(set_aside), seconds)
        return done

    def digest_uncompressed(self) -> None:
        """Read whole the files that samples tell apart poorly, where making a thumbnail has not done that."""
        self._digest(self._catalog.files.undigested(UNCOMPRESSED))
