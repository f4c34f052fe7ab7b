"""Giving the places in a text their capitals: "weekend in bath" is about Bath, and "baby in bath" is not."""

import re
from collections.abc import Callable, Iterable

from photoorg.places.gazetteer import Gazetteer
from photoorg.places.place import Place, PlaceKind
from photoorg.text import words

_MOST_WORDS_IN_NAME = 4
_SHORTEST_TOWN = 4  # letters; a shorter name is a word in too many languages
# A town anywhere in the world is recognised if it has so many people, or so many other names.
_KNOWN_POPULATION = 15_000
_KNOWN_FAME = 10
_LARGE_POPULATION = 80_000  # what it needs if its name is everyday English

_ALSO_EVERYDAY = frozenset(["turkey", "china", "jersey", "guinea", "chad", "island", "reunion", "highlands", "swiss"])
_BEFORE_A_PLACE = frozenset(["in", "to", "at", "near", "around", "from", "of", "visiting"])
_OF_TRAVEL = frozenset(
    """trip holiday holidays vacation weekend week days visit visiting tour travel travels journey flight train drive
    honeymoon break""".split()
)
_AFTER_A_PLACE = _BEFORE_A_PLACE | {"and", "with", "for", "by", "on"}
_BEFORE_AN_ADJECTIVE = frozenset(["a", "an", "some", "very", "so"])
_TOKEN = re.compile(r"[^\W_]+")


def may_lack_capitals(text: str) -> bool:
    return any(token.islower() for token in _TOKEN.findall(text))


def _key(name: str) -> str:
    return " ".join(words(name))


def _names_around(place: Place) -> list[str]:
    """The names of the place and of what is around it, except for one of the user's own, such as "The cabin"."""
    area = place.area
    names = [area.town, area.county, area.region, area.country, *place.nearby.split("\n")]
    return names if place.kind == PlaceKind.OWN else [*names, place.name]


def _reads_as_a_destination(tokens: list[str], start: int, end: int) -> bool:
    """Whether the text speaks of travel, and these of its tokens stand where its destination would."""
    is_after_preposition = start > 0 and tokens[start - 1] in _BEFORE_A_PLACE
    ends_a_phrase = end == len(tokens) or tokens[end] in _AFTER_A_PLACE or tokens[end].isdecimal()
    return is_after_preposition and ends_a_phrase and not _OF_TRAVEL.isdisjoint(tokens)


class Capitals:
    def __init__(self, gazetteer: Gazetteer, visited: Iterable[Place], is_everyday: Callable[[str], bool]) -> None:
        """`visited` are the places that the text is known to be about. `is_everyday` takes one folded word."""
        self._gazetteer = gazetteer
        self._visited = {_key(name): name for place in visited for name in _names_around(place) if name}
        self._is_everyday = is_everyday

    def _town(self, key: str, is_destination: bool) -> str | None:
        """The name of the town or landmark that these folded words mean, if it is known enough to be what they mean."""
        features = self._gazetteer.features_called(key) if len(key) >= _SHORTEST_TOWN else []
        best = max(features, key=lambda feature: (feature.population, feature.fame), default=None)
        if best is None:
            return None
        if all(self._is_everyday(word) for word in key.split()):
            is_meant = best.population >= _LARGE_POPULATION and (is_destination or " " in key)  # Cape Town
        else:
            is_no_accident = sum(len(word) >= _SHORTEST_TOWN for word in key.split()) > 1  # unlike "la plage"
            is_meant = is_no_accident or best.population >= _KNOWN_POPULATION or best.fame >= _KNOWN_FAME
        return best.name if is_meant else None

    def _name(self, tokens: list[str], start: int, end: int) -> str | None:
        """The proper spelling of these of a text's folded tokens, if they name a place."""
        key = " ".join(tokens[start:end])
        if key in self._visited:
            is_an_adjective = start > 0 and tokens[start - 1] in _BEFORE_AN_ADJECTIVE and self._is_everyday(key)
            return None if is_an_adjective else self._visited[key]
        is_destination = _reads_as_a_destination(tokens, start, end)
        if key in self._gazetteer.areas_by_words:
            return self._gazetteer.areas_by_words[key] if is_destination or key not in _ALSO_EVERYDAY else None
        return self._town(key, is_destination)

    def given_to(self, text: str) -> str:
        """The text with each place that is in lower case spelled as the gazetteer does. The longest name wins."""
        found = list(_TOKEN.finditer(text))
        tokens = [_key(match[0]) for match in found]
        parts = []
        copied = 0  # characters
        start = 0
        while start < len(tokens):
            ends = range(min(start + _MOST_WORDS_IN_NAME, len(tokens)), start, -1)
            names = ((end, self._name(tokens, start, end)) for end in ends)
            end, name = next((each for each in names if each[1]), (start + 1, None))
            first, last = found[start].start(), found[end - 1].end()
            if name and may_lack_capitals(text[first:last]):
                parts += [text[copied:first], name]
                copied = last
            start = end
        return "".join(parts) + text[copied:]
