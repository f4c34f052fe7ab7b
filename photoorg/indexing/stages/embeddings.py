"""The labels stage: an embedding of each thumbnail. `inference/` then labels the photos' events."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.catalog import fields
from photoorg.catalog.rows import PhotoRow, ResultRow
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.stale import Stale
from photoorg.indexing.stages.stage import Computed, PhotoWork
from photoorg.media.pictures.renditions import square_rgb
from photoorg.models.table import IMAGE_TOWER
from photoorg.search.pictures.content import baselines
from photoorg.vision.encoders import EmbedImage
from photoorg.vision.shape import SIDE


class Embeddings(PhotoWork[Floats]):
    _encode: EmbedImage
    _has_stored_any = False

    def is_lost(self, snapshot: Snapshot) -> Mask:
        return ~snapshot.embedded

    def mend(self, are_done: Mask) -> None:
        """Forget the embeddings whose records are damaged. All are checked once a day, and when the file changes."""
        catalog = self.catalog
        vectors = self.context.vectors
        ids = np.flatnonzero(are_done)
        stamp = f"{date.today()} {len(ids)} {vectors.change_stamp}"  # a check is due when any part of it changes
        if catalog.get_meta("vectors checked") == stamp:
            return
        damaged = ids[~vectors.are_sound(ids)].tolist()
        with catalog.db.writing():
            catalog.photos.save(photo._replace(embedded=0) for photo in catalog.photos.by_id(damaged).values())
            catalog.set_meta("vectors checked", stamp)

    def start(self) -> None:
        self._encode = self.context.models.load(IMAGE_TOWER)

    def compute(self, photo: PhotoRow) -> Floats:
        thumbnail = self.thumbnail_of(photo)
        try:
            rgb = square_rgb(thumbnail, SIDE)
        except OSError:  # the thumbnail is gone, or a power cut left it empty; the next run makes it again
            thumbnail.unlink(missing_ok=True)
            raise
        return self._encode(np.frombuffer(rgb, np.uint8).reshape(SIDE, SIDE, 3))

    def compute_all(self, photos: Iterator[PhotoRow]) -> Iterator[Computed[Floats]]:
        """Yield each batch once its embeddings are on disk, so that `store` need not write them in its transaction."""
        for batch in super().compute_all(photos):
            if batch:
                ids = np.array([photo.id for photo, _ in batch])
                embeddings = np.array([embedding for _, embedding in batch])
                self.context.vectors.write(ids, embeddings, baselines(embeddings))
                yield batch

    def store(self, batch: Computed[Floats]) -> list[ResultRow]:
        fingerprints = {photo.id: photo.fingerprint for photo, _ in batch}
        rows = self.catalog.photos.by_id(fingerprints).values()  # fetched anew, since they may have changed meanwhile
        self.catalog.photos.save(row._replace(embedded=fingerprints[row.id]) for row in rows)
        self.catalog.todo.add(Stale.LABELS, {row.event for row in rows})
        self._has_stored_any = True
        return [ResultRow(id, fingerprint) for id, fingerprint in fingerprints.items()]

    def finish(self) -> None:
        """Mark the lessons as stale, if there are new embeddings and the user has corrected any scene or label.

        The corrected photos may only now have embeddings, and there are new photos for the lessons to apply to.
        """
        catalog = self.catalog
        if self._has_stored_any and (catalog.tags.users_scenes() or catalog.statements.every(fields.LABEL)):
            with catalog.db.writing():
                catalog.todo.add(Stale.LESSONS)
