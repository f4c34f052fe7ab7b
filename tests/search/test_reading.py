"""How names, scripts, places, typos and brackets are read. None of it needs the real model."""

import pytest

from photoorg.library import corrections
from photoorg.library.queries.facets import Group, facets
from photoorg.library.queries.guesses import place_questions
from photoorg.library.queries.searching import Searcher, without
from tests import samples

NEW_YORK = (40.7128, -74.006)
YORK = (53.9591, -1.0815)


def captioned(house, *captions):
    """A photo for each caption, on days of their own."""
    paths = [house.shoot(f"{year}-", f"{year}-01-01 10:00")[0] for year in range(2001, 2001 + len(captions))]
    house.index()
    for path, caption in zip(paths, captions, strict=True):
        house.correct(corrections.set_caption(house.ids([path]), caption))
    return paths


def results(house, query):
    return Searcher(house.library).search(query)[0]


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("Andrea", "Andrea's party", "Andreas"),
        ("Andreas", "Andreas", "Andrea"),
        ("バス", "赤いバスの旅", "ハスの花"),
        ("दिल", "मेरा दिल", "दाल चावल"),
        ("京都", "去年の京都旅行", "都と東の京"),
        ("ทะเล", "ไปเที่ยวทะเลกัน", "เลทะ"),
        ("서울", "서울에서 하루", "울산 서쪽"),
    ],
)
def test_a_word_finds_its_own_caption_and_not_a_like_one(house, query, wanted, other):
    path, _ = captioned(house, wanted, other)
    assert house.find(query) == [path]


def test_words_side_by_side_in_one_caption_are_still_found_apart_in_another(house):
    paths = captioned(house, "Oskar swimming", "Swimming with Oskar", "Oskar Lotte", "Lotte and Oskar")
    assert house.find("Oskar swimming") == paths[:2]
    assert house.find("Oskar Lotte") == paths[2:]


def test_a_places_name_is_matched_whole(house):
    new_york = house.shoot("a", "2019-05-01 10:00", 3, NEW_YORK)
    house.index()
    assert house.find("York") == []
    york = house.shoot("b", "2020-05-01 10:00", 3, YORK)
    house.index()
    assert (house.find("York"), house.find("new york")) == (york, new_york)


def test_a_place_finds_the_photos_that_show_it_unless_they_were_taken_elsewhere(traveller):
    in_paris = traveller.shoot("d", "2022-03-01 10:00", 2, samples.PARIS)
    tower_in_paris = traveller.shoot("e", "2022-03-01 11:00", 1, samples.PARIS, kind="checks")
    traveller.shoot("f", "2022-05-01 10:00", 1, samples.TOKYO, kind="checks")
    unplaced = traveller.shoot("g", "2022-07-01 10:00", 1, kind="checks")
    traveller.shoot("h", "2022-07-01 10:10", 3)
    traveller.index("labels")
    question = review_question(traveller, unplaced[0])
    traveller.correct(corrections.answer_on_place(traveller.library.catalog, question, is_right=False))
    assert traveller.find("Paris 2022") == traveller.find("France") == in_paris + tower_in_paris + unplaced


def review_question(house, path):
    questions = place_questions(house.library.catalog, house.library.annotator, count=9, photos=1)
    return next(question for question in questions if question.event == house.event(path).id)


def test_a_typo_is_mended_only_when_it_finds_nothing_and_can_be_asked_for_as_typed(house):
    oskar, _ = captioned(house, "Oskar on his bike", "Lotte")
    mended = results(house, "Oksar bike")
    assert (house.find("Oksar bike"), mended.query, mended.as_typed) == ([oskar], "Oskar bike", '"Oksar" bike')
    assert house.find(mended.as_typed) == []
    assert results(house, "Oskar bike").as_typed == ""


def test_a_well_known_place_is_never_respelled(house):
    captioned(house, "Macho Picchi")
    assert (house.find("Machu Picchu"), results(house, "Machu Picchu").as_typed) == ([], "")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("(Oskar or Lotte) bike", [0, 1]),
        ("Oskar or Lotte bike", [0, 1, 2]),
        ("bike not (Oskar or Lotte)", [3]),
        ("bike -(Oskar)", [1, 3]),
        ("(Oskar boat)or(Lotte (2002 or 2003))", [1, 2]),
        ("bike (Oskar or Lotte", [0, 1]),
        ("a bike or a boat from 2003 or a boat from 1990 but never mind", [0, 1, 2, 3]),
        ("all my photos of a bike in 2001-2004 without Oskar", [1, 3]),
        ("bike not Oskar Or boat", [1, 2, 3]),
        ("Oskar or", [0, 2]),
        ("Oskar (?)", [0, 2]),
        ("bike -Oksar", [1, 3]),
        ("Oskar und bike", [0]),
        ("(" * 400 + "boat", [2]),
    ],
)
def test_or_not_and_brackets_work_anywhere(house, query, found):
    paths = captioned(house, "Oskar bike", "Lotte bike", "Oskar boat", "Greta bike")
    assert house.find(query) == [paths[index] for index in found]


def test_removing_a_chip_leaves_no_stray_or_or_brackets(house):
    captioned(house, "Oskar", "Lotte")
    query = "(Oskar or Lotte) not (2019)"
    chips = results(house, query).chips
    assert [(chip.follows_or, chip.negated) for chip in chips] == [(False, False), (True, False), (False, True)]
    assert [without(query, chip) for chip in chips] == ["(Lotte) not (2019)", "(Oskar) not (2019)", "(Oskar or Lotte)"]


def test_event_finds_the_users_own_titles_and_not_their_captions(house):
    titled, _ = captioned(house, "", "Oskar's big day")
    house.correct(corrections.set_event_title(house.library.catalog, [house.event(titled).id], "Oskar's big day"))
    assert house.find('event:"Oskar\'s big day"') == house.find("event:big") == [titled]


def test_a_trip_is_asked_for_by_its_title_unless_another_has_the_same(house):
    days = [house.shoot(f"{year}-{day}-", f"{year}-06-0{day} 12:00", 4) for year in (2019, 2020) for day in (1, 2)]
    house.index()
    catalog = house.library.catalog
    first, second = (house.event(days[index][0]).trip for index in (0, 2))
    house.correct(corrections.set_trip_title(catalog, first, 'The "big" tour'))
    query = facets(catalog)[Group.TRIPS][1].shown_query
    assert query == 'trip:"The ""big"" tour"'
    assert house.find(query) == house.find("trip:big") == house.find(f"trip:{first}") == days[0] + days[1]
    assert Searcher(house.library).complete("trip:bi") == [query]
    house.correct(corrections.set_trip_title(catalog, second, 'The "big" tour'))
    assert [facet.shown_query for facet in facets(catalog)[Group.TRIPS]] == ["", ""]
    assert house.find("trip:?") == []


def test_an_empty_search_offers_itself_less_a_part_and_the_closest_pictures(house, model):
    house.shoot("a", "2019-05-01 10:00", 2, kind="sea")
    others = house.shoot("b", "2020-05-01 10:00", 26, kind="circle")
    house.index("labels")
    searcher = Searcher(house.library)
    assert searcher.offers(results(house, "ocean 2020")) == [
        ("ocean", 2, "2020"),
        ("2020", len(others), "ocean"),
        ("2020 closest:ocean", 24, ""),
    ]
    assert set(house.find("2020 closest:ocean")) < set(others)
    assert house.find("closest:ocean -2019") == house.find("2020 closest:ocean")


def test_the_command_line_tells_of_respellings_offers_and_photos_yet_to_be_seen(house):
    captioned(house, "Oskar")
    assert 'respelled as: Oskar\nFor the words as typed, search for: "Oksar"' in house.run("search", "Oksar")[1]
    assert "Try: Oskar  (1 without “2020”)" in house.run("search", "Oskar 2020")[1]
    assert "More may come" in house.run("search", "giraffe")[1]


def test_suggestions_are_names_and_not_captions_and_fit_their_field(house):
    paths = captioned(house, "06:25 partway down", "Parking, at last", "A parrot that we met on the way", "Party")
    catalog = house.library.catalog
    house.correct(corrections.set_keyword(catalog, house.ids(paths), "Parties", True))
    house.correct(corrections.set_scene(catalog, house.ids(paths), "Parasailing", True))
    complete = Searcher(house.library).complete
    assert complete("(par") == ["(Parties", "(Parasailing"]
    assert complete("keyword:par") + complete("scene:par") == ["keyword:Parties", "scene:Parasailing"]
    assert complete("album:par") == complete("event:par") == []


def test_a_landmark_of_everyday_words_is_found_in_captions(house):
    path, _ = captioned(house, "Sunset at the Grand Canyon", "A grand day")
    assert house.find("Grand Canyon") == house.find("grand canyon") == [path]


def test_a_name_that_the_library_has_only_with_an_s_is_found_without_and_the_other_way_round(house):
    annas, oskars = captioned(house, "Annas Hochzeit", "Oskar's birthday")
    assert house.find("Anna's Hochzeit") == house.find("Anna 2001") == [annas]
    assert house.find("Oskars birthday") == [oskars]


def test_only_the_search_that_asks_for_hidden_photos_finds_them(house):
    paths = captioned(house, "Lotte", "Lotte", "Oskar")
    house.correct(corrections.set_hidden(house.ids(paths[1:]), True))
    assert house.find("(Lotte or is:hidden Oskar)") == [paths[0], paths[2]]
    assert house.find("is:hidden (Lotte or Oskar)") == paths[1:]
    assert house.find("not (-is:hidden)") == []


def test_removing_a_chip_touches_nothing_in_quotes(house):
    query = 'folder:"a () or" ((Oskar)) 2019'
    assert without(query, results(house, query).chips[1]) == 'folder:"a () or"  2019'


def test_a_word_in_the_name_of_a_district_is_not_in_its_photos(house):
    house.shoot("a", "2019-05-01 10:00", 3, (40.76, -111.89))
    house.index()
    assert (len(house.find("Salt Lake City")), house.find("lake")) == (3, [])


def test_a_region_finds_the_days_between_two_that_show_it_but_not_across_a_day_elsewhere(traveller):
    between = traveller.shoot("d", "2011-03-21 10:00", 2)
    again = traveller.shoot("e", "2011-03-22 10:00", 1, kind="circle")
    traveller.shoot("f", "2011-03-23 10:00", 2)
    traveller.index("labels")
    assert traveller.find("Cambodia") == traveller.angkor + between + again
    traveller.shoot("g", "2011-03-21 20:00", 2, samples.TOKYO)
    traveller.index("labels")
    assert not set(traveller.find("Cambodia")) & set(between)


def test_a_sight_finds_the_photos_taken_at_it_though_the_library_knows_only_their_town(house):
    on_the_mountain = house.shoot("a", "2019-07-01 10:00", 2, (35.37, 138.74))
    house.shoot("b", "2019-07-02 10:00", 2, (35.49, 138.8))
    house.index()
    assert house.find("Mount Fuji") == on_the_mountain


@pytest.mark.parametrize(
    ("query", "kind"), [("japan", "place"), ("Wales", "place"), ("island", "words"), ("reunion", "words")]
)
def test_a_word_that_is_also_a_country_is_read_as_people_mean_it(house, query, kind):
    captioned(house, "")
    assert [chip.kind for chip in results(house, query).chips] == [kind]
