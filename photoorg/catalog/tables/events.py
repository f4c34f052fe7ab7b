"""The table of events."""

from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.rows import EventRow
from photoorg.catalog.tables.table import Table
from photoorg.clock import Precision


class Events(Table[EventRow]):
    def dated(self) -> list[EventRow]:
        return self._select(f"size > 0 AND precision <= {Precision.DAY:d} ORDER BY start, id")

    def next_id(self) -> int:
        spoken_of = self._db.value("SELECT ifnull(max(id), 0) FROM said WHERE subject = 'event'")
        return max(super().next_id(), int(spoken_of) + 1)

    def labels(self) -> list[str]:
        return self._db.column("SELECT DISTINCT label FROM events WHERE label > ''")

    def undated_on_trips(self) -> list[EventRow]:
        return self._select(f"(trip > 0 OR at_home) AND precision > {Precision.DAY:d}")

    def reserve(self, ids: Iterable[int]) -> None:
        """Empty rows for those that have none yet."""
        wanted = set(ids)
        self.save(EventRow(id) for id in wanted - set(self.by_id(wanted)))

    def named_after(self, directories: Iterable[int]) -> list[int]:
        """Those that are, and the largest in each folder, which may come to be."""
        query = (
            "SELECT id FROM events WHERE directory = ? AND size > 0 ORDER BY title_source = 'folder' DESC, size DESC"
        )
        return [id for directory in directories for id in self._db.column(f"{query} LIMIT 20", directory)]

    def closest(self, clock: int, in_title: str) -> list[int]:
        where = "size > 0 AND instr(lower(title), lower(?2)) ORDER BY min(abs(start - ?1), abs([end] - ?1)) LIMIT 50"
        return self._db.column(f"SELECT id FROM events WHERE {where}", clock, in_title)

    def ids_labelled(self, labels: Iterable[str]) -> list[int]:
        return self._db.column(f"SELECT id FROM events WHERE label {IN_LIST}", as_list(labels))

    def least_sure(self, count: int) -> list[EventRow]:
        return self._select("size > 2 AND label != '' AND confidence < 0.8 ORDER BY confidence LIMIT ?", count)
