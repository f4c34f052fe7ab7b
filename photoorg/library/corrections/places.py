"""Corrections to where photos were taken, and the user's own places."""

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Circle
from photoorg.catalog.rows import Flag
from photoorg.clock import Precision
from photoorg.errors import PhotoorgError
from photoorg.geo import to_positions, valid_position
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import clean_name
from photoorg.places.place import Suggestion
from photoorg.places.tracks import Track, locate
from photoorg.places.zones import offset_at
from photoorg.text import readable


def set_place(ids: Ids, place: Suggestion | None) -> Correction:
    """None says that they have no place, whatever their files say."""
    position, name = ((place.lat, place.lon), place.name) if place else (fields.NOWHERE, "")
    statements = fields.POSITION.of_each(ids, position) + fields.PLACE_NAME.of_each(ids, name)
    return Correction(f"Set place to {place.text}" if place else "Remove place", statements)


def geotag(catalog: Catalog, track: Track, name: str) -> Correction:
    """Positions from a track, for the photos that it covers and that have none of their own."""
    margin = 15 * 3600
    first, last = int(track.instants[0]), int(track.instants[-1])
    photos = catalog.photos.between(first - margin, last + margin)
    photos = [p for p in photos if p.precision == Precision.SECOND and p.fix_source in ("", "track")]
    photos = [photo for photo in photos if not photo.flags & (Flag.SCREENSHOT | Flag.DRAWN)]
    lats, lons = to_positions(track.points)
    instants = []
    for photo in photos:  # a camera that does not know its zone is taken to show the track's local time
        at = min(int(np.searchsorted(track.instants, photo.clock)), len(lats) - 1)
        offset = offset_at((lats[at], lons[at]), photo.clock) if photo.stated_offset is None else photo.stated_offset
        instants.append(photo.floating or photo.clock - (offset or 0))
    spots = np.round(np.transpose(to_positions(locate(track, np.array(instants, float)))), 6).tolist()
    found = [
        fields.TRACK_POSITION.of(p.id, (spot[0], spot[1]))
        for p, spot in zip(photos, spots, strict=True)
        if valid_position(*spot)
    ]
    if not found:
        raise PhotoorgError(
            f"{name} covers no photo that lacks a position. If a camera's clock is off, shift it first."
        )
    return Correction(f"Geotag {len(found):,} from {readable(name)}", found)


def add_own_place(name: str, lat: float, lon: float, radius_km: float, photos: Ids = ()) -> Correction:
    """`photos` give up any other name that they were given by hand."""
    if not (valid_position(lat, lon) and 0 < radius_km <= fields.MAX_RADIUS_KM):
        raise PhotoorgError("A place needs a latitude, a longitude, and a radius of at most 500 km.")
    place = fields.OWN_PLACE.of(0, Circle(lat, lon, radius_km), clean_name(name))
    return Correction(f"Add place “{place.key}”", [place, *fields.PLACE_NAME.of_each(photos, None)])


def remove_own_place(name: str) -> Correction:
    return Correction(f"Remove place “{name}”", [fields.OWN_PLACE.of(0, None, clean_name(name))])
