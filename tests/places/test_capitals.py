from contextlib import closing

import pytest

from photoorg.places.capitals import Capitals
from photoorg.places.gazetteer import Gazetteer
from photoorg.search.lexicon import is_common


@pytest.fixture(scope="module")
def gazetteer(towns, tmp_path_factory):
    with closing(Gazetteer(towns, tmp_path_factory.mktemp("added"))) as gazetteer:
        yield gazetteer


@pytest.mark.parametrize(
    "text",
    [
        *("skiing in Switzerland 2020", "on the way to Bristol", "summer in New York", "cycling in Japan", "USA 2005"),
        *("sailing round the Isle of Wight", "xmas in Cape Town", "walks in Tuscany and Cornwall", "back in Zermatt"),
        *("weekend in Bath", "trip to Nice with mum", "holiday in Turkey", "train to Reading"),
        *("baby in bath", "a nice weekend", "kids reading", "christmas turkey", "new year on the blue mountain"),
        *("urlaub mit oma am meer", "vacances à la plage", "fiesta de cumpleaños", "trip to nice gardens"),
    ],
)
def test_places_get_their_capitals_and_everyday_words_do_not(gazetteer, text):
    assert Capitals(gazetteer, [], is_common).given_to(text.lower()) == text


def test_an_everyday_word_is_a_place_if_the_photos_were_taken_there(gazetteer):
    capitals = Capitals(gazetteer, [gazetteer.name((43.70, 7.27))], is_common)
    assert capitals.given_to("a nice day in nice") == "a nice day in Nice"


def test_what_was_typed_with_capitals_is_left_as_it_is(gazetteer):
    assert Capitals(gazetteer, [], is_common).given_to("ZURICH and Lodz") == "ZURICH and Lodz"
