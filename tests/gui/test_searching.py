"""What the window says of a search, and how it shows where a photo matched."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QCheckBox

from photoorg.gui.views.viewer.marks import mark_rects
from photoorg.library import corrections
from photoorg.ocr.lines import ReadWord
from tests import samples
from tests.indexing.test_clips import with_the_sea


def test_a_respelling_is_told_and_can_be_turned_down(user, house):
    paths = house.shoot("a", "2020-01-01 10:00", 2)
    house.index()
    house.correct(corrections.set_keyword(house.library.catalog, house.ids(paths[:1]), "Oskar", True))
    user.launch().search("Oksar 2020")
    chips = user.display.query_chips
    assert chips.note.text() == "Nothing was found for “Oksar 2020”, so this is “Oskar 2020”."
    assert [chip.text for chip in chips.flow.chips] == ["Oskar", "2020"]
    user.click(chips.as_typed_button)
    assert (user.session.state.query, len(user.session.timeline.matching)) == ('"Oksar" 2020', 0)
    assert not chips.as_typed_button.isVisible()


def test_an_empty_search_offers_the_nearest_ones(user, house, model):
    house.shoot("a", "2019-05-01 10:00", 2, kind="sea")
    house.shoot("b", "2020-05-01 10:00", 3, kind="checks")
    house.index("labels")
    user.launch().search("ocean 2020")
    buttons = user.display.placeholder.other_buttons
    texts = ["Without “2020”: 2 photos", "Without “ocean”: 3 photos", "Show the closest pictures"]
    assert [button.text() for button in buttons] == texts
    user.click(buttons[2])
    assert len(user.session.timeline.matching) == 3
    assert "only the closest" in user.display.query_chips.note.text()


def test_text_is_read_after_the_rest_and_can_be_copied_marked_and_switched_off(user, house):
    path = samples.photo(house.folder / "a.jpg", "2020:01:01 10:00:00", image=samples.lettered("Harbour Bakery"))
    user.launch(house.folder).wait_for_indexing()
    user.search("bakery")
    user.select(path)
    user.click(user.inspector.text.copy_button)
    assert QApplication.clipboard().text() == "Harbour Bakery"
    user.session.view_photo(house.ids([path])[0])
    viewer = user.window.pages["viewer"]
    user.wait(lambda: [word.text for word in viewer.pointer.words] == ["Bakery"])
    user.menu("preferences")
    next(box for box in user.dialog().findChildren(QCheckBox) if "text in photos" in box.text()).setChecked(False)
    user.accept()
    user.wait_for_indexing()
    assert (house.photo(path).text, len(user.session.timeline.matching)) == ("", 0)


def test_marks_turn_with_the_photo():
    top_left = [ReadWord("a", 0, 0, 0.5, 0.25)]
    picture = QRectF(10, 20, 100, 200)
    assert mark_rects(top_left, picture, rotation=0) == [QRectF(10, 20, 50, 50)]
    assert mark_rects(top_left, picture, rotation=90) == [QRectF(85, 20, 25, 100)]


def test_a_clip_opens_at_the_moment_that_matched(user, house):
    path = with_the_sea(house.folder / "a.mp4", at=13, length=20)
    house.index("clips")
    user.launch().search("ocean")
    user.session.view_photo(house.ids([path])[0])
    viewer = user.window.pages["viewer"]
    user.wait(lambda: viewer.tile.moment and viewer.has_finished_decoding)
    assert "at 0:1" in viewer.title.text()
    sky = viewer.grab().toImage().pixelColor(viewer.width() // 3, viewer.height() // 4)
    assert sky.blue() > sky.red() + 40


def test_clicking_a_trip_shows_its_name_and_the_view_outlasts_a_new_one(user, house):
    paths = [path for day in (1, 2) for path in house.shoot(f"{day}-", f"2019-06-0{day} 12:00", 4)]
    house.index()
    trip = house.event(paths[0]).trip
    house.correct(corrections.set_trip_title(house.library.catalog, trip, "Island tour"))
    user.launch().browse("trips", "Island tour")
    assert user.window.panel.search_box.text() == 'trip:"Island tour"'
    house.correct(corrections.set_trip_title(house.library.catalog, trip, "Hebrides"))
    user.wait(lambda: [chip.text for chip in user.display.query_chips.flow.chips] == ["Hebrides"])
    assert len(user.session.timeline.matching) == len(paths)
