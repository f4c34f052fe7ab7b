"""Working through the catalog's to-do list: all of it in short transactions, or just what a correction added."""

import time
from collections.abc import Callable, Iterable
from functools import partial

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import State
from photoorg.catalog.stale import Stale
from photoorg.clock import day_of
from photoorg.inference import labelling, lessons, regroup, resolve, separating, summarize, titles, trips
from photoorg.inference.annotator import Annotator
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.tally import Tally

_BATCH_SECONDS = 0.04  # what an edit may have to wait
_FIRST_BATCH = 16
_LARGEST_BATCH = 2000
# With more than this stale, a correction leaves it to the indexer.
_AT_ONCE = {Stale.PHOTO: 3000, Stale.DAY: 60, Stale.EVENT: 200, Stale.TRIPS: 1, Stale.LABELS: 200, Stale.TITLE: 2000}
_SMALL_LIBRARY = 1500  # events; a correction finds the trips of no larger a library
_HUGE_EVENT = 600  # photos; a correction labels only its own neighbours in a larger one
_FEW_PHOTOS = 10  # that were corrected, for it to do even that
_GROUPING = (Stale.PHOTO, Stale.DAY, Stale.EVENT)

Store = Callable[[], Iterable[int] | None]  # does the writing; returns the ids that it got through, or None for all


def _next_batch_size(size: int, seconds: float) -> int:
    """The size that would have taken the time allowed, since an event may hold one photo or thousands."""
    growth = min(_BATCH_SECONDS / max(seconds, 1e-3), 4)
    return min(max(int(size * growth), 1), _LARGEST_BATCH)


class Refresh:
    """One spell of work, which keeps count of the labels that it changes."""

    def __init__(self, catalog: Catalog, annotator: Annotator, gazetteers: Gazetteers) -> None:
        self._catalog = catalog
        self._annotator = annotator
        self._gazetteers = gazetteers
        self._todo = catalog.todo
        self.tally = Tally()  # what labelling has changed
        self.learned = Tally()  # the part of that which came of new lessons

    def _plan(self, kind: Stale, ids: list[int]) -> Store:
        """Do what can be done before the catalog is locked, and return the function that does the rest."""
        catalog = self._catalog
        match kind:
            case Stale.FILES:
                return partial(separating.separate_strangers, catalog, ids)
            case Stale.PHOTO:
                return partial(resolve.resolve, catalog, ids)
            case Stale.DAY:
                return partial(regroup.regroup, catalog, self._gazetteers, ids)
            case Stale.EVENT:
                return partial(summarize.summarize, catalog, ids)
            case Stale.TRIPS:
                return trips.plan_trips(catalog)
            case Stale.LABELS:
                return labelling.plan_labels(catalog, self._annotator, ids, self.tally)
            case Stale.TITLE:
                return partial(titles.give_titles, catalog, ids)
            case Stale.LESSONS:
                return lessons.plan_lessons(catalog, self._annotator)

    def _store(self, kind: Stale, ids: list[int], store: Store) -> None:
        done = store()
        self._todo.done(kind, ids if done is None else done)

    # Inside a correction's transaction

    def _just_added(self, kind: Stale) -> list[int]:
        """The ids that the open transaction has listed, but for those of events too large to label at once."""
        ids = set(self._todo.just_added(kind))
        if kind is Stale.LABELS:
            ids -= {event.id for event in self._catalog.events.by_id(ids).values() if event.size > _HUGE_EVENT}
        return sorted(ids)

    def _do_if_quick(self, kind: Stale) -> None:
        while (ids := self._just_added(kind)) and len(ids) <= _AT_ONCE[kind]:
            self._store(kind, ids, self._plan(kind, ids))

    def regroup_corrected(self) -> None:
        """Bring the corrected photos and their events up to date, however many they are."""
        for kind in _GROUPING:
            while ids := self._todo.just_added(kind):
                self._store(kind, ids, self._plan(kind, ids))

    def after_correction(self) -> None:
        """Do as much of what the correction made stale as is quick, and leave the rest to the indexer."""
        corrected = self._todo.just_added(Stale.PHOTO)
        for kind in _GROUPING:
            self._do_if_quick(kind)
        if self._catalog.events.next_id() < _SMALL_LIBRARY:
            self._do_if_quick(Stale.TRIPS)
        self._do_if_quick(Stale.LABELS)
        unlabelled_events = self._todo.just_added(Stale.LABELS)
        if unlabelled_events and len(corrected) <= _FEW_PHOTOS:
            for photo in self._catalog.photos.by_id(corrected).values():
                if photo.event in unlabelled_events and photo.state != State.GONE:
                    labelling.label_neighbours(self._catalog, self._annotator, photo, self.tally)
        self._do_if_quick(Stale.TITLE)

    # In transactions of its own

    def _drain(self, kinds: Iterable[Stale], progress: Callable[[], None] = lambda: None) -> None:
        for kind in kinds:
            size = _FIRST_BATCH
            while ids := self._todo.waiting(kind, size):
                started = time.monotonic()
                planned_at = self._catalog.db.rev
                store = self._plan(kind, ids)
                with self._catalog.db.writing():
                    if self._todo.are_unchanged(kind, ids, planned_at):  # else a correction came between
                        self._store(kind, ids, store)
                size = _next_batch_size(size, time.monotonic() - started)
                progress()

    def notice_gazetteers(self) -> None:
        """List every day with a position as stale, if a gazetteer has been added or removed."""
        version = self._gazetteers.version()
        if self._catalog.get_meta("gazetteer") != version:
            with self._catalog.db.writing():
                self._todo.add(Stale.DAY, {day_of(clock) for clock in self._catalog.photos.located_clocks()})
                self._catalog.set_meta("gazetteer", version)

    def photos(self) -> None:
        """Bring the photos' own rows up to date, but not yet their events."""
        self._drain([Stale.FILES, Stale.PHOTO])

    def everything(self, progress: Callable[[], None] = lambda: None) -> None:
        """Empty the to-do list. `progress` is called after each batch."""
        while not self._todo.is_empty():
            self._drain(Stale, progress)
            # Lessons come last, so the labels that are stale now are so because of them.
            before = self.tally.copy()
            self._drain([Stale.LABELS, Stale.TITLE], progress)
            self.learned += self.tally - before
