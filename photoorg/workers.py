"""Running functions in other processes, so that neither the GIL nor a decoder that crashes or hangs reaches us."""

import multiprocessing
import os
import queue
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from photoorg.errors import PhotoorgError

Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE_SECONDS = 60.0  # for one batch of files


class WorkerDiedError(PhotoorgError):
    """It crashed, hung, ran out of memory, or was stopped."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        below_normal, kernel = 0x4000, ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), below_normal)
    else:
        os.nice(max(10 - os.nice(0), 0))


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([parent.sentinel])
    os._exit(1)


def _serve(pipe: Connection, is_background: bool) -> None:
    def report(*news: Any) -> Any:
        pipe.send(("report", news))
        return pipe.recv()

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # decoders print their own complaints
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    if is_background:
        lower_priority()
    while True:
        function, arguments, reports = pipe.recv()
        try:
            pipe.send(("result", function(*arguments, *[report] * reports)))
        except MemoryError:
            pipe.send(("error", WorkerDiedError("there was not enough memory for it")))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send(("error", error))


class Worker:
    """One process, started on first use and again after it dies. One thread calls; any thread may stop it."""

    def __init__(self, *, background: bool = True) -> None:
        self._is_background, self._is_closed = background, False
        self._running: tuple[Any, Connection] | None = None
        self._starting = threading.Lock()

    def start(self) -> Connection:
        with self._starting:
            if self._is_closed:
                raise WorkerDiedError("it was stopped")
            if self._running is None:
                context = multiprocessing.get_context("spawn")  # fork is unsafe beside threads, Qt and LibRaw
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, self._is_background))
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        report: Callable[..., Any] | None = None,
        patience: float | None = None,
    ) -> Result:
        """With `report`, the function gets one more argument, which calls it here and returns its answer."""
        pipe = self.start()

        def exchange(message: Any) -> tuple[str, Any]:
            try:
                pipe.send(message)
                if pipe.poll(patience):
                    return pipe.recv()  # type: ignore[no-any-return]
                reason = "reading it took too long"
            except (EOFError, OSError):
                reason = "it made the program that reads it crash"
            self.end()
            raise WorkerDiedError(reason)

        kind, value = exchange((function, arguments, report is not None))
        while kind == "report" and report:
            kind, value = exchange(report(*value))
        if kind == "error":
            raise value
        return value  # type: ignore[no-any-return]

    def stop(self) -> None:
        """At once, and for good. A call in progress raises WorkerDiedError."""
        with self._starting:
            self._is_closed = True
            if self._running:
                self._running[0].kill()

    def end(self) -> None:
        with self._starting:
            running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join(5)  # one that is stuck on a dead network drive cannot even be killed
            running[1].close()

    def close(self) -> None:
        self.stop()
        self.end()


def run_apart(function: Callable[..., Result], *arguments: Any, report: Callable[..., Any] | None = None) -> Result:
    """In a process of its own, which takes its memory with it."""
    with closing(Worker()) as worker:
        try:
            return worker.call(function, *arguments, report=report)
        except WorkerDiedError as error:
            raise PhotoorgError("A helper process was ended, perhaps for lack of memory. Try again.") from error


def _each(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [function(item) for item in items]


class Pool:
    """A worker for each core."""

    def __init__(self) -> None:
        self._workers = [Worker() for _ in range(cores())]
        self._idle = queue.LifoQueue[Worker]()  # so that a small job starts one process, not all
        self._threads = ThreadPoolExecutor(len(self._workers))
        for worker in self._workers:
            self._idle.put(worker)

    def _batch(
        self, function: Callable[[Item], Result], items: list[Item], patience: float | None
    ) -> list[tuple[Item, Result | WorkerDiedError]]:
        worker = self._idle.get()
        try:
            return list(zip(items, worker.call(_each, function, items, patience=patience), strict=True))
        except WorkerDiedError as error:
            if len(items) == 1:
                return [(items[0], error)]
        finally:
            self._idle.put(worker)
        return [result for item in items for result in self._batch(function, [item], patience)]  # to find the culprit

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        size: int,
        ahead: int = 2,
        *,
        may_hang: bool = True,
    ) -> Iterator[list[tuple[Item, Result | WorkerDiedError]]]:
        """Batches of items with their results, in order. `items` is drawn on only `ahead` batches a worker ahead."""
        remaining = iter(items)
        running = deque[Future[list[tuple[Item, Result | WorkerDiedError]]]]()
        while True:
            while len(running) < ahead * len(self._workers) and (batch := list(islice(remaining, size))):
                running.append(
                    self._threads.submit(self._batch, function, batch, PATIENCE_SECONDS if may_hang else None)
                )
            if not running:
                return
            yield running.popleft().result()

    def rest(self) -> None:
        """End the processes, for their memory. They start again when there is work."""
        for worker in self._workers:
            worker.end()

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
