"""Running work off the window's thread, and handing back its result or its error."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from photoorg.errors import PhotoorgError

Result = TypeVar("Result")


def message_of(error: BaseException) -> str:
    """The environment's errors speak for themselves. A bug of ours also goes to the log, for a report."""
    if isinstance(error, PhotoorgError | OSError):
        return str(error)
    logging.getLogger(__name__).error("A background task failed", exc_info=error)
    traceback.print_exception(error)
    return f"Something went wrong inside photoorg ({error!r}). Your photos and corrections are safe."


class Lane(QObject):
    """One thread that does its tasks in order."""

    failed = Signal(str)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._latest: dict[str, Future[Any]] = {}
        self._waiting, self._is_closed = 0, False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._waiting > 0

    def run(self, work: Callable[[], Result], then: Callable[[Result], object] | None = None, *, key: str = "") -> None:
        """`then` runs on the window's thread. Of tasks with one key, only the latest is heard from."""
        if self._is_closed:
            return
        if key in self._latest:
            self._latest[key].cancel()
        self._waiting += 1
        future = self._thread.submit(work)
        if key:
            self._latest[key] = future
        future.add_done_callback(lambda done: self._finished.emit(done, then, key))

    def _deliver(self, future: Future[Any], then: Callable[[Any], object] | None, key: str) -> None:
        self._waiting -= 1
        if self._is_closed or (key and self._latest.get(key) is not future):
            return
        self._latest.pop(key, None)
        if error := future.exception():
            self.failed.emit(message_of(error))
        elif then:
            then(future.result())

    def close(self, *, finish: bool = False) -> None:
        """Waits for the running task and, with `finish`, for those that have not begun."""
        self._is_closed = True
        self._thread.shutdown(cancel_futures=not finish)
