"""Drives are told apart, and a library is followed to wherever it goes."""

import json
import os
import shutil
import sys
import unicodedata
from dataclasses import replace

import pytest

from photoorg.errors import PhotoorgError
from photoorg.home import Home
from photoorg.indexing.roots import folder_statement
from photoorg.library import corrections, folders, indexer
from photoorg.library.library import Library
from photoorg.library.queries import health
from tests import samples
from tests.namespaces import in_namespace

# Two drives that hold the folders "a" and "b". `show` prints the photos, as one line of JSON.
TWO_DRIVES = """
    cd "$1"; export PHOTOORG_HOME="$1/home"; python="$2"
    org() { "$python" -m photoorg "$@"; }
    show() { org index "$@" --until timeline; org photos --json; }
    mkdir A B E F
    mount -t tmpfs first A; cp -a a/. A; mount -t tmpfs second B; cp -a b/. B
"""


def on_two_drives(house, script):
    """For each `show`: by each photo's files, its caption and whether it is offline."""
    root = house.folder.parent
    house.library.close()
    done = in_namespace(TWO_DRIVES + script, "sh", root, sys.executable)
    assert done.returncode == 0, done.stderr
    shown = [
        {" ".join(os.path.relpath(f, root) for f in p["files"]): (p["caption"], p["offline"]) for p in json.loads(line)}
        for line in done.stdout.splitlines()
    ]
    return shown, done.stderr


def fill(house, *names):
    for n, name in enumerate(names):
        samples.photo(house.folder.parent / name, f"2020:05:{n + 1:02} 12:00:00", image=samples.noise(name))


def scan_all(house):
    return indexer.index(house.library, indexer.Request(folders.folders(house.library.catalog).roots, indexer.TIMELINE))


def test_another_drive_at_the_same_mount_point_leaves_the_first_ones_photos_offline(house):
    fill(house, "a/x/1.jpg", "a/y/2.jpg", "b/x/1.jpg", "b/x/3.jpg")
    script = """
        first() { unshare -m sh -ec 'umount B; mount --move A E; "$0" -m photoorg "$@"' "$python" "$@"; }
        second() { unshare -m sh -ec 'umount A; mount --move B E; "$0" -m photoorg "$@"' "$python" "$@"; }
        first index E --until timeline; first edit E/y/2.jpg --caption Mine
        second index --until timeline; second edit E/x/1.jpg --caption Other; second search is:offline --json
        first index --until timeline; first search is:offline --json
    """
    (with_second, with_first), _ = on_two_drives(house, script)
    assert with_second == {"E/x/1.jpg": (None, True), "E/y/2.jpg": ("Mine", True)}
    assert with_first == {"E/x/1.jpg": ("Other", True), "E/x/3.jpg": (None, True)}


def test_a_drive_at_a_new_mount_point_is_found_there_and_nothing_is_read_again(house):
    fill(house, "a/Photos/1.jpg", "a/Photos/private/2.jpg", "b/Photos/1.jpg")
    script = """
        mount --move A E; org index E/Photos --until timeline
        org edit E/Photos/1.jpg --caption Mine; org exclude E/Photos/private
        mount --move E F; show; mount --move B E; show; org undo; org photos --json
    """
    (moved, beside_another, undone), messages = on_two_drives(house, script)
    assert moved == beside_another == {"F/Photos/1.jpg": ("Mine", False)}
    assert undone == moved | {"F/Photos/private/2.jpg": (None, False)}
    assert messages.count("Read 0 files") == 2


def test_a_backup_that_stands_in_for_an_absent_drive_loses_none_of_its_photos(house):
    fill(house, "a/1.jpg", "a/2.jpg", "a/3.jpg")
    shutil.copytree(house.folder.parent / "a", house.folder.parent / "b", ignore=lambda *_: ["3.jpg"])
    script = """
        mount --move A E; org index E --until timeline; org edit E/1.jpg E/3.jpg --caption Mine
        umount E; mount --move B F; show F
    """
    (shown,), _ = on_two_drives(house, script)
    assert shown == {"F/1.jpg": ("Mine", False), "F/2.jpg": (None, False), "E/3.jpg": ("Mine", True)}


def test_opening_a_memory_card_says_that_nothing_was_copied(house):
    fill(house, "a/DCIM/100ACME/1.jpg", "b/Backup/DCIM/100ACME/2.jpg")
    _, messages = on_two_drives(house, "show A; show A/DCIM/100ACME; show B/Backup")
    assert messages.count("have not been copied") == 2


@pytest.fixture
def private(house):
    """A captioned photo, and one in a folder that is left out."""
    fill(house, "Pictures/2020/a.jpg", "Pictures/2020/private/b.jpg")
    house.index()
    house.correct(corrections.set_caption(house.ids([house.folder / "2020" / "a.jpg"]), "Mine"))
    house.correct(corrections.leave_out_folder(house.library.catalog, house.folder / "2020" / "private"))
    return house


def is_only_at(house, folder):
    shown = [(each.id, each.files, each.notes.caption, each.is_offline) for each in house.photos()]
    return (
        shown == [(1, [str(folder / "2020" / "a.jpg")], "Mine", False)]
        and not health.health(house.library.catalog).problems
    )


@pytest.mark.parametrize("copy", [shutil.copy2, shutil.copyfile], ids=["with its times", "without"])
@pytest.mark.parametrize(("moved", "opened"), [("new", "new"), ("new/Pictures", "new")])
def test_a_folder_that_was_moved_is_the_same_library_at_its_new_path(private, tmp_path, copy, moved, opened):
    shutil.copytree(private.folder, tmp_path / moved, copy_function=copy)
    shutil.rmtree(private.folder)
    scan_all(private)
    private.folder = tmp_path / opened
    private.index()
    scan_all(private)
    assert is_only_at(private, tmp_path / moved)
    assert folders.folders(private.library.catalog).roots == [str(tmp_path / opened)]


def test_a_catalog_that_was_copied_with_its_photos_uses_the_copies(private, tmp_path):
    private.library.close()
    shutil.copytree(private.folder.parent, tmp_path / "copy")
    private.library = Library(replace(Home.at(tmp_path / "copy" / "home"), shared=private.home.shared))
    assert scan_all(private).read == 0
    assert is_only_at(private, tmp_path / "copy" / "Pictures")


def test_a_catalog_from_windows_finds_its_folder_here(private):
    def on_windows(path):
        return "D:\\Fotos" + os.fsdecode(path).removeprefix(str(private.folder)).replace("/", "\\")

    catalog, known = private.library.catalog, folders.folders(private.library.catalog)
    with catalog.db.writing():
        rows = catalog.directories.having()
        catalog.directories.save(row._replace(path=os.fsencode(on_windows(row.path)), drive="1A2B3C4D") for row in rows)
        for path in (*known.included, *known.excluded):
            catalog.statements.put(
                [folder_statement(path, None), folder_statement(on_windows(path), path in known.included)]
            )
    scan_all(private)
    assert [each.is_offline for each in private.photos()] == [True]
    private.index()
    scan_all(private)
    assert is_only_at(private, private.folder)


def test_another_folder_in_the_place_of_the_librarys_counts_as_another_drive(private):
    first = private.folder.rename(private.folder.with_name("first"))
    fill(private, "Pictures/2020/c.jpg")
    scan_all(private)
    assert [(each.notes.caption, each.is_offline) for each in private.photos()] == [("Mine", True), ("", False)]
    private.folder.rename(private.folder.with_name("second"))
    first.rename(private.folder)
    assert scan_all(private).read == 0
    assert [(each.notes.caption, each.is_offline) for each in private.photos()] == [("Mine", False), ("", True)]


def test_a_folder_is_the_same_folder_however_its_accents_are_typed(house):
    composed, apart = (unicodedata.normalize(form, "Zürich") for form in ("NFC", "NFD"))
    fill(house, f"Pictures/{apart}/{apart}.jpg")
    house.index()
    assert folders.add_folders(house.library.catalog, [house.folder / composed]).paths == [str(house.folder / apart)]
    assert house.ids([house.folder / composed / f"{composed}.jpg"]) == [1]
    house.correct(corrections.leave_out_folder(house.library.catalog, house.folder / composed))
    assert house.photos() == []


def test_on_a_disk_that_ignores_case_a_folder_is_the_same_in_any_case(house, monkeypatch):
    fill(house, "Pictures/Rome/a.jpg")
    house.index()
    typed, exists = house.folder / "ROME", os.path.lexists
    monkeypatch.setattr(os.path, "lexists", lambda path: exists(str(path).replace("ROME", "Rome")))
    assert folders.add_folders(house.library.catalog, [typed]).paths == [str(house.folder / "Rome")]
    assert house.ids([typed / "a.jpg"]) == [1]


def test_leaving_out_a_folder_that_is_not_there_is_refused(private):
    with pytest.raises(PhotoorgError, match="There is no folder"):
        corrections.leave_out_folder(private.library.catalog, private.folder / "Privat")


def test_a_folder_under_a_second_name_is_not_added_twice(house):
    """A bind mount stands for another case on macOS or Windows: one folder, and no link to give it away."""
    fill(house, "a/1.jpg", "b/2.jpg")
    (_, shown), _ = on_two_drives(house, "mount --bind A E; show A; show E")
    assert list(shown) == ["A/1.jpg"]
