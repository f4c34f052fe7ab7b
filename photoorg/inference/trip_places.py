"""Where a trip's events were, including those with no position, and where home was at the time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from photoorg.catalog.rows import EventRow
from photoorg.clock import DAY, day_of
from photoorg.events.trip_names import Names, Stop
from photoorg.inference.labels.guessing import looks_like
from photoorg.places.destinations import continent, destination
from photoorg.places.place import Place, PlaceKind
from photoorg.places.reach import Scale, Stay, name_at, place_known

_MONTH = 30 * DAY
_WINDOW_MONTHS = 12  # how far before a trip, and how far after it, home is looked for first
_FEWEST_MONTHS = 3  # an area is home only if it has events in so many different months


def borrowed_places(events: list[EventRow], places: dict[int, Place]) -> dict[int, Place]:
    """By event id, the place of each of a trip's events that has no position, if those around it vouch for one."""
    stays = [Stay(event.start, event.end, places[event.place]) for event in events if event.place]
    unlocated = [event for event in events if event.lat is None]
    found = {event.id: place_known((event.start + event.end) // 2, stays) for event in unlocated}
    return {id: place for id, place in found.items() if place}


def names_of(place: Place | None) -> Names:
    """What a traveller calls the place, and the areas that hold it."""
    if place is None:
        return Names()
    area = place.area
    code = area.country_code
    names = Names(country=area.country or None, continent=continent(code))
    if area.region:
        names = names._replace(region=destination(code, area.region))
    if area.town or area.county:
        names = names._replace(county=destination(code, name_at(place, Scale.COUNTY)))
    if area.town:
        names = names._replace(own="", town="" if place.near else area.town, nearest_town=area.town)
    if place.kind in (PlaceKind.OWN, PlaceKind.TYPED):
        names = names._replace(own=place.name)
    return names


def _guessed_names(events: list[EventRow]) -> dict[int, Names]:
    """By event id, the names of the place that it looks like; between two guesses in one country, of that country."""
    guesses = [(index, sight) for index, event in enumerate(events) if (sight := looks_like(event))]
    names: dict[int, Names] = {}
    for (first, sight), (last, next_sight) in pairwise(guesses):
        if sight.country_code == next_sight.country_code:
            country = Names(country=sight.country, continent=continent(sight.country_code))
            names |= {event.id: country for event in events[first:last]}
    for index, sight in guesses:
        names[events[index].id] = Names(town=sight.town, country=sight.country, continent=continent(sight.country_code))
    return names


def stops_of(events: list[EventRow], places: dict[int, Place], borrowed: dict[int, Place]) -> list[Stop]:
    """A trip's events as its name is made from them. `borrowed` is by event id."""
    guessed = _guessed_names(events)
    stops = []
    for event in events:
        place = places.get(event.place) or borrowed.get(event.id)
        names = names_of(place) if place else guessed.get(event.id, Names())
        is_borrowed = not (event.place or looks_like(event))
        stops.append(Stop(day_of(event.start), event.size, event.label, names, is_borrowed))
    return stops


class HomeNames:
    """The town, region and country of home, which are those with events in the most months between the trips."""

    def __init__(self, events_on_no_trip: Iterable[EventRow], places: dict[int, Place]) -> None:
        names = cache(lambda place: names_of(places[place]))
        self._by_month = defaultdict[int, set[Names]](set)
        for event in events_on_no_trip:
            if event.place:
                self._by_month[event.start // _MONTH].add(names(event.place))
        self._of_months = cache(self._most_lived_in)

    def _most_lived_in(self, months: range) -> Names:
        visited = [self._by_month[month] for month in months if month in self._by_month]
        found = {}
        for level in ("town", "county", "region", "country", "nearest_town"):
            counts = Counter(name for month in visited for name in {getattr(names, level) for names in month} if name)
            name = max(sorted(counts), key=counts.__getitem__, default="")
            found[level] = name if counts[name] >= _FEWEST_MONTHS else None
        return Names(**found)

    def at(self, clock: int) -> Names:
        """Home in the years around this time. If those do not tell, home over the whole library."""
        month = clock // _MONTH
        home = self._of_months(range(month - _WINDOW_MONTHS, month + _WINDOW_MONTHS + 1))
        if home.country or not self._by_month:
            return home
        return self._of_months(range(min(self._by_month), max(self._by_month) + 1))
