"""The index of the text in photos. It is apart from the word index, so that a misread word never becomes a name."""

from collections.abc import Mapping, Sequence

import numpy as np

from photoorg.arrays import Ints
from photoorg.catalog.backups import DELETING_TEXT
from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.snapshot import integers
from photoorg.catalog.words import phrase_query
from photoorg.text import singular

TEXT_STAGE = "text"  # its results are the lines that were read

# A photo's terms are in one of these columns, depending on how many there are.
_BRIEF = "brief"
_LONG = "long"
_COLUMNS = (_BRIEF, _LONG)
_MOST_BRIEF_TERMS = 8
_FEWEST_STAMPED = 40  # photos


def _column_for(terms: Sequence[str]) -> str:
    return _BRIEF if len(terms) <= _MOST_BRIEF_TERMS else _LONG


class Texts:
    """Any word here loses a plural ending, names too: a sign may say "McDonalds" for "McDonald's"."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def delete_all(self) -> None:
        for statement in DELETING_TEXT:
            self._db.rows(statement)

    def save(self, terms: Mapping[int, Sequence[str]]) -> None:
        """Index these terms, by photo id, in the place of any earlier ones."""
        self._db.rows(f"DELETE FROM texts WHERE rowid {IN_LIST}", as_list(terms))
        for column in _COLUMNS:
            rows = (
                (photo, " ".join(map(singular, own)))
                for photo, own in terms.items()
                if own and _column_for(own) == column
            )
            self._db.many(f"INSERT INTO texts (rowid, {column}) VALUES (?, ?)", rows)

    def _find_in(self, columns: Sequence[str], terms: Sequence[str], *, prefix: bool) -> Ints:
        query = "SELECT group_concat(rowid) FROM texts WHERE texts MATCH ?"
        return integers(self._db.value(query, phrase_query(columns, list(map(singular, terms)), prefix=prefix)))

    def find(self, terms: Sequence[str], *, prefix: bool = False) -> Ints:
        """Ids of the photos whose text has these terms in a row."""
        return self._find_in(_COLUMNS, terms, prefix=prefix)

    def find_unless_stamped(self, terms: Sequence[str], *, prefix: bool = False) -> Ints:
        """As `find`, but without watermarks: words that stand all but alone on dozens of photos."""
        in_long = self._find_in([_LONG], terms, prefix=prefix)
        in_brief = self._find_in([_BRIEF], terms, prefix=prefix)
        is_stamp = len(in_brief) >= _FEWEST_STAMPED
        return in_long if is_stamp else np.concatenate([in_long, in_brief])

    def photos(self) -> Ints:
        """Ids of the photos that have any text."""
        return integers(self._db.value("SELECT group_concat(rowid) FROM texts"))
