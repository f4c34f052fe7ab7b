"""The time zone of a position."""

from datetime import UTC
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from photoorg.clock import to_datetime
from photoorg.geo import Position


@lru_cache(maxsize=4096)
def _zone(lat: float, lon: float) -> str:
    from tzfpy import get_tz

    return str(get_tz(lon, lat) or "")


def zone_at(position: Position) -> str:
    return _zone(round(position[0], 4), round(position[1], 4))


def offset_at(position: Position, clock: int, *, is_utc: bool = False) -> int | None:
    """Seconds east of UTC there, at a time on the local clock or on Greenwich's."""
    try:
        zone, moment = ZoneInfo(zone_at(position)), to_datetime(clock)
    except (ZoneInfoNotFoundError, ValueError):
        return None
    offset = (moment.replace(tzinfo=UTC).astimezone(zone) if is_utc else moment.replace(tzinfo=zone)).utcoffset()
    return None if offset is None else round(offset.total_seconds() / 60) * 60
