"""Keeping the catalog up to date while the window is open.

A QThread drives the indexer, which runs in a process of its own so that nothing it does can stall the window. Since
the indexer may be killed at any moment, pausing and closing simply end that process.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from photoorg.gui.services.session import Session
from photoorg.gui.services.tasks import message_of
from photoorg.gui.services.watching import FolderWatch
from photoorg.library import folders, indexer
from photoorg.library.corrections.journal import Outcome
from photoorg.library.indexer import Phase, Progress, Request, Summary
from photoorg.library.library import Library
from photoorg.workers import Worker, WorkerDiedError

_RESCAN_MS = 5 * 60 * 1000  # watched folders are scanned this often, for drives that come back or report nothing


class IndexThread(QThread):
    """One run of the indexer. If it was stopped, it ends with neither a summary nor a failure."""

    progressed = Signal(object)

    def __init__(self, library: Library, request: Request, on_screen: Sequence[int], parent: QObject) -> None:
        super().__init__(parent)
        self.request = request
        self.on_screen = on_screen
        self.summary: Summary | None = None
        self.failure: str | None = None
        self._home = library.home
        self._stand_ins = library.models.stand_ins
        self._worker = Worker()

    def _report(self, progress: Progress) -> Sequence[int]:
        """Pass the indexer's progress on, and answer it with the photos that it should do first."""
        self.progressed.emit(progress)
        return self.on_screen

    def run(self) -> None:
        with closing(self._worker):
            try:
                self.summary = self._worker.call(
                    indexer.index_at, self._home, self._stand_ins, self.request, report=self._report
                )
            except WorkerDiedError:
                if not self.isInterruptionRequested():
                    self.failure = self.tr("Indexing was ended, perhaps for lack of memory.")
            except Exception as error:
                self.failure = message_of(error)

    def stop(self) -> None:
        self.requestInterruption()
        self._worker.stop()


class Indexing(QObject):
    """Starts and stops the indexer's runs. There is one at a time, and at most one more is planned."""

    changed = Signal()  # `progress`, `is_paused` or `is_running` may have changed
    running_changed = Signal()
    finished = Signal(object)  # its summary
    failed = Signal(str)
    card_checked = Signal(str)  # a warning if a folder that was just added is on a memory card, and otherwise empty

    def __init__(self, library: Library, session: Session) -> None:
        super().__init__(session)
        self._library = library
        self._session = session
        self.progress: Progress | None = None
        self.is_paused = False
        self._was_running = False
        self._thread: IndexThread | None = None
        self._next_scan: set[str] | None = None  # folders for the planned run to scan; None if no run is planned
        self._has_late_work = False  # a run for the late stages follows when no other is planned
        self._on_screen: Sequence[int] = ()
        self._watch = FolderWatch(library, self)
        self._watch.changed.connect(self.request_run)
        self._rescan = QTimer(self, interval=_RESCAN_MS)
        self._rescan.timeout.connect(self._scan_if_idle)
        self._rescan.start()
        session.corrected.connect(self._after_correction)

    @property
    def is_running(self) -> bool:
        """Whether a run is under way or planned, even if it is paused."""
        return self._thread is not None or self._next_scan is not None or self._has_late_work

    @property
    def _is_in_late_run(self) -> bool:
        """Whether the run under way is the one that takes up the late stages, which others leave."""
        return self._thread is not None and not self._thread.request.leaves_late_stages

    @property
    def _is_scanning(self) -> bool:
        return self.progress is None or self.progress.step.phase is Phase.READING

    @property
    def _is_in_the_way(self) -> bool:
        """Whether the run under way should stop for the planned one. What follows a scan may take hours."""
        if self._is_in_late_run:
            return self._next_scan is not None
        return bool(self._next_scan) and not self._is_scanning

    def prioritize(self, on_screen: Sequence[int]) -> None:
        """Have the indexer do these photos first."""
        self._on_screen = on_screen
        if self._thread:
            self._thread.on_screen = on_screen

    def add(self, paths: Sequence[Path]) -> None:
        """Add these folders to the library, and index them. That ends any pause."""
        self._add_and_index(lambda: paths)

    def add_dropped(self, paths: Sequence[Path]) -> None:
        """Add the folders that were dropped on the window, or that hold the files that were."""
        self._add_and_index(lambda: dict.fromkeys(path.parent if path.is_file() else path for path in paths))

    def _add_and_index(self, find_folders: Callable[[], Iterable[Path]]) -> None:
        """`find_folders` is called in a worker, since it may have to look at the disk."""

        def start(added: folders.Added) -> None:
            for complaint in added.complaints:
                self._session.failed.emit(complaint)
            self.is_paused = False
            self.request_run(added.paths)
            self.update_watch()
            self._session.slow_reads.run(lambda _: folders.card_warning(added.paths), self.card_checked.emit)

        self._session.write(lambda library: folders.add_folders(library.catalog, find_folders()), start)

    def scan_all(self) -> None:
        """Look for changes in every folder."""
        self._session.quick_reads.run(lambda library: set(folders.folders(library.catalog).roots), self._scan_roots)
        self.update_watch()

    def _scan_roots(self, roots: set[str]) -> None:
        if self._thread and self.progress is None:  # a run has only just begun, so its own folders need no second scan
            roots -= set(self._thread.request.scan)
        if roots:
            self.request_run(roots)

    def _scan_if_idle(self) -> None:
        # A scan stops a late run, so that must have stored something first, or a long clip would never be done.
        can_be_stopped = self._is_in_late_run and self.progress is not None and self.progress.done > 0
        if self._session.preferences.watch_folders and (can_be_stopped or not self.is_running):
            self.scan_all()

    def update_watch(self) -> None:
        """Watch the folders that the library has now for changes, unless the user has turned that off."""
        self._watch.update(is_wanted=self._session.preferences.watch_folders)

    def request_run(self, scan: Iterable[str] = ()) -> None:
        """Have the indexer run as soon as it may. It scans these folders, then does whatever else is stale."""
        self._plan_run(scan)
        self._proceed()

    def _plan_run(self, scan: Iterable[str] = ()) -> None:
        if self._next_scan is None:
            self._next_scan = set()
        self._next_scan.update(scan)

    def _proceed(self) -> None:
        """Start the run that is planned, if it may start, and signal how things stand."""
        if self._thread is None:
            if self.is_running and not self.is_paused:
                self._start()
        elif self._is_in_the_way:
            self._thread.stop()
        self.changed.emit()
        if self._was_running != self.is_running:
            self._was_running = self.is_running
            self.running_changed.emit()

    def _start(self) -> None:
        """Start the planned run or, if there is none, the one for the late stages."""
        request = Request(
            sorted(self._next_scan or ()),
            download_model=self._session.preferences.download_model,
            watched=True,  # somebody is looking at the results; it has nothing to do with watching folders
            leaves_late_stages=self._next_scan is not None,
        )
        self._has_late_work = False
        self._thread = IndexThread(self._library, request, self._on_screen, self)
        self._next_scan = None
        self._thread.progressed.connect(self._on_progress)
        self._thread.finished.connect(self._on_run_ended)
        self._thread.start()

    def _on_progress(self, progress: Progress) -> None:
        self.progress = progress
        self._proceed()

    def _on_run_ended(self) -> None:
        thread = self._thread
        if thread is None:  # `close` has dealt with it
            return
        self._thread = None
        thread.wait()
        thread.deleteLater()
        was_scanning = self._is_scanning
        if not self.is_paused:  # a paused run's progress stays on show
            self.progress = None
        if thread.failure is not None:
            self.failed.emit(thread.failure)
        elif thread.summary is not None:
            self._has_late_work = thread.summary.has_left_work
            self.finished.emit(thread.summary)
            self.update_watch()  # a folder may have been found at a new path
        elif was_scanning:  # it was stopped before its scan was done, so the next run scans those folders again
            self._plan_run(thread.request.scan)
        else:  # it was stopped after its scan, so the next run only does what is left
            self._plan_run()
        self._proceed()

    def _stop_run(self) -> None:
        """Stop the indexer. What it had left to do is planned for the next run."""
        if self._thread:
            self._thread.stop()

    def set_paused(self, is_paused: bool) -> None:
        self.is_paused = is_paused
        if is_paused:
            self._stop_run()
        self._proceed()

    def set_download_model(self, is_wanted: bool) -> None:
        """Save the preference and restart the indexer, since a run is told only at its start whether to download."""
        self._session.set_preferences(download_model=is_wanted)
        self._stop_run()
        self.request_run()

    def set_reading_text(self, is_wanted: bool) -> None:
        """Switch the reading of text in photos on or off."""
        self._stop_run()
        self._session.write(
            lambda library: indexer.set_reading_text(library.catalog, is_wanted), lambda _: self.request_run()
        )

    def _after_correction(self, outcome: Outcome) -> None:
        def run_if(has_work: bool) -> None:
            if has_work:
                self.request_run()

        if outcome.rescan:
            self._stop_run()  # it may be in a folder that is no longer the library's
            self.scan_all()
        self._session.quick_reads.run(lambda library: indexer.has_work(library.catalog), run_if)

    def close(self) -> None:
        thread = self._thread
        self._thread = None
        self._next_scan = None
        self._has_late_work = False
        self.is_paused = True
        self._rescan.stop()
        if thread:
            thread.stop()
            thread.wait()
        self._watch.close()
