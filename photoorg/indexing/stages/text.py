"""The text stage: the words in each photo, the likeliest photos first."""

from typing import TYPE_CHECKING

import numpy as np

from photoorg.arrays import Ints, Mask, Pixels
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import Flag, PhotoRow, ResultRow
from photoorg.catalog.snapshot import Snapshot
from photoorg.indexing.stages.stage import Computed, PhotoWork
from photoorg.media.pictures.renditions import Bitmap, legible_bitmap, thumbnail_bitmap
from photoorg.ocr.lines import Lines, as_text
from photoorg.search.pictures.weights import search_weights
from photoorg.search.terms import terms

if TYPE_CHECKING:
    from photoorg.ocr.reader import TextReader

_LIKELY = 0.0  # a photo with a higher cosine with the direction `wordy` is read whatever its thumbnail shows


def _pixels(bitmap: Bitmap) -> Pixels:
    rgb, width, height = bitmap
    return np.frombuffer(rgb, np.uint8).reshape(height, width, 3)


class Text(PhotoWork[Lines]):
    _reader: "TextReader"

    @staticmethod
    def applies_to(catalog: Catalog, snapshot: Snapshot) -> Mask:
        if not catalog.is_reading_text():
            return np.zeros_like(snapshot.listed)
        is_still: Mask = snapshot.photos.flags & Flag.VIDEO == 0
        return snapshot.has_picture & snapshot.within_reach & is_still

    def in_order(self, snapshot: Snapshot, chosen: Mask) -> Ints:
        cosines, _ = self.context.vectors.cosines(search_weights().wordy, chosen & snapshot.embedded)
        ids = np.flatnonzero(chosen)
        return ids[np.argsort(-cosines[ids], kind="stable")]

    def start(self) -> None:
        from photoorg.ocr.reader import TextReader  # slow to import

        self._reader = TextReader()

    def _is_likely(self, photo: PhotoRow) -> bool:
        if photo.paperwork or photo.flags & Flag.SCREENSHOT:
            return True
        [vector] = self.context.vectors.read(np.array([photo.id]))
        return photo.is_embedded and float(vector @ search_weights().wordy) > _LIKELY

    def compute(self, photo: PhotoRow) -> Lines:
        """Most photos have no text. Their thumbnails tell that, so their originals are not opened."""
        thumbnail = _pixels(thumbnail_bitmap(self.thumbnail_of(photo)))
        if not (self._is_likely(photo) or self._reader.may_have_text(thumbnail)):
            return []
        file = self.catalog.files[photo.file]
        original = self.context.pool.call(legible_bitmap, self.catalog.path_of(file), file.signature)
        return self._reader.read(_pixels(original))

    def store(self, batch: Computed[Lines]) -> list[ResultRow]:
        if not self.catalog.is_reading_text():  # it was switched off meanwhile
            return []
        self.catalog.texts.save({photo.id: terms(as_text(lines)) for photo, lines in batch})
        return [ResultRow(photo.id, photo.fingerprint, lines or None) for photo, lines in batch]
