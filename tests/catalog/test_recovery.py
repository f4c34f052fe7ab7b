"""Recovery takes the newest of everything that survived, and never locks the user out."""

import json
import os
import shutil
from datetime import datetime

import pytest

from photoorg.library import corrections
from tests import samples
from tests.catalog.test_catalog import with_keyword

JUNK = b"not a database " * 4000
PAGE_SIZE = 4096


def log_of(house):
    return house.home.data / "backups" / "corrections.jsonl"


def caption(house, path, text):
    house.correct(corrections.set_caption(house.ids([path]), text))


def ruin(house, *more):
    """Overwrite the catalog and any more files with junk, then open the library and index it."""
    house.library.close()
    for path in house.home.catalog, *more:
        path.write_bytes(JUNK)
    house.reopen()
    house.index()


def spoil_table(house, table):
    """Close the library, and overwrite the first page of one of its tables."""
    page = house.library.catalog.db.value("SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    house.library.close()
    with house.home.catalog.open("r+b") as file:
        file.seek((page - 1) * PAGE_SIZE)
        file.write(b"\xff" * PAGE_SIZE)


@pytest.mark.parametrize("damage", [b"not a database" * 99, b""], ids=["overwritten", "emptied"])
def test_a_ruined_catalog_is_set_aside_and_restored_with_every_correction(house, damage):
    path = with_keyword(house)
    newer = house.shoot("after the backup", "2021-01-01 10:00", 2)[1]
    house.index()
    house.correct(corrections.set_event_title(house.library.catalog, [house.photo(newer).event], "Our day"))
    house.library.close()
    house.home.catalog.write_bytes(damage)
    house.reopen()
    assert "restored from the backup" in house.library.notice
    assert [file.read_bytes() for file in house.home.data.glob("damaged-*.sqlite")] == [damage]
    house.index()
    assert house.photo(path).notes.keywords == ["Anna"]
    assert house.event(newer).title == "Our day"
    assert len(house.photos()) == 3


def test_damage_deep_in_the_file_is_mended_at_the_next_start(house):
    path = with_keyword(house)
    spoil_table(house, "photos")
    _, messages = house.run("photos", status=1)
    assert "Start photoorg again" in messages
    _, messages = house.run("index", "--until", "timeline")
    assert "restored" in messages
    output, _ = house.run("photos")
    assert f"{path}  Anna" in output


@pytest.mark.parametrize(("sound_backups", "notice"), [(0, "started anew"), (1, "restored from")])
def test_each_backup_is_tried_in_turn_and_with_none_the_log_is_enough(house, sound_backups, notice):
    path = with_keyword(house)
    house.library.catalog.db.back_up("newer")
    backups = sorted((house.home.data / "backups").glob("*.sqlite"), key=os.path.getmtime)
    ruin(house, *backups[sound_backups:])
    assert notice in house.library.notice
    assert house.photo(path).notes.keywords == ["Anna"]


def test_a_short_log_does_not_undo_a_newer_backup(house):
    path = with_keyword(house)
    caption(house, path, "Old")
    short = log_of(house).read_bytes()
    caption(house, path, "New")
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "Anna", False))
    house.library.catalog.db.back_up("newer")
    log_of(house).write_bytes(short)
    ruin(house)
    assert house.photo(path).notes.caption == "New"
    assert house.photo(path).notes.keywords == []
    assert house.library.catalog.history.next_name(redo=False) == "Remove keyword “Anna”"


def test_what_can_be_read_of_the_damaged_catalog_makes_up_for_a_lost_log(house):
    with_keyword(house)
    (newer,) = house.shoot("after the backup", "2021-01-01 10:00")
    house.index()
    caption(house, newer, "Mine")
    log_of(house).unlink()
    spoil_table(house, "photos")
    house.run("photos", status=1)
    house.reopen()
    house.index()
    assert house.photo(newer).notes.caption == "Mine"


def test_the_log_makes_up_for_a_write_ahead_log_that_a_kill_left_damaged(house, tmp_path):
    path = with_keyword(house)
    house.reopen()
    (newer,) = house.shoot("b", "2021-01-01 10:00")
    house.index()
    caption(house, path, "One")
    caption(house, newer, "Two")
    shutil.copytree(house.home.data, tmp_path / "as killed", ignore=lambda *_: ["catalog.sqlite-shm"])
    (tmp_path / "as killed" / "catalog.sqlite-wal").write_bytes(JUNK)
    house.reopen(data=tmp_path / "as killed")
    assert "have been put back" in house.library.notice
    house.shoot("a new one", "2022-01-01 10:00")
    house.index()
    assert [photo.notes.caption for photo in house.photos()] == ["One", "Two", ""]
    house.reopen(data=tmp_path / "as killed")
    assert house.library.notice == ""


@pytest.mark.parametrize(
    "line",
    [
        7,
        None,
        [1, 2, 3],
        [[["photo", 1]], []],
        [[["photo", 1, "rating", "", "five"]], [[1, 10**30]]],
        {"said": [["photo", 1, "no such field", "", 1, 5]], "files": [], "serial": 10**17},
        {"said": [], "files": [[1]], "serial": "x"},
    ],
)
def test_a_line_of_the_wrong_shape_in_the_log_is_passed_over(house, line):
    path = with_keyword(house)
    with log_of(house).open("ab") as log:
        log.write(b"\n\xff\0\n" + json.dumps(line).encode())
    house.reopen()
    caption(house, path, "Mine")
    ruin(house)
    assert house.photo(path).notes.keywords == ["Anna"]
    assert house.photo(path).notes.caption == "Mine"


@pytest.mark.parametrize("name", ["catalog.users", "catalog.lock", "catalog.restoring", "indexing.lock"])
def test_junk_in_a_lock_or_a_marker_stops_nothing(house, name):
    path = with_keyword(house)
    house.library.close()
    (house.home.data / name).write_bytes(b"\xff" + JUNK)
    house.reopen()
    house.index()
    assert house.photo(path).notes.keywords == ["Anna"]
    assert house.undo().changed


@pytest.mark.parametrize("is_in_backup", [True, False])
def test_a_photo_that_was_edited_and_renamed_after_its_correction_keeps_it_through_a_restore(house, is_in_backup):
    with_keyword(house)
    path = samples.photo(house.folder / "b.jpg", datetime(2021, 1, 1, 12))
    house.index()
    if is_in_backup:
        house.library.catalog.db.back_up("newer")
    caption(house, path, "Mine")
    samples.photo(path, datetime(2021, 1, 1, 12), image=samples.noise("retouched"))
    house.index()
    path = path.rename(house.folder / "c.jpg")
    ruin(house)
    assert house.photo(path).notes.caption == "Mine"


def test_a_restore_after_the_library_moved_leaves_nothing_at_the_old_path(house):
    path = with_keyword(house)
    house.folder = house.folder.rename(house.folder.with_name("Moved"))
    house.index()
    ruin(house)
    (photo,) = house.photos()
    assert photo.files == [str(house.folder / path.name)]
    assert photo.notes.keywords == ["Anna"]


@pytest.mark.parametrize(
    "spoilt", [b"corrections (id INTEGER PRIMARY KEY, nbme", b"corrections \xa8id INTEGER PRIMARY KEY, name"]
)
def test_one_wrong_byte_in_a_tables_definition_locks_nobody_out(house, spoilt):
    path = with_keyword(house)
    house.library.catalog.db.back_up("newer")
    house.library.close()
    for file in house.home.catalog, house.home.data / "backups" / "newer.sqlite":
        file.write_bytes(file.read_bytes().replace(b"corrections (id INTEGER PRIMARY KEY, name", spoilt))
    house.reopen()
    assert "restored from" in house.library.notice
    caption(house, path, "Still works")
    assert house.photo(path).notes.keywords == ["Anna"]
    assert house.photo(path).notes.caption == "Still works"


def test_the_first_listing_after_a_restore_shows_the_corrections(house):
    path = with_keyword(house)
    house.library.close()
    house.home.catalog.unlink()
    output, _ = house.run("photos")
    assert f"{path}  Anna" in output
