"""Which landmark of the added gazetteers a spot is at. They compete by kind, extent and fame, not just distance."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.geo import km_between, to_points
from photoorg.places.dumps import TILE_KM
from photoorg.places.kinds import kinds
from photoorg.places.store import Feature, Store, tiles_of

_BORDER_SLACK_KM = 0.3  # summits and falls sit on borders, and the zones' outlines are not exact
_LOCAL_KM, _NEARBY_KM, _NEARBY_COUNT = 3, 0.6, 4
_GOOD_NAME, _NOTABLE = 0.8, 2.6


class Sights(NamedTuple):
    sight: Feature | None = None
    village: Feature | None = None
    closest: Feature | None = None  # of any kind: it knows the county
    nearby: tuple[str, ...] = ()


class _Around:
    """The features around one tile, as arrays."""

    def __init__(self, stores: Sequence[Store], tile: int) -> None:
        self.found = [(store, *item) for store in stores for item in store.around(tile) if item[1].code in kinds()]
        features = [feature for _, _, feature in self.found]
        self.points = to_points([f.lat for f in features], [f.lon for f in features])
        self.is_village = np.array([f.code.startswith("PPL") for f in features], bool)
        fame = np.log1p(np.array([f.fame for f in features], float)) * ~self.is_village
        self.reach = np.array([kinds()[f.code].reach_km for f in features]) * (1 + 0.3 * fame)
        self.interest = np.array([kinds()[f.code].interest for f in features]) + 0.55 * fame
        self.in_country = lru_cache(None)(lambda code: np.array([f.country in (code, "") for f in features], bool))


class LandmarkFinder:
    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores
        self._around = lru_cache(256)(lambda tile: _Around(stores, tile))
        self._whole = lru_cache(1024)(lambda store, row: store.row(row))

    def find(self, lat: float, lon: float, country: str) -> Sights:
        if not self._stores or not (around := self._around(int(tiles_of(point := to_points(lat, lon), TILE_KM)))).found:
            return Sights()
        km = km_between(around.points, point)
        km[(km > _BORDER_SLACK_KM) & ~around.in_country(country)] = np.inf

        def best(among: Mask, merit: Floats) -> Feature | None:
            at = np.flatnonzero(among)
            return self._whole(*around.found[at[merit[at].argmax()]][:2]) if len(at) else None

        is_there, merit = km < around.reach, around.interest - 2 * km / around.reach
        notable = np.flatnonzero((around.interest >= _NOTABLE) & (km < around.reach + _NEARBY_KM))
        nearby = notable[np.argsort(km[notable] - around.interest[notable])][:_NEARBY_COUNT]
        return Sights(
            sight=best(is_there & ~around.is_village & (merit >= _GOOD_NAME), merit),
            village=best(is_there & around.is_village, -km),
            closest=best(km < _LOCAL_KM, -km),
            nearby=tuple(around.found[n][2].name for n in nearby.tolist()),
        )
