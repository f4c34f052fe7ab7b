import inspect
import multiprocessing
import threading
import traceback
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from photoorg import gui
from photoorg.catalog.database import Database
from photoorg.gui.views.table import VIEWS
from photoorg.gui.window import Window
from photoorg.home import Home
from photoorg.inference.gazetteers import Gazetteers
from photoorg.models.store import ModelStore
from tests import samples

NO_KEYS = Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 20_000
GUI_FOLDER = Path(gui.__file__).parent
# The ways in to the catalog, the models, the gazetteers and the thumbnails' files.
READS = [(Database, "rows"), (Database, "many"), (ModelStore, "is_ready"), (Gazetteers, "current"), (Home, "thumbnail")]


class User:
    """Somebody at the window, with a mouse and a keyboard."""

    def __init__(self, qtbot, house):
        self.qtbot, self.house, self.window = qtbot, house, None
        self.views = VIEWS

    def launch(self, *folders):
        self.window = window = Window(self.house.library, self.views)
        self.session, self.grid, self.inspector, self.display = (
            window.session,
            window.grid,
            window.inspector,
            window.display,
        )
        window.resize(1280, 720)
        window.show()
        if folders:
            window.start(folders)
        self.wait(lambda: self.session.state.is_loaded)
        return self

    def quit(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
        self.window = None

    def restart(self):
        self.quit()
        self.house.reopen()
        return self.launch()

    def wait(self, condition=lambda: True):
        """Until it holds, and the window has caught up with everything."""

        def is_settled():
            if self.session.is_busy or self.inspector.is_loading or self.window.jobs.is_busy:
                return False
            return self.house.library.revision() == self.session.timeline.snapshot.rev and bool(condition())

        self.qtbot.waitUntil(is_settled, timeout=PATIENCE_MS)
        if not QApplication.activeModalWidget() and not self.window.isActiveWindow():
            self.window.activateWindow()
            self.qtbot.waitUntil(self.window.isActiveWindow)

    def wait_for_indexing(self):
        self.wait(lambda: not self.window.indexing.is_running)

    def point(self, path):
        index = self.session.timeline.index_of(self.house.ids([path])[0])
        self.grid.reveal(index)
        return self.grid.rows.rect(index).center() - QPoint(0, self.grid.top)

    def click(self, widget, point=None, keys=NO_KEYS):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, keys, point or widget.rect().center())
        self.wait()

    def select(self, path, keys=NO_KEYS):
        self.click(self.grid.viewport(), self.point(path), keys)

    def drag(self, widget, start, end, keys=NO_KEYS):
        self.qtbot.mousePress(widget, Qt.MouseButton.LeftButton, keys, start)
        self.qtbot.mouseMove(widget, (start + end) / 2)
        self.qtbot.mouseMove(widget, end)
        self.qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, keys, end)
        self.wait()

    def press(self, *sequences):
        for keys in sequences:
            self.qtbot.keySequence(self._listener(), keys)
            self.wait()

    def type(self, text):
        self.qtbot.keyClicks(self._listener(), text)
        self.wait()

    def _listener(self):
        top = QApplication.activeModalWidget() or self.window
        return QApplication.activePopupWidget() or top.focusWidget() or top

    def enter(self, text):
        self.type(text)
        if popup := QApplication.activePopupWidget():
            popup.hide()
        self.press("Return")

    def search(self, text):
        self.press("Ctrl+F")
        self.enter(text)

    def menu(self, id):
        action = self.window.menus.actions[id]
        assert action.isEnabled()
        action.trigger()
        self.wait()

    def dialog(self, kind=QDialog):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def accept(self):
        self.click(self.dialog().accept_button)

    def choose_path(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()

    def browse(self, group, name=""):
        tree = self.window.panel.tree
        self.wait(lambda: not tree.row(group).isHidden())
        if name and not tree.row(group).isExpanded():
            self.click(tree.viewport(), tree.visualItemRect(tree.row(group)).center())
        self.wait(lambda: tree.row(group, name))
        tree.scrollToItem(row := tree.row(group, name))
        self.click(tree.viewport(), tree.visualItemRect(row).center())
        return row

    @property
    def shown(self):
        return self.session.timeline.matching.tolist()

    @property
    def headings(self):
        return [self.grid.headings.of_section(n) for n in range(len(self.session.timeline.kinds))]

    @property
    def titles(self):
        return [heading.title for heading in self.headings]

    def chip(self, flow, text):
        return next(chip for chip in flow.chips if chip.text == text)


@pytest.fixture
def blocking_reads(monkeypatch):
    """Where the window's own code has read the library on the main thread. Fails the test if it has anywhere.

    The tests' own helpers may read there.
    """
    found = []

    def guarded(read):
        def guard(*arguments, **options):
            if threading.current_thread() is threading.main_thread():
                for frame, line in traceback.walk_stack(inspect.currentframe()):
                    if frame.f_code.co_filename.startswith(str(GUI_FOLDER)):
                        found.append(f"{read.__qualname__} from {frame.f_code.co_filename}:{line}")
                        break
            return read(*arguments, **options)

        return guard

    for owner, name in READS:
        monkeypatch.setattr(owner, name, guarded(getattr(owner, name)))
    yield found
    assert not found, "the library was read on the window's thread"


@pytest.fixture
def user(qtbot, house, blocking_reads):
    """Fails the test if the window leaves a thread or a process behind, or reads the library on its own thread."""
    threads, person = set(threading.enumerate()), User(qtbot, house)
    yield person
    person.quit()
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads and not multiprocessing.active_children())


@pytest.fixture
def three_days(user, house):
    """An open window on a day by the sea, and two days in Zermatt."""
    house.sea = house.shoot("sea", "2021-08-06 11:00", 5, samples.NEWQUAY, kind="sea")
    house.checks = house.shoot("checks", "2022-02-07 10:00", 4, samples.ZERMATT, kind="checks")
    house.circles = house.shoot("circle", "2022-02-08 14:00", 3, samples.ZERMATT, kind="circle")
    house.index("labels")
    return user.launch()
