"""Time zones for the photos that do not state theirs, borrowed from the photos around them."""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Ints, nearest
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.clock import DAY, HOUR, Precision, day_of, day_start, local_offset

_REACH = 2 * DAY  # within which a photo's offset is borrowed for ordering
_SURE_REACH = 3 * HOUR  # within which it is also stated as the photo's own


def _offset_for_clip(catalog: Catalog, instant: int) -> int:
    """The offset from UTC that puts a clip of this instant closest to a still."""
    ours = local_offset(instant)
    stills = catalog.photos.zones_between(instant - DAY, instant + DAY)
    if not stills:
        return ours
    fits = []  # how far the clip would be from a still, and the offset
    for clock, stated in stills:
        # Beside a still of no known zone, the clip is in this computer's; or its camera wrote local time as UTC.
        offsets = (ours, 0) if stated is None else (stated,)
        fits += [(abs(clock - offset - instant), offset) for offset in offsets]
    distance, offset = min(fits, key=lambda fit: fit[0])
    if distance > HOUR and all(stated is None for _, stated in stills):
        return ours
    return offset


def localize_utc_clips(catalog: Catalog, days: list[int]) -> set[int]:
    """Give clips that know only UTC the clock of the stills around them. Returns the days that this touches."""
    near = {day + step for day in days for step in (-1, 0, 1)}
    touched = set()
    for clip in catalog.photos.floating_between(day_start(min(near)), day_start(max(near) + 1)):
        if clip.floating is None or day_of(clip.clock) not in near:
            continue
        clock = clip.floating + _offset_for_clip(catalog, clip.floating)
        if clock != clip.clock:
            catalog.photos.save([clip._replace(clock=clock)])
            if clip.event:
                catalog.todo.add(Stale.EVENT, [clip.event])
            touched |= {day_of(clip.clock), day_of(clock)}
    return touched


class Offsets(NamedTuple):
    """Offsets from UTC, one for each of some photos."""

    for_ordering: Ints
    to_state: list[int | None]  # None where we are not sure enough to show or write one


def _stated_near(catalog: Catalog, clocks: Ints) -> list[tuple[int, int]]:
    """The clocks and offsets of the photos that state one within reach of these clocks, in order."""
    if not len(clocks):
        return []
    ordered = np.sort(clocks)
    stretches = np.split(ordered, np.flatnonzero(np.diff(ordered) > 10 * _REACH) + 1)  # one query for each
    stated = []
    for stretch in stretches:
        stated += catalog.photos.offsets_between(int(stretch[0]) - _REACH, int(stretch[-1]) + _REACH)
    return stated


def utc_offsets(catalog: Catalog, photos: list[PhotoRow]) -> Offsets:
    """Each photo's own offset, or else that of the nearest photo which has one."""
    to_state = [photo.stated_offset if photo.floating is None else photo.clock - photo.floating for photo in photos]
    for_ordering = np.array([offset or 0 for offset in to_state])
    lacking = np.flatnonzero([offset is None for offset in to_state])
    clocks = np.array([photo.clock for photo in photos])[lacking]
    if stated := _stated_near(catalog, clocks):
        stated_clocks, stated_offsets = np.array(stated).T
        closest = nearest(stated_clocks, clocks)
        distances = np.abs(stated_clocks[closest] - clocks)
        for_ordering[lacking] = np.where(distances <= _REACH, stated_offsets[closest], 0)
        for index in lacking[distances <= _SURE_REACH].tolist():
            if photos[index].precision == Precision.SECOND:
                to_state[index] = int(for_ordering[index])
    return Offsets(for_ordering, to_state)
