"""The whole library as arrays indexed by id, for what must look at every photo at once: timeline, search, map."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from photoorg.arrays import Ints, Mask
from photoorg.catalog.database import Database
from photoorg.catalog.rows import Flag, State, TitleSource
from photoorg.clock import Precision

DEGREE = 100_000  # positions are held as integers: degrees multiplied by this
NO_LATITUDE = 999 * DEGREE  # the latitude of a photo without a position
ASPECT_SCALE = 1000  # an aspect, a photo's width over its height, is held in thousandths
_USUAL_ASPECT = 1333  # 4:3, for a photo whose size is not known
_NEVER_READ = -1  # the revision of an empty snapshot
_CHUNK = 50_000  # rows for each query, when a table is first read


def integers(text: str | None) -> Ints:
    """The numbers in a result of SQLite's group_concat.

    group_concat hands over a column some ten times faster than rows do, and without the GIL.
    """
    return np.fromstring(text or "", np.int64, sep=",")


def _column(dtype: type[np.generic], sql: str = "", blank: int = 0) -> Any:
    """The dataclass field for one array. It is filled from `sql`, or else from the table's column of the same name.

    `blank` is the value at index 0, and at any id that has no row.
    """
    return field(default_factory=lambda: np.full(1, blank, dtype), metadata={"sql": sql})


def _lengthened(array: Ints, size: int) -> Ints:
    """A copy of the array, padded to this size with its blank, which is the value at index 0."""
    blank = array[0]
    return np.append(array, np.full(size - len(array), blank))


def _conditions_for_changes(since: int, size: int) -> list[str]:
    """SQL conditions, one for each query, that together select the rows that changed after the revision `since`."""
    if since == _NEVER_READ:
        return [f"id >= {first} AND id < {first + _CHUNK}" for first in range(0, size, _CHUNK)]
    return [f"rev > {since}"]


@dataclass(frozen=True)
class _Columns:
    """One table, as an array for each column, indexed by id. Row 0 is blank, and stands for "none"."""

    def updated(self, db: Database, table: str, since: int) -> Self:
        """These columns, brought up to date with the rows that changed after the revision `since`.

        If any row changed, the result has new arrays, so that other threads can go on using the old ones.
        """
        if not db.rows(f"SELECT 1 FROM {table} WHERE rev > ? LIMIT 1", since):
            return self
        size = db.value(f"SELECT max(id) + 1 FROM {table}")
        arrays = {column.name: _lengthened(getattr(self, column.name), size) for column in fields(self)}
        expressions = [column.metadata["sql"] or column.name for column in fields(self)]
        lists = ", ".join(f"group_concat({expression})" for expression in expressions)
        for condition in _conditions_for_changes(since, size):
            [(id_list, *value_lists)] = db.rows(f"SELECT group_concat(id), {lists} FROM {table} WHERE {condition}")
            ids = integers(id_list)
            for array, value_list in zip(arrays.values(), value_lists, strict=True):
                array[ids] = integers(value_list)
        return replace(self, **arrays)


@dataclass(frozen=True)
class PhotoColumns(_Columns):
    state: Ints = _column(np.int8, blank=State.GONE)
    flags: Ints = _column(np.int16)
    rating: Ints = _column(np.int8)
    rotation: Ints = _column(np.int16)
    aspect: Ints = _column(np.int32, f"iif(width > 0 AND height > 0, {ASPECT_SCALE} * width / height, {_USUAL_ASPECT})")
    fingerprint: Ints = _column(np.int64)
    clock: Ints = _column(np.int64)
    instant: Ints = _column(np.int64)
    precision: Ints = _column(np.int8)
    lat: Ints = _column(np.int32, f"ifnull(CAST(lat * {DEGREE} AS INT), {NO_LATITUDE})", blank=NO_LATITUDE)
    lon: Ints = _column(np.int32, f"ifnull(CAST(lon * {DEGREE} AS INT), 0)")
    place: Ints = _column(np.int32)
    event: Ints = _column(np.int32)
    directory: Ints = _column(np.int32)
    is_embedded: Ints = _column(np.bool, "embedded = fingerprint AND embedded != 0")
    stack: Ints = _column(np.int32)


@dataclass(frozen=True)
class EventColumns(_Columns):
    start: Ints = _column(np.int64)
    instant: Ints = _column(np.int64)
    precision: Ints = _column(np.int8)
    place: Ints = _column(np.int32)
    trip: Ints = _column(np.int32)
    # An event that is named after its folder does not count as a stray, however small it is.
    stray: Ints = _column(np.bool, f"stray AND title_source != '{TitleSource.FOLDER}'")
    is_titled: Ints = _column(np.bool, f"title_source = '{TitleSource.USER}'")  # by the user
    cover: Ints = _column(np.int32)


@dataclass(frozen=True)
class TripColumns(_Columns):
    start: Ints = _column(np.int64)


@dataclass(frozen=True)
class PlaceColumns(_Columns):
    area: Ints = _column(np.int32)


@dataclass(frozen=True)
class DocumentColumns(_Columns):
    mass: Ints = _column(np.int32)  # see `words.Document`


def look_up(column: Ints, ids: Ints) -> Ints:
    """`column[ids]`, except that an id beyond the end of the column gets the blank value, from index 0."""
    return column[np.where(ids < len(column), ids, 0)]


@dataclass(frozen=True)
class Snapshot:
    rev: int = _NEVER_READ
    photos: PhotoColumns = field(default_factory=PhotoColumns)
    events: EventColumns = field(default_factory=EventColumns)
    trips: TripColumns = field(default_factory=TripColumns)
    places: PlaceColumns = field(default_factory=PlaceColumns)
    documents: DocumentColumns = field(default_factory=DocumentColumns)

    def updated(self, db: Database) -> "Snapshot":
        """The snapshot of the catalog as it is now, which is this one if nothing has been written since."""
        with db.reading():
            rev = db.rev
            if rev == self.rev:
                return self
            return Snapshot(
                rev=rev,
                photos=self.photos.updated(db, "photos", self.rev),
                events=self.events.updated(db, "events", self.rev),
                trips=self.trips.updated(db, "trips", self.rev),
                places=self.places.updated(db, "places", self.rev),
                documents=self.documents.updated(db, "documents", self.rev),
            )

    def shows_the_same(self, other: "Snapshot") -> bool:
        """Whether no photo, event or trip has changed between the two."""
        return self.photos is other.photos and self.events is other.events and self.trips is other.trips

    def _lacks(self, flag: int) -> Mask:
        """By photo id, whether the photo does not have this `Flag`."""
        lacks: Mask = (self.photos.flags & flag) == 0
        return lacks

    def in_time_order(self, chosen: Mask) -> Ints:
        """The ids of the chosen photos, the oldest first."""
        ids = np.flatnonzero(chosen)
        return ids[np.argsort(self.photos.instant[ids], kind="stable")]

    @cached_property
    def listed(self) -> Mask:
        """Photos that are not gone and have been given an event, including hidden ones."""
        is_listed: Mask = (self.photos.state < State.GONE) & (self.photos.event > 0)
        return is_listed

    @cached_property
    def shown(self) -> Mask:
        """Listed photos that are not hidden."""
        return self.listed & self._lacks(Flag.HIDDEN)

    @cached_property
    def has_picture(self) -> Mask:
        """Listed photos, except those that could not be decoded."""
        return self.listed & self._lacks(Flag.NO_PIXELS)

    @cached_property
    def within_reach(self) -> Mask:
        """Photos whose files are neither offline nor gone."""
        return np.asarray(self.photos.state == State.PRESENT)

    @cached_property
    def embedded(self) -> Mask:
        """Listed photos that have an embedding of the picture that they have now."""
        return np.asarray(self.listed & self.photos.is_embedded.astype(bool))

    @cached_property
    def dated(self) -> Mask:
        """Photos of which at least the year is known."""
        return self.photos.precision < Precision.NONE

    @cached_property
    def best_known_place(self) -> Ints:
        """Each photo's place; without one, its event's, which is only as exact as the evidence for the whole event."""
        # A screenshot was not taken anywhere, so it borrows no place.
        is_borrowing = (self.photos.place == 0) & self._lacks(Flag.SCREENSHOT)
        return np.where(is_borrowing, self.events.place[self.photos.event], self.photos.place)
