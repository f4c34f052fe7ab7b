"""The kinds of feature that a photo can be named after, from resources/feature-kinds.toml."""

import tomllib
from functools import cache
from typing import NamedTuple

from photoorg.shipped import RESOURCES
from photoorg.text import words

AREA_CODES = ("PCLI", "PCLD", "ADM1", "ADM2")  # kept for their other names
_PLAIN_BUILDINGS = ("BLDG", "BLDO", "RUIN")


class Kind(NamedTuple):
    words: str
    reach_km: float  # how far from its point a person would still say they were there
    interest: float
    name_words: str = ""


@cache
def kinds() -> dict[str, Kind]:
    """By feature code."""
    table = tomllib.loads((RESOURCES / "feature-kinds.toml").read_text("utf-8"))
    return {code: Kind(name, *rest) for name, (codes, *rest) in table.items() for code in codes.split()}


@cache
def _codes_by_name_word() -> dict[str, str]:
    return {word: code for code, kind in kinds().items() for word in kind.name_words.split()}


def exact_code(code: str, name: str) -> str:
    """Gazetteers file many a château as just a building; its name knows better."""
    if code not in _PLAIN_BUILDINGS:
        return code
    return next((_codes_by_name_word()[word] for word in words(name) if word in _codes_by_name_word()), code)


@cache
def country_aliases() -> dict[str, list[str]]:
    return tomllib.loads((RESOURCES / "country-names.toml").read_text("utf-8"))
