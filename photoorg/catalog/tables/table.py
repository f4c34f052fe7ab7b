"""What the tables that have an id and a revision in each row share."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.rows import State

Row = TypeVar("Row", bound=tuple[Any, ...])

LIVE = f"state < {State.GONE}"  # the condition for a file or photo that is still in the library


class Table(Generic[Row]):
    def __init__(self, db: Database, name: str, row: type[Row]) -> None:
        self._db, self._name = db, name
        self._make, self._fields = row._make, row._fields  # type: ignore[attr-defined]
        self._columns = ", ".join(self._fields)

    def _select(self, where: str, *values: Any) -> list[Row]:
        return list(map(self._make, self._db.rows(f"SELECT {self._columns} FROM {self._name} WHERE {where}", *values)))

    def get(self, id: int) -> Row | None:
        return next(iter(self._select("id = ?", id)), None)

    def __getitem__(self, id: int) -> Row:
        return self._select("id = ?", id)[0]

    def by_id(self, ids: Iterable[int]) -> dict[int, Row]:
        return {row[0]: row for row in self._select(f"id {IN_LIST}", as_list(ids))}

    def having(self, **equal: Any) -> list[Row]:
        return self._select(" AND ".join(f"{column} IS ?" for column in equal) or "1", *equal.values())

    def among(self, column: str, values: Iterable[Any]) -> list[Row]:
        return self._select(f"{column} {IN_LIST}", as_list(values))

    def next_id(self) -> int:
        return int(self._db.value(f"SELECT ifnull(max(id), 0) + 1 FROM {self._name}"))

    def save(self, rows: Iterable[Row]) -> None:
        values = f"{self._db.rev}{', ?' * len(self._fields)}"
        self._db.many(f"INSERT OR REPLACE INTO {self._name} (rev, {self._columns}) VALUES ({values})", rows)

    def intern(self, *values: Any) -> tuple[int, bool]:
        """The id of the row with these values, and whether it had to be added."""
        if found := self.having(**dict(zip(self._fields[1:], values, strict=True))):
            return found[0][0], False
        self.save([row := self._make((self.next_id(), *values))])
        return row[0], True
