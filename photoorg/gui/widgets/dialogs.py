"""Small dialogs. None blocks: each is opened, and calls back if it is accepted."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QListWidget, QPlainTextEdit, QWidget

from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import column, label, line_edit
from photoorg.library.corrections import MAX_NAME
from photoorg.text import readable

Choice = TypeVar("Choice")

_FEW_LINES = 6


class Form(QDialog):
    def __init__(
        self, parent: QWidget, title: str, note: str = "", action: str = "", *, can_cancel: bool = True
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.fields = QFormLayout()
        self.fields.setVerticalSpacing(10)
        buttons = QDialogButtonBox()
        self.accept_button = buttons.addButton(action or self.tr("OK"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.accept_button.setProperty("primary", True)
        self.accept_button.setDefault(True)
        self.cancel_button = buttons.addButton(self.tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.cancel_button.setVisible(can_cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        notes = [label(note, wrap=True, muted=True)] if note else []
        self.setLayout(
            column(
                label(title, scale=1.2, bold=True, wrap=True),
                *notes,
                self.fields,
                4,
                buttons,
                margins=(20, 18, 20, 16),
                spacing=10,
            )
        )

    def make_cancel_the_default(self) -> None:
        self.accept_button.setDefault(False)
        self.cancel_button.setDefault(True)
        for button in (self.accept_button, self.cancel_button):
            button.setProperty("primary", button.isDefault())
            button.style().polish(button)
        self.cancel_button.setFocus()

    def ask(self, then: Callable[[], object] = lambda: None) -> None:
        self.accepted.connect(then)
        self.open()


def ask_text(
    parent: QWidget,
    title: str,
    then: Callable[[str], object],
    *,
    text: str = "",
    note: str = "",
    is_valid: Callable[[str], object] = lambda text: True,
) -> None:
    form, edit = Form(parent, title, note), line_edit(title, " ")
    edit.setText(text)
    edit.selectAll()
    edit.textChanged.connect(lambda typed: form.accept_button.setEnabled(bool(is_valid(typed))))
    form.fields.addRow(edit)
    edit.setFocus()
    form.ask(lambda: then(edit.text()))


def lines_view(lines: Sequence[str]) -> QPlainTextEdit:
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setPlainText(readable("\n".join(lines)))
    view.setMinimumWidth(560)
    if len(lines) < _FEW_LINES:  # with room for some of them to wrap
        view.setMaximumHeight((2 * len(lines) + 2) * view.fontMetrics().lineSpacing())
    return view


def show_lines(parent: QWidget, title: str, lines: Sequence[str]) -> None:
    form = Form(parent, title, action=QCoreApplication.translate("Form", "Close"), can_cancel=False)
    form.fields.addRow(lines_view(lines))
    form.ask()


def ask_paths(
    parent: QWidget, title: str, then: Callable[[list[Path]], object], *, files: str = "", start: str = ""
) -> None:
    """A folder, or files that fit the filter."""
    dialog = QFileDialog(parent.window(), title, start, files)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if files else QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, not files)
    dialog.accepted.connect(lambda: then([Path(path) for path in dialog.selectedFiles()]))
    dialog.open()


class ChoiceForm(Form, Generic[Choice]):
    """Choosing from a list that narrows as the user types. `suggest` gives texts and values, in a thread."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        hint: str,
        suggest: Callable[[str], list[tuple[str, Choice]]],
        if_none: str = "",
    ) -> None:
        super().__init__(parent, title)
        self._session, self._suggest, self._if_none = session, suggest, if_none
        self._found: list[tuple[str, Choice]] = []
        self._is_open, self._is_waiting, self._is_wanted = True, False, False
        self.edit, self.list = line_edit(title, hint), QListWidget()
        self.edit.setMaxLength(MAX_NAME)
        self.note = label(muted=True, wrap=True)
        self.list.setAccessibleName(self.tr("Choices"))
        self.list.itemDoubleClicked.connect(self.accept)
        for part in (self.edit, self.list, self.note):
            self.fields.addRow(part)
        self.edit.textChanged.connect(self._look_up)
        self.edit.setFocus()
        self.finished.connect(lambda: setattr(self, "_is_open", False))
        self._look_up("")

    def choose(self, then: Callable[[Choice], object]) -> None:
        self.ask(lambda: then(self._found[max(self.list.currentRow(), 0)][1]))

    def accept(self) -> None:
        """A quick Return waits for the list of what was typed."""
        self._is_wanted = self._is_waiting
        if self._found and not self._is_waiting:
            super().accept()

    def _look_up(self, text: str) -> None:
        self._is_waiting = True
        self.accept_button.setEnabled(True)
        self._session.lookups.run(lambda: (text, self._suggest(text)), self._show, key="choices")

    def _show(self, answer: tuple[str, list[tuple[str, Choice]]]) -> None:
        if not self._is_open or answer[0] != self.edit.text():
            return
        self._found, self._is_waiting = answer[1], False
        self.list.clear()
        self.list.addItems([text for text, _ in self._found])
        self.list.setCurrentRow(0)
        self.note.setText(self._if_none if answer[0].strip() and not self._found else "")
        self.accept_button.setEnabled(bool(self._found))
        if self._is_wanted:
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key())):
            self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))
        else:
            super().keyPressEvent(event)
