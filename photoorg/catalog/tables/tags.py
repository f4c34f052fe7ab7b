"""The table of photos' keywords, albums and scenes."""

from collections.abc import Iterable
from typing import Any

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.rows import SURE, USERS_CONFIDENCE, Tag, TagKind

_EVEN_ODDS = 0.5  # the confidence at which the model is least sure either way


class Tags:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _select(self, where: str, *values: Any) -> list[Tag]:
        return list(map(Tag._make, self._db.rows(f"SELECT * FROM tags WHERE {where}", *values)))

    def of(self, photos: Iterable[int]) -> list[Tag]:
        """The tags of these photos, the most confident first."""
        return self._select(f"photo {IN_LIST} ORDER BY confidence DESC, name", as_list(photos))

    def replace(self, photos: Iterable[int], kinds: Iterable[str], tags: Iterable[Tag]) -> None:
        """Delete these photos' tags of these kinds, and then store `tags`."""
        self._db.rows(f"DELETE FROM tags WHERE photo {IN_LIST} AND +kind {IN_LIST}", as_list(photos), as_list(kinds))
        self._db.many("INSERT OR REPLACE INTO tags VALUES (?, ?, ?, ?)", tags)

    def photos(self, kind: str, name: str) -> list[int]:
        """Ids of the photos that have this tag."""
        return self._db.column("SELECT photo FROM tags WHERE kind = ? AND name = ?", kind, name)

    def names(self, kind: str) -> list[str]:
        """The names in use for this kind of tag, in order."""
        # It hops along the index from one name to the next. DISTINCT would take longer with every photo.
        query = """
            WITH RECURSIVE hops (hop) AS (
                SELECT min(name) FROM tags WHERE kind = ?1 AND name > ''
                UNION ALL
                SELECT (SELECT min(name) FROM tags WHERE kind = ?1 AND name > hop) FROM hops WHERE hop IS NOT NULL
            )
            SELECT hop FROM hops WHERE hop IS NOT NULL
        """
        return self._db.column(query, kind)

    def counts(self, kind: str) -> dict[str, int]:
        """By name, how many photos have each tag of this kind."""
        return dict(self._db.rows("SELECT name, count(*) FROM tags WHERE kind = ? GROUP BY name", kind))

    def users_scenes(self) -> list[Tag]:
        """The scenes that the user gave, and then those that the user took off."""
        given = f"SELECT * FROM tags WHERE kind = '{TagKind.SCENE}' AND confidence = {USERS_CONFIDENCE}"
        removed = f"SELECT * FROM tags WHERE kind = '{TagKind.REMOVED}'"
        return list(map(Tag._make, self._db.rows(f"{given} UNION ALL {removed}")))

    def least_sure(self, count: int) -> list[Tag]:
        """Up to `count` scenes that were given or nearly given, the closest calls first."""
        where = f"kind IN ('{TagKind.SCENE}', '{TagKind.DOUBT}') AND confidence < {SURE}"
        return self._select(f"{where} ORDER BY abs(confidence - {_EVEN_ODDS}) LIMIT ?", count)
