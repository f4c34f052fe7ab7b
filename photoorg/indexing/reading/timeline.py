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
from photoorg.indexing.reading.comparing import Comparison, digest_files
from photoorg.indexing.reading.identify import record
from photoorg.indexing.reading.jobs import JobReading
from photoorg.indexing.reading.relocation import follow_moved_folders
from photoorg.indexing.reading.scan import Scan
from photoorg.indexing.roots import Exclusions, drop_folders_outside, folders
from photoorg.indexing.stages.table import TIMELINE
from photoorg.media.drives import Drives
from photoorg.media.signature import UNCOMPRESSED
from photoorg.workers import Pool

_BATCH = 100  # files that a worker reads at a time, and that are recorded in one transaction
_BATCHES_AHEAD = 8  # how many batches for each worker may be read before they are recorded
_MARKED_PER_TRANSACTION = 2000  # files that are marked to be read again

_log = logging.getLogger(__name__)


class FileReading:
    """The timeline stage during one run. It calls `after_batch` after each batch of files, while the workers go on."""

    def __init__(
        self, catalog: Catalog, home: Home, pool: Pool, reporter: Reporter, after_batch: Callable[[], None]
    ) -> None:
        self._catalog = catalog
        self._home = home
        self._pool = pool
        self._reporter = reporter
        self._after_batch = after_batch

    def _mark_for_reading_again(self) -> None:
        """Mark the files that an older reader read, and those whose wait after a crash or a timeout is over."""
        files = self._catalog.files
        now = time.time()
        # Each query is made twice: to see whether a transaction is needed, and inside it for rows that are not stale.
        if files.due_for_retry(now):
            with self._catalog.db.writing():
                self._catalog.read_again([file._replace(retry_at=0) for file in files.due_for_retry(now)])
        while files.read_by_older(TIMELINE.version, limit=1):
            with self._catalog.db.writing():
                self._catalog.read_again(files.read_by_older(TIMELINE.version, limit=_MARKED_PER_TRANSACTION))

    def _still_wanted(self, results: Sequence[JobReading]) -> list[JobReading]:
        """The results, less those in folders that the user has taken out of the library since the scan found them."""
        holds = cache(folders(self._catalog).holds)
        return [(job, reading) for job, reading in results if holds(os.path.dirname(job.entry.path))]

    def _compare_with_progress(self, counts: Iterable[int], total: int) -> None:
        """Run a lazy job to its end, and report its progress. It yields the number of files in each batch."""
        for done in accumulate(counts):
            self._reporter.tell(COMPARING, done, total)
            self._after_batch()

    def _digest(self, files: list[FileRow]) -> None:
        batches = digest_files(self._catalog, self._home, self._pool, files)
        self._compare_with_progress((len(batch) for batch in batches), len(files))

    def read(self, scanned: Sequence[str]) -> int:
        """Bring the rows of the files in these folders up to date, and return how many files were read."""
        catalog = self._catalog
        started = time.monotonic()
        self._mark_for_reading_again()
        drives = Drives()
        roots = follow_moved_folders(catalog, self._home, scanned, drives)
        drop_folders_outside(catalog)
        library_folders = folders(catalog)
        own_folders = {str(self._home.data), str(self._home.thumbnails), str(self._home.shared)}
        exclusions = Exclusions(catalog, library_folders)
        scan = Scan(catalog, lambda path: path in own_folders or exclusions.is_left_out(path), drives)
        to_read = chain.from_iterable(scan.jobs(root) for root in roots if library_folders.holds(root))

        first_new_file = catalog.files.next_id()
        set_aside = []  # the files that may be copies or new versions of known ones
        done = 0
        for batch in self._pool.map(jobs.read, to_read, _BATCH, ahead=_BATCHES_AHEAD):
            with catalog.db.writing():
                set_aside += record(catalog, self._still_wanted(jobs.readings(batch)), first_new_file)
            done += len(batch)
            self._reporter.tell(TIMELINE.step, done, scan.found)
            self._after_batch()

        comparison = Comparison(catalog, self._home, self._pool, first_new_file, self._still_wanted)
        self._compare_with_progress(comparison.find_copies(set_aside), len(set_aside))
        scan.mark_missing()
        comparison.finish()
        scan.finish()
        self._digest(catalog.files.supposed_copies())
        seconds = time.monotonic() - started
        _log.info("Stage %s: %d files read, %d compared, in %.1f s", TIMELINE.name, done, len(set_aside), seconds)
        return done

    def digest_uncompressed(self) -> None:
        """Get the digests of uncompressed files, which samples tell apart poorly, unless making a thumbnail did."""
        self._digest(self._catalog.files.undigested(UNCOMPRESSED))
