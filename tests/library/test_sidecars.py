"""Sidecars get our changes, not our state."""

import json
import shutil
from datetime import datetime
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
from tests.namespaces import as_a_user
from tests.samples import exiftool, retag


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


def test_a_new_sidecar_repeats_what_the_file_says_and_does_not_mask_later_edits(house):
    credits = {samples.IMAGE.Artist: "The photographer", samples.IMAGE.ImageDescription: "First"}
    inside = samples.xmp(samples.bag("lr:hierarchicalSubject", "People|Old") + "<xmp:Rating>2</xmp:Rating>").encode()
    path = samples.photo(house.folder / "a.jpg", "2022:08:06 11:00:00", image_tags=credits, xmp=inside)
    house.index()
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "AC/DC", True))
    write_sidecars(house.library, house.ids([path]))
    tags = exiftool(f"{path}.xmp")
    assert tags["Creator"] == "The photographer"
    assert tags["Description"] == "First"
    assert tags["Rating"] == 2
    assert {"People/Old", "AC\u2215DC"} <= set(tags["TagsList"])
    assert "AC/DC" in tags["Subject"]
    path.with_suffix(".xmp").write_text(samples.xmp("<xmp:Rating>5</xmp:Rating>"))
    house.index()
    assert house.photo(path).rating == 5
    assert sorted(house.photo(path).notes.keywords) == ["AC/DC", "Old"]


def test_a_jpeg_does_not_inherit_the_sidecar_of_a_raw_file(house):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    path.with_suffix(".NEF").touch()
    path.with_suffix(".xmp").write_text(samples.xmp(samples.bag("dc:subject", "Developed")))
    house.index()
    write_sidecars(house.library, house.ids([path]))
    assert "Developed" not in Path(f"{path}.xmp").read_text()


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


@pytest.fixture
def written(house):
    """A photo whose keywords, caption and rating have been written to its sidecar."""
    (path,) = house.shoot("a", "2022-08-06 11:00")
    house.index()
    house.run(
        "edit", path, *"--add-keyword One --add-keyword Two --caption Ours --rating 2 --add-to-album Best".split()
    )
    write(house)
    return path


@pytest.mark.parametrize("is_scanned", [True, False])
def test_what_another_program_changes_of_ours_is_not_reverted_and_becomes_ours(house, written, is_scanned, another):
    for caption, stars in ("Theirs", 5), ("Theirs again", 0), ("Ours", 2):
        retag(f"{written}.xmp", f"-Description={caption}", f"-Rating={stars}", "-Subject-=One")
        if is_scanned:
            house.index()
        write(house)
        tags = exiftool(f"{written}.xmp")
        assert tags["Description"] == caption
        assert tags["Rating"] == stars
        assert "One" not in tags["TagsList"]
        for household in house, another():
            assert words(household, written) == (["Two"], caption, stars)


def test_undo_here_does_not_take_back_what_another_program_changed_since(house, written):
    retag(f"{written}.xmp", "-Description=Theirs", "-HierarchicalSubject-=Two", "-HierarchicalSubject+=People|Two")
    house.index()
    house.correct(corrections.set_rating(house.ids([written]), 3))
    write(house)
    assert "People|Two" in exiftool(f"{written}.xmp")["HierarchicalSubject"]
    house.undo()
    house.undo()
    write(house)
    assert words(house, written) == ([], "Theirs", 0)
    assert exiftool(f"{written}.xmp")["Description"] == "Theirs"


def test_where_both_changed_one_thing_ours_is_written_and_undo_brings_theirs_back(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    Path(f"{path}.xmp").write_text(notes("First", 1, "Typo"))
    house.index()
    house.correct(corrections.set_caption(house.ids([path]), "Ours"))
    Path(f"{path}.xmp").write_text(notes("Theirs", 5, "Right"))
    write(house)
    assert words(house, path) == (["Right"], "Ours", 5)
    house.undo()
    write(house)
    assert exiftool(f"{path}.xmp")["Description"] == "Theirs"


def test_a_program_that_drops_our_record_keeps_its_changes_and_costs_us_none_of_ours(house, written):
    Path(f"{written}.xmp").write_text(notes("Theirs", 2, "Three"))
    write(house)
    assert words(house, written) == (["One", "Three", "Two"], "Theirs", 2)
    assert exiftool(f"{written}.xmp")["Description"] == "Theirs"


def test_a_deleted_sidecar_loses_nothing_and_is_written_again(house, written, another):
    Path(f"{written}.xmp").unlink()
    house.index()
    write(house)
    for household in house, another():
        assert words(household, written) == (["One", "Two"], "Ours", 2)


def test_an_album_is_left_and_joined_in_another_program(house, written):
    (other,) = house.shoot("b", "2022-08-06 11:30")
    Path(f"{other}.xmp").write_text(samples.xmp(samples.bag("digiKam:TagsList", "photoorg/Album/Best")))
    retag(f"{written}.xmp", "-TagsList-=photoorg/Album/Best")
    house.index()
    write(house)
    assert [photo.notes.albums for photo in house.photos()] == [[], ["Best"]]
    assert not any("Best" in photo.notes.keywords for photo in house.photos())


def test_two_catalogs_pass_changes_and_undoings_to_each_other(house, written, another):
    second = another()
    assert write(second) == 0
    second.run("edit", written, "--remove-from-album", "Best", "--favourite", "--caption", "Second")
    write(second)
    house.correct(corrections.set_hidden(house.ids([written]), True))
    write(house)
    second.undo()
    write(second)
    write(house)
    for household in house, second, another():
        photo = household.photo(written)
        assert photo.notes.albums == ["Best"]
        assert not photo.is_favourite
        assert photo.is_hidden
        assert photo.notes.caption == "Ours"


def test_a_stale_copy_of_a_sidecar_brings_back_nothing_that_was_undone(house, written):
    house.undo()
    for name in (written.name, f"{written.name}.xmp"):
        shutil.copy(house.folder / name, house.folder / f"copy of {name}")
    house.index()
    assert words(house, written) == ([], "", 0)
    assert len(house.photo(written).files) == 2


def test_a_lost_catalog_loses_no_merge_split_cover_trip_title_or_own_place(house, another):
    for month in range(1, 7):
        house.shoot(f"home{month}-", f"2022-{month:02}-20 18:00", 1, samples.LONDON)
    days = [house.shoot(f"{day}-", f"2022-02-{day:02} 10:00", 4, samples.ZERMATT) for day in (7, 8, 9)]
    house.index()
    house.run("merge", days[0][0], days[1][0])
    house.run("split", days[2][2])
    house.run("edit", days[2][3], "--event-title", "Last runs", "--event-label", "skiing")
    house.run("place", "add", "The cabin", "--at", "46.0207,7.7491")
    house.correct(corrections.set_trip_title(house.library.catalog, house.event(days[0][0]).trip, "Half term"))
    for cover in days[0][1], days[1][3]:
        house.correct(corrections.set_cover(house.library.catalog, house.ids([cover])[0]))
        write(house)

    def state(household):
        events = [event for event in household.events() if event.trip]
        (trip,) = browse.trips(household.library.catalog, {event.trip for event in events}).values()
        (cover,) = browse.photos(household.library.catalog, [events[0].cover])
        return {
            "sizes": [event.size for event in events],
            "titles": [event.title for event in events],
            "trip title": trip.title,
            "cover": cover.files,
            "place": household.photo(days[0][0]).place.name,
        }

    ours = state(house)
    assert state(another()) == ours
    assert ours["sizes"] == [8, 2, 2]
    assert ours["trip title"] == "Half term"
    assert ours["cover"] == [str(days[1][3])]
    assert ours["place"] == "The cabin"
    second = another()
    house.run("place", "remove", "The cabin")
    house.run("merge", days[2][0], days[2][3])
    write(house)
    second.index()
    assert state(second) == state(house)
    assert state(another()) == state(house)


@pytest.mark.parametrize("stars", [0, -1])
def test_a_sidecar_replaces_the_files_own_tags_removals_and_all(house, stars):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    retag(path, "-XMP:Rating=4", "-XMP:Subject=Gone", "-XMP:Subject=Kept", "-XMP:Description=Old")
    Path(f"{path}.xmp").write_text(notes("", stars, "Kept"))
    house.index()
    assert words(house, path) == (["Kept"], "", 0)
    write(house)
    house.index()
    assert words(house, path) == (["Kept"], "", 0)
    assert exiftool(f"{path}.xmp")["Rating"] == stars


def test_a_cleared_caption_and_rating_stay_cleared_and_later_tags_in_the_file_still_count(house, another):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    retag(path, "-XMP:Rating=4", "-XMP:Description=Embarrassing", "-XMP:Subject=Old")
    house.index()
    house.run("edit", path, "--caption", "", "--rating", "0")
    write(house)
    retag(path, "-XMP:Subject+=New")
    assert words(another(), path) == (["New", "Old"], "", 0)


def test_no_guess_is_written_as_a_fact(house, model):
    house.shoot("a", "2022-08-06 11:00", 2, samples.NEWQUAY, minutes=20, kind="sea")
    (path,) = house.shoot("b", "2022-08-06 11:10", kind="sea")
    house.index("labels")
    write(house)
    tags = exiftool(f"{path}.xmp")
    assert house.photo(path).location_source == "estimated"
    assert not {"Subject", "Event", "GPSLatitude", "City"} & tags.keys()
    assert house.event(path).title not in Path(f"{path}.xmp").read_text()


def test_how_a_photo_was_developed_is_not_copied_into_its_sidecar(house):
    inside = samples.xmp("<darktable:history_end>3</darktable:history_end><xmp:Label>Red</xmp:Label>").encode()
    path = samples.photo(house.folder / "a.jpg", "2022:08:06 11:00:00", xmp=inside)
    house.index()
    write(house)
    sidecar = Path(f"{path}.xmp").read_text()
    assert "history" not in sidecar
    assert "Red" in sidecar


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


def test_a_file_that_was_only_retagged_since_the_scan_gets_its_sidecar(house, written):
    retag(written, "-Artist=Me")
    house.correct(corrections.set_rating(house.ids([written]), 5))
    assert write(house) == 1
    assert exiftool(f"{written}.xmp")["Rating"] == 5


def test_a_takeout_date_people_and_album_outlive_their_json(house, another):
    path = samples.photo(house.folder / "a.jpg", camera=None)
    takeout = {
        "photoTakenTime": {"timestamp": "1341136800"},
        "people": [{"name": "Anna"}],
        "favorited": True,
        "geoData": {"latitude": 41.9, "longitude": 12.5},
    }
    Path(f"{path}.json").write_text(json.dumps(takeout))
    (house.folder / "metadata.json").write_text('{"title": "Rome"}')
    house.index()
    write(house)
    for each in house.folder.glob("*.json"):
        each.unlink()
    photo = another().photo(path)
    assert photo.taken == datetime(2012, 7, 1, 12)
    assert photo.notes.keywords == ["Anna"]
    assert photo.notes.albums == ["Rome"]
    assert photo.is_favourite
    assert round(photo.lat, 4) == 41.9


def test_nothing_is_written_inside_another_programs_library(house):
    path = samples.photo(house.folder / "Photos Library.photoslibrary" / "originals" / "A" / "a.jpg")
    house.index()
    _, messages = house.run("sidecars", "--all", status=1)
    assert "only its own program" in messages
    _, messages = house.run("export", path, "--to", path.parent, status=1)
    assert "only its own program" in messages
    assert list(path.parent.iterdir()) == [path]


def test_a_read_only_sidecar_or_folder_is_left_alone_and_stops_nothing_else(house, written):
    (locked,) = house.shoot("locked/b", "2022-08-06 12:00")
    (free,) = house.shoot("c", "2022-08-06 13:00")
    house.index()
    house.run("edit", written, locked, free, "--rating", "5")
    Path(f"{written}.xmp").chmod(0o444)
    locked.parent.chmod(0o555)
    _, messages = house.run("sidecars", "--all", status=1, under=as_a_user())
    locked.parent.chmod(0o755)
    assert "read-only" in messages
    assert "Permission denied" in messages
    assert "Wrote 1 sidecar" in messages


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


def test_what_digikam_removed_from_a_sidecar_of_its_own_stays_removed(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    retag(path, "-XMP:Subject=Gone", "-XMP:Description=Old")
    Path(f"{path}.xmp").write_text(samples.xmp('<t:Make xmlns:t="http://ns.adobe.com/tiff/1.0/">Acme</t:Make>'))
    for _ in range(2):
        house.index()
        assert words(house, path) == ([], "", 0)
        write(house)


def test_a_keyword_with_a_slash_and_our_guesses_come_back_from_digikam_as_they_went(house, written):
    """On any change of tags, digiKam fills every list from its own tree, with the leaves in the flat one."""
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([written]), "AC/DC", True))
    write(house)
    paths = [*exiftool(f"{written}.xmp")["TagsList"], "photoorg/Guess/Looks like Coast"]
    lists = [f"-TagsList={path}" for path in paths] + [f"-Subject={path.split('/')[-1]}" for path in paths]
    retag(f"{written}.xmp", *lists, *(f"-HierarchicalSubject={path.replace('/', '|')}" for path in paths))
    house.index()
    assert sorted(house.photo(written).notes.keywords) == ["AC/DC", "One", "Two"]
    assert write(house) == 0
    house.undo()
    write(house)
    assert "DC" not in Path(f"{written}.xmp").read_text()


def test_an_event_that_two_catalogs_titled_apart_gets_the_latest_title_and_keeps_its_ids(house, another):
    path, _ = house.shoot("a", "2022-08-06 11:00", 2)
    house.index()
    second = another()
    ids = [each.photo(path).event for each in (house, second)]
    for household, title in (house, "First"), (second, "Second"), (house, "Third"):
        household.run("edit", path, "--event-title", title)
    for household in second, house, second:
        write(household)
    assert [(each.event(path).id, each.event(path).title) for each in (house, second)] == [(id, "Third") for id in ids]


@pytest.mark.parametrize("target", ["a0.jpg", "a0.xmp", "a0.jpg.xmp"])
def test_the_parents_of_a_keyword_stay_keywords(house, target):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    tree = ["-Subject=Family", "-Subject=Smiths", "-Subject=Anna", "-HierarchicalSubject=Family|Smiths|Anna"]
    retag(house.folder / target, *tree)
    for _ in range(3):
        house.index()
        assert sorted(house.photo(path).notes.keywords) == ["Anna", "Family", "Smiths"]
        write(house)
    assert sorted(exiftool(f"{path}.xmp")["Subject"]) == ["Anna", "Family", "Smiths"]


def test_an_album_leaves_a_keyword_of_its_name_alone(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    Path(f"{path}.xmp").write_text(notes("", 0, "Wedding", "Anna"))
    house.index()
    house.run("edit", path, "--add-to-album", "Wedding")
    for _ in range(2):
        write(house)
        house.index()
        assert sorted(house.photo(path).notes.keywords) == ["Anna", "Wedding"]
        house.undo()
    assert sorted(exiftool(f"{path}.xmp")["Subject"]) == ["Anna", "Wedding"]


@pytest.mark.parametrize("target", ["a0.jpg", "a0.xmp"])
def test_the_sidecars_copy_of_other_tags_follows_them(house, target, another):
    (path,) = house.shoot("a", "2022-08-06 11:00")

    def tag(keyword, caption, stars, year, degrees):
        where = [f"-XMP:GPSLatitude={degrees}", "-XMP:GPSLongitude=2"]
        when = [f"-XMP:DateTimeOriginal={year}:01:01 10:00:00", f"-DateTimeOriginal={year}:01:01 10:00:00"]
        what = ["-Subject=Kept", f"-Subject={keyword}", f"-Description={caption}", f"-Rating={stars}"]
        retag(house.folder / target, *where, *when, *what)
        house.index()

    tag("Old", "First", 1, 2020, 48)
    write(house)
    for change in ("New", "Second", 3, 2021, 49), ("Old", "Third", 2, 2019, 47):
        keyword, caption, stars, year, degrees = change
        tag(*change)
        assert words(house, path) == (["Kept", keyword], caption, stars)
        assert write(house) == 1
        assert write(house) == 0
        tags = exiftool(f"{path}.xmp")
        assert (sorted(tags["TagsList"]), tags["Description"], tags["Rating"]) == words(another(), path)
        assert tags["GPSLatitude"] == degrees
        assert tags["DateTimeOriginal"][:4] == str(year)
        assert words(house, path) == (["Kept", keyword], caption, stars)


def test_the_sidecar_keeps_the_keywords_of_tags_that_are_stripped_or_left_behind(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    path.with_suffix(".xmp").write_text(notes("Developed", 3, "Lightroom's"))
    retag(path, "-Subject=Lightroom's")
    house.index()
    write(house)
    path.with_suffix(".xmp").unlink()
    retag(path, "-XMP:all=")
    house.index()
    assert words(house, path) == (["Lightroom's"], "Developed", 3)
    assert write(house) == 0


def test_undo_leaves_alone_what_another_catalog_has_done_since(house, another):
    first, last = house.shoot("a", "2022-08-06 11:00", 2)
    house.index()
    house.run("edit", first, "--event-title", "Party", "--caption", "Ours", "--rating", "3")
    write(house)
    second = another()
    second.run("split", last)
    second.run("edit", last, "--event-title", "Afterparty")
    second.run("edit", first, "--caption", "Theirs")
    write(second)
    house.index()
    house.undo()
    write(house)
    second.index()
    for each in house, second:
        assert [event.title for event in each.events() if event.title_source == "user"] == ["Afterparty"]
        assert len(each.events()) == 2
        assert words(each, first) == ([], "Theirs", 0)


def test_a_change_that_was_undone_here_does_not_overrule_another_programs(house, written):
    house.correct(corrections.set_caption(house.ids([written]), "Oops"))
    house.undo()
    retag(f"{written}.xmp", "-Description=Theirs")
    write(house)
    assert house.photo(written).notes.caption == "Theirs"
    assert exiftool(f"{written}.xmp")["Description"] == "Theirs"
