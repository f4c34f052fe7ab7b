"""Which landmark of the added gazetteers a spot is at.

A feature's kind gives it a reach and an interest (see kinds.py), and its fame, the number of its aliases, adds to both.
Among those that reach a spot, the one with the most merit wins: that is its interest, less a penalty for distance.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.geo import km_between, to_points
from photoorg.places.dumps import TILE_KM
from photoorg.places.kinds import kinds
from photoorg.places.store import POPULATED_PLACE, Feature, Store, tiles_of

# A feature in another country counts within this: summits and falls sit on borders, and zones' outlines are not exact.
_BORDER_SLACK_KM = 0.3
_LOCAL_KM = 3  # a feature within this is taken to be in the spot's county
_NEARBY_KM = 0.6  # a feature is listed as nearby up to this far beyond its reach
_MOST_NEARBY = 4

# What a feature gains for each unit of log(1 + fame)
_REACH_PER_FAME = 0.3  # as a share of its kind's reach
_INTEREST_PER_FAME = 0.55

_DISTANCE_PENALTY = 2  # the interest that a feature has lost at the edge of its reach
_LEAST_MERIT = 0.8  # what has to be left of its interest for it to name a spot
_LEAST_NEARBY_INTEREST = 2.6  # the interest that it needs to be listed as nearby


class Sights(NamedTuple):
    """What the added gazetteers have at and around one spot."""

    landmark: Feature | None = None  # the best landmark that the spot is at
    village: Feature | None = None  # the closest village that the spot is in
    closest: Feature | None = None  # the closest feature of any kind, which gives the region and county
    nearby: tuple[str, ...] = ()  # the names of notable features


class _Candidate(NamedTuple):
    store: Store
    row: int
    feature: Feature  # without its aliases


class _Around:
    """The features around one tile. Each array has an item for each of the `candidates`."""

    def __init__(self, stores: Sequence[Store], tile: int) -> None:
        self.candidates = [
            _Candidate(store, row, feature)
            for store in stores
            for row, feature in store.around(tile)
            if feature.code in kinds()
        ]
        features = [candidate.feature for candidate in self.candidates]
        feature_kinds = [kinds()[feature.code] for feature in features]
        self.points = to_points([feature.lat for feature in features], [feature.lon for feature in features])
        self.countries = np.array([feature.country for feature in features], str)
        self.is_village = np.array([feature.code.startswith(POPULATED_PLACE) for feature in features], bool)
        alias_counts = np.array([feature.fame for feature in features], float)
        log_fame = np.where(self.is_village, 0, np.log1p(alias_counts))  # villages gain nothing by it
        self.reach_km = np.array([kind.reach_km for kind in feature_kinds]) * (1 + _REACH_PER_FAME * log_fame)
        self.interest = np.array([kind.interest for kind in feature_kinds]) + _INTEREST_PER_FAME * log_fame
        self.is_abroad = cache(self._is_abroad)

    def _is_abroad(self, country: str) -> Mask:
        """Whether each feature is known to be in another country than this."""
        return np.isin(self.countries, [country, ""], invert=True)


class LandmarkFinder:
    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores
        self._around = lru_cache(256)(partial(_Around, stores))
        self._with_aliases = lru_cache(1024)(Store.row)

    def find(self, lat: float, lon: float, country: str) -> Sights:
        """The sights at a spot in this country. Those of another count only if they are right at the spot."""
        if not self._stores:
            return Sights()
        point = to_points(lat, lon)
        around = self._around(int(tiles_of(point, TILE_KM)))
        if not around.candidates:
            return Sights()
        km = km_between(around.points, point)
        km[around.is_abroad(country) & (km > _BORDER_SLACK_KM)] = np.inf  # so that every test below fails for them

        def best(among: Mask, by: Floats) -> Feature | None:
            """The feature with the highest value in `by`, `among` those that are marked; None if none is."""
            indexes = np.flatnonzero(among)
            if not len(indexes):
                return None
            winner = around.candidates[indexes[by[indexes].argmax()]]
            return self._with_aliases(winner.store, winner.row)

        is_in_reach = km < around.reach_km
        merit = around.interest - _DISTANCE_PENALTY * km / around.reach_km
        notable = np.flatnonzero((around.interest >= _LEAST_NEARBY_INTEREST) & (km < around.reach_km + _NEARBY_KM))
        nearby_ranks = km[notable] - around.interest[notable]  # lower is better; a km offsets one unit of interest
        best_first = notable[np.argsort(nearby_ranks)].tolist()
        return Sights(
            landmark=best(is_in_reach & ~around.is_village & (merit >= _LEAST_MERIT), by=merit),
            village=best(is_in_reach & around.is_village, by=-km),
            closest=best(km < _LOCAL_KM, by=-km),
            nearby=tuple(around.candidates[index].feature.name for index in best_first[:_MOST_NEARBY]),
        )
