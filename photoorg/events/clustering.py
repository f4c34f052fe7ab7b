"""Clustering photos by time and place (Cao et al., section VI-A), at a cost linear in the number of photos.

It uses mean shift: each point is moved, step by step, to the mean of the points within a radius (the bandwidth). Where
it comes to rest is its mode, and points with the same mode are a cluster. A photo's features are its time, and then
perhaps x, y and z, scaled so that the bandwidth is one.
"""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, nearest, place_in_run
from photoorg.geo import is_located

_MOST_STEPS = 20
_CELLS_PER_BANDWIDTH = 2
_SETTLED = 1e-3  # a mode whose last step was no longer than this has arrived
_SAME_MODE = 0.5  # modes within so many bandwidths of each other are one cluster
_NO_CLUSTER = -1


class _Cells(NamedTuple):
    """Points gathered into the cells of a grid, in order of time."""

    centres: Floats  # cells by features: the mean of each one's points
    sizes: Ints  # how many points each has
    of_point: Ints  # for each point, its cell


def _gather_into_cells(features: Floats) -> _Cells:
    corners = np.floor(_CELLS_PER_BANDWIDTH * features)
    _, cell_of_point, sizes = np.unique(corners, axis=0, return_inverse=True, return_counts=True)
    sums = np.stack([np.bincount(cell_of_point, weights=column) for column in features.T], axis=1)
    centres = sums / sizes[:, None]
    by_time = np.argsort(centres[:, 0], kind="stable")
    rank_of_cell = np.argsort(by_time)  # the inverse of `by_time`: where each cell ends up
    return _Cells(centres[by_time], sizes[by_time], rank_of_cell[cell_of_point])


def _pairs_in_window(times: Floats, centres: Floats) -> tuple[Ints, Ints]:
    """Indexes into `centres` and into the sorted `times`, of every pair that is within one bandwidth."""
    firsts = np.searchsorted(times, centres - 1)
    counts = np.searchsorted(times, centres + 1, "right") - firsts
    centre_indexes = np.repeat(np.arange(len(centres)), counts)
    time_indexes = np.repeat(firsts, counts) + place_in_run(counts)
    return centre_indexes, time_indexes


def _shifted(modes: Floats, cells: _Cells) -> Floats:
    """Each mode moved to the mean of the points within one bandwidth of it. One that has none stays."""
    mode_of_pair, cell_of_pair = _pairs_in_window(cells.centres[:, 0], modes[:, 0])
    neighbours = cells.centres[cell_of_pair]  # pairs by features
    squared_distances = ((neighbours - modes[mode_of_pair]) ** 2).sum(axis=1)
    weights = np.where(squared_distances <= 1, cells.sizes[cell_of_pair], 0)

    def sum_by_mode(values: Floats | Ints) -> Ints:
        return np.bincount(mode_of_pair, weights=values, minlength=len(modes))

    totals = sum_by_mode(weights)[:, None]
    sums = np.stack([sum_by_mode(weights * column) for column in neighbours.T], axis=1)
    return np.where(totals > 0, sums / np.maximum(totals, 1), modes)


def _climb(cells: _Cells) -> Floats:
    """The mode that each cell's centre climbs to, as cells by features."""
    modes = cells.centres.copy()
    moving = np.arange(len(modes))
    for _ in range(_MOST_STEPS):
        shifted = _shifted(modes[moving], cells)
        steps = np.abs(shifted - modes[moving]).max(axis=1)
        modes[moving] = shifted
        moving = moving[steps > _SETTLED]
        if not len(moving):
            break
    return modes


def _merge_modes(modes: Floats) -> Ints:
    """A cluster number for each mode. Modes that ended up close together share one."""
    by_time = np.argsort(modes[:, 0], kind="stable")
    ordered = modes[by_time]
    one, other = _pairs_in_window(ordered[:, 0], ordered[:, 0])
    is_close = ((ordered[one] - ordered[other]) ** 2).sum(axis=1) <= _SAME_MODE**2
    # Each mode follows the earliest that is close to it, and then whichever that one follows.
    leaders = np.arange(len(modes))
    np.minimum.at(leaders, one[is_close], other[is_close])
    while (leaders[leaders] != leaders).any():
        leaders = leaders[leaders]
    return leaders[np.argsort(by_time)]  # back in the order of `modes`


def mean_shift(features: Floats) -> Ints:
    """A cluster number for each row of `features`, by a flat kernel of radius one. The first column is time.

    Points are first gathered into cells half a bandwidth wide, and only cells that are close in time are
    compared, so a burst of thousands costs what one photo does.
    """
    if not len(features):
        return np.zeros(0, int)
    cells = _gather_into_cells(features)
    cluster_of_cell = _merge_modes(_climb(cells))
    return cluster_of_cell[cells.of_point]


def _attach(clusters: Ints, instants: Ints, known: Mask, waiting: Mask, within_seconds: float) -> None:
    """Give each `waiting` photo the cluster of the `known` photo nearest in time, if that is near enough.

    `clusters` is changed in place.
    """
    if not known.any() or not waiting.any():
        return
    closest = nearest(instants[known], instants[waiting])
    is_close = np.abs(instants[known][closest] - instants[waiting]) <= within_seconds
    attached = np.flatnonzero(waiting)[is_close]
    clusters[attached] = clusters[known][closest[is_close]]


def constrained_clusters(
    instants: Ints, points: Floats, seconds: float, km: float, cameras: Ints | None = None
) -> Ints:
    """A cluster number for each photo. The photos are in time order, and `points` is NaN where GPS is missing.

    `seconds` and `km` are the bandwidths. With `cameras` (a number for each photo), which the paper does not use, a
    photo without GPS prefers the cluster of a photo from the same camera.
    """
    times = (instants / seconds)[:, None]
    located = is_located(points)
    clusters = np.full(len(instants), _NO_CLUSTER)

    # Step 1: cluster all photos by time alone.
    by_time = mean_shift(times)
    # Step 2: cluster those with GPS by time and place.
    clusters[located] = mean_shift(np.hstack([times[located], points[located] / km]))
    # Step 3: a cluster of step 1 with no GPS at all is kept, under a number that step 2 cannot have used.
    far_from_gps = ~np.isin(by_time, by_time[located])
    clusters[far_from_gps] = len(instants) + by_time[far_from_gps]
    # Step 4: every other photo joins the clustered photo that is nearest in time.
    known = clusters != _NO_CLUSTER
    if cameras is not None:
        for camera in np.unique(cameras[~known]):
            by_camera = cameras == camera
            _attach(clusters, instants, known & by_camera, ~known & by_camera, seconds)
    _attach(clusters, instants, known, clusters == _NO_CLUSTER, np.inf)
    return clusters
