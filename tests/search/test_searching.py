import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.library import corrections, places
from photoorg.library.queries.searching import Searcher, without
from tests import samples
from tests.conftest import Household


@pytest.fixture(scope="module")
def house(tmp_path_factory, model, towns):
    house = Household(root := tmp_path_factory.mktemp("search"), stand_ins={})
    rows = [
        samples.geonames_row("Fistral Beach", *samples.NEWQUAY, "BCH"),
        samples.geonames_row("Huer Castle", 50.419, -5.08, "CSTL"),
    ]
    (root / "GB.txt").write_text("".join(rows))
    places.add(house.home, [str(root / "GB.txt")])
    house.groups = {
        "sea": house.shoot("a", "2022-08-06 11:00", 3, samples.NEWQUAY, kind="sea"),
        "vienna": house.shoot("b", "2021-12-25 11:00", 3, (48.2, 16.37), kind="checks", camera="Acme Zoom"),
        "unplaced": house.shoot("c", "2021-12-25 13:00", 1, kind="checks"),
        "red": house.shoot("Anna's 40th/d", "2019-05-04 11:00", 2, samples.ZERMATT, kind="circle"),
        "circle": house.shoot("e", "2018-05-04 11:00", 2, (45.6, 5.9), kind="checks"),
        "page": house.shoot("f", "2017-01-04 11:00", 1, kind="page"),
    }
    house.index("labels")
    house.correct(corrections.set_keyword(house.library.catalog, house.ids(house.groups["page"]), "Zoë", True))
    house.correct(
        corrections.set_caption(house.ids(house.groups["page"]), "Two parties and a very long list of groceries")
    )
    house.correct(corrections.set_favourite(house.ids(house.groups["red"]), True))
    house.correct(corrections.add_own_place("Circle", 45.6, 5.9, 1))
    yield house
    house.library.close()


@pytest.mark.parametrize(
    ("query", "groups"),
    [
        ("zoe", "page"),
        ("party", "page"),
        ("Zermatt", "red"),
        ("zerm", "red"),
        ("Zermat", "red"),
        ("Zermtat", "red"),
        ("Wien", "vienna unplaced"),  # by another name, and by its event's place
        ("Schweiz", "red"),
        ("Fistral Beach", "sea"),
        ("Huer Castle", "sea"),  # nearby
        ("castle", ""),  # but being near one is not being at one
        ("annas 40th", "red"),
        ("seaside", "sea"),
        ("a red circle", "red"),
        ("a chessboard pattern", "circle vienna unplaced"),
        ("chessboard in Austria 2021", "vienna unplaced"),
        ("chessboard in Zermatt", ""),
        ("chessboard in Lisbon", ""),
        ("chessboard -Austria", "circle"),
        ("chessboard not in Austria", "circle"),
        ("not at Fistral Beach 2022", ""),
        ("not in United Kingdom 2021", "vienna unplaced"),
        ("Zermatt or 2017", "page red"),
        ("favourites", "red"),
        ("Zermatt holiday", "red"),
        ("circle", "circle red"),  # a place and a thing
        ("place:circle", "circle"),
        ("giraffe", ""),
        ("christmas 2021", "vienna unplaced"),
        ("2018-2019", "circle red"),
        ("May", "circle red"),
        ("camera:zoom", "vienna"),
        ("is:favourite", "red"),
        ("scene:documents", "page"),
        ('"long list"', "page"),
        ("within:45,5,47,8 -is:favourite", "circle"),
        ("*", ""),
    ],
)
def test_a_query_finds_what_it_means_in_time_order(house, query, groups):
    assert house.find(query) == [path for group in groups.split() for path in house.groups[group]]


def test_more_like_this(house):
    assert house.find(f"like:{house.ids(house.groups['sea'])[0]}") == house.groups["sea"]


def test_it_says_how_it_read_the_query_and_why_a_photo_matched(house):
    query = "red circles in Zermtat 2019"
    ids, _, results = Searcher(house.library).ranked(query)
    assert [(chip.kind, chip.text) for chip in results.chips if chip.kind != "place" or not chip.also_words][-2:] == [
        ("place", "Zermatt"),
        ("date", "2019"),
    ]
    assert without(query, results.chips[-2]) == "red circles 2019"
    assert "“Zermatt” is in its place" in results.why(int(ids[0]))


def test_completions_come_from_the_library(house):
    complete = Searcher(house.library).complete
    assert [complete("sea at fis"), complete("is:fav"), complete("place:new"), complete("qq")] == [
        ["sea at Fistral Beach"],
        ["is:favourite"],
        ["place:Newquay"],
        [],
    ]


def test_the_cosine_prefers_the_photo_that_is_about_nothing_else(tmp_path, towns):
    house = Household(tmp_path)
    busy, plain = house.shoot("a", "2020-01-01 10:00", 2)
    house.index()
    house.correct(corrections.set_caption(house.ids([busy]), "Oskar with his cousins, aunts and uncles"))
    house.correct(corrections.set_caption(house.ids([plain]), "Oskar"))
    ids, scores, _ = Searcher(house.library).ranked("oskar", best_first=True)
    assert ids.tolist() == house.ids([plain, busy])
    assert 1 >= scores[0] > scores[1] > 0
    house.library.close()


@pytest.fixture(scope="module")
def searcher(house):
    return Searcher(house.library)


PIECES = [
    '"',
    "*",
    "NEAR(",
    "'; DROP TABLE photos; --",
    "-",
    "|",
    "{own}:",
    "\0",
    "\udce9",
    "in",
    "2022",
    "to",
    "may",
    "Zermatt",
    "circle",
    "red",
]
PIECES += [f"{field}:" for field in ("place", "is", "like", "within", "trip", "rating", "event", "folder", "album")] + [
    "#",
    "9" * 30,
    "nan",
    "²",
    ",",
    "/",
    " ",
    " ",
]


@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=4)), max_size=7).map("".join))
def test_any_text_is_only_text(searcher, text):
    assert len(searcher.ranked(text)[0]) <= 12
    assert len(searcher.complete(text)) <= 8


def test_a_whole_name_is_not_completed_with_itself(house):
    assert Searcher(house.library).complete("United Kingdom") == []


def test_a_reason_that_both_sides_of_an_or_give_holds_for_the_photos_of_both(house):
    ids, _, results = Searcher(house.library).ranked("chessboard 2018 or chessboard 2021")
    assert len(ids) == 6
    assert all("the picture looks like “chessboard”" in results.why(id) for id in ids)
