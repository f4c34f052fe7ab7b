"""GPX tracks, and the positions they give to photos. Here a fix is any point of a track, with its time."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from photoorg.arrays import Floats, Mask, nearest
from photoorg.clock import HOUR, MINUTE
from photoorg.errors import PhotoorgError
from photoorg.geo import is_located, km_between, to_points, valid_position

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_GPX_BYTES = 500_000_000
MAX_DEPTH = 100  # of nested elements

_LONGEST_MOVE_KM = 20  # between two fixes, for a straight line to be believed
# Two fixes that are within both of these of each other are taken for a pause in one spot.
_LONGEST_PAUSE = 4 * HOUR
_PAUSE_KM = 1
# How near in time another photo has to be, to lend its position
_WITHIN_FOR_SAME_CAMERA = 30 * MINUTE
_WITHIN_FOR_ANY_CAMERA = 15 * MINUTE
_LONGEST_PAUSE_BETWEEN_PHOTOS = 2 * HOUR  # unlike a logger, a camera says nothing when its owner goes out and returns
_MOST_DRIFT_KM = 5  # a fix is not lent if, at the pace from it to the next, it would be further out than this


class Track(NamedTuple):
    instants: Floats  # ascending
    points: Floats  # x, y, z for each instant (see geo.py)


class _Fix(NamedTuple):
    instant: float
    lat: float
    lon: float


def _is_track_point(element: "Element") -> bool:
    return element.tag.endswith("trkpt")  # in any namespace


def _fix(track_point: "Element") -> _Fix | None:
    """The time and position of a track point; None if it lacks either. A time with no zone is in UTC."""
    time = track_point.findtext("{*}time", "").strip()
    if not time:
        return None
    moment = datetime.fromisoformat(time)
    position = valid_position(float(track_point.get("lat", "")), float(track_point.get("lon", "")))
    if position is None:
        return None
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return _Fix(moment.timestamp(), *position)


def _track_points(file: BinaryIO, name: str) -> Iterator["Element"]:
    """Yield each track point's element. Each is dropped afterwards, so that the whole file is never in memory."""
    from defusedxml import ElementTree

    ancestors = []
    for event, element in ElementTree.iterparse(file, ("start", "end")):
        if event == "start":
            ancestors.append(element)
            if len(ancestors) > MAX_DEPTH:
                raise PhotoorgError(f"{name} nests elements more than {MAX_DEPTH} deep.")
            continue
        ancestors.pop()
        if _is_track_point(element):
            yield element
        if ancestors and not _is_track_point(ancestors[-1]):  # a track point keeps its children until it is yielded
            ancestors[-1].remove(element)


def read_gpx(path: Path) -> Track:
    """The track in a GPX file. Raises PhotoorgError if the file is not valid, or holds none."""
    from defusedxml import DefusedXmlException, ElementTree

    fixes = []
    try:
        if path.stat().st_size > MAX_GPX_BYTES:
            raise PhotoorgError(f"{path.name} is larger than the limit of {MAX_GPX_BYTES // 10**6} MB.")
        with path.open("rb") as file:
            for track_point in _track_points(file, path.name):
                if fix := _fix(track_point):
                    fixes.append(fix)
    except DefusedXmlException as error:
        raise PhotoorgError(f"{path.name} declares XML entities, which a GPX file never needs.") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise PhotoorgError(f"{path.name} is not valid GPX: {error}.") from error
    if not fixes:
        raise PhotoorgError(f"{path.name} has no track points with times. Export the recorded track, not a route.")
    instants, lats, lons = np.array(sorted(fixes)).T
    return Track(instants, to_points(lats, lons))


def locate(track: Track, instants: Floats, within: float = 10 * MINUTE, pause: float = _LONGEST_PAUSE) -> Floats:
    """The point where the track was at each instant, or NaN.

    A point is interpolated between two fixes that are close in time, or close in space and at most `pause` seconds
    apart (loggers pause when they are still). Otherwise it is that of the closest fix, if that is at most `within`
    seconds away, and the track does not show that the spot was left at speed.
    """
    times, points = track
    # For each instant, the indexes of the fixes on either side
    after = np.minimum(np.searchsorted(times, instants), len(times) - 1)
    before = np.maximum(after - 1, 0)
    seconds = times[after] - times[before]
    km = km_between(points[before], points[after])

    is_between = (times[before] <= instants) & (instants <= times[after]) & (seconds > 0)
    moved_evenly = (seconds <= 2 * within) & (km < _LONGEST_MOVE_KM)
    stood_still = (seconds <= pause) & (km < _PAUSE_KM)
    can_interpolate = is_between & (moved_evenly | stood_still)
    share_of_way = (instants - times[before]) / np.maximum(seconds, 1)
    interpolated = points[before] + share_of_way[:, None] * (points[after] - points[before])

    closest = nearest(times, instants)
    seconds_away = np.abs(times[closest] - instants)
    drift_km = np.where(is_between, km * seconds_away / np.maximum(seconds, 1), 0)
    has_close_fix = (seconds_away <= within) & (drift_km <= _MOST_DRIFT_KM)
    at_closest_fix = np.where(has_close_fix[:, None], points[closest], np.nan)
    return np.where(can_interpolate[:, None], interpolated, at_closest_fix)


def estimate(instants: Floats, points: Floats, cameras: list[str]) -> Floats:
    """The points of one event's photos, with the missing ones filled in where the fixes of others allow.

    The fixes of the same camera are tried first, and then those of any camera. `instants` must be ascending.
    """
    has_fix = is_located(points)
    estimated = points.copy()

    def fill_in(among: Mask, within: float) -> None:
        """Treat the fixes of the marked photos as a track, and locate the other marked photos on it."""
        fixes = among & has_fix
        missing = among & ~is_located(estimated)
        if fixes.any() and missing.any():
            track = Track(instants[fixes], points[fixes])
            estimated[missing] = locate(track, instants[missing], within, _LONGEST_PAUSE_BETWEEN_PHOTOS)

    camera_of_photo = np.array(cameras)
    for camera in set(cameras):
        fill_in(camera_of_photo == camera, _WITHIN_FOR_SAME_CAMERA)
    fill_in(np.ones(len(cameras), bool), _WITHIN_FOR_ANY_CAMERA)
    return estimated
