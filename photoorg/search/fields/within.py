"""`within:south,west,north,east`, which finds the photos in a box on the map."""

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import DEGREE, NO_LATITUDE
from photoorg.search.context import Context
from photoorg.search.match import Match


def match(context: Context, value: str) -> Match:
    try:
        south, west, north, east = (float(part) * DEGREE for part in value.split(","))
    except ValueError:  # it is not four numbers
        return Match(context.mask_of([]))
    photos = context.snapshot.photos
    in_latitudes = (photos.lat >= south) & (photos.lat <= north) & (photos.lat != NO_LATITUDE)
    if west <= east:
        return Match(in_latitudes & (photos.lon >= west) & (photos.lon <= east))
    return Match(in_latitudes & ((photos.lon >= west) | (photos.lon <= east)))  # the box crosses the date line


def explain(catalog: Catalog, value: str) -> str:
    return "an area of the map"
