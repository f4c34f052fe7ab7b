"""Gathering the photos that lie close together on the map under one marker."""

from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, run_bounds
from photoorg.gui.views.map.viewport import Viewport

_CELL = 76  # pixels: photos in one cell of a grid this fine share a marker
_OVERLAP = 0.75 * _CELL  # and so do cells whose markers would be closer than this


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
    size: int
    x: float
    y: float
    bounds: Box


def _cell_numbers(points: Floats, scale: float) -> Ints:
    """A number for each point's cell. One key sorts quicker than a column and a row."""
    cells = np.floor(points * scale / _CELL).astype(np.int64)
    rows_in_world = int(scale / _CELL) + 2
    return cells[:, 0] * rows_in_world + cells[:, 1]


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
    centres = np.add.reduceat(points, starts) / sizes[:, None]
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    columns = zip(middle_photos.tolist(), sizes.tolist(), centres.tolist(), boxes.tolist(), strict=True)
    return [Cluster(photo, size, x, y, Box(*box)) for photo, size, (x, y), box in columns]


def find_clusters(ids: Ints, points: Floats, view: Viewport) -> list[Cluster]:
    """The clusters of these photos that are in view. A smaller one that would overlap a larger joins it."""
    seen = view.indexes_in_view(view.to_pixels(points), _CELL)
    if not len(seen):
        return []
    found: list[Cluster] = []
    for cell in sorted(_cell_clusters(ids[seen], points[seen], view.scale), key=lambda cluster: -cluster.size):
        for index, larger in enumerate(found):
            if max(abs(larger.x - cell.x), abs(larger.y - cell.y)) * view.scale < _OVERLAP:
                found[index] = larger._replace(size=larger.size + cell.size, bounds=larger.bounds.union(cell.bounds))
                break
        else:
            found.append(cell)
    return found
