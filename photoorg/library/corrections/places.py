"""Corrections to where photos were taken, and the user's own places."""

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Circle
from photoorg.catalog.rows import FixSource, Flag, PhotoRow
from photoorg.clock import HOUR, Precision
from photoorg.errors import PhotoorgError
from photoorg.geo import to_positions, valid_position
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import clean_name
from photoorg.places.place import Suggestion
from photoorg.places.tracks import Track, locate
from photoorg.places.zones import offset_at
from photoorg.text import readable

_WIDEST_OFFSET = 15 * HOUR  # between a camera's clock and UTC
_DECIMALS = 6  # of a degree, that a position from a track is rounded to


def set_place(ids: Ids, place: Suggestion | None) -> Correction:
    """A `place` of None says that the photos have no place, whatever their files say."""
    if place is None:
        return Correction(
            "Remove place", fields.POSITION.of_each(ids, fields.NOWHERE) + fields.PLACE_NAME.of_each(ids, "")
        )
    statements = fields.POSITION.of_each(ids, (place.lat, place.lon)) + fields.PLACE_NAME.of_each(ids, place.name)
    return Correction(f"Set place to {place.text}", statements)


def _can_follow_track(photo: PhotoRow) -> bool:
    is_from_a_camera = not photo.flags & (Flag.SCREENSHOT | Flag.DRAWN)
    lacks_position = photo.fix_source in (FixSource.NONE, FixSource.TRACK)
    return is_from_a_camera and lacks_position and photo.precision == Precision.SECOND


def _instant_on(track: Track, photo: PhotoRow) -> int:
    """When the photo was taken, in UTC. A camera that knows no zone is taken to show the track's local time."""
    if photo.floating:  # the instant of a clip that knows no local time
        return photo.floating
    offset = photo.stated_offset
    if offset is None:
        # Find the time zone where the track was at about that time. The clock has to serve as the instant here.
        index = min(int(np.searchsorted(track.instants, photo.clock)), len(track.instants) - 1)
        (lat,), (lon,) = to_positions(track.points[[index]])
        offset = offset_at((lat, lon), photo.clock)
    return photo.clock - (offset or 0)


def geotag(catalog: Catalog, track: Track, name: str) -> Correction:
    """Give positions from a track to the photos that it covers and that have none of their own.

    A position from an earlier track is replaced. Screenshots, drawings and photos with no exact time are passed over.
    """
    earliest = int(track.instants[0]) - _WIDEST_OFFSET
    latest = int(track.instants[-1]) + _WIDEST_OFFSET
    photos = [photo for photo in catalog.photos.between(earliest, latest) if _can_follow_track(photo)]
    instants = np.array([_instant_on(track, photo) for photo in photos], float)
    points = locate(track, instants)  # NaN for an instant that the track does not cover
    lats, lons = np.round(to_positions(points), _DECIMALS).tolist()
    statements = [
        fields.TRACK_POSITION.of(photo.id, (lat, lon))
        for photo, lat, lon in zip(photos, lats, lons, strict=True)
        if valid_position(lat, lon)
    ]
    if not statements:
        raise PhotoorgError(
            f"{name} covers no photo that lacks a position. If a camera's clock is off, shift it first."
        )
    return Correction(f"Geotag {len(statements):,} from {readable(name)}", statements)


def add_own_place(name: str, lat: float, lon: float, radius_km: float, photos: Ids = ()) -> Correction:
    """Name a circle on the map. Any place name typed for the `photos` is taken back, since it would win."""
    if not (valid_position(lat, lon) and 0 < radius_km <= fields.MAX_RADIUS_KM):
        raise PhotoorgError("A place needs a latitude, a longitude, and a radius of at most 500 km.")
    place = fields.OWN_PLACE.of(fields.LIBRARY_ID, Circle(lat, lon, radius_km), clean_name(name))
    return Correction(f"Add place “{place.key}”", [place, *fields.PLACE_NAME.of_each(photos, None)])


def remove_own_place(name: str) -> Correction:
    return Correction(f"Remove place “{name}”", [fields.OWN_PLACE.of(fields.LIBRARY_ID, None, clean_name(name))])
