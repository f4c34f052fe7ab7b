"""A sidecar that we wrote goes on being changed, by us, by other programs and by other catalogs."""

import shutil
from pathlib import Path

import pytest

from photoorg.library import corrections
from photoorg.library.queries import browse
from tests import samples
from tests.library.test_sidecars import notes, words, write
from tests.namespaces import as_a_user
from tests.samples import exiftool, retag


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


def test_a_file_that_was_only_retagged_since_the_scan_gets_its_sidecar(house, written):
    retag(written, "-Artist=Me")
    house.correct(corrections.set_rating(house.ids([written]), 5))
    assert write(house) == 1
    assert exiftool(f"{written}.xmp")["Rating"] == 5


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
