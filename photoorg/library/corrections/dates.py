"""Corrections to when photos were taken."""

import re
from datetime import MAXYEAR, MINYEAR, datetime, timedelta

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statements, Taken
from photoorg.clock import Precision, add_years, to_clock, to_datetime
from photoorg.errors import PhotoorgError
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import MAX_NAME
from photoorg.media import dates
from photoorg.media.facts import Stamp
from photoorg.search.periods import parse_period

_EARLIEST = to_clock(datetime(1826, 1, 1))


_LATEST = to_clock(datetime(2201, 1, 1))


def _unpinned(catalog: Catalog, ids: Ids) -> Statements:
    """Photos given another time are free to find their event there, unless their whole event goes with them."""
    chosen, photos = set(ids), catalog.photos
    pins = {photo.pin for photo in photos.by_id(ids).values()} - {0}
    members = photos.of_events(pins)
    partial = {photo.event for photo in members if photo.id not in chosen}
    return fields.PIN.of_each((photo.id for photo in members if photo.id in chosen and photo.event in partial), None)


def typed_date(text: str) -> Stamp | None:
    """As much as is known: a year, a month or a day as search reads them, or a day and a time."""
    time = re.search(r"[ ,T]+(\d\d?:\d\d(?::\d\d)?)$", text := text.strip()[:MAX_NAME])
    period = parse_period(text[: time.start()] if time else text, datetime.now().date())
    if not period or len(period.spans) > 1:
        return None
    first, end = period.spans[0]
    days, day = (end - first).days, first.isoformat()
    if days == 1:
        return dates.from_tag(f"{day} {time[1]}" if time else day, "user")
    is_whole = (
        first.day == end.day == 1 and not time and (days <= 31 or (first.month == end.month == 1 and days <= 366))
    )
    return dates.from_tag(day[: 7 if days <= 31 else 4], "user") if is_whole else None


def set_date(catalog: Catalog, ids: Ids, date: str) -> Correction:
    """With a time, the earliest photo gets it, and others whose times are known keep their distance from that one."""
    if not (stamp := typed_date(date)):
        raise PhotoorgError(f"{date[:40]!r} is not one past date, such as June 1987 or 1987-06-20 14:30.")
    photos = catalog.photos.by_id(ids).values()
    start = min((photo.clock for photo in photos if photo.precision == Precision.SECOND), default=0)
    statements = _unpinned(catalog, ids)
    for photo in photos:
        later = photo.clock - start if photo.precision == stamp.precision == Precision.SECOND else 0
        statements.append(fields.TAKEN.of(photo.id, Taken(stamp.clock + later, Precision(stamp.precision))))
    return Correction("Set date", statements)


def shift_time(catalog: Catalog, ids: Ids, by: timedelta, years: int = 0) -> Correction:
    """It is the new times that are kept, not the shift, so no later change to a file can add it twice."""
    photos = [photo for photo in catalog.photos.by_id(ids).values() if photo.precision < Precision.NONE]
    statements = Statements()
    for photo in photos:
        year = to_datetime(photo.clock).year + years
        clock = add_years(photo.clock, years) + round(by.total_seconds()) if MINYEAR <= year <= MAXYEAR else None
        if clock is None or not _EARLIEST < clock < _LATEST:
            raise PhotoorgError("That would put a photo outside the years 1826 to 2200.")
        statements.append(fields.TAKEN.of(photo.id, Taken(clock, Precision(photo.precision))))
    return Correction("Shift time", statements + _unpinned(catalog, [photo.id for photo in photos]))
