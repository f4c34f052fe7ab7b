import random
from datetime import datetime, timedelta

import pytest

from photoorg.clock import iso_text, to_datetime
from photoorg.errors import PhotoorgError
from photoorg.library import corrections, places
from photoorg.library.queries import browse
from photoorg.library.queries.arranging import arrange
from photoorg.library.queries.searching import Searcher
from photoorg.library.queries.timeline import Arrangement, Grouping, Section
from tests import samples
from tests.conftest import Household
from tests.places.test_tracks import gpx
from tests.samples import LONDON, PARIS, TOKYO, ZERMATT, photo


def sizes(house):
    return [event.size for event in house.events()]


def timeline(house, **arrangement):
    return arrange(house.library.catalog, Searcher(house.library), Arrangement(**arrangement))


@pytest.fixture
def year(house):
    for month in range(1, 9):
        house.shoot(f"home{month}-", f"2022-{month:02}-20 18:00", 1, LONDON)
    house.trip = house.shoot("ski", "2022-02-07 10:00", 5, ZERMATT) + house.shoot("gap", "2022-02-08 10:00", 5)
    house.trip += house.shoot("lake", "2022-02-10 13:00", 5, (46.68, 7.86))
    house.party = house.shoot("party", "2022-06-04 15:00", 6, LONDON)
    house.shoot("Anna's 40th/a", "2022-07-02 15:00", 4, LONDON)
    photo(house.folder / "scan.jpg", camera=None)
    house.index()
    return house


def test_a_year_has_titles_a_trip_and_a_home(year):
    titles = [event.title for event in year.events() if event.size > 1]
    assert titles == [
        "Morning in Zermatt",
        "Morning in Switzerland",
        "Afternoon in Interlaken",
        "Afternoon at home",
        "Anna's 40th",
    ]
    (trip,) = browse.trips(year.library.catalog, {event.trip for event in year.events()}).values()
    assert trip.title == "Switzerland, 7-10 February 2022"
    assert year.find("Switzerland") == year.find(f"trip:{trip.id}") == year.trip


def test_stray_photos_fold_and_undated_ones_come_last(year):
    shown = timeline(year)
    assert (len(shown.kinds), shown.kinds[4], shown.kinds[-1]) == (10, Section.EVERYDAY, Section.UNDATED)
    assert shown.kinds[0] == Section.EVENT and shown.sizes[0] == 1  # a lone stray keeps its title
    assert timeline(year, newest_first=True).kinds[-1] == Section.UNDATED
    assert timeline(year, grouping=Grouping.COVERS).photos_per_tile.tolist() == [5, 5, 5, 6, 4]


def test_the_users_own_place_names_photos_and_titles_until_undone(year):
    year.correct(corrections.add_own_place("The cabin", *ZERMATT, 0.3))
    assert (year.event(year.trip[0]).title, year.find("cabin")) == ("Morning at the cabin", year.trip[:5])
    year.undo()
    assert year.event(year.trip[0]).title == "Morning in Zermatt"


def test_a_place_is_set_by_its_name_or_removed(year):
    year.correct(corrections.set_place(year.ids(year.party), places.suggest(year.library, "Wien")[0]))
    assert (year.event(year.party[0]).title, year.photo(year.party[0]).location_source) == (
        "Afternoon in Vienna",
        "user",
    )
    year.correct(corrections.set_place(year.ids(year.party[:1]), None))
    assert year.photo(year.party[0]).lat is None


def test_an_event_keeps_its_id_as_it_grows_and_others_are_not_touched(year):
    id, other = year.event(year.party[0]).id, year.ids(year.trip)[0]
    last_changed = year.library.catalog.db.value("SELECT rev FROM photos WHERE id = ?", other)
    year.shoot("earlier", "2022-06-04 13:00", 20, LONDON)
    year.index()
    assert (year.event(year.party[0]).id, year.event(year.party[0]).size) == (id, 26)
    assert year.library.catalog.db.value("SELECT rev FROM photos WHERE id = ?", other) == last_changed


def test_two_titled_events_stay_two_when_new_photos_bridge_them(house):
    runs = house.shoot("a", "2022-05-01 09:00", 6), house.shoot("b", "2022-05-01 16:00", 6)
    house.index()
    for run, title in zip(runs, ("First", "Second"), strict=True):
        house.correct(corrections.set_event_title(house.library.catalog, [house.photo(run[0]).event], title))
    house.shoot("between", "2022-05-01 10:00", 12, minutes=30)
    house.index()
    assert [(event.title, event.size) for event in house.events()] == [("First", 12), ("Second", 12)]


def test_merge_split_and_move_hold_through_regrouping_and_undo(house):
    first, second = house.shoot("a", "2022-05-01 09:00", 6), house.shoot("b", "2022-06-01 09:00", 4)
    house.index()
    library, history = house.library, [sizes(house)]
    house.correct(corrections.split_event(library.catalog, house.ids(first)[4]))
    history.append(sizes(house))
    house.correct(corrections.move_photos(library.catalog, house.ids(first[:1]), house.photo(second[0]).event))
    history.append(sizes(house))
    house.correct(corrections.merge_events(library.catalog, browse.events_of(library.catalog, house.ids(first[3:5]))))
    assert [*history, sizes(house)] == [[6, 4], [4, 2, 4], [5, 3, 2], [5, 5]]
    (extra,) = house.shoot("c", "2022-06-01 09:01")
    house.index()
    assert sizes(house) == [6, 5]
    extra.unlink()
    house.index()
    for expected in history[::-1]:
        house.undo()
        assert sizes(house) == expected


def test_indexing_in_any_order_gives_the_same_events(house, tmp_path):
    chance, moment, rows = random.Random(4), datetime(2022, 1, 1), []
    for n in range(150):
        moment += timedelta(minutes=chance.choice([2, 2, 2, 9, 9, 70, 200, 500]))
        rows.append((f"{n}.jpg", moment, chance.choice([None, LONDON, LONDON])))
    other = Household(tmp_path)
    for name, taken, at in rows:
        photo(other.folder / name, taken, at)
    other.index()
    chance.shuffle(rows)
    for part in range(3):
        for name, taken, at in rows[part::3]:
            photo(house.folder / name, taken, at)
        house.index()
    assert [(e.start, e.end, e.size, e.title) for e in house.events()] == [
        (e.start, e.end, e.size, e.title) for e in other.events()
    ]
    other.library.close()


def test_a_clip_in_utc_lands_beside_the_stills_even_if_they_come_later(house):
    clip = samples.clip(house.folder / "clip.mp4", creation_time="2022-05-01T03:10:00Z")
    house.index()
    stills = house.shoot("a", "2022-05-01 12:00", 4, TOKYO)
    house.index()
    found = house.photo(clip)
    assert (found.taken, found.event, found.location_source) == (
        datetime(2022, 5, 1, 12, 10),
        house.photo(stills[0]).event,
        "estimated",
    )


def test_a_flight_west_keeps_its_order(house):
    paths = house.shoot("tokyo", "2022-05-01 21:00", 1, TOKYO) + house.shoot(
        "honolulu", "2022-05-01 10:00", 1, (21.3, -157.86)
    )
    house.index()
    assert house.find("2022") == paths
    assert [house.photo(path).utc_offset // 3600 for path in paths] == [9, -10]


def test_a_cameras_clock_is_shifted_in_one_step(house):
    right, wrong = (
        house.shoot("phone", "2022-05-01 12:00", 5, PARIS),
        house.shoot("cam", "2021-05-01 12:01", 5, camera="Old"),
    )
    house.index()
    ids = browse.photos_of_camera(house.library.catalog, house.ids(wrong)[0])
    house.correct(corrections.shift_time(house.library.catalog, ids, timedelta(days=365)))
    assert (sizes(house), house.photo(wrong[0]).place) == ([10], house.photo(right[0]).place)
    house.undo()
    assert sizes(house) == [5, 5]


def test_a_scan_can_be_given_just_a_year(house):
    scan = photo(house.folder / "scan.jpg", camera=None)
    house.index()
    assert house.find(str(datetime.now().year)) == []  # a file's time is no date
    house.correct(corrections.set_date(house.library.catalog, house.ids([scan]), "1987"))
    assert (house.event(scan).dates, house.find("1980s"), house.find("January 1987")) == ("1987", [scan], [])
    with pytest.raises(PhotoorgError, match="not one past date"):
        corrections.set_date(house.library.catalog, house.ids([scan]), "01/02/1987")


def test_a_screenshot_gets_no_position_and_is_no_cover(house):
    house.shoot("a", "2022-05-01 12:00", 2, PARIS)
    shot = photo(house.folder / "Screenshot_20220501-120300.jpg", camera=None)
    house.index()
    assert (house.photo(shot).lat, house.scenes(shot), shot in house.find("place:Paris")) == (
        None,
        ["screenshot"],
        False,
    )
    assert house.event(shot).cover != house.photo(shot).id


def test_a_track_geotags_what_it_covers_by_local_time(house, tmp_path):
    covered, later = house.shoot("a", "2022-07-01 12:05", 2, minutes=600)
    house.index()
    (tmp_path / "a.gpx").write_text(gpx(("2022-07-01T10:00:00Z", 48.85, 2.29), ("2022-07-01T10:10:00Z", 48.87, 2.29)))
    house.correct(corrections.geotag(house.library.catalog, places.read_gpx(tmp_path / "a.gpx"), "a.gpx"))
    assert (round(house.photo(covered).lat, 3), house.photo(covered).location_source, house.photo(later).lat) == (
        48.86,
        "track",
        None,
    )


@pytest.mark.parametrize(
    ("typed", "known"),
    [
        ("1967", "1967"),
        ("June 1967", "1967-06"),
        ("20 June 1967", "1967-06-20"),
        ("20.6.1967 14:30", "1967-06-20 14:30:00"),
        ("1967-06-20T14:30:05", "1967-06-20 14:30:05"),
        *((text, None) for text in ("01/02/1967", "1960s", "summer 1967", "June", "1967 14:30", "2099", "")),
    ],
)
def test_a_date_is_typed_as_people_write_it_but_must_be_one_date(typed, known):
    stamp = corrections.typed_date(typed)
    assert (stamp and iso_text(to_datetime(stamp.clock), stamp.precision)) == known


def test_an_event_takes_its_folders_name_once_the_other_photos_have_left(house):
    (path, *_) = house.shoot("Anna birthday/a", "2022-01-06 11:00", 3)
    others = house.shoot("Anna birthday/b", "2022-08-06 11:00", 9)
    house.index()
    for other in others:
        other.rename(house.folder / other.name)
    house.index()
    assert house.event(path).title == "Anna birthday"


def test_years_with_few_strays_share_a_section(house):
    for year in (1998, 2001, 2005):
        house.shoot(str(year), f"{year}-05-01 12:00")
    house.index()
    assert timeline(house).kinds.tolist() == [Section.EVERYDAY]


def test_a_trip_keeps_its_id_when_it_gains_a_first_day_and_when_it_loses_it(year):
    trip = year.event(year.trip[0]).trip
    earlier = year.shoot("earlier", "2022-02-06 10:00", 5, ZERMATT)
    year.index()
    assert year.find(f"trip:{trip}") == earlier + year.trip
    for path in earlier + year.trip[:5]:
        path.unlink()
    year.shoot("later", "2022-02-11 10:00", 5, ZERMATT)
    year.index()
    assert year.event(year.trip[-1]).trip == trip


def test_the_place_of_a_roughly_dated_event_does_not_depend_on_the_order_of_indexing(house, tmp_path):
    other = Household(tmp_path)
    spots = [("a", PARIS), ("b", TOKYO)]
    for household, order in (house, spots), (other, spots[::-1]):
        for name, at in order:
            photo(household.folder / "1987" / f"{name}.jpg", None, at)
            household.index()
    assert house.events()[0].place == other.events()[0].place
    other.library.close()


@pytest.mark.parametrize(("typed", "is_found"), [("été", True), ("[1]^?", True), ("*", False), ("é?", False)])
def test_an_event_to_move_to_is_found_by_its_title_in_any_case(house, typed, is_found):
    (one,) = house.shoot("a", "2020-07-01 12:00")
    (other,) = house.shoot("b", "2020-08-01 12:00")
    house.index()
    house.correct(corrections.set_event_title(house.library.catalog, [house.photo(other).event], "Été [1]^?"))
    assert bool(browse.other_events(house.library.catalog, house.photo(one), typed)) == is_found
