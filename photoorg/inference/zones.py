"""Time zones for the photos that do not state theirs, borrowed from the photos around them."""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Ints, nearest
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.clock import DAY, HOUR, Precision, day_of, day_start, local_offset

# A photo without an offset from UTC borrows that of the nearest photo in time that has one.
_REACH = 2 * DAY  # if that photo is at most this far away, its offset is used to put the photos in order
_SURE_REACH = 3 * HOUR  # if it is at most this far away, the offset is also sure enough to show and to write
_QUERY_GAP = 10 * _REACH  # photos further apart than this have their neighbours fetched by separate queries


class _Fit(NamedTuple):
    """An offset that a clip might have, and how many seconds from a still that would put it."""

    distance: int
    offset: int


def _offset_for_clip(catalog: Catalog, instant: int) -> int:
    """The offset from UTC that puts a clip of this instant closest to a still; by default, this computer's."""
    computers_offset = local_offset(instant)
    stills = catalog.photos.exact_clocks_between(instant - DAY, instant + DAY)
    if not stills:
        return computers_offset
    fits = []
    for clock, stated in stills:
        # If the still states no offset, try this computer's, and 0 for a camera that wrote local time as if UTC.
        offsets = (computers_offset, 0) if stated is None else (stated,)
        fits += [_Fit(abs(clock - offset - instant), offset) for offset in offsets]
    distance, offset = min(fits, key=lambda fit: fit.distance)
    # With no stated offset to go by, only a close fit is evidence against this computer's zone.
    if distance > HOUR and all(stated is None for _, stated in stills):
        return computers_offset
    return offset


def localize_utc_clips(catalog: Catalog, days: list[int]) -> set[int]:
    """Set the clocks of the floating clips on or next to these days, by the time zone of the stills around them.

    Returns the old and new days of the clips whose clocks changed, and lists their events as stale.
    """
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

    for_ordering: Ints  # the best guess; 0 if there is nothing to go by
    sure: list[int | None]  # None where we are not sure enough to show or write one


def _stated_near(catalog: Catalog, clocks: Ints) -> list[tuple[int, int]]:
    """The clock and offset of each photo that states its offset and is near any of these clocks, in order."""
    if not len(clocks):
        return []
    ordered = np.sort(clocks)
    after_gaps = np.flatnonzero(np.diff(ordered) > _QUERY_GAP) + 1  # indexes
    stated = []
    for stretch in np.split(ordered, after_gaps):
        stated += catalog.photos.offsets_between(int(stretch[0]) - _REACH, int(stretch[-1]) + _REACH)
    return stated


def _own_offset(photo: PhotoRow) -> int | None:
    """The offset that the photo states; for a floating clip, the one that `localize_utc_clips` gave it."""
    if photo.floating is None:
        return photo.stated_offset
    return photo.clock - photo.floating


def utc_offsets(catalog: Catalog, photos: list[PhotoRow]) -> Offsets:
    """Each photo's own offset, or else that of the nearest photo which has one."""
    sure = [_own_offset(photo) for photo in photos]
    for_ordering = np.array([offset or 0 for offset in sure])
    lacking = np.flatnonzero([offset is None for offset in sure])  # the indexes of the photos that must borrow one
    clocks = np.array([photo.clock for photo in photos])[lacking]
    if stated := _stated_near(catalog, clocks):
        stated_clocks, stated_offsets = np.array(stated).T
        closest = nearest(stated_clocks, clocks)
        distances = np.abs(stated_clocks[closest] - clocks)
        for_ordering[lacking] = np.where(distances <= _REACH, stated_offsets[closest], 0)
        for index in lacking[distances <= _SURE_REACH].tolist():
            if photos[index].precision == Precision.SECOND:
                sure[index] = int(for_ordering[index])
    return Offsets(for_ordering, sure)
