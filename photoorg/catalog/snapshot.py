"""The whole library as arrays indexed by id, for what must look at every photo at once: timeline, search, map."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from photoorg.arrays import Ints, Mask
from photoorg.catalog.database import Database
from photoorg.catalog.rows import Flag, State
from photoorg.clock import Precision

DEGREE = 100_000  # positions are held as whole numbers of these parts
NOWHERE = 999 * DEGREE
_CHUNK = 50_000


def integers(text: str | None) -> Ints:
    """Of SQLite's group_concat, which hands over a column some ten times faster than rows do, and without the GIL."""
    return np.fromstring(text or "", np.int64, sep=",")


def _column(dtype: str, sql: str = "", blank: int = 0) -> Any:
    return field(default_factory=lambda: np.full(1, blank, dtype), metadata={"sql": sql})


@dataclass(frozen=True)
class _Columns:
    """Row 0 is blank, and stands for "none"."""

    def updated(self, db: Database, table: str, since: int) -> Self:
        """With the rows changed after a revision. The arrays are new, so other threads may go on with the old."""
        if not db.rows(f"SELECT 1 FROM {table} WHERE rev > ? LIMIT 1", since):
            return self
        size = db.value(f"SELECT max(id) + 1 FROM {table}")
        columns = fields(self)
        arrays = {column.name: getattr(self, column.name) for column in columns}
        arrays = {name: np.append(old, np.full(size - len(old), old[0])) for name, old in arrays.items()}
        lists = ", ".join(f"group_concat({column.metadata['sql'] or column.name})" for column in columns)
        select = f"SELECT group_concat(id), {lists} FROM {table}"
        parts = [(f"{select} WHERE id >= ? AND id < ?", at, at + _CHUNK) for at in range(0, size, _CHUNK)]
        for part in [(f"{select} WHERE rev > ?", since)] if since >= 0 else parts:
            ids, *values = map(integers, db.rows(*part)[0])
            for array, value in zip(arrays.values(), values, strict=True):
                array[ids] = value
        return replace(self, **arrays)


@dataclass(frozen=True)
class PhotoColumns(_Columns):
    state: Ints = _column("i1", blank=State.GONE)
    flags: Ints = _column("i2")
    rating: Ints = _column("i1")
    rotation: Ints = _column("i2")
    aspect: Ints = _column("i4", "iif(width > 0 AND height > 0, 1000 * width / height, 1333)")
    fingerprint: Ints = _column("i8")
    clock: Ints = _column("i8")
    instant: Ints = _column("i8")
    precision: Ints = _column("i1")
    lat: Ints = _column("i4", f"ifnull(CAST(lat * {DEGREE} AS INT), {NOWHERE})", NOWHERE)
    lon: Ints = _column("i4", f"ifnull(CAST(lon * {DEGREE} AS INT), 0)")
    place: Ints = _column("i4")
    event: Ints = _column("i4")
    directory: Ints = _column("i4")
    is_embedded: Ints = _column("?", "embedded = fingerprint AND embedded != 0")
    stack: Ints = _column("i4")


@dataclass(frozen=True)
class EventColumns(_Columns):
    start: Ints = _column("i8")
    instant: Ints = _column("i8")
    precision: Ints = _column("i1")
    place: Ints = _column("i4")
    trip: Ints = _column("i4")
    stray: Ints = _column("?", "stray AND title_source != 'folder'")
    is_titled: Ints = _column("?", "title_source = 'user'")
    cover: Ints = _column("i4")


@dataclass(frozen=True)
class TripColumns(_Columns):
    start: Ints = _column("i8")
    place: Ints = _column("i4")


@dataclass(frozen=True)
class PlaceColumns(_Columns):
    area: Ints = _column("i4")


@dataclass(frozen=True)
class DocumentColumns(_Columns):
    mass: Ints = _column("i4")


def look_up(column: Ints, ids: Ints) -> Ints:
    """A column's values, and its blank for ids that it does not have yet."""
    return column[np.where(ids < len(column), ids, 0)]


@dataclass(frozen=True)
class Snapshot:
    rev: int = -1
    photos: PhotoColumns = field(default_factory=PhotoColumns)
    events: EventColumns = field(default_factory=EventColumns)
    trips: TripColumns = field(default_factory=TripColumns)
    places: PlaceColumns = field(default_factory=PlaceColumns)
    documents: DocumentColumns = field(default_factory=DocumentColumns)

    def updated(self, db: Database) -> "Snapshot":
        with db.reading():
            if (rev := db.rev) == self.rev:
                return self
            tables = [table.name for table in fields(self)[1:]]
            return Snapshot(rev, *(getattr(self, table).updated(db, table, self.rev) for table in tables))

    def shows_the_same(self, other: "Snapshot") -> bool:
        return self.photos is other.photos and self.events is other.events and self.trips is other.trips

    @cached_property
    def listed(self) -> Mask:
        """Photos in the library that have their event, hidden ones too."""
        is_listed: Mask = (self.photos.state < State.GONE) & (self.photos.event > 0)
        return is_listed

    @cached_property
    def shown(self) -> Mask:
        is_shown: Mask = self.listed & (self.photos.flags & Flag.HIDDEN == 0)
        return is_shown

    @cached_property
    def has_picture(self) -> Mask:
        """Listed photos, but for those that could not be decoded."""
        has_picture: Mask = self.listed & (self.photos.flags & Flag.NO_PIXELS == 0)
        return has_picture

    @cached_property
    def embedded(self) -> Mask:
        return np.asarray(self.listed & self.photos.is_embedded.astype(bool))

    @cached_property
    def dated(self) -> Mask:
        return self.photos.precision < Precision.NONE

    @cached_property
    def place_or_events(self) -> Ints:
        """Each photo's place; without one, its event's; without that, its trip's."""
        events = np.where(self.events.place > 0, self.events.place, look_up(self.trips.place, self.events.trip))
        is_borrowing = (self.photos.place == 0) & (self.photos.flags & Flag.SCREENSHOT == 0)
        return np.where(is_borrowing, events[self.photos.event], self.photos.place)
