"""The kinds of feature that a photo can be named after, from resources/feature-kinds.toml."""

import tomllib
from functools import cache
from typing import NamedTuple

from photoorg.shipped import RESOURCES
from photoorg.text import words

AREA_CODES = ("PCLI", "PCLD", "ADM1", "ADM2")  # countries, regions and counties; kept only for their aliases
_PLAIN_BUILDINGS = ("BLDG", "BLDO", "RUIN")


class Kind(NamedTuple):
    words: str  # what the kind is called: "historic site"
    reach_km: float  # how far from its point a person would still say they were there
    interest: float  # how much they would want a photo named after it
    name_words: str = ""  # a plain building with one of these in its name is of this kind


@cache
def kinds() -> dict[str, Kind]:
    """The kind of each feature code that we use."""
    table = tomllib.loads((RESOURCES / "feature-kinds.toml").read_text("utf-8"))
    by_code = {}
    for name, (codes, *properties) in table.items():
        for code in codes.split():
            by_code[code] = Kind(name, *properties)
    return by_code


@cache
def _codes_by_name_word() -> dict[str, str]:
    return {word: code for code, kind in kinds().items() for word in kind.name_words.split()}


def refined_code(code: str, name: str) -> str:
    """The feature's code, or the one that its name suggests: gazetteers list many castles as plain buildings."""
    if code in _PLAIN_BUILDINGS:
        for word in words(name):
            if word in _codes_by_name_word():
                return _codes_by_name_word()[word]
    return code


@cache
def country_aliases() -> dict[str, list[str]]:
    """The other names of countries, by ISO code."""
    return tomllib.loads((RESOURCES / "country-names.toml").read_text("utf-8"))
