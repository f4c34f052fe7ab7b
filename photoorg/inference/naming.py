"""Places as rows of the catalog."""

from collections.abc import Sequence
from functools import cached_property

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.events.titles import common_names
from photoorg.geo import Position
from photoorg.library.library import Library
from photoorg.places.gazetteer import Gazetteer, renamed
from photoorg.places.kinds import country_aliases
from photoorg.places.place import Area, OwnPlace, Place
from photoorg.search.documents import Owner, document

_LEVELS = ("town", "county", "region", "country")


def own_places(catalog: Catalog) -> list[OwnPlace]:
    return [OwnPlace(name, *where) for name, where in catalog.statements.of_library(fields.OWN_PLACE).items()]


def read_places(catalog: Catalog, ids: set[int]) -> dict[int, Place]:
    rows = catalog.places.by_id(ids)
    areas = {id: Area(*row[1:]) for id, row in catalog.areas.by_id({row.area for row in rows.values()}).items()}
    return {id: Place(r.name, r.kind, areas[r.area], bool(r.near), r.nearby, r.aliases) for id, r in rows.items()}


def shared_place(places: Sequence[Place], weights: Sequence[int], share: float) -> tuple[Place | None, list[str]]:
    """The smallest town, region or country that holds this share of the places; or, failing that, their countries."""
    levels = [level for level in _LEVELS if level != "county" or places[0].area.country_code in ("GB", "IE")]
    at, names = common_names(weights, [[getattr(place.area, level) for place in places] for level in levels], share)
    if len(names) != 1:
        return None, names
    inside = [place for place in places if getattr(place.area, levels[at]) == names[0]]
    if levels[at] == "town":
        return Place(names[0], "town", inside[0].area, near=all(place.near for place in inside)), names
    area = inside[0].area._replace(**dict.fromkeys(_LEVELS[: _LEVELS.index(levels[at])], ""), aliases="")
    return Place(names[0], "country" if levels[at] == "country" else "region", area), names


class PlaceNamer:
    """For the length of one transaction."""

    def __init__(self, library: Library) -> None:
        self._library, self._catalog = library, library.catalog
        self._places: dict[Place, int] = {}
        self._areas: dict[Area, int] = {}

    @cached_property
    def _sources(self) -> tuple[Gazetteer, list[OwnPlace]]:
        return self._library.gazetteer(), own_places(self._catalog)

    def id_at(self, position: Position, typed_name: str = "") -> int:
        gazetteer, own = self._sources
        place = gazetteer.name(position, own)
        return self.id_of(renamed(place, typed_name, "place") if typed_name else place)

    def id_of(self, place: Place | None) -> int:
        if place is None:
            return 0
        if place not in self._places:
            area = self._area_id(place.area)
            id, is_new = self._catalog.places.intern(
                place.name, place.kind, area, place.near, place.nearby, place.aliases
            )
            if is_new:
                kind = [] if place.kind in (*_LEVELS, "own", "place") else [place.kind]
                words = document(
                    place=[place.name], kind=kind, alias=place.aliases.split("\n"), nearby=place.nearby.split("\n")
                )
                self._catalog.words.save({Owner.PLACE.document_id(id): words})
            self._places[place] = id
        return self._places[place]

    def _area_id(self, area: Area) -> int:
        if area not in self._areas:
            id, is_new = self._catalog.areas.intern(*area)
            if is_new:
                aliases = [*area.aliases.split("\n"), *country_aliases().get(area.country_code, ())]
                self._catalog.words.save({Owner.AREA.document_id(id): document(place=area[:4], alias=aliases)})
            self._areas[area] = id
        return self._areas[area]
