import zipfile
from contextlib import closing

import pytest

from photoorg.errors import PhotoorgError
from photoorg.places import dumps
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.place import OwnPlace
from tests.samples import geonames_row

DUMP = "".join(
    [
        geonames_row("Hotel Splendid", 50.4, -5.0, "HTL"),
        geonames_row("Tin Museum", 50.4005, -5.0, "MUS", aliases=["Gwithti Sten"]),
        geonames_row("Long Water", 50.303, -5.0, "LK"),
        geonames_row("Heron Isle", 50.3005, -5.0, "ISL"),
        geonames_row("Château Gris", 50.35, -5.0, "BLDG"),
        geonames_row("Old Keep", 50.405, -5.0, "CSTL"),
    ]
)


@pytest.fixture
def named(towns, tmp_path):
    """A function that names a spot, with whatever has been added to tmp_path by then."""

    def name(lat, lon, own=()):
        with closing(Gazetteer(towns, tmp_path / "added")) as gazetteer:
            return gazetteer.name((lat, lon), own)

    return name


def add(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return dumps.add_file(tmp_path / name, tmp_path / "added")


@pytest.mark.parametrize(
    ("lat", "lon", "town", "country"),
    [
        (41.403, 2.174, "Barcelona", "ES"),  # not the district
        (48.185, 16.312, "Vienna", "AT"),
        (40.78, -73.966, "New York City", "US"),
        (34.01, -118.49, "Santa Monica", "US"),  # a town of its own beside a city
        (53.487, -2.29, "Salford", "GB"),
        (31.76, -106.485, "El Paso", "US"),  # each side of a border
        (31.74, -106.485, "Ciudad Juárez", "MX"),
        (43.09, -79.08, "Niagara Falls", "CA"),
    ],
)
def test_a_town_is_what_a_person_there_would_say(named, lat, lon, town, country):
    area = named(lat, lon).area
    assert (area.town, area.country_code) == (town, country)


def test_regions_need_no_download(named):
    assert named(43.77, 11.25).area.region == "Tuscany"


def test_far_from_anything(named):
    spots = [(-25.34, 131.03), (23, 12), (-89.9, 10), (-16.8, 179.99), (-16.8, -179.99)]
    assert [named(*spot).text for spot in spots] == ["Near Yulara, Australia", "Niger", "Antarctica", "Fiji", "Fiji"]
    assert named(30, -40) is None
    assert named(90, 0) is None


def test_landmarks_compete_by_kind_not_distance(named, tmp_path):
    add(tmp_path, "GB.txt", DUMP)
    add(tmp_path, "admin2Codes.txt", "GB.ENG.C6\tKernow\tKernow\t1\n")
    museum = named(50.4, -5.0)
    assert museum.name == "Tin Museum"
    assert museum.kind == "museum"
    assert museum.nearby == "Old Keep"
    assert museum.area.county == "Kernow"
    assert named(50.3, -5.0).name == "Long Water"
    assert named(50.35, -5.0).kind == "castle"


def test_the_users_own_place_wins(named, tmp_path):
    add(tmp_path, "GB.txt", DUMP)
    own = [OwnPlace("The county", 50.4, -5, 30), OwnPlace("Work", 50.4, -5, 0.1)]
    assert [named(50.4, -5, own).name, named(50.3, -5, own).name] == ["Work", "The county"]


@pytest.mark.parametrize(
    "table",
    [
        "RC\tUFI\tLAT\tLONG\tDSG\tCC1\tNT\tFULL_NAME_RO\n"
        "1\t-5\t50.4\t-5\tMUS\tUK\tV\tSten\n1\t-5\t50.4\t-5\tMUS\tUK\tN\tTin Museum\n",
        "\ufeffufi\tfull_name\tnt\tlat_dd\tlong_dd\tterm_dt_f\tdesig_cd\tcc_ft\r\n"
        "-5\tTin Museum\tN\t50.4\t-5\t\tMUS\tGBR\r\n"
        "-5\tSten\tV\t50.4\t-5\t\tMUS\tGBR\r\n7\tLost Palace\tN\t50.4\t-5\t1990-01-01\tPAL\tGBR\r\n",
    ],
    ids=["old", "current"],
)
def test_nga_files(named, tmp_path, table):
    add(tmp_path, "uk.txt", table)
    museum = named(50.4, -5)
    assert museum.name == "Tin Museum"
    assert museum.aliases == "Sten"
    assert museum.area.country_code == "GB"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("GB\tTR7\tNewquay\tEngland\n", "not a GeoNames dump"),
        (DUMP + "7\tHalf a row\n", "line 7 has 2 columns"),
        (DUMP.replace("50.303", "north"), "line 3 has 'north'"),
        (DUMP.encode("utf-16"), "save it as UTF-8"),
        ("x" * 200_000, "longer than"),
    ],
    ids=["postal codes", "cut short", "no number", "UTF-16", "endless line"],
)
def test_a_bad_file_is_refused_with_its_cause_and_the_good_one_stays(named, tmp_path, content, message):
    add(tmp_path, "GB.txt", DUMP)
    with pytest.raises(PhotoorgError, match=message):
        add(tmp_path, "GB.txt", content)
    assert named(50.4, -5).name == "Tin Museum"


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "GB.zip", "w") as archive:
        archive.writestr("GB.txt", DUMP)
    monkeypatch.setattr(dumps, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(PhotoorgError, match="unpacks to more"):
        dumps.add_file(tmp_path / "GB.zip", tmp_path / "added")


def test_places_are_found_by_any_of_their_names(towns, tmp_path):
    with closing(Gazetteer(towns, tmp_path)) as gazetteer:
        firsts = [gazetteer.suggest(text)[0].text for text in ("Wien", "cambridge, mass", "zerm")]
    assert firsts == ["Vienna, Austria", "Cambridge, Massachusetts, United States", "Zermatt, Valais, Switzerland"]


@pytest.mark.parametrize("name", ["Москва", "москва", "MOSKAU"])
def test_another_name_is_found_in_any_case_and_script(towns, tmp_path, name):
    with closing(Gazetteer(towns, tmp_path)) as gazetteer:
        assert gazetteer.suggest(name)[0].name == "Moscow"


def test_a_towns_own_name_comes_before_the_alias_of_a_somewhat_larger_one(towns, tmp_path):
    with closing(Gazetteer(towns, tmp_path)) as gazetteer:
        assert gazetteer.suggest("Oban")[0].text == "Oban, Scotland, United Kingdom"  # and not Aubagne
