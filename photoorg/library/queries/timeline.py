"""The order and the sections in which photos are shown, as arrays that a view can index without a query."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, run_bounds, spread_in_runs
from photoorg.catalog.rows import Flag, State
from photoorg.catalog.snapshot import DEGREE, NOWHERE, Snapshot
from photoorg.clock import DAY_ENDS, Precision
from photoorg.library.library import Library
from photoorg.library.queries.searching import Results, Searcher

_PHOTOS_A_YEAR = 150  # shown at the farthest zoom
_THIN_YEAR = 12  # stray photos


class Grouping(StrEnum):
    EVENTS = "events"
    MONTHS = "months"
    YEARS = "years"
    COVERS = "covers"  # one photo for each event, by year
    BEST = "best"  # search results, the best first


class Section(IntEnum):
    EVENT = 0
    EVERYDAY = 1  # a run of stray photos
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
    stacked: int  # photos that it stands for
    is_video: bool
    is_raw: bool
    is_live: bool
    is_favourite: bool
    is_offline: bool
    is_unreadable: bool
    stack: int  # the burst that it is in, open or closed


@dataclass(frozen=True)
class Arrangement:
    query: str = ""
    grouping: Grouping = Grouping.EVENTS
    newest_first: bool = False
    stack_bursts: bool = True
    opened_stacks: Collection[int] = ()

    @property
    def has_stacks(self) -> bool:
        return self.stack_bursts and not self.query and self.grouping in (Grouping.EVENTS, Grouping.MONTHS)


def _empty(size: int = 0) -> Ints:
    return np.zeros(size, int)


@dataclass(frozen=True)
class Timeline:
    arrangement: Arrangement = field(default_factory=Arrangement)
    snapshot: Snapshot = field(default_factory=Snapshot)
    results: Results | None = None
    matching: Ints = field(default_factory=_empty)  # every photo that was asked for, in order
    ids: Ints = field(default_factory=_empty)  # those that get a tile
    stacked: Ints = field(default_factory=_empty)
    bounds: Ints = field(default_factory=lambda: _empty(1))  # where each section starts in `ids`, then the end
    kinds: Ints = field(default_factory=_empty)
    sizes: Ints = field(default_factory=_empty)  # photos in each section, with or without a tile

    @cached_property
    def library_size(self) -> int:
        return int(np.count_nonzero(self.snapshot.listed))

    @cached_property
    def aspects(self) -> Floats:
        return self.snapshot.photos.aspect[self.ids] / 1000

    @cached_property
    def clocks(self) -> Ints:
        return self.snapshot.photos.clock[self.ids]

    @cached_property
    def events(self) -> Ints:
        """Of each section's first photo."""
        return self.snapshot.photos.event[self.ids[self.bounds[:-1]]]

    @cached_property
    def trips(self) -> Ints:
        return np.where(self.kinds == Section.EVENT, self.snapshot.events.trip[self.events], 0)

    @cached_property
    def _indexes(self) -> Ints:
        return self._inverse(self.ids)

    @cached_property
    def _ranks(self) -> Ints:
        return self._inverse(self.matching)

    def _inverse(self, ids: Ints) -> Ints:
        places = np.full(len(self.snapshot.listed), -1, np.int32)
        places[ids] = np.arange(len(ids))
        return places

    def index_of(self, photo: int) -> int | None:
        return int(self._indexes[photo]) if photo < len(self._indexes) and self._indexes[photo] >= 0 else None

    def tile_for(self, photo: int) -> int | None:
        """The photo's own tile, or else the one closest to it in time."""
        if (index := self.index_of(photo)) is not None or not len(self.ids) or photo >= len(self._indexes):
            return index
        return int(np.abs(self.clocks - self.snapshot.photos.clock[photo]).argmin())

    def section_of(self, index: int) -> int:
        return int(np.searchsorted(self.bounds, index, "right")) - 1

    def tiles(self, first: int, end: int) -> list[Tile]:
        tiles = _tiles(self.snapshot, self.ids[first:end], self.stacked[first:end])
        return (
            tiles if self.arrangement.has_stacks else [tile._replace(stack=0) if tile.stack else tile for tile in tiles]
        )

    def still_matching(self, photos: Collection[int]) -> list[int]:
        """In the timeline's order."""
        ids = np.fromiter(photos, int, len(photos))
        ranks = self._ranks[ids[ids < len(self._ranks)]]
        return list(self.matching[np.sort(ranks[ranks >= 0])].tolist())

    def rank_of(self, photo: int) -> int | None:
        """Where it is in `matching`."""
        return int(self._ranks[photo]) if photo < len(self._ranks) and self._ranks[photo] >= 0 else None

    def with_stacks(self, photos: Sequence[int]) -> list[int]:
        """The photos, and those that their tiles stand for: a closed stack's, or a cover's event's."""
        columns = self.snapshot.photos
        groups = columns.event if self.arrangement.grouping == Grouping.COVERS else columns.stack
        indexes = self._indexes[list(photos)]
        closed = groups[self.ids[indexes[indexes >= 0]][self.stacked[indexes[indexes >= 0]] > 1]]
        under = self.matching[np.isin(groups[self.matching], closed)] if len(closed) else _empty()
        return list(dict.fromkeys([*photos, *under.tolist()]))

    def events_of(self, photos: Collection[int]) -> list[int]:
        return list(np.unique(self.snapshot.photos.event[list(photos)]).tolist())

    def first_of_event(self, event: int) -> int:
        return int(self.matching[(self.snapshot.photos.event[self.matching] == event).argmax()])

    def day_clock(self, section: int) -> int:
        """A time on the day that the section starts on."""
        return int(self.snapshot.events.start[self.events[section]]) - DAY_ENDS

    def tile_of(self, photo: int) -> Tile:
        return _tiles(self.snapshot, np.array([photo]), np.ones(1, int))[0]

    def positions(self) -> tuple[Ints, Floats, Floats]:
        """The matching photos that have a position, with their latitudes and longitudes."""
        photos = self.snapshot.photos
        ids = self.matching[photos.lat[self.matching] != NOWHERE]
        return ids, photos.lat[ids] / DEGREE, photos.lon[ids] / DEGREE


def _tiles(snapshot: Snapshot, ids: Ints, stacked: Ints) -> list[Tile]:
    photos = snapshot.photos
    flags = photos.flags[ids]
    marks = [flags & flag != 0 for flag in (Flag.VIDEO, Flag.RAW, Flag.LIVE, Flag.FAVOURITE)]
    marks += [photos.state[ids] == State.OFFLINE, flags & Flag.NO_PIXELS != 0]
    facts = ids, photos.fingerprint[ids], photos.rotation[ids], photos.event[ids], stacked
    columns = (*facts, *marks, photos.stack[ids])
    return list(map(Tile._make, zip(*(column.tolist() for column in columns), strict=True)))


def _in_order(snapshot: Snapshot, ids: Ints, newest_first: bool) -> Ints:
    """Events by their starts, the undated last; within an event, always in the order taken."""
    events, instants = snapshot.events, snapshot.photos.instant[ids]
    ranks = np.empty(len(events.instant), np.int64)
    ranks[np.lexsort((events.instant * (-1 if newest_first else 1), events.precision == Precision.NONE))] = np.arange(
        len(ranks)
    )
    return ids[np.argsort(ranks[snapshot.photos.event[ids]] << 36 | instants - instants.min(initial=0), kind="stable")]


def _sections(snapshot: Snapshot, ids: Ints, grouping: Grouping) -> tuple[Ints, Ints]:
    """For each photo, its kind of section and a key that changes where a section does."""
    events, of = snapshot.events, snapshot.photos.event[ids]
    months = (events.start - DAY_ENDS).astype("datetime64[s]").astype("datetime64[M]").astype(int)
    if grouping == Grouping.EVENTS:
        is_stray = events.stray.astype(bool) & (events.trip == 0)
        kinds = np.where(is_stray, Section.EVERYDAY, Section.EVENT)
        keys = np.where(is_stray, months // 12, np.arange(len(months)))
    else:
        kinds = np.full(len(months), Section.MONTH if grouping == Grouping.MONTHS else Section.YEAR)
        keys = months if grouping == Grouping.MONTHS else months // 12
    is_undated = (events.precision == Precision.NONE) & ~events.is_titled.astype(bool)
    return np.where(is_undated, Section.UNDATED, kinds)[of], np.where(is_undated, 0, keys)[of]


def _runs(kinds: Ints, keys: Ints, events: Ints) -> tuple[Ints, Ints]:
    """The sections' bounds and kinds. Thin years of strays share a section, and a lone stray keeps its title."""
    bounds = run_bounds(kinds, keys)
    is_thin = (kinds[bounds[:-1]] == Section.EVERYDAY) & (np.diff(bounds) < _THIN_YEAR)
    bounds = bounds[~np.r_[False, is_thin[:-1] & is_thin[1:], False]]
    first, last = bounds[:-1], bounds[1:] - 1
    is_lone = (kinds[first] == Section.EVERYDAY) & (events[first] == events[last])
    return bounds, np.where(is_lone, Section.EVENT, kinds[first])


def _stack_sizes(snapshot: Snapshot, ids: Ints, arrangement: Arrangement) -> Ints:
    """How many photos each stands for: 0 for one that is under another."""
    stacks, sizes = snapshot.photos.stack[ids], np.ones(len(ids), int)
    is_loose = (stacks == 0) | np.isin(stacks, list(arrangement.opened_stacks))
    if arrangement.has_stacks and not is_loose.all():
        bounds = run_bounds(np.where(is_loose, -ids, stacks), snapshot.photos.event[ids])
        sizes[:] = 0
        sizes[bounds[:-1]] = np.diff(bounds)
    return sizes


def _cover_sizes(snapshot: Snapshot, ids: Ints, arrangement: Arrangement) -> Ints:
    """An event's photos all stand under its cover, or under the first of them if the cover did not match."""
    of, sizes = snapshot.photos.event[ids], np.zeros(len(ids), int)
    bounds = run_bounds(of)
    at = bounds[:-1].copy()
    covers = np.flatnonzero(snapshot.events.cover[of] == ids)
    at[np.searchsorted(bounds, covers, "right") - 1] = covers
    events = snapshot.events
    is_minor = (events.stray.astype(bool) & (events.trip == 0)) | (events.precision == Precision.NONE)
    sizes[at] = np.diff(bounds) * (bool(arrangement.query) or is_minor[of].all() or ~is_minor[of[at]])
    return sizes


def _arranged(arrangement: Arrangement, snapshot: Snapshot, results: Results | None) -> Timeline:
    grouping = arrangement.grouping
    ids = results.ids if results else np.flatnonzero(snapshot.shown)
    if not len(ids):
        return Timeline(arrangement, snapshot, results)
    if grouping == Grouping.BEST and results:
        ids = ids[np.argsort(-results.scores, kind="stable")]
        kinds, keys = np.full(len(ids), Section.BEST), _empty(len(ids))
    else:
        ids = _in_order(snapshot, ids, arrangement.newest_first)
        kinds, keys = _sections(snapshot, ids, grouping)
    bounds, kinds = _runs(kinds, keys, snapshot.photos.event[ids])
    sizes = np.diff(bounds)
    if grouping == Grouping.YEARS:
        stacked = spread_in_runs(sizes, _PHOTOS_A_YEAR).astype(int)
    else:
        stacked = (_cover_sizes if grouping == Grouping.COVERS else _stack_sizes)(snapshot, ids, arrangement)
    has_tile = stacked > 0
    counts = np.add.reduceat(has_tile, bounds[:-1], dtype=int)
    sections = np.r_[0, np.cumsum(counts[counts > 0])], kinds[counts > 0], sizes[counts > 0]
    return Timeline(arrangement, snapshot, results, ids, ids[has_tile], stacked[has_tile], *sections)


def arrange(library: Library, searcher: Searcher, arrangement: Arrangement, shown: Timeline | None = None) -> Timeline:
    """If nothing in `shown` has changed, the result has the very same arrays."""
    if arrangement.query:
        results, snapshot = searcher.search(arrangement.query)
    else:
        results, snapshot = None, library.catalog.snapshot()
    is_same = shown and shown.arrangement == arrangement and not results and snapshot.shows_the_same(shown.snapshot)
    timeline = replace(shown, snapshot=snapshot) if shown and is_same else _arranged(arrangement, snapshot, results)
    for name in ("aspects", "clocks", "trips", "_indexes", "_ranks", "library_size"):
        getattr(timeline, name)  # worked out here, rather than on the window's thread
    return timeline
