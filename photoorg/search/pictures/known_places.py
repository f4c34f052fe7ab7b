"""The sights, towns and countries that the model can recognize, and the photos that show one.

So "Paris" also finds the Eiffel Tower in a photo that has no position. The photos vote as they do for a guessed place.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from photoorg.arrays import Ints, Mask, unit
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import DEGREE, NO_LATITUDE, Snapshot
from photoorg.geo import km_between, to_points
from photoorg.places.kinds import country_aliases
from photoorg.places.recognition import NEAR_KM, shipped_sights, votes_for
from photoorg.search.pictures.frames import Frames
from photoorg.search.terms import terms

_LEAST_VOTE = 0.1  # the part of a photo's vote that must go to the place; the user has said that they were there
_LEAST_VOTE_FOR_A_SPOT = 0.03  # less, since its pictures must also fit its name
# Voting is slow, so it is done in rounds, the likeliest photos first, until a round finds little.
_PER_ROUND = 250
_MOST_ROUNDS = 12
_LITTLE = 0.05


@dataclass(frozen=True)
class KnownPlace:
    rows: tuple[int, ...]  # those of `shipped_sights` that have the name, or are in the country
    is_country: bool = False
    is_spot: bool = False  # one sight among those of a town, such as the Eiffel Tower


@cache
def known_places() -> dict[tuple[str, ...], KnownPlace]:
    """By the terms of its name. A country that has a town's name takes its place."""
    listed = shipped_sights().all()
    by_name = defaultdict[str, list[int]](list)
    by_country = defaultdict[str, list[int]](list)
    for row, sight in enumerate(listed):
        by_name[sight.name].append(row)
        by_country[sight.country_code].append(row)
    found = {
        tuple(terms(name)): KnownPlace(tuple(rows), is_spot=all(listed[row].town not in ("", name) for row in rows))
        for name, rows in by_name.items()
    }
    for code, rows in by_country.items():
        for name in (listed[rows[0]].country, *country_aliases().get(code, ())):
            found[tuple(terms(name))] = KnownPlace(tuple(rows), is_country=True)
    return found


def _rows_around(place: KnownPlace) -> Ints:
    """The rows whose votes count for the place: all in a country, or else all that are near."""
    sights = shipped_sights()
    if place.is_country:
        return np.array(place.rows)
    return np.flatnonzero((km_between(sights.points[list(place.rows), None], sights.points) < NEAR_KM).any(axis=0))


def _may_be_at(place: KnownPlace, catalog: Catalog, snapshot: Snapshot) -> Mask:
    """The photos that are not known to be anywhere else, nor known to be in the place if it is a town or a country."""
    sights = shipped_sights()
    photos = snapshot.photos
    is_located = photos.lat != NO_LATITUDE
    codes = {sights[row].country_code for row in place.rows}
    areas = [0, *(area.id for area in catalog.areas.among("country_code", codes))]
    possible: Mask = ~is_located & np.isin(snapshot.places.area[snapshot.best_known_place], areas)
    # Without landmarks, the library knows the photos of a sight only by their town.
    spots = [] if place.is_country else [row for row in place.rows if not sights[row].is_town]
    if spots:
        points = to_points(photos.lat[is_located] / DEGREE, photos.lon[is_located] / DEGREE)
        possible[is_located] = (km_between(sights.points[spots, None], points) < NEAR_KM).any(axis=0)
    return possible


def photos_showing(place: KnownPlace, catalog: Catalog, snapshot: Snapshot, frames: Frames) -> Mask:
    """By photo id, whether its picture shows the place or its surroundings, and nothing says that it is elsewhere."""
    among = frames.of(snapshot.embedded & _may_be_at(place, catalog, snapshot))
    found = np.zeros_like(among)
    if not among.any():
        return frames.photos_of(found)
    sights = shipped_sights()
    rows = _rows_around(place)
    alike = list(place.rows) if place.is_spot else rows
    cosines, _ = frames.cosines(unit(sights.vectors[alike].mean(axis=0) - sights.vectors.mean(axis=0)), among)
    numbers = np.flatnonzero(among)
    likeliest = numbers[np.argsort(-cosines[numbers])[: _PER_ROUND * _MOST_ROUNDS]]
    least_vote = _LEAST_VOTE_FOR_A_SPOT if place.is_spot else _LEAST_VOTE
    for start in range(0, len(likeliest), _PER_ROUND):
        voters = likeliest[start : start + _PER_ROUND]
        found[voters] = votes_for(rows, frames.read(voters), sights) >= least_vote
        if found[voters].mean() < _LITTLE:
            break
    return frames.photos_of(found)
