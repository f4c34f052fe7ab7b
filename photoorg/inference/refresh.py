"""Working through the catalog's to-do list: all of it in short transactions, or just what a correction added."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from photoorg.catalog.rows import State
from photoorg.catalog.stale import Stale
from photoorg.inference import labelling, lessons, regroup, resolve, separating, summarize, titles, trips
from photoorg.library.library import Library

_BATCH_SECONDS = 0.04  # what an edit may have to wait
# With more than this stale, a correction leaves it to the indexer.
_AT_ONCE = {Stale.PHOTO: 3000, Stale.DAY: 60, Stale.EVENT: 200, Stale.LABELS: 200, Stale.TITLE: 2000}
_SMALL_LIBRARY, _HUGE_EVENT, _FEW_PHOTOS = 1500, 600, 10  # events; photos; photos corrected in a huge event

Store = Callable[[], Iterable[int] | None]  # does the writing; may return the ids that it got through


class Refresh:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._catalog = library.catalog
        self._todo = library.catalog.todo
        self.tally: labelling.Tally = Counter()  # what labelling has changed
        self.learned: labelling.Tally = Counter()  # the part of that which came of new lessons
        # What can be worked out before the catalog is locked, is.
        self._plans: dict[Stale, Callable[[list[int]], Store]] = {
            Stale.FILES: lambda ids: partial(separating.separate_strangers, library.catalog, ids),
            Stale.PHOTO: lambda ids: partial(resolve.resolve, library.catalog, ids),
            Stale.DAY: lambda ids: partial(regroup.regroup, library, ids),
            Stale.EVENT: lambda ids: partial(summarize.summarize, library, ids),
            Stale.TRIPS: lambda ids: trips.plan_trips(library),
            Stale.LABELS: lambda ids: labelling.plan_labels(library, ids, self.tally),
            Stale.TITLE: lambda ids: partial(titles.give_titles, library.catalog, ids),
            Stale.LESSONS: lambda ids: lessons.plan_lessons(library),
        }

    def _store(self, kind: Stale, ids: list[int], store: Store) -> None:
        done = store()
        self._todo.done(kind, ids if done is None else done)

    def _just_added(self, kind: Stale, leaving: Callable[[list[int]], Iterable[int]] = lambda ids: ()) -> None:
        while ids := self._todo.just_added(kind):
            if not 0 < len(ids := sorted(set(ids) - set(leaving(ids)))) <= _AT_ONCE.get(kind, 1):
                return
            self._store(kind, ids, self._plans[kind](ids))

    def _huge(self, events: Iterable[int]) -> list[int]:
        return [event.id for event in self._catalog.events.by_id(events).values() if event.size > _HUGE_EVENT]

    def regroup_corrected(self) -> None:
        """Inside a correction's transaction: bring its photos and their events up to date, however many they are."""
        for kind in (Stale.PHOTO, Stale.DAY, Stale.EVENT):
            while ids := self._todo.just_added(kind):
                self._store(kind, ids, self._plans[kind](ids))

    def after_correction(self) -> None:
        """Inside the correction's transaction."""
        corrected = self._todo.just_added(Stale.PHOTO)
        for kind in (Stale.PHOTO, Stale.DAY, Stale.EVENT):
            self._just_added(kind)
        if self._catalog.events.next_id() < _SMALL_LIBRARY:
            self._just_added(Stale.TRIPS)
        self._just_added(Stale.LABELS, leaving=self._huge)
        if len(corrected) <= _FEW_PHOTOS and (huge := self._todo.just_added(Stale.LABELS)):
            for photo in self._catalog.photos.by_id(corrected).values():
                if photo.event in huge and photo.state != State.GONE:
                    labelling.label_neighbours(self._library, photo, self.tally)
        self._just_added(Stale.TITLE)

    def _drain(self, kinds: Iterable[Stale], progress: Callable[[], None] = lambda: None) -> None:
        for kind in kinds:
            size = 16
            while ids := self._todo.waiting(kind, size):
                started, planned_at = time.monotonic(), self._catalog.db.rev
                store = self._plans[kind](ids)
                with self._catalog.db.writing():
                    if self._todo.are_unchanged(kind, ids, planned_at):  # else a correction came between
                        self._store(kind, ids, store)
                # Batches grow or shrink to the time allowed, since an event may hold one photo or thousands.
                pace = _BATCH_SECONDS / max(time.monotonic() - started, 1e-3)
                size = int(min(max(size * min(pace, 4), 1), 2000))
                progress()

    def photos(self) -> None:
        self._drain([Stale.FILES, Stale.PHOTO])

    def everything(self, progress: Callable[[], None] = lambda: None) -> None:
        """`progress` is called after each batch."""
        while not self._todo.is_empty():
            self._drain(self._plans, progress)
            before = self.tally.copy()
            self._drain([Stale.LABELS, Stale.TITLE], progress)
            self.learned += self.tally - before
