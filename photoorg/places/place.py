"""What a spot is called."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Area(NamedTuple):
    """The administrative areas that a spot is in. Any may be empty."""

    town: str = ""
    county: str = ""
    region: str = ""
    country: str = ""
    country_code: str = ""
    aliases: str = ""  # other names of all these, one a line


class PlaceKind(StrEnum):
    """The kinds of place that are no landmark. A landmark's kind is a word such as "palace" or "lake"."""

    TOWN = "town"
    COUNTY = "county"  # only a level of an `Area`: a place that is a whole county has the kind REGION
    REGION = "region"
    COUNTRY = "country"
    OWN = "own"  # one of the user's own places
    TYPED = "place"  # a name that the user gave to some photos


class Place(NamedTuple):
    name: str
    kind: str  # a PlaceKind, or a landmark's kind
    area: Area = Area()
    near: bool = False  # the spot is not at this place, which is only the nearest thing with a name
    nearby: str = ""  # notable places around, one a line
    aliases: str = ""  # its other names, one a line

    @property
    def text(self) -> str:
        """The place as people read it: "Buckingham Palace, London, United Kingdom"."""
        names = [f"Near {self.name}" if self.near else self.name]
        for wider in dict.fromkeys([self.area.town, self.area.country]):
            if wider and wider != self.name:
                names.append(wider)
        return ", ".join(names)


@dataclass(frozen=True)
class OwnPlace:
    """A circle that the user has named, such as Home."""

    name: str
    lat: float
    lon: float
    radius_km: float


@dataclass(frozen=True)
class Suggestion:
    """A place that a typed name may mean."""

    name: str
    text: str  # with its region and country
    lat: float
    lon: float
