"""Dates as people type them. Each is a period, never an instant.

2019   1990s   2018-2020   August 2022   14 September 2019   2022-04-09   9.4.2022   summer 2019   last summer
yesterday   last week   3 years ago   before 2010   since March 2020   June to August 2019   May   christmas
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from photoorg.clock import DAY, MONTHS, easter, southern_month

Span = tuple[date, date]  # the first day, and the day after the last

_YEARS = range(1826, 2101)
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_MONTH_NUMBERS = {name.lower(): n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_ALSO_WORDS = {
    "may",
    "march",
    "april",
    "june",
    "august",
    "jan",
    "mar",
    "christmas",
    "xmas",
    "easter",
    "halloween",
    *_SEASONS,
}


def _days(first: date, count: int = 1) -> Span:
    return first, first + timedelta(days=count)


def _months(year: int, month: int, count: int = 1) -> Span:
    first, end = (date(year + (m - 1) // 12, (m - 1) % 12 + 1, 1) for m in (month, month + count))
    return first, end


HOLIDAYS: dict[str, Callable[[int], Span]] = {
    "christmas": lambda year: _days(date(year, 12, 24), 3),
    "xmas": lambda year: _days(date(year, 12, 24), 3),
    "christmas eve": lambda year: _days(date(year, 12, 24)),
    "christmas day": lambda year: _days(date(year, 12, 25)),
    "easter": lambda year: _days(easter(year) - timedelta(days=2), 4),
    "halloween": lambda year: _days(date(year, 10, 31)),
    "new years eve": lambda year: _days(date(year, 12, 31), 2),
    "new years day": lambda year: _days(date(year, 1, 1)),
    "new year": lambda year: _days(date(year - 1, 12, 31), 2),
}


@dataclass(frozen=True)
class Period:
    spans: tuple[Span, ...]
    southern: tuple[Span, ...] = ()  # for photos south of the equator, if different
    also_words: bool = False  # "May" may be a person, and "winter" a look

    @staticmethod
    def clocks(spans: Iterable[Span]) -> list[tuple[int, int]]:
        epoch = date(1970, 1, 1)
        return sorted(((first - epoch).days * DAY, (end - epoch).days * DAY) for first, end in spans)


def _on(*dates: tuple[int, int, int]) -> Period | None:
    spans = []
    for year, month, day in dates:
        try:
            spans.append(_days(date(year, month, day)))
        except ValueError:
            continue
    return Period(tuple(dict.fromkeys(spans))) if spans else None


def _yearly(name: str, years: Iterable[int]) -> Period | None:
    """A month, season, holiday or day of a month, in each of these years."""
    if name in _MONTH_NUMBERS:
        return Period(tuple(_months(year, _MONTH_NUMBERS[name]) for year in years))
    if name in HOLIDAYS:
        return Period(tuple(map(HOLIDAYS[name], years)))
    if name in _SEASONS:
        starts = _SEASONS[name], southern_month(_SEASONS[name])
        return Period(*(tuple(_months(year, start, 3) for year in years) for start in starts))  # type: ignore[arg-type]
    match = re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]+)|([a-z]+) (\d\d?)(?:st|nd|rd|th)?", name)
    if match and (month := _MONTH_NUMBERS.get(match[2] or match[3])):
        return _on(*((year, month, int(match[1] or match[4])) for year in years))
    return None


def _in_year(name: str, year: int) -> Period | None:
    period = _yearly(name, [year])
    if not period or name not in _SEASONS:
        return period
    # A season that starts in December is that year's at both its ends.
    north, south = (
        (_months(year - 1, 12, 3), *spans) if spans[0][0].month == 12 else spans
        for spans in (period.spans, period.southern)
    )
    return Period(north, south)


def _relative(which: str, name: str, today: date) -> Period | None:
    back = int(which == "last")
    monday = today - timedelta(days=today.weekday())
    units = {
        "year": _months(today.year - back, 1, 12),
        "month": _months(today.year, today.month - back),
        "week": _days(monday - timedelta(weeks=back), 7),
        "weekend": _days(monday + timedelta(days=5 - 7 * back), 2),
    }
    if name in units:
        return Period((units[name],))
    period = _yearly(name, range(today.year - 4, today.year + 1))
    if not period:
        return None
    # "Last summer" is the latest one that is over; "this summer" is the latest one that has begun.
    north, south = (
        tuple(span for span in spans if span[back] <= today)[-1:] for spans in (period.spans, period.southern)
    )
    return Period(north, south) if north else None


def _single(text: str, today: date) -> Period | None:
    year = r"(1[89]\d\d|20\d\d)"
    if match := re.fullmatch(year + r"(s?)", text):
        return Period((_months(int(match[1]), 1, 120 if match[2] else 12),))
    if match := re.fullmatch(year + r"[-/.](\d\d?)(?:[-/.](\d\d?))?", text):
        if match[3]:
            return _on((int(match[1]), int(match[2]), int(match[3])))
        return Period((_months(int(match[1]), int(match[2])),)) if 1 <= int(match[2]) <= 12 else None
    if match := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2" + year, text):
        a, b, in_year = int(match[1]), int(match[3]), int(match[4])
        return _on((in_year, b, a)) if match[2] == "." else _on((in_year, b, a), (in_year, a, b))  # either way round
    if text in ("today", "yesterday"):
        return Period((_days(today - timedelta(days=text == "yesterday")),))
    if match := re.fullmatch(r"(\d\d?|a|one) years? ago", text):
        return Period((_months(today.year - (int(match[1]) if match[1].isdigit() else 1), 1, 12),))
    if match := re.fullmatch(r"(last|this) (.+)", text):
        return _relative(match[1], match[2], today)
    if match := re.fullmatch(r"(.+?) (?:of )?" + year, text):
        return _in_year(match[1], int(match[2]))
    period = _yearly(text, _YEARS)
    return period and replace(period, also_words=text in _ALSO_WORDS)


def parse_period(text: str, today: date) -> Period | None:
    """The period that the whole text names, if it names one."""
    text = " ".join(re.sub("[,'’]", "", text.lower()).replace("–", "-").split())

    def once(part: str) -> Span | None:
        period = _single(part, today)
        return (period.spans[0][0], period.spans[-1][1]) if period and len(period.spans) <= 2 else None

    if period := _single(text, today):
        return period
    if (match := re.fullmatch(r"(before|until|after|since) (.+)", text)) and (span := once(match[2])):
        ends = {"before": (date.min, span[0]), "until": (date.min, span[1]), "after": (span[1], date.max)}
        return Period((ends.get(match[1], (span[0], date.max)),))
    text = text.removeprefix("from ").removeprefix("between ")
    for joint in re.finditer(r" ?(?:-|\.\.) ?| (?:to|and|until) ", text):
        left, right = text[: joint.start()], text[joint.end() :]
        if re.fullmatch(r"\d{4}-\d\d", text):
            right = left[:2] + right  # 2018-20
        if last := once(right):  # "June to August 2019" and "7-10 February 2022" borrow from their ends
            ending = right.split()[1:]
            first = next(filter(None, (once(" ".join([left, *ending[n:]])) for n in range(len(ending), -1, -1))), None)
            if first and first[0] < last[1]:
                return Period(((first[0], last[1]),))
    return None
