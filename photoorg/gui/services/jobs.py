"""Long jobs that the user asks for, such as an export or a download."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal

from photoorg.errors import PhotoorgError
from photoorg.gui.services.tasks import Result, SerialWorker
from photoorg.library.library import Library
from photoorg.workers import Worker, WorkerDiedError


class _CancelledError(PhotoorgError):
    pass


class Job:
    """What a job's work is given to report its progress with, and what the window cancels it through."""

    def __init__(self, show: Callable[["Job", str], None]) -> None:
        self._show = show
        self.is_cancelled = False
        self.process = Worker()  # work that is run in this process can be cancelled even while it waits

    def report(self, text: str) -> None:
        """Show how far the job is. If it has been cancelled, raise instead, which ends its work."""
        if self.is_cancelled:
            raise _CancelledError
        self._show(self, text)

    def cancel(self) -> None:
        self.is_cancelled = True
        self.process.stop()


class BackgroundJobs(QObject):
    """Runs long jobs one at a time."""

    progressed = Signal(object, str)  # the job, and how far it is
    ended = Signal(object)  # the job, whether it was done, cancelled or failed
    failed = Signal(str)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = SerialWorker(library, self)
        self._unfinished: list[Job] = []
        self._worker.failed.connect(self.failed)
        self.ended.connect(self._forget, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._worker.is_busy

    def _forget(self, job: Job) -> None:
        self._unfinished.remove(job)

    def run(self, work: Callable[[Library, Job], Result], then: Callable[[Result], object]) -> None:
        """Call `work` in the jobs' thread and, unless it is cancelled, `then` with its result in the window's.

        `work` must not return None, which is taken to mean that it was cancelled.
        """
        job = Job(self.progressed.emit)
        self._unfinished.append(job)

        def attempt(library: Library) -> Result | None:
            try:
                return work(library, job)
            except (_CancelledError, WorkerDiedError) as error:
                if job.is_cancelled:
                    return None
                # The job's process died, and we did not stop it.
                raise PhotoorgError(self.tr("That was ended, perhaps for lack of memory. Try again.")) from error
            finally:
                job.process.close()
                self.ended.emit(job)

        def done(result: Result | None) -> None:
            if result is not None:
                then(result)

        self._worker.run(attempt, done)

    def close(self) -> None:
        for job in self._unfinished:
            job.cancel()
        self._worker.close()
