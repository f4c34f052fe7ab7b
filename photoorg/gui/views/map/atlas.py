"""Drawing the map's land and towns, and clustering its photos. None of it runs on the window's thread.

Positions are Web Mercator's, from 0 to 1 across the world and down it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from photoorg.arrays import Floats, Ints, run_bounds
from photoorg.library import places
from photoorg.library.library import Library
from photoorg.shipped import RESOURCES

_PARTS_OF_A_DEGREE, _TOWNS, _TOWNS_SHOWN = 250, 60_000, 45
_CELL = 76  # pixels: photos closer than this share a marker


def project(lats: Floats, lons: Floats) -> Floats:
    down = 0.5 - np.arcsinh(np.tan(np.radians(np.clip(lats, -85, 85)))) / (2 * np.pi)
    return np.stack([lons / 360 + 0.5, down], -1)


def unproject(x: float, y: float) -> tuple[float, float]:
    lat = float(np.degrees(np.arctan(np.sinh((0.5 - y) * 2 * np.pi))))
    return float(np.copysign(90, lat)) if abs(lat) > 84.99 else lat, min(max((x - 0.5) * 360, -180), 180)


@dataclass(frozen=True)
class Viewport:
    x: float = 0.5  # of its centre
    y: float = 0.4
    scale: float = 900  # pixels across the world
    width: int = 1
    height: int = 1

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = (points - np.array([self.x, self.y])) * self.scale + np.array([self.width, self.height]) / 2
        return pixels

    def to_world(self, pixel: QPointF) -> tuple[float, float]:
        return self.x + (pixel.x() - self.width / 2) / self.scale, self.y + (pixel.y() - self.height / 2) / self.scale

    def holds(self, pixels: Floats, margin: float = 0) -> Ints:
        return np.flatnonzero(((pixels > -margin) & (pixels < np.array([self.width, self.height]) + margin)).all(1))


class Look(NamedTuple):
    sea: QColor
    land: QColor
    border: QColor
    text: QColor
    font: QFont
    ratio: float


class Cluster(NamedTuple):
    photo: int
    size: int
    point: tuple[float, float]
    bounds: tuple[float, float, float, float]  # left, top, right, bottom


def clusters(ids: Ints, points: Floats, view: Viewport) -> list[Cluster]:
    seen = view.holds(view.to_pixels(points), _CELL)
    if not len(seen):
        return []
    cells = np.floor(points[seen] * view.scale / _CELL).astype(np.int64) @ np.array([1 << 32, 1])
    order = np.argsort(cells, kind="stable")
    bounds, ids, points = run_bounds(cells[order]), ids[seen][order], points[seen][order]
    counts, starts = np.diff(bounds), bounds[:-1]
    centres = np.add.reduceat(points, starts) / counts[:, None]
    lows = np.minimum.reduceat(points, starts)
    highs = np.maximum.reduceat(points, starts)
    found: list[Cluster] = []
    for n in np.argsort(-counts, kind="stable").tolist():  # a smaller one that would overlap a larger joins it
        own = Cluster(int(ids[starts[n] + counts[n] // 2]), int(counts[n]), tuple(centres[n]), (*lows[n], *highs[n]))
        near = (
            at
            for at, c in enumerate(found)
            if max(abs(c.point[0] - own.point[0]), abs(c.point[1] - own.point[1])) * view.scale < 0.75 * _CELL
        )
        if (at := next(near, None)) is None:
            found.append(own)
        else:
            box = (*map(min, found[at].bounds[:2], own.bounds[:2]), *map(max, found[at].bounds[2:], own.bounds[2:]))
            found[at] = found[at]._replace(size=found[at].size + own.size, bounds=box)  # type: ignore[arg-type]
    return found


class Atlas:
    def __init__(self, library: Library) -> None:
        self._library = library

    @cached_property
    def _outlines(self) -> tuple[Floats, Ints, Floats, Floats]:
        """All points, where each ring starts, and each ring's corners."""
        with np.load(RESOURCES / "outlines.npz") as file:
            lons, lats = np.cumsum(file["steps"], axis=1) / _PARTS_OF_A_DEGREE
            bounds = np.r_[0, np.cumsum(file["lengths"])]
        points = project(lats, lons)
        return points, bounds, np.minimum.reduceat(points, bounds[:-1]), np.maximum.reduceat(points, bounds[:-1])

    @cached_property
    def _towns(self) -> tuple[tuple[str, ...], Floats]:
        names, lats, lons = zip(*places.largest_towns(self._library, _TOWNS), strict=True)
        return names, project(np.array(lats), np.array(lons))

    def _draw_land(self, painter: QPainter, view: Viewport) -> None:
        points, bounds, lows, highs = self._outlines
        lows = view.to_pixels(lows)
        highs = view.to_pixels(highs)
        size = np.array([view.width, view.height])
        for ring in np.flatnonzero(((highs > 0) & (lows < size)).all(1) & ((highs - lows).max(1) > 2)).tolist():
            pixels = np.clip(view.to_pixels(points[bounds[ring] : bounds[ring + 1]]), -4 * size, 5 * size)
            coarse = np.round(np.clip(pixels, -8, size + 8) / 1.5)  # points that land together are drawn once
            differs = (coarse[1:] != coarse[:-1]).any(1)
            is_outside = ((pixels < -8) | (pixels > size + 8)).any(1)
            kept = pixels[np.r_[True, differs] | (np.r_[differs, True] & is_outside)]
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in kept.tolist()]))

    def _draw_towns(self, painter: QPainter, view: Viewport, look: Look) -> None:
        (names, points) = self._towns
        taken = list[QRectF]()
        metrics = QFontMetricsF(look.font)
        pixels = view.to_pixels(points)
        for n in view.holds(pixels)[: 8 * _TOWNS_SHOWN].tolist():
            x, y = pixels[n].tolist()
            room = QRectF(x - 22, y - 20, metrics.horizontalAdvance(names[n]) + 50, 40)
            if len(taken) < _TOWNS_SHOWN and not any(room.intersects(other) for other in taken):
                taken.append(room)
                painter.drawEllipse(QPointF(x, y), 1.5, 1.5)
                painter.drawText(QPointF(x + 6, y + metrics.ascent() / 2 - 1), names[n])

    def draw(self, view: Viewport, look: Look) -> QImage:
        image = QImage(round(view.width * look.ratio), round(view.height * look.ratio), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(look.ratio)
        image.fill(look.sea)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(look.border, 0))
            painter.setBrush(look.land)
            self._draw_land(painter, view)
            painter.setPen(look.text)
            painter.setBrush(look.text)
            painter.setFont(look.font)
            self._draw_towns(painter, view, look)
        return image
