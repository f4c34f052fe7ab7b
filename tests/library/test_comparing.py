"""Samples nominate, and whole content decides."""

import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from photoorg.library import corrections, folders, indexer, journal
from photoorg.library.pipeline import jobs
from tests import samples
from tests.samples import page, photo, retag

WHEN = datetime(2020, 5, 1, 12)
STAGES = ["timeline", "thumbnails"]


def caption(house, path, text="Mine"):
    house.correct(corrections.set_caption(house.ids([path]), text))
    return path


def captions(house):
    return {os.path.basename(file): each.notes.caption for each in house.photos() for file in each.files}


@pytest.mark.parametrize("together", [True, False])
def test_pages_that_differ_only_in_the_middle_are_two_photos_with_their_own_thumbnails(house, together):
    first = page(house.folder / "a.tif", 1)
    if not together:
        house.index()
    second = page(house.folder / "b.tif", 2)
    copy = shutil.copy(second, house.folder / "c.tif")
    house.index("thumbnails")
    assert sorted(each.files for each in house.photos()) == [[str(first)], [str(second), str(copy)]]
    assert len({Path(each.thumbnail).read_bytes() for each in house.photos()}) == 2


@pytest.mark.parametrize("until", STAGES)
def test_a_new_page_does_not_inherit_from_a_deleted_one_with_the_same_samples(house, until):
    first = page(house.folder / "a.tif", 1)
    house.index(until)
    caption(house, first).unlink()
    page(house.folder / "b.tif", 2)
    house.index(until)
    assert captions(house) == {"b.tif": ""}


@pytest.mark.parametrize("until", STAGES)
def test_two_such_pages_keep_their_own_words_when_their_names_are_swapped(house, until):
    first, second = page(house.folder / "a.tif", 1), page(house.folder / "b.tif", 2)
    house.index(until)
    caption(house, first, "First")
    caption(house, second, "Second")
    first.rename(house.folder / "c")
    second.rename(first)
    (house.folder / "c").rename(second)
    house.index(until)
    assert captions(house) == {"a.tif": "Second", "b.tif": "First"}


def test_a_page_that_was_taken_for_the_copy_of_an_absent_one_comes_apart_when_that_returns(house):
    original = page(house.folder / "drive" / "a.tif", 1)
    house.index()
    caption(house, original)
    away = original.parent.rename(house.folder.with_name("away"))
    original.parent.symlink_to("nowhere")
    page(house.folder / "a.tif", 2)
    house.index()
    original.parent.unlink()
    away.rename(original.parent)
    house.index()
    assert len(house.photos()) == 2
    assert house.photo(original).notes.caption == "Mine"


@pytest.mark.parametrize("until", STAGES)
@pytest.mark.parametrize("name", ["a.jpg", "moved/renamed.jpg"])
@pytest.mark.parametrize("change", ["-Keywords=Anna", "-AllDates+=1:0:0 3:0:0"])
def test_a_retagged_photo_keeps_its_id_and_its_corrections(house, until, name, change):
    path = photo(house.folder / "a.jpg", WHEN)
    house.index(until)
    id = house.photo(caption(house, path)).id
    os.renames(retag(path, change), house.folder / name)
    house.index(until)
    assert [(each.id, each.notes.caption, each.files) for each in house.photos()] == [
        (id, "Mine", [str(house.folder / name)])
    ]


def test_a_retagged_photo_is_known_though_a_scan_missed_it_and_another_took_its_name(house, tmp_path):
    path = photo(house.folder / "a.jpg", WHEN)
    house.index()
    outside = retag(shutil.move(caption(house, path), tmp_path), "-Artist=Me")
    house.index()
    photo(path, WHEN, image=samples.noise("another"))
    shutil.move(outside, house.folder / "z.jpg")
    house.index()
    assert captions(house) == {"a.jpg": "", "z.jpg": "Mine"}


def test_one_picture_with_two_dates_is_two_photos_while_both_are_there(house):
    photo(house.folder / "a.jpg", WHEN, image=samples.noise(1))
    house.index()
    photo(house.folder / "b.jpg", WHEN.replace(year=2021), image=samples.noise(1))
    house.index()
    assert len(house.photos()) == 2


def test_an_undated_scan_that_is_cropped_in_place_is_the_same_photo_and_another_scan_is_not(house):
    path = photo(house.folder / "scan.jpg", camera=None)
    house.index("thumbnails")
    caption(house, path)
    with Image.open(path) as image:
        cropped = image.crop((30, 20, 300, 220))
    cropped.save(path)
    house.index("thumbnails")
    assert captions(house) == {"scan.jpg": "Mine"}
    photo(path, camera=None, image=samples.noise("another", cropped.size))
    house.index("thumbnails")
    assert captions(house) == {"scan.jpg": ""}


def test_a_page_that_was_taken_for_a_retouched_one_comes_apart_when_the_first_turns_up(house, tmp_path):
    path = page(house.folder / "a.tif", 1)
    house.index("thumbnails")
    shutil.move(caption(house, path), tmp_path)
    page(path, 2)
    house.index("thumbnails")
    shutil.move(tmp_path / "a.tif", house.folder / "b.tif")
    house.index("thumbnails")
    assert len(house.photos()) == 2
    assert captions(house)["b.tif"] == "Mine"


def test_two_photos_that_become_one_keep_both_captions(house):
    jpeg, raw = photo(house.folder / "a.jpg", WHEN), samples.raw(house.folder / "raw" / "a.dng", WHEN)
    house.index()
    caption(house, jpeg, "One")
    caption(house, raw, "Two").rename(house.folder / "a.dng")
    house.index()
    assert set(captions(house).values()) == {"One · Two"}


def test_no_file_is_read_whole_for_a_first_timeline_or_a_renamed_folder(house, monkeypatch):
    house.shoot("old/a", "2020-05-01 12:00", 3)
    monkeypatch.setattr(jobs, "read_whole", None)
    monkeypatch.setattr(jobs, "sign", None)
    house.index()
    ids = [each.id for each in house.photos()]
    (house.folder / "old").rename(house.folder / "new")
    house.index()
    assert [each.id for each in house.photos()] == ids


def test_a_file_that_was_replaced_since_the_scan_gives_no_thumbnail_to_the_old_photo(house):
    path = photo(house.folder / "a.jpg", WHEN)
    house.index()
    photo(path, WHEN.replace(year=2021), image=samples.noise("another"))
    indexer.index(house.library, indexer.Request(until=indexer.Until.THUMBNAILS))
    assert not os.path.exists(house.photo(path).thumbnail)


@pytest.mark.parametrize("folder", [".", "card"])
@pytest.mark.parametrize("is_undone_at_once", [False, True])
def test_a_folder_that_is_left_out_in_mid_scan_strands_no_photo(house, monkeypatch, folder, is_undone_at_once):
    house.shoot("card/a", "2020-05-01 12:00", 6)
    monkeypatch.setattr(indexer, "_READ_BATCH", 2)
    paths, _ = folders.add_folders(house.library, [house.folder])

    def leave_out(progress):
        if (progress.stage, progress.done) == (indexer.Stage.READING, 2):
            journal.apply(house.library, lambda library: corrections.leave_out_folder(library, house.folder / folder))
            if is_undone_at_once:
                journal.step(house.library, redo=False)

    indexer.index(house.library, indexer.Request(paths, indexer.Until.TIMELINE), leave_out)
    if not is_undone_at_once:
        assert house.photos() == []
        house.undo()
    house.index()
    assert len(house.photos()) == 6


def test_undo_follows_a_word_into_the_photo_that_took_it_over(house):
    jpeg, raw = photo(house.folder / "a.jpg", WHEN), samples.raw(house.folder / "raw" / "a.dng", WHEN)
    house.index()
    for path, keyword in (jpeg, "One"), (raw, "Two"):
        house.correct(corrections.set_keyword(house.library, house.ids([path]), keyword, True))
    raw.rename(house.folder / "a.dng")
    house.index()
    for redo, keywords in (False, ["One"]), (False, []), (True, ["One"]), (True, ["One", "Two"]):
        house.undo(redo)
        assert sorted(house.photo(jpeg).notes.keywords) == keywords
