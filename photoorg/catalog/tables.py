"""Reading and writing rows."""

import os
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.rows import UNREAD, USERS_WORD, DirectoryRow, EventRow, FileRow, PhotoRow, State, Tag
from photoorg.clock import Precision
from photoorg.media.signature import Signature
from photoorg.paths import separator_of

Row = TypeVar("Row", bound=tuple[Any, ...])

_FEW = 20  # rows that are enough to go by, where thousands could match
_LIVE = f"state < {State.GONE}"
_UNDIGESTED = f"digest = '' AND state = {State.PRESENT} AND picture_sample IS NOT NULL"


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


class Directories(Table[DirectoryRow]):
    def under(self, folder: str) -> list[DirectoryRow]:
        """The folder and all below it."""
        inside = os.fsencode(folder.removesuffix(separator_of(folder)) + separator_of(folder))
        return self._select("path = ? OR path >= ? AND path < ?", os.fsencode(folder), inside, inside + b"\xff\xff")

    def displaced(self, ids: Iterable[int]) -> set[int]:
        """Those of these folders at whose paths the last scan found another drive."""
        other = (
            "SELECT 1 FROM directories AS other WHERE other.path = own.path AND other.id != own.id AND other.version"
        )
        return set(
            self._db.column(f"SELECT id FROM directories AS own WHERE id {IN_LIST} AND EXISTS ({other})", as_list(ids))
        )

    def with_problems(self) -> list[DirectoryRow]:
        return self._select("problem != ''")


class Files(Table[FileRow]):
    def in_family(self, directory: int, family: bytes) -> list[FileRow]:
        return self._select("directory = ? AND family = ?", directory, family)

    def nominated_by(self, signature: Signature) -> list[FileRow]:
        """Files with the same sample. Of very many, some with the same digest, some with none, and some others."""
        files = self._select(f"sample = ? LIMIT {_FEW}", signature.sample)
        if len(files) == _FEW:
            for digest in {"", signature.digest}:
                files += self._select(f"sample = ? AND digest = ? LIMIT {_FEW}", signature.sample, digest)
        return files

    def undigested_with(self, samples: Iterable[int]) -> list[FileRow]:
        """Files within reach that have one of these samples, and were never read whole."""
        return self._select(f"sample {IN_LIST} AND digest = '' AND state = {State.PRESENT}", as_list(samples))

    def unequal_to(self, file: FileRow) -> list[FileRow]:
        """Files that count as its copies, though they have another digest."""
        where = "sample = ?1 AND digest > '' AND digest < ?2 AND fingerprint = ?3"
        before = self._select(where, file.sample, file.digest, file.fingerprint)
        return before + self._select(
            "sample = ? AND digest > ? AND fingerprint = ?", file.sample, file.digest, file.fingerprint
        )

    def at(self, directory: int, family: bytes, name: bytes) -> FileRow | None:
        """The file that has this name in the folder now."""
        return next(
            iter(self._select(f"directory = ? AND family = ? AND name = ? AND {_LIVE}", directory, family, name)), None
        )

    def had_picture(self, signature: Signature, end: int) -> bool:
        """Whether a file with an id below `end` has the same sample of its picture."""
        return end > 1 and bool(self._select("picture_sample = ? AND id < ? LIMIT 1", signature.picture_sample, end))

    def with_picture(self, picture_sample: int | None, end: int) -> list[FileRow]:
        """Some files with ids below `end` and this sample of their picture: the latest to leave, then others."""
        where = f"picture_sample = ? AND state = ? AND id < ? ORDER BY id DESC LIMIT {_FEW}"
        states = (State.GONE, State.OFFLINE, State.PRESENT)
        return [file for state in states for file in self._select(where, picture_sample, state, end)]

    def of_shot(self, name: bytes, clock: int, end: int) -> list[FileRow]:
        """Some files with ids below `end` that have this name and were taken at this time, the latest first."""
        where = f"json_extract(facts, '$.taken[0]') = ? AND name = ? AND id < ? ORDER BY id DESC LIMIT {_FEW}"
        return self._select(where, clock, name, end)

    def supposed_copies(self) -> list[FileRow]:
        """Files within reach that count as copies of others, but were never read whole."""
        shared = f"SELECT sample FROM files WHERE {_LIVE} GROUP BY sample HAVING count(*) > 1"
        return self._select(f"sample IN ({shared}) AND {_UNDIGESTED}")

    def undigested(self, extensions: Iterable[str]) -> list[FileRow]:
        """Files within reach that were never read whole, and have one of these extensions."""
        has_one = "EXISTS (SELECT 1 FROM json_each(?) WHERE CAST(name AS TEXT) LIKE '%.' || value)"
        return self._select(f"{_UNDIGESTED} AND {has_one}", as_list(extensions))

    def read_by_older(self, reader_version: int, limit: int) -> list[FileRow]:
        """Files that an older version of the reader read, and that are not yet marked to be read again."""
        return self._select(f"reader_version < ? AND version != {UNREAD} AND {_LIVE} LIMIT ?", reader_version, limit)

    def due_for_retry(self, now: float) -> list[FileRow]:
        return self._select("retry_at > 0 AND retry_at <= ?", now)

    def live_in(self, directory: int) -> list[FileRow]:
        return self._select(f"directory = ? AND {_LIVE}", directory)

    def next_photo(self) -> int:
        used = ("max(photo) FROM files", "max(id) FROM photos", "max(id) FROM said WHERE subject = 'photo'")
        highest = ", ".join(f"ifnull((SELECT {query}), 0)" for query in used)
        return int(self._db.value(f"SELECT max({highest}) + 1"))

    def versions_in(self, directory: int) -> list[int]:
        return self._db.column(f"SELECT version FROM files WHERE directory = ? AND {_LIVE}", directory)

    def has_other_than(self, directory: int, state: int) -> bool:
        return bool(self._select(f"directory = ? AND state != ? AND {_LIVE} LIMIT 1", directory, state))

    def photos_in(self, directories: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT photo FROM files WHERE directory {IN_LIST} AND {_LIVE}", as_list(directories))

    def live_ids_in(self, directories: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT id FROM files WHERE directory {IN_LIST} AND {_LIVE}", as_list(directories))

    def photos_with_copies(self) -> list[int]:
        copies = f"SELECT photo FROM files WHERE state = {State.PRESENT} GROUP BY fingerprint HAVING count(*) > 1"
        return self._db.column(f"SELECT DISTINCT photo FROM ({copies})")


class Photos(Table[PhotoRow]):
    def of_events(self, events: Iterable[int]) -> list[PhotoRow]:
        return self._select(f"event {IN_LIST} AND {_LIVE} ORDER BY instant, id", as_list(events))

    def joined_to(self, ids: Iterable[int]) -> dict[int, int]:
        """For those of these photos that turned out to be part of another, that other's id."""
        joined = "photos JOIN files ON files.id = photos.file AND files.photo != photos.id"
        where = f"photos.id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM files AS own WHERE own.photo = +photos.id)"
        return dict(self._db.rows(f"SELECT photos.id, files.photo FROM {joined} WHERE {where}", as_list(ids)))

    def around(self, photo: PhotoRow, reach: int) -> list[PhotoRow]:
        """The photo, with so many of its event's on each side."""
        key = (photo.event, photo.instant, photo.id)
        same = f"event = ? AND {_LIVE} AND (instant, id)"
        before = self._select(f"{same} < (?, ?) ORDER BY instant DESC, id DESC LIMIT ?", *key, reach)
        return before[::-1] + self._select(f"{same} >= (?, ?) ORDER BY instant, id LIMIT ?", *key, reach + 1)

    def between(self, first: int, end: int) -> list[PhotoRow]:
        return self._select(f"clock >= ? AND clock < ? AND {_LIVE}", first, end)

    def floating_between(self, first: int, end: int) -> list[PhotoRow]:
        return self._select(f"floating IS NOT NULL AND clock >= ? AND clock < ? AND {_LIVE}", first, end)

    def gap_around(self, clock: int) -> float:
        """From the last photo before this time to the first one after."""
        before = f"SELECT clock FROM photos WHERE clock < ?1 AND {_LIVE} ORDER BY clock DESC LIMIT 1"
        after = f"SELECT clock FROM photos WHERE clock >= ?1 AND {_LIVE} ORDER BY clock LIMIT 1"
        return float(self._db.value(f"SELECT ifnull(({after}) - ({before}), 1e18)", clock))

    def zones_between(self, first: int, end: int) -> list[tuple[int, int | None]]:
        """Clocks and stated offsets of the photos whose own clock is known, in order."""
        known = f"floating IS NULL AND precision = {Precision.SECOND:d} AND {_LIVE}"
        return self._db.rows(
            f"SELECT clock, stated_offset FROM photos WHERE clock BETWEEN ? AND ? AND {known} ORDER BY clock",
            first,
            end,
        )

    def offsets_between(self, first: int, end: int) -> list[tuple[int, int]]:
        stated = f"stated_offset IS NOT NULL AND {_LIVE} ORDER BY clock"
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
        return self._db.column(f"SELECT clock FROM photos WHERE lat BETWEEN ? AND ? AND {_LIVE}", south, north)

    def with_problems(self) -> list[PhotoRow]:
        return self._select(f"problem != '' AND {_LIVE}")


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


class Todo:
    """What is stale, by kind and id. Work is listed in the transaction that causes it, so none is ever forgotten."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, kind: str, ids: Iterable[int] = (0,)) -> None:
        self._db.many(f"INSERT OR REPLACE INTO todo VALUES (?, ?, {self._db.rev})", ((kind, id) for id in ids))

    def waiting(self, kind: str, limit: int) -> list[int]:
        return self._db.column("SELECT id FROM todo WHERE kind = ? ORDER BY id DESC LIMIT ?", kind, limit)

    def just_added(self, kind: str) -> list[int]:
        """In the open transaction."""
        return self._db.column("SELECT id FROM todo WHERE rev = ? AND kind = ?", self._db.rev, kind)

    def done(self, kind: str, ids: Iterable[int]) -> None:
        self._db.rows(f"DELETE FROM todo WHERE kind = ? AND id {IN_LIST}", kind, as_list(ids))

    def are_unchanged(self, kind: str, ids: list[int], rev: int) -> bool:
        """Whether they are all still waiting, and have been since this revision."""
        query = f"SELECT count(*) FROM todo WHERE kind = ? AND id {IN_LIST} AND +rev <= ?"
        return bool(self._db.value(query, kind, as_list(ids), rev) == len(ids))

    def count(self, kind: str) -> int:
        return int(self._db.value("SELECT count(*) FROM todo WHERE kind = ?", kind))

    def is_empty(self) -> bool:
        return not self._db.rows("SELECT 1 FROM todo LIMIT 1")
