"""Gazetteers: adding files, fetching countries, and finding a place by its name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.geo import valid_position
from photoorg.home import Home
from photoorg.inference.place_names import own_places
from photoorg.library.library import Library
from photoorg.places import dumps
from photoorg.places.place import OwnPlace, Suggestion
from photoorg.places.towns import countries
from photoorg.places.tracks import Track, read_gpx

__all__ = [
    "Added",
    "Country",
    "OwnPlace",
    "Suggestion",
    "Track",
    "add",
    "largest_towns",
    "missing_countries",
    "own",
    "read_gpx",
    "suggest",
]

Progress = Callable[[str, int, int], None]  # a file's name, and how far along it is; the total may be 0


@dataclass(frozen=True)
class Country:
    code: str
    name: str
    photos: int


@dataclass(frozen=True)
class Added:
    done: list[str]
    problems: list[str]


def _add_file(home: Home, path: Path, progress: Progress) -> str:
    return dumps.add_file(path, home.gazetteers, lambda count: progress(path.name, count, 0))


def _add_download(home: Home, name: str, progress: Progress) -> str:
    from photoorg.places import geonames

    path = geonames.fetch(name, home.data / "downloads", lambda done, total: progress(name, done, total))
    try:
        return _add_file(home, path, progress)
    finally:
        path.unlink()


def _add_one(home: Home, source: str, progress: Progress) -> str:
    if Path(source).exists() or not re.fullmatch("[A-Za-z]{2}", source):
        return f"{Path(source).name}: {_add_file(home, Path(source), progress)}"
    if (code := source.upper().replace("UK", "GB")) not in countries():
        raise PhotoorgError(f"{source} is neither a file nor a two-letter country code.")
    from photoorg.places.geonames import TABLES

    has_names = {key.count(".") for key in dumps.read_names(home.gazetteers / "names.json")}
    for dots, table in enumerate(TABLES, 1):
        if dots not in has_names:
            _add_download(home, table, progress)
    return f"{countries()[code]['name']}: {_add_download(home, f'{code}.zip', progress)}"


def add(home: Home, sources: Sequence[str], progress: Progress = lambda name, done, total: None) -> Added:
    """Files, or country codes to download. The next indexing names the photos' places anew."""
    added = Added([], [])
    for source in sources:
        try:
            added.done.append(_add_one(home, source, progress))
        except PhotoorgError as error:
            added.problems.append(str(error))
    return added


def missing_countries(library: Library) -> list[Country]:
    """Where the library has photos but no landmarks, the most photographed first."""
    snapshot, found = library.catalog.snapshot(), dict[str, Country]()
    counts = np.bincount(snapshot.places.area[snapshot.photos.place[snapshot.listed]])
    for area in library.catalog.areas.by_id(np.flatnonzero(counts).tolist()).values():
        before = found[area.country_code].photos if area.country_code in found else 0
        found[area.country_code] = Country(area.country_code, area.country, before + int(counts[area.id]))
    covered = {"", *library.gazetteers.current().countries_with_landmarks()} if found else set()
    return sorted((country for code, country in found.items() if code not in covered), key=lambda c: -c.photos)


def own(catalog: Catalog) -> list[OwnPlace]:
    return own_places(catalog)


def suggest(library: Library, text: str) -> list[Suggestion]:
    """The user's own places, then the gazetteers'. "51.5, -0.14" is a position."""
    if match := re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*[, ]\s*(-?\d+(?:\.\d+)?)\s*", text):
        position = valid_position(float(match[1]), float(match[2]))
        place = position and library.gazetteers.current().name(position, own(library.catalog))
        return [Suggestion("", place.text if place else text, *position)] if position else []
    mine = [p for p in own(library.catalog) if text.strip() and p.name.casefold().startswith(text.strip().casefold())]
    return [Suggestion(p.name, p.name, p.lat, p.lon) for p in mine] + library.gazetteers.current().suggest(text[:200])


def largest_towns(library: Library, count: int) -> list[tuple[str, float, float]]:
    return library.gazetteers.current().largest_towns(count)
