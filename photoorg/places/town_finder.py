"""Which of the world's towns a spot belongs to, and so which country."""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.geo import km_between, to_points
from photoorg.places.store import Feature, Store, tiles_of
from photoorg.places.towns import radius_km
from photoorg.places.zones import zone_at

NEAR_KM = 60  # farther from a town than this, only the country is named
_CACHE_DECIMALS = 3  # positions are rounded to about a hundred metres, so that close ones are looked up once
_LEAST_RADIUS_KM = 0.3  # added to every town's, so that one with no known population can be chosen too
_ANTARCTICA = "AQ"
_ANTARCTIC_Z_KM = -5500  # points below this are south of about 60 degrees


class Whereabouts(NamedTuple):
    country: str  # empty on the open sea
    town_row: int = 0  # in the store; for a district, its city's row; 0 if no town is in reach
    district: str = ""  # the name of the city's district that the spot is in, if any
    km_outside: float = np.inf  # from the edge of the town, or of the district; negative inside it


class _Around:
    """The towns within `ring` tiles of one tile. Each array has an item for each of the `towns`."""

    def __init__(self, store: Store, tile: int, ring: int) -> None:
        found = store.around(tile, ring)
        self.rows = [row for row, _ in found]
        self.towns = [town for _, town in found]
        self.points = to_points([town.lat for town in self.towns], [town.lon for town in self.towns])
        self.radii = radius_km(np.array([town.population for town in self.towns], float))
        # Distances are divided by these. A large town wins from farther off, but the root leaves its neighbours room.
        self._weights = np.sqrt(self.radii + _LEAST_RADIUS_KM)
        self.anywhere = np.ones(len(found), bool)
        self.in_zone = cache(self._in_zone)
        self.in_country = cache(self._in_country)

    def _in_zone(self, zone: str) -> Mask:
        return np.array([town.zone == zone for town in self.towns], bool)

    def _in_country(self, country: str) -> Mask:
        return np.array([town.country == country for town in self.towns], bool)

    def best(self, km: Floats, among: Mask) -> int | None:
        """The index of the closest town for its size, `among` those marked; None if none is in reach.

        `km` has the spot's distance to each town.
        """
        candidates = np.flatnonzero(among & (km < NEAR_KM))
        if not len(candidates):
            return None
        weighted_km = km[candidates] / self._weights[candidates]
        return int(candidates[weighted_km.argmin()])


class TownFinder:
    def __init__(self, store: Store) -> None:
        self._tile_km = store.tile_km
        self._around = lru_cache(64)(partial(_Around, store))
        self._largest_in_zone = lru_cache(64)(store.largest_in_zone)
        self._cached_find = lru_cache(8192)(self._find)

    def find(self, lat: float, lon: float, country: str = "") -> Whereabouts:
        """The town and the country of a spot. If its `country` is known, only that one's towns are considered."""
        zone = zone_at((lat, lon))  # before rounding, which could move the spot over a border
        return self._cached_find(round(lat, _CACHE_DECIMALS), round(lon, _CACHE_DECIMALS), zone, country)

    def _find(self, lat: float, lon: float, zone: str, country: str) -> Whereabouts:
        point = to_points(lat, lon)
        tile = int(tiles_of(point, self._tile_km))
        # First settle the country: it is that of the best town in the spot's time zone. The zone alone would not tell,
        # since some span countries (Hanoi is in Bangkok's).
        for ring in (1, 2):  # two rings of the towns' tiles reach NEAR_KM
            around = self._around(tile, ring)
            km = km_between(around.points, point)
            best = around.best(km, around.in_country(country) if country else around.in_zone(zone))
            if best is not None and km[best] < ring * self._tile_km:  # or a wider ring might hold a closer one
                country = around.towns[best].country
                break
        country = country or self._country_of_zone(point, zone)

        # Then choose among that country's towns, in the last ring that was searched.
        best = around.best(km, around.in_country(country) if country else around.anywhere)
        if best is None:
            return Whereabouts(country)
        town = around.towns[best]
        km_outside = float(km[best] - around.radii[best])
        if town.city:  # it is a district
            return Whereabouts(town.country, town.city, district=town.name, km_outside=km_outside)
        return Whereabouts(town.country, around.rows[best], km_outside=km_outside)

    def _country_of_zone(self, point: Floats, zone: str) -> str:
        """The country of the closest of the zone's large towns; empty if it has none, as at sea."""
        _, _, z = point
        if z < _ANTARCTIC_Z_KM:
            return _ANTARCTICA
        towns: list[Feature] = self._largest_in_zone(zone)
        if not towns:
            return ""
        km = km_between(to_points([town.lat for town in towns], [town.lon for town in towns]), point)
        return towns[km.argmin()].country
