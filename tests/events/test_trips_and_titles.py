from datetime import datetime
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import DAY, HOUR, Precision, to_clock
from photoorg.events.titles import HOME, What, Where, event_title
from photoorg.events.trips import Events, find_trips
from photoorg.geo import to_points


def trips(lat_by_day, outings=None, size=6, countries=None):
    """The days of each trip, given an event at noon on each of these days. The dicts are by day."""
    days = np.array(sorted(lat_by_day))
    points = to_points([lat_by_day[day] for day in days], np.zeros(len(days)))
    events = Events(
        starts=days * DAY + 12 * HOUR,
        sizes=np.full(len(days), size),
        outings=np.array([(outings or {}).get(day, np.nan) for day in days]),
        points=points,
        whereabouts=points,
        countries=np.array([(countries or {}).get(day, 0) for day in days]),
    )
    numbers = find_trips(events).numbers
    return [days[numbers == number].tolist() for number in np.unique(numbers) if number != 0]


def trips_by_looks(outings, **options):
    return trips(dict.fromkeys(outings, np.nan), outings, **options)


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


def test_busy_days_at_home_are_no_trip_though_a_quiet_day_between_outings_is_on_one():
    assert trips_by_looks({0: 0.7, 100: -0.8, 101: -0.6, 102: 0.4, 103: -0.9}) == []
    assert trips_by_looks({0: 0.7, 100: 0.6, 101: -0.8, 102: 0.5, 103: 0.4}) == [[100, 101, 102, 103]]


def test_with_no_home_known_dull_days_far_from_all_others_are_a_trip():
    looks = {0: 0.0, 100: 0.0, 101: 0.0}
    assert trips({0: 51.0, 100: 46.0, 101: 46.0}, looks) == [[100, 101]]
    assert trips(dict.fromkeys(looks, 46.0), looks) == []


def test_two_stray_snapshots_are_no_trip_even_far_from_home():
    assert trips(dict.fromkeys(range(0, 360, 10), 51.0) | {102: 46.0, 103: 46.0}, size=1) == []
    assert trips_by_looks({0: 0.9, 100: 0.9, 101: 0.9}, size=2) == []


def test_a_journey_of_months_is_one_trip_with_its_pauses_though_it_is_all_of_the_library():
    days = [*range(40), *range(48, 100)]
    assert trips_by_looks(dict.fromkeys(days, 0.6)) == [days]


def test_weekends_away_stay_apart_and_years_of_daily_outings_are_no_trip():
    assert trips_by_looks(dict.fromkeys([0, 1, 7, 8, 14, 15], 0.8)) == [[0, 1], [7, 8], [14, 15]]
    assert trips_by_looks(dict.fromkeys(range(700), 0.8)) == []


def test_six_weeks_in_one_place_do_not_make_it_home():
    stay = list(range(205, 250))  # it touches three months
    assert trips(dict.fromkeys(stay, 13.0), dict.fromkeys(stay, 0.5)) == [stay]


def test_a_flight_between_two_stays_is_put_in_the_longest_pause():
    days = [0, 1, 2, 3, 6, 7, 8, 9]
    lats = dict.fromkeys(days, np.nan) | {1: -41.0, 8: -20.0}
    assert trips(lats, dict.fromkeys(days, 0.6), countries={1: 1, 8: 2}) == [[0, 1, 2, 3], [6, 7, 8, 9]]


@given(st.dictionaries(st.integers(0, 200), st.tuples(st.sampled_from([np.nan, 10, 51]), st.floats(-1, 1)), min_size=1))
def test_trips_never_overlap_and_each_has_two_days_or_more(days):
    found = trips({day: lat for day, (lat, _) in days.items()}, {day: outing for day, (_, outing) in days.items()})
    assert all(len(trip) > 1 for trip in found)
    assert all(one[-1] < other[0] for one, other in pairwise(found))


@pytest.mark.parametrize(
    ("label", "opening", "where", "start", "title"),
    [
        ("skiing", "Skiing", Where("Gornergrat", "ridge"), "2022-02-07 10:00", "Skiing at Gornergrat"),
        ("christmas", "Christmas", HOME, "2022-12-25 10:00", "Christmas Day at home"),
        ("christmas", "Christmas", HOME, "2022-12-10 10:00", "Christmas at home"),
        ("family-time", "Presents", None, "2022-12-24 10:00", "Christmas Eve"),
        ("skiing", "Skiing", None, "2022-12-25 10:00", "Skiing"),
        ("", "Temple ruins", Where("Bali", "", preposition="on"), "2022-03-05 14:00", "Temple ruins on Bali"),
        ("dining", "Meal", Where("Zermatt", "town"), "2022-02-07 19:30", "Dinner in Zermatt"),
        ("", "", Where("The cabin", "own"), "2022-12-31 22:30", "New Year's Eve at the cabin"),
        ("", "", Where("Yulara", "town", near=True), "2022-03-05 14:00", "Afternoon near Yulara"),
        ("", "", None, "2022-03-06 01:00", "Saturday night"),
    ],
)
def test_titles(label, opening, where, start, title):
    clock = to_clock(datetime.fromisoformat(start))
    assert event_title(What(label, opening), where, clock, clock + HOUR, Precision.SECOND) == title
