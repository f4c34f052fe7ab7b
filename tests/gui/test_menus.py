"""Every command is run at least once, so that the fixture would catch one that reads on the window's thread."""

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QMenu

from photoorg.library import corrections


def cancel_dialog(user):
    if dialog := QApplication.activeModalWidget():
        dialog.reject()
        user.wait()


def test_every_menu_item_runs_without_an_error(three_days, house, monkeypatch):
    user = three_days
    errors = []
    user.session.failed.connect(errors.append)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    for id in sorted(user.window.menus.actions.keys() - {"quit"}):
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
