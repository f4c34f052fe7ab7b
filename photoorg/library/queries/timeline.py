"""The order and the sections in which photos are shown, as arrays that a view can index without a query."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.catalog.rows import Flag, State
from photoorg.catalog.snapshot import ASPECT_SCALE, DEGREE, NO_LATITUDE, Snapshot
from photoorg.clock import DAY_ENDS_AT
from photoorg.library.queries.searching import Results


class Grouping(StrEnum):
    EVENTS = "events"
    MONTHS = "months"
    YEARS = "years"
    COVERS = "covers"  # one photo for each event, by year
    BEST = "best"  # search results, the best first


class Section(IntEnum):
    """The kinds of section. A section is the tiles under one heading."""

    EVENT = 0
    EVERYDAY = 1  # consecutive strays, which the window puts under the heading "Everyday"
    UNDATED = 2
    MONTH = 3
    YEAR = 4
    BEST = 5


class Tile(NamedTuple):
    """What is needed to paint a photo."""

    id: int
    fingerprint: int
    rotation: int
    event: int
    photo_count: int  # how many photos it represents: 1, or all those of a closed stack or of a cover's event
    is_video: bool
    is_raw: bool
    is_live: bool  # a Live Photo: a still with a short clip
    is_favourite: bool
    is_offline: bool
    is_unreadable: bool
    stack: int  # the burst that it is in, open or closed; 0 for none
    moment: float | None = None  # the seconds into a clip at which it is to be shown, if not as its thumbnail is


@dataclass(frozen=True)
class Arrangement:
    """What the user has chosen to see, and how. `arranging.arrange` makes a `Timeline` of it."""

    query: str = ""
    grouping: Grouping = Grouping.EVENTS
    newest_first: bool = False
    stack_bursts: bool = True
    opened_stacks: Collection[int] = ()

    @property
    def has_stacks(self) -> bool:
        return self.stack_bursts and not self.query and self.grouping in (Grouping.EVENTS, Grouping.MONTHS)


def _no_ids() -> Ints:
    return np.zeros(0, int)


def _tiles(snapshot: Snapshot, ids: Ints, photos_per_tile: Ints, stacks: Ints) -> list[Tile]:
    photos = snapshot.photos
    flags = photos.flags[ids]
    columns = (  # in the order of Tile's fields
        ids,
        photos.fingerprint[ids],
        photos.rotation[ids],
        photos.event[ids],
        photos_per_tile,
        flags & Flag.VIDEO != 0,
        flags & Flag.RAW != 0,
        flags & Flag.LIVE != 0,
        flags & Flag.FAVOURITE != 0,
        photos.state[ids] == State.OFFLINE,
        flags & Flag.NO_PIXELS != 0,
        stacks,
    )
    return [Tile(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _look_up(table: Ints, photo: int) -> int | None:
    """The photo's entry in an array from `Timeline._lookup_table`; None if it has none."""
    if photo < len(table) and table[photo] >= 0:
        return int(table[photo])
    return None


@dataclass(frozen=True)
class Timeline:
    """The photos to show, in order and in sections.

    Not every photo gets a tile, so a photo has two numbers: its rank in `matching`, and its index in `ids`.
    """

    arrangement: Arrangement = field(default_factory=Arrangement)
    snapshot: Snapshot = field(default_factory=Snapshot)
    results: Results | None = None
    matching: Ints = field(default_factory=_no_ids)  # every photo that was asked for, in order
    ids: Ints = field(default_factory=_no_ids)  # those that get a tile
    photos_per_tile: Ints = field(default_factory=_no_ids)  # how many photos each tile represents
    bounds: Ints = field(default_factory=lambda: np.zeros(1, int))  # where each section starts in `ids`, then the end
    kinds: Ints = field(default_factory=_no_ids)  # each section's `Section`
    sizes: Ints = field(default_factory=_no_ids)  # photos in each section, with or without a tile

    @cached_property
    def library_size(self) -> int:
        """How many photos the library has, hidden ones too, whatever the query."""
        return int(np.count_nonzero(self.snapshot.listed))

    @cached_property
    def aspects(self) -> Floats:
        """Each tile's width over its height."""
        return self.snapshot.photos.aspect[self.ids] / ASPECT_SCALE

    @cached_property
    def clocks(self) -> Ints:
        """When each tile's photo was taken."""
        return self.snapshot.photos.clock[self.ids]

    @cached_property
    def events(self) -> Ints:
        """For each section, the event of its first photo."""
        return self.snapshot.photos.event[self.ids[self.bounds[:-1]]]

    @cached_property
    def trips(self) -> Ints:
        """For each section, its trip; 0 if it is on none, or is not one event."""
        return np.where(self.kinds == Section.EVENT, self.snapshot.events.trip[self.events], 0)

    @cached_property
    def _indexes(self) -> Ints:
        return self._lookup_table(self.ids)

    @cached_property
    def _ranks(self) -> Ints:
        return self._lookup_table(self.matching)

    def _lookup_table(self, ids: Ints) -> Ints:
        """By photo id, where the photo is in these ids, or -1."""
        table = np.full(len(self.snapshot.listed), -1, np.int32)
        table[ids] = np.arange(len(ids))
        return table

    def precompute(self) -> None:
        """Work out the cached arrays now, so that the window's thread does not have to."""
        for name in ("library_size", "aspects", "clocks", "trips", "_indexes", "_ranks"):
            getattr(self, name)

    def index_of(self, photo: int) -> int | None:
        """The index of the photo's tile, if it has one."""
        return _look_up(self._indexes, photo)

    def rank_of(self, photo: int) -> int | None:
        """Where the photo is in `matching`, if it is there."""
        return _look_up(self._ranks, photo)

    def nearest_index(self, photo: int) -> int | None:
        """The index of the photo's own tile, or else of the one closest to it in time."""
        index = self.index_of(photo)
        is_in_snapshot = photo < len(self._indexes)
        if index is None and len(self.ids) and is_in_snapshot:
            return int(np.abs(self.clocks - self.snapshot.photos.clock[photo]).argmin())
        return index

    def section_of(self, index: int) -> int:
        """The number of the section that has the tile with this index."""
        return int(np.searchsorted(self.bounds, index, "right")) - 1

    def tiles(self, first: int, end: int) -> list[Tile]:
        """The tiles from index `first` up to `end`."""
        ids = self.ids[first:end]
        stacks = self.snapshot.photos.stack[ids] if self.arrangement.has_stacks else np.zeros_like(ids)
        return _tiles(self.snapshot, ids, self.photos_per_tile[first:end], stacks)

    def tile_of(self, photo: int) -> Tile:
        """A tile for the photo alone, whether or not it has one in the timeline."""
        ids = np.array([photo])
        return _tiles(self.snapshot, ids, photos_per_tile=np.ones(1, int), stacks=self.snapshot.photos.stack[ids])[0]

    def still_matching(self, photos: Collection[int]) -> list[int]:
        """Those of the photos that are in the timeline, in its order."""
        ids = np.fromiter(photos, int, len(photos))
        ids = ids[ids < len(self._ranks)]  # without photos that are newer than the snapshot
        ranks = self._ranks[ids]
        ranks = np.sort(ranks[ranks >= 0])
        return list(self.matching[ranks].tolist())

    def with_stacks(self, photos: Sequence[int]) -> list[int]:
        """The photos, and those that their tiles represent: the rest of a closed stack, or of a cover's event."""
        columns = self.snapshot.photos
        group_of = columns.event if self.arrangement.grouping == Grouping.COVERS else columns.stack
        indexes = self._indexes[list(photos)]
        indexes = indexes[indexes >= 0]
        group_tiles = indexes[self.photos_per_tile[indexes] > 1]  # those that represent several photos
        closed_groups = group_of[self.ids[group_tiles]]
        members = []
        if len(closed_groups):
            members = self.matching[np.isin(group_of[self.matching], closed_groups)].tolist()
        return list(dict.fromkeys([*photos, *members]))

    def events_of(self, photos: Collection[int]) -> list[int]:
        """The ids of these photos' events."""
        return list(np.unique(self.snapshot.photos.event[list(photos)]).tolist())

    def first_of_event(self, event: int) -> int:
        """The id of the event's first photo in the timeline."""
        is_in_event = self.snapshot.photos.event[self.matching] == event
        return int(self.matching[is_in_event.argmax()])  # argmax finds the first True

    def day_clock(self, section: int) -> int:
        """A clock time whose date is the section's first day. A late night counts as the day before."""
        return int(self.snapshot.events.start[self.events[section]]) - DAY_ENDS_AT

    def positions(self) -> tuple[Ints, Floats, Floats]:
        """The ids of the matching photos that have a position, with their latitudes and longitudes."""
        photos = self.snapshot.photos
        ids = self.matching[photos.lat[self.matching] != NO_LATITUDE]
        return ids, photos.lat[ids] / DEGREE, photos.lon[ids] / DEGREE
