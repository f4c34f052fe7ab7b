"""The trash checks each file first, takes only what it listed, and is undone like any other step."""

import json
import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from photoorg.errors import PhotoorgError
from photoorg.library import corrections
from photoorg.library.bins import freedesktop_bin
from photoorg.library.corrections import journal
from photoorg.library.files import duplicates
from photoorg.library.files.duplicates import Side
from photoorg.library.files.trash import plan_photos
from photoorg.library.files.trash import trash as trash_plan
from tests import samples
from tests.library.test_sidecars import notes
from tests.samples import photo

pytestmark = pytest.mark.usefixtures("trash")
WHEN = datetime(2020, 5, 1, 12)


def contents(folder):
    """The bytes of every file under the folder, by its relative path."""
    return {str(each.relative_to(folder)): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def throw_away(house, *paths, bin=freedesktop_bin):
    return trash_plan(house.library, plan_photos(house.library, house.ids(paths)), bin)


def keep(house, kept, other):
    """Keep only one of two duplicates. Returns the plan and the outcome."""
    kept_id, other_id = house.ids([kept, other])
    kept_side = Side(kept_id, str(kept))
    plan = duplicates.plan_keeping(house.library, kept_side, Side(other_id, str(other)))
    return plan, duplicates.keep_one(house.library, kept_side, plan, freedesktop_bin)


def test_it_lists_and_takes_all_that_belongs_to_a_photo_and_undo_puts_it_back(house, trash):
    path = photo(house.folder / os.fsdecode(b"IMG_1 caf\xe9%.jpg"), WHEN)
    samples.raw(path.with_suffix(".dng"), WHEN)
    for attendant in path.with_suffix(".xmp"), Path(f"{path}.xmp"):
        attendant.write_text(samples.xmp(""))
    path.with_suffix(".AAE").write_text("an edit")
    Path(f"{path}.json").write_text('{"photoTakenTime": {}}')
    (house.folder / "metadata.json").write_text('{"title": "An album"}')
    house.index("thumbnails")
    house.correct(corrections.set_caption(house.ids([path]), "Mine"))
    before = contents(house.folder)
    thumbnail = house.thumbnail(house.photo(path))
    plan = plan_photos(house.library, house.ids([path]))
    trash_plan(house.library, plan, freedesktop_bin)
    its_files = sorted(before.keys() - {"metadata.json"})
    assert [os.path.basename(each) for each in plan.paths] == its_files
    assert sorted(contents(trash)) == its_files
    assert house.photos() == []
    assert not os.path.exists(thumbnail)
    _, messages = house.run("undo")
    assert "Undid: Move 1 photo to the trash" in messages
    assert contents(house.folder) == before
    assert contents(trash.parent) == {}
    assert house.photo(path).notes.caption == "Mine"
    assert journal.next_steps(house.library.catalog) == ("Set caption", None)


def test_a_sidecar_that_another_photo_shares_stays(house):
    path = photo(house.folder / "a.jpg", WHEN)
    photo(house.folder / "a.png", camera=None)
    for suffix in ".xmp", ".AAE":
        path.with_suffix(suffix).write_text(samples.xmp(""))
    house.index()
    throw_away(house, path)
    assert sorted(contents(house.folder)) == ["a.AAE", "a.png", "a.xmp"]


@pytest.mark.parametrize("is_disguised", [False, True], ids=["", "with the same size and time"])
def test_it_takes_nothing_that_came_after_the_list(house, is_disguised):
    replaced = house.folder / "a.bmp"
    other = house.folder / "b.bmp"
    for path in replaced, other:
        samples.noise(path.name).save(path)
    house.index()
    plan = plan_photos(house.library, house.ids([replaced, other]))
    status = replaced.stat()
    samples.noise("never indexed").save(replaced)
    if is_disguised:
        os.utime(replaced, ns=(status.st_atime_ns, status.st_mtime_ns))
    Path(f"{other}.xmp").write_text(samples.xmp(""))
    outcome = trash_plan(house.library, plan, freedesktop_bin)
    assert sorted(contents(house.folder)) == ["a.bmp", "b.bmp.xmp"]
    assert "has changed since it was indexed" in outcome.problems[0]
    assert house.index().read == 1


def test_it_never_touches_another_programs_library(house):
    path = photo(house.folder / "Photos Library.photoslibrary" / "originals" / "A" / "a.jpg")
    house.index()
    plan = plan_photos(house.library, house.ids([path]))
    assert plan.paths == []
    assert "only its own program" in plan.staying[0]
    assert not trash_plan(house.library, plan, freedesktop_bin).changed
    assert path.exists()


def test_a_file_that_the_trash_refuses_stays_with_its_sidecar_and_adds_no_step(house):
    def full_bin(path):
        raise OSError(0, "the trash is too small")

    (path,) = house.shoot("a", "2020-05-01 12:00")
    Path(f"{path}.xmp").write_text(samples.xmp(""))
    house.index()
    (problem,) = throw_away(house, path, bin=full_bin).problems
    assert "too small" in problem
    assert len(contents(house.folder)) == 2
    assert len(house.photos()) == 1
    assert journal.next_steps(house.library.catalog) == (None, None)


def test_undo_works_though_the_program_ended_halfway(house):
    def last_act(path):
        freedesktop_bin(path)
        raise SystemExit

    paths = house.shoot("a", "2020-05-01 12:00", 2)
    house.index()
    before = contents(house.folder)
    with pytest.raises(SystemExit):
        throw_away(house, *paths, bin=last_act)
    house.run("undo")
    assert contents(house.folder) == before
    assert len(house.photos()) == 2


def test_undo_says_what_it_cannot_put_back_and_undoes_nothing_older(house, trash):
    emptied, replaced = house.shoot("a", "2020-05-01 12:00", 2)
    house.index()
    house.correct(corrections.set_caption(house.ids([replaced]), "Mine"))
    throw_away(house, emptied, replaced)
    (trash / emptied.name).unlink()
    newcomer = photo(replaced, image=samples.noise("another")).read_bytes()
    _, messages = house.run("undo", status=1)
    assert "not found in the trash" in messages
    assert "another file has its name" in messages
    assert "Undo again" in messages
    _, messages = house.run("undo", status=1)
    assert "Undo again" not in messages
    assert replaced.read_bytes() == newcomer
    assert journal.next_steps(house.library.catalog)[0] == "Set caption"
    restored = (trash / replaced.name).rename(house.folder / "restored.jpg")
    house.index()
    assert house.photo(restored).notes.caption == "Mine"


def test_an_undo_that_failed_can_be_tried_again(house):
    blocked, other = house.shoot("a", "2020-05-01 12:00", 2)
    Path(f"{blocked}.xmp").write_text(samples.xmp(""))
    house.index()
    before = contents(house.folder)
    throw_away(house, blocked, other)
    blocked.write_text("in the way")
    assert house.undo().problems
    blocked.unlink()
    assert house.undo().problems == []
    assert contents(house.folder) == before
    assert house.undo() is None


def test_undo_puts_a_photo_back_where_its_folder_is_now(house):
    paths = house.shoot("a", "2020-05-01 12:00", 3)
    house.index()
    before = contents(house.folder)
    old = house.folder
    throw_away(house, paths[0])
    house.folder = old.rename(old.with_name("Photos"))
    house.index()
    assert house.undo().problems == []
    assert contents(house.folder) == before
    assert not old.exists()


def test_a_photo_that_is_put_back_by_hand_returns(house, trash):
    path, _ = house.shoot("a", "2020-05-01 12:00", 2)
    house.index()
    throw_away(house, path)
    (trash / path.name).rename(path)
    house.index()
    assert len(house.photos()) == 2


def test_keeping_one_copy_keeps_all_that_the_other_said(house):
    kept = photo(house.folder / "a.jpg", camera=None)
    Path(f"{kept}.xmp").write_text(notes("Here", 2, "One"))
    (house.folder / "Rome").mkdir()
    other = Path(shutil.copy(kept, house.folder / "Rome"))
    takeout = {
        "photoTakenTime": {"timestamp": "1341136800"},
        "favorited": True,
        "geoData": {"latitude": 41.9, "longitude": 12.5},
    }
    Path(f"{other}.json").write_text(json.dumps(takeout))
    (other.parent / "metadata.json").write_text('{"title": "Rome"}')
    house.index()
    Path(f"{other}.xmp").write_text(notes("There", 4, "Two"))  # since the scan
    plan, _ = keep(house, kept, other)
    assert plan.paths == [str(other), f"{other}.json", f"{other}.xmp"]
    house.index()
    found = house.photo(kept)
    assert found.files == [str(kept)]
    assert sorted(found.notes.keywords) == ["One", "Two"]
    assert found.notes.albums == ["Rome"]
    assert found.notes.caption == "Here · There"
    assert found.rating == 4
    assert found.is_favourite
    assert found.taken == datetime(2012, 7, 1, 12)
    assert found.lat == 41.9
    house.undo()
    assert len(house.photo(kept).files) == 2
    assert house.photo(kept).notes.caption == "Here"


def test_keeping_one_of_two_lookalikes_keeps_the_users_words_of_both(house):
    other, beside = house.shoot("a", "2020-05-01 12:00", 2, samples.PARIS)
    kept = house.folder / "small.jpg"
    with Image.open(other) as image:
        image.resize((200, 150)).save(kept)
    house.index()
    house.run(
        "edit", other, *"--caption Mine --add-to-album Best --add-scene office --event-title Party --hide".split()
    )
    house.correct(corrections.set_cover(house.library.catalog, house.ids([other])[0]))
    keep(house, kept, other)
    found = house.photo(kept)
    event = house.event(kept)
    assert found.notes.caption == "Mine"
    assert found.notes.albums == ["Best"]
    assert house.scenes(kept) == ["office"]
    assert not found.is_hidden
    assert found.taken == WHEN
    assert found.place.name == "Paris"
    assert event.title == "Party"
    assert event.cover == found.id
    assert event.id == house.photo(beside).event


def test_the_only_copy_is_never_trashed_as_a_duplicate(house):
    original = photo(house.folder / "a.jpg", WHEN)
    link = house.folder / "link.jpg"
    link.symlink_to(original)
    house.index()
    assert duplicates.duplicates(house.library) == []
    with pytest.raises(PhotoorgError, match="one file under two names"):
        keep(house, link, original)
    copy = Path(shutil.copy(original, house.folder / "copy.jpg"))
    house.index()
    original.unlink()
    with pytest.raises(PhotoorgError, match="has changed or gone"):
        keep(house, original, copy)
    assert copy.exists()


def test_a_copy_is_trashed_only_if_every_byte_agrees(house):
    kept = samples.page(house.folder / "a.tif", 1)
    other = Path(shutil.copy(kept, house.folder / "b.tif"))
    house.index()
    status = other.stat()
    samples.page(other, 2)
    os.utime(other, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(PhotoorgError, match="differs"):
        keep(house, kept, other)


def test_keeping_one_copy_keeps_the_date_that_was_shown_and_the_others_title(house):
    kept = photo(house.folder / "a.jpg", WHEN)
    other = Path(shutil.copy(kept, house.folder / "b.jpg"))
    samples.retag(f"{kept}.xmp", "-DateTimeOriginal=2020:05:01 12:00:00")
    samples.retag(f"{other}.xmp", "-DateTimeOriginal=1999:01:01 10:00:00", "-Title=Title", "-Description=Caption")
    house.index()
    assert house.photo(kept).taken.year == 1999
    keep(house, kept, other)
    assert house.photo(kept).taken.year == 1999
    assert house.photo(kept).notes.caption == "Caption · Title"
