"""Long jobs that the user asks for, such as an export or a download."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from photoorg.errors import PhotoorgError
from photoorg.gui.notices import Notices
from photoorg.gui.session import Session
from photoorg.gui.tasks import Lane
from photoorg.library.workers import Worker, WorkerDiedError

Tell = Callable[[str], None]


class _CancelledError(PhotoorgError):
    pass


class Errands(QObject):
    """Long jobs, one at a time, each with a notice that shows its progress and can cancel it."""

    _told = Signal(str)

    def __init__(self, session: Session, notices: Notices) -> None:
        super().__init__(session)
        self._notices, self._lane, self._is_cancelled = notices, Lane(self), False
        self.worker = Worker()  # for a job that must be stoppable even while it waits for the network
        self._lane.failed.connect(session.failed)
        self._lane.failed.connect(self._clear)
        self._told.connect(self._show, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._lane.is_busy

    def _show(self, text: str) -> None:
        self._notices.say("errand", text * self.is_busy, "info", (self.tr("Cancel"), self.cancel))

    def run(self, work: Callable[[Tell], Any], then: Callable[[Any], object]) -> None:
        def tell(text: str) -> None:
            if self._is_cancelled:
                raise _CancelledError
            self._told.emit(text)

        def attempt() -> Any:
            self.worker = Worker()
            with closing(self.worker):
                try:
                    return work(tell)
                except (_CancelledError, WorkerDiedError) as error:
                    if self._is_cancelled:
                        return None
                    raise PhotoorgError(self.tr("That was ended, perhaps for lack of memory. Try again.")) from error

        def done(result: Any) -> None:
            self._clear()
            if result is not None:
                then(result)

        self._is_cancelled = False
        self._lane.run(attempt, done)

    def _clear(self) -> None:
        self._notices.say("errand", "")

    def cancel(self) -> None:
        self._is_cancelled = True
        self.worker.stop()

    def close(self) -> None:
        self.cancel()
        self._lane.close()
