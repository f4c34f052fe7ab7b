"""Placing and grouping the photos of some days: their instants, estimated positions, place names and events."""

import math

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, run_bounds
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import NO_EVENT, NO_PLACE, Flag, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.clock import Precision, day_of, day_start
from photoorg.events.grouping import NIGHT_GAP, Shots, group_events
from photoorg.events.identity import assign_ids
from photoorg.geo import is_located, to_points, to_positions
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.place_names import PlaceNamer
from photoorg.inference.zones import localize_utc_clips, utc_offsets
from photoorg.places.tracks import estimate

_FULL_BATCH = 1000  # once a batch has this many photos, the remaining days wait for the next
_POSITION_DECIMALS = 6  # of a degree, which is about 10 cm


def _days_joined_at_night(catalog: Catalog, day: int, photos: list[PhotoRow]) -> list[int]:
    """The adjacent days that may share an event with this one, since the gap between their photos is short.

    `photos` are this day's. They are checked first, which saves a query when none is near the day's start or end.
    """
    start = day_start(day)
    end = day_start(day + 1)
    days = []
    if any(photo.clock < start + NIGHT_GAP for photo in photos) and catalog.photos.gap_around(start) < NIGHT_GAP:
        days.append(day - 1)
    if any(photo.clock > end - NIGHT_GAP for photo in photos) and catalog.photos.gap_around(end) < NIGHT_GAP:
        days.append(day + 1)
    return days


def _first_and_last_days(catalog: Catalog, events: set[int]) -> list[int]:
    """The days on which these events start and end. Empty events have none."""
    days = []
    for event in catalog.events.by_id(events).values():
        if event.size:
            days += [day_of(event.start), day_of(event.end)]
    return days


def _load_batch(catalog: Catalog, days: list[int]) -> tuple[list[PhotoRow], set[int]]:
    """Load these days in order, until the batch is full. Returns the photos, and the days that were loaded.

    Each day brings with it every day that shares an event with it, or may come to, so that no event is cut in two.
    """
    photos: list[PhotoRow] = []
    loaded: set[int] = set()
    followed_events = {NO_EVENT}
    for first in days:
        waiting = [first]
        while waiting:
            day = waiting.pop()
            if day in loaded:
                continue
            loaded.add(day)
            of_day = catalog.photos.between(day_start(day), day_start(day + 1))
            photos += of_day
            waiting += _days_joined_at_night(catalog, day, of_day)
            # A pinned photo keeps its event however it is grouped, so that event's other days are not needed.
            new_events = {photo.event for photo in of_day if not photo.pin} - followed_events
            if new_events:
                followed_events |= new_events
                waiting += _first_and_last_days(catalog, new_events)
        if len(photos) >= _FULL_BATCH:
            break
    return photos, loaded


def _needs_estimate(photo: PhotoRow) -> bool:
    """Whether the photo is from a camera and has no position of its own, nor had one removed by the user."""
    return not (photo.flags & (Flag.SCREENSHOT | Flag.DRAWN) or photo.fix_source)


def _indexes_by_group(groups: Ints, among: Mask) -> list[Ints]:
    """For each group, the indexes of its photos that are in `among`, in ascending order."""
    indexes = np.argsort(groups, kind="stable")
    indexes = indexes[among[indexes]]
    boundaries = run_bounds(groups[indexes])[1:-1]  # without the two ends, as `split` wants them
    return np.split(indexes, boundaries)


def _with_estimates(photos: list[PhotoRow], shots: Shots, groups: Ints) -> Floats:
    """The photos' points on the globe, with an estimate for each that has no fix but whose group has some."""
    points = shots.points.copy()
    has_fix = is_located(points)
    needs_estimate = np.array([_needs_estimate(photo) for photo in photos])
    groups_with_both = np.intersect1d(groups[has_fix], groups[needs_estimate])
    has_exact_time = shots.precisions == Precision.SECOND  # an estimate goes by the times of the fixes around it
    takes_part = (has_fix | needs_estimate) & has_exact_time & np.isin(groups, groups_with_both)
    if not takes_part.any():
        return points
    for rows in _indexes_by_group(groups, takes_part):
        points[rows] = estimate(shots.instants[rows].astype(float), points[rows], [photos[row].camera for row in rows])
    return points


def _shots(photos: list[PhotoRow], instants: Ints) -> Shots:
    clocks = np.array([photo.clock for photo in photos])
    points = to_points([photo.fix_lat for photo in photos], [photo.fix_lon for photo in photos])
    _, cameras = np.unique([photo.camera for photo in photos], return_inverse=True)  # a number for each name
    return Shots(instants, clocks, points, cameras, np.array([photo.precision for photo in photos]))


def _event_ids(catalog: Catalog, photos: list[PhotoRow], groups: Ints, instants: Ints) -> list[int]:
    """For each photo, the id of its event. A pinned photo stays in its own, and a group keeps its old id if it can."""
    old = np.array([photo.event for photo in photos])
    pins = np.array([photo.pin for photo in photos])
    statements = catalog.statements.about(Subject.EVENT, set(old.tolist()))
    pinned_events = {id for id, about in statements.items() if about}  # saying anything of an event pins it
    return list(assign_ids(groups, instants, old, pins, pinned_events, catalog.events.next_id()).tolist())


def _group(catalog: Catalog, namer: PlaceNamer, unordered: list[PhotoRow]) -> None:
    """Work out and store these photos' instants, positions, places and events, and list changed events as stale."""
    offsets = utc_offsets(catalog, unordered)
    instants = np.array([photo.clock for photo in unordered]) - offsets.for_ordering
    order = np.lexsort(([photo.id for photo in unordered], instants)).tolist()  # by instant, then by id
    photos = [unordered[index] for index in order]
    sure_offsets = [offsets.sure[index] for index in order]

    shots = _shots(photos, instants[order])
    groups = group_events(shots)
    events = _event_ids(catalog, photos, groups, shots.instants)
    lats, lons = np.round(to_positions(_with_estimates(photos, shots, groups)), _POSITION_DECIMALS).tolist()

    changed = []
    stale_events = set()
    columns = zip(photos, sure_offsets, shots.instants.tolist(), events, lats, lons, strict=True)
    for photo, offset, instant, event, lat, lon in columns:
        if photo.fix_source or math.isnan(lat):  # it has no estimate: use its own position, which may be None
            lat, lon = photo.fix_lat, photo.fix_lon
        place = NO_PLACE if lat is None else namer.id_at((lat, lon), Notes.from_json(photo.notes).place)
        placed = photo._replace(utc_offset=offset, instant=instant, lat=lat, lon=lon, place=place, event=event)
        if placed != photo:
            changed.append(placed)
            stale_events |= {photo.event, event}
    catalog.photos.save(changed)
    catalog.events.reserve(events)
    catalog.todo.add(Stale.EVENT, stale_events - {NO_EVENT})


def regroup(catalog: Catalog, gazetteers: Gazetteers, days: list[int]) -> set[int]:
    """Regroup as many of the days as make a batch, and return those that are now done."""
    touched = localize_utc_clips(catalog, days)
    catalog.todo.add(Stale.DAY, touched)
    photos, done = _load_batch(catalog, [*touched, *days])
    if photos:
        _group(catalog, PlaceNamer(catalog, gazetteers), photos)
    return done
