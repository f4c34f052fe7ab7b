"""Which of the world's towns a spot belongs to, and so which country."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.geo import km_between, to_points
from photoorg.places.store import Feature, Store, tiles_of
from photoorg.places.towns import radius_km
from photoorg.places.zones import zone_at

NEAR_KM = 60  # farther from a town than this, only the country is named


class Whereabouts(NamedTuple):
    country: str  # empty on the open sea
    row: int = 0  # of the town, or of the city that it is a district of; 0 if there is none in reach
    district: str = ""
    km_outside: float = np.inf  # from the town's edge


class _Around:
    """The towns around one tile, as arrays."""

    def __init__(self, store: Store, tile: int, ring: int) -> None:
        self.found = store.around(tile, ring)
        towns = [town for _, town in self.found]
        self.points = to_points([town.lat for town in towns], [town.lon for town in towns])
        self.radii = radius_km(np.array([town.population for town in towns], float))
        # A large town draws spots from farther off, but less than in proportion: its small neighbours keep theirs.
        self.pull = np.sqrt(self.radii + 0.3)
        self.in_zone = lru_cache(None)(lambda zone: np.array([town.zone == zone for town in towns], bool))
        self.in_country = lru_cache(None)(lambda code: np.array([town.country == code for town in towns], bool))

    def best(self, km: Floats, among: Mask) -> int | None:
        candidates = np.flatnonzero(among & (km < NEAR_KM))
        return int(candidates[(km[candidates] / self.pull[candidates]).argmin()]) if len(candidates) else None


class TownFinder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._around = lru_cache(64)(lambda tile, ring: _Around(store, tile, ring))
        self._largest_in_zone = lru_cache(64)(store.largest_in_zone)
        self._find = lru_cache(8192)(self._find_anew)

    def find(self, lat: float, lon: float, country: str = "") -> Whereabouts:
        """Within `country`, if that is known. A hundred metres make no odds to the town, but may to the zone."""
        return self._find(round(lat, 3), round(lon, 3), zone_at((lat, lon)), country)

    def _find_anew(self, lat: float, lon: float, zone: str, country: str) -> Whereabouts:
        """A zone does not name a country (Hanoi is in Bangkok's), but it does choose between those of nearby towns."""
        point = to_points(lat, lon)
        for ring in (1, 2):
            around = self._around(int(tiles_of(point, self._store.tile_km)), ring)
            km = km_between(around.points, point)
            at = around.best(km, around.in_country(country) if country else around.in_zone(zone))
            if at is not None and km[at] < ring * self._store.tile_km:
                country = around.found[at][1].country
                break
        country = country or self._country_of_zone(point, zone)
        at = around.best(km, around.in_country(country) if country else km >= 0)
        if at is None:
            return Whereabouts(country)
        row, town = around.found[at]
        return Whereabouts(town.country, town.city or row, town.name * bool(town.city), km[at] - around.radii[at])

    def _country_of_zone(self, point: Floats, zone: str) -> str:
        if point[2] < -5500:  # south of 60 degrees
            return "AQ"
        towns: list[Feature] = self._largest_in_zone(zone)
        apart = km_between(to_points([town.lat for town in towns], [town.lon for town in towns]), point)
        return towns[apart.argmin()].country if towns else ""
