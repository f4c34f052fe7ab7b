"""Noticing changes in the library's folders."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from photoorg.gui.services.tasks import SerialWorker
from photoorg.library.folders import folders
from photoorg.library.library import Library
from photoorg.library.watching import Watcher

_SETTLE_MS = 1200  # changes are announced this long after the first, so that files being copied in come as one batch


class FolderWatch(QObject):
    changed = Signal(object)  # the roots in which something has changed
    _noticed = Signal(str)  # carries a changed root from the watcher's thread to the window's

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = SerialWorker(library, self)  # since starting to watch walks the folders, which is slow
        self._watcher: Watcher | None = None
        self._watched_roots: list[str] = []
        self._changed_roots: set[str] = set()
        self._settle = QTimer(self, interval=_SETTLE_MS, singleShot=True)
        self._settle.timeout.connect(self._announce)
        self._noticed.connect(self._note_change, Qt.ConnectionType.QueuedConnection)

    def update(self, *, is_wanted: bool) -> None:
        """Watch the folders that the library has now or, unless `is_wanted`, stop watching."""

        def restart(library: Library) -> None:
            roots = []
            if is_wanted:
                roots = [root for root in folders(library.catalog).roots if Path(root).is_dir()]
            if roots != self._watched_roots:
                self._stop()
                ignored_folders = [str(library.home.data), str(library.home.thumbnails)]
                self._watcher = Watcher(roots, ignored_folders, self._noticed.emit)
                self._watched_roots = roots

        self._worker.run(restart, key="watch")

    def _note_change(self, root: str) -> None:
        self._changed_roots.add(root)
        if not self._settle.isActive():
            self._settle.start()

    def _announce(self) -> None:
        roots = self._changed_roots
        self._changed_roots = set()
        self.changed.emit(roots)

    def _stop(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def close(self) -> None:
        self._settle.stop()
        self._worker.close()
        self._stop()
