"""The main window: it puts the parts together, and carries out the commands that reach across them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QPlainTextEdit, QSplitter, QStackedWidget, QWidget

from photoorg.gui.advisor import Advisor
from photoorg.gui.commands.commands import Commands
from photoorg.gui.menus import Menus
from photoorg.gui.panels.command_panel import CommandPanel
from photoorg.gui.panels.display_panel import DisplayPanel
from photoorg.gui.panels.inspector import Inspector
from photoorg.gui.services import desktop
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.jobs import BackgroundJobs
from photoorg.gui.services.pictures import Pictures
from photoorg.gui.services.session import Session
from photoorg.gui.services.thumbnails import Thumbnails
from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.views.grid.view import Grid
from photoorg.gui.views.table import VIEWS
from photoorg.gui.views.view import Pages, View, ViewContext, Zoomable
from photoorg.gui.views.viewer.view import Viewer
from photoorg.gui.widgets.notices import NoticeSubject, Toast
from photoorg.gui.widgets.theme import apply_theme
from photoorg.library.library import Library

_FIRST_SIZE = QSize(1360, 860)  # when no size has been saved, and the screen has room
_FRAME = QSize(16, 56)  # room for the title bar and borders, whose sizes are not known until the window is shown
_PANEL_WIDTH = 236
_DISPLAY_WIDTH = 700  # to begin with: it takes what the others leave
_INSPECTOR_WIDTH = 272
_DELETE_LINE_KEYS = (QKeySequence.StandardKey.DeleteEndOfLine, QKeySequence.StandardKey.DeleteCompleteLine)
_RESCAN_DELAY_MS = 400  # the scan at start waits this long, so that the stored timeline is shown first


def _splitter(left: QWidget, right: QWidget, widths: list[int], *, growing: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setStretchFactor(splitter.indexOf(growing), 1)
    splitter.setSizes(widths)
    return splitter


class Window(QMainWindow):
    def __init__(self, library: Library, views: Sequence[View] = VIEWS) -> None:
        super().__init__()
        self._is_closed = False
        session = Session(library, views, self)
        self.session = session
        session.load()  # first, so that the library is read while the widgets are made
        self._apply_theme()
        self.indexing = Indexing(library, session)
        self.jobs = BackgroundJobs(library, self)
        self._thumbnails = Thumbnails(library, self)
        self._pictures = Pictures(library, self)
        self.commands = Commands(session, self.indexing, self.jobs, window=self, parent=self)

        self.pages = Pages(views, ViewContext(session, self.commands, self._thumbnails, self._pictures))
        self.grid = self.pages.get(ViewName.TIMELINE, Grid)
        self.viewer = self.pages.get(ViewName.VIEWER, Viewer)
        self.display = DisplayPanel(session, self.indexing, self.commands, self.pages)
        self.panel = CommandPanel(session, self.indexing, self.commands)
        self.inspector = Inspector(session, self.commands)
        self._panels = _splitter(self.panel, self.display, [_PANEL_WIDTH, _DISPLAY_WIDTH], growing=self.display)
        self._layers = QStackedWidget()  # shows either the two panels or an overlay, such as the viewer
        self._layers.addWidget(self._panels)
        self._layers.addWidget(self.viewer)
        widths = [_DISPLAY_WIDTH, _INSPECTOR_WIDTH]
        self.setCentralWidget(_splitter(self._layers, self.inspector, widths, growing=self._layers))

        self.toast = Toast(self)
        self.menus = Menus(self, session, self.indexing, self.commands, views)
        # The notice tells of a repair that opening the library made. If it is empty, nothing is shown.
        self.display.notices.post(NoticeSubject.CATALOG, library.notice, "alert")
        # The advisor works through signals, and lives on as the session's child.
        Advisor(session, self.indexing, self.jobs, self.commands.landmarks, self.display.notices, self.toast)
        self._connect()
        self.setWindowTitle("photoorg")
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(_FIRST_SIZE))
        self.restoreGeometry(QByteArray.fromHex(session.preferences.geometry.encode()))
        self._update_visibility()
        self.grid.setFocus()

    def _connect(self) -> None:
        session = self.session
        self.grid.on_screen_changed.connect(self.indexing.prioritize)
        self.jobs.failed.connect(session.failed)
        self._pictures.failed.connect(session.failed)
        self.inspector.escape_pressed.connect(self._focus_view)
        self.panel.search_box.done.connect(self._focus_view)
        session.catalog_changed.connect(self._thumbnails.retry_missing)
        session.catalog_changed.connect(self._update_visibility)
        session.selection_changed.connect(self._pictures.warm_up, Qt.ConnectionType.SingleShotConnection)
        session.overlay_changed.connect(self._follow_overlay)
        session.view_changed.connect(self._update_visibility)
        session.view_changed.connect(self._focus_view)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def start(self, folders: Sequence[Path] = ()) -> None:
        """Add these folders, and look for changes in the others."""
        if folders:
            self.indexing.add(folders)
        QTimer.singleShot(_RESCAN_DELAY_MS, self, self.indexing.scan_all)

    def _apply_theme(self) -> None:
        apply_theme(self.session.preferences.theme)

    def _update_visibility(self) -> None:
        """Show the menu bar and the inspector where they belong, and hide them elsewhere."""
        state = self.session.state
        shows_only_overlay = state.overlay is not None and self.isFullScreen()
        may_have_photos = state.timeline.library_size > 0 or not state.is_loaded
        has_use_for_inspector = state.front_view.has_selection and may_have_photos
        self.menuBar().setVisible(not shows_only_overlay)
        self.inspector.setVisible(state.preferences.inspector and has_use_for_inspector and not shows_only_overlay)

    def _focus_view(self) -> None:
        stack = self._layers if self.session.state.overlay else self.display.stack
        if page := stack.currentWidget():
            page.setFocus()

    def _follow_overlay(self) -> None:
        """Bring the state's overlay to the front or, if it has none now, go back to the panels."""
        overlay = self.session.state.overlay
        if overlay:
            page = self.pages[overlay.name]
            if self._layers.indexOf(page) < 0:
                self._layers.addWidget(page)
            self._layers.setCurrentWidget(page)
        else:
            self._leave_full_screen()
            self._layers.setCurrentWidget(self._panels)
        self._update_visibility()
        self._focus_view()
        if not overlay:
            self.grid.reveal_current()

    def _leave_full_screen(self) -> None:
        if self.isFullScreen():
            self.toggle_full_screen()

    # The `WindowCommands` protocol, of commands/commands.py

    def focus_search(self) -> None:
        self.session.close_overlay()
        self.panel.search_box.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.panel.search_box.selectAll()

    def focus_keyword_field(self) -> None:
        self._focus_in_inspector(self.inspector.keyword_edit)

    def focus_scene_field(self) -> None:
        self._focus_in_inspector(self.inspector.scene_edit)

    def _focus_in_inspector(self, edit: QLineEdit) -> None:
        if not self.session.preferences.inspector:
            self.toggle_inspector()
        self.inspector.focus_on(edit)

    def rename_event(self) -> None:
        """Rename the current photo's event: in place if the grid shows that photo, and otherwise in a dialog."""
        current = self.session.selection.current
        index = self.session.timeline.index_of(current) if current else None
        if index is not None and self.grid.isVisible():
            self.grid.rename_event(index)
        else:
            self.commands.events.ask_title()

    def show_context_menu(self, point: QPoint) -> None:
        self.menus.context.popup(point)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._update_visibility()

    def toggle_inspector(self) -> None:
        self.session.set_preferences(inspector=not self.session.preferences.inspector)
        self._update_visibility()
        self.inspector.load()

    def toggle_slideshow(self) -> None:
        matching = self.session.timeline.matching
        if len(matching):
            self.session.view_photo(self.session.selection.current or int(matching[0]))
            self.viewer.toggle_slideshow()

    def zoom_by(self, factor: float) -> None:
        page = self.pages[self.session.state.front_view.name]
        if isinstance(page, Zoomable):
            page.zoom_by(factor)

    # Qt's events

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._deletes_text(event):
            event.accept()  # so the text field gets the key, even if it is a menu item's shortcut
            return True
        return super().event(event)

    def _deletes_text(self, event: QKeyEvent) -> bool:
        """Whether a text field has the keyboard, and this key would delete something in it."""
        if not isinstance(self.focusWidget(), QLineEdit | QPlainTextEdit):
            return False
        return event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) or any(map(event.matches, _DELETE_LINE_KEYS))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        is_our_own = data.hasFormat(desktop.PHOTOS_MIME_TYPE)
        event.setAccepted(not is_our_own and bool(desktop.local_paths(data.urls())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.indexing.add_dropped(desktop.local_paths(event.mimeData().urls()))
        event.setDropAction(Qt.DropAction.CopyAction)  # a file manager would delete the folder after a MoveAction
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        anchor = self.grid.anchor()  # where the grid is scrolled to
        self.grid.setFocus()  # a title or caption that is being typed is saved when it loses the focus
        self._leave_full_screen()
        geometry = bytes(self.saveGeometry().toHex().data()).decode()
        self.session.set_preferences(geometry=geometry, top_photo=anchor.photo if anchor else 0)
        self.hide()
        for service in (self.indexing, self.jobs, self._thumbnails, self._pictures, self.session):
            service.close()
