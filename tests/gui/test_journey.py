import shutil

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QSlider

from photoorg.library.indexer import STAGES
from tests import samples
from tests.library.test_network import geonames  # noqa: F401


def test_open_a_folder_browse_search_correct_and_restart(user, house, model):
    sea = house.shoot("sea", "2021-08-06 11:00", 4, samples.NEWQUAY, kind="sea")
    circles = house.shoot("circle", "2022-02-08 14:00", 3, samples.ZERMATT, kind="circle")
    user.launch()
    assert user.display.placeholder.isVisible()
    user.click(user.display.placeholder.button)
    user.choose_path(house.folder)
    user.wait_for_indexing()
    assert [heading.title.split()[-1] for heading in user.headings] == ["Newquay", "Zermatt"]
    assert user.headings[1].detail == "8 February 2022 · Switzerland · 3 photos"

    user.search("red circle 2022")
    assert (user.shown, user.titles) == (house.ids(circles), ["Afternoon in Zermatt"])
    user.press("Esc")

    user.select(sea[0])
    assert (user.inspector.date.main.text(), user.inspector.place.main.text()) == (
        "Fri 6 August 2021, 11:00",
        "Newquay, United Kingdom",
    )
    user.click(user.chip(user.inspector.scenes, "Coast").remove_button)
    user.press("K")
    user.enter("Grandma")
    user.wait_for_indexing()

    user.restart().select(sea[0])
    assert "Coast" not in [chip.text for chip in user.inspector.scenes.chips]
    assert [chip.text for chip in user.inspector.keywords.chips] == ["Grandma"]


def test_a_dropped_folder_is_added_and_one_with_no_photos_says_so(user, house):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(house.folder))])
    drop = QDropEvent(
        QPointF(500, 300),
        Qt.DropAction.MoveAction | Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    user.launch().window.dropEvent(drop)
    user.wait(lambda: user.display.placeholder.title.text() == "No photos found")
    assert drop.dropAction() == Qt.DropAction.CopyAction


def test_a_missing_folder_an_unreadable_file_and_an_offline_drive_are_quiet_notices(user, house):
    house.shoot("a", "2021-08-06 11:00", 2)
    (house.folder / "<b>.jpg").write_text("not a picture")
    notices = user.launch(house.folder, house.folder / "nowhere").display.notices.shown
    user.wait(lambda: "problems" in notices)
    assert "There is no folder" in " ".join(notice.text.text() for notice in notices.values())
    user.click(notices["problems"].button)
    assert "<b>.jpg: the file is not a picture" in user.dialog().findChild(QPlainTextEdit).toPlainText()
    user.accept()
    away = house.folder.rename(house.folder.with_name("away"))
    user.press("F5")
    user.wait(lambda: "offline" in notices and not user.window.indexing.is_running)
    assert len(user.shown) == 3
    away.rename(house.folder)
    user.click(notices["offline"].button)
    user.wait(lambda: "offline" not in notices)


def test_indexing_can_be_paused_and_closed_and_goes_on(user, house):
    house.shoot("a", "2021-08-06 11:00", 150)
    indexing, panel = user.launch(house.folder).window.indexing, user.window.panel.progress
    user.qtbot.waitUntil(
        lambda: bool(indexing.progress and indexing.progress.step == STAGES["labels"].step and indexing.progress.done),
        timeout=60_000,
    )
    assert (panel.title.text(), " of 150" in panel.detail.text(), len(user.shown)) == ("Labelling photos", True, 150)
    user.click(panel.pause_button)
    assert panel.title.text() == "Paused"
    assert 0 < house.library.catalog.snapshot().embedded.sum() < 150
    user.click(panel.pause_button)
    user.restart().window.start()
    user.wait(lambda: house.library.catalog.snapshot().embedded.sum() == 150)


def test_a_watched_folder_is_followed_without_moving_the_view_or_the_selection(user, house):
    paths = house.shoot("a", "2021-08-06 11:00", 60)
    user.launch(house.folder).wait(lambda: len(user.shown) == 60 and not user.window.indexing.is_running)
    user.select(paths[40])
    where = user.point(paths[40])
    house.shoot("earlier/b", "2020-01-01 11:00", 20)
    user.wait(lambda: len(user.shown) == 80)
    assert (user.point(paths[40]), user.session.state.selected()) == (where, house.ids([paths[40]]))
    shutil.rmtree(house.folder / "earlier")
    user.wait(lambda: len(user.shown) == 60)


def test_landmarks_are_offered_and_fetched_once_the_user_agrees(user, house, geonames):  # noqa: F811
    house.shoot("a", "2021-08-06 11:00", 3, samples.NEWQUAY)
    notices = user.launch(house.folder).display.notices.shown
    user.wait(lambda: "landmarks" in notices)
    user.click(notices["landmarks"].button)
    assert (user.dialog().windowTitle(), geonames.asked) == ("Get landmarks", [])
    user.accept()
    user.wait(lambda: user.titles[0].endswith("at Fistral Beach") and "landmarks" not in notices)


def test_without_the_model_the_window_says_what_is_missing(user, house, tmp_path):
    house.stand_ins = {}
    house.shoot("a", "2021-08-06 11:00", 3)
    house.reopen(shared=tmp_path)
    house.home.settings.write_text("[General]\ndownload_model=false\nrow_height=nonsense\n")
    user.launch(house.folder).wait(lambda: "model" in user.display.notices.shown)
    user.search("red car")
    assert "needs the model" in user.display.placeholder.text.text()


def test_the_windows_state_is_remembered(three_days, house):
    user = three_days
    user.press("Ctrl++", "Ctrl++", "End", "Ctrl+I")
    height = user.session.state.row_height
    user.restart()
    assert (user.session.state.row_height, user.inspector.isVisible(), user.grid.top > 0) == (height, False, True)


def test_preferences(three_days):
    user = three_days
    titles = user.titles
    user.press("Ctrl+,")
    user.dialog().findChild(QComboBox).setCurrentText("Dark")
    newest = next(box for box in user.dialog().findChildren(QAbstractButton) if "Newest" in box.text())
    user.click(newest, QPoint(8, newest.height() // 2))
    user.accept()
    assert user.titles == titles[::-1]
    assert user.grid.viewport().grab().toImage().pixelColor(2, 2).lightness() < 50


def test_it_fits_a_small_screen_and_every_control_has_a_name(three_days, house):
    user = three_days
    user.select(house.sea[0])
    user.press("Ctrl+3", "Ctrl+4", "Ctrl+1")
    size = user.window.minimumSizeHint()
    assert size.width() <= 1280 and size.height() <= 720
    controls = [
        each for kind in (QAbstractButton, QLineEdit, QComboBox, QSlider) for each in user.window.findChildren(kind)
    ]
    visible = [each for each in controls if each.isVisible() and not isinstance(each.parent(), QLineEdit)]
    assert len(visible) > 15
    assert [
        each for each in visible if not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
    ] == []


def test_no_two_commands_share_a_shortcut(user):
    keys = [each.toString() for action in user.launch().window.menus.actions.values() for each in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 30


def test_about_gives_the_credits(user):
    user.launch().menu("about")
    text = user.dialog().findChild(QPlainTextEdit).toPlainText()
    assert all(name in text for name in ("SigLIP", "GeoNames", "Natural Earth", "icons"))
    user.accept()
