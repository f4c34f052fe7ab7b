"""Long jobs that the user asks for, such as an export or a download."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from photoorg.errors import PhotoorgError
from photoorg.gui.services.session import Session
from photoorg.gui.services.tasks import Lane
from photoorg.gui.widgets.notices import Notices
from photoorg.workers import Worker, WorkerDiedError


class _CancelledError(PhotoorgError):
    pass


class Errand:
    """One job's own means of reporting and of being cancelled."""

    def __init__(self, show: Callable[["Errand", str], None]) -> None:
        self._show = show
        self.is_cancelled = False
        self.worker = Worker()  # for a job that must be stoppable even while it waits for the network

    def tell(self, text: str) -> None:
        """Show how far the job is. This is also where a cancelled job ends."""
        if self.is_cancelled:
            raise _CancelledError
        self._show(self, text)

    def cancel(self) -> None:
        self.is_cancelled = True
        self.worker.stop()


class Errands(QObject):
    """Long jobs, one at a time, each with a notice that shows its progress and can cancel it."""

    _told = Signal(object, str)
    _ended = Signal(object)

    def __init__(self, session: Session, notices: Notices) -> None:
        super().__init__(session)
        self._notices = notices
        self._lane = Lane(self)
        self._unfinished: list[Errand] = []
        self._lane.failed.connect(session.failed)
        self._told.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._lane.is_busy

    def _show(self, errand: Errand, text: str) -> None:
        self._notices.say("errand", text, "info", (self.tr("Cancel"), errand.cancel))

    def _end(self, errand: Errand) -> None:
        self._unfinished.remove(errand)
        self._notices.say("errand", "")

    def run(self, work: Callable[[Errand], Any], then: Callable[[Any], object]) -> None:
        errand = Errand(self._told.emit)
        self._unfinished.append(errand)

        def attempt() -> Any:
            try:
                return work(errand)
            except (_CancelledError, WorkerDiedError) as error:
                if errand.is_cancelled:
                    return None
                raise PhotoorgError(self.tr("That was ended, perhaps for lack of memory. Try again.")) from error
            finally:
                errand.worker.close()
                self._ended.emit(errand)

        def done(result: Any) -> None:
            if result is not None:
                then(result)

        self._lane.run(attempt, done)

    def close(self) -> None:
        for errand in self._unfinished:
            errand.cancel()
        self._lane.close()
