"""A gazetteer on disk: one read-only SQLite file of named points, found by position or by name."""

import itertools
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.geo import to_points
from photoorg.text import words

_SPAN = 4096  # tiles along an axis, with room to spare


class Feature(NamedTuple):
    name: str
    lat: float
    lon: float
    code: str  # GeoNames' feature code
    country: str  # ISO 3166
    region: str = ""  # a name among the world's towns, a code in a dump; the same for county
    county: str = ""
    population: int = 0
    fame: int = 0  # how many other names it has
    zone: str = ""
    city: int = 0  # for a district, the row of the city it is part of
    aliases: str = ""  # one a line


_COLUMNS = ", ".join(Feature._fields)
_WITHOUT_ALIASES = ", ".join(Feature._fields[:-1])


def tiles_of(points: Floats, km: float) -> Ints:
    """Space is cut into cubes, so that a neighbourhood is the same shape at the poles and on the date line."""
    tiles: Ints = (np.floor(points / km).astype(np.int64) + _SPAN // 2) @ np.array([_SPAN**2, _SPAN, 1])
    return tiles


def _rows(features: Iterable[Feature], tile_km: float) -> Iterator[tuple[object, ...]]:
    remaining = iter(features)
    while batch := list(itertools.islice(remaining, 20_000)):
        tiles = tiles_of(to_points([f.lat for f in batch], [f.lon for f in batch]), tile_km).tolist()
        yield from ((tile, " ".join(words(f.name)), *f) for tile, f in zip(tiles, batch, strict=True))


def write_store(path: Path, features: Iterable[Feature], tile_km: float) -> None:
    """In bounded memory, and all or nothing. Rows are numbered from 1 in the order given."""
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as db:
            db.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; CREATE TABLE features (tile, key, {_COLUMNS})"
            )
            db.executemany(
                f"INSERT INTO features VALUES (?, ?{', ?' * len(Feature._fields)})", _rows(features, tile_km)
            )
            db.execute("CREATE TABLE about AS SELECT ? AS tile_km", (tile_km,))
            db.execute("CREATE TABLE countries AS SELECT DISTINCT country FROM features WHERE code NOT LIKE 'PPL%'")
            db.executescript("CREATE INDEX by_tile ON features (tile); CREATE INDEX by_key ON features (key)")
    except sqlite3.Error as error:
        raise PhotoorgError(f"Could not write {path}: {error}. Is the disk full?") from error


class Store:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, check_same_thread=False, cached_statements=0)  # threads cannot share those
        try:
            (self.tile_km,) = self._db.execute("SELECT tile_km FROM about").fetchone()
        except sqlite3.Error as error:
            self.close()
            raise PhotoorgError(f"The gazetteer {path} is damaged. Delete it and try again.") from error

    def close(self) -> None:
        self._db.close()

    def countries(self) -> set[str]:
        """Those that it has more than towns in."""
        return {country for (country,) in self._db.execute("SELECT country FROM countries")}

    def around(self, tile: int, ring: int = 1) -> list[tuple[int, Feature]]:
        """Every feature within `ring` tiles, and some beyond, with its row and without its aliases."""
        steps = range(-ring, ring + 1)
        columns = (tile + (x * _SPAN + y) * _SPAN for x in steps for y in steps)
        query = f"SELECT rowid, {_WITHOUT_ALIASES} FROM features WHERE tile BETWEEN ? AND ?"
        found = (row for at in columns for row in self._db.execute(query, (at - ring, at + ring)))
        return [(row[0], Feature(*row[1:])) for row in found]

    def _select(self, where: str, *values: object) -> list[Feature]:
        return [Feature(*row) for row in self._db.execute(f"SELECT {_COLUMNS} FROM features WHERE {where}", values)]

    def row(self, number: int) -> Feature:
        return self._select("rowid = ?", number)[0]

    def largest_in_zone(self, zone: str) -> list[Feature]:
        return self._select("zone = ? ORDER BY population DESC LIMIT 200", zone)

    def largest(self, count: int) -> list[tuple[str, float, float]]:
        """Names and positions, leaving out districts."""
        query = "SELECT name, lat, lon FROM features WHERE city = 0 AND population >= 5000 ORDER BY population DESC"
        return self._db.execute(f"{query} LIMIT ?", (count,)).fetchall()

    def called(self, name: str) -> list[Feature]:
        return self._select("key = ?", " ".join(words(name)))

    def regions(self) -> list[str]:
        return [region for (region,) in self._db.execute("SELECT DISTINCT region FROM features WHERE region != ''")]

    def cities(self, population: int) -> list[Feature]:
        """The towns with at least so many people, leaving out districts."""
        return self._select("city = 0 AND population >= ?", population)

    def starting_with(self, text: str, count: int) -> list[Feature]:
        key = " ".join(words(text))
        order = "ORDER BY key != ?1, population DESC, fame DESC LIMIT ?2"
        return self._select(f"key >= ?1 AND key < ?1 || char(1114111) {order}", key, count)

    def also_called(self, text: str, count: int) -> list[Feature]:
        lines = "char(10) || lower(aliases) || char(10)"
        return self._select(
            f"fame > 5 AND instr({lines}, ?) ORDER BY population DESC LIMIT ?", f"\n{text.lower()}\n", count
        )
