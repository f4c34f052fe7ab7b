"""Distances on the globe. Positions become points in space, so the poles and the date line need no care."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from photoorg.arrays import Floats

EARTH_KM = 6371.0
KM_PER_DEGREE = EARTH_KM * math.pi / 180
KM_PER_ARC_MINUTE = KM_PER_DEGREE / 60

Position = tuple[float, float]  # latitude, longitude


def valid_position(lat: float | None, lon: float | None) -> Position | None:
    """None for what is off the globe, and for 0, 0, which devices write when they have no fix."""
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or (lat == 0 and lon == 0):
        return None
    return lat, lon


def to_points(lat: ArrayLike | Sequence[float | None], lon: ArrayLike | Sequence[float | None]) -> Floats:
    """x, y, z in km on the last axis; NaN where the position is NaN or None."""
    phi = np.radians(np.asarray(lat, float))
    lam = np.radians(np.asarray(lon, float))
    points: Floats = EARTH_KM * np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], -1)
    return points


def to_positions(points: Floats) -> tuple[Floats, Floats]:
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def km_between(a: Floats, b: Floats) -> Floats:
    """Great-circle distance between points."""
    apart = a - b
    chord = np.sqrt(np.einsum("...i,...i", apart, apart))
    km: Floats = 2 * EARTH_KM * np.arcsin(np.minimum(chord / (2 * EARTH_KM), 1))
    return km
