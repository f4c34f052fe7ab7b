"""Photos into events: the paper's clusters at a fine scale, joined into outings, and outings into events.

One bandwidth cannot fit both a dense party and a sparse day's walk. So the clusters are only the pieces: those that
follow on without a break are an outing, and a day's outings are one event unless they clearly stand apart.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from photoorg.arrays import Floats, Ints, run_bounds
from photoorg.clock import HOUR, MINUTE, Precision, day_of
from photoorg.events.clustering import constrained_clusters
from photoorg.geo import KM_PER_ARC_MINUTE

NIGHT_GAP = 4 * HOUR  # no event spans a gap this long across 04:00, so days can be regrouped alone

_PIECE_SECONDS, _PIECE_KM = 15 * MINUTE, KM_PER_ARC_MINUTE  # the paper's units
_BREAK, _LONG_BREAK, _DAY_BREAK = 50 * MINUTE, 3.5 * HOUR, 11 * HOUR
_SAME_AREA_KM, _WALKING_KMH, _DRIVING_KMH, _FLYING_KMH = 4, 5, 160, 1000
_FAR_KM = 400
_OPEN_GROUPS = 4  # how many parties in different places are followed at once

Point = tuple[float, ...]


@dataclass(frozen=True)
class Shots:
    """Photos in order of their instants."""

    instants: Ints
    clocks: Ints
    points: Floats  # NaN without GPS
    cameras: Ints
    precisions: Ints


@dataclass
class _Group:
    pieces: list[int]
    size: int
    start: int
    end: int
    first_day: int
    last_day: int
    first_fix: tuple[int, Point] | None
    last_fix: tuple[int, Point] | None
    camera: int  # of the last photo
    is_outing: bool = False  # enough photos, for long enough, to be an event of its own

    def absorb(self, later: "_Group") -> None:
        self.pieces += later.pieces
        self.size += later.size
        if later.end >= self.end:
            self.end, self.last_day, self.camera = later.end, later.last_day, later.camera
        self.first_fix = self.first_fix or later.first_fix
        self.last_fix = later.last_fix or self.last_fix
        self.is_outing |= later.is_outing


def _move(a: _Group, b: _Group) -> tuple[float, float]:
    """Kilometres from the end of one group to the start of the next, and the speed that takes."""
    if not (a.last_fix and b.first_fix):
        return 0, 0
    km = math.dist(a.last_fix[1], b.first_fix[1])
    return km, km / (max(abs(b.first_fix[0] - a.last_fix[0]), 2 * MINUTE) / HOUR)


def _is_elsewhere(a: _Group, b: _Group) -> bool:
    """Too far to have travelled: somebody else, somewhere else."""
    km, speed = _move(a, b)
    return km > 15 and speed > (_FLYING_KMH if a.camera == b.camera else _DRIVING_KMH)


def _follows_on(a: _Group, b: _Group) -> bool:
    gap, (km, _) = b.start - a.end, _move(a, b)
    if _is_elsewhere(a, b) or (b.first_day > a.last_day > a.first_day and a.end - a.start > 20 * HOUR):
        return False  # the second keeps a camera that never sleeps from making one endless event
    return gap <= (_BREAK if km < _SAME_AREA_KM else 20 * MINUTE)


def _same_event(a: _Group, b: _Group) -> bool:
    gap, (km, _) = b.start - a.end, _move(a, b)
    if _is_elsewhere(a, b) or gap > _DAY_BREAK:
        return False
    if b.first_day > a.last_day:
        return gap < 3 * HOUR and a.end - a.start < 20 * HOUR
    if km > 15 and b.start < a.end:
        return False
    if a.is_outing and b.is_outing:
        return gap < _LONG_BREAK and (km < _SAME_AREA_KM or km < min(_WALKING_KMH * gap / HOUR, 2 * _SAME_AREA_KM))
    if a.is_outing or b.is_outing:
        return gap < _LONG_BREAK or (gap < 2 * _LONG_BREAK and km < 30)
    return km < _FAR_KM


def _join(groups: list[_Group], belongs: Callable[[_Group, _Group], bool]) -> list[_Group]:
    joined: list[_Group] = []
    for group in groups:
        hosts = [host for host in joined[-_OPEN_GROUPS:] if group.start - host.end <= _DAY_BREAK]
        # A group goes on from the latest one that could be the same people, never from one before that.
        hosts = [host for host in hosts if not _is_elsewhere(host, group)]
        host = max(
            hosts, key=lambda h: (h.camera == group.camera and group.start - h.end < _BREAK, h.end), default=None
        )
        if host and belongs(host, group):
            host.absorb(group)
        else:
            joined.append(group)
    return joined


def _pieces(shots: Shots, members: Ints) -> tuple[list[_Group], Ints]:
    """The clusters among these photos in order of time, and each photo's cluster."""
    instants = shots.instants[members]
    points = shots.points[members]
    cameras = shots.cameras[members]
    clusters = constrained_clusters(instants, points, _PIECE_SECONDS, _PIECE_KM, cameras)
    order = np.argsort(clusters, kind="stable")
    bounds = run_bounds(clusters[order]).tolist()
    times = instants.tolist()
    days = day_of(shots.clocks[members]).tolist()
    located = (~np.isnan(points[:, 0])).tolist()
    groups = []
    for low, high in pairwise(bounds):
        rows = order[low:high].tolist()
        first, last, fixes = rows[0], rows[-1], [row for row in rows if located[row]]
        first_fix, last_fix = (
            ((times[row], tuple(points[row])) for row in (fixes[0], fixes[-1])) if fixes else (None, None)
        )
        span = times[first], times[last], days[first], days[last]
        groups.append(_Group([int(clusters[first])], len(rows), *span, first_fix, last_fix, int(cameras[last])))
    return sorted(groups, key=lambda group: group.start), clusters


def group_events(shots: Shots) -> Ints:
    """An event number for each photo.

    A photo with only a day joins that day's largest event. Rougher dates, and files' times, keep to themselves.
    """
    numbers = np.zeros(len(shots.instants), int)
    exact = np.flatnonzero(shots.precisions == Precision.SECOND)
    pieces, clusters = _pieces(shots, exact) if len(exact) else ([], exact)
    outings = _join(pieces, _follows_on)
    for outing in outings:
        outing.is_outing = outing.size >= 5 and outing.end - outing.start >= 20 * MINUTE
    events = _join(outings, _same_event)
    by_piece = {piece: number for number, event in enumerate(events) for piece in event.pieces}
    numbers[exact] = [by_piece[cluster] for cluster in clusters.tolist()]

    by_size = sorted(enumerate(events), key=lambda item: item[1].size)
    by_day = {(int(Precision.DAY), event.first_day): number for number, event in by_size}
    for row in np.flatnonzero(shots.precisions != Precision.SECOND).tolist():
        key = int(shots.precisions[row]), day_of(int(shots.clocks[row]))
        numbers[row] = by_day.setdefault(key, len(events) + len(by_day))
    return numbers
