"""Which version of each stage has done each photo."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from photoorg.arrays import Mask
from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.rows import ResultRow
from photoorg.catalog.snapshot import Snapshot, integers


class ResultTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, stage: str, version: str, results: Iterable[ResultRow]) -> None:
        """Store these results in the place of the stage's earlier ones for the same photos.

        `version` is the stage's number and its models' names, such as "1 siglip2-image-1".
        """
        rows = (
            (stage, photo, version, fingerprint, None if value is None else json.dumps(value))
            for photo, fingerprint, value in results
        )
        self._db.many("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)", rows)

    def are_current(self, stage: str, version: str, snapshot: Snapshot) -> Mask:
        """By photo id, whether the photo has a result from this version of the stage, made from its present picture."""
        fingerprints = snapshot.photos.fingerprint
        query = """
            SELECT group_concat(photo), group_concat(fingerprint) FROM results
            WHERE stage = ? AND photo < ? AND version = ?
        """
        [(id_list, fingerprint_list)] = self._db.rows(query, stage, len(fingerprints), version)
        ids = integers(id_list)
        are_current = np.zeros(len(fingerprints), bool)
        are_current[ids] = fingerprints[ids] == integers(fingerprint_list)
        return are_current

    def values(self, stage: str, photos: Iterable[int] | None = None) -> dict[int, Any]:
        """By photo id, the value that the stage keeps here, whichever version made it: of all photos, or of these."""
        query = "SELECT photo, value FROM results WHERE stage = ? AND value IS NOT NULL"
        if photos is None:
            rows = self._db.rows(query, stage)
        else:
            rows = self._db.rows(f"{query} AND photo {IN_LIST}", stage, as_list(photos))
        return {photo: json.loads(value) for photo, value in rows}

    def forget(self, stage: str, photos: Iterable[int]) -> None:
        """Delete the stage's results for these photos."""
        self._db.rows(f"DELETE FROM results WHERE stage = ? AND photo {IN_LIST}", stage, as_list(photos))
