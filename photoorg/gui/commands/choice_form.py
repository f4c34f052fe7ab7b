"""Choosing from a list that narrows as the user types."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QWidget

from photoorg.gui.services.tasks import SerialWorker
from photoorg.gui.widgets.controls import label, line_edit
from photoorg.gui.widgets.dialogs import Form
from photoorg.library.corrections import MAX_NAME
from photoorg.library.library import Library

Value = TypeVar("Value")

_ROW_STEP_BY_KEY = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class Choice(NamedTuple, Generic[Value]):
    text: str
    value: Value


def matching_or_new(choices: Sequence[Choice[str]], typed: str, new_text: str) -> list[Choice[str]]:
    """The choices whose text contains what was typed, the closest matches first.

    Unless one matches exactly, a last choice offers what was typed as a new name. `new_text` is its text, with {} for
    that name.
    """
    name = typed.strip()
    folded = name.casefold()
    equal = []
    starting = []
    containing = []
    for choice in choices:
        text = choice.text.casefold()
        if text == folded:
            equal.append(choice)
        elif text.startswith(folded):
            starting.append(choice)
        elif folded in text:
            containing.append(choice)
    found = equal + starting + containing
    if name and not equal:
        found.append(Choice(new_text.format(name), name))
    return found


class ChoiceForm(Form, Generic[Value]):
    def __init__(
        self,
        parent: QWidget,
        worker: SerialWorker,
        title: str,
        hint: str,
        suggest: Callable[[Library, str], list[Choice[Value]]],
        if_none: str = "",
    ) -> None:
        """`suggest` runs in the worker, and returns the choices for what has been typed.

        `if_none` is the note to show when there are no choices for it.
        """
        super().__init__(parent, title)
        self._worker = worker
        self._suggest = suggest
        self._if_none = if_none
        self._choices: list[Choice[Value]] = []
        self._is_open = True
        self._is_waiting = False  # for the choices that go with the present text
        self._accepts_when_ready = False
        self.edit = line_edit(title, hint)
        self.edit.setMaxLength(MAX_NAME)
        self.list = QListWidget()
        self.list.setAccessibleName(self.tr("Choices"))
        self.list.itemDoubleClicked.connect(self.accept)
        self.note = label(muted=True, wrap=True)
        for part in (self.edit, self.list, self.note):
            self.fields.addRow(part)
        self.edit.textChanged.connect(self._look_up)
        self.edit.setFocus()
        self.finished.connect(self._mark_closed)
        self._look_up("")

    def choose(self, then: Callable[[Value], object]) -> None:
        """Open the form, and call `then` with the value that is chosen."""
        self.ask(lambda: then(self._chosen_value()))

    def _chosen_value(self) -> Value:
        row = max(self.list.currentRow(), 0)  # Qt gives -1 if no row is current
        return self._choices[row].value

    def accept(self) -> None:
        """Accept the current choice. If the list is still being looked up, accept its first choice when it comes."""
        self._accepts_when_ready = self._is_waiting
        if self._choices and not self._is_waiting:
            super().accept()

    def _mark_closed(self) -> None:
        self._is_open = False

    def _look_up(self, typed: str) -> None:
        self._is_waiting = True
        self.accept_button.setEnabled(True)  # so that Return works before the choices have come
        suggest = self._suggest
        self._worker.run(lambda library: suggest(library, typed), partial(self._show, typed), key="choices")

    def _show(self, typed: str, choices: Sequence[Choice[Value]]) -> None:
        if not self._is_open or typed != self.edit.text():
            return
        self._choices = list(choices)
        self._is_waiting = False
        self.list.clear()
        self.list.addItems([choice.text for choice in choices])
        self.list.setCurrentRow(0)
        self.note.setText(self._if_none if typed.strip() and not choices else "")
        self.accept_button.setEnabled(bool(choices))
        if self._accepts_when_ready:
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ROW_STEP_BY_KEY.get(Qt.Key(event.key())):
            last_row = self.list.count() - 1
            self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), last_row))
        else:
            super().keyPressEvent(event)
