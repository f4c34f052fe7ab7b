"""The time zone of a position."""

from datetime import UTC
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from photoorg.clock import MINUTE, to_datetime
from photoorg.geo import Position


@lru_cache(maxsize=4096)
def _zone(lat: float, lon: float) -> str:
    from tzfpy import get_tz

    return str(get_tz(lon, lat) or "")


def zone_at(position: Position) -> str:
    """The name of the time zone there, such as "Europe/Zurich"; empty if none is known."""
    lat, lon = position
    return _zone(round(lat, 4), round(lon, 4))  # to about ten metres, for the cache's sake


def offset_at(position: Position, clock: int, *, is_utc: bool = False) -> int | None:
    """Seconds east of UTC there, at this local time (or UTC time, with `is_utc`); None if the zone is not known."""
    try:
        zone = ZoneInfo(zone_at(position))
        moment = to_datetime(clock)
    except (ZoneInfoNotFoundError, ValueError):
        return None
    local = moment.replace(tzinfo=UTC).astimezone(zone) if is_utc else moment.replace(tzinfo=zone)
    offset = local.utcoffset()
    if offset is None:
        return None
    return round(offset.total_seconds() / MINUTE) * MINUTE  # before standard time, offsets had seconds
