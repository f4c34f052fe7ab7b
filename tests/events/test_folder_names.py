import pytest

from photoorg.events.folder_names import folder_words


@pytest.mark.parametrize(
    "name",
    [
        *("DCIM", "100CANON", "Camera Roll", "Photos from 2023", "2019", "June 2019", "New folder (2)"),
        *("WhatsApp Images", "2020_10", "IMG_20190607_143000", "item001", "low-res", "7 June 2019"),
    ],
)
def test_a_name_that_only_files_photos_is_no_title(name):
    assert folder_words(name) is None


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("2019-06-07 Rome", "Rome"),
        ("2019-06-07 - 2019-06-09 Rome", "Rome"),
        ("20190607-09_Rome", "Rome"),
        ("2019-06-07 14.30.05 Rome", "Rome"),
        ("2019 Rome", "Rome"),
        ("Rome (7.6.2019)", "Rome"),
        ("Rome, 7 June 2019", "Rome"),
        ("Rome, June 7, 2019", "Rome"),
        ("Rome-20190607T143005Z-001", "Rome"),
        ("1559917800_Rome", "Rome"),
        ("Rome (2)", "Rome"),
        ("Rome - Copy", "Rome"),
        ("Rome 03", "Rome"),
        ("12. Rome", "Rome"),
        ("12 - Rome", "Rome"),
        ("50 Cent concert", "50 Cent concert"),
        ("3 Zinnen", "3 Zinnen"),
        ("10000 steps", "10000 steps"),
        ("COVID-19", "COVID 19"),
        ("MacDonald", "MacDonald"),
        ("2019_06_ski_trip", "ski trip"),
        ("2019-06-07-annas-40th", "annas 40th"),
        ("2019-06-07 10 years married", "10 years married"),
        ("05_14_pizza_night", "pizza night"),
        ("12-evening-walk", "evening walk"),
        ("evening-walk_2", "evening walk"),
        ("eveningWalk_F617", "evening walk"),
        ("Evening-Walk-2018", "Evening Walk 2018"),
        ("walk-february2012", "walk February 2012"),
        ("route-66", "route 66"),
        ("rome_day_2", "rome day 2"),
    ],
)
def test_dates_counters_and_ids_are_left_out(name, words):
    assert folder_words(name) == words


@pytest.mark.parametrize(
    "name",
    [
        *("Anna's 40th", "Route 66", "Tokyo 2020", "3 Peaks", "10 Downing Street", "4 July parade", "Anna turns 5"),
        *("50. Geburtstag", "Winter 2018-19", "Baden-Baden", "McDonald", "5k run", "京都"),
    ],
)
def test_numbers_that_mean_something_are_kept(name):
    assert folder_words(name) == name
