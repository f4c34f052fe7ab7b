from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import dates_text, easter, to_clock, to_datetime


@given(st.datetimes(datetime(1826, 1, 1), datetime(2200, 1, 1)))
def test_clocks_round_trip(moment):
    assert to_datetime(to_clock(moment)) == moment.replace(microsecond=0)


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [
        ("2022-02-07 10:00", "2022-02-10 13:00", "7-10 February 2022"),
        ("2022-12-31 21:00", "2023-01-01 02:00", "31 December 2022"),
        ("2021-12-28 10:00", "2022-01-02 13:00", "28 December 2021 - 2 January 2022"),
        ("2022-06-29 10:00", "2022-07-02 13:00", "29 June - 2 July 2022"),
    ],
)
def test_periods_read_as_people_write_them(start, end, text):
    assert dates_text(*(to_clock(datetime.fromisoformat(each)) for each in (start, end))) == text


def test_easter():
    assert [easter(year) for year in (2008, 2019, 2024, 2038)] == [
        date(2008, 3, 23),
        date(2019, 4, 21),
        date(2024, 3, 31),
        date(2038, 4, 25),
    ]
