"""Samples nominate, and whole content decides."""

import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image, ImageEnhance

from photoorg.indexing.reading import jobs
from photoorg.library import corrections, folders, indexer
from photoorg.library.corrections import journal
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
    assert len({Path(house.thumbnail(each)).read_bytes() for each in house.photos()}) == 2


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
    indexer.index(house.library, indexer.Request(until=indexer.STAGES["thumbnails"]))
    assert not os.path.exists(house.thumbnail(house.photo(path)))


@pytest.mark.parametrize("folder", [".", "card"])
@pytest.mark.parametrize("is_undone_at_once", [False, True])
def test_a_folder_that_is_left_out_in_mid_scan_strands_no_photo(house, monkeypatch, folder, is_undone_at_once):
    house.shoot("card/a", "2020-05-01 12:00", 6)
    monkeypatch.setattr("photoorg.indexing.reading.timeline._BATCH", 2)
    paths, _ = folders.add_folders(house.library.catalog, [house.folder])

    def leave_out(progress):
        if (progress.step, progress.done) == (indexer.TIMELINE.step, 2):
            journal.apply(house.library, lambda catalog: corrections.leave_out_folder(catalog, house.folder / folder))
            if is_undone_at_once:
                journal.undo_or_redo(house.library, redo=False)

    indexer.index(house.library, indexer.Request(paths, indexer.TIMELINE), leave_out)
    if not is_undone_at_once:
        assert house.photos() == []
        house.undo()
    house.index()
    assert len(house.photos()) == 6


def test_undo_follows_a_word_into_the_photo_that_took_it_over(house):
    jpeg, raw = photo(house.folder / "a.jpg", WHEN), samples.raw(house.folder / "raw" / "a.dng", WHEN)
    house.index()
    for path, keyword in (jpeg, "One"), (raw, "Two"):
        house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), keyword, True))
    raw.rename(house.folder / "a.dng")
    house.index()
    for redo, keywords in (False, ["One"]), (False, []), (True, ["One"]), (True, ["One", "Two"]):
        house.undo(redo)
        assert sorted(house.photo(jpeg).notes.keywords) == keywords


def edit(path, change):
    """As an editor does, which keeps the tags."""
    with Image.open(path) as image:
        changed, exif = change(image.convert("RGB")), image.info.get("exif", b"")
    changed.save(path, exif=exif)
    return Path(path)


def brighter(image):
    return ImageEnhance.Brightness(image).enhance(1.1)


def redacted(image):
    image.paste("black", (100, 100, 140, 130))
    return image


@pytest.mark.parametrize("change", [redacted, lambda image: image.crop((0, 0, 90, 70))], ids=["redacted", "cropped"])
@pytest.mark.parametrize("edited", ["a.jpg", "share/a.jpg"])
@pytest.mark.parametrize("has_raw", [False, True])
def test_a_copy_that_is_edited_becomes_a_photo_of_its_own_with_the_same_words(house, change, edited, has_raw):
    original = photo(house.folder / "a.jpg", WHEN)
    if has_raw:
        samples.raw(house.folder / "a.dng", WHEN)
    house.index("thumbnails")
    (house.folder / "share").mkdir()
    copy = Path(shutil.copy(original, house.folder / "share"))
    house.index()
    id = house.photo(caption(house, original)).id
    house.run("sidecars", "--all")
    edit(house.folder / edited, change)
    house.index()
    house.run("sidecars", "--all")
    assert (house.photo(original).id, house.photo(copy).files) == (id, [str(copy)])
    assert [each.notes.caption for each in house.photos()] == ["Mine", "Mine"]
    assert all("Mine" in Path(f"{path}.xmp").read_text() for path in (original, copy))
    house.undo()
    assert [each.notes.caption for each in house.photos()] == ["", ""]


def test_a_jpeg_that_is_edited_stays_with_its_raw_in_another_folder(house):
    jpeg, raw = photo(house.folder / "a.jpg", WHEN), samples.raw(house.folder / "a.dng", WHEN)
    house.index("thumbnails")
    os.renames(raw, house.folder / "raw" / "a.dng")
    edit(jpeg, brighter)
    house.index()
    assert [len(each.files) for each in house.photos()] == [2]


@pytest.mark.parametrize(("taken", "name", "has_sidecar"), [(WHEN, "a", False), (WHEN, "b", True), (None, "b", True)])
def test_a_photo_that_is_edited_and_moved_between_two_scans_keeps_its_words(house, taken, name, has_sidecar):
    path, target = photo(house.folder / "a.jpg", taken), house.folder / "2020" / f"{name}.jpg"
    house.index("thumbnails")
    id = house.photo(caption(house, path)).id
    if has_sidecar:
        house.run("sidecars", "--all")
        os.renames(f"{path}.xmp", f"{target}.xmp")
    os.renames(edit(path, brighter), target)
    house.index()
    house.run("sidecars", "--all")
    assert (house.photo(target).id, captions(house)) == (id, {target.name: "Mine"})
    assert "Mine" in Path(f"{target}.xmp").read_text()


@pytest.mark.parametrize("folder", [".", "next"])
def test_a_scan_does_not_inherit_from_another_of_its_batch(house, folder):
    path = photo(house.folder / "1.jpg", WHEN)
    house.index("thumbnails")
    caption(house, path).unlink()
    photo(house.folder / folder / "1.jpg", WHEN, image=samples.noise("another"))
    house.index()
    assert captions(house) == {"1.jpg": ""}


def test_a_cameras_exposure_vouches_for_a_photo_that_was_edited_beyond_recognition(house):
    exposure = {samples.EXIF.ExposureTime: (1, 250), samples.EXIF.FNumber: (8, 1)}
    path = photo(house.folder / "a.jpg", WHEN, tags=exposure)
    house.index("thumbnails")
    edit(caption(house, path), lambda _: samples.noise("another"))
    house.index()
    assert captions(house) == {"a.jpg": "Mine"}


def test_the_date_in_a_sidecar_that_was_left_behind_does_not_make_two_photos_one(house):
    path = photo(house.folder / "a.jpg", WHEN)
    retag(f"{path}.xmp", "-DateTimeOriginal=2020:05:01 12:00:00")
    house.index()
    photo(caption(house, path), WHEN.replace(year=2024), image=samples.noise("another"))
    house.index()
    assert captions(house) == {"a.jpg": ""}


def test_a_receipt_that_is_saved_over_another_is_another_photo(house):
    samples.drawing("page", 1).save(path := house.folder / "scan.jpg")
    house.index("thumbnails")
    samples.drawing("page", 2).save(caption(house, path))
    house.index()
    assert captions(house) == {"scan.jpg": ""}


def test_more_copies_and_lookalike_pages_than_are_fetched_at_once_are_told_apart(house):
    pages = [page(house.folder / f"{number}.tif", number) for number in range(30)]
    house.index()
    for number in range(30):
        shutil.copy(pages[-1], house.folder / f"copy {number}.tif")
    house.index()
    assert sorted(len(each.files) for each in house.photos()) == [1] * 29 + [31]
