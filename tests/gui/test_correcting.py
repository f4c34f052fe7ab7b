import shutil
import threading
from datetime import datetime

from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QDateTimeEdit, QLabel, QPlainTextEdit

from photoorg.catalog import fields
from photoorg.gui.services.desktop import mime_data
from photoorg.library import corrections
from tests import samples
from tests.places.test_tracks import gpx

CONTROL, LEFT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def sizes(user):
    return [event.size for event in user.house.events()]


def drop_on(user, path):
    data = mime_data([])
    user.grid.dropEvent(
        QDropEvent(QPointF(user.point(path)), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    user.wait()


def test_rename_in_place_then_undo_by_name(three_days, house):
    user, before = three_days, three_days.titles
    user.qtbot.mouseDClick(user.grid.viewport(), LEFT, pos=user.grid.heading_rect(0).center())
    user.enter("<b>Fish & chips")
    assert user.titles[0] == "<b>Fish & chips"
    assert user.window.menus.actions["undo"].text() == "Undo: Rename event"
    user.select(house.sea[0])
    assert {label.textFormat() for label in user.window.findChildren(QLabel) if "<b>" in label.text()} == {
        Qt.TextFormat.PlainText
    }
    user.press("F2")
    user.type("not this")
    user.press("Esc", "Ctrl+Z")
    assert user.titles == before
    user.press("Ctrl+Shift+Z")
    assert user.titles[0] == "<b>Fish & chips"


def test_guesses_look_different_say_why_and_can_be_confirmed(three_days, house):
    user = three_days
    user.select(house.sea[0])
    guess = user.chip(user.inspector.scenes, "Coast")
    assert guess.is_guess and "likely to show this" in guess.toolTip()
    user.click(guess.confirm_button)
    assert not user.chip(user.inspector.scenes, "Coast").is_guess


def test_a_correction_says_what_else_it_changed_and_can_be_undone_there(user, house, model):
    sea, fog = samples.drawing("sea"), samples.noise(0, (448, 336))
    fading = (Image.blend(sea, fog, n / 14) for n in range(15))
    paths = [
        samples.photo(house.folder / f"{n}.jpg", f"2021:08:06 11:{n:02}:00", image=image)
        for n, image in enumerate(fading)
    ]
    house.index("labels")
    last = max(n for n, path in enumerate(paths) if "coast" in house.scenes(path))  # the least sure of them
    user.launch().select(paths[last - 1])
    user.click(user.chip(user.inspector.scenes, "Coast").remove_button)
    assert user.window.toast.text.text().startswith("Done: Remove Coast. Also removed Coast from ")
    assert "coast" not in house.scenes(paths[last])
    user.click(user.window.toast.button)
    assert "coast" in house.scenes(paths[last])


def test_one_click_shows_what_a_lesson_changed(user, house, model, qtbot):
    taught, like_it = (house.shoot(f"{year}-", f"{year}-03-01 12:00", 4, kind="checks") for year in (2020, 2021))
    for month in range(1, 9):
        house.shoot(f"sea{month}-", f"2019-0{month}-01 12:00", kind="sea")
        house.shoot(f"circle{month}-", f"2018-0{month}-01 12:00", kind="circle")
    house.index("labels")
    event = house.photo(taught[0]).event
    user.launch().window.session.correct(lambda catalog: corrections.set_event_label(catalog, [event], "Chess"))
    toast = user.window.toast
    qtbot.waitUntil(toast.added_button.isVisible, timeout=30_000)
    assert (toast.text.text().split("  ·  ")[-1], toast.button.text()) == (
        "Learned from your corrections: labelled 1 event Chess",
        "Undo",
    )
    user.click(toast.added_button)
    assert sorted(user.window.session.timeline.matching.tolist()) == sorted(house.ids(like_it))


def test_label_cover_split_merge_and_drag(three_days, house):
    user = three_days
    user.select(house.checks[2])
    user.inspector.event_label.setFocus()
    user.press("Down")
    user.wait(lambda: user.headings[1].label and user.headings[1].label.is_users)
    user.select(house.checks[2])
    user.press("L")
    user.enter("Skiing")
    user.press("C")
    assert (user.titles[1], house.event(house.checks[0]).cover) == ("Skiing in Zermatt", house.ids(house.checks)[2])
    user.press("Ctrl+K")
    assert sizes(user) == [5, 2, 2, 3]
    user.select(house.circles[0], CONTROL)
    user.press("Ctrl+M")
    assert sizes(user) == [5, 2, 5]
    user.select(house.checks[0])
    drop_on(user, house.sea[0])
    assert sizes(user) == [6, 1, 5]


def test_caption_rating_favourite_album_and_hiding(three_days, house):
    user, path = three_days, house.sea[0]
    user.select(path)
    user.click(user.inspector.stars[3])
    user.click(user.inspector.heart)
    user.click(user.inspector.caption)
    user.type("First swim")
    user.select(house.sea[1])  # leaving the field saves it, to the photo that it was typed for
    found = house.photo(path)
    assert (found.rating, found.is_favourite, found.notes.caption, house.photo(house.sea[1]).notes.caption) == (
        4,
        True,
        "First swim",
        "",
    )
    user.press("2", "A")
    user.enter("Best")
    assert (user.browse("albums", "Best").text(1), user.shown) == ("1", house.ids(house.sea[1:2]))
    user.browse("all")
    user.select(path)
    user.press("H")
    assert found.id not in user.shown
    user.browse("hidden")
    assert user.shown == [found.id]


def test_date_clock_and_place(three_days, house, tmp_path):
    user, path = three_days, house.sea[0]
    user.select(path)
    user.menu("shift")
    edit = user.dialog().findChild(QDateTimeEdit)
    edit.setDateTime(edit.dateTime().addSecs(3600))
    user.accept()
    assert [house.photo(each).taken.hour for each in house.sea] == [12] * 5
    user.press("P")
    user.enter("Wien")
    assert (user.inspector.place.main.text(), user.inspector.place.note.text()) == ("Vienna, Austria", "Set by you")
    user.menu("own place")
    user.enter("Gran's")
    assert house.photo(path).place.name == "Gran's"
    user.click(user.inspector.date.button)
    user.enter("1987-06")
    assert (user.inspector.date.main.text(), house.photo(path).taken) == ("June 1987", datetime(1987, 6, 1, 12))
    user.click(user.inspector.date.button)
    user.enter("soon")
    assert not user.dialog().accept_button.isEnabled()
    user.press("Esc")


def test_geotag_export_and_sidecars(user, house, tmp_path):
    (path,) = house.shoot("a", "2022-07-01 12:00")
    house.index()
    (tmp_path / "a.gpx").write_text(gpx(("2022-07-01T10:00:00Z", *samples.PARIS)))
    user.launch().menu("geotag")
    user.choose_path(tmp_path / "a.gpx")
    assert house.photo(path).place.name == "Paris"
    user.press("Ctrl+E")
    assert "No file is ever overwritten." in [label.text() for label in user.dialog().findChildren(QLabel)]
    user.accept()
    user.choose_path(tmp_path)
    user.menu("sidecars")
    user.accept()
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    assert "Paris" in path.with_suffix(".jpg.xmp").read_text()


def test_the_trash_asks_first_and_is_undone_before_any_older_correction(three_days, house, trash):
    user, path = three_days, house.sea[0]
    user.select(path)
    user.press("3", "Del")
    assert user.dialog().findChild(QPlainTextEdit).toPlainText() == str(path)
    user.press("Return")
    assert path.exists()
    user.press("Del")
    user.accept()
    assert (path.exists(), (trash / path.name).exists(), len(user.shown)) == (False, True, 11)
    user.press("Ctrl+Z")
    user.wait_for_indexing()
    assert (path.exists(), len(user.shown), house.photo(path).rating) == (True, 12, 3)


def test_keys_that_delete_text_only_do_that_in_a_text_field(three_days, house):
    user = three_days
    user.select(house.sea[2])
    user.inspector.caption.setFocus()
    user.type("First swim")
    user.press("Ctrl+Backspace")
    assert (user.inspector.caption.text(), QApplication.activeModalWidget()) == ("First ", None)


def test_dragging_within_an_album_moves_no_photo_to_another_event(three_days, house):
    user = three_days
    house.correct(
        corrections.set_album(house.library.catalog, house.ids([house.sea[0], house.checks[0]]), "Best", True)
    )
    user.browse("albums", "Best")
    user.select(house.checks[0])
    drop_on(user, house.sea[0])
    assert sizes(user) == [5, 4, 3]


def test_cancelling_one_background_job_leaves_the_others_be(three_days):
    user, done, go_on = three_days, [], threading.Event()

    def task(name):
        def work(library, job):
            job.report(name)
            go_on.wait()
            job.report(name)
            return name

        return work

    user.window.jobs.run(task("first"), done.append)
    user.window.jobs.run(task("second"), done.append)
    user.qtbot.waitUntil(lambda: "job" in user.display.notices.shown)
    user.display.notices.shown["job"].button.click()
    user.window.jobs.run(task("third"), done.append)
    go_on.set()
    user.wait()
    assert done == ["second", "third"]


def test_a_memory_card_that_is_opened_as_a_folder_is_pointed_out(user, house, monkeypatch):
    house.shoot("DCIM/100ACME/a", "2021-08-06 11:00")
    monkeypatch.setattr("os.path.ismount", lambda path: path == house.folder)
    user.launch(house.folder).wait(lambda: "card" in user.display.notices.shown)
    assert "have not been copied" in user.display.notices.shown["card"].text.text()


def test_labels_are_reviewed_a_keystroke_each(user, house):
    for day in range(1, 13):
        house.shoot(f"{day}-", f"2021-08-{day:02} 11:00", kind="sea")
    house.index("labels")
    user.launch().press("Ctrl+4")
    page = user.window.pages["review"].labels
    first, second = page.items[:2]
    assert first.name in page.question.text()
    user.press("Y", "N", "Space")
    said = house.library.catalog.statements.about(fields.Subject.PHOTO, [first.photo, second.photo])
    assert (
        said[first.photo].get(fields.SCENE, first.label),
        said[second.photo].get(fields.SCENE, second.label),
        page.index,
    ) == (True, False, 3)
    user.press("Ctrl+Z")
    assert page.index == 1


def test_duplicates_side_by_side(user, house, trash):
    (path,) = house.shoot("a", "2021-08-06 11:00")
    copy = shutil.copy(path, house.folder / "copy.jpg")
    house.index("thumbnails")
    user.launch().press("Ctrl+4")
    page = user.window.pages["review"]
    user.click(page.tabs[2])
    assert page.duplicates.title.text() == "Two copies of one file"
    user.click(page.duplicates.keep_left_button)
    user.accept()
    assert (path.exists(), copy.exists(), house.photo(path).files) == (True, False, [str(path)])


def test_a_correction_made_just_before_closing_is_kept(three_days, house):
    user = three_days
    user.select(house.sea[0])
    for stars in range(1, 6):
        user.window.commands.photos.set_rating(stars)
    user.restart()
    assert house.photo(house.sea[0]).rating == 5


def test_undo_works_from_the_box_that_added_a_keyword(three_days, house):
    user = three_days
    user.select(house.sea[0])
    user.press("K")
    user.enter("Oops")
    user.wait(lambda: house.photo(house.sea[0]).notes.keywords and not user.inspector.keyword_edit.text())
    user.press("Ctrl+Z")
    assert (house.photo(house.sea[0]).notes.keywords, user.inspector.keyword_edit.text()) == ([], "")


def test_a_caption_goes_to_the_photo_it_was_typed_for(three_days, house):
    user = three_days
    user.select(house.sea[0])
    user.inspector.caption.setFocus()
    user.type("First")
    user.press("Ctrl+Shift+A")
    user.select(house.sea[1])
    user.select(house.sea[2])
    assert [house.photo(path).notes.caption for path in house.sea[:3]] == ["First", "", ""]


def test_labels_and_events_are_chosen_from_lists_by_keyboard(three_days, house):
    user = three_days
    user.select(house.sea[0])
    user.press("L")
    user.enter("wed")
    assert house.event(house.sea[0]).label.id == "wedding"
    user.press("E", "Return")
    assert (house.event(house.sea[1]).size, house.event(house.sea[0]).size) == (4, 5)


def test_a_slideshow_waits_for_a_dialog(three_days, house):
    user = three_days
    user.select(house.sea[0])
    user.menu("slideshow")
    user.press("D")
    user.window.viewer.slideshow.timeout.emit()
    assert user.session.state.selected() == house.ids(house.sea[:1])
    user.press("Esc")


def test_accepting_the_date_as_it_is_shown_moves_no_photo_though_the_newest_come_first(three_days, house):
    user = three_days
    before = [photo.taken for photo in house.photos()]
    user.session.set_preferences(newest_first=True)
    user.wait()
    user.session.select_all()
    user.wait()
    user.click(user.inspector.date.button)
    user.accept()
    assert [photo.taken for photo in house.photos()] == before
