"""Working through the catalog's to-do list: all of it in short transactions, or just what a correction added."""

import time
from collections.abc import Callable, Iterable
from functools import partial

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import State
from photoorg.catalog.stale import Stale
from photoorg.clock import day_of
from photoorg.inference import folder_titles, regroup, resolve, separating, summarize, titles, trips
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.labels import labelling, lessons
from photoorg.inference.labels.annotator import Annotator
from photoorg.inference.labels.context import plan_context
from photoorg.inference.labels.scenes import index_scenes_again
from photoorg.inference.labels.tally import Tally

# The indexer's batches of stale ids
_BATCH_SECONDS = 0.04  # how long one should take, since an edit may have to wait for it
_FIRST_BATCH = 16
_LARGEST_BATCH = 2000
_FASTEST_GROWTH = 4  # a batch is at most this many times as large as the one before

# What a correction does at once. If it makes more ids of a kind stale than this, it leaves that kind to the indexer.
# It always leaves FILES, SCENE_WORDS and LESSONS.
_AT_ONCE = {
    Stale.PHOTO: 3000,
    Stale.DAY: 60,
    Stale.EVENT: 200,
    Stale.TRIPS: 1,
    Stale.LABELS: 200,
    Stale.CONTEXT: 1,
    Stale.TITLE: 2000,
}
_SMALL_LIBRARY = 1500  # with this many events or more, it leaves TRIPS and CONTEXT to the indexer
_HUGE_EVENT = 600  # in an event with more photos than this, it labels only the corrected photos' neighbours
_FEW_PHOTOS = 10  # if it corrected more photos than this, it leaves even their neighbours to the indexer

_GROUPING = (Stale.PHOTO, Stale.DAY, Stale.EVENT)
_ALL_BUT_LESSONS = tuple(kind for kind in Stale if kind is not Stale.LESSONS)

# A function that writes the work on some stale ids. It returns the ids that it finished, or None if it finished all.
Store = Callable[[], Iterable[int] | None]


def _next_batch_size(size: int, seconds: float) -> int:
    """The size for the next batch, given that the last had this size and took this long.

    No fixed size would do, since one id may be an event of one photo or of thousands.
    """
    seconds = max(seconds, 1e-3)  # a coarse timer can give 0
    growth = min(_BATCH_SECONDS / seconds, _FASTEST_GROWTH)
    return min(max(int(size * growth), 1), _LARGEST_BATCH)


class Refresh:
    """Does the stale work for one correction or one run of the indexer, and counts the labels that it changes."""

    def __init__(self, catalog: Catalog, annotator: Annotator, gazetteers: Gazetteers) -> None:
        self._catalog = catalog
        self._annotator = annotator
        self._gazetteers = gazetteers
        self._todo = catalog.todo
        self.tally = Tally()  # what labelling has changed
        self.learned = Tally()  # the part of `tally` that new lessons caused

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
                return trips.plan_trips(catalog, self._gazetteers)
            case Stale.LABELS:
                return labelling.plan_labels(catalog, self._annotator, ids, self.tally)
            case Stale.CONTEXT:
                return plan_context(catalog)
            case Stale.TITLE:
                folder_titles.open_gazetteer_if_needed(catalog, self._gazetteers, ids)
                return partial(titles.give_titles, catalog, self._gazetteers, ids)
            case Stale.SCENE_WORDS:
                return partial(index_scenes_again, catalog, ids)
            case Stale.LESSONS:
                return lessons.plan_lessons(catalog, self._annotator)

    def _store(self, kind: Stale, ids: list[int], store: Store) -> None:
        """Call `store`, and take the ids that it finished off the to-do list."""
        done = store()
        self._todo.done(kind, ids if done is None else done)

    # Inside a correction's transaction

    def _just_added(self, kind: Stale) -> list[int]:
        """The ids that the open transaction has listed, except those of events too large to label at once."""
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
        is_small = self._catalog.events.next_id() < _SMALL_LIBRARY  # a quick estimate of the number of events
        self._do_if_quick(Stale.LABELS)
        if is_small:
            # Trips depend on what labelling saw, and may in turn change labels.
            for kind in (Stale.TRIPS, Stale.CONTEXT, Stale.LABELS):
                self._do_if_quick(kind)
        unlabelled_events = self._todo.just_added(Stale.LABELS)  # too large, or too many, to have been done just now
        if unlabelled_events and len(corrected) <= _FEW_PHOTOS:
            for photo in self._catalog.photos.by_id(corrected).values():
                if photo.event in unlabelled_events and photo.state != State.GONE:
                    labelling.label_neighbours(self._catalog, self._annotator, photo, self.tally)
        self._do_if_quick(Stale.TITLE)

    # In transactions of its own

    def _drain(self, kinds: Iterable[Stale], progress: Callable[[], None] = lambda: None) -> None:
        """Do all the stale work of these kinds, in order, with a short transaction for each batch."""
        for kind in kinds:
            size = _FIRST_BATCH
            while ids := self._todo.waiting(kind, size):
                started = time.monotonic()
                planned_at = self._catalog.db.rev
                store = self._plan(kind, ids)
                with self._catalog.db.writing():
                    # A correction since the planning makes the plan out of date. The loop then plans again.
                    if self._todo.are_unchanged(kind, ids, planned_at):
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

    def _settle(self, progress: Callable[[], None]) -> None:
        """Do all the stale work but the lessons. Labels, trips and their context may take a few rounds to agree."""
        while any(self._todo.waiting(kind, 1) for kind in _ALL_BUT_LESSONS):
            self._drain(_ALL_BUT_LESSONS, progress)

    def _learn(self, progress: Callable[[], None]) -> None:
        """Learn the lessons anew and apply them. What that changes is kept, for `is:relabelled` to find."""
        earlier = self.tally
        by_lessons = Tally()
        self.tally = by_lessons
        self._drain([Stale.LESSONS], progress)
        self._settle(progress)
        if by_lessons.counts:
            with self._catalog.db.writing():
                self._catalog.set_relabelled(by_lessons.photos, by_lessons.events)
        self.learned.add(by_lessons)
        earlier.add(by_lessons)
        self.tally = earlier

    def everything(self, progress: Callable[[], None] = lambda: None) -> None:
        """Empty the to-do list. `progress` is called after each batch."""
        while not self._todo.is_empty():
            self._settle(progress)
            if self._todo.count(Stale.LESSONS):
                self._learn(progress)
