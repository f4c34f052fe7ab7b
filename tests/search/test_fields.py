"""A search field is one row: parsing, matching, chips, reasons and completions follow from it."""

import pytest

from photoorg.catalog.rows import ResultRow
from photoorg.library.queries.searching import Searcher, without
from photoorg.search.fields.field import SearchField
from photoorg.search.fields.table import SEARCH_FIELDS
from photoorg.search.match import Chip, Match


def match_tone(context, value):
    tones = context.catalog.results.values("tones")
    return Match(context.mask_of(photo for photo, tone in tones.items() if tone == value.lower()))


def explain_tone(catalog, value):
    return f"{value.lower()} pictures"


def complete_tone(catalog, typed):
    return sorted({tone for tone in catalog.results.values("tones").values() if tone.startswith(typed)})


TONE = SearchField("tone", match_tone, explain=explain_tone, complete=complete_tone)


@pytest.fixture
def toned(house):
    """A searcher that knows `tone:`, and the ids of a dark photo of 2020, a dark one of 2021 and a light one."""
    paths = house.shoot("a", "2020-05-01 10:00") + house.shoot("b", "2021-05-01 10:00", 2)
    house.index()
    ids = house.ids(paths)
    catalog = house.library.catalog
    tones = [ResultRow(id, 0, tone) for id, tone in zip(ids, ["dark", "dark", "very light"], strict=True)]
    with catalog.db.writing():
        catalog.results.save("tones", "1", tones)
    return Searcher(house.library, fields=(*SEARCH_FIELDS, TONE)), ids


def test_a_new_field_combines_with_everything_else(toned):
    searcher, (dark_2020, dark_2021, light) = toned
    expected = {
        "tone:dark": [dark_2020, dark_2021],
        "Tone:DARK 2021": [dark_2021],
        "-tone:dark": [light],
        "2021 without tone:dark": [light],
        '2020 or tone:"very light"': [dark_2020, light],
        "tone:green": [],
    }
    assert {query: searcher.ranked(query).ids.tolist() for query in expected} == expected


def test_a_new_field_is_explained_and_completed(toned):
    searcher, (dark, *_) = toned
    results = searcher.ranked("2020 tone:Dark").results
    assert results.chips[1] == Chip("tone", "dark pictures", ((5, 14),))
    assert without("2020 tone:Dark", results.chips[1]) == "2020"
    assert results.why(dark) == ["it was taken in “2020”", "it matches tone: dark pictures"]
    assert searcher.complete("2020 -tone:v") == ['2020 -tone:"very light"']


def test_a_name_that_is_not_in_the_table_is_only_words(house, toned):
    assert [chip.kind for chip in Searcher(house.library).ranked("tone:dark").results.chips] == ["words"]


def test_the_tables_names_are_distinct_and_in_lower_case():
    names = [field.name for field in SEARCH_FIELDS]
    assert sorted(names) == sorted({name.lower() for name in names})
