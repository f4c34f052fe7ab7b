"""What a row in the table of stages says, and the base class of a stage's work."""

import logging
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from photoorg.arrays import Ints, Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import PhotoRow, ResultRow
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.vectors import Vectors
from photoorg.home import Home
from photoorg.indexing.progress import Phase, Step
from photoorg.models.model import Model
from photoorg.models.store import ModelStore
from photoorg.workers import Pool, cores

Value = TypeVar("Value")
Computed = list[tuple[PhotoRow, Value]]

_BATCH = 16  # this many photos are stored in one transaction, or more where there are many cores

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StageContext:
    """What a stage has to work with, during one run of the indexer."""

    catalog: Catalog
    home: Home
    vectors: Vectors
    moment_vectors: Vectors  # those of the moments in clips
    models: ModelStore
    pool: Pool  # worker processes, for whatever opens the user's own files
    is_scan: bool  # whether this run looks through folders, and so is an occasion to check the caches


def _successes(batch: list[tuple[PhotoRow, Future[Value]]]) -> Computed[Value]:
    """Wait for a batch, and return the photos that have a result. One bad photo stops no other.

    An OSError is a problem with one photo's file, and is passed over. If every photo of a full batch fails with some
    other error, the stage itself is at fault, and the first error is raised.
    """
    errors = [error for _, future in batch if (error := future.exception()) and not isinstance(error, OSError)]
    if len(errors) >= _BATCH and len(errors) == len(batch):
        raise errors[0]
    for error in errors:
        _log.error("A stage failed on a photo", exc_info=error)
    return [(photo, future.result()) for photo, future in batch if future.exception() is None]


class PhotoWork(Generic[Value]):
    """A stage's work on photos. A stage that keeps a small value for each thumbnail needs only `compute`.

    The indexer calls `mend`; then, if photos are missing, `start`, and `store` with each batch from `compute_all`; and
    then `finish`.
    """

    batch_size = max(_BATCH, 2 * cores())

    def __init__(self, context: StageContext) -> None:
        self.context = context
        self.catalog = context.catalog

    def thumbnail_of(self, photo: PhotoRow) -> Path:
        return Path(self.context.home.thumbnail(photo.fingerprint))

    def has_thumbnail(self, snapshot: Snapshot) -> Mask:
        """By photo id, whether its thumbnail is on disk."""
        return np.isin(snapshot.photos.fingerprint, np.array(self.context.home.stored_thumbnails(), np.int64))

    @staticmethod
    def applies_to(catalog: Catalog, snapshot: Snapshot) -> Mask:
        """By photo id, whether the photo should have a result."""
        return snapshot.has_picture

    def has_input(self, snapshot: Snapshot) -> Mask:
        """By photo id, whether what `compute` reads is there."""
        return self.has_thumbnail(snapshot)

    def is_lost(self, snapshot: Snapshot) -> Mask:
        """By photo id, whether a result that is kept outside the table of results is gone."""
        return np.zeros_like(snapshot.listed)

    def mend(self, are_done: Mask) -> None:
        """Discard damaged results, so that `is_lost` finds them. `are_done` says by photo id which have a result."""

    def in_order(self, snapshot: Snapshot, chosen: Mask) -> Ints:
        """The ids of the chosen photos, in the order to do them in."""
        return snapshot.in_time_order(chosen)

    def start(self) -> None:
        """Load the stage's models. They have already been downloaded."""

    def compute(self, photo: PhotoRow) -> Value:
        """The result for one photo. Several threads call it at once. If it raises, the next run tries again."""
        raise NotImplementedError

    def compute_all(self, photos: Iterator[PhotoRow]) -> Iterator[Computed[Value]]:
        """Yield batches of photos with their results. Threads compute further photos while a batch is stored."""
        size = self.batch_size
        most_running = size + 2 * cores()  # a batch, and some more to keep the threads busy while it is stored
        running = deque[tuple[PhotoRow, Future[Value]]]()
        threads = ThreadPoolExecutor(cores())
        try:
            while True:
                for photo in islice(photos, most_running - len(running)):
                    running.append((photo, threads.submit(self.compute, photo)))
                if not running:
                    return
                batch = [running.popleft() for _ in range(min(size, len(running)))]
                yield _successes(batch)
        finally:
            threads.shutdown(cancel_futures=True)

    def store(self, batch: Computed[Value]) -> list[ResultRow]:
        """Store a batch, inside a transaction. Returns a row for each photo that is now done."""
        return [ResultRow(photo.id, photo.fingerprint, value) for photo, value in batch]

    def finish(self) -> None:
        """Do what is left when every photo has had its turn."""


@dataclass(frozen=True)
class Stage:
    name: str  # for `--until`, and in the catalog
    title: str  # shown while it runs
    version: int  # raise it to have every result made again; the old ones are used meanwhile

    @property
    def step(self) -> Step:
        return Step(self.title, Phase.READING)


@dataclass(frozen=True)
class PhotoStage(Stage):
    """A stage after the timeline, with a result for each photo."""

    work: type[PhotoWork[Any]]
    models: tuple[Model[Any], ...] = ()
    search_models: tuple[Model[Any], ...] = ()  # needed only to search its results, and downloaded while it runs
    is_late: bool = False  # it may take hours, and nothing else needs it, so all else is finished first

    @property
    def step(self) -> Step:
        return Step(self.title, Phase.PHOTOS)

    def full_version(self, store: ModelStore) -> str:
        """What is recorded with each result: the stage's version, and the names of its models."""
        return " ".join([str(self.version), *(store.name_in_use(model) for model in self.models)])
