"""The paper's constrained clustering (section VI-A), in time linear in the number of photos."""

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, nearest, place_in_run

_STEPS = 20


def _pairs_in_window(times: Floats, centres: Floats) -> tuple[Ints, Ints]:
    """Each centre with each of the sorted times within one bandwidth of it."""
    low = np.searchsorted(times, centres - 1)
    high = np.searchsorted(times, centres + 1, "right")
    return np.repeat(np.arange(len(centres)), high - low), np.repeat(low, high - low) + place_in_run(high - low)


def mean_shift(features: Floats) -> Ints:
    """Cluster numbers, by a flat kernel of radius one. The first column is time.

    Points are first gathered into cells half a bandwidth wide, and only cells that are close in time are
    compared, so a burst of thousands costs what one photo does.
    """
    if not len(features):
        return np.zeros(0, int)
    _, cell, weights = np.unique(np.floor(2 * features), axis=0, return_inverse=True, return_counts=True)
    cells = np.stack([np.bincount(cell, column) for column in features.T], 1) / weights[:, None]
    order = np.argsort(cells[:, 0], kind="stable")
    cells, weights, cell = cells[order], weights[order], np.argsort(order)[cell]

    modes, moving = cells.copy(), np.arange(len(cells))
    for _ in range(_STEPS):
        seed, other = _pairs_in_window(cells[:, 0], modes[moving, 0])
        pull = weights[other] * (((cells[other] - modes[moving][seed]) ** 2).sum(1) <= 1)
        total = np.bincount(seed, pull, len(moving))[:, None]
        sums = np.stack([np.bincount(seed, pull * column[other], len(moving)) for column in cells.T], 1)
        shifted = np.where(total > 0, sums / np.maximum(total, 1), modes[moving])
        still_moving = np.abs(shifted - modes[moving]).max(1) > 1e-3
        modes[moving], moving = shifted, moving[still_moving]
        if not len(moving):
            break

    # Modes that ended up close together are one cluster.
    order = np.argsort(modes[:, 0], kind="stable")
    one, other = _pairs_in_window(modes[order, 0], modes[order, 0])
    close = ((modes[order][one] - modes[order][other]) ** 2).sum(1) <= 0.25
    leader = np.arange(len(order))
    np.minimum.at(leader, one[close], other[close])
    while (leader[leader] != leader).any():
        leader = leader[leader]
    return leader[np.argsort(order)][cell]


def _attach(clusters: Ints, instants: Ints, known: Mask, waiting: Mask, limit: float) -> None:
    """Give waiting photos the cluster of the known photo nearest in time, if it is within the limit."""
    if known.any() and waiting.any():
        closest = nearest(instants[known], instants[waiting])
        is_close = np.abs(instants[known][closest] - instants[waiting]) <= limit
        clusters[np.flatnonzero(waiting)[is_close]] = clusters[known][closest[is_close]]


def constrained_clusters(
    instants: Ints, points: Floats, seconds: float, km: float, cameras: Ints | None = None
) -> Ints:
    """Cluster numbers for photos in time order; `points` is NaN where GPS is missing.

    With `cameras`, which the paper does not use, a photo without GPS first follows its own camera.
    """
    times, located = (instants / seconds)[:, None], ~np.isnan(points[:, 0])
    baseline = mean_shift(times)  # step 1
    clusters = np.full(len(instants), -1)
    clusters[located] = mean_shift(np.hstack([times[located], points[located] / km]))  # step 2
    unseen = ~np.isin(baseline, baseline[located])
    clusters[unseen] = len(instants) + baseline[unseen]  # step 3
    known = clusters >= 0
    for camera in np.unique(cameras[~known]) if cameras is not None else ():
        _attach(clusters, instants, known & (cameras == camera), ~known & (cameras == camera), seconds)
    _attach(clusters, instants, known, clusters < 0, np.inf)  # step 4
    return clusters
