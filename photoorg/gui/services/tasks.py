"""Running work off the window's thread, and handing back its result or its error."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from photoorg.errors import PhotoorgError
from photoorg.library.library import Library

Result = TypeVar("Result")

_log = logging.getLogger(__name__)


def message_of(error: BaseException) -> str:
    """Log a task's error, and return what to tell the user.

    An expected error, such as a full disk, has a message that is fit to show. Any other is a bug of ours.
    """
    if isinstance(error, PhotoorgError | OSError):
        _log.warning("A background task could not be done", exc_info=error)
        return str(error)
    _log.error("A background task failed", exc_info=error)
    traceback.print_exception(error)
    return f"Something went wrong inside photoorg ({error!r}). Your photos and corrections are safe."


class SerialWorker(QObject):
    """One thread that does its tasks in order.

    Widgets get at the library only as the argument of such a task, which keeps every query off the window's thread.
    """

    failed = Signal(str)
    _finished = Signal(object, object, object)  # carries `_deliver`'s arguments to the window's thread

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._thread = ThreadPoolExecutor(1)
        self._latest_by_key: dict[str, Future[Any]] = {}
        self._undelivered = 0  # tasks whose end the window's thread has not yet handled
        self._is_closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._undelivered > 0

    def run(
        self, work: Callable[[Library], Result], then: Callable[[Result], object] | None = None, *, key: str = ""
    ) -> None:
        """Call `work` in the worker's thread, and `then` with its result in the window's. An error emits `failed`.

        A task supersedes any earlier one with the same `key`: that one is cancelled, or its outcome is ignored.
        """
        if self._is_closed:
            return
        if key in self._latest_by_key:
            self._latest_by_key[key].cancel()
        self._undelivered += 1
        future = self._thread.submit(work, self._library)
        if key:
            self._latest_by_key[key] = future
        future.add_done_callback(lambda done: self._finished.emit(done, then, key))

    def after_queued_tasks(self, then: Callable[[], object]) -> None:
        """Call `then` in the window's thread, once the tasks that were given so far have ended."""
        self.run(lambda _: None, lambda _: then())

    def _deliver(self, future: Future[Any], then: Callable[[Any], object] | None, key: str) -> None:
        self._undelivered -= 1
        is_superseded = key and self._latest_by_key.get(key) is not future
        if self._is_closed or is_superseded:
            return
        self._latest_by_key.pop(key, None)
        if error := future.exception():
            self.failed.emit(message_of(error))
        elif then:
            then(future.result())

    def close(self, *, finish: bool = False) -> None:
        """Wait for the running task and, with `finish`, for those that have not begun."""
        self._is_closed = True
        self._thread.shutdown(cancel_futures=not finish)
