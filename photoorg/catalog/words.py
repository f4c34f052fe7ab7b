"""The inverted index for keyword search. A document belongs to a photo, or to something that photos share."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Ints
from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.snapshot import integers

EDGE = "|"  # stands before and after each name, so that a phrase can ask for a whole one


class Document(NamedTuple):
    """Each field holds terms; `shown` holds names as they are written, one a line."""

    own: str = ""
    label: str = ""
    title: str = ""
    place: str = ""
    kind: str = ""
    alias: str = ""
    nearby: str = ""
    file: str = ""
    camera: str = ""
    shown: str = ""
    mass: int = 0  # its squared length


class Words:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, documents: Mapping[int, Document]) -> None:
        old = dict(self._db.rows(f"SELECT id, digest FROM documents WHERE id {IN_LIST}", as_list(documents)))
        digests = {id: zlib.crc32("\0".join(d[:-1]).encode()) if d.mass else 0 for id, d in documents.items()}
        changed = sorted(id for id, digest in digests.items() if old.get(id, 0) != digest)
        self._db.many("DELETE FROM words WHERE rowid = ?", ((id,) for id in changed if id in old))
        insert = f"INSERT INTO words (rowid, {', '.join(Document._fields[:-1])}) VALUES (?{', ?' * 10})"
        self._db.many(insert, ((id, *documents[id][:-1]) for id in changed if digests[id]))
        rows = ((id, documents[id].mass, digests[id]) for id in changed)
        self._db.many(f"INSERT OR REPLACE INTO documents VALUES (?, {self._db.rev}, ?, ?)", rows)

    @staticmethod
    def _phrase(fields: Sequence[str], terms: Sequence[str], prefix: bool) -> str:
        quoted = " ".join(terms).replace('"', '""')
        return f'{{{" ".join(fields)}}}: "{quoted}"{"*" * prefix}'

    def find(self, fields: Sequence[str], terms: Sequence[str], *, prefix: bool = False) -> Ints:
        """Documents with these terms in a row in one of the fields."""
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        return integers(self._db.value(query, self._phrase(fields, terms, prefix))) if terms else np.zeros(0, int)

    def exists(self, fields: Sequence[str], terms: Sequence[str], *, prefix: bool = False) -> bool:
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return bool(self._db.rows(query, self._phrase(fields, terms, prefix)))

    def names_starting(self, fields: Sequence[str], terms: Sequence[str]) -> list[str]:
        rows = self._db.column(
            "SELECT shown FROM words WHERE words MATCH ? LIMIT 400", self._phrase(fields, terms, True)
        )
        return [name for shown in rows for name in shown.split("\n")]

    def terms_starting(self, letter: str) -> list[str]:
        return self._db.column(
            "SELECT term FROM vocabulary WHERE term >= ? AND term < ?", letter, letter + "\U0010ffff"
        )
