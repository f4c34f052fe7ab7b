"""Every command is run at least once, so that the fixture would catch one that reads on the window's thread."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QMenu

from photoorg.library import corrections

NEED_A_TRIP = {"merge trips", "split trip", "rename trip", "dissolve trip"}  # these have a test of their own


def cancel_dialog(user):
    if dialog := QApplication.activeModalWidget():
        dialog.reject()
        user.wait()


def test_every_menu_item_runs_without_an_error(three_days, house, monkeypatch):
    user = three_days
    errors = []
    user.session.failed.connect(errors.append)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    for id in sorted(user.window.menus.actions.keys() - {"quit"} - NEED_A_TRIP):
        user.session.show_view("timeline")
        user.session.search("2022" if id == "save search" else "")
        user.wait()
        user.session.select(user.shown[1::5], user.shown[1])
        user.menu(id)
        cancel_dialog(user)
    QApplication.clipboard().clear()
    assert errors == []


def choose_from_row_menu(user, group, name, text):
    tree = user.window.panel.tree
    tree.customContextMenuRequested.emit(tree.visualItemRect(user.browse(group, name)).center())
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    next(action for action in menu.actions() if action.text() == text).trigger()
    menu.close()
    user.wait()


def test_albums_and_trips_are_renamed_and_deleted_from_the_tree(three_days, house):
    user = three_days
    house.correct(corrections.set_album(house.library.catalog, house.ids(house.sea[:1]), "Best", True))
    choose_from_row_menu(user, "albums", "Best", "Rename album…")
    user.enter("Better")
    assert house.photo(house.sea[0]).notes.albums == ["Better"]
    choose_from_row_menu(user, "albums", "Better", "Delete album")
    assert house.photo(house.sea[0]).notes.albums == []
    choose_from_row_menu(user, "trips", "Zermatt, 7-8 February 2022", "Rename trip…")
    user.enter("Alps")
    assert user.headings[0].trip.title == "Alps"


def test_trips_are_made_merged_split_renamed_and_dissolved_from_the_menu(three_days, house):
    user = three_days

    def trips():
        return [heading.trip and heading.trip.title for heading in user.headings]

    user.select(house.sea[0])
    assert not any(user.window.menus.actions[id].isEnabled() for id in NEED_A_TRIP)
    user.press("Ctrl+T")
    assert trips() == ["Newquay, 6 August 2021", *["Zermatt, 7-8 February 2022"] * 2]
    user.menu("dissolve trip")
    user.select(house.circles[0])
    user.press("Ctrl+Shift+K")
    assert trips() == [None, "Zermatt, 7 February 2022", "Zermatt, 8 February 2022"]
    user.select(house.checks[0], Qt.KeyboardModifier.ControlModifier)
    user.press("Ctrl+Shift+M")
    user.menu("rename trip")
    user.enter("Alps")
    assert trips() == [None, "Alps", "Alps"]
    choose_from_row_menu(user, "trips", "Alps", "Dissolve trip")
    user.session.search("")
    user.wait()
    assert trips() == [None, None, None]
    user.menu("undo")
    assert trips() == [None, "Alps", "Alps"]
