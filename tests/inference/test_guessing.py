"""An event with no position may look like a known place. That is a guess until the user says Yes."""

import json

import pytest

from photoorg.errors import PhotoorgError
from photoorg.library import corrections
from photoorg.library.files.export import ExportOptions, export
from photoorg.library.files.sidecars import write_sidecars
from photoorg.library.queries import browse
from photoorg.library.queries.guesses import place_questions
from photoorg.library.queries.searching import Searcher
from tests import samples


def guess(house, path):
    sight = house.event(path).looks_like
    return sight and sight.name


def questions(house):
    return place_questions(house.library.catalog, house.library.annotator, count=10, photos=4)


def answer(house, is_right):
    (question,) = questions(house)
    house.correct(corrections.answer_on_place(house.library.catalog, question, is_right))


def test_only_the_event_that_shows_a_place_gets_the_guess(traveller):
    (next_day, *_) = traveller.shoot("d", "2011-03-21 10:00", 4)
    traveller.index("labels")
    paths = (traveller.angkor[0], next_day, traveller.elsewhere[0])
    assert [guess(traveller, path) for path in paths] == ["Angkor Wat", None, None]


def test_a_faint_likeness_names_the_town_only_beside_a_plain_one(traveller):
    (alone,) = traveller.shoot("d", "2015-05-02 20:00", kind="sea")
    (faint,) = traveller.shoot("e", "2016-05-02 20:00", kind="sea")
    traveller.index("labels")
    assert guess(traveller, faint) is None
    (plain, *_) = traveller.shoot("f", "2016-05-03 07:30", 3, kind="circle")
    (blank,) = traveller.shoot("g", "2016-05-03 19:00")
    traveller.index("labels")
    traveller.correct(corrections.move_photos(traveller.library.catalog, traveller.ids([blank]), None))
    assert [guess(traveller, path) for path in (alone, faint, plain, blank)] == [None, "Siem Reap", "Angkor Wat", None]
    (question,) = (each for each in questions(traveller) if each.event == traveller.photo(plain).event)
    traveller.correct(corrections.answer_on_place(traveller.library.catalog, question, is_right=False))
    assert guess(traveller, faint) is None


def test_a_guess_outlasts_lost_embeddings(traveller):
    traveller.vectors_file.unlink()
    traveller.reopen()
    traveller.correct(corrections.set_cover(traveller.library.catalog, traveller.ids(traveller.angkor)[0]))
    assert guess(traveller, traveller.angkor[0]) == "Angkor Wat"


def test_the_command_line_lists_the_guess(traveller):
    first, second = json.loads(traveller.run("events", "--json")[0])
    assert first["looks_like"] == {
        "name": "Angkor Wat",
        "lat": 13.412,
        "lon": 103.867,
        "town": "Siem Reap",
        "country": "Cambodia",
        "country_code": "KH",
    }
    assert (first["place"], second["looks_like"]) == (None, None)
    assert "looks like Angkor Wat" in traveller.run("events")[0]


@pytest.mark.parametrize(
    "query", ["Angkor Wat", "angkor", "Cambodia", "in Siem Reap", "cambodia 2011", "place:Cambodia"]
)
def test_search_finds_the_event_by_the_guess_and_says_that_it_is_one(traveller, query):
    assert sorted(traveller.find(query)) == traveller.angkor
    results, _ = Searcher(traveller.library).search(query)
    reasons = results.why(traveller.ids(traveller.angkor)[0])
    assert any(reason.endswith("which is a guess") for reason in reasons)
    assert len({reason.lower() for reason in reasons}) == len(reasons)
    assert not any(reason.endswith("its place") for reason in reasons)


def test_a_guessed_name_still_describes_pictures_until_it_is_confirmed(traveller):
    def is_also_a_description():
        (chip,) = Searcher(traveller.library).search("Angkor")[0].chips
        return chip.also_words

    assert is_also_a_description()
    answer(traveller, is_right=True)
    assert not is_also_a_description()


def test_a_guess_is_no_position_place_or_time_zone(traveller):
    facts = {(photo.lat, photo.lon, photo.place, photo.utc_offset) for photo in traveller.photos()}
    assert facts == {(None, None, None, None)}
    assert traveller.event(traveller.angkor[0]).place is None
    assert traveller.find("within:13,103,14,104") == []


def test_an_event_with_a_position_gets_no_guess_and_loses_the_one_it_had(traveller):
    (located,) = traveller.shoot("d", "2013-05-01 10:00", 1, samples.NEWQUAY, kind="checks")
    traveller.shoot("e", "2011-03-20 10:15", 1, samples.ZERMATT)
    traveller.index("labels")
    assert (guess(traveller, located), guess(traveller, traveller.angkor[-1])) == (None, None)
    assert questions(traveller) == []


def test_screenshots_undated_files_and_hidden_photos_tell_no_place(traveller):
    shot = samples.photo(
        traveller.folder / "Screenshot_20140105-101500.png", image=samples.drawing("checks"), camera=None
    )
    undated = samples.photo(traveller.folder / "download.jpg", image=samples.drawing("checks", 1))
    traveller.index("labels")
    traveller.correct(corrections.set_hidden(traveller.ids(traveller.angkor[3:]), True))
    assert [guess(traveller, path) for path in (shot, undated, traveller.angkor[0])] == [None, None, None]


def test_a_place_that_the_user_removed_is_not_guessed_again(traveller):
    (path,) = traveller.shoot("d", "2013-05-01 10:00", 1, (48.858, 2.294), kind="checks")
    traveller.index("labels")
    traveller.correct(corrections.set_place(traveller.ids([path]), None))
    assert guess(traveller, path) is None


def test_the_question_shows_the_telling_photo_first_and_then_the_rest_of_the_day(traveller):
    (question,) = questions(traveller)
    ids = traveller.ids(traveller.angkor)
    assert (question.size, len(set(question.photos))) == (5, 4)
    assert question.photos[0] in ids[3:]
    assert ids[0] in question.photos


def test_yes_sets_the_place_in_one_step(traveller):
    answer(traveller, is_right=True)
    for photo in map(traveller.photo, traveller.angkor):
        assert (photo.lat, photo.location_source) == (13.412, "user")
        assert photo.place.text == "Angkor Wat, Siem Reap, Cambodia"
    assert (guess(traveller, traveller.angkor[0]), traveller.photo(traveller.elsewhere[0]).lat) == (None, None)
    traveller.undo()
    assert (guess(traveller, traveller.angkor[0]), traveller.photo(traveller.angkor[0]).lat) == ("Angkor Wat", None)


def test_no_holds_through_new_photos_and_a_restart_until_it_is_undone(traveller):
    answer(traveller, is_right=False)
    traveller.reopen()
    traveller.shoot("d", "2011-03-20 10:22", 6, minutes=1, kind="circle")
    traveller.index("labels")
    assert (guess(traveller, traveller.angkor[0]), questions(traveller)) == (None, [])
    assert traveller.find("place:Cambodia") == []
    traveller.undo()
    assert guess(traveller, traveller.angkor[0]) == "Angkor Wat"


def test_a_late_yes_does_not_replace_a_position(traveller):
    (question,) = questions(traveller)
    traveller.shoot("e", "2011-03-20 10:15", 1, samples.ZERMATT)
    traveller.index()
    with pytest.raises(PhotoorgError, match="has changed"):
        corrections.answer_on_place(traveller.library.catalog, question, is_right=True)


def says_where(folder):
    """Whether anything under the folder, by its name or its content, tells of the guessed place."""
    paths = list(folder.rglob("*"))
    everything = b"".join(path.name.encode() + (path.read_bytes() if path.is_file() else b"") for path in paths)
    return any(word in everything.lower() for word in (b"angkor", b"siem reap", b"cambodia", b"gpslatitude"))


@pytest.mark.parametrize("options", [ExportOptions(), ExportOptions(200), ExportOptions(keep_location=False)])
def test_a_guess_is_in_no_sidecar_and_no_export(traveller, tmp_path, options):
    library, ids = traveller.library, traveller.ids(traveller.angkor)
    traveller.correct(corrections.set_rating(ids, 3))
    write_sidecars(library, browse.every_photo(library.catalog))
    export(library, ids, tmp_path, options)
    assert (len(list(traveller.folder.glob("*.xmp"))) >= 5, len(list(tmp_path.glob("*.jpg")))) == (True, 5)
    assert (says_where(traveller.folder), says_where(tmp_path)) == (False, False)


def test_an_export_without_location_drops_the_users_own_words_for_the_guessed_place(traveller, tmp_path):
    catalog, ids = traveller.library.catalog, traveller.ids(traveller.angkor)
    title = corrections.set_event_title(catalog, [traveller.photo(traveller.angkor[0]).event], "Angkor Wat at last")
    traveller.correct(title, corrections.set_caption(ids, "Dawn at Angkor Wat"))
    export(traveller.library, ids, tmp_path, ExportOptions(keep_location=False))
    assert (len(list(tmp_path.glob("*.jpg"))), says_where(tmp_path)) == (5, False)
