"""The regions and counties that travellers name, from resources/destinations.toml: Tuscany, but not Centre."""

import tomllib
from functools import cache

from photoorg.places.towns import countries
from photoorg.shipped import RESOURCES

_EVERY_REGION = "*"
_CONTINENTS = {"AF": "Africa", "AS": "Asia", "EU": "Europe", "NA": "North America", "SA": "South America"}
_STARTS_WITH_ARTICLE = ("United ", "Isle of ", "Republic ", "Democratic ", "Dominican ", "Central African ")
_ENDS_WITH_ARTICLE = (
    *("Islands", "lands", "Country", "Valley", "Territory", "Territories", "Cape", "Borders"),
    *("Philippines", "Bahamas", "Maldives", "Seychelles", "Gambia", "Azores", "Algarve", "Peloponnese", "Galápagos"),
)


@cache
def _destinations() -> dict[str, dict[str, str]]:
    """By country code, and then by the gazetteer's name for an area, what travellers call it."""
    found = {}
    for country, entries in tomllib.loads((RESOURCES / "destinations.toml").read_text("utf-8")).items():
        parts = (entry.partition(" = ") for entry in entries)
        found[country] = {official: spoken or official for official, _, spoken in parts}
    return found


def destination(country_code: str, area: str) -> str:
    """What travellers call this region or county; empty if they would not name it."""
    known = _destinations().get(country_code, {})
    return known.get(area, area if _EVERY_REGION in known else "")


def listed_destinations() -> list[str]:
    """What travellers call each of the regions and counties that the table names."""
    return [name for known in _destinations().values() for name in known.values() if name != _EVERY_REGION]


def continent(country_code: str) -> str:
    """The name of a country's continent; empty in Oceania and Antarctica, where nobody names a journey after it."""
    return _CONTINENTS.get(countries().get(country_code, {}).get("continentcode", ""), "")


def in_a_sentence(name: str) -> str:
    """The name of a country or destination with the article that it needs after "in": "the Netherlands"."""
    needs_article = name.startswith(_STARTS_WITH_ARTICLE) or name.endswith(_ENDS_WITH_ARTICLE)
    return f"the {name}" if needs_article else name
