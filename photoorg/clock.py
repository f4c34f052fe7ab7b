"""Clock time: what a wall clock showed, counted in seconds from 1970-01-01 00:00 on that same clock.

It is not an instant. Subtracting the UTC offset, where there is one, gives the instant.
"""

import time
from datetime import date, datetime, timedelta
from enum import IntEnum
from typing import TypeVar

from dateutil.easter import easter as easter  # for other modules to import from here
from dateutil.relativedelta import relativedelta

from photoorg.arrays import Ints

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
DAY_ENDS_AT = 4 * HOUR  # a day ends at 04:00, so that a late night belongs to the evening before
# Not calendar.month_name, which changes with the locale.
MONTHS = tuple("January February March April May June July August September October November December".split())

_EPOCH = datetime(1970, 1, 1)
# On some systems, time.localtime refuses an instant outside about this range.
_EARLIEST_LOCAL_TIME = DAY
_LATEST_LOCAL_TIME = 2**32
_Clock = TypeVar("_Clock", int, Ints)


class Precision(IntEnum):
    """How much of a photo's time is known. A higher value is less precise."""

    SECOND = 0
    DAY = 1
    MONTH = 2
    YEAR = 3
    NONE = 4  # only the file's time, which says when it was saved


_ISO_LENGTHS = {
    Precision.SECOND: len("1987-06-20 14:30:00"),
    Precision.DAY: len("1987-06-20"),
    Precision.MONTH: len("1987-06"),
    Precision.YEAR: len("1987"),
    Precision.NONE: 0,
}


def to_clock(moment: datetime) -> int:
    return (moment.replace(tzinfo=None) - _EPOCH) // timedelta(seconds=1)


def to_datetime(clock: int) -> datetime:
    return _EPOCH + timedelta(seconds=int(clock))


def add_years(clock: int, years: int) -> int:
    """The same date and time in another year. 29 February becomes the 28th where there is none."""
    if years == 0:  # as in most shifts of time, which call this for each photo
        return int(clock)
    return to_clock(to_datetime(clock) + relativedelta(years=years))


def day_of(clock: _Clock) -> _Clock:
    """The number of the day, which runs from 04:00 to 04:00."""
    return (clock - DAY_ENDS_AT) // DAY


def day_start(day: int) -> int:
    return day * DAY + DAY_ENDS_AT


def local_offset(instant: int) -> int:
    """The UTC offset of this computer's time zone at that instant, in seconds."""
    accepted_instant = min(max(instant, _EARLIEST_LOCAL_TIME), _LATEST_LOCAL_TIME)
    return time.localtime(accepted_instant).tm_gmtoff


def southern_month(month: int) -> int:
    """The month with the same season on the other side of the equator: six months on, from 1 to 12."""
    return (month + 5) % 12 + 1


def iso_text(moment: datetime, precision: Precision, separator: str = " ") -> str:
    """The moment in ISO 8601, cut to as much as is known: "1987-06"."""
    return moment.isoformat(separator)[: _ISO_LENGTHS[precision]]


def offset_text(seconds: int) -> str:
    """A UTC offset as it is written: "+05:30"."""
    sign = "-" if seconds < 0 else "+"
    hours, minutes = divmod(abs(seconds) // MINUTE, 60)
    return f"{sign}{hours:02}:{minutes:02}"


def dates_text(start: int, end: int | None = None, precision: Precision = Precision.SECOND) -> str:
    """A period as people write it: "7-10 February 2022", "28 December 2021 - 2 January 2022"."""
    first = to_datetime(start).date()
    # A period that ends before 04:00 ends on the day before.
    last = first if end is None else max(first, to_datetime(end - DAY_ENDS_AT).date())

    def month(day: date) -> str:
        return f"{MONTHS[day.month - 1]} {day.year}"

    if precision == Precision.YEAR:
        return str(first.year)
    if precision == Precision.MONTH:
        return month(first)
    if first == last:
        return f"{first.day} {month(first)}"
    if first.year != last.year:
        return f"{first.day} {month(first)} - {last.day} {month(last)}"
    if first.month != last.month:
        return f"{first.day} {MONTHS[first.month - 1]} - {last.day} {month(last)}"
    return f"{first.day}-{last.day} {month(last)}"


def minutes_and_seconds(seconds: float) -> str:
    """A clip's length, or a moment in it: "2:05"."""
    return f"{seconds // 60:.0f}:{int(seconds % 60):02}"
