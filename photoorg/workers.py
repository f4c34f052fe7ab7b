"""Running functions in other processes, so that neither the GIL nor a decoder that crashes or hangs reaches us."""

import logging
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
from enum import Enum, auto
from itertools import islice
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar, cast

from photoorg.errors import PhotoorgError
from photoorg.logs import LogSettings, current_settings, start_log

Item = TypeVar("Item")
Result = TypeVar("Result")

TIMEOUT_SECONDS = 60.0  # a worker that takes longer over one batch of files counts as hung
_KILL_WAIT_SECONDS = 5  # limited, since a process that is stuck on a dead network drive cannot even be killed
_BACKGROUND_NICENESS = 10
_STDERR_DESCRIPTOR = 2

_log = logging.getLogger(__name__)


class WorkerDiedError(PhotoorgError):
    """The worker crashed, hung, ran out of memory, or was stopped."""


Batch = list[tuple[Item, Result | WorkerDiedError]]  # each item with its result, or with why it has none


class _Running(NamedTuple):
    process: BaseProcess
    pipe: Connection


def cores() -> int:
    """The number of processor cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        below_normal = 0x4000
        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), below_normal)
    else:
        niceness = os.nice(0)  # `nice` adds its argument, and returns the sum
        os.nice(max(_BACKGROUND_NICENESS - niceness, 0))


def _exit_with_parent() -> None:
    """Wait until the parent process has ended, and then end this one."""
    parent = multiprocessing.parent_process()
    assert parent
    wait([parent.sentinel])
    os._exit(1)


class _Reply(Enum):
    """What a worker sends back."""

    REPORT = auto()  # the arguments for the caller's `report`, whose answer it waits for
    RESULT = auto()
    ERROR = auto()


def _serve(pipe: Connection, is_background: bool, log_settings: LogSettings | None) -> None:
    """The worker's side: run each function that comes down the pipe."""

    def report(*news: Any) -> Any:
        pipe.send((_Reply.REPORT, news))
        return pipe.recv()

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    if log_settings:
        start_log(log_settings)
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR_DESCRIPTOR)  # silences the warnings that decoders print
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if is_background:
        lower_priority()
    while True:
        function, arguments, wants_reports = pipe.recv()
        if wants_reports:
            arguments = (*arguments, report)
        try:
            pipe.send((_Reply.RESULT, function(*arguments)))
        except MemoryError:
            _log.warning("A worker ran out of memory", exc_info=True)
            pipe.send((_Reply.ERROR, WorkerDiedError("there was not enough memory for it")))
        except Exception as error:
            is_expected = isinstance(error, PhotoorgError | OSError)  # anything else is a bug
            _log.log(logging.DEBUG if is_expected else logging.ERROR, "A worker's job failed", exc_info=True)
            error.add_note(traceback.format_exc())  # the traceback itself is lost in pickling
            pipe.send((_Reply.ERROR, error))


class Worker:
    """One process, started on first use and again after it dies. One thread calls; any thread may stop it."""

    def __init__(self, *, background: bool = True) -> None:
        self._is_background = background
        self._is_stopped = False
        self._running: _Running | None = None
        self._starting = threading.Lock()

    def start(self) -> Connection:
        """Start the process unless it is running, and return the pipe to it."""
        with self._starting:
            if self._is_stopped:
                raise WorkerDiedError("it was stopped")
            if self._running is None:
                context = multiprocessing.get_context("spawn")  # fork is unsafe beside threads, Qt and LibRaw
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, self._is_background, current_settings()))
                process.start()
                theirs.close()
                self._running = _Running(process, ours)
            return self._running.pipe

    def _exchange(self, pipe: Connection, message: Any, timeout: float | None) -> tuple[_Reply, Any]:
        """Send the message, and return the worker's reply. Raises WorkerDiedError if none comes.

        The error's text is shown to the user beside the name of a file, so "it" there means that file.
        """
        try:
            pipe.send(message)
            if pipe.poll(timeout):
                reply: tuple[_Reply, Any] = pipe.recv()
                return reply
            reason = "reading it took too long"
        except (EOFError, OSError):
            reason = "it made the program that reads it crash"
        exit_code = self.end()
        if not self._is_stopped:
            _log.warning("A worker ended with code %s: %s", exit_code, reason)
        raise WorkerDiedError(reason)

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        report: Callable[..., Any] | None = None,
        timeout: float | None = None,
    ) -> Result:
        """Return what the function returns in the worker, or raise what it raises.

        With `report`, the function gets one more argument, which calls `report` here and returns its answer.
        """
        pipe = self.start()
        wants_reports = report is not None
        reply, value = self._exchange(pipe, (function, arguments, wants_reports), timeout)
        while reply is _Reply.REPORT and report:
            reply, value = self._exchange(pipe, report(*value), timeout)
        if reply is _Reply.ERROR:
            raise value
        return cast(Result, value)

    def stop(self) -> None:
        """Kill the process at once, and for good. A call in progress raises WorkerDiedError."""
        with self._starting:
            self._is_stopped = True
            if self._running:
                self._running.process.kill()

    def end(self) -> int | None:
        """Kill the process, wait for it, and return its exit code. The next call starts another."""
        with self._starting:
            running = self._running
            self._running = None
        if running is None:
            return None
        running.process.kill()
        running.process.join(_KILL_WAIT_SECONDS)
        running.pipe.close()
        return running.process.exitcode

    def close(self) -> None:
        """Kill the process for good, and wait for it."""
        self.stop()
        self.end()


def run_in_own_process(
    function: Callable[..., Result], *arguments: Any, report: Callable[..., Any] | None = None
) -> Result:
    """Run the function in a process of its own, and return its result. Its memory is freed when that ends."""
    with closing(Worker()) as worker:
        try:
            return worker.call(function, *arguments, report=report)
        except WorkerDiedError as error:
            raise PhotoorgError("A helper process was ended, perhaps for lack of memory. Try again.") from error


def _apply_to_each(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [function(item) for item in items]


class Pool:
    """A worker for each core."""

    def __init__(self) -> None:
        self._workers = [Worker() for _ in range(cores())]
        self._idle = queue.LifoQueue[Worker]()  # last in, first out: a small job starts one process, not all
        self._threads = ThreadPoolExecutor(len(self._workers))
        for worker in self._workers:
            self._idle.put(worker)

    def _run_batch(
        self, function: Callable[[Item], Result], items: list[Item], timeout: float | None
    ) -> Batch[Item, Result]:
        worker = self._idle.get()
        try:
            return list(zip(items, worker.call(_apply_to_each, function, items, timeout=timeout), strict=True))
        except WorkerDiedError as error:
            if len(items) == 1:
                return [(items[0], error)]
        finally:
            self._idle.put(worker)
        # The worker died on one of several items. Doing them singly finds which.
        return [result for item in items for result in self._run_batch(function, [item], timeout)]

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """What the function returns in the next worker that is free. Any thread may call it.

        Raises what the function does, or WorkerDiedError if it crashes or takes longer than TIMEOUT_SECONDS.
        """
        worker = self._idle.get()
        try:
            return worker.call(function, *arguments, timeout=TIMEOUT_SECONDS)
        finally:
            self._idle.put(worker)

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        size: int,
        ahead: int = 2,
        *,
        may_hang: bool = True,
    ) -> Iterator[Batch[Item, Result]]:
        """Yield batches of `size` items with their results, in order.

        `items` is read lazily: at most `ahead` batches for each worker are under way at a time.
        With `may_hang`, a worker is killed if a batch takes longer than TIMEOUT_SECONDS.
        """
        timeout = TIMEOUT_SECONDS if may_hang else None
        remaining = iter(items)
        running = deque[Future[Batch[Item, Result]]]()
        while True:
            while len(running) < ahead * len(self._workers) and (batch := list(islice(remaining, size))):
                running.append(self._threads.submit(self._run_batch, function, batch, timeout))
            if not running:
                return
            yield running.popleft().result()

    def end_processes(self) -> None:
        """End the processes, to free their memory. They start again when there is work."""
        for worker in self._workers:
            worker.end()

    def close(self) -> None:
        for worker in self._workers:  # first, or shutting down would wait for the batches in progress
            worker.stop()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
