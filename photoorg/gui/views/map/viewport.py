"""The part of the world that the map shows. A point is in Web Mercator, from 0 to 1 across the world and down."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF

from photoorg.arrays import Floats, Ints

_EDGE_LATITUDE = 85  # where the projection ends
_SMALLEST_WORLD = 0.8  # zooming out stops when the world takes this share of the view's width
_LARGEST_SCALE = 2**23  # zooming in stops when the world is this many pixels wide
_LARGEST_FITTED_SCALE = 60_000  # fitting the view to photos zooms in no further than this
_FIT_MARGINS = (140, 220)  # pixels left free for the markers and the bar, across and down


def project(lats: Floats, lons: Floats) -> Floats:
    """The points on the map, as rows of x and y."""
    lats = np.clip(lats, -_EDGE_LATITUDE, _EDGE_LATITUDE)
    down = 0.5 - np.arcsinh(np.tan(np.radians(lats))) / (2 * np.pi)
    return np.stack([lons / 360 + 0.5, down], -1)


def unproject(x: float, y: float) -> tuple[float, float]:
    """The point's latitude and longitude. A point at the map's top or bottom edge is taken as the pole."""
    lat = float(np.degrees(np.arctan(np.sinh((0.5 - y) * 2 * np.pi))))
    if abs(lat) > _EDGE_LATITUDE - 0.01:
        lat = float(np.copysign(90, lat))
    lon = min(max((x - 0.5) * 360, -180), 180)
    return lat, lon


@dataclass(frozen=True)
class Viewport:
    x: float = 0.5  # of its centre
    y: float = 0.4
    scale: float = 900  # pixels across the world
    width: int = 1
    height: int = 1

    @property
    def size(self) -> Ints:
        return np.array([self.width, self.height])

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = (points - np.array([self.x, self.y])) * self.scale + self.size / 2
        return pixels

    def to_world(self, pixel: QPointF) -> tuple[float, float]:
        x = self.x + (pixel.x() - self.width / 2) / self.scale
        y = self.y + (pixel.y() - self.height / 2) / self.scale
        return x, y

    def indexes_in_view(self, pixels: Floats, margin: float = 0) -> Ints:
        """The indexes of the pixels, given as rows of x and y, that are in the view or within `margin` of it."""
        return np.flatnonzero(((pixels > -margin) & (pixels < self.size + margin)).all(axis=1))

    def _centred_on(self, x: float, y: float) -> "Viewport":
        return replace(self, x=min(max(x, 0), 1), y=min(max(y, 0), 1))

    def _scaled_to(self, scale: float, largest: float) -> "Viewport":
        return replace(self, scale=min(max(scale, self.width * _SMALLEST_WORLD), largest))

    def panned(self, pixels: QPointF) -> "Viewport":
        """With its centre moved by so many pixels."""
        return self._centred_on(self.x + pixels.x() / self.scale, self.y + pixels.y() / self.scale)

    def zoomed(self, factor: float, about: QPointF) -> "Viewport":
        """Closer by this factor, within limits, with the pixel `about` staying where it is."""
        x, y = self.to_world(about)
        zoomed = self._scaled_to(self.scale * factor, _LARGEST_SCALE)
        ratio = self.scale / zoomed.scale
        return zoomed._centred_on(x + (self.x - x) * ratio, y + (self.y - y) * ratio)

    def fitted_to(self, points: Floats) -> "Viewport":
        """Centred on these points, and zoomed to fit them, within limits."""
        low = points.min(axis=0)
        high = points.max(axis=0)
        extent = np.maximum(high - low, 1e-9)  # never 0, even for a single point
        scale = ((self.size - _FIT_MARGINS) / extent).min()
        x, y = (low + high) / 2
        return self._scaled_to(scale, _LARGEST_FITTED_SCALE)._centred_on(x, y)
