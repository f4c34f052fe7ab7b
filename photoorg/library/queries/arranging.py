"""Making a timeline: putting photos in order, cutting them into sections, and choosing which get a tile.

`bounds` are the indexes at which runs of photos start, followed by the end of the last: [0, 2, 3] for runs of 2 and 1.
"""

from dataclasses import replace

import numpy as np

from photoorg.arrays import Ints, Mask, run_bounds, spread_in_runs
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import Snapshot
from photoorg.clock import DAY_ENDS_AT, Precision
from photoorg.library.queries.searching import Results, Searcher
from photoorg.library.queries.timeline import Arrangement, Grouping, Section, Timeline

_MOST_TILES_A_YEAR = 150  # when grouped by years, a larger year shows an even sample of its photos
_FEWEST_STRAY_PHOTOS = 12  # a section of strays with fewer photos is thin, and is merged with thin neighbours


def _in_time_order(snapshot: Snapshot, ids: Ints, newest_first: bool) -> Ints:
    """The ids by their events' starts, the undated last. Within an event they are always in the order taken."""
    events = snapshot.events
    starts = -events.instant if newest_first else events.instant
    is_undated = events.precision == Precision.NONE
    event_order = np.lexsort((starts, is_undated))  # lexsort sorts by its last key first
    rank_of_event = np.empty(len(event_order), np.int64)
    rank_of_event[event_order] = np.arange(len(event_order))
    event_ranks = rank_of_event[snapshot.photos.event[ids]]
    return ids[np.lexsort((snapshot.photos.instant[ids], event_ranks))]


def _strays_outside_trips(snapshot: Snapshot) -> Mask:
    """By event id, whether the event is a stray that is on no trip."""
    return np.asarray(snapshot.events.stray.astype(bool) & (snapshot.events.trip == 0))


def _section_keys(snapshot: Snapshot, ids: Ints, grouping: Grouping) -> tuple[Ints, Ints]:
    """For each photo, its kind of `Section` and a key. A new section starts wherever either changes."""
    events = snapshot.events
    # Both are first worked out by event id. Months and years count from 1970.
    months = (events.start - DAY_ENDS_AT).astype("datetime64[s]").astype("datetime64[M]").astype(int)
    years = months // 12
    if grouping == Grouping.EVENTS:
        is_stray = _strays_outside_trips(snapshot)
        kinds = np.where(is_stray, Section.EVERYDAY, Section.EVENT)
        event_ids = np.arange(len(years))
        keys = np.where(is_stray, years, event_ids)  # consecutive strays of one year share a section
    elif grouping == Grouping.MONTHS:
        kinds = np.full(len(months), Section.MONTH)
        keys = months
    else:  # YEARS and COVERS, and BEST when there is no query
        kinds = np.full(len(years), Section.YEAR)
        keys = years
    # Undated events share one section, except for those that the user has titled.
    is_undated = (events.precision == Precision.NONE) & ~events.is_titled.astype(bool)
    kinds = np.where(is_undated, Section.UNDATED, kinds)
    keys = np.where(is_undated, 0, keys)
    event_of_photo = snapshot.photos.event[ids]
    return kinds[event_of_photo], keys[event_of_photo]


def _sections(kinds: Ints, keys: Ints, events: Ints) -> tuple[Ints, Ints]:
    """The sections' bounds and kinds, from each photo's kind, key and event."""
    bounds = run_bounds(kinds, keys)
    # Drop each bound that lies between two thin sections of strays. The first and the last bound always stay.
    is_thin = (kinds[bounds[:-1]] == Section.EVERYDAY) & (np.diff(bounds) < _FEWEST_STRAY_PHOTOS)
    is_between_thin = np.concatenate([[False], is_thin[:-1] & is_thin[1:], [False]])
    bounds = bounds[~is_between_thin]
    # A section that holds a single stray is shown as an event, with that stray's title.
    firsts = bounds[:-1]
    lasts = bounds[1:] - 1
    is_alone = (kinds[firsts] == Section.EVERYDAY) & (events[firsts] == events[lasts])
    return bounds, np.where(is_alone, Section.EVENT, kinds[firsts])


def _photos_per_stack_tile(snapshot: Snapshot, ids: Ints, arrangement: Arrangement) -> Ints:
    """For each photo, how many photos its tile represents, or 0 if it has no tile.

    The first photo of a closed stack gets the tile for the whole stack.
    """
    stacks = snapshot.photos.stack[ids]
    is_loose = (stacks == 0) | np.isin(stacks, list(arrangement.opened_stacks))  # in no stack, or in an opened one
    if not arrangement.has_stacks or is_loose.all():
        return np.ones(len(ids), int)
    keys = np.where(is_loose, -ids, stacks)  # a negative id is a key that no stack and no other photo has
    bounds = run_bounds(keys, snapshot.photos.event[ids])
    photos_per_tile = np.zeros(len(ids), int)
    photos_per_tile[bounds[:-1]] = np.diff(bounds)
    return photos_per_tile


def _photos_per_cover_tile(snapshot: Snapshot, ids: Ints, arrangement: Arrangement) -> Ints:
    """For each photo, how many photos its tile represents, or 0 if it has no tile.

    Each event gets one tile. That goes to its cover or, if the cover is not among `ids`, to its first photo that is.
    """
    event_of_photo = snapshot.photos.event[ids]
    bounds = run_bounds(event_of_photo)
    tile_indexes = bounds[:-1].copy()  # for each event's run of photos, the index in `ids` of the one with the tile
    cover_indexes = np.flatnonzero(snapshot.events.cover[event_of_photo] == ids)
    runs_with_covers = np.searchsorted(bounds, cover_indexes, "right") - 1  # the run that each cover falls in
    tile_indexes[runs_with_covers] = cover_indexes
    sizes = np.diff(bounds)
    # Strays and undated events get no tile, unless they were searched for or are all that there is.
    is_minor_event = _strays_outside_trips(snapshot) | (snapshot.events.precision == Precision.NONE)
    is_minor = is_minor_event[event_of_photo[tile_indexes]]
    if not arrangement.query and not is_minor.all():
        sizes[is_minor] = 0
    photos_per_tile = np.zeros(len(ids), int)
    photos_per_tile[tile_indexes] = sizes
    return photos_per_tile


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
        is_in_sample = spread_in_runs(sizes, _MOST_TILES_A_YEAR)
        photos_per_tile = is_in_sample.astype(int)  # 1 or 0: a sampled photo's tile represents only itself
    elif grouping == Grouping.COVERS:
        photos_per_tile = _photos_per_cover_tile(snapshot, ids, arrangement)
    else:
        photos_per_tile = _photos_per_stack_tile(snapshot, ids, arrangement)
    has_tile = photos_per_tile > 0
    tiles_per_section = np.add.reduceat(has_tile, bounds[:-1], dtype=int)
    is_section_shown = tiles_per_section > 0
    return Timeline(
        arrangement,
        snapshot,
        results,
        matching=ids,
        ids=ids[has_tile],
        photos_per_tile=photos_per_tile[has_tile],
        bounds=np.concatenate([[0], np.cumsum(tiles_per_section[is_section_shown])]),
        kinds=section_kinds[is_section_shown],
        sizes=sizes[is_section_shown],
    )


def arrange(catalog: Catalog, searcher: Searcher, arrangement: Arrangement, shown: Timeline | None = None) -> Timeline:
    """The timeline for this arrangement.

    `shown` is the timeline on screen now. If there is no query and nothing has changed, the new one shares its arrays.
    """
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
