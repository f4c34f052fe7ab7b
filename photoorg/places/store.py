"""A gazetteer on disk: one read-only SQLite file of named points, found by position or by name."""

import itertools
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.geo import to_points
from photoorg.text import any_case_glob, words

POPULATED_PLACE = "PPL"  # the feature code of a town, and how those of all kinds of town and village start

# Space is cut into cubic tiles. A tile's number has its x, y and z as three digits in base _SPAN.
_SPAN = 4096  # tiles along an axis, with room to spare
_X_STEP = _SPAN**2
_Y_STEP = _SPAN

_FEATURES_PER_BATCH = 20_000  # whose tiles are computed at once
_LAST_CHARACTER = chr(sys.maxunicode)  # sorts after any other, and so ends the range of keys with a prefix

_MOST_TOWNS_OF_ZONE = 200
_SMALLEST_LISTED_TOWN = 5000  # `largest` leaves out towns with fewer people
_OBSCURE = 5  # a feature with no more aliases than this is not found by them


class Feature(NamedTuple):
    """A named point: a town, a landmark, or the middle of an area."""

    name: str
    lat: float
    lon: float
    code: str  # GeoNames' feature code
    country: str  # ISO 3166
    region: str = ""  # this and `county` are names in the store of the world's towns, and codes in a dump's
    county: str = ""
    population: int = 0
    fame: int = 0  # how many other names it has
    zone: str = ""  # its time zone; only the world's towns have one
    city: int = 0  # for a district, the row of the city that it is part of; otherwise 0
    aliases: str = ""  # one a line


_COLUMNS = ", ".join(Feature._fields)
_WITHOUT_ALIASES = ", ".join(field for field in Feature._fields if field != "aliases")


def tiles_of(points: Floats, km: float) -> Ints:
    """The number of the tile that each point is in.

    Tiles are cubes in space, `km` wide, so that a neighbourhood is the same shape at the poles and on the date line.
    """
    xyz = np.floor(points / km).astype(np.int64) + _SPAN // 2  # shifted so that none is negative
    tiles: Ints = xyz @ np.array([_X_STEP, _Y_STEP, 1])
    return tiles


def _key(name: str) -> str:
    """The form in which a name is looked up: without its case, accents and punctuation."""
    return " ".join(words(name))


def _rows(features: Iterable[Feature], tile_km: float) -> Iterator[tuple[object, ...]]:
    """Yield each feature's row: its tile, its key, and then its fields."""
    remaining = iter(features)
    while batch := list(itertools.islice(remaining, _FEATURES_PER_BATCH)):
        points = to_points([feature.lat for feature in batch], [feature.lon for feature in batch])
        for tile, feature in zip(tiles_of(points, tile_km).tolist(), batch, strict=True):
            yield tile, _key(feature.name), *feature


def write_store(path: Path, features: Iterable[Feature], tile_km: float) -> None:
    """Write a new store, in bounded memory, and all or nothing. Rows are numbered from 1 in the order given."""
    placeholders = ", ".join("?" for _ in Feature._fields)
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            db.execute(f"CREATE TABLE features (tile, key, {_COLUMNS})")
            db.executemany(f"INSERT INTO features VALUES (?, ?, {placeholders})", _rows(features, tile_km))
            db.execute("CREATE TABLE about AS SELECT ? AS tile_km", (tile_km,))
            db.execute("CREATE TABLE countries AS SELECT DISTINCT country FROM features WHERE code NOT LIKE 'PPL%'")
            db.executescript("CREATE INDEX by_tile ON features (tile); CREATE INDEX by_key ON features (key)")
    except sqlite3.Error as error:
        raise PhotoorgError(f"Could not write {path}: {error}. Is the disk full?") from error


class Store:
    def __init__(self, path: Path) -> None:
        # Threads may share the connection, but not its cached statements.
        self._db = sqlite3.connect(path, check_same_thread=False, cached_statements=0)
        try:
            (self.tile_km,) = self._db.execute("SELECT tile_km FROM about").fetchone()
        except sqlite3.Error as error:
            self.close()
            raise PhotoorgError(f"The gazetteer {path} is damaged. Delete it and try again.") from error

    def close(self) -> None:
        self._db.close()

    def countries(self) -> set[str]:
        """The codes of the countries in which it has more than towns."""
        return {country for (country,) in self._db.execute("SELECT country FROM countries")}

    def around(self, tile: int, ring: int = 1) -> list[tuple[int, Feature]]:
        """Every feature within `ring` tiles, and some beyond, with its row and without its aliases."""
        query = f"SELECT rowid, {_WITHOUT_ALIASES} FROM features WHERE tile BETWEEN ? AND ?"
        steps = range(-ring, ring + 1)
        found = []
        for x, y in itertools.product(steps, steps):
            middle = tile + x * _X_STEP + y * _Y_STEP  # tiles that differ only in z have consecutive numbers
            for row, *fields in self._db.execute(query, (middle - ring, middle + ring)):
                found.append((row, Feature(*fields)))
        return found

    def _select(self, where: str, *values: object) -> list[Feature]:
        return [Feature(*row) for row in self._db.execute(f"SELECT {_COLUMNS} FROM features WHERE {where}", values)]

    def row(self, number: int) -> Feature:
        return self._select("rowid = ?", number)[0]

    def largest_in_zone(self, zone: str) -> list[Feature]:
        return self._select(f"zone = ? ORDER BY population DESC LIMIT {_MOST_TOWNS_OF_ZONE}", zone)

    def largest(self, count: int) -> list[tuple[str, float, float]]:
        """The name, latitude and longitude of so many towns, the largest first, leaving out districts."""
        where = f"city = 0 AND population >= {_SMALLEST_LISTED_TOWN}"
        query = f"SELECT name, lat, lon FROM features WHERE {where} ORDER BY population DESC LIMIT ?"
        return self._db.execute(query, (count,)).fetchall()

    def called(self, name: str) -> list[Feature]:
        return self._select("key = ?", _key(name))

    def regions(self) -> list[tuple[str, str]]:
        """Each region's country code and name."""
        return self._db.execute("SELECT DISTINCT country, region FROM features WHERE region != ''").fetchall()

    def cities(self, population: int) -> list[Feature]:
        """The towns with at least so many people, leaving out districts."""
        return self._select("city = 0 AND population >= ?", population)

    def starting_with(self, text: str, count: int) -> list[Feature]:
        """At most so many features whose names start with the text: whole matches first, and then the largest."""
        key = _key(text)
        order = "ORDER BY key != ?1, population DESC, fame DESC"
        return self._select(f"key >= ?1 AND key < ?2 {order} LIMIT ?3", key, key + _LAST_CHARACTER, count)

    def also_called(self, text: str, count: int) -> list[Feature]:
        """At most so many well-known features that have the text as one of their aliases, the largest first."""
        # With a newline on each side of both, only a whole alias can match.
        alias_lines = "char(10) || aliases || char(10)"
        pattern = f"*\n{any_case_glob(text)}\n*"
        where = f"fame > {_OBSCURE} AND {alias_lines} GLOB ?"
        return self._select(f"{where} ORDER BY population DESC LIMIT ?", pattern, count)
