"""The word index, on SQLite's FTS5. A document belongs to a photo, or to something shared, such as an event."""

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
_MOST_TO_COMPLETE = 400  # completions are taken from at most this many documents
_EMPTY_CHECKSUM = 0  # the checksum of a document with no terms, which is left out of the index


class Document(NamedTuple):
    """The terms to index, by column. `search/documents.py` builds documents, and says what the columns are for."""

    own: str = ""
    label: str = ""
    title: str = ""
    place: str = ""
    kind: str = ""
    alias: str = ""
    nearby: str = ""
    file: str = ""
    camera: str = ""
    shown: str = ""  # not indexed: the names to offer as completions, as they are written, one a line
    mass: int = 0  # the squared length of its vector of weighted terms, for ranking; 0 if it has no terms


_TEXT_COLUMNS = [name for name in Document._fields if name != "mass"]  # the columns of the table `words`
_texts_of = attrgetter(*_TEXT_COLUMNS)


def _checksum(document: Document) -> int:
    """A checksum by which an unchanged document is known, and need not be indexed again."""
    if not document.mass:
        return _EMPTY_CHECKSUM
    return zlib.crc32("\0".join(_texts_of(document)).encode())


def phrase_query(columns: Sequence[str], terms: Sequence[str], *, prefix: bool) -> str:
    """The FTS5 query for a phrase: `{title place}: "new york"`. With `prefix`, "yorkshire" matches too."""
    column_filter = "{" + " ".join(columns) + "}"
    phrase = " ".join(terms).replace('"', '""')
    query = f'{column_filter}: "{phrase}"'
    return f"{query}*" if prefix else query


class Words:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, documents: Mapping[int, Document]) -> None:
        """Index these documents, by id, in the place of their earlier versions."""
        # The column `digest` holds a document's `_checksum`. It has nothing to do with a file's digest.
        old_checksums = dict(self._db.rows(f"SELECT id, digest FROM documents WHERE id {IN_LIST}", as_list(documents)))
        checksums = {id: _checksum(document) for id, document in documents.items()}
        changed = sorted(id for id, checksum in checksums.items() if checksum != old_checksums.get(id, _EMPTY_CHECKSUM))

        self._db.many("DELETE FROM words WHERE rowid = ?", ((id,) for id in changed if id in old_checksums))
        columns = ["rowid", *_TEXT_COLUMNS]
        texts = ((id, *_texts_of(documents[id])) for id in changed if checksums[id] != _EMPTY_CHECKSUM)
        self._db.many(f"INSERT INTO words ({', '.join(columns)}) VALUES ({placeholders(len(columns))})", texts)
        rows = ((id, documents[id].mass, checksums[id]) for id in changed)
        self._db.many(f"INSERT OR REPLACE INTO documents VALUES (?, {self._db.rev}, ?, ?)", rows)

    def find(self, columns: Sequence[str], terms: Sequence[str], *, prefix: bool = False) -> Ints:
        """Ids of the documents that have these terms in a row in one of the columns."""
        if not terms:
            return np.zeros(0, int)
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        return integers(self._db.value(query, phrase_query(columns, terms, prefix=prefix)))

    def exists(self, columns: Sequence[str], terms: Sequence[str], *, prefix: bool = False) -> bool:
        """Whether any document has these terms in a row in one of the columns."""
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return bool(self._db.rows(query, phrase_query(columns, terms, prefix=prefix)))

    def names_starting(self, columns: Sequence[str], terms: Sequence[str]) -> list[str]:
        """Candidates for completion: the `shown` names of some documents that match these terms as a prefix.

        All of a matching document's names are returned, so the caller has to pick those that match.
        """
        query = f"SELECT shown FROM words WHERE words MATCH ? LIMIT {_MOST_TO_COMPLETE}"
        texts = self._db.column(query, phrase_query(columns, terms, prefix=True))
        return [name for shown in texts for name in shown.split("\n")]

    def terms_starting(self, letter: str) -> list[str]:
        """Every term in the index that starts with this letter."""
        end = letter + chr(sys.maxunicode)
        return self._db.column("SELECT term FROM vocabulary WHERE term >= ? AND term < ?", letter, end)
