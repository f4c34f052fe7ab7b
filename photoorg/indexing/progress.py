"""Telling whoever waits for the indexer what it is doing, and hearing back which photos they are looking at."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

_REPORT_SECONDS = 0.1  # the least time between two reports within one step
_PAUSE_PER_SECOND_WORKED = 3  # so that a throttled function takes at most a quarter of the time

_log = logging.getLogger(__name__)


class Phase(Enum):
    """The kind of work that a step is."""

    READING = auto()  # if indexing is stopped here, the scan has to be done again
    DOWNLOAD = auto()  # counted in bytes
    PHOTOS = auto()  # a stage after the timeline, which may take hours


@dataclass(frozen=True)
class Step:
    title: str
    phase: Phase


WAITING = Step("Waiting for another photoorg", Phase.READING)
COMPARING = Step("Comparing copies", Phase.READING)
TOWNS = Step("Preparing the world's towns", Phase.READING)
GROUPING = Step("Finding events", Phase.READING)
DOWNLOADING = Step("Downloading the model", Phase.DOWNLOAD)


@dataclass(frozen=True)
class Progress:
    step: Step
    done: int = 0
    total: int = 0  # 0 when it is not known


Report = Callable[[Progress], Sequence[int] | None]  # answers with the ids of the photos on screen


class Reporter:
    """Passes progress on at each new step, at a step's end, and ten times a second between."""

    def __init__(self, report: Report) -> None:
        # The ids of the photos on screen. It stays the same object until they change, so `is` can tell a change.
        self.on_screen: Sequence[int] = ()
        self._report = report
        self._step = WAITING
        self._reported_at = 0.0

    def tell(self, step: Step, done: int = 0, total: int = 0) -> None:
        """Report this progress if a report is due, and update `on_screen` from the answer."""
        is_new = step != self._step
        is_finished = total > 0 and done == total
        is_time = time.monotonic() > self._reported_at + _REPORT_SECONDS
        if not (is_new or is_finished or is_time):
            return
        if is_new:
            _log.debug("%s", step.title)
        on_screen = self._report(Progress(step, done, total)) or ()
        if on_screen != self.on_screen:
            self.on_screen = on_screen
        self._step = step
        self._reported_at = time.monotonic()


class Throttled:
    """Calls a function at most once in so many seconds, and never for more than a quarter of the time."""

    def __init__(self, seconds: float, function: Callable[[], None]) -> None:
        self._seconds = seconds
        self._function = function
        self._due_at = time.monotonic() + seconds

    def __call__(self) -> None:
        started = time.monotonic()
        if started >= self._due_at:
            self._function()
            ended = time.monotonic()
            self._due_at = ended + max(self._seconds, _PAUSE_PER_SECOND_WORKED * (ended - started))
