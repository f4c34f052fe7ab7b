"""What a spot is called."""

from dataclasses import dataclass
from typing import NamedTuple


class Area(NamedTuple):
    town: str = ""
    county: str = ""
    region: str = ""
    country: str = ""
    country_code: str = ""
    aliases: str = ""  # other names of all these, one a line


class Place(NamedTuple):
    name: str
    kind: str  # "palace", "lake"; "town", "country" and "own" when the name is a town's, a country's or the user's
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
