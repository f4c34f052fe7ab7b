"""The table of photos."""

from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.rows import PhotoRow
from photoorg.catalog.tables.table import LIVE, Table
from photoorg.clock import Precision


class Photos(Table[PhotoRow]):
    def of_events(self, events: Iterable[int]) -> list[PhotoRow]:
        return self._select(f"event {IN_LIST} AND {LIVE} ORDER BY instant, id", as_list(events))

    def joined_to(self, ids: Iterable[int]) -> dict[int, int]:
        """For those of these photos that turned out to be part of another, that other's id."""
        joined = "photos JOIN files ON files.id = photos.file AND files.photo != photos.id"
        where = f"photos.id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM files AS own WHERE own.photo = +photos.id)"
        return dict(self._db.rows(f"SELECT photos.id, files.photo FROM {joined} WHERE {where}", as_list(ids)))

    def around(self, photo: PhotoRow, reach: int) -> list[PhotoRow]:
        """The photo, with so many of its event's on each side."""
        key = (photo.event, photo.instant, photo.id)
        same = f"event = ? AND {LIVE} AND (instant, id)"
        before = self._select(f"{same} < (?, ?) ORDER BY instant DESC, id DESC LIMIT ?", *key, reach)
        return before[::-1] + self._select(f"{same} >= (?, ?) ORDER BY instant, id LIMIT ?", *key, reach + 1)

    def between(self, first: int, end: int) -> list[PhotoRow]:
        return self._select(f"clock >= ? AND clock < ? AND {LIVE}", first, end)

    def floating_between(self, first: int, end: int) -> list[PhotoRow]:
        return self._select(f"floating IS NOT NULL AND clock >= ? AND clock < ? AND {LIVE}", first, end)

    def gap_around(self, clock: int) -> float:
        """From the last photo before this time to the first one after."""
        before = f"SELECT clock FROM photos WHERE clock < ?1 AND {LIVE} ORDER BY clock DESC LIMIT 1"
        after = f"SELECT clock FROM photos WHERE clock >= ?1 AND {LIVE} ORDER BY clock LIMIT 1"
        return float(self._db.value(f"SELECT ifnull(({after}) - ({before}), 1e18)", clock))

    def zones_between(self, first: int, end: int) -> list[tuple[int, int | None]]:
        """Clocks and stated offsets of the photos whose own clock is known, in order."""
        known = f"floating IS NULL AND precision = {Precision.SECOND:d} AND {LIVE}"
        return self._db.rows(
            f"SELECT clock, stated_offset FROM photos WHERE clock BETWEEN ? AND ? AND {known} ORDER BY clock",
            first,
            end,
        )

    def offsets_between(self, first: int, end: int) -> list[tuple[int, int]]:
        stated = f"stated_offset IS NOT NULL AND {LIVE} ORDER BY clock"
        return self._db.rows(
            f"SELECT clock, stated_offset FROM photos WHERE clock BETWEEN ? AND ? AND {stated}", first, end
        )

    def period_of_directory(self, directory: int) -> tuple[int, int]:
        dated = "FROM photos WHERE directory = ?1 AND state < 2 AND precision < 2"  # as the index has it
        first, last = self._db.rows(f"SELECT (SELECT min(clock) {dated}), (SELECT max(clock) {dated})", directory)[0]
        return first or 0, last or 0

    def directory_has_more(self, directory: int, count: int) -> bool:
        dated = "FROM photos WHERE directory = ? AND state < 2 AND precision < 2"
        return bool(self._db.rows(f"SELECT 1 {dated} LIMIT 1 OFFSET ?", directory, count))

    def any_located(self) -> bool:
        return bool(self._select("fix_lat IS NOT NULL LIMIT 1"))

    def located_clocks(self, south: float = -90, north: float = 90) -> list[int]:
        return self._db.column(f"SELECT clock FROM photos WHERE lat BETWEEN ? AND ? AND {LIVE}", south, north)

    def with_problems(self) -> list[PhotoRow]:
        return self._select(f"problem != '' AND {LIVE}")
