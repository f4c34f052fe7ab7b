"""GPX tracks, and the positions they give to photos."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, nearest
from photoorg.clock import HOUR, MINUTE
from photoorg.errors import PhotoorgError
from photoorg.geo import km_between, to_points, valid_position

MAX_GPX_BYTES, MAX_DEPTH = 500_000_000, 100


class Track(NamedTuple):
    instants: Floats  # ascending
    points: Floats


def read_gpx(path: Path) -> Track:
    from defusedxml import DefusedXmlException, ElementTree

    fixes, open_elements = [], []
    try:
        if path.stat().st_size > MAX_GPX_BYTES:
            raise PhotoorgError(f"{path.name} is larger than the limit of {MAX_GPX_BYTES // 10**6} MB.")
        with path.open("rb") as file:
            for event, element in ElementTree.iterparse(file, ("start", "end")):
                if event == "start":
                    open_elements.append(element)
                    if len(open_elements) > MAX_DEPTH:
                        raise PhotoorgError(f"{path.name} nests elements more than {MAX_DEPTH} deep.")
                    continue
                open_elements.pop()
                if element.tag.endswith("trkpt") and (time := (element.findtext("{*}time") or "").strip()):
                    moment = datetime.fromisoformat(time)
                    if position := valid_position(float(element.get("lat", "")), float(element.get("lon", ""))):
                        fixes.append((moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), *position))
                if open_elements and not open_elements[-1].tag.endswith("trkpt"):
                    open_elements[-1].remove(element)  # so that memory follows the points, not the file
    except DefusedXmlException as error:
        raise PhotoorgError(f"{path.name} declares XML entities, which a GPX file never needs.") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise PhotoorgError(f"{path.name} is not valid GPX: {error}.") from error
    if not fixes:
        raise PhotoorgError(f"{path.name} has no track points with times. Export the recorded track, not a route.")
    instants, lats, lons = np.array(sorted(fixes)).T
    return Track(instants, to_points(lats, lons))


def locate(track: Track, instants: Floats, within: float = 10 * MINUTE) -> Floats:
    """Where the track was at each instant, or NaN.

    Between two fixes that are close in time it moved evenly; between two that are close in space it stood still
    (loggers pause); otherwise only a fix within `within` seconds counts.
    """
    times, points = track
    after = np.minimum(np.searchsorted(times, instants), len(times) - 1)
    before = np.maximum(after - 1, 0)
    gap, km = times[after] - times[before], km_between(points[before], points[after])
    inside = (times[before] <= instants) & (instants <= times[after]) & (gap > 0)
    inside &= ((gap <= 2 * within) & (km < 20)) | ((gap <= 4 * HOUR) & (km < 1))
    share = ((instants - times[before]) / np.maximum(gap, 1))[:, None]
    closest = nearest(times, instants)
    alone = np.where((np.abs(times[closest] - instants) <= within)[:, None], points[closest], np.nan)
    return np.where(inside[:, None], points[before] + share * (points[after] - points[before]), alone)


def estimate(instants: Floats, points: Floats, cameras: list[str]) -> Floats:
    """Positions for one event's photos without a fix: from the same camera's fixes first, then from any."""
    located, names = ~np.isnan(points[:, 0]), np.array(cameras)
    result = points.copy()
    sources = [(names == name, 30 * MINUTE) for name in set(cameras)] + [(np.ones(len(names), bool), 15 * MINUTE)]
    for chosen, within in sources:
        fixes, missing = chosen & located, chosen & np.isnan(result[:, 0])
        if fixes.any() and missing.any():
            result[missing] = locate(Track(instants[fixes], points[fixes]), instants[missing], within)
    return result
