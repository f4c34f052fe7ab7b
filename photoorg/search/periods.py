"""Dates as people type them. Each is a period, never an instant.

2019   1990s   2018-2020   August 2022   14 September 2019   2022-04-09   9.4.2022   summer 2019   last summer
yesterday   last week   3 years ago   before 2010   since March 2020   June to August 2019   May   christmas
last week of May 2021   early 2019   end of August
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from photoorg.clock import MONTHS, easter, southern_month

_EVERY_YEAR = range(1826, 2101)  # from that of the first photograph
_LEAP_CYCLE = 4  # years, in which every day of the calendar comes at least once
_DECEMBER = 12
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # their first months, in the north
_MONTH_NUMBERS = {name.lower(): number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
_MONTH_NUMBERS["sept"] = 9
# Dates that may be meant as a name or a description instead
_ALSO_WORDS = {*"may march april june august jan mar christmas xmas easter halloween".split(), *_SEASONS}

_YEAR = r"(?P<year>1[89]\d\d|20\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]+)"
_PARTS = "first week|last week|early|start|beginning|mid|middle|late|end"
_FEWEST_DAYS_IN_PARTS = 28
_RANGE_JOINT = r" ?(?:-|\.\.) ?| (?:to|and|until) "  # what stands between the two ends of a range


class Span(NamedTuple):
    first: date
    end: date  # the day after the last


@dataclass(frozen=True)
class Period:
    """The days that a typed date covers. "May 2019" has one span, and "May" has one in every year."""

    spans: tuple[Span, ...]
    southern: tuple[Span, ...] = ()  # for photos south of the equator, if different
    also_words: bool = False  # "May" may be a person, and "winter" may describe the picture


def _days(first: date, count: int = 1) -> Span:
    return Span(first, first + timedelta(days=count))


def _month_start(year: int, month: int) -> date:
    """The first day of the month, where month 13 is the next January and month 0 the December before."""
    later_years, months = divmod(month - 1, 12)
    return date(year + later_years, months + 1, 1)


def _months(year: int, month: int, count: int = 1) -> Span:
    return Span(_month_start(year, month), _month_start(year, month + count))


def _years(year: int, count: int = 1) -> Span:
    return Span(date(year, 1, 1), date(year + count, 1, 1))


# Each holiday's days in a given year. Easter runs from Good Friday to Easter Monday.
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


def _period(span: Span) -> Period:
    return Period((span,))


def _on_days(*days: tuple[int, int, int]) -> Period | None:
    """The period of these days, each given as (year, month, day). None if none of them exists."""
    spans = []
    for year, month, day in days:
        try:
            spans.append(_days(date(year, month, day)))
        except ValueError:  # such as 30 February
            continue
    return Period(tuple(dict.fromkeys(spans))) if spans else None


def _yearly(name: str, years: Iterable[int]) -> Period | None:
    """The month, season, holiday or day of a month that is named, in each of these years."""
    if name in _MONTH_NUMBERS:
        return Period(tuple(_months(year, _MONTH_NUMBERS[name]) for year in years))
    if name in HOLIDAYS:
        return Period(tuple(map(HOLIDAYS[name], years)))
    if name in _SEASONS:
        north = tuple(_months(year, _SEASONS[name], 3) for year in years)
        south = tuple(_months(year, southern_month(_SEASONS[name]), 3) for year in years)
        return Period(north, south)
    match = re.fullmatch(f"{_DAY} (?:of )?{_MONTH}", name) or re.fullmatch(f"{_MONTH} {_DAY}", name)
    if match and match["month"] in _MONTH_NUMBERS:
        month = _MONTH_NUMBERS[match["month"]]
        return _on_days(*((year, month, int(match["day"])) for year in years))
    return None


def _season_in(year: int, first_month: int) -> tuple[Span, ...]:
    """The spans of one year's season. "Winter 2019" has two: the winter that ends in 2019, and the one that begins."""
    years = [year - 1, year] if first_month == _DECEMBER else [year]
    return tuple(_months(each, first_month, 3) for each in years)


def _in_year(name: str, year: int) -> Period | None:
    """The month, season, holiday or day of a month that is named, in one year."""
    if name in _SEASONS:
        return Period(_season_in(year, _SEASONS[name]), _season_in(year, southern_month(_SEASONS[name])))
    return _yearly(name, [year])


def _unit_before(unit: str, back: int, today: date) -> Span | None:
    """This year, month, week or weekend if `back` is 0, and the last one if it is 1. None for any other unit."""
    monday = today - timedelta(days=today.weekday(), weeks=back)
    spans = {
        "year": _years(today.year - back),
        "month": _months(today.year, today.month - back),
        "week": _days(monday, 7),
        "weekend": _days(monday + timedelta(days=5), 2),
    }
    return spans.get(unit)


def _last_or_this(name: str, today: date, *, is_last: bool) -> Period | None:
    """The period for "last summer", the latest one that is over, or "this summer", the latest that has begun."""
    if span := _unit_before(name, 1 if is_last else 0, today):
        return _period(span)
    recent = _yearly(name, range(today.year - _LEAP_CYCLE, today.year + 1))
    if not recent:
        return None

    def latest(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        if is_last:
            return tuple(span for span in spans if span.end <= today)[-1:]
        return tuple(span for span in spans if span.first <= today)[-1:]

    north = latest(recent.spans)
    return Period(north, latest(recent.southern)) if north else None


def _in_figures(text: str) -> Period | None:
    """The period for 2019, 1990s, 2022-04, 2022-04-09, 9.4.2022 or 9/4/2022."""
    if match := re.fullmatch(_YEAR, text):
        return _period(_years(int(match["year"])))
    if match := re.fullmatch(f"{_YEAR}s", text):
        return _period(_years(int(match["year"]), 10))
    if match := re.fullmatch(rf"{_YEAR}[-/.](?P<month>\d\d?)", text):
        month = int(match["month"])
        return _period(_months(int(match["year"]), month)) if 1 <= month <= _DECEMBER else None
    if match := re.fullmatch(rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", text):
        return _on_days((int(match["year"]), int(match["month"]), int(match["day"])))
    if match := re.fullmatch(rf"(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR}", text):
        year, month, day = map(int, match.group("year", "month", "day"))
        if match["mark"] == ".":
            return _on_days((year, month, day))
        return _on_days((year, month, day), (year, day, month))  # Americans write the month first
    return None


def _in_words(text: str, today: date) -> Period | None:
    """The period for "yesterday", "3 years ago", "last summer", "August 2022" or "May"."""
    if text == "today":
        return _period(_days(today))
    if text == "yesterday":
        return _period(_days(today - timedelta(days=1)))
    if match := re.fullmatch(r"(?P<count>\d\d?|a|one) years? ago", text):
        count = int(match["count"]) if match["count"].isdigit() else 1
        return _period(_years(today.year - count))
    if match := re.fullmatch(r"(?P<which>last|this) (?P<name>.+)", text):
        return _last_or_this(match["name"], today, is_last=match["which"] == "last")
    if match := re.fullmatch(f"(?P<name>.+?) (?:of )?{_YEAR}", text):
        return _in_year(match["name"], int(match["year"]))
    if period := _yearly(text, _EVERY_YEAR):
        return replace(period, also_words=text in _ALSO_WORDS)
    return None


def _part_of(span: Span, part: str) -> Span:
    """The span's first or last week, or one of its thirds."""
    first, end = span
    third = (end - first) / 3
    week = min(timedelta(weeks=1), end - first)
    parts = {
        "first week": Span(first, first + week),
        "last week": Span(end - week, end),
        **dict.fromkeys(("early", "start", "beginning"), Span(first, first + third)),
        **dict.fromkeys(("mid", "middle"), Span(first + third, end - third)),
        **dict.fromkeys(("late", "end"), Span(end - third, end)),
    }
    return parts[part]


def _part(text: str, today: date) -> Period | None:
    """The period for "last week of May 2021", "early 2019" or "the end of August"."""
    match = re.fullmatch(f"(?:the )?(?P<part>{_PARTS})(?: of | in |[ -])(?P<whole>.+)", text)
    whole = (_in_figures(match["whole"]) or _in_words(match["whole"], today)) if match else None
    if not match or not whole or any((span.end - span.first).days < _FEWEST_DAYS_IN_PARTS for span in whole.spans):
        return None
    north, south = (tuple(_part_of(span, match["part"]) for span in spans) for spans in (whole.spans, whole.southern))
    return Period(north, south, whole.also_words)


def _single(text: str, today: date) -> Period | None:
    """The period for one date, as opposed to a range or "before 2010"."""
    return _in_figures(text) or _part(text, today) or _in_words(text, today)


def _extent(text: str, today: date) -> Span | None:
    """The span from the start to the end of a single date, or None if it is no date or comes every year."""
    period = _single(text, today)
    if not period or len(period.spans) > 2:  # "winter 2019" and "1/2/2024" have two
        return None
    return Span(period.spans[0].first, period.spans[-1].end)


def _open_ended(text: str, today: date) -> Period | None:
    """The period for "before 2010", "until 2015", "after 2010" or "since March 2020"."""
    word, _, rest = text.partition(" ")
    if word not in ("before", "until", "after", "since"):
        return None
    span = _extent(rest, today)
    if not span:
        return None
    spans = {
        "before": Span(date.min, span.first),
        "until": Span(date.min, span.end),
        "after": Span(span.end, date.max),
        "since": Span(span.first, date.max),
    }
    return _period(spans[word])


def _start_of_range(left: str, right: str, today: date) -> Span | None:
    """The span of a range's left side, which borrows what it lacks from the right: "7-10 February 2022"."""
    ending = right.split()[1:]
    for borrowed_from in range(len(ending), -1, -1):  # tries "7", then "7 2022", then "7 February 2022"
        if span := _extent(" ".join([left, *ending[borrowed_from:]]), today):
            return span
    return None


def _range(text: str, today: date) -> Period | None:
    """The period for "2018-2020", "from June to August 2019" or "between 2010 and 2015"."""
    text = text.removeprefix("from ").removeprefix("between ")
    for joint in re.finditer(_RANGE_JOINT, text):
        left = text[: joint.start()]
        right = text[joint.end() :]
        if re.fullmatch(r"\d{4}-\d\d", text):  # 2018-20
            century = left[:2]
            right = century + right
        if closing := _extent(right, today):
            opening = _start_of_range(left, right, today)
            if opening and opening.first < closing.end:
                return _period(Span(opening.first, closing.end))
    return None


def parse_period(text: str, today: date) -> Period | None:
    """The period that the whole text names, if it names one."""
    unpunctuated = re.sub("[,'’]", "", text.lower()).replace("–", "-")
    text = " ".join(unpunctuated.split())
    return _single(text, today) or _open_ended(text, today) or _range(text, today)
