"""The thumbnails stage: each original is decoded once, in a worker, and later stages read the thumbnail."""

import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, PhotoRow, ResultRow
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.stale import Stale
from photoorg.indexing.digests import store_digests
from photoorg.indexing.stages.stage import Computed, PhotoWork
from photoorg.media.pictures.renditions import ThumbnailResult, make_thumbnail
from photoorg.media.signature import Signature
from photoorg.workers import WorkerDiedError

_BATCH = 4  # files that are sent to a worker at a time
_END_OF_JPEG = b"\xff\xd9"
_WRITTEN_OUT_SECONDS = 120  # a file older than this is taken to be on the disk, and safe from a power cut


class _Attempt(NamedTuple):
    file: FileRow
    outcome: ThumbnailResult | WorkerDiedError


def _is_whole_jpeg(path: str) -> bool:
    with open(path, "rb") as file:
        file.seek(-len(_END_OF_JPEG), os.SEEK_END)
        return file.read() == _END_OF_JPEG


class Thumbnails(PhotoWork[_Attempt]):
    @staticmethod
    def applies_to(catalog: Catalog, snapshot: Snapshot) -> Mask:
        return snapshot.has_picture & snapshot.within_reach

    def has_input(self, snapshot: Snapshot) -> Mask:
        """True for every photo: this stage reads originals, and `applies_to` leaves out those that are away."""
        return np.ones_like(snapshot.listed)

    def is_lost(self, snapshot: Snapshot) -> Mask:
        return ~self.has_thumbnail(snapshot)

    @property
    def _marker(self) -> Path:
        """The path of a marker file. Thumbnails that are older than its modification time are known to be whole."""
        return self.context.home.thumbnails / "checked"

    def _mark_as_checked(self) -> None:
        """Record that all thumbnails are whole, except the very latest, which a power cut could still spoil."""
        self._marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._marker.touch(0o600)
        moment = time.time() - _WRITTEN_OUT_SECONDS
        os.utime(self._marker, (moment, moment))

    def mend(self, are_done: Mask) -> None:
        """Delete the thumbnails that are empty, and those written since the last check that are cut short."""
        if not self.context.is_scan:
            return
        try:
            checked_until = self._marker.stat().st_mtime
        except OSError:  # there is no marker yet: trust the existing thumbnails, and check from now on
            checked_until = time.time()
            self._mark_as_checked()
        for entry in self.context.home.thumbnail_files():
            with suppress(OSError):
                status = entry.stat()
                is_empty = status.st_size < len(_END_OF_JPEG)
                if is_empty or (status.st_mtime >= checked_until and not _is_whole_jpeg(entry.path)):
                    os.unlink(entry.path)

    def finish(self) -> None:
        if self.context.is_scan:
            self._mark_as_checked()

    def compute_all(self, photos: Iterator[PhotoRow]) -> Iterator[Computed[_Attempt]]:
        self.context.home.thumbnails.mkdir(mode=0o700, parents=True, exist_ok=True)
        sent = deque[tuple[PhotoRow, FileRow]]()  # results come back in this order

        def job(photo: PhotoRow) -> tuple[str, Signature, Path]:
            file = self.catalog.files[photo.file]
            sent.append((photo, file))
            return self.catalog.path_of(file), file.signature, Path(self.context.home.thumbnail(file.fingerprint))

        for results in self.context.pool.map(make_thumbnail, map(job, photos), _BATCH):
            batch = []
            for _, outcome in results:
                photo, file = sent.popleft()
                batch.append((photo, _Attempt(file, outcome)))
            yield batch

    def _store_decoded(self, file: FileRow, decoded: ThumbnailResult) -> None:
        """Store what decoding a file showed: its true size or its problem, and its digests."""
        catalog = self.catalog
        catalog.files.save(
            [file._replace(width=decoded.width, height=decoded.height, problem=decoded.problem, failures=0)]
        )
        photo = catalog.photos.get(file.photo)
        if decoded.problem or not photo or (photo.width, photo.height) != (decoded.width, decoded.height):
            catalog.todo.add(Stale.PHOTO, [file.photo])
        if decoded.signature and decoded.signature.digest:
            store_digests(catalog, self.context.home, file.id, decoded.signature)

    def store(self, batch: Computed[_Attempt]) -> list[ResultRow]:
        done = []
        for photo, (sent_file, outcome) in batch:
            file = self.catalog.files[sent_file.id]  # fetched anew, since it may have changed meanwhile
            if isinstance(outcome, WorkerDiedError):
                self.catalog.files.save([file.after_failure(str(outcome))])
                self.catalog.todo.add(Stale.PHOTO, [file.photo])
            elif not outcome.retry:  # with `retry` nothing is stored, so the next run tries again
                self._store_decoded(file, outcome)
                if not outcome.problem:
                    done.append(ResultRow(photo.id, sent_file.fingerprint))
        return done
