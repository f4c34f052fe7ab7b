"""The inverted index for keyword search. A document belongs to a photo, or to something that photos share."""

import sys
import zlib
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Ints
from photoorg.catalog.database import IN_LIST, Database, as_list, placeholders
from photoorg.catalog.snapshot import integers

EDGE = "|"  # stands before and after each name, so that a phrase can ask for a whole one
_MOST_TO_COMPLETE = 400  # documents whose names are offered as completions
_EMPTY_DIGEST = 0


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


_TEXT_FIELDS = [name for name in Document._fields if name != "mass"]  # the columns of the table `words`
_texts_of = attrgetter(*_TEXT_FIELDS)


def _digest(document: Document) -> int:
    """A checksum by which an unchanged document is known, and need not be indexed again."""
    if not document.mass:
        return _EMPTY_DIGEST
    return zlib.crc32("\0".join(_texts_of(document)).encode())


def _phrase_query(fields: Sequence[str], terms: Sequence[str], *, prefix: bool) -> str:
    """The FTS5 query for these terms in a row: `{title place}: "new york"`. With `prefix`, the last may go on."""
    columns = "{" + " ".join(fields) + "}"
    phrase = " ".join(terms).replace('"', '""')
    query = f'{columns}: "{phrase}"'
    return f"{query}*" if prefix else query


class Words:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, documents: Mapping[int, Document]) -> None:
        """Index these documents, by id, in the place of their earlier versions."""
        old_digests = dict(self._db.rows(f"SELECT id, digest FROM documents WHERE id {IN_LIST}", as_list(documents)))
        digests = {id: _digest(document) for id, document in documents.items()}
        changed = sorted(id for id, digest in digests.items() if digest != old_digests.get(id, _EMPTY_DIGEST))

        self._db.many("DELETE FROM words WHERE rowid = ?", ((id,) for id in changed if id in old_digests))
        columns = ["rowid", *_TEXT_FIELDS]
        texts = ((id, *_texts_of(documents[id])) for id in changed if digests[id] != _EMPTY_DIGEST)
        self._db.many(f"INSERT INTO words ({', '.join(columns)}) VALUES ({placeholders(len(columns))})", texts)
        rows = ((id, documents[id].mass, digests[id]) for id in changed)
        self._db.many(f"INSERT OR REPLACE INTO documents VALUES (?, {self._db.rev}, ?, ?)", rows)

    def find(self, fields: Sequence[str], terms: Sequence[str], *, prefix: bool = False) -> Ints:
        """Ids of the documents that have these terms in a row in one of the fields."""
        if not terms:
            return np.zeros(0, int)
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        return integers(self._db.value(query, _phrase_query(fields, terms, prefix=prefix)))

    def exists(self, fields: Sequence[str], terms: Sequence[str], *, prefix: bool = False) -> bool:
        """Whether any document has these terms in a row in one of the fields."""
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return bool(self._db.rows(query, _phrase_query(fields, terms, prefix=prefix)))

    def names_starting(self, fields: Sequence[str], terms: Sequence[str]) -> list[str]:
        """All the names, as they are written, of some documents that have a phrase which starts with these terms."""
        query = f"SELECT shown FROM words WHERE words MATCH ? LIMIT {_MOST_TO_COMPLETE}"
        texts = self._db.column(query, _phrase_query(fields, terms, prefix=True))
        return [name for shown in texts for name in shown.split("\n")]

    def terms_starting(self, letter: str) -> list[str]:
        """Every term in the index that starts with this letter."""
        end = letter + chr(sys.maxunicode)
        return self._db.column("SELECT term FROM vocabulary WHERE term >= ? AND term < ?", letter, end)
