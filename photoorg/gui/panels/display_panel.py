"""The window's middle panel: a bar with a button for each view, notices, the search's chips, and the view itself."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QSlider, QStackedWidget, QToolButton, QWidget

from photoorg.gui.commands.commands import Commands
from photoorg.gui.panels.empty_page import EmptyPage
from photoorg.gui.panels.query_chips import QueryChips
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.state.window_state import MAX_ROW_HEIGHT, MIN_ROW_HEIGHT
from photoorg.gui.views.view import Pages, View
from photoorg.gui.widgets.controls import label, photo_count, tab_button, tool_button
from photoorg.gui.widgets.icons import icon
from photoorg.gui.widgets.layouts import STRETCH, Part, column, panel, row
from photoorg.gui.widgets.notices import Notices

# Gaps, in pixels
_BEFORE_ZOOM = 8
_AFTER_ZOOM = 4


class DisplayPanel(QWidget):
    def __init__(self, session: Session, indexing: Indexing, commands: Commands, pages: Pages) -> None:
        super().__init__()
        self.setObjectName("page")  # for the style sheet
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session = session
        self._pages = pages
        self._switcher = QButtonGroup(self)  # keeps just one view's button checked
        self.view_buttons = {name: self._view_button(view) for name, view in pages.views.items() if not view.is_overlay}
        self.count = label(muted=True)
        self.zoom = self._zoom_slider()
        inspector = tool_button("info", self.tr("Inspector"), commands.window.toggle_inspector)
        tools: list[Part] = [
            *self.view_buttons.values(),
            STRETCH,
            self.count,
            _BEFORE_ZOOM,
            self.zoom,
            _AFTER_ZOOM,
            inspector,
        ]
        self._bar = panel(row(*tools, margins=(12, 8, 10, 8), spacing=2), "bar")
        self.notices = Notices()
        self.query_chips = QueryChips(session, indexing)
        self.placeholder = EmptyPage(session, indexing, commands.collections)
        self.stack = QStackedWidget()
        self.stack.setMinimumSize(360, 200)
        self.stack.addWidget(pages[ViewName.TIMELINE])  # blank, until the first contents say what to show
        self.stack.addWidget(self.placeholder)
        self.setLayout(column(self._bar, self.notices, self.query_chips, self.stack, spacing=0))
        for signal in (session.timeline_changed, session.catalog_changed, session.view_changed):
            signal.connect(self._show_page)
        indexing.running_changed.connect(self._show_page)
        session.selection_changed.connect(self._show_count)

    def _view_button(self, view: View) -> QToolButton:
        button = tab_button(view.translated_title, is_checked=view.name == self._session.state.view.name)
        button.setIcon(icon(view.icon))
        button.clicked.connect(lambda: self._session.show_view(view.name))
        self._switcher.addButton(button)
        return button

    def _zoom_slider(self) -> QSlider:
        session = self._session
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(MIN_ROW_HEIGHT, MAX_ROW_HEIGHT)
        slider.setSingleStep(12)
        slider.setPageStep(50)
        slider.setAccessibleName(self.tr("Zoom"))
        slider.setFixedWidth(100)
        slider.setValue(session.state.row_height)
        slider.valueChanged.connect(session.zoom_to)
        session.zoom_changed.connect(lambda: slider.setValue(session.state.row_height))
        return slider

    def _show_count(self) -> None:
        selected = len(self._session.selection.photos)
        if selected > 1:
            self.count.setText(self.tr("{} selected").format(f"{selected:,}"))
        else:
            self.count.setText(photo_count(len(self._session.timeline.matching)))

    def _show_page(self) -> None:
        state = self._session.state
        self.view_buttons[state.view.name].setChecked(True)
        self._bar.setEnabled(state.timeline.library_size > 0)
        self.zoom.setVisible(state.view.has_row_zoom)
        self._show_count()
        if state.is_view_empty:
            self.placeholder.explain()
            self.stack.setCurrentWidget(self.placeholder)
            return
        page = self._pages[state.view.name]
        if self.stack.indexOf(page) < 0:
            self.stack.addWidget(page)
        self.stack.setCurrentWidget(page)
