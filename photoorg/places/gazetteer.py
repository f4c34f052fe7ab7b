"""Naming a position as a person standing there would.

The paper takes the nearest entry by distance in degrees. Here distance is on the globe, entries compete by
kind, extent and fame, districts give way to their city, and time zones keep a spot on its side of a border.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from photoorg.geo import Position, km_between, to_points
from photoorg.places import dumps
from photoorg.places.kinds import AREA_CODES, country_aliases, kinds
from photoorg.places.landmark_finder import LandmarkFinder
from photoorg.places.place import Area, OwnPlace, Place, Suggestion
from photoorg.places.store import Feature, Store
from photoorg.places.town_finder import TownFinder
from photoorg.places.towns import countries, country_name

_OUTSKIRTS_KM, _COUNTRYSIDE_KM = 3, 1.5
_SUGGESTIONS = 8
_METROPOLIS = 500_000  # people


class Gazetteer:
    """The world's towns, the added dumps, and the user's own places."""

    def __init__(self, towns: Path, added: Path) -> None:
        self._towns = Store(towns)
        self._dumps = [Store(path) for path in dumps.stores_in(added)]
        self._admin_names = lru_cache(1)(lambda: dumps.read_names(added / "names.json"))
        self._town_finder = TownFinder(self._towns)
        self._landmark_finder = LandmarkFinder(self._dumps)
        self._area = lru_cache(1024)(self._make_area)
        self._name = lru_cache(4096)(self._name_spot)

    def close(self) -> None:
        for store in (self._towns, *self._dumps):
            store.close()

    def countries_with_landmarks(self) -> set[str]:
        return {country for store in self._dumps for country in store.countries()}

    def largest_towns(self, count: int) -> list[tuple[str, float, float]]:
        return self._towns.largest(count)

    def features_called(self, name: str) -> list[Feature]:
        """The towns and landmarks, anywhere, that have just this name."""
        return [feature for store in (self._towns, *self._dumps) for feature in store.called(name)]

    def well_known_names(self, population: int) -> list[str]:
        """The names of countries, regions and the cities with so many people; the largest cities' in any language."""
        names = [country_name(code) for code in countries()] + self._towns.regions()
        names += [alias for aliases in country_aliases().values() for alias in aliases]
        for city in self._towns.cities(population):
            aliases = city.aliases.split("\n") if city.population >= _METROPOLIS else []
            names += [city.name, *(alias for alias in aliases if len(alias) > 3 or not alias.isascii())]
        return names

    def name(self, position: Position, own: Sequence[OwnPlace] = ()) -> Place | None:
        """None on the open sea. The smallest of the user's own places around the spot wins."""
        place = self._name(round(position[0], 4), round(position[1], 4))
        if own:
            apart = km_between(to_points([p.lat for p in own], [p.lon for p in own]), to_points(*position))
            if around := [p for p, km in zip(own, apart, strict=True) if km <= p.radius_km]:
                return renamed(place, min(around, key=lambda p: p.radius_km).name, "own")
        return place

    def _name_spot(self, lat: float, lon: float) -> Place | None:
        where = self._town_finder.find(lat, lon)
        sights = self._landmark_finder.find(lat, lon, where.country)
        if sights.sight and sights.sight.country not in ("", where.country):
            where = self._town_finder.find(lat, lon, sights.sight.country)
        area = self._area(where.row, where.country, *self._admin(sights.closest, where.country))
        mark = sights.sight or (sights.village if where.km_outside > _COUNTRYSIDE_KM else None)
        nearby = "\n".join(sorted({*sights.nearby, where.district} - {"", mark.name if mark else ""}))
        if mark:
            return Place(mark.name, kinds()[mark.code].words, area, False, nearby, mark.aliases)
        if where.row:
            return Place(area.town, "town", area, bool(where.km_outside > _OUTSKIRTS_KM), nearby)
        return Place(area.country, "country", area, False, nearby) if where.country else None

    def _admin(self, feature: Feature | None, country: str) -> tuple[str, str]:
        """The region and county of the closest feature in a dump, which knows better than the closest town."""
        if feature is None or feature.country != country:
            return "", ""
        region = f"{feature.country}.{feature.region}"
        return self._admin_names().get(region, ""), self._admin_names().get(f"{region}.{feature.county}", "")

    def _make_area(self, town_row: int, country: str, region: str, county: str) -> Area:
        town = self._towns.row(town_row) if town_row else Feature("", 0, 0, "", country)
        names = county or town.county, region or town.region, country_name(country)
        wider = (f for store in self._dumps for name in names if name for f in store.called(name))
        aliases = [town.aliases, *(f.aliases for f in wider if f.country == country and f.code in AREA_CODES)]
        return Area(town.name, *names, country, "\n".join(filter(None, aliases)))

    def suggest(self, text: str) -> list[Suggestion]:
        """Places that a typed name may mean, likeliest first. "Cambridge, Massachusetts" narrows it."""
        name, _, within = (part.strip() for part in text.partition(","))
        if len(name) < 2:
            return []
        found = [
            f
            for store in (self._towns, *self._dumps)
            for f in store.starting_with(name, 200 if within else _SUGGESTIONS)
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
        return list(suggestions.values())[:_SUGGESTIONS]


def renamed(place: Place | None, name: str, kind: str) -> Place:
    """The place under the name that the user gave it. What the gazetteer called it can still be searched for."""
    if place is None:
        return Place(name, kind)
    if name == place.name:
        return place._replace(near=False)
    return Place(
        name, "town" if name == place.area.town else kind, place.area, nearby=f"{place.name}\n{place.nearby}".strip()
    )
