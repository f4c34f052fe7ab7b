"""Sidecars get our changes, not our state."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.library import corrections
from photoorg.library.files.sidecars import write_sidecars
from photoorg.library.queries import browse
from photoorg.media.metadata.read import read_file
from photoorg.media.metadata.sidecar import Changes, merge
from photoorg.media.walk import list_folder
from photoorg.media.words import Slot, Word
from tests import samples
from tests.samples import exiftool


def write(household):
    """Write every sidecar, and return how many changed."""
    report = write_sidecars(household.library, browse.every_photo(household.library.catalog))
    assert report.problems == []
    return report.count


def words(household, path):
    """The photo's sorted keywords, its caption and its rating."""
    photo = household.photo(path)
    return sorted(photo.notes.keywords), photo.notes.caption, photo.rating


def notes(caption, stars, *keywords):
    """The text of a sidecar that another program wrote, with this caption, rating and keywords."""
    text = f'<dc:description><rdf:Alt><rdf:li xml:lang="x-default">{caption}</rdf:li></rdf:Alt></dc:description>'
    return samples.xmp(f"{text}<xmp:Rating>{stars}</xmp:Rating>{samples.bag('dc:subject', *keywords)}")


def test_exiftool_reads_our_sidecar_and_what_was_there_is_kept(house, corrected):
    path = corrected
    original = path.read_bytes()
    assert write_sidecars(house.library, house.ids([path])).count == 1
    tags = exiftool(f"{path}.xmp")
    assert set(tags["Subject"]) == {"Old", "Zoë <&>", "Office", "Our day", "Wedding"}
    paths = {"People|Old", "Zoë <&>", "photoorg|Scene|Office", "photoorg|Guess|Looks like Coast"}
    assert paths <= set(tags["HierarchicalSubject"])
    assert {path.replace("|", "/") for path in paths} <= set(tags["TagsList"])
    assert tags["Rating"] == 4
    assert tags["Event"] == "Our day"
    assert tags["City"] == "Newquay"
    assert tags["History_end"] == 7
    assert tags["Description"] == 'lang="x" first day'
    assert tags["DateTimeOriginal"] == "2022:08:06 12:00:00"
    assert tags["DateCreated"] == "2022:08:06 12:00:00+01:00"
    assert round(tags["GPSLongitude"], 4) == -5.08
    assert path.read_bytes() == original
    assert write_sidecars(house.library, house.ids([path])).count == 0


def test_a_fresh_catalog_reads_the_users_word_back_and_not_our_guesses(house, corrected, another):
    path = corrected
    write_sidecars(house.library, house.ids([path]))
    fresh = another()
    found = fresh.photo(path)
    event = fresh.event(path)
    assert sorted(found.notes.keywords) == ["Old", "Zoë <&>"]
    assert found.rating == 4
    assert found.taken == house.photo(path).taken
    assert [(scene.id, scene.is_users) for scene in found.scenes] == [("office", True)]
    assert event.title == "Our day"
    assert event.label.id == "wedding"


def test_undo_still_works_after_writing_sidecars(house, corrected):
    path = corrected
    before = house.photo(path)
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "Oops", True))
    write_sidecars(house.library, house.ids([path]))
    house.index()
    house.undo()
    assert house.photo(path) == before
    house.undo()
    write_sidecars(house.library, house.ids([path]))
    written = Path(f"{path}.xmp").read_text()
    assert house.photo(path).taken.hour == 11
    assert house.photo(path).rating == 0
    assert "Wrong" in written
    assert not [word for word in ("Oops", "Our day", "first day", "Rating") if word in written]


def test_a_sidecar_that_cannot_be_understood_is_left_as_it_is(house):
    broken, _ = house.shoot("a", "2022-08-06 11:00", 2)
    broken.with_suffix(".jpg.xmp").write_text("<x:xmpmeta")
    house.index()
    written = write_sidecars(house.library, browse.every_photo(house.library.catalog))
    assert written.count == 1
    assert len(written.problems) == 1
    assert broken.with_suffix(".jpg.xmp").read_text() == "<x:xmpmeta"


def test_other_languages_stay_and_a_removed_keyword_leaves_every_list(house):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    texts = '<rdf:li xml:lang="x-default">Sea</rdf:li><rdf:li xml:lang="fr">Mer</rdf:li>'
    windows = '<m:LastKeywordXMP xmlns:m="http://ns.microsoft.com/photo/1.0/"><rdf:Bag><rdf:li>A/Wrong</rdf:li>'
    body = f"<dc:description><rdf:Alt>{texts}</rdf:Alt></dc:description>{windows}</rdf:Bag></m:LastKeywordXMP>"
    Path(f"{path}.xmp").write_text(samples.xmp(body), "utf-16")
    house.index()
    ids = house.ids([path])
    house.correct(corrections.set_caption(ids, "Ocean"))
    house.correct(corrections.set_keyword(house.library.catalog, ids, "Wrong", False))
    write_sidecars(house.library, ids)
    written = Path(f"{path}.xmp").read_text()
    assert [text for text in ("Ocean", "Mer", "Sea", "A/Wrong") if f">{text}<" in written] == ["Ocean", "Mer"]


def test_a_rough_date_stays_rough_in_a_fresh_catalog(house, another):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    house.index()
    house.run("edit", path, "--date", "1967-06")
    write_sidecars(house.library, house.ids([path]))
    fresh = another()
    assert f"{fresh.photo(path).taken:%Y-%m}" == "1967-06"
    assert fresh.photo(path).precision.name == "MONTH"


@pytest.mark.parametrize("at", [None, samples.PARIS])
def test_a_removed_place_is_gone_even_if_estimated_and_stays_gone_in_a_fresh_catalog(house, another, at):
    house.shoot("a", "2022-08-06 11:00", 3, samples.PARIS)
    (path,) = house.shoot("b", "2022-08-06 11:03", 1, at)
    house.index()
    house.correct(corrections.set_place(house.ids([path]), None))
    write_sidecars(house.library, house.ids([path]))
    fresh = another()
    assert house.photo(path).lat is None
    assert fresh.photo(path).lat is None
    assert "GPS" not in Path(f"{path}.xmp").read_text()


def test_no_guess_is_written_as_a_fact(house, model):
    house.shoot("a", "2022-08-06 11:00", 2, samples.NEWQUAY, minutes=20, kind="sea")
    (path,) = house.shoot("b", "2022-08-06 11:10", kind="sea")
    house.index("labels")
    write(house)
    tags = exiftool(f"{path}.xmp")
    assert house.photo(path).location_source == "estimated"
    assert not {"Subject", "Event", "GPSLatitude", "City"} & tags.keys()
    assert house.event(path).title not in Path(f"{path}.xmp").read_text()


@pytest.mark.parametrize(("first_taken", "next_taken"), [("2020:01:01 10:00:00", "2023:01:01 10:00:00"), (None, None)])
def test_a_sidecar_that_outlives_its_photo_says_nothing_of_the_next_one_of_that_name(house, first_taken, next_taken):
    path = samples.photo(house.folder / "a.jpg", first_taken)
    house.index()
    house.run("edit", path, "--caption", "Card A", "--place", "48.8,2.3", "--event-title", "First")
    write(house)
    samples.photo(path, next_taken, image=samples.noise("card B"))
    _, messages = house.run("sidecars", "--all", status=1)
    assert "has changed since it was indexed" in messages
    house.index()
    assert house.photo(path).notes.caption == ""
    assert house.photo(path).lat is None
    assert house.event(path).title_source == "made"
    write(house)
    assert "Card A" not in Path(f"{path}.xmp").read_text()


def test_nothing_is_written_inside_another_programs_library(house):
    path = samples.photo(house.folder / "Photos Library.photoslibrary" / "originals" / "A" / "a.jpg")
    house.index()
    _, messages = house.run("sidecars", "--all", status=1)
    assert "only its own program" in messages
    _, messages = house.run("export", path, "--to", path.parent, status=1)
    assert "only its own program" in messages
    assert list(path.parent.iterdir()) == [path]


@given(st.data())
def test_a_record_that_is_damaged_anywhere_is_never_an_error(tmp_path_factory, data):
    word = ["photo position", "", "", [1.5, 2.5], 5, "position", None, {}]
    inherited = {
        "keywords": [],
        "caption": "",
        "rating": 0,
        "favourite": False,
        "position": [],
        "clock": None,
        "listed": {"file": ["A"]},
    }
    plain = {"picture": None, "clock": None, "words": [word], "keywords": ["A"], "derived": {}, "inherited": inherited}
    leaves = st.none() | st.integers() | st.just(10**30) | st.sampled_from(["date", "caption", "x"])
    junk = data.draw(st.recursive(leaves, st.lists, max_leaves=3))
    holder = data.draw(st.sampled_from([word, plain, inherited]))
    keys = range(len(word)) if holder is word else list(holder)
    holder[data.draw(st.sampled_from(keys))] = junk
    path = samples.photo(tmp_path_factory.mktemp("record") / "a.jpg")
    Path(f"{path}.xmp").write_text(
        samples.xmp(f'<p:Record xmlns:p="urn:photoorg:xmp:1/">{json.dumps(plain)}</p:Record>')
    )
    (entry,) = list_folder(str(path.parent)).entries()
    facts = read_file(entry).facts
    assert facts.problem == ""
    assert abs(facts.written_for or 0) < 2**63
    assert b"Mine" in merge(entry, Changes(words=[Word("photo caption", "", "", "Mine", 9, Slot.CAPTION)])).packet
