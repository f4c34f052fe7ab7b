"""What a spot is called."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Area(NamedTuple):
    town: str = ""
    county: str = ""
    region: str = ""
    country: str = ""
    country_code: str = ""
    aliases: str = ""  # other names of all these, one a line


class PlaceKind(StrEnum):
    """The kinds of place that are no landmark. A landmark's kind is a word such as "palace" or "lake"."""

    TOWN = "town"
    COUNTY = "county"
    REGION = "region"
    COUNTRY = "country"
    OWN = "own"  # one of the user's own places
    TYPED = "place"  # a name that the user gave to some photos


class Place(NamedTuple):
    name: str
    kind: str  # a PlaceKind, or a landmark's kind
    area: Area = Area()
    near: bool = False  # not at it, but it is the nearest thing with a name
    nearby: str = ""  # notable places around, one a line
    aliases: str = ""

    @property
    def text(self) -> str:
        """For people: "Buckingham Palace, London, United Kingdom"."""
        name = f"Near {self.name}" if self.near else self.name
        return ", ".join(
            [name, *(n for n in dict.fromkeys([self.area.town, self.area.country]) if n and n != self.name)]
        )


@dataclass(frozen=True)
class OwnPlace:
    name: str
    lat: float
    lon: float
    radius_km: float


@dataclass(frozen=True)
class Suggestion:
    """A place that a typed name may mean."""

    name: str
    text: str
    lat: float
    lon: float
