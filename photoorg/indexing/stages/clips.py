"""The clips stage: an embedding of each moment of a clip that looks unlike those before it."""

from collections.abc import Iterator

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, Flag, PhotoRow, ResultRow, facts_of
from photoorg.catalog.snapshot import Snapshot
from photoorg.indexing.stages.stage import Computed, PhotoWork
from photoorg.media.pictures.renditions import square_frames
from photoorg.models.table import IMAGE_TOWER
from photoorg.search.pictures.content import baselines
from photoorg.vision.encoders import EmbedImage
from photoorg.vision.shape import SIDE

CLIPS_STAGE = "clips"

Moments = dict[float, Floats]  # embeddings, by the seconds from the clip's start

_STEP = 2  # seconds from one frame that is looked at to the next
_MOST_FRAMES = 600  # in a clip of more than 20 minutes, the step is longer
_SLACK = 0.5  # of the step: a frame may be so much early
_FRAMES_PER_CALL = 6  # few, so that a worker's time limit is enough for any clip
_SAME_PIXELS = 4  # a frame that differs from the last by less, in the mean over its pixels' values, is not embedded
_SAME_VIEW = 0.93  # a moment with such a cosine with an earlier one is not kept


class Clips(PhotoWork[Moments]):
    batch_size = 1  # a long clip takes a minute, which a pause should not lose
    _encode: EmbedImage

    @staticmethod
    def applies_to(catalog: Catalog, snapshot: Snapshot) -> Mask:
        is_clip: Mask = snapshot.photos.flags & Flag.VIDEO != 0
        return snapshot.has_picture & snapshot.within_reach & is_clip

    def mend(self, are_done: Mask) -> None:
        """Have the clips whose moments' records are damaged done again."""
        if not self.context.is_scan:
            return
        clips = self.catalog.moments.clips()
        moments = np.flatnonzero(clips)
        damaged = moments[~self.context.moment_vectors.are_sound(moments)]
        if len(damaged):
            with self.catalog.db.writing():
                self.catalog.results.forget(CLIPS_STAGE, np.unique(clips[damaged]).tolist())

    def start(self) -> None:
        self._encode = self.context.models.load(IMAGE_TOWER)

    def _frames(self, file: FileRow) -> Iterator[tuple[float, bytes]]:
        """Yield frames from all through the clip, with their seconds."""
        length = facts_of(file).seconds
        count = min(max(round(length / _STEP), 2), _MOST_FRAMES)
        step = length / count
        times = [step * (number + _SLACK) for number in range(count)]
        path = self.catalog.path_of(file)
        for start in range(0, count, _FRAMES_PER_CALL):
            some = times[start : start + _FRAMES_PER_CALL]
            yield from self.context.pool.call(square_frames, path, file.signature, some, step * _SLACK, SIDE).items()

    def compute(self, photo: PhotoRow) -> Moments:
        moments: Moments = {}
        last = None
        for seconds, rgb in self._frames(self.catalog.files[photo.file]):
            pixels = np.frombuffer(rgb, np.uint8).reshape(SIDE, SIDE, 3)
            if last is not None and np.abs(pixels - last).mean() < _SAME_PIXELS:
                continue
            last = pixels.astype(np.int16)
            embedding = self._encode(pixels)
            if all(embedding @ earlier < _SAME_VIEW for earlier in moments.values()):
                moments[seconds] = embedding
        return moments

    def store(self, batch: Computed[Moments]) -> list[ResultRow]:
        for photo, moments in batch:
            ids = self.catalog.moments.replace(photo.id, list(moments))
            if moments:
                embeddings = np.array(list(moments.values()))
                self.context.moment_vectors.write(ids, embeddings, baselines(embeddings))
        return [ResultRow(photo.id, photo.fingerprint) for photo, _ in batch]
