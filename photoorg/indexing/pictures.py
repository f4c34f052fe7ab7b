"""The stages that look at pixels: thumbnails from the originals, then embeddings from the thumbnails."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, run_bounds, spread_in_runs
from photoorg.catalog.rows import Flag, State
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.stale import Stale
from photoorg.indexing.digests import store_digests
from photoorg.library.library import Library
from photoorg.media.pictures.renditions import Thumbnailed, make_thumbnail, square_rgb
from photoorg.media.signature import Signature
from photoorg.search.content import baselines
from photoorg.vision.encoders import ImageEncoder
from photoorg.vision.shape import SIDE
from photoorg.workers import Pool, WorkerDiedError, cores

_FEW_AN_EVENT = 4
_THUMBNAIL_BATCH, _EMBEDDING_BATCH = 4, 16


class Queue:
    """Photos to do: whatever is on screen and `missing` first, and then `ids`."""

    def __init__(self, ids: Ints, wanted: Callable[[], Sequence[int]], missing: Mask) -> None:
        self._ids, self._wanted, self._waiting = ids, wanted, missing.copy()

    def __iter__(self) -> Iterator[int]:
        served: Sequence[int] = ()
        for following in self._ids.tolist():
            while (wanted := self._wanted()) is not served:
                served = wanted
                yield from self._take(wanted)
            yield from self._take([following])

    def _take(self, ids: Sequence[int]) -> Iterator[int]:
        for id in ids:
            if id < len(self._waiting) and self._waiting[id]:
                self._waiting[id] = False
                yield id


def few_of_each_event(snapshot: Snapshot) -> Mask:
    """Spread evenly through it: enough for a first label and cover."""
    ids = np.flatnonzero(snapshot.listed)
    ids = ids[np.lexsort((snapshot.photos.instant[ids], snapshot.photos.event[ids]))]
    sizes = np.diff(run_bounds(snapshot.photos.event[ids]))
    chosen = np.zeros_like(snapshot.listed)
    chosen[ids] = spread_in_runs(sizes, _FEW_AN_EVENT)
    return chosen


def in_time_order(snapshot: Snapshot, chosen: Mask) -> Ints:
    ids = np.flatnonzero(chosen)
    return ids[np.argsort(snapshot.photos.instant[ids], kind="stable")]


def has_thumbnail(library: Library, snapshot: Snapshot) -> Mask:
    """Going by the files themselves, so that a cleared cache is simply filled again."""
    return np.isin(snapshot.photos.fingerprint, np.array(library.home.stored_thumbnails(), np.int64))


def can_be_decoded(snapshot: Snapshot) -> Mask:
    is_fit: Mask = (
        snapshot.listed & (snapshot.photos.state == State.PRESENT) & (snapshot.photos.flags & Flag.NO_PIXELS == 0)
    )
    return is_fit


def _store_thumbnailed(library: Library, id: int, made: Thumbnailed) -> None:
    catalog = library.catalog
    file = catalog.files[id]
    catalog.files.save([file._replace(width=made.width, height=made.height, problem=made.problem, failures=0)])
    photo = catalog.photos.get(file.photo)
    if made.problem or not photo or (photo.width, photo.height) != (made.width, made.height):
        catalog.todo.add(Stale.PHOTO, [file.photo])
    if made.signature and made.signature.digest:
        store_digests(catalog, library.home, id, made.signature)


def make_thumbnails(library: Library, pool: Pool, photos: Queue) -> Iterator[int]:
    """Yields how many more are done."""
    catalog, files = library.catalog, dict[Path, int]()
    library.home.thumbnails.mkdir(mode=0o700, parents=True, exist_ok=True)

    def job(id: int) -> tuple[str, Signature, Path]:
        file = catalog.files[catalog.photos[id].file]
        target = Path(library.home.thumbnail(file.fingerprint))
        files[target] = file.id
        return catalog.path_of(file), file.signature, target

    for batch in pool.map(make_thumbnail, map(job, photos), _THUMBNAIL_BATCH):
        with catalog.db.writing():
            for (_, _, target), result in batch:
                id = files.pop(target, None)
                if id is None:
                    continue
                if isinstance(result, WorkerDiedError):
                    catalog.files.save([file := catalog.files[id].after_failure(str(result))])
                    catalog.todo.add(Stale.PHOTO, [file.photo])
                elif not result.retry:
                    _store_thumbnailed(library, id, result)
        yield len(batch)


def embed(library: Library, encoder: ImageEncoder, photos: Queue, fingerprints: Ints) -> Iterator[int]:
    """Yields how many more are done. Threads share one copy of the model, which releases the GIL."""
    catalog = library.catalog

    def vector(id: int) -> Floats | None:
        thumbnail = Path(library.home.thumbnail(int(fingerprints[id])))
        try:
            return encoder(np.frombuffer(square_rgb(thumbnail, SIDE), np.uint8).reshape(SIDE, SIDE, 3))
        except OSError:  # cleared away, or left empty by a power cut: the next run makes it again
            thumbnail.unlink(missing_ok=True)
            return None

    remaining = iter(photos)
    running = deque[tuple[int, Future[Floats | None]]]()
    size = max(_EMBEDDING_BATCH, 2 * cores())
    threads = ThreadPoolExecutor(cores())
    try:
        while True:
            running += ((id, threads.submit(vector, id)) for id in islice(remaining, size + 2 * cores() - len(running)))
            if not (batch := [running.popleft() for _ in range(min(size, len(running)))]):
                return
            if made := {id: result for id, future in batch if (result := future.result()) is not None}:
                vectors = np.array(list(made.values()))
                library.vectors.write(np.array(list(made)), vectors, baselines(vectors))
                with catalog.db.writing():
                    rows = catalog.photos.by_id(made).values()
                    catalog.photos.save(row._replace(embedded=int(fingerprints[row.id])) for row in rows)
                    catalog.todo.add(Stale.LABELS, {row.event for row in rows})
            yield len(batch)
    finally:
        threads.shutdown(cancel_futures=True)
