from datetime import datetime

import numpy as np
import pytest

from photoorg.clock import DAY, HOUR, Precision, to_clock
from photoorg.events.titles import HOME, Where, event_title
from photoorg.events.trips import find_trips
from photoorg.geo import to_points


def trips(lat_by_day):
    """The days of each trip, given an event of six photos at noon on each of these days."""
    days = np.array(sorted(lat_by_day))
    count = len(days)
    points = to_points([lat_by_day[day] for day in days], np.zeros(count))
    found = find_trips(days * DAY + 12 * HOUR, sizes=np.full(count, 6), points=points, countries=np.zeros(count, int))
    return [days[found.numbers == number].tolist() for number in np.unique(found.numbers) if number != 0]


def test_days_away_are_a_trip_and_a_day_out_or_days_at_home_are_not():
    home = dict.fromkeys([*range(0, 360, 10), 11, 12], 51.0)
    assert trips(home | {102: 46.0, 103: np.nan, 105: 46.2, 155: 53.0}) == [[102, 103, 105]]


def test_after_moving_house_the_old_home_is_a_trip():
    homes = dict.fromkeys(range(0, 700, 5), 51.0) | dict.fromkeys(range(700, 1400, 5), 55.0)
    assert trips(homes | {701: 55.0, 702: 55.0, 1201: 51.0, 1202: 51.0}) == [[1201, 1202]]


def test_without_gps_a_run_of_busy_days_is_a_trip():
    assert trips(dict.fromkeys([0, 40, 41, 42, 44, 90, 200], np.nan)) == [[40, 41, 42, 44]]


def test_somebody_who_photographs_every_day_is_not_always_away():
    assert trips(dict.fromkeys(range(300), np.nan)) == []


@pytest.mark.parametrize(
    ("label", "opening", "where", "start", "title"),
    [
        ("skiing", "Skiing", Where("Gornergrat", "ridge"), "2022-02-07 10:00", "Skiing at Gornergrat"),
        ("christmas", "Christmas", HOME, "2022-12-25 10:00", "Christmas at home"),
        ("dining", "Meal", Where("Zermatt", "town"), "2022-02-07 19:30", "Dinner in Zermatt"),
        ("", "", Where("The cabin", "own"), "2022-12-31 22:30", "New Year's Eve at the cabin"),
        ("", "", Where("Yulara", "town", near=True), "2022-03-05 14:00", "Afternoon near Yulara"),
        ("", "", None, "2022-03-06 01:00", "Saturday night"),
    ],
)
def test_titles(label, opening, where, start, title):
    clock = to_clock(datetime.fromisoformat(start))
    assert event_title(label, opening, where, clock, clock + HOUR, Precision.SECOND) == title
