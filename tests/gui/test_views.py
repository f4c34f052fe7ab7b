"""The table of views, and what no view may do."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from photoorg.gui.services import desktop
from photoorg.gui.views.grid.painting import GridPainter
from photoorg.gui.views.table import VIEWS
from photoorg.gui.views.view import View, ViewContext
from photoorg.library.queries import browse
from tests import samples


class Tally(QLabel):
    """A toy view: how many photos match, and how many albums there are."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self._session = context.session
        self.zoom = 1
        self._session.timeline_changed.connect(self._read)
        self._read()

    def _read(self) -> None:
        self._session.lookups.run(lambda library: browse.albums(library.catalog), self._show)

    def _show(self, albums: list[str]) -> None:
        self.setText(f"{len(self._session.timeline.matching)} photos, {len(albums)} albums")

    def zoom_by(self, factor: float) -> None:
        self.zoom *= factor


def test_a_new_row_gets_a_button_a_menu_item_a_shortcut_and_a_page_and_is_remembered(user, house):
    house.shoot("a", "2021-08-06 11:00", 3)
    house.shoot("b", "2022-08-06 11:00", 2)
    house.index()
    user.views = (*VIEWS, View(name="tally", title="Tally", icon="calendar", page=Tally))
    user.launch()
    assert not user.window.findChildren(Tally)
    user.click(user.display.view_buttons["tally"])
    page = user.window.findChild(Tally)
    assert (page.isVisible(), page.text(), user.inspector.isVisible()) == (True, "5 photos, 0 albums", False)
    user.search("2022")
    user.press("Ctrl++")
    assert (page.text(), page.zoom) == ("2 photos, 0 albums", 1.25)
    user.press("Ctrl+1")
    assert not page.isVisible()
    user.press("Ctrl+5")
    assert page.isVisible() and user.display.view_buttons["tally"].isChecked()
    assert user.window.menus.actions["view tally"].text() == "Tally"
    user.restart()
    assert user.window.findChild(Tally).isVisible()


def test_a_query_by_the_windows_code_on_its_thread_is_caught(house, blocking_reads):
    house.events()
    assert not blocking_reads
    desktop.files_to_hand_over(house.library.catalog, [1])
    assert "desktop.py" in blocking_reads[0]
    blocking_reads.clear()


def test_no_frame_has_a_blank_heading_while_scrubbing_or_correcting(user, house, monkeypatch):
    paths = [path for year in range(2010, 2022) for path in house.shoot(f"{year}-", f"{year}-06-01 12:00", 5)]
    house.index()
    painted = []
    paint = GridPainter.heading

    def record(painter, rect, heading, **options):
        painted.append(heading)
        paint(painter, rect, heading, **options)

    monkeypatch.setattr(GridPainter, "heading", record)
    bar = user.launch().grid.verticalScrollBar()
    for position in (bar.maximum(), bar.maximum() // 2, 0):
        bar.setValue(position)
        user.grid.viewport().repaint()  # with no time for any worker to answer
    assert any("2021" in heading.detail for heading in painted)
    user.session.timeline_changed.connect(lambda: user.grid.viewport().repaint())
    user.select(paths[2])
    user.press("Ctrl+K", "Ctrl+Z")
    assert all(heading.title and heading.detail for heading in painted)


def test_the_viewer_shows_the_thumbnail_of_a_photo_that_is_out_of_reach(user, house):
    path = samples.photo(house.folder / "a.jpg", "2020:01:01 12:00:00", image=samples.corners())
    house.index("thumbnails")
    path.unlink()
    user.launch().select(path)
    user.press("Return")
    viewer = user.window.viewer
    user.wait(lambda: viewer.has_finished_decoding and viewer.has_picture)
    colour = viewer.grab().toImage().pixelColor(viewer.rect().center() - QPoint(100, 100))
    assert colour.red() > 240 and colour.blue() < 20
