import pytest

from photoorg.clock import DAY, HOUR
from photoorg.events.trip_names import Names, Stop, trip_title


def at(town, country, region="", continent="Europe"):
    return Names("", town, "", region, country, continent, town)


HOME = at("Kassel", "Germany", continent=None)
BERLIN, POTSDAM = at("Berlin", "Germany"), at("Potsdam", "Germany")
PISA, SIENA, ROME = at("Pisa", "Italy", "Tuscany"), at("Siena", "Italy", "Tuscany"), at("Rome", "Italy")
BERN = at("Bern", "Switzerland")
NOWHERE = Names()


def name(stops):
    title = trip_title(stops, HOME, 12 * HOUR, DAY + 12 * HOUR)
    return title.removesuffix("1-2 January 1970").removesuffix(", ")


def days(*places):
    return [Stop(day, 6, names=names) for day, names in enumerate(places)]


@pytest.mark.parametrize(
    ("stops", "expected"),
    [
        (days(ROME, ROME, NOWHERE), "Rome"),
        (days(PISA, SIENA), "Tuscany"),
        (days(PISA, SIENA, ROME), "Italy"),
        (days(BERN, BERN, PISA, ROME, ROME), "Switzerland and Italy"),
        (days(BERLIN, POTSDAM), "Berlin and Potsdam"),
        (days(BERLIN, BERLIN, PISA, ROME, ROME), "Italy"),
        (days(HOME, HOME, BERLIN), "Berlin"),
        (days(*(at(f"Capital {n}", f"Country {n}") for n in range(8))), "Europe"),
        (days(*(at(f"Town {n}", "Germany") for n in range(8))), ""),
        (days(ROME._replace(own="The cabin"), ROME._replace(own="The cabin")), "The cabin"),
    ],
)
def test_a_trip_is_named_after_where_most_of_it_was_spent_and_never_after_home(stops, expected):
    assert name(stops) == expected


def test_a_photo_on_the_way_back_does_not_name_a_trip():
    way_back = Stop(3, 1, names=BERN)
    assert name([*days(ROME, ROME, ROME), way_back]) == "Rome"
    assert name([*days(NOWHERE, NOWHERE, NOWHERE), way_back]) == ""


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["cycling", "cycling", "dining", "cycling", ""], "Bicycle tour"),
        (["beach-fun", "swimming", "dining"], "Beach holiday"),
        (["skiing", "", ""], ""),
        (["pets", "pets"], ""),
    ],
)
def test_with_no_known_place_a_trip_is_named_by_what_most_of_it_was_or_by_its_dates(labels, expected):
    assert name([Stop(day, 6, label) for day, label in enumerate(labels)]) == expected
