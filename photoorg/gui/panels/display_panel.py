"""The paper's display panel: the views, how the search was read, and what to say when there is nothing to show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QSlider, QStackedWidget, QToolButton, QWidget

from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import LARGEST_ROW, SMALLEST_ROW, Session
from photoorg.gui.views.grid.view import Grid
from photoorg.gui.widgets.chips import Chip, ChipFlow
from photoorg.gui.widgets.controls import column, label, link_button, panel, photo_count, row, tab_button
from photoorg.gui.widgets.icons import icon
from photoorg.gui.widgets.notices import Notices
from photoorg.gui.widgets.placeholder import Placeholder
from photoorg.library.folders import folders
from photoorg.library.queries import searching


class DisplayPanel(QWidget):
    def __init__(
        self,
        session: Session,
        indexing: Indexing,
        grid: Grid,
        pages: dict[str, Callable[[], QWidget]],
        open_folder: Callable[[], None],
    ) -> None:
        """`pages` make the other views, when they are first wanted."""
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session = session
        self._indexing = indexing
        self._makers = pages
        self._open_folder = open_folder
        self.pages: dict[str, QWidget] = {"timeline": grid, "events": grid}
        self.view_names = {
            "timeline": self.tr("Timeline"),
            "events": self.tr("Events"),
            "map": self.tr("Map"),
            "review": self.tr("Review"),
        }
        self.notices = Notices()
        self.placeholder = Placeholder()
        self.stack = QStackedWidget()
        self.stack.addWidget(grid)
        self.stack.addWidget(self.placeholder)
        self.view_buttons = {view: self._view_button(view, name) for view, name in self.view_names.items()}
        group = QButtonGroup(self)
        for button in self.view_buttons.values():
            group.addButton(button)
        self.count = label(muted=True)
        self.zoom = QSlider(Qt.Orientation.Horizontal)
        self.zoom.setRange(SMALLEST_ROW, LARGEST_ROW)
        self.zoom.setSingleStep(12)
        self.zoom.setPageStep(50)
        self.zoom.setAccessibleName(self.tr("Zoom"))
        self.zoom.setFixedWidth(100)
        self.zoom.setValue(session.row_height)
        self.zoom.valueChanged.connect(session.zoom_to)
        self.tools = row(
            *self.view_buttons.values(), None, self.count, 8, self.zoom, 4, margins=(12, 8, 10, 8), spacing=2
        )
        self._bar = panel(self.tools, "bar")
        self.chips = ChipFlow()
        self.order_button = link_button("", lambda: session.set_best_first(not session.best_first))
        self._reading = panel(row(self.chips, self.order_button, margins=(20, 8, 12, 4)))
        self._reading.hide()
        self.setLayout(column(self._bar, self.notices, self._reading, self.stack, spacing=0))
        self.stack.setMinimumSize(360, 200)
        session.timeline_changed.connect(self._show_reading)
        session.zoom_changed.connect(lambda: self.zoom.setValue(session.row_height))
        for signal in (
            session.timeline_changed,
            session.catalog_changed,
            session.view_changed,
            indexing.running_changed,
        ):
            signal.connect(self._show_page)
        session.selection_changed.connect(self._show_count)

    def _view_button(self, view: str, name: str) -> QToolButton:
        button = tab_button(name, view == self._session.view)
        button.setIcon(icon(view))
        button.clicked.connect(lambda: self._session.show_view(view))
        return button

    def _show_count(self) -> None:
        total = len(self._session.timeline.matching)
        chosen = len(self._session.selection)
        self.count.setText(self.tr("{} selected").format(f"{chosen:,}") if chosen > 1 else photo_count(total))

    def _show_reading(self) -> None:
        session, timeline = self._session, self._session.timeline
        kinds = {"date": self.tr("When"), "place": self.tr("Where"), "words": self.tr("What"), "name": self.tr("Name")}

        def chip(part: searching.Chip) -> Chip:
            kind = kinds.get(part.kind, part.kind.capitalize())
            kind = self.tr("{} or what").format(kind) if part.also_words else kind
            remove = partial(session.search, searching.without(timeline.arrangement.query, part))
            return Chip(part.text, remove, kind=self.tr("Not") if part.negated else kind)

        parts = timeline.results.chips if timeline.results else []
        self.chips.set_chips([chip(part) for part in parts[:12]])
        self.order_button.setText(self.tr("Show in time order") if session.best_first else self.tr("Show best first"))
        self._reading.setVisible(bool(parts))

    def _explain_emptiness(self) -> None:
        session, say = self._session, self.placeholder.say
        if session.timeline.library_size and session.timeline.results:
            if not session.library.can_see():
                hint = self.tr(
                    "Search by what is in a picture needs the model, which has not been downloaded. "
                    "Places, dates and keywords work."
                )
            elif self._indexing.is_running:
                hint = self.tr("Your photos are still being looked at, so more may turn up.")
            elif len(session.timeline.results.chips) > 1:
                hint = self.tr("No photo fits all of it. Remove one of the parts above to widen the search.")
            else:
                hint = self.tr("Try other words, a town or a country, or a date such as “August 2022”.")
            say("search", self.tr("Nothing found"), hint, self.tr("Show all photos"), lambda: session.search(""))
        elif session.timeline.library_size:
            say(
                "hidden",
                self.tr("Every photo is hidden"),
                "",
                self.tr("Show hidden photos"),
                lambda: session.search("is:hidden"),
            )
        elif self._indexing.is_running:
            say("", self.tr("Looking through your photos…"), self.tr("The first events will be here in a moment."))
        elif folders(session.library.catalog).roots:
            hint = self.tr("There are no photos or videos in that folder, or in the folders within it.")
            say("folder", self.tr("No photos found"), hint, self.tr("Choose another folder…"), self._open_folder)
        else:
            hint = self.tr(
                "Choose a folder of photos, or drop one here.\n"
                "Everything stays on this computer, and your files are never changed."
            )
            say("", self.tr("Your life, as events and trips"), hint, self.tr("Choose a folder…"), self._open_folder)

    def _show_page(self) -> None:
        session, view = self._session, self._session.view
        self.view_buttons[view].setChecked(True)
        self._bar.setEnabled(session.timeline.library_size > 0)
        self.zoom.setVisible(view == "timeline")
        self._show_count()
        if (
            session.is_loaded
            and not len(session.timeline.matching)
            and not (view == "review" and session.timeline.library_size)
        ):
            self._explain_emptiness()
            self.stack.setCurrentWidget(self.placeholder)
            return
        if view not in self.pages:
            self.pages[view] = self._makers[view]()
            self.stack.addWidget(self.pages[view])
        self.stack.setCurrentWidget(self.pages[view])
