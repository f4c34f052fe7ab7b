"""Naming positions, and reading and storing places as rows of the catalog."""

from functools import cached_property

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import NO_PLACE
from photoorg.catalog.words import Document
from photoorg.geo import Position
from photoorg.inference.gazetteers import Gazetteers
from photoorg.places.gazetteer import Gazetteer, renamed
from photoorg.places.kinds import country_aliases
from photoorg.places.place import Area, OwnPlace, Place, PlaceKind
from photoorg.search.documents import Owner, document


def own_places(catalog: Catalog) -> list[OwnPlace]:
    """The places that the user has defined."""
    return [OwnPlace(name, *circle) for name, circle in catalog.statements.of_library(fields.OWN_PLACE).items()]


def read_places(catalog: Catalog, ids: set[int]) -> dict[int, Place]:
    """By id, the places that have these ids."""
    rows = catalog.places.by_id(ids).values()
    areas = {
        row.id: Area(row.town, row.county, row.region, row.country, row.country_code, row.aliases)
        for row in catalog.areas.by_id({place.area for place in rows}).values()
    }
    return {row.id: Place(row.name, row.kind, areas[row.area], bool(row.near), row.nearby, row.aliases) for row in rows}


def _place_document(place: Place) -> Document:
    is_landmark = place.kind not in tuple(PlaceKind)  # a landmark's kind is a word such as "palace"
    return document(
        own=[place.name] if place.kind in (PlaceKind.OWN, PlaceKind.TYPED) else [],
        place=[place.name],
        kind=[place.kind] if is_landmark else [],
        alias=place.aliases.split("\n"),
        nearby=place.nearby.split("\n"),
    )


def _area_document(area: Area) -> Document:
    aliases = [*area.aliases.split("\n"), *country_aliases().get(area.country_code, ())]
    return document(place=[area.town, area.county, area.region, area.country], alias=aliases)


def index_places_again(catalog: Catalog) -> None:
    """Make the documents of all the places and areas anew."""
    area_ids = {row.id: row.area for row in catalog.places.having()}
    places = read_places(catalog, set(area_ids))
    areas = {area_ids[id]: place.area for id, place in places.items()}
    catalog.words.save({Owner.PLACE.document_id(id): _place_document(place) for id, place in places.items()})
    catalog.words.save({Owner.AREA.document_id(id): _area_document(area) for id, area in areas.items()})


class PlaceRows:
    """Finds or adds places' rows, and indexes their names. It caches ids, so use it within one transaction only."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._place_ids: dict[Place, int] = {}
        self._area_ids: dict[Area, int] = {}

    def id_of(self, place: Place | None) -> int:
        """The id of the place's row, which is added if need be."""
        if place is None:
            return NO_PLACE
        if place not in self._place_ids:
            self._place_ids[place] = self._intern_place(place)
        return self._place_ids[place]

    def _intern_place(self, place: Place) -> int:
        if place.area not in self._area_ids:
            self._area_ids[place.area] = self._intern_area(place.area)
        area = self._area_ids[place.area]
        id, is_new = self._catalog.places.intern(place.name, place.kind, area, place.near, place.nearby, place.aliases)
        if is_new:
            self._catalog.words.save({Owner.PLACE.document_id(id): _place_document(place)})
        return id

    def _intern_area(self, area: Area) -> int:
        id, is_new = self._catalog.areas.intern(*area)
        if is_new:
            self._catalog.words.save({Owner.AREA.document_id(id): _area_document(area)})
        return id


class PlaceNamer:
    """Names positions, and opens the gazetteer only when first asked to. Use it within one transaction only."""

    def __init__(self, catalog: Catalog, gazetteers: Gazetteers) -> None:
        self._gazetteers = gazetteers
        self._own_places = own_places(catalog)
        self._rows = PlaceRows(catalog)

    @cached_property
    def _gazetteer(self) -> Gazetteer:
        return self._gazetteers.current()

    def id_at(self, position: Position, typed_name: str) -> int:
        """The id of the place at this position. `typed_name`, unless it is empty, replaces the gazetteer's name."""
        place = self._gazetteer.name(position, self._own_places)
        if typed_name:
            place = renamed(place, typed_name, PlaceKind.TYPED)
        return self._rows.id_of(place)
