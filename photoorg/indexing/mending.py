"""Before a run: giving passing failures another try, and clearing away what is damaged in the caches."""

import os
import time
from contextlib import suppress
from datetime import date

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.vectors import Vectors
from photoorg.home import Home

_END_OF_JPEG = b"\xff\xd9"
_WRITTEN_OUT_SECONDS = 120  # by when any system has put a new file on its disk


def retry_failures(catalog: Catalog) -> None:
    """Have the next scan read again the files whose wait after a crash, a timeout or a full memory is over."""
    if not catalog.files.due_for_retry(time.time()):
        return
    with catalog.db.writing():
        catalog.read_again([file._replace(retry_at=0) for file in catalog.files.due_for_retry(time.time())])


def forget_damaged_vectors(catalog: Catalog, vectors: Vectors) -> None:
    """Every record is checked once a day, and whenever the file has changed."""
    embedded = np.flatnonzero(catalog.snapshot().photos.is_embedded)
    occasion = f"{date.today()} {len(embedded)} {vectors.status}"
    if catalog.recall("vectors checked") == occasion:
        return
    damaged = embedded[~vectors.are_sound(embedded)].tolist()
    with catalog.db.writing():
        catalog.photos.save(photo._replace(embedded=0) for photo in catalog.photos.by_id(damaged).values())
        catalog.remember("vectors checked", occasion)


def _is_whole_jpeg(path: str) -> bool:
    with open(path, "rb") as file:
        file.seek(-len(_END_OF_JPEG), os.SEEK_END)
        return file.read() == _END_OF_JPEG


def discard_damaged_thumbnails(home: Home) -> None:
    """Delete those that are empty, and those written since `note_thumbnails_sound` that are cut short."""
    try:
        since = (home.thumbnails / "checked").stat().st_mtime
    except OSError:
        since = time.time()
        note_thumbnails_sound(home)
    for entry in home.thumbnail_files():
        with suppress(OSError):
            status = entry.stat()
            if status.st_size < len(_END_OF_JPEG) or (status.st_mtime >= since and not _is_whole_jpeg(entry.path)):
                os.unlink(entry.path)


def note_thumbnails_sound(home: Home) -> None:
    """All but the very latest, which a power cut could still spoil."""
    home.thumbnails.mkdir(mode=0o700, parents=True, exist_ok=True)
    (marker := home.thumbnails / "checked").touch(0o600)
    moment = time.time() - _WRITTEN_OUT_SECONDS
    os.utime(marker, (moment, moment))
