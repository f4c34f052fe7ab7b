"""What a traveller would call a trip: by where most of it was spent, or else by what most of it was."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from photoorg.clock import dates_text

_MOST_WEIGHT = 8  # a stop weighs its number of photos up to this, so that a trip is not named after its one busy day

# Shares of a trip's weight
_KNOWN = 0.5  # a trip is named after a town only if the towns of this share are known, and likewise for wider areas
_OF_ONE_KIND = 0.5  # that must have one label, for the trip to be named after it
# Shares of the weight that is known
_ALONE = 0.8  # an area that holds this share names the trip alone
_LISTED = 0.15  # a smaller one is left out of a list
_ALL_LISTED = 0.6  # what the areas of a list must hold together

_SHORT_TRIP = 4  # days with photos; a longer trip is not named after a place of a single day
_MOST_LISTED = 3

_KINDS_OF_TRIP = {  # by label
    **dict.fromkeys(("beach-fun", "swimming"), "Beach holiday"),
    **dict.fromkeys(("sightseeing", "urban-tour", "museum"), "Sightseeing trip"),
    "boating": "Boat trip",
    "camping": "Camping trip",
    "christmas": "Christmas",
    "climbing": "Climbing trip",
    "conference": "Conference",
    "cycling": "Bicycle tour",
    "hiking": "Hiking trip",
    "road-trip": "Road trip",
    "skiing": "Ski trip",
    "wedding": "Wedding",
}


class Names(NamedTuple):
    """What a place is called at each level. None is not known; "" is known, but is nothing that a traveller says."""

    own: str | None = None  # the name that the user gave it
    town: str | None = None
    county: str | None = None
    region: str | None = None
    country: str | None = None
    continent: str | None = None
    nearest_town: str | None = None  # however far off that is


class Stop(NamedTuple):
    """One event of a trip."""

    day: int
    size: int  # photos
    label: str = ""
    names: Names = Names()
    is_borrowed: bool = False  # its place is known only from the stops around it, so it is no day spent there

    @property
    def weight(self) -> int:
        return min(self.size, _MOST_WEIGHT)


class _Level:
    """How a trip is shared out among the towns, or among the areas of one other level of `Names`."""

    def __init__(self, level: str, stops: Sequence[Stop], home: Names) -> None:
        self._home: str | None = getattr(home, level)
        self._weights = Counter[str]()  # in the order of the journey
        self._days: dict[str, set[int]] = {}
        for stop in stops:
            name = getattr(stop.names, level)
            if name is not None:
                self._weights[name] += stop.weight
                self._days.setdefault(name, set()).update([] if stop.is_borrowed else [stop.day])
        self._is_known = self._weights.total() >= _KNOWN * sum(stop.weight for stop in stops)
        self._is_short = len({stop.day for stop in stops}) <= _SHORT_TRIP

    def names(self, share: float = 0) -> list[str]:
        """The areas, other than home, that hold at least this share of what is known."""
        if not self._is_known:
            return []
        enough = share * self._weights.total()
        return [name for name, weight in self._weights.items() if weight >= enough and name not in ("", self._home)]

    def main_names(self) -> list[str]:
        """The few areas in which most of the trip was spent; none if it was spread over many."""
        names = [name for name in self.names(_LISTED) if self._is_short or len(self._days[name]) > 1]
        held = sum(self._weights[name] for name in names) + (self._weights[self._home] if self._home else 0)
        return names if held >= _ALL_LISTED * self._weights.total() else []


def place_names(stops: Sequence[Stop], home: Names) -> list[str]:
    """The places that name a trip, in the order of the journey; none if too little is known of where it went."""
    away = [stop for stop in stops if not home.town or stop.names.town != home.town]
    own, town, county, region, country, continent, nearest_town = (_Level(each, away, home) for each in Names._fields)
    for level in (own, town, county, region, country):
        if names := level.names(_ALONE):
            return names
    countries = country.main_names()
    is_grand_tour = len(country.names()) > _MOST_LISTED and not 0 < len(countries) <= _MOST_LISTED
    if is_grand_tour and (names := continent.names(_ALONE)):
        return names
    if countries:
        return countries
    for level in (county, town, region, nearest_town):
        if names := level.main_names():
            return names
    return []


def _listed(names: Sequence[str]) -> str:
    """The names as in a sentence: "Bern and Thun", "Bern, Thun and Spiez", "Bern, Thun and more"."""
    if len(names) <= 2:
        return " and ".join(names)
    last = names[2] if len(names) == _MOST_LISTED else "more"
    return f"{names[0]}, {names[1]} and {last}"


def _kind_of_trip(stops: Sequence[Stop]) -> str:
    """What most of the stops were, such as "Ski trip"; empty if they were of no one kind."""
    weights = Counter[str]()
    for stop in stops:
        weights[_KINDS_OF_TRIP.get(stop.label, "")] += stop.weight
    enough = _OF_ONE_KIND * weights.total()
    return next((kind for kind, weight in weights.most_common() if kind and weight >= enough), "")


def trip_title(stops: Sequence[Stop], home: Names, start: int, end: int) -> str:
    """A title such as "Bern and Thun, 7-10 February 2022", "Ski trip, 7-10 February 2022", or just the dates."""
    name = _listed(place_names(stops, home)) or _kind_of_trip(stops)
    dates = dates_text(start, end)
    return f"{name}, {dates}" if name else dates
