"""The to-do list of stale work."""

from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.fields import LIBRARY_ID
from photoorg.catalog.stale import Stale


class Todo:
    """What is stale, by kind and id. Work is listed in the transaction that causes it, so none is ever forgotten."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, kind: Stale, ids: Iterable[int] = (LIBRARY_ID,)) -> None:
        """List these ids as stale. Leave `ids` out for a kind that is about the whole library."""
        self._db.many(f"INSERT OR REPLACE INTO todo VALUES (?, ?, {self._db.rev})", ((kind, id) for id in ids))

    def waiting(self, kind: Stale, limit: int) -> list[int]:
        """Up to `limit` stale ids, the highest first."""
        return self._db.column("SELECT id FROM todo WHERE kind = ? ORDER BY id DESC LIMIT ?", kind, limit)

    def just_added(self, kind: Stale) -> list[int]:
        """The ids that the open transaction has listed."""
        return self._db.column("SELECT id FROM todo WHERE rev = ? AND kind = ?", self._db.rev, kind)

    def done(self, kind: Stale, ids: Iterable[int]) -> None:
        """Take these ids off the list."""
        self._db.rows(f"DELETE FROM todo WHERE kind = ? AND id {IN_LIST}", kind, as_list(ids))

    def are_unchanged(self, kind: Stale, ids: list[int], rev: int) -> bool:
        """Whether these ids are all still waiting, and none was listed again after this revision."""
        query = f"SELECT count(*) FROM todo WHERE kind = ? AND id {IN_LIST} AND +rev <= ?"
        return bool(self._db.value(query, kind, as_list(ids), rev) == len(ids))

    def count(self, kind: Stale) -> int:
        return int(self._db.value("SELECT count(*) FROM todo WHERE kind = ?", kind))

    def is_empty(self) -> bool:
        return not self._db.rows("SELECT 1 FROM todo LIMIT 1")
