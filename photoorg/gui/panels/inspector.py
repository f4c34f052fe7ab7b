"""The selected photo, or photos: what is known of them, where it came from, and the means to correct it."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QLocale, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QLineEdit, QScrollArea, QStackedLayout, QWidget

from photoorg.clock import Precision, dates_text, offset_text, to_clock
from photoorg.gui.commands.photos import PhotoCommands
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.chips import Chip, ChipFlow
from photoorg.gui.widgets.controls import column, label, line_edit, offer, panel, photo_count, row, tip, tool_button
from photoorg.gui.widgets.icons import icon
from photoorg.library import corrections
from photoorg.library.queries.browse import Photo
from photoorg.library.queries.details import Details, details
from photoorg.text import readable

_GOLD, _RED = "#e8a200", "#e5484d"


class Fact(QWidget):
    """An icon, a line, and under it a quieter line."""

    def __init__(self, glyph: str, edit: tuple[str, Callable[[], object]] | None = None) -> None:
        super().__init__()
        mark = QLabel()
        self.main = label(wrap=True)
        self.note = label(muted=True, scale=0.9, wrap=True)
        mark.setPixmap(icon(glyph).pixmap(16))
        self.button = tool_button("edit", *edit, size=14) if edit else None
        layout = row(
            column(3, mark, None), 2, column(2, self.main, self.note, spacing=1), column(self.button or 0, None)
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def say(self, main: str, note: str = "") -> None:
        self.main.setText(main)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.setVisible(bool(main))


class Inspector(QWidget):
    left = Signal()  # the user wants the keyboard back on the photos

    def __init__(self, session: Session, commands: PhotoCommands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self.shown: Details | None = None
        self.name = label(scale=1.15, bold=True, wrap=True)
        self.heart = tool_button("heart", self.tr("Favourite"), commands.toggle_favourite)
        self.stars = [
            tool_button("star", self.tr("Rate {} of 5").format(n), partial(self._rate, n), size=16) for n in range(1, 6)
        ]
        self.caption = line_edit(self.tr("Caption"), self.tr("Add a caption"))
        self.caption.editingFinished.connect(self._set_caption)
        self.problem = Fact("alert")
        self.match = Fact("search")
        self.camera = Fact("camera")
        self.date = Fact("calendar", (self.tr("Set date"), commands.ask_date))
        self.place = Fact("place", (self.tr("Set place"), commands.ask_place))
        self.occasion = Fact("occasion", (self.tr("Rename event"), commands.ask_event_title))
        self.files = Fact("folder")
        self.event_label = QComboBox()
        self.event_reason = label(muted=True, scale=0.9, wrap=True)
        self.event_label.setAccessibleName(self.tr("Kind of event"))
        self.event_label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.event_label.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.event_label.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]  # scrolling must not relabel
        self.event_label.activated.connect(self._label_event)
        self.scenes = ChipFlow()
        self.keywords = ChipFlow()
        self.albums = ChipFlow()
        self.scene_edit = self._adder(self.tr("Add a scene"), commands.set_scene)
        self.keyword_edit = self._adder(self.tr("Add a keyword"), commands.set_keyword)
        self._albums_title = self._title(self.tr("Albums"))
        content = column(
            *(
                self.name,
                row(panel(row(*self.stars, spacing=0), "stars"), None, self.heart),
                self.caption,
                self.problem,
                self.match,
            ),
            *(self.date, self.place, self._title(self.tr("Scenes")), self.scenes, self.scene_edit),
            *(self._title(self.tr("Keywords")), self.keywords, self.keyword_edit, self._albums_title, self.albums),
            *(self._title(self.tr("Event")), self.occasion, self.event_label, self.event_reason),
            *(self._title(self.tr("File")), self.camera, self.files, None),
            margins=(14, 14, 12, 14),
            spacing=7,
        )
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(panel(content))
        hint = label(
            self.tr("Select a photo to see its date, place and labels, and to correct them."), muted=True, wrap=True
        )
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(panel(column(hint, margins=(28, 0, 28, 40))))
        self._pages.addWidget(scroll)
        self.setAccessibleName(self.tr("Inspector"))
        self.setMinimumWidth(250)
        self._soon = QTimer(self, interval=15, singleShot=True)  # one load for a burst of changes
        self._soon.timeout.connect(self.load)
        for signal in (session.selection_changed, session.catalog_changed, session.timeline_changed):
            signal.connect(lambda: self._soon.isActive() or self._soon.start())

    def _title(self, text: str) -> QLabel:
        title = label(text, scale=0.9, bold=True, muted=True)
        title.setContentsMargins(0, 8, 0, 0)
        return title

    def _adder(self, name: str, add: Callable[[str, bool], None]) -> QLineEdit:
        edit = line_edit(name)
        edit.setMaxLength(corrections.MAX_NAME)

        def enter() -> None:
            if text := edit.text().strip():
                add(text, True)
            QTimer.singleShot(0, edit, lambda: edit.setText(""))  # after the completer has had its say

        edit.returnPressed.connect(enter)
        return edit

    @property
    def is_loading(self) -> bool:
        return self._soon.isActive()

    def focus_on(self, edit: QLineEdit) -> None:
        self._pages.setCurrentIndex(1)
        edit.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def load(self) -> None:
        session = self._session
        if not (photos := session.selected()) or self.isHidden():
            self._show(None)
        elif session.lookups.is_busy:
            self._soon.start()
        else:
            session.lookups.run(
                lambda: details(session.library.catalog, session.library.annotator, photos), self._show, key="inspector"
            )

    # Corrections

    def _rate(self, stars: int) -> None:
        self._commands.set_rating(0 if self.shown and self.shown.rating == stars else stars)

    def _set_caption(self) -> None:
        if self.shown and self.caption.isModified():  # of the photos that it was typed for, whatever is selected by now
            photos, text = self.shown.ids, self.caption.text()
            self.caption.setModified(False)
            self._session.correct(lambda catalog: corrections.set_caption(photos, text))

    def _label_event(self) -> None:
        if (label := self.event_label.currentData()) is None:
            self._commands.ask_event_label()
        else:
            self._commands.set_event_label(label)

    # Showing

    def _show(self, found: Details | None) -> None:
        found = found if found and found.photos and self._session.selection else None
        if self.shown and (found is None or found.ids != self.shown.ids):
            self._set_caption()
            for edit in (self.scene_edit, self.keyword_edit):
                edit.setText(edit.text() * edit.hasFocus())
        before, self.shown = self.shown, found
        self._pages.setCurrentIndex(int(found is not None))
        if found is None:
            return
        results = self._session.timeline.results
        reasons = results.why(found.ids[0]) if results and len(found.ids) == 1 else []
        self.match.say(
            self.tr("Why it matched") * bool(reasons), "\n".join(reason[0].upper() + reason[1:] for reason in reasons)
        )
        if found != before:
            self._show_marks(found)
            self._show_when_and_where(found)
            self._show_words(found)
            self._show_event(found)

    def _show_marks(self, found: Details) -> None:
        first, is_one = found.photos[0], len(found.ids) == 1
        self.name.setText(readable(PurePath(first.files[0]).name) if is_one else photo_count(len(found.ids)))
        self.heart.setIcon(
            icon("heart-filled", _RED) if all(photo.is_favourite for photo in found.photos) else icon("heart")
        )
        for n, star in enumerate(self.stars):
            star.setIcon(icon("star-filled", _GOLD) if n < found.rating else icon("star"))
        if not self.caption.isModified():
            self.caption.setText(
                first.notes.caption if len({photo.notes.caption for photo in found.photos}) == 1 else ""
            )
            self.caption.setCursorPosition(0)
        trouble = (
            self.tr("Offline: its drive is not connected, or it is only in the cloud")
            if first.is_offline
            else first.problem
        )
        self.problem.say((trouble[:1].upper() + trouble[1:]) * is_one)
        size = f"{first.width} × {first.height}" if first.width else ""
        length = f"{first.seconds // 60:.0f}:{int(first.seconds % 60):02}" if first.is_video else ""
        cameras = ", ".join(sorted({photo.camera for photo in found.photos if photo.camera})[:3])
        self.camera.say(
            cameras or size * is_one, "\n".join(filter(None, [first.exposure, length, size * bool(cameras)])) * is_one
        )
        others = "\n".join(readable(file) for file in first.files[1:])
        self.files.say(
            readable(PurePath(first.files[0]).parent.name) * is_one,
            self.tr("Also:\n{}").format(others) if others else "",
        )
        self.files.setToolTip(tip(readable("\n".join(first.files))))

    def _date_source(self, photo: Photo) -> str:
        return {
            "user": self.tr("Set by you"),
            "sidecar": self.tr("From its sidecar"),
            "exif": self.tr("From the camera"),
            "video": self.tr("From the camera"),
            "takeout": self.tr("From Google Takeout"),
            "name": self.tr("From the file's name"),
            "edited": self.tr("When it was last edited"),
            "folder": self.tr("From the folder's name"),
            "file": self.tr("Its file was saved on {}").format(dates_text(to_clock(photo.taken))),
        }[photo.time_source]

    def _show_when_and_where(self, found: Details) -> None:
        first = found.photos[0]
        dated = [to_clock(photo.taken) for photo in found.photos if photo.precision < Precision.NONE]
        dates = dates_text(min(dated), max(dated), first.precision) if dated else self.tr("No date")
        if len(found.ids) == 1 and first.precision == Precision.SECOND:
            day = QLocale().standaloneDayName(first.taken.isoweekday(), QLocale.FormatType.ShortFormat)
            dates = f"{day} {dates}, {first.taken:%H:%M}"
        zone = f" · UTC{offset_text(first.utc_offset)}" if first.utc_offset is not None else ""
        self.date.say(dates, (self._date_source(first) + zone) * (len(found.ids) == 1))
        places = list(dict.fromkeys(photo.place.text for photo in found.photos if photo.place))
        sources = {
            "recorded": self.tr("Recorded with the photo"),
            "estimated": self.tr("Estimated from photos taken around then"),
            "track": self.tr("From a GPX track"),
            "user": self.tr("Set by you"),
        }
        note = (
            self.tr("And {} more").format(len(places) - 1)
            if len(places) > 1
            else sources.get(first.location_source or "", "")
        )
        position = f"{first.lat:.4f}, {first.lon:.4f}" if first.lat is not None else ""
        self.place.say(places[0] if places else position or self.tr("No place"), note)
        self.place.setToolTip(tip("\n".join(filter(None, [position, first.place.nearby if first.place else ""]))))

    def _show_words(self, found: Details) -> None:
        commands, total = self._commands, len(found.photos)

        def counted(name: str, count: int) -> str:
            return name if count == total else f"{name} {count}/{total}"

        self.scenes.set_chips(
            [
                Chip(
                    counted(scene.label.name, len(scene.photos)),
                    partial(commands.set_scene, scene.label.id, False, scene.photos if found.is_whole else None),
                    None if scene.label.is_users else partial(commands.set_scene, scene.label.id, True, scene.photos),
                    why=scene.why,
                )
                for scene in found.scenes
            ]
        )
        for flow, names, change in (
            (self.keywords, found.keywords, commands.set_keyword),
            (self.albums, found.albums, commands.set_album),
        ):
            flow.set_chips([Chip(counted(name, count), partial(change, name, False)) for name, count in names])
        self._albums_title.setVisible(bool(found.albums))
        offer(self.scene_edit, found.scene_choices)
        offer(self.keyword_edit, found.keyword_choices)

    def _show_event(self, found: Details) -> None:
        event, box = found.events[0] if len(found.events) == 1 else None, self.event_label
        self.occasion.say(
            event.title if event else self.tr("{} events").format(len(found.events)), event.dates if event else ""
        )
        box.clear()
        box.addItem(self.tr("No particular occasion"), "")
        for choice in found.event_choices:
            box.addItem(choice.name, choice.id)
        box.addItem(self.tr("Something else…"), None)
        box.setCurrentIndex(box.findData(event.label.id if event.label else "") if event else -1)
        self.event_reason.setText(found.event_reason)
