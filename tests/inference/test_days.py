"""Labels, titles and trips through the indexer, with embeddings that are made from the prompts of what they show."""

from datetime import timedelta

import pytest

from photoorg.catalog import fields
from photoorg.library import corrections
from photoorg.library.corrections.events import about_events
from photoorg.library.queries import browse, review
from photoorg.library.queries.guesses import place_questions
from photoorg.library.queries.searching import Searcher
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
    assert house.find("is:relabelled") == house.find("is:relabeled") == sorted(house.folder.glob("2021*"))


def trip_titles(house):
    trips = dict.fromkeys(event.trip for event in house.events() if event.trip)
    return [house.library.catalog.trips[trip].title for trip in trips]


def test_a_trip_that_the_user_named_stays_one_whatever_its_pictures_show(house, day):
    paths = [day(f"2020-06-0{number}", *["making"] * 5) for number in range(1, 4)]
    house.index()
    house.correct(corrections.set_trip_title(house.library.catalog, house.event(paths[0]).trip, "Pottery course"))
    house.index("labels")
    assert trip_titles(house) == ["Pottery course"]


def test_named_trips_stay_apart_when_new_photos_would_join_them(house):
    first = [house.shoot(f"a{day}-", f"2020-06-{day:02} 12:00", 4) for day in (1, 2, 3, 4, 5)]
    second = [house.shoot(f"b{day}-", f"2020-06-{day:02} 12:00", 4) for day in (12, 13, 14)]
    house.index()
    for days, title in ((first, "With Anna"), (second, "Stag do")):
        house.correct(corrections.set_trip_title(house.library.catalog, house.event(days[0][0]).trip, title))
    for day in (15, 16, 17):
        house.shoot(f"b{day}-", f"2020-06-{day} 12:00", 4)
    house.index()
    assert trip_titles(house) == ["With Anna", "Stag do"]


def test_a_label_of_the_users_own_leaves_a_trip_one(house, day):
    paths = [day(f"2020-06-0{number}", *["hiking"] * 5) for number in range(1, 4)]
    house.index("labels")
    events = [house.event(path).id for path in paths]
    house.correct(corrections.set_event_label(house.library.catalog, events, "Scout camp"))
    assert len(trip_titles(house)) == 1
    assert all(house.event(path).trip for path in paths)


def test_a_label_that_the_user_made_up_before_we_had_it_is_ours(house, day):
    path = day("2020-06-01", *["temples"] * 4)
    house.index("labels")
    as_stored_by_1_0 = about_events(house.library.catalog, [house.event(path).id], fields.LABEL, "Walk")
    house.correct(corrections.Correction("Set label", as_stored_by_1_0))
    assert house.event(path).label.id == "walk"


def test_fixes_on_both_sides_rule_a_guess_out_even_if_they_come_later(house, day):
    poster = day("2020-06-05", *["Angkor Wat"] * 4)
    house.index("labels")
    assert house.event(poster).looks_like
    for number in (1, 2, 3, 4, 6, 7, 8, 9):
        day(f"2020-06-0{number}", *["hiking"] * 3, at=samples.ZERMATT)
    house.index("labels")
    assert not house.event(poster).looks_like
    assert house.find("place:cambodia") == []
    assert len(trip_titles(house)) == 1


def test_days_that_were_deleted_no_longer_inform_the_others(house, day):
    walks = [day(f"2020-06-0{number}", *["open-country"] * 5, "walk", at=samples.ZERMATT) for number in (5, 6)]
    for month in range(1, 10):
        day(f"2020-{month:02}-25", "making", at=samples.LONDON)
    for number in range(1, 5):
        day(f"2020-06-0{number}", *["cycling"] * 6, at=samples.ZERMATT)
    house.index("labels")
    assert [house.event(path).label.id for path in walks] == ["cycling", "cycling"]
    for path in house.folder.glob("2020-06-0[1-4]*"):
        path.unlink()
    house.index("labels")
    assert [house.event(path).label.id for path in walks] == ["walk", "walk"]


def test_a_trip_moves_with_its_dates_though_one_of_its_photos_is_hidden(house):
    paths = [path for day in (1, 5, 9) for path in house.shoot(f"{day}-", f"2020-06-0{day} 12:00", 2)]
    house.index()
    catalog = house.library.catalog
    house.correct(corrections.make_trip(catalog, [event.id for event in house.events()]))
    hidden = paths.pop()
    house.correct(corrections.toggle_hidden(catalog, house.ids([hidden])))
    house.correct(corrections.shift_time(catalog, house.ids(paths), timedelta(), years=1))
    assert len({house.event(path).trip for path in paths} - {0}) == 1
    assert all(house.event(path).trip for path in paths)


def test_confirming_a_guess_places_no_screenshot(house, day):
    taken = day("2020-06-05", *["Angkor Wat"] * 4)
    screenshot = house.folder / "Screenshot_20200605-120130.png"
    samples.noise(3).save(screenshot)
    house.index("labels")
    assert house.event(screenshot).id == house.event(taken).id
    [question] = place_questions(house.library.catalog, house.library.annotator, count=5, photos=4)
    house.correct(corrections.answer_on_place(house.library.catalog, question, is_right=True))
    assert house.photo(taken).lat is not None
    assert house.photo(screenshot).lat is None


def test_what_a_day_was_of_is_suggested(house, day):
    day("2020-06-01", *["temples"] * 4)
    house.index("labels")
    assert "temples" in Searcher(house.library).complete("tem")


def test_a_word_of_a_title_or_a_label_does_not_find_the_whole_day(house, day):
    day("2020-06-01", *["waterfalls"] * 4, at=samples.NEWQUAY)
    day("2021-06-01", *["cycling"] * 4)
    house.index("labels")
    searcher = Searcher(house.library)

    def reasons(query):
        ids, _, results = searcher.ranked(query)
        return {reason for id in ids for reason in results.why(id) if "title" in reason or "labels" in reason}

    assert (reasons("bike"), reasons("near")) == (set(), set())
    assert len(house.find("Waterfalls near Newquay")) == len(house.find("bike ride 2021")) == 4
