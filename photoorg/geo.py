"""Distances on the globe. Positions become points in space, so the poles and the date line need no care."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from photoorg.arrays import Floats, Mask

EARTH_KM = 6371.0
KM_PER_DEGREE = EARTH_KM * math.pi / 180
KM_PER_ARC_MINUTE = KM_PER_DEGREE / 60

Position = tuple[float, float]  # latitude, longitude


def is_on_globe(lat: float, lon: float) -> bool:
    return abs(lat) <= 90 and abs(lon) <= 180


def valid_position(lat: float | None, lon: float | None) -> Position | None:
    """The position; or None if it is off the globe or is 0, 0, which devices write when they have no fix."""
    if lat is None or lon is None or not is_on_globe(lat, lon):
        return None
    if lat == 0 and lon == 0:
        return None
    return lat, lon


def to_degrees(parts: Sequence[float]) -> float:
    """The angle in degrees, given [degrees], [degrees, minutes] or [degrees, minutes, seconds]."""
    return sum(part / 60**place for place, part in enumerate(parts))


def to_points(lat: ArrayLike | Sequence[float | None], lon: ArrayLike | Sequence[float | None]) -> Floats:
    """Points with x, y, z in km on the last axis; NaN where the position is NaN or None."""
    lat_radians = np.radians(np.asarray(lat, float))
    lon_radians = np.radians(np.asarray(lon, float))
    x = np.cos(lat_radians) * np.cos(lon_radians)
    y = np.cos(lat_radians) * np.sin(lon_radians)
    z = np.sin(lat_radians)
    points: Floats = EARTH_KM * np.stack([x, y, z], axis=-1)
    return points


def to_positions(points: Floats) -> tuple[Floats, Floats]:
    """The latitudes and the longitudes of the points."""
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    lat = np.degrees(np.arctan2(z, np.hypot(x, y)))
    lon = np.degrees(np.arctan2(y, x))
    return lat, lon


def is_located(points: Floats) -> Mask:
    """Whether each row is a point, as opposed to the NaN that stands for a missing position."""
    located: Mask = ~np.isnan(points[:, 0])
    return located


def km_between(a: Floats, b: Floats) -> Floats:
    """The great-circle distances between points, which are broadcast against each other."""
    apart = a - b
    chord = np.sqrt(np.einsum("...i,...i", apart, apart))  # the length of `apart`: straight through the globe
    # chord = 2 R sin(angle / 2), and the distance is R * angle.
    km: Floats = 2 * EARTH_KM * np.arcsin(np.minimum(chord / (2 * EARTH_KM), 1))
    return km
