"""Clock time: what a wall clock showed, counted in seconds from 1970-01-01 00:00 on that same clock.

It is not an instant. Subtracting the UTC offset, where there is one, gives the instant.
"""

import time
from calendar import monthrange
from datetime import date, datetime, timedelta
from enum import IntEnum
from typing import TypeVar

from photoorg.arrays import Ints

MINUTE, HOUR, DAY = 60, 3600, 86400
DAY_ENDS = 4 * HOUR  # a late night belongs to the evening before
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_EPOCH = datetime(1970, 1, 1)
_Clock = TypeVar("_Clock", int, Ints)


class Precision(IntEnum):
    """How much of a photo's time is known."""

    SECOND = 0
    DAY = 1
    MONTH = 2
    YEAR = 3
    NONE = 4  # only the file's time, which says when it was saved


def to_clock(moment: datetime) -> int:
    return (moment.replace(tzinfo=None) - _EPOCH) // timedelta(seconds=1)


def to_datetime(clock: int) -> datetime:
    return _EPOCH + timedelta(seconds=int(clock))


def add_years(clock: int, years: int) -> int:
    """The same date and time in another year. 29 February becomes the 28th where there is none."""
    moment = to_datetime(clock)
    year = moment.year + years
    return to_clock(moment.replace(year=year, day=min(moment.day, monthrange(year, moment.month)[1])))


def day_of(clock: _Clock) -> _Clock:
    """The number of the day, which runs from 04:00 to 04:00."""
    return (clock - DAY_ENDS) // DAY


def day_start(day: int) -> int:
    return day * DAY + DAY_ENDS


def local_offset(instant: int) -> int:
    """This computer's, then."""
    return time.localtime(min(max(instant, DAY), 2**32)).tm_gmtoff


def southern_month(month: int) -> int:
    """The month with the same season on the other side of the equator."""
    return (month + 5) % 12 + 1


def iso_text(moment: datetime, precision: Precision, separator: str = " ") -> str:
    """As much of it as is known: "1987-06"."""
    return moment.isoformat(separator)[: (19, 10, 7, 4, 0)[precision]]


def offset_text(seconds: int) -> str:
    hours, minutes = divmod(abs(seconds) // MINUTE, 60)
    return f"{'-' if seconds < 0 else '+'}{hours:02}:{minutes:02}"


def dates_text(start: int, end: int | None = None, precision: Precision = Precision.SECOND) -> str:
    """A period as people write it: "7-10 February 2022", "28 December 2021 - 2 January 2022"."""
    first = to_datetime(start).date()
    last = first if end is None else max(first, to_datetime(end - DAY_ENDS).date())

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


def easter(year: int) -> date:
    """Easter Sunday in the western calendar, by the anonymous Gregorian rule."""
    golden, (century, within) = year % 19, divmod(year, 100)
    moon = (19 * golden + century - century // 4 - (8 * century + 13) // 25 + 15) % 30
    to_sunday = (32 + 2 * (century % 4) + 2 * (within // 4) - moon - within % 4) % 7
    late = (golden + 11 * moon + 22 * to_sunday) // 451
    return date(year, 3, 22) + timedelta(days=moon + to_sunday - 7 * late)
