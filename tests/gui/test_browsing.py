import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from photoorg.catalog.snapshot import PhotoColumns, Snapshot
from photoorg.gui.views.grid.painting import stack_badge
from photoorg.gui.views.grid.rows import MARGIN, Metrics, Rows
from photoorg.library.queries.timeline import Timeline
from tests import samples

SHIFT, CONTROL, LEFT = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


@given(
    st.lists(st.lists(st.floats(0.2, 6), min_size=1, max_size=25), min_size=1, max_size=5),
    st.integers(360, 2500),
    st.integers(36, 400),
)
def test_rows_hold_every_photo_once_in_its_own_shape_within_the_page(sections, width, height):
    aspects = np.array([1333] + [round(1000 * aspect) for section in sections for aspect in section])
    snapshot = Snapshot(photos=PhotoColumns(aspect=aspects, event=0 * aspects))
    bounds = np.cumsum([0, *map(len, sections)])
    rows = Rows(
        Timeline(snapshot=snapshot, ids=np.arange(1, len(aspects)), bounds=bounds, kinds=0 * bounds[1:]),
        width,
        Metrics(height, 4, 50, 40),
    )
    tiles = [tile for row in range(len(rows)) for tile in rows.tiles(row)]
    assert len(tiles) == bounds[-1]
    for n, (tile, shape) in enumerate(zip(tiles, np.clip(aspects[1:] / 1000, 0.4, 4), strict=True)):
        assert tile.left() >= MARGIN and tile.right() <= width - MARGIN
        assert abs(tile.width() - shape * tile.height()) <= 1 + shape
        assert rows.index_at(tile.center()) == n


def test_selecting_by_click_shift_control_heading_band_and_keys(three_days, house):
    user, ids = three_days, house.ids(house.sea + house.checks)
    user.select(house.sea[1])
    user.select(house.sea[3], SHIFT)
    user.select(house.sea[2], CONTROL)
    assert user.session.state.selected() == [ids[1], ids[3]]
    user.click(user.grid.viewport(), user.grid.heading_rect(0).center())
    assert user.session.state.selected() == ids[:5]
    user.drag(user.grid.viewport(), QPoint(5, user.point(house.sea[0]).y()), user.point(house.sea[1]))
    assert user.session.state.selected() == ids[:2]
    user.press("Home", "Right", "Shift+Right", "Shift+Right")
    assert user.session.state.selected() == ids[1:4]
    user.press("Ctrl+A")
    assert user.inspector.name.text() == "12 photos"
    user.press("Esc")
    assert not user.session.selection.photos


def test_headings_stay_in_view_inside_their_trip(three_days):
    user = three_days
    assert [heading.trip and heading.trip.title for heading in user.headings] == [
        None,
        *["Zermatt, 7-8 February 2022"] * 2,
    ]
    user.grid.verticalScrollBar().setValue(150)
    assert user.grid.heading_rect(0).center().y() > 150


def test_zooming_out_to_years_and_back_keeps_the_place(user, house):
    paths = [path for year in range(2010, 2020) for path in house.shoot(f"{year}-", f"{year}-06-01 12:00", 20)]
    house.index()
    user.launch().select(paths[110])
    where = user.point(paths[110]).y()
    user.press(*["Ctrl+-"] * 7)
    assert user.titles == [str(year) for year in range(2010, 2020)]
    user.session.zoom_to(150)
    user.wait()
    assert user.grid.rows.rect(110).center().y() - user.grid.top == pytest.approx(where, abs=2)
    scrubber = user.grid.scrubber
    user.click(scrubber, QPoint(20, scrubber.height() - 2))
    assert (user.grid.top, scrubber.bubble.text()) == (user.grid.verticalScrollBar().maximum(), "June 2019")


def test_thumbnails_are_painted(user, house):
    path = samples.photo(house.folder / "a.jpg", "2020:01:01 12:00:00", image=samples.corners())
    house.index("thumbnails")
    user.launch().select(path)

    def top_left():
        return user.grid.viewport().grab().toImage().pixelColor(user.point(path) - QPoint(30, 30))

    user.wait(lambda: top_left().red() > 240 > 20 > top_left().blue())
    user.press("]")
    user.wait(lambda: top_left().blue() > 240 > 20 > top_left().red())


def test_a_burst_is_a_stack_that_opens(user, house, model):
    for n in range(3):
        path = samples.photo(
            house.folder / f"{n}.jpg", f"2022:01:01 12:00:0{n}", image=samples.drawing("sea").crop((n, 0, 440 + n, 336))
        )
    house.index("labels")
    user.launch().select(house.folder / "0.jpg")
    assert (len(user.session.timeline.ids), len(user.session.state.selected())) == (1, 3)
    user.click(user.grid.viewport(), stack_badge(user.grid.rows.rect(0)).center())
    assert user.session.timeline.index_of(house.ids([path])[0]) == 2


def test_the_query_is_read_back_as_chips_that_can_be_removed(three_days, house):
    user = three_days
    user.search("ocean in Zermatt 2022")
    assert [chip.accessibleName() for chip in user.display.query_chips.flow.chips] == [
        "What ocean",
        "Where Zermatt",
        "When 2022",
    ]
    assert user.display.placeholder.title.text() == "Nothing found"
    user.click(user.chip(user.display.query_chips.flow, "ocean").remove_button)
    assert (user.window.panel.search_box.text(), user.shown) == (
        "in Zermatt 2022",
        house.ids(house.checks + house.circles),
    )
    user.select(house.checks[0])
    assert "“Zermatt” is in its place" in user.inspector.match.note.text()
    user.click(user.display.query_chips.order_button)
    assert user.titles == ["Best matches first"]


def test_completions_and_saved_searches(three_days, house):
    user, box = three_days, three_days.window.panel.search_box
    user.press("Ctrl+F")
    user.type("newq")
    user.wait(QApplication.activePopupWidget)
    user.press("Down", "Return")
    assert box.text() == "Newquay"
    user.press("Ctrl+S")
    user.enter("By the sea")
    user.browse("all")
    assert len(user.shown) == 12
    user.browse("searches", "By the sea")
    assert user.shown == house.ids(house.sea)


def test_browsing_with_counts(three_days, house):
    user = three_days
    ways = [
        ("years", "2021", 5),
        ("scenes", "Coast", 5),
        ("places", "Switzerland", 7),
        ("trips", "Zermatt, 7-8 February 2022", 7),
        ("folders", "Pictures", 12),
    ]
    for group, name, count in ways:
        assert (user.browse(group, name).text(1), len(user.shown)) == (str(count), count)


def test_more_like_this(three_days, house, model):
    three_days.select(house.circles[0])
    three_days.press("M")
    assert sorted(three_days.shown) == sorted(house.ids(house.circles))


def test_a_cover_in_the_overview_leads_to_its_event(three_days, house):
    user = three_days
    user.click(user.display.view_buttons["events"])
    assert (user.titles, user.session.timeline.photos_per_tile.tolist()) == (["2021", "2022"], [5, 4, 3])
    user.press("End", "Return")
    first = user.grid.rows.rect(user.session.timeline.index_of(house.ids(house.circles)[0]))
    assert user.session.state.view.name == "timeline"
    assert user.grid.top < first.top() < user.grid.top + user.grid.height()


def test_the_map_clusters_photos_and_filters_the_timeline(three_days, house):
    user = three_days
    user.click(user.display.view_buttons["map"])
    map = user.window.pages["map"]
    user.wait(lambda: map.clusters)
    assert [cluster.size for cluster in map.clusters] == [7, 5]
    scale, centre = map.view.scale, map.view.x
    user.drag(map, QPoint(400, 100), QPoint(380, 100))
    user.press("-")
    assert map.view.x > centre and map.view.scale == scale / 2
    user.click(map, map.marker(map.clusters[1]).center().toPoint())
    assert (user.session.state.view.name, user.shown) == ("timeline", house.ids(house.sea))
    user.press("Esc", "Ctrl+3")
    user.wait(lambda: len(map.clusters) == 2)
    foot = map.marker(map.clusters[0]).center().toPoint()
    user.drag(map, foot - QPoint(60, 40), foot + QPoint(60, 60), SHIFT)
    assert user.shown == house.ids(house.checks + house.circles)


def test_the_viewer(three_days, house):
    user, viewer, ids = three_days, three_days.window.viewer, house.ids(house.sea)
    user.select(house.sea[0])
    user.qtbot.mouseDClick(user.grid.viewport(), LEFT, pos=user.point(house.sea[0]))
    user.wait(lambda: viewer.isVisible() and viewer.has_finished_decoding)
    user.press("Right", "Right", "Left", "F")
    assert (viewer.tile.id, viewer.tile.is_favourite, "2 / 12" in viewer.title.text()) == (ids[1], True, True)
    user.press("+", "+", "+")
    before = viewer.grab().toImage()
    user.drag(viewer, QPoint(400, 400), QPoint(400, 200))
    assert viewer.zoom.factor > 1.9 and viewer.grab().toImage() != before
    user.press("H")
    assert (viewer.tile.id, viewer.zoom.factor) == (ids[2], 1)
    user.press("F11")
    assert user.window.isFullScreen() and not user.inspector.isVisible()
    user.session.set_preferences(slide_seconds=1)
    user.press("Ctrl+Shift+S")
    user.wait(lambda: viewer.tile.id == ids[3])
    user.press("Esc")
    assert (
        viewer.isVisible(),
        user.window.isFullScreen(),
        viewer.slideshow.isActive(),
        user.session.state.selected(),
    ) == (False, False, False, [ids[3]])


def test_clips_folders_and_copies_go_to_other_programs(user, house, monkeypatch):
    clip, opened = samples.clip(house.folder / "a b#.mp4"), []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    house.index("thumbnails")
    user.launch().select(clip)
    user.press("Ctrl+C", "Return")
    user.click(user.window.viewer)
    user.menu("show in folder")
    assert opened == [str(clip), str(house.folder)]
    assert [url.toLocalFile() for url in QApplication.clipboard().mimeData().urls()] == [str(clip)]
    QApplication.clipboard().clear()


def test_open_with_a_chosen_program(user, house, tmp_path):
    (path,) = house.shoot("a; b ", "2020-01-01 12:00")
    (program := tmp_path / "editor").write_text('#!/bin/sh\nprintf %s "$1" > "$0.new"; mv "$0.new" "$0.got"\n')
    program.chmod(0o755)
    house.index()
    user.launch().select(path)
    user.menu("open with")
    user.choose_path(program)
    user.wait((tmp_path / "editor.got").exists)
    assert (tmp_path / "editor.got").read_text() == str(path)
