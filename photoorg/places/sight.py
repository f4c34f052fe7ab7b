"""A well-known place that photos can be seen to show."""

import json
from typing import NamedTuple

from photoorg.places.towns import country_name


class Sight(NamedTuple):
    """A monument, a landscape, or a whole town."""

    phrase: str  # as a title has it: "in Kyoto", "at the Eiffel Tower", "on Bali"
    lat: float
    lon: float
    country_code: str
    town: str = ""  # the one that it is or is in; empty in the countryside

    @property
    def preposition(self) -> str:
        return self.phrase.partition(" ")[0]

    @property
    def spoken(self) -> str:
        """Its name within a sentence: "the Eiffel Tower"."""
        return self.phrase.partition(" ")[2]

    @property
    def name(self) -> str:
        """Its name alone: "Eiffel Tower"."""
        name = self.spoken.removeprefix("the ")
        return name[0].upper() + name[1:]

    @property
    def is_town(self) -> bool:
        return self.name == self.town

    @property
    def country(self) -> str:
        return country_name(self.country_code)

    @property
    def text(self) -> str:
        """Its name with its whereabouts: "Eiffel Tower, Paris, France"."""
        return ", ".join(dict.fromkeys(filter(None, [self.name, self.town, self.country])))

    def to_json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Sight":
        return cls(**json.loads(text))
