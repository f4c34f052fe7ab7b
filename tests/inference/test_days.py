"""Labels, titles and trips through the indexer, with embeddings that are made from the prompts of what they show."""

import pytest

from photoorg.library import corrections
from photoorg.library.queries import browse, review
from photoorg.models.table import IMAGE_TOWER
from tests import samples
from tests.stand_in import STAND_INS, SeesWhatIsWritten


@pytest.fixture
def day(house):
    """Shoots a day with a photo of each of these things, which are labels, scenes, subjects or sights."""
    house.stand_ins = STAND_INS | {IMAGE_TOWER: SeesWhatIsWritten()}
    house.reopen()

    def shoot(date, *things, at=None):
        for number, thing in enumerate(things):
            picture = SeesWhatIsWritten.picture(thing, seed=f"{date} {number}")
            path = samples.photo(
                house.folder / f"{date} {number}.jpg", f"{date.replace('-', ':')} 12:{number:02}:00", at, picture
            )
        return path

    return shoot


def test_a_day_of_a_bicycle_tour_needs_no_bicycle_and_says_why(house, day):
    on_tour, alone = (day(date, *["open-country"] * 5, "walk") for date in ("2020-06-05", "2021-06-05"))
    for number in range(1, 5):
        day(f"2020-06-0{number}", *["cycling"] * 6)
    house.index("labels")
    assert [house.event(path).label.id for path in (on_tour, alone)] == ["cycling", "walk"]
    event = house.event(on_tour)
    assert "other days of its trip" in review.explain_event(house.library.catalog, house.library.annotator, event.id)
    assert house.library.catalog.trips[event.trip].title == "Bicycle tour, 1-5 June 2020"
    house.correct(corrections.dissolve_trips(house.library.catalog, [event.trip]))
    assert house.event(on_tour).label.id == "walk"


def test_days_in_the_workshop_stop_being_a_trip_once_they_are_seen(house, day):
    paths = [day(f"2020-06-0{number}", *["making"] * 5) for number in range(1, 4)]
    house.index()
    assert house.event(paths[0]).trip
    house.index("labels")
    assert [event.trip for event in browse.events(house.library.catalog)] == [0, 0, 0]


def test_a_title_names_the_subject_and_waterfalls_are_near_a_town(house, day):
    falls = day("2020-06-01", *["waterfalls"] * 4, at=samples.NEWQUAY)
    house.index("labels")
    assert house.event(falls).title == "Waterfalls near Newquay"


def test_a_guessed_place_is_in_the_titles_of_its_event_and_its_trip(house, day):
    first, _ = (day(f"2020-06-0{number}", *["hiking"] * 3, *["Angkor Wat"] * 3) for number in (1, 3))
    house.index("labels")
    sight = house.event(first).looks_like
    assert (house.event(first).title, sight.country) == (f"Hike {sight.phrase}", "Cambodia")
    assert house.library.catalog.trips[house.event(first).trip].title.startswith(("Cambodia", "Siem Reap"))


def test_what_a_lesson_changed_can_be_found(house, day):
    taught, like_it = (day(f"202{number}-06-01", *["woodwork"] * 4) for number in (0, 1))
    for month in range(1, 10):
        day(f"2019-0{month}-01", "cycling", "forest", "waterfalls", "temples")
    house.index("labels")
    assert house.find("is:relabelled") == []
    house.correct(corrections.set_event_label(house.library.catalog, [house.event(taught).id], "Boat building"))
    assert house.event(like_it).label.id == "Boat building"
    assert house.find("is:relabelled") == sorted(house.folder.glob("2021*"))
