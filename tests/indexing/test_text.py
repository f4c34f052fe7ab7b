"""The text stage, with the real reader."""

import json

import pytest

from photoorg.indexing.stages.stage import StageContext
from photoorg.indexing.stages.text import Text
from photoorg.library import corrections, indexer
from photoorg.library.queries.backlog import backlog
from photoorg.library.queries.searching import Searcher
from tests import samples


@pytest.fixture
def receipt(house):
    path = samples.photo(
        house.folder / "a.jpg", "2020:01:01 10:00:00", image=samples.lettered("Zorbetti Bakery", "Buns")
    )
    house.blank = house.shoot("b", "2020-02-01 10:00")[0]
    house.index("text")
    return path


def test_a_photo_is_found_by_its_words(house, receipt):
    assert (house.photo(receipt).text, house.photo(house.blank).text) == ("Zorbetti Bakery\nBuns", "")
    for query in (
        "zorbetti",
        "bun bakery 2020",
        '"zorbetti bakery"',
        "text:zorb",
        "sign that says buns",
        "text:bakeries",
        "text:*",
    ):
        assert house.find(query) == [receipt], query
    assert house.find('text:"bakery zorbetti"') == house.find("text:b0") == house.find("text:-") == []
    assert house.find("-text:buns") == [house.blank]


def test_it_is_said_why_and_where_it_matched(house, receipt):
    searcher = Searcher(house.library)
    [id], _, results = searcher.ranked("the bakeries")
    assert results.why(id) == ["“bakeries” is in the text in the picture"]
    assert [word.text for word in searcher.point_at(results, int(id)).words] == ["Bakery"]


def test_what_was_read_is_never_a_name_or_a_spelling(house, receipt):
    assert Searcher(house.library).complete("zorb") == []
    assert house.find("Zorbeti") == []
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([house.blank]), "Zorbetto", True))
    assert house.find("Zorbetti") == [receipt]


def test_a_word_that_was_painted_out_is_forgotten(house):
    picture = samples.noise(1, (900, 600))
    picture.paste(samples.lettered("Secret", size=(300, 120), letters=40))
    path = samples.photo(house.folder / "a.jpg", "2020:01:01 10:00:00", image=picture)
    house.index("text")
    [id] = house.ids(house.find("text:secret"))
    picture.paste("white", (0, 0, 300, 120))
    samples.photo(path, "2020:01:01 10:00:00", image=picture)
    house.index("text")
    assert (house.ids([path]), house.find("text:secret")) == ([id], [])


def test_switching_it_off_deletes_the_text_and_lasts_until_it_is_switched_on(house, receipt):
    def texts():
        return [photo["text"] for photo in json.loads(house.run("photos", "--json")[0])]

    house.run("index", "--no-text", "--until", "timeline")
    house.index("text")
    assert (texts(), house.find("zorbetti")) == ([None, None], [])
    assert backlog(house.library.catalog, house.library.models)["text"] == 0
    house.run("index", "--text")
    assert texts() == ["Zorbetti Bakery\nBuns", None]


def test_another_picture_at_the_path_is_not_read_for_the_photo(house):
    path = samples.photo(house.folder / "a.jpg", "2020:01:01 10:00:00", image=samples.lettered("First sheet"))
    house.index("labels")
    samples.photo(path, "2021:01:01 10:00:00", image=samples.lettered("Second sheet"))
    indexer.index(house.library, indexer.Request())  # with no scan
    assert house.find("text:*") == []


def test_the_likeliest_photos_are_read_first(house, model):
    house.shoot("a", "2020-01-01 10:00", 3, kind="sea")
    sheet = samples.photo(
        house.folder / "z.jpg", "2021:01:01 10:00:00", image=samples.lettered("Invoice", "Total 12.50")
    )
    house.index("labels")
    library = house.library
    context = StageContext(library.catalog, library.home, library.vectors, library.moment_vectors, model, None, False)
    snapshot = library.catalog.snapshot()
    assert Text(context).in_order(snapshot, snapshot.listed)[0] == house.ids([sheet])[0]


def test_a_watermark_is_found_only_when_text_is_asked_for(house):
    stamped = house.shoot("a", "2020-01-01 10:00", 40)
    [page] = house.shoot("b", "2021-01-01 10:00")
    house.index()
    catalog = house.library.catalog
    with catalog.db.writing():
        catalog.texts.save({id: ["swift", "photography"] for id in house.ids(stamped)})
        catalog.texts.save({house.ids([page])[0]: "the swift is a bird that sleeps on the wing".split()})
    assert (house.find("swift"), house.find("text:swift")) == ([page], [*stamped, page])


def test_no_text_is_left_on_disk_once_it_is_switched_off_and_a_restore_keeps_it_off(house, receipt):
    house.library.catalog.db.back_up("daily-2")
    indexer.set_reading_text(house.library.catalog, False)
    house.library.close()
    files = [path for path in house.home.data.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"orbetti" in path.read_bytes()] == []
    house.home.catalog.write_bytes(b"")
    house.reopen()
    house.index("text")
    assert house.find("text:*") == []


def test_without_its_model_the_rest_is_indexed_and_the_user_is_told(house, monkeypatch):
    monkeypatch.setattr("photoorg.ocr.reader._PACKAGE", "not_installed")
    [path] = house.shoot("a", "2020-01-01 10:00", kind="sea")
    assert "reads text" in house.index("text").model_problem
    assert house.find("ocean") == [path]
