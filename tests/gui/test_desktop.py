"""The trash as Windows and macOS get it: through Qt, which here uses this system's."""

from types import SimpleNamespace

import pytest

from photoorg.gui.services import desktop
from photoorg.library.files.trash import plan_photos
from photoorg.library.files.trash import trash as trash_plan


@pytest.fixture(autouse=True)
def on_windows(monkeypatch, trash):
    trash.mkdir(parents=True)
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("send2trash.send2trash", None)  # which may delete for good there


def test_undo_finds_a_file_where_the_system_said_that_it_went(house, trash):
    (path,) = house.shoot("a", "2020-05-01 12:00")
    house.index()
    trash_plan(house.library, plan_photos(house.library, house.ids([path])), desktop.move_to_trash)
    assert (path.exists(), (trash / path.name).exists()) == (False, True)
    (trash.parent / "info" / f"{path.name}.trashinfo").unlink()
    assert (house.undo().problems, path.exists()) == ([], True)


def test_a_file_that_the_bin_will_not_take_is_not_deleted(house, monkeypatch):
    (path,) = house.shoot("a", "2020-05-01 12:00")
    house.index()
    refusing = SimpleNamespace(moveToTrash=lambda: False, errorString=lambda: "Unspecified error")
    monkeypatch.setattr(desktop, "QFile", lambda path: refusing)
    outcome = trash_plan(house.library, plan_photos(house.library, house.ids([path])), desktop.move_to_trash)
    assert (path.exists(), "would not take it" in outcome.problems[0], len(house.photos())) == (True, True, 1)
