"""Names, plurals and other languages, with the real model."""

import pytest

from photoorg.library import corrections
from photoorg.models.table import TEXT_TOWER
from photoorg.search.pictures.meaning import Meaning, meaning_of
from tests.conftest import Household


@pytest.fixture(scope="module")
def house(tmp_path_factory, model, towns):
    house = Household(tmp_path_factory.mktemp("meaning"), stand_ins={})
    house.seas = house.shoot("a", "2022-08-06 11:00", 3, kind="sea")
    house.boards = house.shoot("b", "2021-12-25 11:00", 3, kind="checks")
    house.tagged = house.shoot("c", "2019-05-04 11:00", 1, kind="circle")
    house.index("labels")
    for keyword in ("Schachbrett", "échiquierx", "Oskar"):
        house.correct(corrections.set_keyword(house.library.catalog, house.ids(house.tagged), keyword, True))
    yield house
    house.library.close()


def test_things_are_told_from_names_and_gibberish(model):
    encode = model.load(TEXT_TOWER)
    assert all(meaning_of(encode(word)) >= Meaning.THING for word in ("Kirche", "vache", "puente", "собака", "自転車"))
    assert all(meaning_of(encode(word)) < Meaning.THING for word in ("Oskar", "Priya", "Giulia", "qwzx", "Swindon"))


def test_a_keyword_adds_to_the_pictures_of_a_thing_and_a_like_one_changes_nothing(house):
    assert house.find("Schachbrett") == house.tagged + house.boards
    assert house.find("échiquier") == house.boards


@pytest.mark.parametrize("word", ["Kreis", "cercle", "tablero"])
def test_even_a_keyword_of_no_clear_meaning_hides_no_picture(house, word):
    before = house.find(word)
    house.correct(corrections.set_keyword(house.library.catalog, house.ids(house.seas[:1]), word, True))
    assert set(house.find(word)) == {*before, house.seas[0]}
    house.undo()


def test_each_part_of_a_description_has_to_be_there(house):
    assert house.find("chessboard with a giraffe") == []


def test_bytes_that_are_no_text_find_nothing(house):
    assert house.find("qwz\udce9") == []


@pytest.mark.parametrize(
    "query", ["tablero de ajedrez", "шахматная доска", "ein Muster aus schwarzen und weißen Feldern"]
)
def test_other_languages_find_the_picture(house, query):
    assert house.find(query) == house.boards


def test_a_persons_name_finds_no_pictures(house):
    assert house.find("Oskar") == house.tagged
    assert house.find("Oskar chessboard") == house.find("Emma chessboard") == []


def test_a_plural_finds_what_its_singular_does(house):
    assert house.find("chessboards") == house.find("chessboard") == house.boards


def test_leaving_photos_out_never_brings_others_in(house):
    for query in ("ocean", "pattern", "red"):
        assert set(house.find(f"{query} -2022 -2021")) <= set(house.find(query))
