"""Working through the catalog's to-do list: all of it in short transactions, or just what a correction added."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from photoorg.catalog import stale
from photoorg.library.library import Library
from photoorg.library.pipeline import describe, labelling, regroup, resolve, summarize

_TRANSACTION_SECONDS = 0.04  # what an edit may have to wait
_SMALL_LIBRARY = 1500  # events, whose trips take no time to find


class _Step(NamedTuple):
    kind: str
    run: Callable[[Library, list[int]], Iterable[int] | None]  # may return the ids that it got through
    at_once: int  # with more stale than this, a correction leaves them to the indexer


class Refresh:
    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog
        self.tally: labelling.Tally = Counter()  # what labelling has changed
        self.learned: labelling.Tally = Counter()  # the part of that which came of new lessons
        self._grouping = (
            _Step(stale.PHOTO, resolve.resolve, 3000),
            _Step(stale.DAY, regroup.regroup, 60),
            _Step(stale.EVENT, summarize.summarize, 200),
        )
        self._naming = (
            _Step(stale.LABELS, lambda library, ids: labelling.label_events(library, ids, self.tally), 200),
            _Step(stale.TITLE, describe.give_titles, 2000),
        )

    def _run(self, step: _Step, ids: list[int]) -> None:
        done = step.run(self._library, ids)
        self._catalog.todo.done(step.kind, ids if done is None else done)

    def after_correction(self) -> None:
        """Inside the correction's transaction."""
        todo = self._catalog.todo
        for step in (*self._grouping, *self._naming):
            if (
                step.kind == stale.LABELS
                and todo.just_added(stale.TRIPS)
                and self._catalog.events.next_id() < _SMALL_LIBRARY
            ):
                describe.plan_trips(self._library)()
                todo.done(stale.TRIPS, [0])
            while 0 < len(ids := todo.just_added(step.kind)) <= step.at_once:
                self._run(step, ids)

    def _drain(self, steps: Iterable[_Step], progress: Callable[[str, int], None]) -> None:
        todo = self._catalog.todo
        for step in steps:
            size = 16
            while todo.waiting(step.kind, 1):
                started = time.monotonic()
                with self._catalog.db.writing():
                    if ids := todo.waiting(step.kind, size):
                        self._run(step, ids)
                # Batches grow or shrink to the time allowed, since an event may hold one photo or thousands.
                pace = _TRANSACTION_SECONDS / max(time.monotonic() - started, 1e-3)
                size = int(min(max(size * min(pace, 4), 1), 2000))
                progress(step.kind, len(ids))

    def _replan(self, kind: str, plan: Callable[[Library], Callable[[], None]]) -> None:
        if self._catalog.todo.waiting(kind, 1):
            rev, store = self._catalog.db.rev, plan(self._library)
            with self._catalog.db.writing():
                store()
                self._catalog.todo.done_unless_changed(kind, rev)

    def photos(self) -> None:
        self._drain(self._grouping[:1], lambda kind, count: None)

    def everything(self, progress: Callable[[str, int], None] = lambda kind, count: None) -> None:
        """`progress` hears of each batch: its kind, and how many it held."""
        while not self._catalog.todo.is_empty():
            self._drain(self._grouping, progress)
            self._replan(stale.TRIPS, describe.plan_trips)
            self._drain(self._naming, progress)
            self._replan(stale.LESSONS, labelling.plan_lessons)
            before = self.tally.copy()
            self._drain(self._naming, progress)
            self.learned += self.tally - before
