"""Indexing a library, which one program does at a time."""

import os
from contextlib import closing

from filelock import BaseFileLock, FileLock, Timeout

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.home import Home
from photoorg.indexing.indexer import Indexer, Request, Summary
from photoorg.indexing.progress import WAITING, Phase, Progress, Report, Reporter
from photoorg.indexing.stages.stage import StageContext
from photoorg.indexing.stages.table import STAGES, TIMELINE
from photoorg.library.library import Library, StandIns
from photoorg.workers import Pool

__all__ = [
    "STAGES",
    "TIMELINE",
    "WAITING",
    "Phase",
    "Progress",
    "Request",
    "Summary",
    "catch_up",
    "has_work",
    "index",
    "index_at",
    "set_reading_text",
]


def _indexing_lock(home: Home) -> BaseFileLock:
    return FileLock(home.data / "indexing.lock", mode=0o600)


def index(library: Library, request: Request, report: Report = lambda progress: None) -> Summary:
    """Bring the catalog up to date, after waiting for any other program that is indexing it."""
    lock = _indexing_lock(library.home)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            report(Progress(WAITING))
            lock.acquire()
        with closing(Pool()) as pool:
            context = StageContext(
                library.catalog,
                library.home,
                library.vectors,
                library.moment_vectors,
                library.models,
                pool,
                is_scan=bool(request.scan),
            )
            indexer = Indexer(request, context, library.new_refresh(), library.gazetteers, Reporter(report))
            with closing(indexer):
                return indexer.run()
    except OSError as error:
        where = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        message = f"Indexing stopped: {error.strerror}{where}. Nothing was lost; it goes on next time."
        raise PhotoorgError(message) from error
    finally:
        lock.release()


def index_at(home: Home, stand_ins: StandIns, request: Request, report: Report) -> Summary:
    """Open the library and index it, as a worker process has to."""
    with Library(home, stand_ins) as library:
        return index(library, request, report)


def catch_up(library: Library) -> str:
    """Finish what corrections left to do, such as their lessons, and return a line on what changed.

    The daily backup is made too, if it is due. If another program is indexing, it is all left to that, and the line
    is empty.
    """
    refresh = library.new_refresh()
    refresh.notice_gazetteers()
    try:
        with _indexing_lock(library.home).acquire(blocking=False):
            refresh.everything()
            library.catalog.db.back_up()
    except Timeout:
        return ""
    return refresh.tally.describe()


def has_work(catalog: Catalog) -> bool:
    """Whether corrections have left anything for the indexer to do."""
    return not catalog.todo.is_empty()


def set_reading_text(catalog: Catalog, is_wanted: bool) -> None:
    """Switch the text stage on, or switch it off and delete what it has read."""
    with catalog.db.writing(durable=True):
        catalog.statements.put([fields.NO_TEXT.of(fields.LIBRARY_ID, not is_wanted)])
        if not is_wanted:
            catalog.texts.delete_all()
