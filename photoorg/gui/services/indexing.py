"""Keeping the catalog up to date while the window is open.

A QThread drives the indexer, which runs in a process of its own so that nothing it does can stall the window. Since
it may be stopped at any moment, pausing and closing simply end that process.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from photoorg.gui.services.session import Session
from photoorg.gui.services.tasks import Lane, message_of
from photoorg.library import folders, indexer
from photoorg.library.corrections.journal import Outcome
from photoorg.library.indexer import Phase, Progress, Request, Summary
from photoorg.library.library import Library
from photoorg.library.watching import Watcher
from photoorg.workers import Worker, WorkerDiedError

_SETTLE_MS = 1200  # after a change in a folder, for the copying to go on
_RESCAN_MS = 5 * 60 * 1000  # for drives that come back, and those that report no changes


class IndexThread(QThread):
    progressed = Signal(object)

    def __init__(self, library: Library, request: Request, wanted: Sequence[int], parent: QObject) -> None:
        super().__init__(parent)
        self.request, self.wanted = request, wanted
        self.result: Summary | str | None = None  # a message if it failed, and None if it was stopped
        self._library = library
        self._worker = Worker()

    def _report(self, progress: Progress) -> Sequence[int]:
        self.progressed.emit(progress)
        return self.wanted

    def run(self) -> None:
        with closing(self._worker):
            try:
                self.result = self._worker.call(
                    indexer.index_at,
                    self._library.home,
                    self._library.models.stand_ins,
                    self.request,
                    report=self._report,
                )
            except WorkerDiedError:
                self.result = (
                    None
                    if self.isInterruptionRequested()
                    else self.tr("Indexing was ended, perhaps for lack of memory.")
                )
            except Exception as error:
                self.result = message_of(error)

    def stop(self) -> None:
        self.requestInterruption()
        self._worker.stop()


class Indexing(QObject):
    changed = Signal()
    running_changed = Signal()
    finished = Signal(object)  # its summary
    failed = Signal(str)
    warned = Signal(str)  # of a folder that was just added; empty if there is nothing to say
    _folder_changed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._library = session, session.library
        self.progress: Progress | None = None
        self.is_paused = self._was_running = False
        self._thread: IndexThread | None = None
        self._waiting: set[str] | None = None  # folders for the next run to scan, if there is to be one
        self._wanted: Sequence[int] = ()
        self._watcher: Watcher | None = None
        self._watched: list[str] = []
        self._watching, self._changed_folders = Lane(self), set[str]()
        self._settle = QTimer(self, interval=_SETTLE_MS, singleShot=True)
        self._rescan = QTimer(self, interval=_RESCAN_MS)
        self._settle.timeout.connect(self._scan_changed)
        self._rescan.timeout.connect(self._scan_if_idle)
        self._rescan.start()
        self._folder_changed.connect(self._note_change, Qt.ConnectionType.QueuedConnection)
        session.corrected.connect(self._after_correction)

    @property
    def is_running(self) -> bool:
        return self._thread is not None or self._waiting is not None

    def want(self, photos: Sequence[int]) -> None:
        """These are on screen, and go first."""
        self._wanted = photos
        if self._thread:
            self._thread.wanted = photos

    def add(self, paths: Iterable[Path]) -> None:
        def start(added: folders.Added) -> None:
            for complaint in added.complaints:
                self._session.failed.emit(complaint)
            self.is_paused = False
            self.request(added.paths)
            self.watch()
            self._session.chores.run(lambda: folders.card_warning(added.paths), self.warned.emit)

        self._session.write(lambda: folders.add_folders(self._library.catalog, paths), start)

    def scan_all(self) -> None:
        roots = set(folders.folders(self._library.catalog).roots)
        if roots := roots - set(self._thread.request.scan if self._thread and self.progress is None else ()):
            self.request(roots)
        self.watch()

    def _scan_if_idle(self) -> None:
        if self._session.preferences.watch_folders and not self.is_running:
            self.scan_all()

    def request(self, scan: Iterable[str] = ()) -> None:
        self._waiting = (self._waiting or set()) | set(scan)
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting is not None and not self.is_paused:
            if self._thread is None:
                self._start(sorted(self._waiting))
            elif self._waiting and self.progress and self.progress.step.phase is Phase.PHOTOS:
                self._thread.stop()  # new photos should not wait hours for their turn
        self.changed.emit()
        if self._was_running != self.is_running:
            self._was_running = self.is_running
            self.running_changed.emit()

    def _start(self, scan: list[str]) -> None:
        request = Request(scan, download_model=self._session.preferences.download_model, watched=True)
        self._thread = IndexThread(self._library, request, self._wanted, self)
        self._waiting = None
        self._thread.progressed.connect(self._advance)
        self._thread.finished.connect(self._end)
        self._thread.start()

    def _advance(self, progress: Progress) -> None:
        self.progress = progress
        self._go_on()

    def _end(self) -> None:
        thread, self._thread = self._thread, None
        if thread is None:
            return
        thread.wait()
        thread.deleteLater()
        if thread.result is None:
            was_scanning = self.progress is None or self.progress.step.phase is Phase.READING
            self._waiting = (self._waiting or set()) | set(thread.request.scan if was_scanning else ())
        self.progress = self.progress if self.is_paused else None
        if isinstance(thread.result, str):
            self.failed.emit(thread.result)
        elif thread.result:
            self.finished.emit(thread.result)
            self.watch()  # a folder may have been found at a new path
        self._go_on()

    def set_paused(self, is_paused: bool) -> None:
        self.is_paused = is_paused
        if is_paused and self._thread:
            self._thread.stop()
        self._go_on()

    def set_download_model(self, is_wanted: bool) -> None:
        self._session.prefer(download_model=is_wanted)
        if self._thread:
            self._thread.stop()
        self.request()

    def _after_correction(self, outcome: Outcome) -> None:
        if outcome.rescan:
            if self._thread:
                self._thread.stop()  # it may be in a folder that is no longer the library's
            self.scan_all()
        if indexer.has_work(self._library.catalog):
            self.request()

    def _note_change(self, root: str) -> None:
        self._changed_folders.add(root)
        if not self._settle.isActive():
            self._settle.start()

    def _scan_changed(self) -> None:
        changed, self._changed_folders = self._changed_folders, set()
        self.request(changed)

    def watch(self) -> None:
        """Follow the library's folders, or none if the user prefers."""
        home, is_wanted = self._library.home, self._session.preferences.watch_folders

        def restart() -> None:
            roots = [root for root in folders.folders(self._library.catalog).roots if is_wanted and Path(root).is_dir()]
            if roots != self._watched:
                self._stop_watching()
                ours = [str(home.data), str(home.thumbnails)]
                self._watcher, self._watched = Watcher(roots, ours, self._folder_changed.emit), roots

        self._watching.run(restart, key="watch")

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def close(self) -> None:
        thread, self._thread, self._waiting, self.is_paused = self._thread, None, None, True
        self._settle.stop()
        self._rescan.stop()
        if thread:
            thread.stop()
            thread.wait()
        self._watching.close()
        self._stop_watching()
