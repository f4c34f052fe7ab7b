"""Running one of the stages after the timeline: finding the photos that lack its result, and doing them.

Such a photo is called "missing" here. That says nothing about its files.
"""

import logging
import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from photoorg.arrays import Ints, Mask
from photoorg.catalog.rows import PhotoRow
from photoorg.catalog.snapshot import Snapshot
from photoorg.indexing.progress import Reporter
from photoorg.indexing.stages.stage import PhotoStage, StageContext

_log = logging.getLogger(__name__)


def _on_screen_first(ids: Ints, missing: Mask, reporter: Reporter) -> Iterator[int]:
    """Yield the ids in order, but before each, any missing photos that have come on screen. None is yielded twice."""
    waiting = missing.copy()

    def take(wanted: Sequence[int]) -> Iterator[int]:
        for id in wanted:
            if id < len(waiting) and waiting[id]:  # a photo on screen may be newer than the mask
                waiting[id] = False
                yield id

    last_on_screen: Sequence[int] = ()
    for next_in_order in ids.tolist():
        while reporter.on_screen is not last_on_screen:  # it may change again while these are yielded
            last_on_screen = reporter.on_screen
            yield from take(last_on_screen)
        yield from take([next_in_order])


class StageRunner:
    """One stage, during one run of the indexer."""

    def __init__(self, stage: PhotoStage, context: StageContext, reporter: Reporter) -> None:
        self.stage = stage
        self.work = stage.work(context)
        self._catalog = context.catalog
        self._reporter = reporter
        self._version = stage.full_version(context.models)
        self._is_started = False
        # The photos that `do_missing` has tried. By fingerprint, so that one that switches files gets another try.
        self._tried: list[int] = []
        self._done = np.zeros(0, bool)  # what `_are_done` last returned
        self._done_as_of: Snapshot | None = None  # and for which snapshot

    def _are_done(self, snapshot: Snapshot) -> Mask:
        """By photo id, whether a result of this version is recorded for the photo's present picture."""
        if snapshot is not self._done_as_of:
            self._done = self._catalog.results.are_current(self.stage.name, self._version, snapshot)
            self._done_as_of = snapshot
        return self._done

    def mend(self) -> None:
        self.work.mend(self._are_done(self._catalog.snapshot()))

    def missing(self, snapshot: Snapshot) -> Mask:
        """By photo id, whether the photo should have a result of this version, and has none."""
        lacks_result = ~self._are_done(snapshot) | self.work.is_lost(snapshot)
        return self.work.applies_to(self._catalog, snapshot) & lacks_result

    def has_work(self, snapshot: Snapshot) -> bool:
        """Whether a missing photo could be done now."""
        missing = self.missing(snapshot)
        return bool(missing.any() and (missing & self.work.has_input(snapshot)).any())

    def start(self) -> None:
        """Have the stage load what it needs, unless it already has."""
        if not self._is_started:
            self.work.start()
            self._is_started = True

    def _begin_try(self, id: int) -> PhotoRow:
        """Note that the photo has been tried, and return its row."""
        photo = self._catalog.photos[id]
        self._tried.append(photo.fingerprint)
        return photo

    def _do(self, ids: Iterator[int]) -> Iterator[int]:
        """Compute and store the results of these photos, and yield the size of each batch."""
        self.start()
        for batch in self.work.compute_all(map(self._begin_try, ids)):
            with self._catalog.db.writing():
                self._catalog.results.save(self.stage.name, self._version, self.work.store(batch))
            yield len(batch)

    def do_now(self, ids: Sequence[int]) -> None:
        """Do these few photos, if the stage applies to them, without looking at the rest of the library."""
        applies = self.work.applies_to(self._catalog, self._catalog.snapshot())
        for _ in self._do(id for id in ids if id < len(applies) and applies[id]):
            pass

    def do_missing(self, after_batch: Callable[[], None], after_round: Callable[[], None], among: Mask | None) -> None:
        """Do the missing photos: all, or only those that `among` marks and those on screen. Each gets one try.

        A round can make more photos missing, as when a photo whose file cannot be decoded switches to that file's
        companion. Then another round follows.
        """
        self._tried.clear()
        while self._do_round(after_batch, among):
            after_round()

    def _do_round(self, after_batch: Callable[[], None], among: Mask | None) -> bool:
        """Do the photos that are missing now and have not been tried. Returns whether there were any."""
        snapshot = self._catalog.snapshot()
        were_tried = np.isin(snapshot.photos.fingerprint, np.array(self._tried, np.int64))
        missing = self.missing(snapshot) & ~were_tried
        total = int(missing.sum())  # progress is out of all of these, even if this round does only some
        if not total:
            return False
        missing &= self.work.has_input(snapshot)
        chosen = missing.copy()
        if among is not None:
            chosen[: len(among)] &= among  # photos that are newer than `among` stay chosen
        if not chosen.any():
            return False
        started = time.monotonic()
        done = 0
        self._reporter.tell(self.stage.step, done, total)
        ids = _on_screen_first(self.work.in_order(snapshot, chosen), missing, self._reporter)
        for count in self._do(ids):
            done += count
            self._reporter.tell(self.stage.step, done, total)
            after_batch()
        _log.info("Stage %s: %d of %d photos in %.1f s", self.stage.name, done, total, time.monotonic() - started)
        return True
