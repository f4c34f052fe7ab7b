"""Corrections to when photos were taken."""

import re
from datetime import MAXYEAR, MINYEAR, date, datetime, timedelta

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statements, Taken
from photoorg.catalog.rows import Flag, State
from photoorg.clock import DAY, Precision, add_years, to_clock, to_datetime
from photoorg.errors import PhotoorgError
from photoorg.events.users_trips import ON_NO_TRIP
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import MAX_NAME
from photoorg.media import dates
from photoorg.media.facts import DateSource, Stamp
from photoorg.search.periods import parse_period

_EARLIEST = to_clock(datetime(1826, 1, 1))  # the first photograph
_LATEST = to_clock(datetime(2201, 1, 1))
_LEAVES_TRIP = 2 * DAY  # a photo whose time changes by more was not mended for a time zone
_TIME_AT_END = re.compile(r"[ ,T]+(\d\d?:\d\d(?::\d\d)?)$")


def _unpinned(catalog: Catalog, ids: Ids) -> Statements:
    """The statements that unpin these photos, so that they are regrouped at their new times.

    Where all the photos of an event are among them, they stay pinned, and the event moves with them.
    """
    chosen = set(ids)
    pinned_events = {photo.pin for photo in catalog.photos.by_id(ids).values() if photo.pin}
    members = catalog.photos.of_events(pinned_events)
    split_events = {photo.event for photo in members if photo.id not in chosen}
    leaving = [photo.id for photo in members if photo.id in chosen and photo.event in split_events]
    return fields.PIN.of_each(leaving, None)


def _iso_of_span(first: date, end: date) -> str | None:
    """The ISO text of the day, month or year from `first` up to `end`. None if the span is none of these."""
    days = (end - first).days
    if days == 1:
        return first.isoformat()
    if first.day != 1 or end.day != 1:
        return None
    if days <= 31:
        return f"{first.year:04}-{first.month:02}"
    if days <= 366 and first.month == 1 and end.month == 1:
        return f"{first.year:04}"
    return None


def typed_date(text: str) -> Stamp | None:
    """The year, month, day, or day and time that the text names, or else None. Dates are read as in a search."""
    text = text.strip()[:MAX_NAME]
    time = _TIME_AT_END.search(text)
    period = parse_period(text[: time.start()] if time else text, date.today())
    if not period or len(period.spans) > 1:
        return None
    first, end = period.spans[0]
    iso = _iso_of_span(first, end)
    if iso is None:
        return None
    if time and end - first > timedelta(days=1):  # a time of day needs a single day
        return None
    return dates.from_tag(f"{iso} {time[1]}" if time else iso, DateSource.USER)


def _off_their_trips(catalog: Catalog, new_dates: Statements) -> Statements:
    """The statements that take photos off the user's trips if they move days away, unless a whole trip moves."""
    photos = catalog.photos.by_id(statement.id for statement in new_dates)
    far = {id for _, id, _, taken in new_dates if taken and abs(taken.clock - photos[id].clock) > _LEAVES_TRIP}
    on_trips = catalog.statements.every(fields.TRIP) if far else []
    others = catalog.photos.by_id(statement.id for statement in on_trips if statement.id not in far)
    left_behind = {id for id, photo in others.items() if photo.state != State.GONE and not photo.flags & Flag.HIDDEN}
    staying = {each.value for each in on_trips if each.id in left_behind} - {ON_NO_TRIP}
    return fields.TRIP.of_each((each.id for each in on_trips if each.id in far and each.value in staying), None)


def set_date(catalog: Catalog, ids: Ids, text: str) -> Correction:
    """Give the photos the typed date, and unpin those that leave their events.

    If the date has a time of day, photos with exact times keep their intervals, and the earliest gets that time.
    """
    stamp = typed_date(text)
    if stamp is None:
        raise PhotoorgError(f"{text[:40]!r} is not one past date, such as June 1987 or 1987-06-20 14:30.")
    photos = catalog.photos.by_id(ids).values()
    earliest = min((photo.clock for photo in photos if photo.precision == Precision.SECOND), default=0)
    statements = Statements()
    for photo in photos:
        clock = stamp.clock
        if stamp.precision == Precision.SECOND and photo.precision == Precision.SECOND:
            clock += photo.clock - earliest
        statements.append(fields.TAKEN.of(photo.id, Taken(clock, Precision(stamp.precision))))
    return Correction("Set date", statements + _unpinned(catalog, ids) + _off_their_trips(catalog, statements))


def _shifted(clock: int, by: timedelta, years: int) -> int:
    if MINYEAR <= to_datetime(clock).year + years <= MAXYEAR:
        shifted = add_years(clock, years) + round(by.total_seconds())
        if _EARLIEST < shifted < _LATEST:
            return shifted
    raise PhotoorgError("That would put a photo outside the years 1826 to 2200.")


def shift_time(catalog: Catalog, ids: Ids, by: timedelta, years: int = 0) -> Correction:
    """Shift the dated photos. Their new times are stored, not the shift, so a changed file is never shifted twice."""
    photos = [photo for photo in catalog.photos.by_id(ids).values() if photo.precision != Precision.NONE]
    statements = Statements()
    for photo in photos:
        taken = Taken(_shifted(photo.clock, by, years), Precision(photo.precision))
        statements.append(fields.TAKEN.of(photo.id, taken))
    unpinned = _unpinned(catalog, [photo.id for photo in photos])
    return Correction("Shift time", statements + unpinned + _off_their_trips(catalog, statements))
