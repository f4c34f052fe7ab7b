"""Downloading and preparing a model in a process of its own, while indexing goes on."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from photoorg.errors import PhotoorgError
from photoorg.models.model import Model
from photoorg.models.store import ModelStore
from photoorg.workers import Worker, WorkerDiedError

_REPORT_SECONDS = 0.1


class Fetch:
    """It starts at once. Closing it stops it, and a later one goes on with the download."""

    def __init__(self, store: ModelStore, model: Model[Any]) -> None:
        self._progress = (0, 0)  # bytes so far, and in all
        self._worker = Worker()
        self._thread = ThreadPoolExecutor(1)
        self._outcome = self._thread.submit(self._worker.call, store.fetch, model, report=self._note_progress)

    def _note_progress(self, done: int, total: int) -> None:
        self._progress = (done, total)

    def wait(self, report: Callable[[int, int], None]) -> None:
        """Return when the model is ready, or raise a PhotoorgError. `report` gets bytes so far, and in all."""
        while wait([self._outcome], _REPORT_SECONDS).not_done:
            report(*self._progress)
        try:
            self._outcome.result()
        except WorkerDiedError as error:
            raise PhotoorgError("Preparing the model was ended, perhaps for lack of memory. Try again.") from error

    def close(self) -> None:
        self._worker.stop()
        self._thread.shutdown()
        self._worker.close()
