"""Gathering the photos that lie close together on the map under one marker."""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, run_bounds
from photoorg.gui.views.map.viewport import Viewport

_CELL = 76  # the map is cut into squares of this many pixels, and the photos in one share a marker
_MERGE_WITHIN = 0.75 * _CELL  # cells whose markers would be closer than this share one too


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def union(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )


class Cluster(NamedTuple):
    photo: int  # the one on its marker
    size: int  # how many photos it has
    x: float  # of its marker, in the world's coordinates
    y: float
    bounds: Box  # around its photos, in the world's coordinates


def _cell_numbers(points: Floats, scale: float) -> Ints:
    """A number for each point's cell. One number sorts more quickly than a column and a row would."""
    cells = np.floor(points * scale / _CELL).astype(np.int64)
    rows_in_world = int(scale / _CELL) + 2
    columns = cells[:, 0]
    rows = cells[:, 1]
    return columns * rows_in_world + rows


def _cell_clusters(ids: Ints, points: Floats, scale: float) -> list[Cluster]:
    """A cluster for each cell that has photos."""
    cells = _cell_numbers(points, scale)
    order = np.argsort(cells, kind="stable")
    ids = ids[order]
    points = points[order]
    bounds = run_bounds(cells[order])
    starts = bounds[:-1]
    sizes = np.diff(bounds)
    middle_photos = ids[starts + sizes // 2]
    # `reduceat` gives the sum, the least or the greatest of each cell's points.
    centres = np.add.reduceat(points, starts) / sizes[:, None]
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    columns = zip(middle_photos.tolist(), sizes.tolist(), centres.tolist(), boxes.tolist(), strict=True)
    return [Cluster(photo, size, x, y, Box(*box)) for photo, size, (x, y), box in columns]


def find_clusters(ids: Ints, points: Floats, view: Viewport) -> list[Cluster]:
    """The clusters of these photos that are in view. A smaller one that would overlap a larger joins it."""
    in_view = view.indexes_in_view(view.to_pixels(points), margin=_CELL)
    if not len(in_view):
        return []
    found: list[Cluster] = []
    cells = _cell_clusters(ids[in_view], points[in_view], view.scale)
    for cell in sorted(cells, key=lambda cluster: -cluster.size):
        for index, larger in enumerate(found):
            pixels_apart = max(abs(larger.x - cell.x), abs(larger.y - cell.y)) * view.scale
            if pixels_apart < _MERGE_WITHIN:
                found[index] = larger._replace(size=larger.size + cell.size, bounds=larger.bounds.union(cell.bounds))
                break
        else:
            found.append(cell)
    return found
