"""Making a timeline: putting photos in order, cutting them into sections, and choosing which get a tile."""

from dataclasses import replace

import numpy as np

from photoorg.arrays import Ints, Mask, run_bounds, spread_in_runs
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import Snapshot
from photoorg.clock import DAY_ENDS, Precision
from photoorg.library.queries.searching import Results, Searcher
from photoorg.library.queries.timeline import Arrangement, Grouping, Section, Timeline

_PHOTOS_A_YEAR = 150  # shown at the farthest zoom
_THIN_YEAR = 12  # stray photos


def _in_time_order(snapshot: Snapshot, ids: Ints, newest_first: bool) -> Ints:
    """The ids by their events' starts, the undated last. Within an event they are always in the order taken."""
    events = snapshot.events
    starts = -events.instant if newest_first else events.instant
    event_order = np.lexsort((starts, events.precision == Precision.NONE))
    rank_of_event = np.empty(len(event_order), np.int64)
    rank_of_event[event_order] = np.arange(len(event_order))
    return ids[np.lexsort((snapshot.photos.instant[ids], rank_of_event[snapshot.photos.event[ids]]))]


def _is_everyday(snapshot: Snapshot) -> Mask:
    """By event id, whether the event is a stray photo or two, on no trip."""
    return np.asarray(snapshot.events.stray.astype(bool) & (snapshot.events.trip == 0))


def _section_keys(snapshot: Snapshot, ids: Ints, grouping: Grouping) -> tuple[Ints, Ints]:
    """For each photo, its kind of section, and a key that changes where a section does."""
    events = snapshot.events
    months = (events.start - DAY_ENDS).astype("datetime64[s]").astype("datetime64[M]").astype(int)
    years = months // 12
    if grouping == Grouping.EVENTS:
        is_everyday = _is_everyday(snapshot)
        kinds = np.where(is_everyday, Section.EVERYDAY, Section.EVENT)
        keys = np.where(is_everyday, years, np.arange(len(years)))
    elif grouping == Grouping.MONTHS:
        kinds = np.full(len(months), Section.MONTH)
        keys = months
    else:
        kinds = np.full(len(years), Section.YEAR)
        keys = years
    is_undated = (events.precision == Precision.NONE) & ~events.is_titled.astype(bool)
    event_of_photo = snapshot.photos.event[ids]
    return np.where(is_undated, Section.UNDATED, kinds)[event_of_photo], np.where(is_undated, 0, keys)[event_of_photo]


def _sections(kinds: Ints, keys: Ints, events: Ints) -> tuple[Ints, Ints]:
    """The sections' bounds and kinds, from each photo's kind, key and event."""
    bounds = run_bounds(kinds, keys)
    # Thin years of strays that follow one another share a section.
    is_thin = (kinds[bounds[:-1]] == Section.EVERYDAY) & (np.diff(bounds) < _THIN_YEAR)
    is_between_thin = np.concatenate([[False], is_thin[:-1] & is_thin[1:], [False]])
    bounds = bounds[~is_between_thin]
    # A stray that is alone in its section keeps its own title.
    firsts = bounds[:-1]
    lasts = bounds[1:] - 1
    is_alone = (kinds[firsts] == Section.EVERYDAY) & (events[firsts] == events[lasts])
    return bounds, np.where(is_alone, Section.EVENT, kinds[firsts])


def _stacked_in_bursts(snapshot: Snapshot, ids: Ints, arrangement: Arrangement) -> Ints:
    """How many photos each stands for, when a closed burst stands under its first. 0 for one that is under another."""
    stacks = snapshot.photos.stack[ids]
    is_loose = (stacks == 0) | np.isin(stacks, list(arrangement.opened_stacks))
    if not arrangement.has_stacks or is_loose.all():
        return np.ones(len(ids), int)
    keys = np.where(is_loose, -ids, stacks)  # a loose photo has a key of its own
    bounds = run_bounds(keys, snapshot.photos.event[ids])
    stacked = np.zeros(len(ids), int)
    stacked[bounds[:-1]] = np.diff(bounds)
    return stacked


def _stacked_under_covers(snapshot: Snapshot, ids: Ints, arrangement: Arrangement) -> Ints:
    """How many photos each stands for, when an event stands under its cover, or its first if that did not match."""
    event_of_photo = snapshot.photos.event[ids]
    bounds = run_bounds(event_of_photo)
    tops = bounds[:-1].copy()
    covers = np.flatnonzero(snapshot.events.cover[event_of_photo] == ids)
    tops[np.searchsorted(bounds, covers, "right") - 1] = covers
    sizes = np.diff(bounds)
    # Strays and undated files get no tile, unless they were searched for or are all that there is.
    is_minor = (_is_everyday(snapshot) | (snapshot.events.precision == Precision.NONE))[event_of_photo[tops]]
    if not arrangement.query and not is_minor.all():
        sizes[is_minor] = 0
    stacked = np.zeros(len(ids), int)
    stacked[tops] = sizes
    return stacked


def _arranged(arrangement: Arrangement, snapshot: Snapshot, results: Results | None) -> Timeline:
    grouping = arrangement.grouping
    ids = results.ids if results else np.flatnonzero(snapshot.shown)
    if not len(ids):
        return Timeline(arrangement, snapshot, results)
    if grouping == Grouping.BEST and results:
        ids = ids[np.argsort(-results.scores, kind="stable")]
        kinds: Ints = np.full(len(ids), Section.BEST)
        keys: Ints = np.zeros(len(ids), int)
    else:
        ids = _in_time_order(snapshot, ids, arrangement.newest_first)
        kinds, keys = _section_keys(snapshot, ids, grouping)
    bounds, section_kinds = _sections(kinds, keys, snapshot.photos.event[ids])
    sizes = np.diff(bounds)
    if grouping == Grouping.YEARS:
        stacked = spread_in_runs(sizes, _PHOTOS_A_YEAR).astype(int)
    elif grouping == Grouping.COVERS:
        stacked = _stacked_under_covers(snapshot, ids, arrangement)
    else:
        stacked = _stacked_in_bursts(snapshot, ids, arrangement)
    has_tile = stacked > 0
    tile_counts = np.add.reduceat(has_tile, bounds[:-1], dtype=int)
    is_shown = tile_counts > 0  # for each section
    return Timeline(
        arrangement,
        snapshot,
        results,
        matching=ids,
        ids=ids[has_tile],
        stacked=stacked[has_tile],
        bounds=np.concatenate([[0], np.cumsum(tile_counts[is_shown])]),
        kinds=section_kinds[is_shown],
        sizes=sizes[is_shown],
    )


def arrange(catalog: Catalog, searcher: Searcher, arrangement: Arrangement, shown: Timeline | None = None) -> Timeline:
    """The timeline for this arrangement. If nothing in `shown` has changed, it has the very same arrays."""
    if arrangement.query:
        results, snapshot = searcher.search(arrangement.query)
        timeline = _arranged(arrangement, snapshot, results)
    else:
        snapshot = catalog.snapshot()
        if shown and shown.arrangement == arrangement and snapshot.shows_the_same(shown.snapshot):
            timeline = replace(shown, snapshot=snapshot)
        else:
            timeline = _arranged(arrangement, snapshot, None)
    timeline.precompute()
    return timeline
