"""Naming a position as a person standing there would.

Chen, Oakes and Tait (section 2) take the nearest entry by distance in degrees. Here distance is on the globe, entries
compete by kind, extent and fame (their number of aliases), districts give way to their city, and time zones keep a spot
on its side of a border.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from photoorg.geo import Position, km_between, to_points
from photoorg.places import dumps
from photoorg.places.destinations import destination, listed_destinations
from photoorg.places.kinds import AREA_CODES, country_aliases, kinds
from photoorg.places.landmark_finder import LandmarkFinder
from photoorg.places.place import Area, OwnPlace, Place, PlaceKind, Suggestion
from photoorg.places.store import Feature, Store
from photoorg.places.town_finder import TownFinder
from photoorg.places.towns import countries, country_name
from photoorg.text import words

# From a town's edge
_COUNTRYSIDE_KM = 1.5  # beyond this, a spot is named after the village that it is in, if there is one
_OUTSKIRTS_KM = 3  # beyond this, the spot is only near the town

_CACHE_DECIMALS = 4  # positions are rounded to about ten metres, so that close ones are looked up once
_METROPOLIS = 500_000  # the aliases of a city with this many people count as well known
_NO_TOWN = Feature(name="", lat=0, lon=0, code="", country="")

_MOST_SUGGESTIONS = 8
_SUGGESTIONS_TO_NARROW = 200  # how many are fetched when a region or country is to choose among them
_MOST_SUGGESTIONS_BY_ALIAS = 3
_SHORTEST_TYPED_NAME = 2
_FAMOUS = 20  # if a place of just the typed name has more aliases than this, no others are sought by alias
_PEOPLE_PER_ALIAS = 3000  # in ranking suggestions, each other name counts as this many people
_OWN_NAME_FACTOR = 10  # a place that has the typed name only as an alias must weigh this many times more to come first


class Gazetteer:
    """The world's towns, the added dumps, and the user's own places."""

    def __init__(self, towns: Path, added: Path) -> None:
        """`towns` is the store of the world's towns, and `added` is the folder of stores made from dumps."""
        self._added = added
        self._towns = Store(towns)
        self._dumps = [Store(path) for path in dumps.stores_in(added)]
        self._stores = [self._towns, *self._dumps]
        self._town_finder = TownFinder(self._towns)
        self._landmark_finder = LandmarkFinder(self._dumps)
        self._cached_area = lru_cache(1024)(self._area)
        self._cached_place = lru_cache(4096)(self._place)

    @cached_property
    def _admin_names(self) -> dict[str, str]:
        return dumps.read_names(self._added / dumps.NAMES_FILE)

    def close(self) -> None:
        for store in self._stores:
            store.close()

    def countries_with_landmarks(self) -> set[str]:
        return {country for store in self._dumps for country in store.countries()}

    def largest_towns(self, count: int) -> list[tuple[str, float, float]]:
        """The name, latitude and longitude of so many of the world's towns, the largest first."""
        return self._towns.largest(count)

    def features_called(self, name: str) -> list[Feature]:
        """The towns and landmarks, anywhere, that have just this name."""
        return [feature for store in self._stores for feature in store.called(name)]

    @cached_property
    def areas_by_words(self) -> dict[str, str]:
        """The names of countries, and of the regions that travellers name, by their folded words."""
        names = [region for country, region in self._towns.regions() if destination(country, region)]
        names += listed_destinations()
        names += [country_name(code) for code in countries()]
        names += [alias for aliases in country_aliases().values() for alias in aliases]
        return {" ".join(words(name)): name for name in names}

    def well_known_names(self, population: int) -> list[str]:
        """The names of countries, regions, and cities with at least so many people; and the largest cities' aliases."""
        names = [country_name(code) for code in countries()] + [region for _, region in self._towns.regions()]
        names += [alias for aliases in country_aliases().values() for alias in aliases]
        for city in self._towns.cities(population):
            names.append(city.name)
            if city.population >= _METROPOLIS:
                names += [alias for alias in city.aliases.split("\n") if not _is_abbreviation(alias)]
        return names

    def name(self, position: Position, own: Sequence[OwnPlace] = ()) -> Place | None:
        """The place at a position; None on the open sea. The smallest of the user's own places around it wins."""
        lat, lon = position
        place = self._cached_place(round(lat, _CACHE_DECIMALS), round(lon, _CACHE_DECIMALS))
        if own_place := _smallest_around(position, own):
            return renamed(place, own_place.name, PlaceKind.OWN)
        return place

    def _place(self, lat: float, lon: float) -> Place | None:
        """The landmark or village at a spot, or else its town, or else its country."""
        where = self._town_finder.find(lat, lon)
        sights = self._landmark_finder.find(lat, lon, where.country)
        landmark = sights.landmark
        if landmark and landmark.country and landmark.country != where.country:  # it stands on a border
            where = self._town_finder.find(lat, lon, landmark.country)
        if not landmark and where.km_outside > _COUNTRYSIDE_KM:
            landmark = sights.village
        region, county = self._region_and_county(sights.closest, where.country)
        area = self._cached_area(where.town_row, where.country, region, county)

        nearby_names = {name for name in (*sights.nearby, where.district) if name}
        if landmark:
            nearby_names.discard(landmark.name)
        nearby = "\n".join(sorted(nearby_names))

        if landmark:
            return Place(landmark.name, kinds()[landmark.code].words, area, nearby=nearby, aliases=landmark.aliases)
        if where.town_row:
            return Place(area.town, PlaceKind.TOWN, area, near=where.km_outside > _OUTSKIRTS_KM, nearby=nearby)
        if where.country:
            return Place(area.country, PlaceKind.COUNTRY, area, nearby=nearby)
        return None

    def _region_and_county(self, feature: Feature | None, country: str) -> tuple[str, str]:
        """The names of the region and county of a dump's feature; empty if unknown, or if it is in another country."""
        if feature is None or feature.country != country:
            return "", ""
        region_code = f"{feature.country}.{feature.region}"
        county_code = f"{region_code}.{feature.county}"
        return self._admin_names.get(region_code, ""), self._admin_names.get(county_code, "")

    def _area(self, town_row: int, country_code: str, region: str, county: str) -> Area:
        """The area of a town (row 0 for none). `region` and `county` are from a dump, and win over the town's own."""
        town = self._towns.row(town_row) if town_row else _NO_TOWN
        county = county or town.county
        region = region or town.region
        country = country_name(country_code)
        aliases = [town.aliases]
        for store in self._dumps:
            for name in filter(None, [county, region, country]):
                for feature in store.called(name):
                    if feature.country == country_code and feature.code in AREA_CODES:
                        aliases.append(feature.aliases)
        return Area(town.name, county, region, country, country_code, "\n".join(filter(None, aliases)))

    def _candidates(self, name: str, count: int) -> list[Feature]:
        """The features that a typed name may mean, likeliest first. Each store gives at most `count`."""
        folded = name.casefold()
        features = [feature for store in self._stores for feature in store.starting_with(name, count)]
        if not any(feature.name.casefold() == folded and feature.fame > _FAMOUS for feature in features):
            features += self._towns.also_called(name, _MOST_SUGGESTIONS_BY_ALIAS)

        def likelihood(feature: Feature) -> tuple[bool, int]:
            """A sort key: whether the typed text is one of its names in full, and then how large and famous it is."""
            all_names = f"{feature.name}\n{feature.aliases}".casefold().split("\n")
            weight = feature.population + _PEOPLE_PER_ALIAS * feature.fame
            is_its_own_name = words(feature.name) == words(name)
            return folded in all_names, weight * (_OWN_NAME_FACTOR if is_its_own_name else 1)

        return sorted(features, key=likelihood, reverse=True)

    def _full_name(self, feature: Feature) -> str:
        """A feature's name with its region and country: "Zermatt, Valais, Switzerland"."""
        if feature.zone:  # only the world's towns have one, and they hold their region's name rather than its code
            region = feature.region
        else:
            region, _ = self._region_and_county(feature, feature.country)
        names = filter(None, [feature.name, region, country_name(feature.country)])
        return ", ".join(dict.fromkeys(names))

    def suggest(self, text: str) -> list[Suggestion]:
        """Places that a typed name may mean, likeliest first. "Cambridge, Massachusetts" narrows it."""
        name, _, within = (part.strip() for part in text.partition(","))
        if len(name) < _SHORTEST_TYPED_NAME:
            return []
        suggestions: dict[str, Suggestion] = {}
        for feature in self._candidates(name, _SUGGESTIONS_TO_NARROW if within else _MOST_SUGGESTIONS):
            full_name = self._full_name(feature)
            surroundings = ", ".join([full_name, feature.country, *country_aliases().get(feature.country, ())])
            if within.casefold() in surroundings.casefold():
                suggestions.setdefault(full_name, Suggestion(feature.name, full_name, feature.lat, feature.lon))
        return list(suggestions.values())[:_MOST_SUGGESTIONS]


def _is_abbreviation(alias: str) -> bool:
    return len(alias) <= 3 and alias.isascii()


def _smallest_around(position: Position, places: Sequence[OwnPlace]) -> OwnPlace | None:
    """The smallest of the user's own places that the position is in, if it is in any."""
    if not places:
        return None
    centres = to_points([place.lat for place in places], [place.lon for place in places])
    distances = km_between(centres, to_points(*position))
    around = [place for place, km in zip(places, distances, strict=True) if km <= place.radius_km]
    return min(around, key=lambda place: place.radius_km, default=None)


def renamed(place: Place | None, name: str, kind: str) -> Place:
    """The place under the name that the user gave it. What the gazetteer called it can still be searched for.

    It gets this `kind`, unless the name is the one that it has already, or its town's.
    """
    if place is None:
        return Place(name, kind)
    if name == place.name:
        return place._replace(near=False)
    if name == place.area.town:
        kind = PlaceKind.TOWN
    return Place(name, kind, place.area, nearby=f"{place.name}\n{place.nearby}".strip())
