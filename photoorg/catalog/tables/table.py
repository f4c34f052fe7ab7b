"""The base class for tables in which each row has an id and a revision."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from photoorg.catalog.database import IN_LIST, Database, as_list, placeholders
from photoorg.catalog.rows import State

Row = TypeVar("Row", bound=tuple[Any, ...])

LIVE = f"state < {State.GONE}"  # the condition for a file or photo that is still in the library


class Table(Generic[Row]):
    """A table whose columns are the fields of a named tuple, with `id` first."""

    def __init__(self, db: Database, name: str, row: type[Row]) -> None:
        self._db = db
        self._name = name
        self._make_row: Callable[[Iterable[Any]], Row] = row._make  # type: ignore[attr-defined]
        self._fields: tuple[str, ...] = row._fields  # type: ignore[attr-defined]
        self._columns = ", ".join(self._fields)

    def _select(self, where: str, *values: Any) -> list[Row]:
        rows = self._db.rows(f"SELECT {self._columns} FROM {self._name} WHERE {where}", *values)
        return list(map(self._make_row, rows))

    def _select_first(self, where: str, *values: Any) -> Row | None:
        rows = self._select(where, *values)
        return rows[0] if rows else None

    def _exists(self, where: str, *values: Any) -> bool:
        return bool(self._db.rows(f"SELECT 1 FROM {self._name} WHERE {where} LIMIT 1", *values))

    def get(self, id: int) -> Row | None:
        return self._select_first("id = ?", id)

    def __getitem__(self, id: int) -> Row:
        return self._select("id = ?", id)[0]

    def by_id(self, ids: Iterable[int]) -> dict[int, Row]:
        """The rows with these ids, by id. An id that has no row is left out."""
        return {row[0]: row for row in self._select(f"id {IN_LIST}", as_list(ids))}

    def having(self, **equal: Any) -> list[Row]:
        """The rows whose columns have these values: `having(photo=7)`. With no arguments, every row."""
        conditions = " AND ".join(f"{column} IS ?" for column in equal)
        return self._select(conditions or "TRUE", *equal.values())

    def among(self, column: str, values: Iterable[Any]) -> list[Row]:
        """The rows that have one of these values in the column."""
        return self._select(f"{column} {IN_LIST}", as_list(values))

    def ids_changed_since(self, revision: int) -> list[int]:
        """Ids of the rows that were saved after this revision."""
        return self._db.column(f"SELECT id FROM {self._name} WHERE rev > ?", revision)

    def next_id(self) -> int:
        """The id for a new row."""
        return int(self._db.value(f"SELECT ifnull(max(id), 0) + 1 FROM {self._name}"))

    def save(self, rows: Iterable[Row]) -> None:
        """Add these rows, or replace those with their ids, under the open transaction's revision."""
        values = f"{self._db.rev}, {placeholders(len(self._fields))}"
        self._db.many(f"INSERT OR REPLACE INTO {self._name} (rev, {self._columns}) VALUES ({values})", rows)

    def intern(self, *values: Any) -> tuple[int, bool]:
        """Find the row with these values (every column but `id`), or add it. Returns its id, and whether it is new."""
        columns_after_id = self._fields[1:]
        found = self.having(**dict(zip(columns_after_id, values, strict=True)))
        if found:
            id, *_ = found[0]
            return id, False
        id = self.next_id()
        self.save([self._make_row((id, *values))])
        return id, True
