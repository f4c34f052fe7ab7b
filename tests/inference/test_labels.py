"""With the real model, on drawings."""

import shutil

import pytest
from PIL import Image
from PIL.ImageFilter import GaussianBlur

from photoorg.inference import refresh
from photoorg.library import corrections, indexer
from photoorg.library.corrections import journal
from photoorg.library.files import duplicates
from photoorg.library.queries import review
from photoorg.library.queries.arranging import arrange
from photoorg.library.queries.searching import Searcher
from photoorg.library.queries.timeline import Arrangement
from tests import samples

pytestmark = pytest.mark.usefixtures("model")


def singles(house, kind, count):
    return [house.shoot(f"{kind}{n}-", f"20{10 + n}-0{len(kind)}-05 12:00", kind=kind)[0] for n in range(count)]


def test_scenes_are_given_and_explained_and_paperwork_is_no_cover(house):
    sea, (page,) = (
        house.shoot("a", "2022-08-06 11:00", 3, kind="sea"),
        house.shoot("b", "2022-08-06 11:07", kind="page"),
    )
    house.index("labels")
    assert [("coast" in house.scenes(path)) for path in (*sea, page)] == [True, True, True, False]
    assert "document" in house.scenes(page)
    assert house.event(page).cover in house.ids(sea)
    assert (
        "likely to show this"
        in review.explain_scenes(house.library.catalog, house.library.annotator, house.ids(sea)[0])["coast"]
    )


@pytest.mark.parametrize(
    "spoil", [lambda sea: sea.rotate(90).resize(sea.size), lambda sea: sea.filter(GaussianBlur(9))]
)
def test_a_cover_is_upright_and_sharp(house, spoil):
    pictures = [samples.drawing("sea", n) for n in range(5)]
    paths = [
        samples.photo(house.folder / f"{n}.jpg", f"2022:01:01 12:0{n}:00", image=spoil(sea) if n != 3 else sea)
        for n, sea in enumerate(pictures)
    ]
    house.index("labels")
    assert [house.event(paths[0]).cover] == house.ids(paths[3:4])


def test_the_users_word_holds_through_new_photos_and_lost_vectors(house):
    path = house.shoot("a", "2022-08-06 11:00", 3, kind="sea")[1]
    house.index("labels")
    house.correct(corrections.set_scene(house.library.catalog, house.ids([path]), "Coast", False))
    house.correct(corrections.set_scene(house.library.catalog, house.ids([path]), "office", True))
    house.correct(corrections.set_event_label(house.library.catalog, [house.photo(path).event], "Sales trip"))
    house.shoot("b", "2022-08-06 11:01", 3, kind="sea")
    house.vectors_file.unlink()
    shutil.rmtree(house.home.thumbnails)
    house.index("labels")
    assert house.scenes(path)[0] == "office"
    assert "coast" not in house.scenes(path)
    assert path not in house.find("coast")
    assert house.event(path).title == "Sales trip"
    assert len(house.find("a sandy beach and the ocean")) == 6


def test_removals_spread_to_similar_photos_and_undo_takes_the_lesson_back(house):
    seas = singles(house, "sea", 7)
    singles(house, "checks", 6)
    house.index("labels")
    house.correct(corrections.set_scene(house.library.catalog, house.ids(seas[:3]), "coast", False))
    assert house.find("scene:coast") == []
    house.undo()
    assert house.find("scene:coast") == seas


def test_a_label_of_the_users_own_is_found_on_the_rest_and_on_photos_still_to_come(house):
    circles = singles(house, "circle", 8)
    singles(house, "checks", 8), singles(house, "sea", 8), singles(house, "page", 8)
    house.index("labels")
    house.correct(corrections.set_scene(house.library.catalog, house.ids(circles[:5]), "Zq <b>", True))
    circles += house.shoot("new", "2024-01-01 12:00", kind="circle")
    house.index("labels")
    assert house.find('scene:"zq <b>"') == circles


def test_an_events_label_teaches_too(house):
    first, second = (house.shoot(f"{year}-", f"{year}-03-01 12:00", 4, kind="checks") for year in (2020, 2021))
    singles(house, "sea", 8), singles(house, "circle", 8)
    house.index("labels")
    house.correct(corrections.set_event_label(house.library.catalog, [house.photo(first[0]).event], "Chess club"))
    assert (house.event(second[0]).label.id, house.event(second[0]).label.is_users) == ("Chess club", False)


def test_a_correction_in_a_huge_event_shows_at_once_and_ends_as_it_would_in_a_small_one(house, monkeypatch):
    paths = house.shoot("a", "2022-08-06 11:00", 5, kind="sea")
    house.index("labels")
    correction = corrections.set_scene(house.library.catalog, house.ids(paths[2:3]), "coast", False)
    house.correct(correction)
    expected = house.photos()
    house.undo()
    monkeypatch.setattr(refresh, "_HUGE_EVENT", 2)
    journal.apply(house.library, lambda _: correction)
    assert "coast" not in house.scenes(paths[2])
    indexer.catch_up(house.library)
    assert house.photos() == expected


def test_a_burst_stacks_and_a_resized_copy_is_a_duplicate(house):
    picture = samples.drawing("sea")
    for n in range(3):
        samples.photo(
            house.folder / f"burst{n}.jpg", f"2022:01:01 12:00:0{n}", image=picture.crop((n, 0, 440 + n, 336))
        )
    page = samples.photo(house.folder / "page.jpg", "2021:01:01 12:00:00", image=samples.drawing("circle"))
    with Image.open(page) as image:
        image.resize((400, 300)).save(house.folder / "IMG-20210102-WA0001.jpg")
    house.index("labels")
    assert arrange(house.library.catalog, Searcher(house.library), Arrangement()).photos_per_tile.tolist() == [1, 1, 3]
    assert [{pair.left.path, pair.right.path} for pair in duplicates.duplicates(house.library)] == [
        {str(page), str(house.folder / "IMG-20210102-WA0001.jpg")}
    ]


def test_without_the_model_everything_else_works(house, tmp_path, towns):
    samples.copy_towns(towns, tmp_path)
    house.reopen(shared=tmp_path)
    (path,) = house.shoot("a", "2022-08-06 11:00", 1, samples.NEWQUAY)
    house.index("thumbnails")
    house.correct(corrections.set_scene(house.library.catalog, house.ids([path]), "coast", True))
    assert [house.find(query) for query in ("seaside in Newquay 2022", "red car")] == [[path], []]
