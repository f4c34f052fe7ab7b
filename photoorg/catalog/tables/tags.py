"""The table of photos' keywords, albums and scenes."""

from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.rows import USERS_WORD, Tag


class Tags:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, photos: Iterable[int]) -> list[Tag]:
        rows = self._db.rows(
            f"SELECT * FROM tags WHERE photo {IN_LIST} ORDER BY confidence DESC, name", as_list(photos)
        )
        return list(map(Tag._make, rows))

    def replace(self, photos: Iterable[int], kinds: Iterable[str], tags: Iterable[Tag]) -> None:
        self._db.rows(f"DELETE FROM tags WHERE photo {IN_LIST} AND +kind {IN_LIST}", as_list(photos), as_list(kinds))
        self._db.many("INSERT OR REPLACE INTO tags VALUES (?, ?, ?, ?)", tags)

    def photos(self, kind: str, name: str) -> list[int]:
        return self._db.column("SELECT photo FROM tags WHERE kind = ? AND name = ?", kind, name)

    def names(self, kind: str) -> list[str]:
        """By hopping along the index, which does not grow with the number of photos."""
        following = "SELECT min(name) FROM tags WHERE kind = ?1 AND name >"
        hops = f"{following} '' UNION ALL SELECT ({following} hop) FROM hops WHERE hop IS NOT NULL"
        return self._db.column(
            f"WITH RECURSIVE hops (hop) AS ({hops}) SELECT hop FROM hops WHERE hop IS NOT NULL", kind
        )

    def users(self) -> list[Tag]:
        """Scenes that the user gave or took off."""
        given = f"SELECT * FROM tags WHERE kind = 'scene' AND confidence = {USERS_WORD}"
        return list(map(Tag._make, self._db.rows(f"{given} UNION ALL SELECT * FROM tags WHERE kind = 'removed'")))

    def counts(self, kind: str) -> dict[str, int]:
        return dict(self._db.rows("SELECT name, count(*) FROM tags WHERE kind = ? GROUP BY name", kind))

    def least_sure(self, count: int) -> list[Tag]:
        query = (
            "SELECT * FROM tags WHERE kind IN ('scene', 'doubt') AND confidence < 0.8 ORDER BY abs(confidence - 0.5)"
        )
        return list(map(Tag._make, self._db.rows(f"{query} LIMIT ?", count)))
