"""Placing and grouping the photos of some days: their zones, estimated positions, place names and events."""

import math

import numpy as np

from photoorg.arrays import Floats, Ints, nearest, run_bounds
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import Flag, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.clock import DAY, HOUR, Precision, day_of, day_start, local_offset
from photoorg.events.grouping import NIGHT_GAP, Shots, group_events
from photoorg.events.identity import assign_ids
from photoorg.geo import to_points, to_positions
from photoorg.inference.naming import PlaceNamer
from photoorg.library.library import Library
from photoorg.places.tracks import estimate

_BATCH = 1000  # photos, about
_ZONE_REACH, _SURE_OF_ZONE = 2 * DAY, 3 * HOUR


def _land_floating(catalog: Catalog, days: list[int]) -> set[int]:
    """Give clips that know only UTC the clock of the stills around them. Returns the days that this touches."""
    near, touched = {day + step for day in days for step in (-1, 0, 1)}, set()
    for photo in catalog.photos.floating_between(day_start(min(near)), day_start(max(near) + 1)):
        if day_of(photo.clock) not in near or (instant := photo.floating) is None:
            continue
        # Beside stills of no known zone, the clip is in this computer's; or its camera wrote local time as UTC.
        guesses = local_offset(instant), 0
        stills = catalog.photos.zones_between(instant - DAY, instant + DAY)
        fits = [
            (abs(clock - zone - instant), zone) for clock, own in stills for zone in (guesses if own is None else [own])
        ]
        miss, offset = min(fits, key=lambda fit: fit[0], default=(0, guesses[0]))
        offset = guesses[0] if miss > HOUR and all(own is None for _, own in stills) else offset
        if instant + offset != photo.clock:
            catalog.photos.save([photo._replace(clock=instant + offset)])
            catalog.todo.add(Stale.EVENT, [photo.event] if photo.event else [])
            touched |= {day_of(photo.clock), day_of(instant + offset)}
    return touched


def _neighbourhood(catalog: Catalog, days: list[int]) -> tuple[list[PhotoRow], set[int]]:
    """The photos of the first of these days, and of every day that shares an event with them, old or new."""
    photos, loaded, seen = list[PhotoRow](), set[int](), {0}
    for first in days:
        waiting = [first]
        while waiting:
            if (day := waiting.pop()) in loaded:
                continue
            loaded.add(day)
            start, end = day_start(day), day_start(day + 1)
            photos += (found := catalog.photos.between(start, end))
            if any(photo.clock < start + NIGHT_GAP for photo in found) and catalog.photos.gap_around(start) < NIGHT_GAP:
                waiting.append(day - 1)
            if any(photo.clock > end - NIGHT_GAP for photo in found) and catalog.photos.gap_around(end) < NIGHT_GAP:
                waiting.append(day + 1)
            if old := {photo.event for photo in found if not photo.pin} - seen:
                seen |= old
                events = catalog.events.by_id(old).values()
                waiting += [day_of(clock) for event in events if event.size for clock in (event.start, event.end)]
        if len(photos) >= _BATCH:
            break
    return photos, loaded


def _offsets(catalog: Catalog, photos: list[PhotoRow], clocks: Ints) -> tuple[Ints, list[int | None]]:
    """Offsets to order the photos by, borrowed from the nearest that has one; and those that we would state."""
    stated = [photo.stated_offset if photo.floating is None else photo.clock - photo.floating for photo in photos]
    offsets = np.array([offset or 0 for offset in stated])
    lacking = np.flatnonzero([offset is None for offset in stated])
    ordered = np.sort(clocks[lacking])
    stretches = np.split(ordered, np.flatnonzero(np.diff(ordered) > 10 * _ZONE_REACH) + 1) if len(ordered) else []
    known = [
        row
        for s in stretches
        for row in catalog.photos.offsets_between(int(s[0]) - _ZONE_REACH, int(s[-1]) + _ZONE_REACH)
    ]
    if known:
        times, zones = np.array(known).T
        closest = nearest(times, clocks[lacking])
        apart = np.abs(times[closest] - clocks[lacking])
        offsets[lacking] = np.where(apart <= _ZONE_REACH, zones[closest], 0)
        for row in lacking[apart <= _SURE_OF_ZONE].tolist():
            stated[row] = int(offsets[row]) if photos[row].precision == Precision.SECOND else None
    return offsets, stated


def _with_estimates(photos: list[PhotoRow], shots: Shots, groups: Ints) -> Floats:
    points, order = shots.points.copy(), np.argsort(groups, kind="stable")
    unplaced = Flag.SCREENSHOT | Flag.DRAWN
    is_fix = ~np.isnan(points[:, 0])
    may_follow = np.array([not (photo.flags & unplaced or photo.fix_source) for photo in photos])
    order = order[((is_fix | may_follow) & (shots.precisions == Precision.SECOND))[order]]
    order = order[np.isin(groups[order], np.intersect1d(groups[is_fix], groups[may_follow]))]
    for rows in np.split(order, run_bounds(groups[order])[1:-1]) if len(order) else ():
        points[rows] = estimate(shots.instants[rows].astype(float), points[rows], [photos[row].camera for row in rows])
    return points


def _group(library: Library, photos: list[PhotoRow]) -> None:
    catalog, clocks = library.catalog, np.array([photo.clock for photo in photos])
    offsets, stated = _offsets(catalog, photos, clocks)
    order = np.lexsort(([photo.id for photo in photos], clocks - offsets))
    photos = [photos[n] for n in order]
    stated = [stated[n] for n in order]
    instants = (clocks - offsets)[order]
    points = to_points([photo.fix_lat for photo in photos], [photo.fix_lon for photo in photos])
    cameras = np.unique([photo.camera for photo in photos], return_inverse=True)[1]
    precisions, old, pins = np.array([(photo.precision, photo.event, photo.pin) for photo in photos]).T
    groups = group_events(shots := Shots(instants, clocks[order], points, cameras, precisions))
    pinned = {id for id, said in catalog.statements.about(Subject.EVENT, set(old.tolist())).items() if said}
    events = assign_ids(groups, instants, old, pins, pinned, catalog.events.next_id()).tolist()

    namer, changed, stale_events = PlaceNamer(library), [], set()
    lats, lons = (np.round(angles, 6).tolist() for angles in to_positions(_with_estimates(photos, shots, groups)))
    for photo, offset, instant, event, lat, lon in zip(
        photos, stated, instants.tolist(), events, lats, lons, strict=True
    ):
        lat, lon = (photo.fix_lat, photo.fix_lon) if photo.fix_source or math.isnan(lat) else (lat, lon)
        place = 0 if lat is None else namer.id_at((lat, lon), Notes.from_json(photo.notes).place)
        placed = photo._replace(utc_offset=offset, instant=instant, lat=lat, lon=lon, place=place, event=event)
        if placed != photo:
            changed.append(placed)
            stale_events |= {photo.event, event}
    catalog.photos.save(changed)
    catalog.events.reserve(events)
    catalog.todo.add(Stale.EVENT, stale_events - {0})


def regroup(library: Library, days: list[int]) -> set[int]:
    """As many of the days as make a batch. Returns those that are now done."""
    library.catalog.todo.add(Stale.DAY, touched := _land_floating(library.catalog, days))
    photos, done = _neighbourhood(library.catalog, [*touched, *days])
    if photos:
        _group(library, photos)
    return done
