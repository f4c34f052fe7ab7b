"""A photo is its content, and what the user said stays with it."""

import os
import shutil
from datetime import datetime

import pytest

from photoorg.library import corrections, folders, indexer
from tests import samples
from tests.samples import photo

WHEN = datetime(2020, 5, 1, 12)


@pytest.fixture
def marked(house):
    """The first of three photos, with a keyword, in a titled event."""
    path = house.shoot("card/a", "2020-05-01 12:00", 3)[0]
    house.index()
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "Anna", True))
    house.correct(corrections.set_event_title(house.library.catalog, [house.photo(path).event], "Our day"))
    return path


def holds(house, path):
    return (house.photo(path).notes.keywords, house.event(path).title) == (["Anna"], "Our day")


def names(house):
    return sorted([os.path.basename(file) for file in each.files] for each in house.photos())


def test_copies_pairs_live_photos_and_edited_twins_are_one_photo(house):
    shutil.copy(photo(house.folder / "a.jpg", WHEN), house.folder / "copy of a.jpg")
    photo(house.folder / "b.JPG", WHEN)
    samples.raw(house.folder / "b.dng", WHEN)
    photo(house.folder / "c.jpg", WHEN)
    samples.clip(house.folder / "c.mov", creation_time="2020-05-01T10:00:01Z")
    photo(house.folder / "IMG_1234.jpg", WHEN)
    photo(house.folder / "IMG_E1234.jpg", WHEN)
    photo(house.folder / "d.jpg", WHEN)
    photo(house.folder / "d-edited.jpg", camera=None)
    house.index()
    assert names(house) == [
        ["IMG_E1234.jpg", "IMG_1234.jpg"],
        ["a.jpg", "copy of a.jpg"],
        ["b.JPG", "b.dng"],
        ["c.jpg", "c.mov"],
        ["d-edited.jpg", "d.jpg"],
    ]


def test_files_that_only_share_a_name_are_not(house):
    photo(house.folder / "a.jpg", WHEN)
    photo(house.folder / "a.png", camera=None)
    samples.raw(house.folder / "a.dng", WHEN.replace(year=2015))
    samples.clip(house.folder / "a.mov", seconds=20, creation_time="2020-05-01T12:00:00Z")
    photo(house.folder / "other" / "a.jpg", WHEN)
    (house.folder / "empty.jpg").touch()
    (house.folder / "empty too.jpg").touch()
    house.index()
    assert len(house.photos()) == 7


def test_two_photos_that_turn_out_to_be_one_keep_both_their_words(house):
    jpeg, raw = photo(house.folder / "a.jpg", WHEN), samples.raw(house.folder / "raw" / "a.dng", WHEN)
    house.index()
    for path, word in (jpeg, "one"), (raw, "two"):
        house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), word, True))
    raw.rename(house.folder / "a.dng")
    house.index()
    assert [(len(each.files), each.notes.keywords) for each in house.photos()] == [(2, ["one", "two"])]


def test_corrections_follow_a_rename_to_any_name(house, marked):
    moved = marked.rename(house.folder / os.fsdecode(b"caf\xe9 <b>&'%.jpg"))
    house.index("thumbnails")
    assert holds(house, moved)
    assert house.photo(moved).files == [str(moved)]


def test_corrections_follow_to_another_drive(house, marked):
    house.folder = house.folder.rename(house.folder.with_name("new drive"))
    house.index()
    assert holds(house, house.folder / "card" / marked.name)


def test_corrections_survive_an_editor_saving_in_place_but_not_a_camera_reusing_the_name(house, marked):
    photo(marked, WHEN, image=samples.noise("retouched"))
    house.index()
    assert holds(house, marked)
    photo(marked, WHEN.replace(year=2023), image=samples.noise("new card"))
    house.index()
    assert house.photo(marked).notes.keywords == []


def test_a_deleted_photo_leaves_and_comes_back_whole(house, marked):
    content = marked.read_bytes()
    shutil.rmtree(marked.parent)
    house.shoot("b", "2021-01-01 12:00")
    house.index()
    assert len(house.photos()) == len(house.events()) == 1
    (house.folder / "back.jpg").write_bytes(content)
    house.index()
    assert holds(house, house.folder / "back.jpg")


@pytest.mark.parametrize("leaves_mount_point", [False, True])
@pytest.mark.parametrize("drive", [".", "card"])
def test_an_unplugged_drive_makes_photos_offline_and_still_searchable(house, marked, drive, leaves_mount_point):
    if drive == "card" and not leaves_mount_point:  # a drive within the folder is told by its id
        with house.library.catalog.db.writing():
            (row,) = house.library.catalog.directories.under(str(marked.parent))
            house.library.catalog.directories.save([row._replace(drive="another")])
        (house.folder / "notes.txt").touch()
    mount = (house.folder / drive).resolve()
    away = mount.rename(house.folder.with_name("away"))
    if leaves_mount_point:
        mount.mkdir()
    house.index()
    assert [each.is_offline for each in house.photos()] == [True] * 3
    assert house.find("anna") == [marked]
    away.replace(mount)
    assert house.index().read == 0
    assert holds(house, marked)
    assert not house.photo(marked).is_offline


def test_a_photo_that_icloud_took_back_is_offline_and_keeps_its_date(house, marked):
    marked.rename(marked.with_name(f".{marked.name}.icloud")).write_text("a stub")
    (house.folder / ".never seen.jpg.icloud").write_text("a stub")
    house.index("thumbnails")
    assert (house.photo(marked).is_offline, house.photo(marked).taken, holds(house, marked)) == (True, WHEN, True)
    assert [each.problem for each in house.photos() if each.is_offline] == ["", ""]


@pytest.mark.parametrize("folder", [".", "card"])
def test_a_folder_can_be_left_out_and_put_back(house, marked, folder):
    house.correct(corrections.leave_out_folder(house.library.catalog, house.folder / folder))
    indexer.index(house.library, indexer.Request(folders.folders(house.library.catalog).roots, indexer.TIMELINE))
    assert house.photos() == house.events() == []
    assert house.undo().rescan
    house.index()
    assert holds(house, marked)


def test_a_changed_sidecar_is_read_again_and_nothing_else_is(house, marked):
    marked.with_suffix(".xmp").write_text(samples.xmp(samples.bag("dc:subject", "Rome")))
    assert [house.index().read, house.index().read] == [1, 0]
    assert house.photo(marked).notes.keywords == ["Rome", "Anna"]


def test_our_own_folder_is_not_indexed(house):
    house.shoot("a", "2020-05-01 12:00")
    house.folder = house.folder.parent
    house.index("thumbnails")
    house.index("thumbnails")
    assert len(house.photos()) == 1


@pytest.mark.parametrize("new_name", ["grandma.jpg", "zebra.jpg"])
@pytest.mark.parametrize("is_seen_between", [True, False])
def test_a_name_that_is_used_again_is_another_photo(house, new_name, is_seen_between):
    path = photo(house.folder / "scan.jpg", camera=None, image=samples.noise(1))
    house.index()
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "Grandma", True))
    renamed = path.rename(house.folder / new_name)
    if is_seen_between:
        house.index()
    photo(path, camera=None, image=samples.noise(2))
    house.index()
    assert (house.photo(renamed).notes.keywords, house.photo(path).notes.keywords) == (["Grandma"], [])


def test_a_new_photo_does_not_inherit_from_a_deleted_one(house, marked):
    path = photo(house.folder / "image.jpg", camera=None, image=samples.noise(1))
    house.index()
    house.correct(corrections.set_hidden(house.ids([path]), True))
    path.unlink()
    house.index()
    photo(path, WHEN, image=samples.noise(2))
    house.index()
    assert not house.photo(path).is_hidden


def test_undo_follows_a_photo_that_joins_its_raw_file(house):
    samples.raw(house.folder / "1.dng", WHEN)
    house.index()
    path = photo(house.folder / "b" / "1.jpg", WHEN)
    house.index()
    house.correct(corrections.set_rating(house.ids([path]), 3))
    path = path.rename(house.folder / "1.jpg")
    house.index()
    assert [each.rating for each in house.photos()] == [3]
    house.undo()
    assert house.photo(path).rating == 0


def test_a_folder_that_was_left_out_stays_out_when_those_above_it_are_renamed(house):
    photo(house.folder / "2022" / "private" / "a.jpg", WHEN)
    photo(house.folder / "2022" / "b.jpg", WHEN)
    house.index()
    house.correct(corrections.leave_out_folder(house.library.catalog, house.folder / "2022" / "private"))
    for old, new in ("2022", "Rome"), ("Rome", "Italy"):
        (house.folder / old).rename(house.folder / new)
        house.index()
        assert names(house) == [["b.jpg"]]


def test_a_library_folder_that_was_renamed_leaves_no_ghosts(house, marked):
    old = house.folder
    house.folder = old.rename(old.with_name("Photos"))
    house.index()
    (house.folder / "card" / "a1.jpg").unlink()
    indexer.index(house.library, indexer.Request(folders.folders(house.library.catalog).roots, indexer.TIMELINE))
    assert names(house) == [["a0.jpg"], ["a2.jpg"]]


def test_an_album_is_renamed_also_for_a_photo_that_is_away(house, marked, tmp_path):
    house.correct(corrections.set_album(house.library.catalog, house.ids([marked]), "Old", True))
    shutil.move(marked, tmp_path)
    house.index()
    house.correct(corrections.rename_album(house.library.catalog, "Old", "New"))
    shutil.move(tmp_path / marked.name, marked)
    house.index()
    assert house.photo(marked).notes.albums == ["New"]
