"""Gazetteers: adding files, fetching countries, and finding a place by its name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.geo import valid_position
from photoorg.home import Home
from photoorg.inference.place_names import own_places
from photoorg.library.library import Gazetteers, Library
from photoorg.places import dumps
from photoorg.places.place import OwnPlace, Suggestion
from photoorg.places.towns import countries
from photoorg.places.tracks import Track, read_gpx

__all__ = [
    "Added",
    "Country",
    "Suggestion",
    "Track",
    "add",
    "largest_towns",
    "missing_countries",
    "own",
    "read_gpx",
    "suggest",
]

Progress = Callable[[str, int, int], None]  # a file's name, how much is done, and the total (0 if unknown)


@dataclass(frozen=True)
class Country:
    code: str
    name: str
    photos: int


@dataclass(frozen=True)
class Added:
    done: list[str]  # one line for each source that was added, saying what it held
    problems: list[str]  # one line for each that was not


_POSITION = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*[, ]\s*(-?\d+(?:\.\d+)?)\s*")
_LONGEST_NAME = 200  # characters; typed text is cut to this before it is looked up


def _add_file(home: Home, path: Path, progress: Progress) -> str:
    """Add a gazetteer's file, and return a line on what it held."""
    return dumps.add_file(path, home.gazetteers, lambda count: progress(path.name, count, 0))


def _add_download(home: Home, name: str, progress: Progress) -> str:
    """Download one of GeoNames' files and add it, and return a line on what it held."""
    from photoorg.places import geonames  # slow to import

    path = geonames.fetch(name, home.data / "downloads", lambda done, total: progress(name, done, total))
    try:
        return _add_file(home, path, progress)
    finally:
        path.unlink()


def _add_country(home: Home, code: str, progress: Progress) -> str:
    """Download and add a country's places, and return a line on them.

    They give their regions and counties only as codes. GeoNames has the names in two more files, for the whole world,
    which are downloaded first unless we have them.
    """
    from photoorg.places.geonames import NAME_TABLES  # slow to import

    regions_file, counties_file = NAME_TABLES
    known_codes = dumps.read_names(home.gazetteers / dumps.NAMES_FILE)
    has_regions = any(known.count(".") == 1 for known in known_codes)  # such as GB.ENG
    has_counties = any(known.count(".") == 2 for known in known_codes)  # such as GB.ENG.C6
    if not has_regions:
        _add_download(home, regions_file, progress)
    if not has_counties:
        _add_download(home, counties_file, progress)
    return _add_download(home, f"{code}.zip", progress)


def _add_one(home: Home, source: str, progress: Progress) -> str:
    """Add the file at this path, or download the country with this two-letter code, and return a line on it."""
    path = Path(source)
    if path.exists() or not re.fullmatch("[A-Za-z]{2}", source):
        return f"{path.name}: {_add_file(home, path, progress)}"
    code = source.upper().replace("UK", "GB")
    if code not in countries():
        raise PhotoorgError(f"{source} is neither a file nor a two-letter country code.")
    return f"{countries()[code]['name']}: {_add_country(home, code, progress)}"


def add(home: Home, sources: Sequence[str], progress: Progress = lambda name, done, total: None) -> Added:
    """Add files, and download countries by their codes. The next indexing names the photos' places anew."""
    added = Added([], [])
    for source in sources:
        try:
            added.done.append(_add_one(home, source, progress))
        except PhotoorgError as error:
            added.problems.append(str(error))
    return added


def missing_countries(library: Library) -> list[Country]:
    """The countries where the library has photos but no landmarks, the most photographed first."""
    snapshot = library.catalog.snapshot()
    photo_places = snapshot.photos.place[snapshot.listed]
    photos_by_area = np.bincount(snapshot.places.area[photo_places])
    counts = Counter[str]()
    names = {}
    for area in library.catalog.areas.by_id(np.flatnonzero(photos_by_area).tolist()).values():
        if area.country_code:
            counts[area.country_code] += int(photos_by_area[area.id])
            names[area.country_code] = area.country
    if not counts:  # then the gazetteer need not be prepared
        return []
    covered = library.gazetteers.current().countries_with_landmarks()
    return [Country(code, names[code], count) for code, count in counts.most_common() if code not in covered]


def own(catalog: Catalog) -> list[OwnPlace]:
    """The places that the user has named."""
    return own_places(catalog)


def suggest(library: Library, text: str) -> list[Suggestion]:
    """The places whose names start with the text, the user's own first. A text such as "51.5, -0.14" is a position."""
    if match := _POSITION.fullmatch(text):
        position = valid_position(float(match[1]), float(match[2]))
        if position is None:
            return []
        place = library.gazetteers.current().name(position, own(library.catalog))
        lat, lon = position
        # The user typed no name, so photos that are put here are named by the gazetteer like any others.
        return [Suggestion(name="", text=place.text if place else text, lat=lat, lon=lon)]
    start = text.strip().casefold()
    own_matches = [place for place in own(library.catalog) if start and place.name.casefold().startswith(start)]
    suggestions = [Suggestion(name=place.name, text=place.name, lat=place.lat, lon=place.lon) for place in own_matches]
    return suggestions + library.gazetteers.current().suggest(text[:_LONGEST_NAME])


def largest_towns(gazetteers: Gazetteers, count: int) -> list[tuple[str, float, float]]:
    """The names, latitudes and longitudes of the world's largest towns."""
    return gazetteers.current().largest_towns(count)
