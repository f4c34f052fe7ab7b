"""Naming a position as a person standing there would.

The paper takes the nearest entry by distance in degrees. Here distance is on the globe, entries compete by
kind, extent and fame, districts give way to their city, and time zones keep a spot on its side of a border.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from photoorg.arrays import Floats
from photoorg.geo import Position, km_between, to_points
from photoorg.places import dumps
from photoorg.places.kinds import AREA_CODES, country_aliases, kinds
from photoorg.places.place import Area, OwnPlace, Place, Suggestion
from photoorg.places.store import Feature, Store, tiles_of
from photoorg.places.towns import country_name, radius_km
from photoorg.places.zones import zone_at

NEAR_KM = 60  # farther from a town than this, only the country is named
_OUTSKIRTS_KM = 3
_BORDER_SLACK_KM = 0.3  # summits and falls sit on borders, and the zones' outlines are not exact
_NEARBY_KM, _NEARBY_COUNT, _NOTABLE = 0.6, 4, 2.6
_GOOD_NAME = 0.8


class _Neighbourhood:
    """The features around one tile, as arrays."""

    def __init__(self, stores: Sequence[Store], tile: int, ring: int = 1) -> None:
        found = [(store, *item) for store in stores for item in store.around(tile, ring) if item[1].code in kinds()]
        self.rows, self.features = [item[:2] for item in found], [item[2] for item in found]
        self.points = to_points([f.lat for f in self.features], [f.lon for f in self.features])
        self.countries, self.zones = (
            np.array([getattr(f, key) for f in self.features], str) for key in ("country", "zone")
        )
        self.radii = radius_km(np.array([f.population for f in self.features], float))
        self.is_village = np.array([f.code.startswith("PPL") for f in self.features], bool)
        fame = np.log1p(np.array([f.fame for f in self.features], float)) * ~self.is_village
        self.reach = np.array([kinds()[f.code].reach_km for f in self.features]) * (1 + 0.3 * fame)
        self.interest = np.array([kinds()[f.code].interest for f in self.features]) + 0.55 * fame

    def whole(self, index: int) -> Feature:
        store, row = self.rows[index]
        return store.row(row)


class Gazetteer:
    """The world's towns, the added dumps, and the user's own places."""

    def __init__(self, towns: Path, added: Path) -> None:
        self._towns, self._added = Store(towns), added
        self._dumps = [Store(path) for path in sorted(added.glob("*.sqlite"))]
        self._admin_names = lru_cache(1)(lambda: dumps.read_names(added / "names.json"))
        self._towns_around = lru_cache(64)(lambda tile, ring: _Neighbourhood([self._towns], tile, ring))
        self._landmarks_around = lru_cache(256)(lambda tile: _Neighbourhood(self._dumps, tile))
        self._largest_in_zone = lru_cache(64)(self._towns.largest_in_zone)
        self._area = lru_cache(1024)(self._make_area)
        self._name = lru_cache(4096)(self._name_spot)

    def close(self) -> None:
        for store in (self._towns, *self._dumps):
            store.close()

    def countries_with_landmarks(self) -> set[str]:
        return {country for store in self._dumps for country in store.countries()}

    def largest_towns(self, count: int) -> list[Feature]:
        return self._towns.largest(count)

    def name(self, position: Position, own: Sequence[OwnPlace] = ()) -> Place | None:
        """None on the open sea. The smallest of the user's own places around the spot wins."""
        place = self._name(round(position[0], 4), round(position[1], 4))
        if own:
            apart = km_between(to_points([p.lat for p in own], [p.lon for p in own]), to_points(*position))
            if around := [p for p, km in zip(own, apart, strict=True) if km <= p.radius_km]:
                return renamed(place, min(around, key=lambda p: p.radius_km).name, "own")
        return place

    def _name_spot(self, lat: float, lon: float) -> Place | None:
        point, zone = to_points(lat, lon), zone_at((lat, lon))
        towns, town_km, allowed = self._towns_in_reach(point, zone)
        marks = self._landmarks_around(int(tiles_of(point, dumps.TILE_KM)))
        mark_km = km_between(marks.points, point)
        fits = (mark_km < _BORDER_SLACK_KM) | np.isin(marks.countries, [*allowed, ""]) if allowed else mark_km >= 0
        scores = np.where(fits & (mark_km < marks.reach), marks.interest - 2 * mark_km / marks.reach, -np.inf)
        ranked = [n for n in np.argsort(-scores)[:8].tolist() if scores[n] >= _GOOD_NAME]
        sight = next((n for n in ranked if not marks.is_village[n]), None)
        if sight is not None and marks.features[sight].country:
            allowed = {marks.features[sight].country}

        # A large town draws spots from farther off, but less than in proportion: its small neighbours keep theirs.
        pull = np.where(np.isin(towns.countries, list(allowed)), town_km / np.sqrt(towns.radii + 0.3), np.inf)
        at = int(pull.argmin()) if len(pull) and town_km[pull.argmin()] < NEAR_KM and np.isfinite(pull.min()) else None
        closest = np.where(fits & (mark_km < 3), mark_km, np.inf)
        local = marks.features[closest.argmin()] if len(closest) and np.isfinite(closest.min()) else None
        if at is None:
            country = min(allowed) if len(allowed) == 1 else self._country_by_zone(point, zone)
            area = self._area(0, country, *self._admin(local, country)) if country else Area()
            fallback = Place(area.country, "country", area) if country else None
        else:
            town = towns.features[at]
            area = self._area(town.city or towns.rows[at][1], town.country, *self._admin(local, town.country))
            fallback = Place(area.town, "town", area, near=bool(town_km[at] > towns.radii[at] + _OUTSKIRTS_KM))
        villages = np.where(fits & marks.is_village & (mark_km < marks.reach), mark_km, np.inf)
        is_out_of_town = at is None or town_km[at] > towns.radii[at] + 1.5
        if sight is None and is_out_of_town and len(villages) and np.isfinite(villages.min()):
            sight = int(villages.argmin())

        notable = np.flatnonzero(fits & (marks.interest >= _NOTABLE) & (mark_km < marks.reach + _NEARBY_KM))
        order = notable[np.argsort(mark_km[notable] - marks.interest[notable])][:_NEARBY_COUNT].tolist()
        nearby = {marks.features[n].name for n in order if n != sight}
        if at is not None and towns.features[at].city:
            nearby.add(towns.features[at].name)  # the district
        if sight is None:
            return fallback and fallback._replace(nearby="\n".join(sorted(nearby)))
        mark = marks.whole(sight)
        return Place(mark.name, kinds()[mark.code].words, area, False, "\n".join(sorted(nearby)), mark.aliases)

    def _towns_in_reach(self, point: Floats, zone: str) -> tuple[_Neighbourhood, Floats, set[str]]:
        """Towns around, their distances, and the countries that the spot may be in.

        A zone does not name a country (Hanoi is in Bangkok's), but it does choose between those of nearby towns.
        """
        for ring in (1, 2):
            towns = self._towns_around(int(tiles_of(point, self._towns.tile_km)), ring)
            km = km_between(towns.points, point)
            in_zone = (towns.zones == zone) & (km < ring * self._towns.tile_km)
            if in_zone.any():
                return towns, km, set(towns.countries[in_zone].tolist())
        country = self._country_by_zone(point, zone)
        return towns, km, {country} if country else set(towns.countries.tolist())

    def _country_by_zone(self, point: Floats, zone: str) -> str:
        if zone.startswith("Antarctica/") or point[2] < -5500:  # south of 60 degrees
            return "AQ"
        towns = self._largest_in_zone(zone)
        apart = km_between(to_points([t.lat for t in towns], [t.lon for t in towns]), point)
        return towns[apart.argmin()].country if towns else ""

    def _admin(self, feature: Feature | None, country: str) -> tuple[str, str]:
        """The region and county of the closest feature in a dump, which knows better than the closest town."""
        if feature is None or feature.country != country:
            return "", ""
        region = f"{feature.country}.{feature.region}"
        return self._admin_names().get(region, ""), self._admin_names().get(f"{region}.{feature.county}", "")

    def _make_area(self, town_row: int, country: str, region: str, county: str) -> Area:
        town = self._towns.row(town_row) if town_row else Feature("", 0, 0, "", country)
        names = county or town.county, region or town.region, country_name(country)
        wider = (f for store in self._dumps for name in names if name for f in store.called(name, AREA_CODES))
        aliases = [town.aliases, *(f.aliases for f in wider if f.country == country)]
        return Area(town.name, *names, country, "\n".join(filter(None, aliases)))

    def suggest(self, text: str, count: int = 8) -> list[Suggestion]:
        """Places that a typed name may mean, likeliest first. "Cambridge, Massachusetts" narrows it."""
        name, _, within = (part.strip() for part in text.partition(","))
        if len(name) < 2:
            return []
        found = [
            f for store in (self._towns, *self._dumps) for f in store.starting_with(name, 200 if within else count)
        ]
        if not any(f.name.casefold() == name.casefold() and f.fame > 20 for f in found):
            found += self._towns.also_called(name, 3)

        def is_exact(feature: Feature) -> bool:
            return name.casefold() in f"{feature.name}\n{feature.aliases}".casefold().split("\n")

        suggestions: dict[str, Suggestion] = {}
        for f in sorted(found, key=lambda f: (not is_exact(f), -f.population - 3000 * f.fame)):
            region = f.region if f.zone else self._admin(f, f.country)[0]
            shown = ", ".join(dict.fromkeys(filter(None, [f.name, region, country_name(f.country)])))
            others = [shown, f.country, *country_aliases().get(f.country, ())]
            if within.casefold() in ", ".join(others).casefold():
                suggestions.setdefault(shown, Suggestion(f.name, shown, f.lat, f.lon))
        return list(suggestions.values())[:count]


def renamed(place: Place | None, name: str, kind: str) -> Place:
    """The place under the name that the user gave it. What the gazetteer called it can still be searched for."""
    if place is None:
        return Place(name, kind)
    if name == place.name:
        return place._replace(near=False)
    return Place(
        name, "town" if name == place.area.town else kind, place.area, nearby=f"{place.name}\n{place.nearby}".strip()
    )
