"""The moments of clips that have been embedded. A moment's id is the number of its record in a file of vectors."""

from collections.abc import Sequence

import numpy as np

from photoorg.arrays import Ints
from photoorg.catalog.database import Database
from photoorg.catalog.snapshot import integers


class Moments:
    def __init__(self, db: Database) -> None:
        self._db = db

    def replace(self, photo: int, seconds: Sequence[float]) -> Ints:
        """Give the clip these moments in the place of its earlier ones. Returns their ids, none of them used before."""
        self._db.rows("DELETE FROM moments WHERE photo = ?", photo)
        self._db.many("INSERT INTO moments (photo, seconds) VALUES (?, ?)", ((photo, each) for each in seconds))
        return np.array(list(self.of(photo)), int)

    def of(self, photo: int) -> dict[int, float]:
        """By id, the seconds from the clip's start to each of its moments."""
        return dict(self._db.rows("SELECT id, seconds FROM moments WHERE photo = ? ORDER BY id", photo))

    def clips(self) -> Ints:
        """By moment id, the id of its clip, or 0 if there is no such moment."""
        [(id_list, photo_list)] = self._db.rows("SELECT group_concat(id), group_concat(photo) FROM moments")
        ids = integers(id_list)
        clips = np.zeros(ids.max(initial=0) + 1, int)
        clips[ids] = integers(photo_list)
        return clips
