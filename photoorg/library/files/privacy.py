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

_MOST_WORDS_IN_NAME = 5
_SHORTEST_ALIAS = 4  # letters; shorter ones are codes, and often everyday words
_SHORTEST_INSIDE_WORDS = 6  # letters; a local name this long is also looked for inside other words
_WELL_KNOWN_POPULATION = 80_000  # the name of a town this large counts wherever the photo was taken
_NEAR_KM = 50  # the name of a smaller place counts only this close to the photo, if its position is known

# No gazetteer of ours has streets, and most users have none with sights.
_STREET_OR_SIGHT = re.compile(
    r"\b[A-Z][\w']+ (Street|Road|Avenue|Lane|Square|Bridge|Park|Beach|Bay|Island|Castle|Tower|Cathedral|Station)\b"
    r"|\b(Lake|Loch|Mount|River|Isle of|Rue|Via|Calle|Piazza|Plaza) [A-Z]"
    r"|\w(stra(ß|ss)e|platz)\b"
)
_POSITION_OR_LINK = re.compile(
    r"\d[.,]\d{3,}\W{1,3}[NS]?\W{0,3}\d{1,3}[.,]\d{3}"  # 48.8584, 2.2945
    r"|\d ?°\s*(\d|[NSEW]\b)"  # 48°51 or 48° N
    r"|\bgeo:|://|\bwww\."  # a link, which may be to a map
)
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])")
_HASHTAG = re.compile(r"#(\w{1,60})")


def _comparable(name: str) -> str:
    """The name in the form that is compared: folded words, with single spaces."""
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
    """Finds places in texts, for one export.

    When in doubt, a name counts as a place, unless it is also an everyday word such as "bath".
    """

    def __init__(self, gazetteer: Gazetteer, own_places: Iterable[str]) -> None:
        self._own_place_names = {_comparable(name) for name in own_places}
        self._well_known = {_comparable(name) for name in gazetteer.well_known_names(_WELL_KNOWN_POPULATION)}
        self._features_called = cache(gazetteer.features_called)

    def _is_place(self, name: str, position: Position | None, is_whole_text: bool) -> bool:
        """Whether this run of words is the name of a place that could tell where a photo at this position was.

        An everyday word counts only if it is the whole text, and the place is well known or near.
        """
        is_everyday = " " not in name and is_common(name)
        if name in self._well_known:
            return is_whole_text or not is_everyday
        features = self._features_called(name)
        if position is None:
            return bool(features) and not is_everyday
        if any(_is_near(feature, position) for feature in features):
            return is_whole_text or not is_everyday
        # Far from the photo, the name of a small place is more likely a person's, and says nothing of where it was.
        return False

    def _has_name(self, text: str, local_names: set[str], position: Position | None) -> bool:
        """Whether the text, or any run of its words, names a known place or is one of `local_names`.

        Those are the names of the user's own places, and of the places around the photo.
        """
        parts = words(text)
        for start in range(len(parts)):
            last_end = min(start + _MOST_WORDS_IN_NAME, len(parts))
            for end in range(start + 1, last_end + 1):
                name = " ".join(parts[start:end])
                if name in local_names:
                    return True
                is_whole_text = end - start == len(parts)
                if not name.isdecimal() and self._is_place(name, position, is_whole_text):
                    return True
        return _comparable(text) in local_names

    def _is_in_hashtag(self, text: str) -> bool:
        """Whether a hashtag starts or ends with a well-known name: "#visitfrance"."""
        for tag in map(fold, _HASHTAG.findall(text)):
            for length in range(_SHORTEST_ALIAS, len(tag)):
                for part in (tag[:length], tag[-length:]):
                    if part in self._well_known and not is_common(part):
                        return True
        return False

    def names_a_place(self, text: str, nearby_names: Iterable[str], position: Position | None) -> bool:
        """Whether the text could tell where a photo was taken. `nearby_names` are those of the places around it."""
        split_up = _CAMEL_CASE_JOINT.sub(" ", _POSSESSIVE.sub("", text))  # for "Newquay's" and "#NewquayBeach"
        spellings = {text, split_up}
        if _POSITION_OR_LINK.search(text):
            return True
        if any(_STREET_OR_SIGHT.search(spelling) for spelling in spellings):
            return True
        if self._is_in_hashtag(text):
            return True
        local_names = self._own_place_names | {_comparable(name) for name in nearby_names}
        local_names.discard("")
        run_together = (name.replace(" ", "") for name in local_names)  # for "#newquaybeach"
        folded = _comparable(text)
        if any(len(name) >= _SHORTEST_INSIDE_WORDS and name in folded for name in run_together):
            return True
        return any(self._has_name(spelling, local_names, position) for spelling in spellings)
