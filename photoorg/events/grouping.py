"""Grouping photos into events, in three steps, since no one scale fits both a dense party and a sparse day's walk.

1. `clustering.py` makes small pieces, of photos that are close in time and place.
2. Pieces that follow each other without a break are joined into an outing (`_follows_on`).
3. A day's outings are joined into one event, unless they clearly stand apart (`_same_event`).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, run_bounds
from photoorg.clock import HOUR, MINUTE, Precision, day_of
from photoorg.events.clustering import constrained_clusters
from photoorg.geo import KM_PER_ARC_MINUTE, is_located

NIGHT_GAP = 4 * HOUR  # no event spans a gap this long across 04:00, so days can be regrouped alone

# The bandwidths of the clustering: the units of time and distance that Cao et al. use
_PIECE_SECONDS = 15 * MINUTE
_PIECE_KM = KM_PER_ARC_MINUTE

# Gaps between photos
_BREAK = 50 * MINUTE  # a longer one ends an outing
_BREAK_WITH_TRAVEL = 20 * MINUTE  # the same, where the photos go on in another area
_NIGHT_BREAK = 3 * HOUR  # a shorter one lets an event go on into the next day
_LONG_BREAK = 3.5 * HOUR  # a longer one separates two substantial outings
_DAY_BREAK = 11 * HOUR  # a longer one separates any two outings

# Distances from the end of one group to the start of the next
_SAME_AREA_KM = 4
_OTHER_TOWN_KM = 15  # beyond this, there must have been time for the journey
_ERRAND_KM = 30  # within this, a small outing joins a substantial one after up to twice _LONG_BREAK
_FAR_KM = 400  # within this, two small outings of one day are one event

_WALKING_KMH = 5
_DRIVING_KMH = 160  # the top speed that is believed between the photos of two cameras
_FLYING_KMH = 1000  # and between those of one camera
_SHORTEST_JOURNEY = 2 * MINUTE  # so that two fixes of one moment give a finite speed

# An outing with at least so many photos, over at least so long, is substantial. Any other is small.
_SUBSTANTIAL_PHOTOS = 5
_SUBSTANTIAL_SECONDS = 20 * MINUTE
_LONGEST_EVENT = 20 * HOUR  # after this, a new day starts a new event
_MOST_PREDECESSORS = 4  # a group may join any of so many before it, since people can be in different places at once


@dataclass(frozen=True)
class Shots:
    """Photos in order of their instants. Each array has a row for each photo."""

    instants: Ints
    clocks: Ints
    points: Floats  # NaN without GPS
    cameras: Ints  # a number for each camera
    precisions: Ints

    def only(self, chosen: Mask) -> "Shots":
        return Shots(
            self.instants[chosen],
            self.clocks[chosen],
            self.points[chosen],
            self.cameras[chosen],
            self.precisions[chosen],
        )


class _Fix(NamedTuple):
    """When and where a photo with GPS was taken."""

    instant: int
    point: list[float]


@dataclass
class _Group:
    """A piece, an outing or an event: one cluster, or several that have been joined."""

    clusters: list[int]
    size: int  # photos
    start: int  # instants
    end: int
    first_day: int  # by `clock.day_of`
    last_day: int
    first_fix: _Fix | None
    last_fix: _Fix | None
    camera: int  # of the last photo
    is_substantial: bool = False  # enough photos, for long enough, to be an event of its own

    @property
    def duration(self) -> int:
        return self.end - self.start

    def absorb(self, later: "_Group") -> None:
        self.clusters += later.clusters
        self.size += later.size
        if later.end >= self.end:
            self.end = later.end
            self.last_day = later.last_day
            self.camera = later.camera
        self.first_fix = self.first_fix or later.first_fix
        self.last_fix = later.last_fix or self.last_fix
        self.is_substantial = self.is_substantial or later.is_substantial


def _km_apart(earlier: _Group, later: _Group) -> float:
    """The distance from where one group ends to where the next starts; 0 if either has no GPS."""
    if not earlier.last_fix or not later.first_fix:
        return 0
    return math.dist(earlier.last_fix.point, later.first_fix.point)


def _is_elsewhere(earlier: _Group, later: _Group) -> bool:
    """Whether the later group is too far off to have been reached in the time, and so is somebody else's."""
    if not earlier.last_fix or not later.first_fix:
        return False
    km = _km_apart(earlier, later)
    hours = max(abs(later.first_fix.instant - earlier.last_fix.instant), _SHORTEST_JOURNEY) / HOUR
    top_speed = _FLYING_KMH if earlier.camera == later.camera else _DRIVING_KMH
    return km > _OTHER_TOWN_KM and km / hours > top_speed


def _follows_on(earlier: _Group, later: _Group) -> bool:
    """Whether the later group goes on from the earlier one without a break."""
    if _is_elsewhere(earlier, later):
        return False
    went_through_a_night = earlier.last_day > earlier.first_day and earlier.duration > _LONGEST_EVENT
    if went_through_a_night and later.first_day > earlier.last_day:
        return False  # or a camera that never sleeps would make one endless event
    gap = later.start - earlier.end
    if _km_apart(earlier, later) < _SAME_AREA_KM:
        return gap <= _BREAK
    return gap <= _BREAK_WITH_TRAVEL


def _same_event(earlier: _Group, later: _Group) -> bool:
    """Whether two groups with a break between them are parts of one event all the same."""
    gap = later.start - earlier.end
    km = _km_apart(earlier, later)
    if _is_elsewhere(earlier, later) or gap > _DAY_BREAK:
        return False
    if later.first_day > earlier.last_day:
        return gap < _NIGHT_BREAK and earlier.duration < _LONGEST_EVENT
    if km > _OTHER_TOWN_KM and gap < 0:  # in two places at once
        return False
    if earlier.is_substantial and later.is_substantial:
        walkable_km = min(_WALKING_KMH * gap / HOUR, 2 * _SAME_AREA_KM)
        return gap < _LONG_BREAK and km < max(_SAME_AREA_KM, walkable_km)
    if earlier.is_substantial or later.is_substantial:
        return gap < _LONG_BREAK or (gap < 2 * _LONG_BREAK and km < _ERRAND_KM)
    return km < _FAR_KM


def _predecessor(group: _Group, earlier: list[_Group]) -> _Group | None:
    """The one earlier group that this one may join: the latest that is near enough to be the same people.

    A group whose last photo is from the same camera, less than a break ago, is preferred to a later one.
    """

    def preference(other: _Group) -> tuple[bool, int]:
        is_same_camera = other.camera == group.camera and group.start - other.end < _BREAK
        return is_same_camera, other.end

    recent = [other for other in earlier[-_MOST_PREDECESSORS:] if group.start - other.end <= _DAY_BREAK]
    reachable = [other for other in recent if not _is_elsewhere(other, group)]
    return max(reachable, key=preference, default=None)


def _join(groups: list[_Group], belong_together: Callable[[_Group, _Group], bool]) -> list[_Group]:
    """Merge each group into its predecessor if the two belong together, and return the groups that are left."""
    joined: list[_Group] = []
    for group in groups:
        predecessor = _predecessor(group, joined)
        if predecessor and belong_together(predecessor, group):
            predecessor.absorb(group)
        else:
            joined.append(group)
    return joined


def _pieces(shots: Shots, clusters: Ints) -> list[_Group]:
    """A group for each cluster, in order of their starts. `clusters` has a number for each photo."""
    by_cluster = np.argsort(clusters, kind="stable")
    instants = shots.instants.tolist()
    days = day_of(shots.clocks).tolist()
    located = is_located(shots.points).tolist()

    def fix(row: int) -> _Fix:
        return _Fix(instants[row], shots.points[row].tolist())

    pieces = []
    for low, high in pairwise(run_bounds(clusters[by_cluster]).tolist()):
        rows = by_cluster[low:high].tolist()
        first, last = rows[0], rows[-1]
        with_gps = [row for row in rows if located[row]]
        piece = _Group(
            clusters=[int(clusters[first])],
            size=len(rows),
            start=instants[first],
            end=instants[last],
            first_day=days[first],
            last_day=days[last],
            first_fix=fix(with_gps[0]) if with_gps else None,
            last_fix=fix(with_gps[-1]) if with_gps else None,
            camera=int(shots.cameras[last]),
        )
        pieces.append(piece)
    return sorted(pieces, key=lambda piece: piece.start)


def _timed_events(shots: Shots) -> tuple[list[_Group], list[int]]:
    """The events among photos whose times are known to the second, and each photo's index among those events."""
    if not len(shots.instants):
        return [], []
    clusters = constrained_clusters(shots.instants, shots.points, _PIECE_SECONDS, _PIECE_KM, shots.cameras)
    outings = _join(_pieces(shots, clusters), _follows_on)
    for outing in outings:
        outing.is_substantial = outing.size >= _SUBSTANTIAL_PHOTOS and outing.duration >= _SUBSTANTIAL_SECONDS
    events = _join(outings, _same_event)
    event_of_cluster = {cluster: number for number, event in enumerate(events) for cluster in event.clusters}
    return events, [event_of_cluster[cluster] for cluster in clusters.tolist()]


def group_events(shots: Shots) -> Ints:
    """An event number for each photo. The numbers only tell events apart: `identity.py` gives them their ids.

    A photo with only a day joins that day's largest event, if there is one. Any other photo without an exact time
    shares an event only with those that have the same day and the same precision.
    """
    is_timed = shots.precisions == Precision.SECOND
    events, timed_numbers = _timed_events(shots.only(is_timed))
    numbers = np.zeros(len(shots.instants), int)
    numbers[is_timed] = timed_numbers

    number_by_date: dict[tuple[int, int], int] = {}  # by precision and day
    for number in sorted(range(len(events)), key=lambda number: events[number].size):
        number_by_date[Precision.DAY, events[number].first_day] = number  # the day's largest overwrites the others
    for row in np.flatnonzero(~is_timed).tolist():
        date = (int(shots.precisions[row]), day_of(int(shots.clocks[row])))
        if date not in number_by_date:
            number_by_date[date] = len(events) + len(number_by_date)
        numbers[row] = number_by_date[date]
    return numbers
