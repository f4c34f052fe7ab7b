"""The names of the sights, towns, regions and countries that the model can recognize."""

import json
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from photoorg.shipped import RESOURCES

KNOWN_PLACES_FILE = RESOURCES / "model" / "known-places.json"  # training/fit_search.py writes it


class Extent(StrEnum):
    SPOT = "spot"  # one sight among those of a town, such as the Eiffel Tower
    LANDSCAPE = "landscape"  # a sight in the countryside
    TOWN = "town"
    REGION = "region"  # or a country


@dataclass(frozen=True)
class KnownPlace:
    extent: Extent
    rows: tuple[int, ...]  # those of `shipped_sights` that have the name, or are in the region
    is_a_thing: bool  # its name means something too, as Essen does in German


@cache
def _table() -> dict[str, Any]:
    return dict(json.loads(KNOWN_PLACES_FILE.read_bytes()))


def known_place(terms: tuple[str, ...]) -> KnownPlace | None:
    """The place whose name has these terms."""
    entry = _table().get(" ".join(terms))
    if entry is None:
        return None
    extent, rows, is_a_thing = entry
    return KnownPlace(Extent(extent), tuple(rows), is_a_thing)
