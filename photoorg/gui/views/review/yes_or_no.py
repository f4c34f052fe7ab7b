"""A queue of questions on photos, each of which one key answers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from photoorg.gui.views.review.queue import Item, ReviewQueue
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import label, push_button
from photoorg.gui.widgets.layouts import STRETCH, column, row, space


class YesOrNoQueue(ReviewQueue[Item]):
    """A subclass gives its pictures to `_ask_above`, and overrides the methods that raise."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._answered: list[int] = []  # indexes, for undo to go back to
        self.question = label(scale=1.5, bold=True, wrap=True)
        self.note = label(muted=True, wrap=True)
        for text in (self.question, self.note):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def _correct(self, item: Item, is_right: bool) -> None:
        """Make the correction that this answer calls for."""
        raise NotImplementedError

    def _ask_above(self, pictures: QWidget | QLayout) -> None:
        yes = push_button(self.tr("Yes  (Y)"), lambda: self.answer(is_right=True), primary=True)
        no = push_button(self.tr("No  (N)"), lambda: self.answer(is_right=False))
        skip = push_button(self.tr("Skip  (Space)"), self.go_to_next)
        buttons = row(STRETCH, yes, no, skip, space(8), self.counter, STRETCH)
        layout = column(self.question, self.note, buttons, space(4), pictures, margins=(24, 4, 24, 20), spacing=8)
        self._set_item_layout(layout)

    def reload(self) -> None:
        self._answered = []
        super().reload()

    def _after_undo(self) -> None:
        if self._answered:
            self.go_to(self._answered.pop())

    def answer(self, is_right: bool) -> None:
        if self.index < len(self.items):
            self._correct(self.items[self.index], is_right)
            self._answered.append(self.index)
            self.go_to_next()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Y:
            self.answer(is_right=True)
        elif event.key() == Qt.Key.Key_N:
            self.answer(is_right=False)
        else:
            super().keyPressEvent(event)
