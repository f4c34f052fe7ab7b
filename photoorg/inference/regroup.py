"""Placing and grouping the photos of some days: their instants, estimated positions, place names and events."""

import math

import numpy as np

from photoorg.arrays import Floats, Ints, run_bounds
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import Flag, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.clock import Precision, day_of, day_start
from photoorg.events.grouping import NIGHT_GAP, Shots, group_events
from photoorg.events.identity import assign_ids
from photoorg.geo import is_located, to_points, to_positions
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.place_names import PlaceNamer
from photoorg.inference.zones import localize_utc_clips, utc_offsets
from photoorg.places.tracks import estimate

_BATCH = 1000  # photos, about


def _days_joined_at_night(catalog: Catalog, day: int, photos: list[PhotoRow]) -> list[int]:
    """The day before and the day after, where one of this day's photos is close enough to share an event with it."""
    start = day_start(day)
    end = day_start(day + 1)
    days = []
    if any(photo.clock < start + NIGHT_GAP for photo in photos) and catalog.photos.gap_around(start) < NIGHT_GAP:
        days.append(day - 1)
    if any(photo.clock > end - NIGHT_GAP for photo in photos) and catalog.photos.gap_around(end) < NIGHT_GAP:
        days.append(day + 1)
    return days


def _load_batch(catalog: Catalog, days: list[int]) -> tuple[list[PhotoRow], set[int]]:
    """The photos of the first of these days and of every day that shares an event with them, and all those days."""
    photos: list[PhotoRow] = []
    loaded: set[int] = set()
    followed_events = {0}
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
            if events := {photo.event for photo in of_day if not photo.pin} - followed_events:
                followed_events |= events
                for event in catalog.events.by_id(events).values():
                    if event.size:
                        waiting += [day_of(event.start), day_of(event.end)]
        if len(photos) >= _BATCH:
            break
    return photos, loaded


def _with_estimates(photos: list[PhotoRow], shots: Shots, groups: Ints) -> Floats:
    """The photos' points on the globe, with an estimate for each that has no fix but whose group has some."""
    points = shots.points.copy()
    has_fix = is_located(points)
    needs_estimate = np.array(
        [not (photo.flags & (Flag.SCREENSHOT | Flag.DRAWN) or photo.fix_source) for photo in photos]
    )
    mixed_groups = np.intersect1d(groups[has_fix], groups[needs_estimate])
    takes_part = (has_fix | needs_estimate) & (shots.precisions == Precision.SECOND) & np.isin(groups, mixed_groups)
    if not takes_part.any():
        return points
    by_group = np.argsort(groups, kind="stable")
    by_group = by_group[takes_part[by_group]]
    for rows in np.split(by_group, run_bounds(groups[by_group])[1:-1]):
        points[rows] = estimate(shots.instants[rows].astype(float), points[rows], [photos[row].camera for row in rows])
    return points


def _shots(photos: list[PhotoRow], instants: Ints) -> Shots:
    clocks = np.array([photo.clock for photo in photos])
    points = to_points([photo.fix_lat for photo in photos], [photo.fix_lon for photo in photos])
    _, cameras = np.unique([photo.camera for photo in photos], return_inverse=True)
    return Shots(instants, clocks, points, cameras, np.array([photo.precision for photo in photos]))


def _event_ids(catalog: Catalog, photos: list[PhotoRow], groups: Ints, instants: Ints) -> list[int]:
    """For each photo, the id of its event: the one that it is pinned to, or its group's, kept where it can be."""
    old = np.array([photo.event for photo in photos])
    pins = np.array([photo.pin for photo in photos])
    statements = catalog.statements.about(Subject.EVENT, set(old.tolist()))
    spoken_of = {id for id, about in statements.items() if about}
    return list(assign_ids(groups, instants, old, pins, spoken_of, catalog.events.next_id()).tolist())


def _group(catalog: Catalog, namer: PlaceNamer, unordered: list[PhotoRow]) -> None:
    offsets = utc_offsets(catalog, unordered)
    instants = np.array([photo.clock for photo in unordered]) - offsets.for_ordering
    order = np.lexsort(([photo.id for photo in unordered], instants)).tolist()
    photos = [unordered[index] for index in order]
    stated_offsets = [offsets.to_state[index] for index in order]

    shots = _shots(photos, instants[order])
    groups = group_events(shots)
    events = _event_ids(catalog, photos, groups, shots.instants)
    lats, lons = np.round(to_positions(_with_estimates(photos, shots, groups)), 6).tolist()

    changed = []
    stale_events = set()
    columns = zip(photos, stated_offsets, shots.instants.tolist(), events, lats, lons, strict=True)
    for photo, offset, instant, event, lat, lon in columns:
        if photo.fix_source or math.isnan(lat):
            lat, lon = photo.fix_lat, photo.fix_lon
        place = 0 if lat is None else namer.id_at((lat, lon), Notes.from_json(photo.notes).place)
        placed = photo._replace(utc_offset=offset, instant=instant, lat=lat, lon=lon, place=place, event=event)
        if placed != photo:
            changed.append(placed)
            stale_events |= {photo.event, event}
    catalog.photos.save(changed)
    catalog.events.reserve(events)
    catalog.todo.add(Stale.EVENT, stale_events - {0})


def regroup(catalog: Catalog, gazetteers: Gazetteers, days: list[int]) -> set[int]:
    """Regroup as many of the days as make a batch, and return those that are now done."""
    touched = localize_utc_clips(catalog, days)
    catalog.todo.add(Stale.DAY, touched)
    photos, done = _load_batch(catalog, [*touched, *days])
    if photos:
        _group(catalog, PlaceNamer(catalog, gazetteers), photos)
    return done
