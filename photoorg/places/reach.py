"""How far a known place reaches in time: a fix tells the town for hours, and the country for a day or so.

On journeys in real camera rolls, a later fix was within 2 km after two hours in 66% of cases, in the same town after
six hours in 77%, in the same region after twelve in 64%, and in the same country after two days in 98%.
"""

from bisect import bisect_right
from enum import IntEnum
from typing import NamedTuple

from photoorg.clock import DAY, HOUR
from photoorg.places.place import Place, PlaceKind

_KNOWN_BY_COUNTY = ("GB", "IE")  # elsewhere, people do not say which county they were in
_WITH_COUNTRY_SIZED_REGIONS = ("AU", "CA", "GB", "US")


class Scale(IntEnum):
    """How exactly a place is given. A higher value is wider."""

    SPOT = 0  # the place as it is named: a landmark, a place of the user's own, or just its town
    TOWN = 1
    COUNTY = 2
    REGION = 3
    COUNTRY = 4


class _Reach(NamedTuple):
    from_one: int  # seconds before or after one sighting
    between_two: int  # the most seconds from one sighting to the next, for all the time between to be spent there


_REACHES = {
    Scale.SPOT: _Reach(from_one=2 * HOUR, between_two=6 * HOUR),
    Scale.TOWN: _Reach(from_one=6 * HOUR, between_two=60 * HOUR),
    Scale.COUNTY: _Reach(from_one=8 * HOUR, between_two=4 * DAY),
    Scale.REGION: _Reach(from_one=12 * HOUR, between_two=7 * DAY),
    Scale.COUNTRY: _Reach(from_one=36 * HOUR, between_two=21 * DAY),
}


class Stay(NamedTuple):
    """A period, perhaps a single moment, that was spent at a known place."""

    start: int
    end: int
    place: Place


class _Sighting(NamedTuple):
    """A place where the photographer is known to have been, so many seconds before or after some moment."""

    place: Place
    seconds: int


def name_at(place: Place, scale: Scale) -> str:
    """The name of the spot, or of the town, county, region or country that it is in; empty if it has none."""
    area = place.area
    match scale:
        case Scale.SPOT:
            return "" if place.kind in (PlaceKind.REGION, PlaceKind.COUNTRY) else place.name
        case Scale.TOWN:
            return area.town
        case Scale.COUNTY:
            return area.county if area.country_code in _KNOWN_BY_COUNTY else ""
        case Scale.REGION:
            return area.region
        case Scale.COUNTRY:
            return area.country


def widened(place: Place, scale: Scale) -> Place:
    """The place of this scale that holds the given one; if that has no name, the next wider one that has."""
    area = place.area
    if scale == Scale.SPOT:
        return place
    if scale == Scale.TOWN and area.town:
        return Place(area.town, PlaceKind.TOWN, area, place.near)
    area = area._replace(town="", aliases="")
    if scale <= Scale.COUNTY and name_at(place, Scale.COUNTY):
        return Place(area.county, PlaceKind.REGION, area)
    if scale <= Scale.REGION and area.region:
        return Place(area.region, PlaceKind.REGION, area._replace(county=""))
    return Place(area.country, PlaceKind.COUNTRY, area._replace(county="", region="")) if area.country else place


def known_only_to(place: Place, scale: Scale) -> Place:
    """What can be said of a time for which the place is known only at this scale. A town may have been left by then."""
    wider = widened(place, scale)
    return wider._replace(near=True) if scale == Scale.TOWN and wider.kind == PlaceKind.TOWN else wider


def _is_vouched_for(scale: Scale, nearer: _Sighting, other: _Sighting | None = None) -> bool:
    """Whether the nearer sighting's place, at this scale, still holds at the moment in question."""
    is_like_a_country = scale == Scale.REGION and nearer.place.area.country_code in _WITH_COUNTRY_SIZED_REGIONS
    reach = _REACHES[Scale.COUNTRY if is_like_a_country else scale]
    name = name_at(nearer.place, scale)
    if not name:
        return False
    if other and name_at(other.place, scale) == name and nearer.seconds + other.seconds <= reach.between_two:
        return True
    # Between two different places, the middle third of the time may have been spent in either.
    is_on_the_way = other and name_at(other.place, scale) not in (name, "") and other.seconds < 2 * nearer.seconds
    return nearer.seconds <= reach.from_one and not is_on_the_way


def _sightings_around(moment: int, stays: list[Stay]) -> list[_Sighting]:
    """The stays on either side of the moment, the nearer first."""
    after = bisect_right(stays, moment, key=lambda stay: stay.start)
    either_side = stays[max(after - 1, 0) : after + 1]
    sightings = [_Sighting(stay.place, max(stay.start - moment, moment - stay.end, 0)) for stay in either_side]
    return sorted(sightings, key=lambda sighting: sighting.seconds)


def scale_known(moment: int, stays: list[Stay]) -> Scale | None:
    """How exactly the stays tell where this moment was spent. There is at least one, and they are in time order."""
    sightings = _sightings_around(moment, stays)
    return next((scale for scale in Scale if _is_vouched_for(scale, *sightings)), None)


def place_known(moment: int, stays: list[Stay]) -> Place | None:
    """The town, or else the smallest wider area, that the stays vouch for at this moment. They are in time order."""
    scale = scale_known(moment, stays) if stays else None
    if scale is None:
        return None
    return known_only_to(_sightings_around(moment, stays)[0].place, max(scale, Scale.TOWN))
