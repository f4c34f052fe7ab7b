"""The main window: it puts the parts together, and switches between browsing and viewing."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QPlainTextEdit, QSplitter, QStackedWidget, QWidget

from photoorg.gui.advisor import Advisor
from photoorg.gui.commands.library import LibraryCommands
from photoorg.gui.commands.photos import PhotoCommands
from photoorg.gui.menus import Menus
from photoorg.gui.panels.command_panel import CommandPanel
from photoorg.gui.panels.display_panel import DisplayPanel
from photoorg.gui.panels.inspector import Inspector
from photoorg.gui.services import desktop
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.jobs import Errands
from photoorg.gui.services.pictures import Pictures
from photoorg.gui.services.session import GRID_VIEWS, Session
from photoorg.gui.services.thumbnails import Thumbnails
from photoorg.gui.views.grid.view import Grid
from photoorg.gui.views.map.view import MapView
from photoorg.gui.views.review import Review
from photoorg.gui.views.viewer import Viewer
from photoorg.gui.widgets import theme
from photoorg.gui.widgets.controls import tool_button
from photoorg.gui.widgets.notices import Toast
from photoorg.library.library import Library

_FRAME = QSize(16, 56)  # room for the title bar and borders, which are not known before it is shown
_LINE_KEYS = (QKeySequence.StandardKey.DeleteEndOfLine, QKeySequence.StandardKey.DeleteCompleteLine)
_RESCAN_DELAY_MS = 400  # the timeline that we have comes first


def _splitter(*parts: tuple[QWidget, int]) -> QSplitter:
    """Each part with its width; the one with none takes what is left."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    for n, (widget, width) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(n, int(not width))
    splitter.setSizes([width or 700 for _, width in parts])
    return splitter


class Window(QMainWindow):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self.session = session = Session(library, self)
        session.reload()
        theme.apply_theme(session.preferences.theme)
        self.indexing = Indexing(session)
        self._thumbnails = Thumbnails(library, self)
        self._pictures = Pictures(library, self)
        self.photos = PhotoCommands(session, self)
        self.grid = Grid(session, self._thumbnails)
        pages = {
            "map": lambda: MapView(session, self._thumbnails),
            "review": lambda: Review(session, self._pictures, self.photos),
        }
        self.display = DisplayPanel(session, self.indexing, self.grid, pages, lambda: self.commands.open_folder())
        self.display.tools.addWidget(tool_button("info", self.tr("Inspector"), self.toggle_inspector))
        self.errands = Errands(session, self.display.notices)
        self.commands = LibraryCommands(session, self.indexing, self.errands, self)
        self.panel = CommandPanel(session, self.indexing, self.commands.open_folder)
        self.inspector = Inspector(session, self.photos)
        tools = {
            "play": (self.tr("Slideshow"), self.toggle_slideshow),
            "fullscreen": (self.tr("Full screen"), self.toggle_full_screen),
            "info": (self.tr("Inspector"), self.toggle_inspector),
        }
        self.viewer = Viewer(session, self._pictures, self.photos, tools)
        self._pages = QStackedWidget()
        self._pages.addWidget(_splitter((self.panel, 236), (self.display, 0)))
        self._pages.addWidget(self.viewer)
        self.setCentralWidget(_splitter((self._pages, 0), (self.inspector, 272)))
        self.toast, self.menus = Toast(self), Menus(self)
        Advisor(session, self.indexing, self.commands, self.display.notices, self.toast)
        self._connect()
        self.setWindowTitle("photoorg")
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1360, 860)))
        self.restoreGeometry(QByteArray.fromHex(session.preferences.geometry.encode()))
        self._is_closed = False
        self._fit_panels()
        self.grid.setFocus()

    def _connect(self) -> None:
        session, grid = self.session, self.grid
        grid.looking_at.connect(self.indexing.want)
        grid.opened.connect(self.view_photo)
        grid.menu_wanted.connect(self.menus.show_context)
        self.viewer.menu_wanted.connect(self.menus.show_context)
        self.viewer.closed.connect(self.leave_viewer)
        self._pictures.failed.connect(session.failed)
        self.inspector.left.connect(self._focus_view)
        self.panel.search_box.done.connect(self._focus_view)
        self.panel.tree.menu_wanted.connect(self.commands.show_menu)
        session.catalog_changed.connect(self._thumbnails.look_again)
        session.catalog_changed.connect(self._fit_panels)
        session.selection_changed.connect(self._pictures.warm_up, Qt.ConnectionType.SingleShotConnection)
        session.query_changed.connect(self.leave_viewer)
        for act in (self.leave_viewer, self._fit_panels, self._focus_view):
            session.view_changed.connect(act)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def start(self, folders: Sequence[Path] = ()) -> None:
        """Add these folders, and look for changes in the others."""
        if folders:
            self.indexing.add(folders)
        QTimer.singleShot(_RESCAN_DELAY_MS, self, self.indexing.scan_all)

    def _follow_system_theme(self) -> None:
        theme.apply_theme(self.session.preferences.theme)

    def _fit_panels(self) -> None:
        session = self.session
        is_bare = session.is_viewing and self.isFullScreen()
        has_photos = (session.is_viewing or session.view in GRID_VIEWS) and (
            session.timeline.library_size > 0 or not session.is_loaded
        )
        self.menuBar().setVisible(not is_bare)
        self.inspector.setVisible(session.preferences.inspector and has_photos and not is_bare)

    def _focus_view(self) -> None:
        if page := self._page():
            page.setFocus()

    def _page(self) -> QWidget | None:
        return self.viewer if self.session.is_viewing else self.display.stack.currentWidget()

    def focus_search(self) -> None:
        self.leave_viewer()
        self.panel.search_box.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.panel.search_box.selectAll()

    def focus_field(self, edit: QLineEdit) -> None:
        """One of the inspector's."""
        if not self.session.preferences.inspector:
            self.toggle_inspector()
        self.inspector.focus_on(edit)

    def toggle_inspector(self) -> None:
        self.session.prefer(inspector=not self.session.preferences.inspector)
        self._fit_panels()
        self.inspector.load()

    def zoom(self, factor: float) -> None:
        if isinstance(page := self._page(), Viewer | MapView):
            page.zoom_by(factor)
        elif self.session.view == "timeline":
            self.session.zoom_to(round(self.session.row_height * factor))

    def rename_event(self) -> None:
        session = self.session
        index = session.timeline.index_of(session.current or 0)
        if session.is_viewing or index is None:
            self.photos.ask_event_title()
        else:
            self.grid.rename_event(index)

    def view_photo(self, photo: int) -> None:
        self.session.is_viewing = True
        self._pages.setCurrentWidget(self.viewer)
        self.viewer.show_photo(photo)
        self.viewer.setFocus()
        self._fit_panels()

    def leave_viewer(self) -> None:
        if not self.session.is_viewing:
            return
        if self.isFullScreen():
            self.toggle_full_screen()
        self.session.is_viewing = False
        self.viewer.leave()
        self._pages.setCurrentIndex(0)
        self._fit_panels()
        self.grid.setFocus()
        if self.session.current and (index := self.session.timeline.tile_for(self.session.current)) is not None:
            self.grid.reveal(index)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._fit_panels()

    def toggle_slideshow(self) -> None:
        session = self.session
        if len(session.timeline.matching):
            self.view_photo(session.current or int(session.timeline.matching[0]))
            self.viewer.toggle_slideshow()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._edits_text(event):
            event.accept()  # the key is the text field's, though a menu item has it too
            return True
        return super().event(event)

    def _edits_text(self, event: QKeyEvent) -> bool:
        deletes = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) or any(map(event.matches, _LINE_KEYS))
        return deletes and isinstance(self.focusWidget(), QLineEdit | QPlainTextEdit)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        event.setAccepted(not data.hasFormat(desktop.PHOTOS_TYPE) and bool(desktop.paths_of(data.urls())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.indexing.add(desktop.paths_of(event.mimeData().urls()))
        event.setDropAction(Qt.DropAction.CopyAction)  # told of a move, a file manager would delete the folder
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_closed:
            return
        self._is_closed, anchor = True, self.grid.anchor()
        self.grid.setFocus()  # which commits a title or caption that is being typed
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
        preferences = self.session.preferences
        preferences.geometry = bytes(self.saveGeometry().toHex().data()).decode()
        preferences.top_photo = anchor[0] if anchor else 0
        preferences.save(self.session.library.home.settings)
        self.hide()
        for part in (self.indexing, self.errands, self._thumbnails, self._pictures, self.session):
            part.close()
