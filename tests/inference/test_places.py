"""A place spreads no further than its evidence."""

import pytest

from photoorg.library import corrections, places
from photoorg.library.queries import browse
from tests.samples import LONDON, PARIS, ZERMATT

INTERLAKEN = (46.68, 7.86)
MILAN = (45.46, 9.19)


def trip_title(house, path):
    trip = house.event(path).trip
    return browse.trips(house.library.catalog, [trip])[trip].title


def live_in(house, position):
    for month in range(1, 9):
        house.shoot(f"home{month}-", f"2022-{month:02}-27 18:00", 1, position)


def set_place(house, paths, name):
    house.correct(corrections.set_place(house.ids(paths), places.suggest(house.library, name)[0]))


@pytest.fixture
def fortnight(house):
    house.days = [house.shoot(f"day{day}-", f"2022-05-{day:02} 12:00", 3) for day in range(1, 15)]
    house.index()
    return house


def test_one_days_place_names_neither_the_trip_nor_its_far_days(fortnight):
    days = fortnight.days
    set_place(fortnight, days[4], "Dijon")
    assert trip_title(fortnight, days[0][0]) == "1-14 May 2022"
    assert fortnight.find("Dijon") == days[4]
    assert fortnight.find("France") == days[3] + days[4] + days[5]
    assert fortnight.event(days[5][0]).title.endswith(" in France")
    assert fortnight.event(days[6][0]).place is None
    fortnight.undo()
    assert [event.place for event in fortnight.events()] == [None] * 14


def test_places_at_both_ends_of_a_trip_vouch_for_their_country_in_between(fortnight):
    set_place(fortnight, fortnight.days[0], "Dijon")
    set_place(fortnight, fortnight.days[-1], "Marseille")
    assert trip_title(fortnight, fortnight.days[0][0]) == "France, 1-14 May 2022"
    assert len(fortnight.find("France")) == 42
    assert fortnight.find("Marseille") == fortnight.days[-1]


def test_a_day_without_gps_takes_what_the_days_around_it_share(house):
    live_in(house, LONDON)
    stops = [ZERMATT, None, ZERMATT, None, INTERLAKEN, None, MILAN]
    days = [house.shoot(f"day{n}-", f"2022-02-{n + 7:02} 12:00", 3, at) for n, at in enumerate(stops)]
    house.index()
    between = [house.event(day[0]).place for day in days[1::2]]
    assert [place and place.text for place in between] == ["Near Zermatt, Switzerland", "Switzerland", None]
    assert house.find("Switzerland") == [path for day in days[:5] for path in day]
    assert [house.photo(day[0]).place for day in days[1::2]] == [None] * 3


def test_a_borrowed_place_outlasts_new_photos_and_goes_with_its_evidence(house):
    live_in(house, LONDON)
    first = house.shoot("first", "2022-02-07 12:00", 3, ZERMATT)
    second = house.shoot("second", "2022-02-08 12:00", 3)
    house.index()
    second += house.shoot("more", "2022-02-08 12:30", 2)
    house.index()
    assert house.find("Switzerland") == first + second
    house.correct(corrections.set_place(house.ids(first), None))
    assert house.find("Switzerland") == []


@pytest.mark.parametrize(("photos", "place"), [(4, "Paris, France"), (10, "Near Paris, France"), (20, "France")])
def test_one_fix_names_a_short_outing_and_only_the_country_of_a_long_day(house, photos, place):
    fix = house.shoot("fix", "2022-05-01 06:00", 1, PARIS)
    house.shoot("ride", "2022-05-01 06:40", photos, minutes=40)
    house.index()
    assert house.event(fix[0]).size == photos + 1
    assert house.event(fix[0]).place.text.endswith(place)
    assert len(house.find("place:Paris")) == (photos + 1 if "Paris" in place else 1)


def test_a_long_day_out_is_not_at_home_for_one_photo_at_breakfast(house):
    live_in(house, LONDON)
    breakfast = house.shoot("breakfast", "2022-05-01 06:00", 1, LONDON)
    house.shoot("out", "2022-05-01 06:40", 20, minutes=40)
    house.index()
    assert house.event(breakfast[0]).title == "Sunday"


def test_a_trip_abroad_is_named_after_its_country_and_not_an_administrative_region(house):
    live_in(house, LONDON)
    orleans, tours, chartres = (47.90, 1.90), (47.39, 0.69), (48.45, 1.49)
    days = [house.shoot(f"d{n}-", f"2022-05-0{n + 1} 12:00", 3, at) for n, at in enumerate([orleans, tours, chartres])]
    house.index()
    assert trip_title(house, days[0][0]) == "France, 1-3 May 2022"


def test_a_trip_in_the_home_country_is_named_after_its_towns_or_a_region_that_people_know(house):
    live_in(house, PARIS)
    stops = {"04": [(47.90, 1.90), (47.39, 0.69)], "06": [(48.65, -2.02), (47.66, -2.76)]}
    for month, positions in stops.items():
        for n, at in enumerate(positions):
            house.shoot(f"{month}-{n}-", f"2022-{month}-0{n + 1} 12:00", 3, at)
    house.index()
    assert trip_title(house, house.folder / "04-0-0.jpg") == "Orléans and Tours, 1-2 April 2022"
    assert trip_title(house, house.folder / "06-0-0.jpg") == "Brittany, 1-2 June 2022"


def test_a_folders_name_becomes_a_title_with_capitals_for_its_places(house):
    bath = house.shoot("2022-05-01_rainy-bath_2/a", "2022-05-01 12:00", 3, (51.38, -2.36))
    at_home = house.shoot("first-bath/a", "2022-06-01 12:00", 3, LONDON)
    no_gps = house.shoot("03 summer in lisbon/a", "2022-07-01 12:00", 3)
    house.index()
    titles = [house.event(paths[0]).title for paths in (bath, at_home, no_gps)]
    assert titles == ["Rainy Bath", "First bath", "Summer in Lisbon"]
