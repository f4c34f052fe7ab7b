"""Drawing the map's land and towns. None of it runs on the window's thread."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from photoorg.arrays import Floats, Ints
from photoorg.gui.views.map.viewport import Viewport, project
from photoorg.library import places
from photoorg.library.library import Library
from photoorg.shipped import RESOURCES

_PARTS_OF_A_DEGREE = 250  # the unit of the outlines' file
_TOWNS_LOADED = 60_000  # the largest in the world
_TOWNS_TRIED = 360  # only so many of the largest in view are considered for drawing
_MOST_TOWNS_SHOWN = 45
_SMALLEST_RING = 2  # pixels; an outline no larger than this is not drawn
_GRAIN = 1.5  # successive points of an outline that fall in one square of so many pixels are drawn as one
_BLEED = 8  # pixels beyond the view's edge, past which an outline needs no detail


class Colours(NamedTuple):
    sea: QColor
    land: QColor
    border: QColor
    text: QColor


LIGHT = Colours(QColor("#cfe2f3"), QColor("#f7f6f1"), QColor("#b9bcc2"), QColor("#5d616a"))
DARK = Colours(QColor("#141c27"), QColor("#2a2d32"), QColor("#4b4f57"), QColor("#a9adb6"))


class Style(NamedTuple):
    colours: Colours
    font: QFont
    pixel_ratio: float


def _simplified(pixels: Floats, size: Ints) -> Floats:
    """The points of a ring that make a difference in a view of this size.

    Successive points form a run if they coincide once they are rounded to the grain and clamped to the view. Each run's
    first point is kept. Outside the view its last is kept too, so that the line back into the view keeps its direction.
    """
    pixels = np.clip(pixels, -4 * size, 5 * size)  # to at most four views beyond each edge
    coarse = np.round(np.clip(pixels, -_BLEED, size + _BLEED) / _GRAIN)
    differs = (coarse[1:] != coarse[:-1]).any(axis=1)
    starts_run = np.r_[True, differs]
    ends_run = np.r_[differs, True]
    is_outside = ((pixels < -_BLEED) | (pixels > size + _BLEED)).any(axis=1)
    kept: Floats = pixels[starts_run | (ends_run & is_outside)]
    return kept


class Atlas:
    """The outlines of the land, and the largest towns. A ring is one closed outline, of a country or an island."""

    def __init__(self, library: Library) -> None:
        with np.load(RESOURCES / "outlines.npz") as file:
            # training/build_outlines.py makes the file. `steps` has a row of longitudes and one of latitudes, each
            # as a step from the point before, running on from ring to ring. `lengths` is each ring's count of points.
            lons, lats = np.cumsum(file["steps"], axis=1) / _PARTS_OF_A_DEGREE
            self._ring_bounds = np.r_[0, np.cumsum(file["lengths"])]  # where each ring starts, then the end
        self._points = project(lats, lons)
        # The corners of the box around each ring
        self._ring_lows = np.minimum.reduceat(self._points, self._ring_bounds[:-1])
        self._ring_highs = np.maximum.reduceat(self._points, self._ring_bounds[:-1])
        names, town_lats, town_lons = zip(*places.largest_towns(library.gazetteers, _TOWNS_LOADED), strict=True)
        self._town_names: tuple[str, ...] = names
        self._town_points = project(np.array(town_lats), np.array(town_lons))

    def _draw_land(self, painter: QPainter, view: Viewport) -> None:
        size = view.size
        lows = view.to_pixels(self._ring_lows)
        highs = view.to_pixels(self._ring_highs)
        is_in_view = ((highs > 0) & (lows < size)).all(axis=1)
        is_large_enough = (highs - lows).max(axis=1) > _SMALLEST_RING
        for ring in np.flatnonzero(is_in_view & is_large_enough).tolist():
            points = self._points[self._ring_bounds[ring] : self._ring_bounds[ring + 1]]
            pixels = _simplified(view.to_pixels(points), size)
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in pixels.tolist()]))

    def _draw_towns(self, painter: QPainter, view: Viewport, font: QFont) -> None:
        """Draw the towns in view, the largest first, leaving out any whose name would crowd one that is drawn."""
        taken: list[QRectF] = []
        metrics = QFontMetricsF(font)
        pixels = view.to_pixels(self._town_points)
        for town in view.indexes_in_view(pixels)[:_TOWNS_TRIED].tolist():
            name = self._town_names[town]
            x, y = pixels[town].tolist()
            room = QRectF(x - 22, y - 20, metrics.horizontalAdvance(name) + 50, 40)
            if len(taken) < _MOST_TOWNS_SHOWN and not any(room.intersects(other) for other in taken):
                taken.append(room)
                painter.drawEllipse(QPointF(x, y), 1.5, 1.5)
                painter.drawText(QPointF(x + 6, y + metrics.ascent() / 2 - 1), name)

    def draw(self, view: Viewport, style: Style) -> QImage:
        colours = style.colours
        ratio = style.pixel_ratio
        image = QImage(round(view.width * ratio), round(view.height * ratio), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(colours.sea)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours.border, 0))  # to Qt, a width of 0 is one pixel
            painter.setBrush(colours.land)
            self._draw_land(painter, view)
            painter.setPen(colours.text)
            painter.setBrush(colours.text)
            painter.setFont(style.font)
            self._draw_towns(painter, view, style.font)
        return image
