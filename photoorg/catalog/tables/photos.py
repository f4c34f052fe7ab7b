"""The table of photos. Its queries pass over photos that are gone, unless they say otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.rows import PhotoRow
from photoorg.catalog.tables.table import LIVE, Table
from photoorg.clock import Precision

# Known to the day or better. SQLite uses the index photos_by_directory only if a query has its exact condition.
_DATED = f"{LIVE} AND precision < {Precision.MONTH:d}"
_ENDLESS = 1e18  # seconds; the gap before the first photo or after the last


class Photos(Table[PhotoRow]):
    def of_events(self, events: Iterable[int]) -> list[PhotoRow]:
        """The photos of these events, the oldest first."""
        return self._select(f"event {IN_LIST} AND {LIVE} ORDER BY instant, id", as_list(events))

    def by_event(self, events: Iterable[int]) -> defaultdict[int, list[PhotoRow]]:
        """By the id of each of these events, its photos, the oldest first."""
        found = defaultdict[int, list[PhotoRow]](list)
        for photo in self.of_events(events):
            found[photo.event].append(photo)
        return found

    def joined_to(self, ids: Iterable[int]) -> dict[int, int]:
        """For each of these photos that has been merged into another, its id mapped to the other photo's id."""
        # A merged photo has no files left, and the file that it last showed belongs to the other photo.
        query = f"""
            SELECT photos.id, files.photo
            FROM photos JOIN files ON files.id = photos.file AND files.photo != photos.id
            WHERE photos.id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM files AS own WHERE own.photo = +photos.id)
        """
        return dict(self._db.rows(query, as_list(ids)))

    def around(self, photo: PhotoRow, reach: int) -> list[PhotoRow]:
        """The photo with up to `reach` photos of its event on each side, the oldest first."""
        in_event = f"event = ? AND {LIVE}"
        earlier = f"{in_event} AND (instant, id) < (?, ?) ORDER BY instant DESC, id DESC LIMIT ?"
        this_and_later = f"{in_event} AND (instant, id) >= (?, ?) ORDER BY instant, id LIMIT ?"
        before = self._select(earlier, photo.event, photo.instant, photo.id, reach)
        after = self._select(this_and_later, photo.event, photo.instant, photo.id, reach + 1)
        return [*reversed(before), *after]

    def between(self, first: int, end: int) -> list[PhotoRow]:
        """The photos whose clock is `first` or later, and before `end`."""
        return self._select(f"clock >= ? AND clock < ? AND {LIVE}", first, end)

    def floating_between(self, first: int, end: int) -> list[PhotoRow]:
        """The floating photos whose clock is `first` or later, and before `end`."""
        return self._select(f"floating IS NOT NULL AND clock >= ? AND clock < ? AND {LIVE}", first, end)

    def gap_around(self, clock: int) -> float:
        """The seconds from the last photo before this time to the first one after; _ENDLESS without either."""
        before = f"SELECT clock FROM photos WHERE clock < ?1 AND {LIVE} ORDER BY clock DESC LIMIT 1"
        after = f"SELECT clock FROM photos WHERE clock >= ?1 AND {LIVE} ORDER BY clock LIMIT 1"
        gap = self._db.value(f"SELECT ({after}) - ({before})", clock)
        return _ENDLESS if gap is None else float(gap)

    def _clocks_and_offsets(self, first: int, last: int, where: str) -> list[Any]:
        query = f"""
            SELECT clock, stated_offset FROM photos
            WHERE clock BETWEEN ? AND ? AND {where} AND {LIVE} ORDER BY clock
        """
        return self._db.rows(query, first, last)

    def exact_clocks_between(self, first: int, last: int) -> list[tuple[int, int | None]]:
        """The clock and any stated UTC offset of each photo in this period that has an exact clock of its own."""
        return self._clocks_and_offsets(first, last, f"floating IS NULL AND precision = {Precision.SECOND:d}")

    def offsets_between(self, first: int, last: int) -> list[tuple[int, int]]:
        """The clock and the UTC offset of each photo in this period that states one, in order."""
        return self._clocks_and_offsets(first, last, "stated_offset IS NOT NULL")

    def period_of_directory(self, directory: int) -> tuple[int, int]:
        """The clocks of the folder's first and last dated photos; (0, 0) if it has none."""
        dated = f"FROM photos WHERE directory = ?1 AND {_DATED}"
        [(first, last)] = self._db.rows(f"SELECT (SELECT min(clock) {dated}), (SELECT max(clock) {dated})", directory)
        return first or 0, last or 0

    def directory_has_more(self, directory: int, count: int) -> bool:
        """Whether the folder has more than `count` dated photos."""
        query = f"SELECT 1 FROM photos WHERE directory = ? AND {_DATED} LIMIT 1 OFFSET ?"
        return bool(self._db.rows(query, directory, count))

    def any_located(self) -> bool:
        """Whether any photo, even one that is gone, has a position of its own."""
        return self._exists("fix_lat IS NOT NULL")

    def located_clocks(self, south: float = -90, north: float = 90) -> list[int]:
        """The clocks of the photos that lie between these latitudes."""
        return self._db.column(f"SELECT clock FROM photos WHERE lat BETWEEN ? AND ? AND {LIVE}", south, north)

    def with_problems(self) -> list[PhotoRow]:
        return self._select(f"problem != '' AND {LIVE}")
