"""Telling whether a keyword, a caption or a file's name gives away a place."""

import re
from collections.abc import Iterable
from functools import cache

from photoorg.geo import Position, km_between, to_points
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.place import Place
from photoorg.places.store import Feature
from photoorg.search.lexicon import is_common
from photoorg.text import fold, words

_LONGEST_NAME = 5  # words
_SHORTEST_ALIAS = 4  # letters; shorter ones are codes, and often everyday words
_CITY = 80_000  # people
_NEAR_KM = 50
_PROPER_PLACE = re.compile(  # no gazetteer of ours has streets, and most users have none with sights
    r"\b[A-Z][\w']+ (Street|Road|Avenue|Lane|Square|Bridge|Park|Beach|Bay|Island|Castle|Tower|Cathedral|Station)\b"
    r"|\b(Lake|Loch|Mount|River|Isle of|Rue|Via|Calle|Piazza|Plaza) [A-Z]|\w(stra(ß|ss)e|platz)\b"
)
_POSITION = re.compile(
    r"\d[.,]\d{3,}\W{1,3}[NS]?\W{0,3}\d{1,3}[.,]\d{3}|\d ?°\s*(\d|[NSEW]\b)|\bgeo:|://|\bwww\."
)  # or a link
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])")
_HASHTAG = re.compile(r"#(\w{1,60})")
_SHORTEST_WITHIN = 6  # letters of a name that is looked for inside other words


def _key(name: str) -> str:
    return " ".join(words(name))


def names_of(place: Place | None) -> list[str]:
    """Everything that this place, and those around it, are called."""
    if place is None:
        return []
    area = place.area
    aliases = f"{place.aliases}\n{area.aliases}".split("\n")
    long_enough = [alias for alias in aliases if len(alias) >= _SHORTEST_ALIAS or not alias.isascii()]
    return [place.name, area.town, area.county, area.region, area.country, *place.nearby.split("\n"), *long_enough]


def _is_near(feature: Feature, position: Position) -> bool:
    return bool(km_between(to_points(feature.lat, feature.lon), to_points(*position)) <= _NEAR_KM)


class PlaceFilter:
    """For one export. When in doubt it takes a name for a place's, unless that is also an everyday word."""

    def __init__(self, gazetteer: Gazetteer, own_places: Iterable[str]) -> None:
        self._own = {_key(name) for name in own_places}
        self._well_known = {_key(name) for name in gazetteer.well_known_names(_CITY)}
        self._called = cache(gazetteer.features_called)

    def _is_place(self, name: str, position: Position | None, is_all_of_it: bool) -> bool:
        is_everyday = all(map(is_common, name.split())) and " " not in name
        if name in self._well_known:
            return is_all_of_it or not is_everyday
        features = self._called(name)
        if position and any(_is_near(feature, position) for feature in features):
            return is_all_of_it or not is_everyday
        # Far from the photo, the name of a small place is more likely a person's, and says nothing of where it was.
        return bool(features) and not position and not is_everyday

    def _has_name(self, text: str, local: set[str], position: Position | None) -> bool:
        parts = words(text)
        for start in range(len(parts)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(parts)) + 1):
                name = " ".join(parts[start:end])
                is_all_of_it = end - start == len(parts)
                if name in local or (not name.isdecimal() and self._is_place(name, position, is_all_of_it)):
                    return True
        return _key(text) in local

    def _is_in_hashtag(self, text: str) -> bool:
        """Whether a hashtag starts or ends with a well-known name: "#visitfrance"."""
        tags = [fold(tag) for tag in _HASHTAG.findall(text)]
        ends = (end for tag in tags for n in range(_SHORTEST_ALIAS, len(tag)) for end in (tag[:n], tag[-n:]))
        return any(end in self._well_known and not is_common(end) for end in ends)

    def names_a_place(self, text: str, its_places: Iterable[str], position: Position | None) -> bool:
        """For a photo that is known to have been at or near the places with these names."""
        spellings = {text, _HUMP.sub(" ", _POSSESSIVE.sub("", text))}  # "Newquay's", "#NewquayBeach"
        if _POSITION.search(text) or any(map(_PROPER_PLACE.search, spellings)) or self._is_in_hashtag(text):
            return True
        local = (self._own | {_key(name) for name in its_places}) - {""}
        run_together = (name.replace(" ", "") for name in local)  # "#newquaybeach"
        key = _key(text)
        if any(len(name) >= _SHORTEST_WITHIN and name in key for name in run_together):
            return True
        return any(self._has_name(spelling, local, position) for spelling in spellings)
