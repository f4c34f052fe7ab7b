"""Review: the least certain labels, a keystroke each; and duplicates, side by side."""

from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QLayout, QSizePolicy, QStackedWidget, QWidget

from photoorg.clock import iso_text
from photoorg.gui.commands.photos import PhotoCommands
from photoorg.gui.services import desktop
from photoorg.gui.services.pictures import Pictures
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import column, label, panel, push_button, row, tab_button, tip
from photoorg.gui.widgets.placeholder import Placeholder
from photoorg.library.corrections.journal import Outcome
from photoorg.library.files import duplicates, trash
from photoorg.library.queries import browse, review
from photoorg.library.queries.timeline import Tile
from photoorg.text import readable

Item = TypeVar("Item")

_SIDE = 1100


class Frame(QWidget):
    """Shows a photo as large as fits."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self.tile: Tile | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        pictures.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.tile and not (image := self._pictures.get(self.tile)).isNull():
            rect = QRectF(0, 0, 0, 0)
            rect.setSize(QSizeF(image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
            rect.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(rect, image)


class _Queue(QStackedWidget, Generic[Item]):
    """Things to decide, one after another."""

    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__()
        self._session, self._pictures = session, pictures
        self.items: list[Item] = []
        self.at = 0
        self.empty = Placeholder()
        self.position = label(muted=True)
        self.addWidget(self.empty)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _find(self) -> list[Item]:
        raise NotImplementedError

    def _present(self, item: Item) -> None:
        raise NotImplementedError

    def _say_empty(self) -> None:
        raise NotImplementedError

    def _set_page(self, layout: QLayout) -> None:
        self.addWidget(panel(layout))

    def _fill(self, frames: dict[Frame, int], following: list[int]) -> None:
        timeline, side = self._session.timeline, round(_SIDE * self.devicePixelRatio())
        for frame, photo in frames.items():
            frame.tile = timeline.tile_of(photo)
            frame.update()
        self._pictures.want([(timeline.tile_of(photo), side) for photo in (*frames.values(), *following)])

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        self.items = []
        self.empty.say("review", self.tr("Looking…"), "")
        self.setCurrentIndex(0)
        self._session.after_writes(self._find, self._start)

    def _start(self, items: list[Item]) -> None:
        self.items = items
        self.go_to(0)

    def go_to(self, at: int) -> None:
        self.at = min(max(at, 0), len(self.items))
        self.setCurrentIndex(int(self.at < len(self.items)))
        if self.at < len(self.items):
            self.position.setText(self.tr("{} of {}").format(self.at + 1, len(self.items)))
            self._present(self.items[self.at])
        else:
            self._say_empty()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Right: 1, Qt.Key.Key_Space: 1, Qt.Key.Key_Left: -1}.get(Qt.Key(event.key())):
            self.go_to(self.at + step)
        else:
            event.ignore()


class LabelReview(_Queue[review.Question]):
    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__(session, pictures)
        self.setAccessibleName(self.tr("Labels to review"))
        self._frame = Frame(pictures)
        self.question = label(scale=1.5, bold=True, wrap=True)
        self._note = label(muted=True, wrap=True)
        self._answered: list[int] = []
        for text in (self.question, self._note):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        yes = push_button(self.tr("Yes  (Y)"), lambda: self.answer(True), primary=True)
        no = push_button(self.tr("No  (N)"), lambda: self.answer(False))
        skip = push_button(self.tr("Skip  (Space)"), lambda: self.go_to(self.at + 1))
        self._set_page(
            column(
                self.question,
                self._note,
                row(None, yes, no, skip, 8, self.position, None),
                4,
                self._frame,
                margins=(24, 4, 24, 20),
                spacing=8,
            )
        )
        session.corrected.connect(self._go_back_on_undo)

    def _find(self) -> list[review.Question]:
        self._answered = []
        return review.questions(self._session.library.catalog, 30)

    def _present(self, item: review.Question) -> None:
        text = self.tr("Was this event “{}”?") if item.event else self.tr("Is this “{}”?")
        self.question.setText(text.format(item.name))
        events = browse.events(self._session.library.catalog, self._session.timeline.events_of([item.photo]))
        self._note.setText(
            " · ".join(
                [
                    *(f"{event.title}, {event.dates}" for event in events),
                    self.tr("{} sure").format(f"{item.confidence:.0%}"),
                ]
            )
        )
        self._fill({self._frame: item.photo}, [each.photo for each in self.items[self.at + 1 : self.at + 3]])

    def _say_empty(self) -> None:
        if self.items:
            self.empty.say(
                "review",
                self.tr("That round is done"),
                self.tr("Your answers also mend similar photos."),
                self.tr("Review more"),
                self.reload,
            )
        else:
            self.empty.say(
                "review", self.tr("Nothing to review"), self.tr("Labels that photoorg is unsure of turn up here.")
            )

    def answer(self, is_right: bool) -> None:
        if self.at < len(self.items):
            self._session.correct(partial(review.answer, question=self.items[self.at], is_right=is_right))
            self._answered.append(self.at)
            self.go_to(self.at + 1)

    def _go_back_on_undo(self, outcome: Outcome, how: str) -> None:
        if how == "undo" and self.isVisible() and self._answered:
            self.go_to(self._answered.pop())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Y, Qt.Key.Key_N):
            self.answer(event.key() == Qt.Key.Key_Y)
        else:
            super().keyPressEvent(event)


class DuplicateReview(_Queue[duplicates.Duplicate]):
    def __init__(self, session: Session, pictures: Pictures, commands: PhotoCommands) -> None:
        super().__init__(session, pictures)
        self.setAccessibleName(self.tr("Duplicates"))
        self._commands, self.title = commands, label(scale=1.5, bold=True)
        self._frames = [Frame(pictures), Frame(pictures)]
        self._notes = [label(wrap=True), label(wrap=True)]
        self.keep_buttons = [push_button(self.tr("Keep only this one…"), partial(self._keep, side)) for side in (0, 1)]
        sides = [column(*parts) for parts in zip(self._frames, self._notes, self.keep_buttons, strict=True)]
        skip = push_button(self.tr("Keep both  (Space)"), lambda: self.go_to(self.at + 1))
        self._set_page(
            column(
                row(self.title, None, self.position, 6, skip),
                row(*sides, spacing=16),
                margins=(24, 4, 24, 20),
                spacing=10,
            )
        )

        session.corrected.connect(self._look_again_on_undo)

    def _find(self) -> list[duplicates.Duplicate]:
        return duplicates.duplicates(self._session.library)

    def _present(self, item: duplicates.Duplicate) -> None:
        self.title.setText(self.tr("Two copies of one file") if item.is_exact else self.tr("These look the same"))
        for note, side in zip(self._notes, (item.left, item.right), strict=True):
            sizes = [
                f"{photo.width} × {photo.height} · {iso_text(photo.taken, photo.precision)}"
                for photo in browse.photos(self._session.library.catalog, [side.photo])
            ]
            path = note.fontMetrics().elidedText(
                readable(side.path), Qt.TextElideMode.ElideLeft, self.width() // 2 - 40
            )
            note.setText("\n".join([path, *sizes]))
            note.setToolTip(tip(readable(side.path)))
        self._fill(dict(zip(self._frames, (item.left.photo, item.right.photo), strict=True)), [])

    def _say_empty(self) -> None:
        self.empty.say("stack", self.tr("No more duplicates") if self.items else self.tr("No duplicates"), "")

    def _keep(self, side: int) -> None:
        pair, library = self.items[self.at], self._session.library
        kept, other = (pair.right, pair.left) if side else (pair.left, pair.right)

        def ask(plan: trash.Plan) -> None:
            def go_ahead() -> None:
                self._session.change(lambda: duplicates.keep_one(library, kept, plan, desktop.move_to_trash))
                self.go_to(self.at + 1)

            note = self.tr("The one that you keep gets their keywords, captions, ratings and albums.")
            self._commands.confirm_trash(plan, go_ahead, note)

        self._session.chores.run(lambda: duplicates.plan_keeping(library, kept, other), ask, key="trash")

    def _look_again_on_undo(self, outcome: Outcome, how: str) -> None:
        if how == "undo" and self.isVisible():
            self.reload()


class Review(QWidget):
    def __init__(self, session: Session, pictures: Pictures, commands: PhotoCommands) -> None:
        super().__init__()
        self.labels = LabelReview(session, pictures)
        self.duplicates = DuplicateReview(session, pictures, commands)
        pages = QStackedWidget()
        self.tabs = [tab_button(self.tr("Labels"), True), tab_button(self.tr("Duplicates"), False)]
        group = QButtonGroup(self)
        for n, tab in enumerate(self.tabs):
            group.addButton(tab, n)
        pages.addWidget(self.labels)
        pages.addWidget(self.duplicates)
        group.idClicked.connect(pages.setCurrentIndex)
        self.setLayout(column(row(None, *self.tabs, None, margins=(0, 10, 0, 0)), pages))
