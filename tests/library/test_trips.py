"""The user's word on trips wins over what was found, and lasts."""

from datetime import timedelta
from itertools import groupby

import pytest

from photoorg.errors import PhotoorgError
from photoorg.library import corrections, indexer
from photoorg.library.corrections import journal
from tests.library.test_sidecars import write
from tests.samples import LONDON, PARIS, ZERMATT


def shoot(house, day, at=ZERMATT, hour=12, count=3):
    paths = house.shoot(f"{day}-{hour}-", f"2022-03-{day:02} {hour:02}:00", count, at)
    house.on.setdefault(day, paths[0])
    return paths


@pytest.fixture
def march(house):
    """A home in London, a week in Zermatt from the 1st, and two days in Paris from the 20th."""
    house.on = {}
    for month in range(1, 9):
        house.shoot(f"home{month}-", f"2022-{month:02}-28 18:00", 1, LONDON)
    for day in range(1, 8):
        shoot(house, day)
    for day in (20, 21):
        shoot(house, day, PARIS)
    house.index()
    assert trips(house) == FOUND
    return house


FOUND = [[1, 2, 3, 4, 5, 6, 7], [20, 21]]


def trips(house):
    """The days of the month of each trip."""
    on_trips = [event for event in house.events() if event.trip]
    return [sorted({event.start.day for event in events}) for _, events in groupby(on_trips, lambda event: event.trip)]


def correct(house, make, *days):
    house.correct(make(house.library.catalog, [house.photo(house.on[day]).event for day in days]))


def split(house, day):
    correct(house, lambda catalog, events: corrections.split_trip(catalog, events[0]), day)


def dissolve(house, day):
    house.correct(corrections.dissolve_trips(house.library.catalog, [house.event(house.on[day]).trip]))


@pytest.mark.parametrize(
    ("command", "days", "expected"),
    [
        ("make", (3, 5), [[1, 2], [3, 4, 5], [6, 7], [20, 21]]),
        ("make", (2, 6), [[2, 3, 4, 5, 6], [20, 21]]),
        ("make", (6, 20), [[1, 2, 3, 4, 5], [6, 7, 20]]),
        ("merge", (4, 20), [[1, 2, 3, 4, 5, 6, 7, 20, 21]]),
        ("split", (4,), [[1, 2, 3], [4, 5, 6, 7], [20, 21]]),
        ("dissolve", (4,), [[20, 21]]),
    ],
)
def test_each_command_is_one_step_to_undo_and_redo(march, command, days, expected):
    march.run("trip", command, *(march.on[day] for day in days))
    assert trips(march) == expected
    march.undo()
    assert trips(march) == FOUND
    march.undo(redo=True)
    assert trips(march) == expected


def test_a_trip_is_renamed_on_the_command_line_and_keeps_its_title_and_id_through_a_merge(march):
    march.run("trip", "rename", march.on[3], "Half term")
    trip = march.event(march.on[1]).trip
    correct(march, corrections.merge_trips, 1, 21)
    assert march.event(march.on[21]).trip == trip
    assert len(march.find("half term")) == 27


def test_a_merge_takes_in_the_days_between_but_not_those_at_home(march):
    shoot(march, 12, LONDON)
    shoot(march, 15, None, count=1)
    march.index()
    correct(march, corrections.merge_trips, 7, 20)
    assert trips(march) == [[1, 2, 3, 4, 5, 6, 7, 15, 20, 21]]


def test_new_photos_follow_the_users_trips(march):
    split(march, 4)
    correct(march, corrections.merge_trips, 7, 20)
    shoot(march, 2, None, hour=14, count=9)  # another camera's, which outnumber those that the user saw
    shoot(march, 13, None, count=1)
    shoot(march, 14, LONDON)
    shoot(march, 22, PARIS)
    march.index()
    assert trips(march) == [[1, 2, 3], [4, 5, 6, 7, 13, 20, 21, 22]]


def test_new_photos_do_not_bring_back_a_dissolved_trip_but_later_days_may_make_another(march):
    dissolve(march, 1)
    shoot(march, 3, hour=23)
    shoot(march, 8)
    march.index()
    assert trips(march) == [[20, 21]]
    for day in (10, 11):
        shoot(march, day)
    march.index()
    assert trips(march) == [[10, 11], [20, 21]]


def test_the_users_trips_outlast_regrouping_and_pin_no_photo_to_its_event(march):
    split(march, 4)
    catalog = march.library.catalog
    march.correct(corrections.shift_time(catalog, march.ids([march.on[5]]), timedelta(hours=24)))
    assert march.event(march.on[5]).id == march.event(march.on[6]).id
    march.correct(corrections.split_event(catalog, march.ids([march.on[7]])[0] + 1))
    correct(march, corrections.merge_events, 1, 2)
    assert trips(march) == [[1, 3], [4, 5, 6, 7], [20, 21]]


def test_a_photo_that_is_redated_or_moved_away_does_not_take_its_trip_along(march):
    split(march, 4)
    catalog = march.library.catalog
    march.correct(corrections.set_date(catalog, march.ids([march.on[5]]), "2022-06-10 12:00"))
    at_home = march.photo(march.folder / "home7-0.jpg").event
    march.correct(corrections.move_photos(catalog, march.ids([march.on[6]]), at_home))
    assert [march.event(march.on[day]).trip for day in (5, 6)] == [0, 0]


def test_a_whole_trip_that_is_redated_stays_a_trip(march):
    correct(march, corrections.make_trip, 20)
    paths = march.find("2022-03-20")
    march.correct(corrections.shift_time(march.library.catalog, march.ids(paths), timedelta(days=-5)))
    assert trips(march) == [FOUND[0], [15]]


def test_the_users_trips_outlast_the_loss_of_the_catalog(march, another):
    split(march, 4)
    dissolve(march, 20)
    expected = [[1, 2, 3], [4, 5, 6, 7]]
    march.library.close()
    march.home.catalog.write_bytes(b"ruined" * 1000)
    march.reopen()
    march.index()
    indexer.catch_up(march.library)
    assert trips(march) == expected
    write(march)
    assert trips(another()) == expected


def test_what_cannot_be_done_is_refused_with_its_reason(march):
    at_home = march.folder / "home1-0.jpg"
    assert "not on a trip" in march.run("trip", "dissolve", at_home, status=1)[1]
    with pytest.raises(PhotoorgError, match="already starts"):
        split(march, 1)
    with pytest.raises(PhotoorgError, match="two trips"):
        correct(march, corrections.merge_trips, 1, 2)
    march.correct(corrections.set_date(march.library.catalog, march.ids([march.on[1]]), "1987"))
    with pytest.raises(PhotoorgError, match="days are known"):
        correct(march, corrections.make_trip, 1)
    assert journal.next_steps(march.library.catalog)[0] == "Set date"
