from datetime import date, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import MONTHS
from photoorg.errors import PhotoorgError
from photoorg.search.fields.table import SEARCH_FIELDS
from photoorg.search.periods import parse_period
from photoorg.search.query import alternatives, parse, quote

TODAY = date(2024, 7, 10)
FIELD_NAMES = [field.name for field in SEARCH_FIELDS]


@pytest.mark.parametrize(
    ("text", "first", "end"),
    [
        ("2019", "2019-01-01", "2020-01-01"),
        ("1990s", "1990-01-01", "2000-01-01"),
        ("2018-2020", "2018-01-01", "2021-01-01"),
        ("2018-20", "2018-01-01", "2021-01-01"),
        ("2011-12", "2011-12-01", "2012-01-01"),
        ("August 2022", "2022-08-01", "2022-09-01"),
        ("2022-04-09", "2022-04-09", "2022-04-10"),
        ("9.4.2022", "2022-04-09", "2022-04-10"),
        ("14 September 2019", "2019-09-14", "2019-09-15"),
        ("Sept 14th, 2019", "2019-09-14", "2019-09-15"),
        ("7-10 February 2022", "2022-02-07", "2022-02-11"),
        ("June to August 2019", "2019-06-01", "2019-09-01"),
        ("last summer", "2023-06-01", "2023-09-01"),
        ("this summer", "2024-06-01", "2024-09-01"),
        ("last christmas", "2023-12-24", "2023-12-27"),
        ("last month", "2024-06-01", "2024-07-01"),
        ("yesterday", "2024-07-09", "2024-07-10"),
        ("easter 2019", "2019-04-19", "2019-04-23"),
        ("3 years ago", "2021-01-01", "2022-01-01"),
        ("last week of May 2021", "2021-05-25", "2021-06-01"),
        ("mid-June 2021", "2021-06-11", "2021-06-21"),
        ("the end of 2019", "2019-09-02", "2020-01-01"),
        ("before 2010", "0001-01-01", "2010-01-01"),
    ],
)
def test_dates_as_people_type_them(text, first, end):
    assert parse_period(text, TODAY).spans == ((date.fromisoformat(first), date.fromisoformat(end)),)


def test_a_date_that_reads_two_ways_means_both():
    assert [first.month for first, _ in parse_period("01/02/2024", TODAY).spans] == [2, 1]


def test_summer_in_the_south_is_at_both_ends_of_the_year():
    assert [first for first, _ in parse_period("summer 2019", TODAY).southern] == [date(2018, 12, 1), date(2019, 12, 1)]


@pytest.mark.parametrize("text", ["sun", "31 February 2020", "last dog", "2020-2010", "0042"])
def test_what_is_no_date(text):
    assert parse_period(text, TODAY) is None


def test_clauses():
    clauses = parse('dinner "red car" in August 2022 -beach place:"Hyde Park" -is:video', TODAY, FIELD_NAMES)
    assert [(c.text, c.field, c.negated, c.quoted, bool(c.period)) for c in clauses] == [
        ("dinner", "", False, False, False),
        ("red car", "", False, True, False),
        ("August 2022", "", False, False, True),
        ("beach", "", True, False, False),
        ("Hyde Park", "place", False, True, False),
        ("video", "is", True, False, False),
    ]


@given(st.text(min_size=1).filter(lambda text: not set(text) & set("“”")))
def test_any_value_survives_quoting(value):
    assert [(clause.field, clause.text) for clause in parse(quote("album", value), TODAY, FIELD_NAMES)] == [
        ("album", value)
    ]


PIECES = [*'dog New York 2019 May 14 to in last not without or videos - " “ place: is: -'.split(), " ", " ", " "]
queries = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
spaced_queries = st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)


@given(queries | spaced_queries)
def test_clauses_cover_the_query_in_order_without_overlapping(query):
    clauses = parse(query, TODAY, FIELD_NAMES)
    assert all(clause.start < clause.end for clause in clauses)
    assert all(one.end <= following.start for one, following in pairwise(clauses))
    covered = {at for clause in clauses for at in range(*clause.span)}
    assert all(character.isspace() for at, character in enumerate(query) if at not in covered)


@given(spaced_queries)
def test_alternatives_leave_out_nothing_but_or(query):
    clauses = parse(query, TODAY, FIELD_NAMES)
    kept = [clause for search in alternatives(clauses) for clause in search]
    assert kept in (clauses, [clause for clause in clauses if not (clause.is_plain and clause.text == "or")])


@given(st.dates(date(1826, 1, 1), date(2099, 12, 31)))
def test_a_day_is_the_same_however_it_is_written(day):
    month = MONTHS[day.month - 1]
    texts = [
        day.isoformat(),
        f"{day.day}.{day.month}.{day.year}",
        f"{day.day} {month} {day.year}",
        f"{month[:3]} {day.day}, {day.year}",
    ]
    for text in texts:
        (clause,) = parse(f"on {text}", TODAY, FIELD_NAMES)
        assert clause.period.spans == ((day, day + timedelta(days=1)),)


def test_a_query_past_the_limit_is_refused():
    with pytest.raises(PhotoorgError, match="1,000 characters"):
        parse("a " * 600, TODAY, FIELD_NAMES)


def test_a_negated_kind_is_not_the_start_of_a_name():
    clauses = parse("not Videos London", TODAY, FIELD_NAMES)
    assert [(c.field, c.text, c.negated) for c in clauses] == [("is", "video", True), ("", "London", False)]
