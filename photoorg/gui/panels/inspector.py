"""The selected photo, or photos: what is known of them, where it came from, and the means to correct it."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QLineEdit, QScrollArea, QStackedLayout, QWidget

from photoorg.gui.commands.commands import Commands
from photoorg.gui.commands.photos import MOST_STARS
from photoorg.gui.panels.detail_lines import (
    CameraLine,
    DateLine,
    DetailLine,
    FilesLine,
    MatchLine,
    PlaceLine,
    ProblemLine,
)
from photoorg.gui.panels.photo_text import PhotoText
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.chips import Chip, ChipFlow
from photoorg.gui.widgets.controls import Action, label, line_edit, photo_count, set_completions, tool_button
from photoorg.gui.widgets.icons import icon
from photoorg.gui.widgets.layouts import STRETCH, Part, column, panel, row
from photoorg.library import corrections
from photoorg.library.queries.details import Details, SceneDetail, details
from photoorg.text import readable

_GOLD = "#e8a200"
_RED = "#e5484d"
_NO_LABEL = ""  # the label's id for an event that is no particular occasion
_LOAD_DELAY_MS = 15  # loading waits this long after a change, so that several in a row cause only one load


class _EventLabelBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the inspector must not relabel the event


def _section_title(text: str) -> QLabel:
    title = label(text, scale=0.9, bold=True, muted=True)
    title.setContentsMargins(0, 8, 0, 0)
    return title


def _adding_field(name: str, set_tag: Callable[[str, bool], None]) -> QLineEdit:
    """A text field that, on Return, calls `set_tag(text, True)` to tag the selected photos, and clears itself."""
    edit = line_edit(name)
    edit.setMaxLength(corrections.MAX_NAME)

    def enter() -> None:
        if text := edit.text().strip():
            set_tag(text, True)
        QTimer.singleShot(0, edit, lambda: edit.setText(""))  # later, since the completer may yet set the text

    edit.returnPressed.connect(enter)
    return edit


def _chip_text(name: str, count: int, found: Details) -> str:
    """The tag's name and, unless all the photos have the tag, how many do: "Coast 3/10".

    Of a large selection, both numbers count only the sample that was read.
    """
    total = len(found.photos)
    return name if count == total else f"{name} {count}/{total}"


class Inspector(QWidget):
    escape_pressed = Signal()  # the user wants the keyboard back on the photos

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._commands = commands
        self.shown: Details | None = None  # the details of the photos on show, if any are
        self.setAccessibleName(self.tr("Inspector"))
        self.setMinimumWidth(250)

        self.name = label(scale=1.15, bold=True, wrap=True)
        self.heart = tool_button("heart", self.tr("Favourite"), commands.photos.toggle_favourite)
        self.stars = [
            tool_button("star", self.tr("Rate {} of 5").format(stars), partial(self._rate, stars), size=16)
            for stars in range(1, MOST_STARS + 1)
        ]
        self.caption = line_edit(self.tr("Caption"), self.tr("Add a caption"))
        self.caption.editingFinished.connect(self._save_caption)

        self.problem = ProblemLine("alert")
        self.match = MatchLine("search")
        self.date = DateLine("calendar", Action(self.tr("Set date"), commands.dates.ask_date))
        self.place = PlaceLine("place", Action(self.tr("Set place"), commands.places.ask_place))
        self.camera = CameraLine("camera")
        self.files = FilesLine("folder")
        self.text = PhotoText(_section_title(self.tr("Text in the picture")))

        self.scenes = ChipFlow()
        self.scene_edit = _adding_field(self.tr("Add a scene"), commands.photos.set_scene)
        self.keywords = ChipFlow()
        self.keyword_edit = _adding_field(self.tr("Add a keyword"), commands.photos.set_keyword)
        self.albums = ChipFlow()
        self._albums_title = _section_title(self.tr("Albums"))

        self.event_title = DetailLine("occasion", Action(self.tr("Rename event"), commands.events.ask_title))
        self.event_label = _EventLabelBox()
        self.event_label.setAccessibleName(self.tr("Kind of event"))
        self.event_label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.event_label.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.event_label.activated.connect(self._label_event)
        self.event_reason = label(muted=True, scale=0.9, wrap=True)

        self._hint_page = self._make_hint_page()
        self._details_page = self._make_details_page()
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._hint_page)
        self._pages.addWidget(self._details_page)

        self._load_timer = QTimer(self, interval=_LOAD_DELAY_MS, singleShot=True)
        self._load_timer.timeout.connect(self.load)
        for signal in (session.selection_changed, session.catalog_changed, session.timeline_changed):
            signal.connect(self._load_soon)

    def _make_hint_page(self) -> QWidget:
        text = self.tr("Select a photo to see its date, place and labels, and to correct them.")
        hint = label(text, muted=True, wrap=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return panel(column(hint, margins=(28, 0, 28, 40)))

    def _make_details_page(self) -> QWidget:
        marks = row(panel(row(*self.stars, spacing=0), "stars"), STRETCH, self.heart)
        top: list[Part] = [self.name, marks, self.caption, self.problem, self.match, self.date, self.place]
        scenes = [_section_title(self.tr("Scenes")), self.scenes, self.scene_edit]
        keywords = [_section_title(self.tr("Keywords")), self.keywords, self.keyword_edit]
        albums = [self._albums_title, self.albums]
        event = [_section_title(self.tr("Event")), self.event_title, self.event_label, self.event_reason]
        file = [_section_title(self.tr("File")), self.camera, self.files]
        content = column(
            *top, self.text, *scenes, *keywords, *albums, *event, *file, STRETCH, margins=(14, 14, 12, 14), spacing=7
        )
        page = QScrollArea(widgetResizable=True)
        page.setFrameShape(QFrame.Shape.NoFrame)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page.setWidget(panel(content))
        return page

    @property
    def is_loading(self) -> bool:
        """Whether a load is waiting to start. Tests wait on it."""
        return self._load_timer.isActive()

    def focus_on(self, edit: QLineEdit) -> None:
        self._pages.setCurrentWidget(self._details_page)
        edit.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escape_pressed.emit()
        else:
            super().keyPressEvent(event)

    def _load_soon(self) -> None:
        if not self._load_timer.isActive():
            self._load_timer.start()

    def load(self) -> None:
        photos = self._session.state.selected()
        worker = self._session.lookups
        if not photos or self.isHidden():
            self._show(None)
        elif worker.is_busy:  # try again shortly, with whatever is selected by then
            self._load_timer.start()
        else:
            worker.run(lambda library: details(library.catalog, library.annotator, photos), self._show, key="inspector")

    # Corrections

    def _rate(self, stars: int) -> None:
        """Give this rating or, if the photos have it already, remove it."""
        takes_back = self.shown is not None and self.shown.rating == stars
        self._commands.photos.set_rating(0 if takes_back else stars)

    def _save_caption(self) -> None:
        """Give the caption to the photos that it was typed for, whatever is selected by now."""
        if self.shown and self.caption.isModified():
            photos = self.shown.ids
            text = self.caption.text()
            self.caption.setModified(False)
            self._session.correct(lambda _: corrections.set_caption(photos, text))

    def _label_event(self) -> None:
        chosen = self.event_label.currentData()
        if chosen is None:  # "Something else…"
            self._commands.events.ask_label()
        else:
            self._commands.events.set_label(chosen)

    # Showing

    def _finish_typing(self) -> None:
        """Before other photos are shown, save the caption, and clear the fields that are not being typed in."""
        self._save_caption()
        for edit in (self.scene_edit, self.keyword_edit):
            if not edit.hasFocus():
                edit.clear()

    def _show(self, found: Details | None) -> None:
        if found and not (found.photos and self._session.selection.photos):
            found = None  # the photos have gone, or were deselected while they were being read
        before = self.shown
        if before and (found is None or found.ids != before.ids):
            self._finish_typing()
        self.shown = found
        if found is None:
            self._pages.setCurrentWidget(self._hint_page)
            return
        self._pages.setCurrentWidget(self._details_page)
        results = self._session.timeline.results  # of the search, which may have changed even if the photos have not
        self.match.show_reasons(results.why(found.ids[0]) if results and len(found.ids) == 1 else [])
        if found == before:
            return
        self._show_header(found)
        for fact in (self.problem, self.camera, self.files, self.date, self.place, self.text):
            fact.show_details(found)
        self._show_tags(found)
        self._show_event(found)

    def _show_header(self, found: Details) -> None:
        """Show the name, the heart, the stars and the caption."""
        first = found.photos[0]
        if len(found.ids) == 1:
            self.name.setText(readable(PurePath(first.files[0]).name))
        else:
            self.name.setText(photo_count(len(found.ids)))
        are_favourites = all(photo.is_favourite for photo in found.photos)
        self.heart.setIcon(icon("heart-filled", _RED) if are_favourites else icon("heart"))
        for stars, button in enumerate(self.stars, 1):
            button.setIcon(icon("star-filled", _GOLD) if stars <= found.rating else icon("star"))
        if not self.caption.isModified():  # never overwrite what is being typed
            is_shared = all(photo.notes.caption == first.notes.caption for photo in found.photos)
            self.caption.setText(first.notes.caption if is_shared else "")
            self.caption.setCursorPosition(0)

    def _scene_chip(self, scene: SceneDetail, found: Details) -> Chip:
        set_scene = partial(self._commands.photos.set_scene, scene.label.id)
        if found.is_complete:
            remove = partial(set_scene, is_on=False, only=scene.photos)
        else:  # only a sample was read, so any of the selected photos may have the scene
            remove = partial(set_scene, is_on=False)
        is_guess = not scene.label.is_users
        confirm = partial(set_scene, is_on=True, only=scene.photos) if is_guess else None
        return Chip(_chip_text(scene.label.name, len(scene.photos), found), remove, confirm, why=scene.why)

    def _show_tags(self, found: Details) -> None:
        def chips(counts: list[tuple[str, int]], set_tag: Callable[[str, bool], None]) -> list[Chip]:
            return [
                Chip(_chip_text(name, count, found), remove=partial(set_tag, name, False)) for name, count in counts
            ]

        self.scenes.set_chips([self._scene_chip(scene, found) for scene in found.scenes])
        self.keywords.set_chips(chips(found.keywords, self._commands.photos.set_keyword))
        self.albums.set_chips(chips(found.albums, self._commands.photos.set_album))
        self._albums_title.setVisible(bool(found.albums))
        set_completions(self.scene_edit, found.scene_choices)
        set_completions(self.keyword_edit, found.keyword_choices)

    def _show_event(self, found: Details) -> None:
        box = self.event_label
        box.clear()
        box.addItem(self.tr("No particular occasion"), _NO_LABEL)
        for choice in found.event_choices:
            box.addItem(choice.name, choice.id)
        box.addItem(self.tr("Something else…"), None)
        if len(found.events) == 1:
            event = found.events[0]
            self.event_title.set_texts(event.title, event.dates)
            box.setCurrentIndex(box.findData(event.label.id if event.label else _NO_LABEL))
        else:
            self.event_title.set_texts(self.tr("{} events").format(len(found.events)))
            box.setCurrentIndex(-1)  # blank
        self.event_reason.setText(found.event_reason)
