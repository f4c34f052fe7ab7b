"""Asking about the least certain labels. One key answers each question."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from photoorg.gui.views.review.queue import PhotoFrame, ReviewQueue
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import Action, label, push_button
from photoorg.gui.widgets.layouts import STRETCH, column, row, space
from photoorg.library import corrections
from photoorg.library.library import Library
from photoorg.library.queries import review

_QUESTIONS_PER_ROUND = 30
_PHOTOS_LOADED_AHEAD = 2


class LabelReview(ReviewQueue[review.Question]):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.setAccessibleName(self.tr("Labels to review"))
        self._answered: list[int] = []  # indexes, for undo to go back to
        self._frame = PhotoFrame(context.pictures)
        self.question = label(scale=1.5, bold=True, wrap=True)
        self._note = label(muted=True, wrap=True)
        for text in (self.question, self._note):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        yes = push_button(self.tr("Yes  (Y)"), lambda: self.answer(is_right=True), primary=True)
        no = push_button(self.tr("No  (N)"), lambda: self.answer(is_right=False))
        skip = push_button(self.tr("Skip  (Space)"), self.go_to_next)
        buttons = row(STRETCH, yes, no, skip, space(8), self.counter, STRETCH)
        layout = column(self.question, self._note, buttons, space(4), self._frame, margins=(24, 4, 24, 20), spacing=8)
        self._set_item_layout(layout)

    def reload(self) -> None:
        self._answered = []
        super().reload()

    @staticmethod
    def _find(library: Library) -> list[review.Question]:
        return review.questions(library.catalog, _QUESTIONS_PER_ROUND)

    def _present(self, item: review.Question) -> None:
        text = self.tr("Was this event “{}”?") if item.event else self.tr("Is this “{}”?")
        self.question.setText(text.format(item.name))
        note = self.tr("{} sure").format(f"{item.confidence:.0%}")
        contents = self._session.state.contents
        if event := contents.events.get(contents.timeline.tile_of(item.photo).event):
            note = f"{event.title}, {event.dates} · {note}"
        self._note.setText(note)
        upcoming = self.items[self.index + 1 : self.index + 1 + _PHOTOS_LOADED_AHEAD]
        self._show_photos({self._frame: item.photo}, [question.photo for question in upcoming])

    def _present_end(self) -> None:
        if self.items:
            text = self.tr("Your answers also mend similar photos.")
            more = Action(self.tr("Review more"), self.reload)
            self.placeholder.set_message("review", self.tr("That round is done"), text, more)
        else:
            text = self.tr("Labels that photoorg is unsure of turn up here.")
            self.placeholder.set_message("review", self.tr("Nothing to review"), text)

    def _after_undo(self) -> None:
        if self._answered:
            self.go_to(self._answered.pop())

    def answer(self, is_right: bool) -> None:
        if self.index < len(self.items):
            self._session.correct(partial(corrections.answer, question=self.items[self.index], is_right=is_right))
            self._answered.append(self.index)
            self.go_to_next()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Y:
            self.answer(is_right=True)
        elif event.key() == Qt.Key.Key_N:
            self.answer(is_right=False)
        else:
            super().keyPressEvent(event)
