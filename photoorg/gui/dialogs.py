"""Small dialogs. None blocks: each is opened, and calls back if it is accepted."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QListWidget, QPlainTextEdit, QWidget

from photoorg.gui.session import Session
from photoorg.gui.widgets import column, label, line_edit, offer
from photoorg.library import places
from photoorg.text import readable

_MOST_LINES = 5000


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
        if can_cancel:
            buttons.addButton(self.tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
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
    choices: Sequence[str] = (),
) -> None:
    form, edit = Form(parent, title, note), line_edit(title, " ")
    edit.setText(text)
    edit.selectAll()
    offer(edit, choices)
    form.fields.addRow(edit)
    edit.setFocus()
    form.ask(lambda: then(edit.text()))


def lines_view(lines: Sequence[str]) -> QPlainTextEdit:
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setPlainText(readable("\n".join([*lines[:_MOST_LINES], *["…"] * (len(lines) > _MOST_LINES)])))
    view.setMinimumWidth(560)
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


class PlaceForm(Form):
    """Choosing a place by typing its name."""

    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent, title)
        self._session = session
        self._found: list[places.Suggestion] = []
        self.edit = line_edit(self.tr("Place"), self.tr("A name, or latitude, longitude"))
        self.list = QListWidget()
        self.list.setAccessibleName(self.tr("Matching places"))
        self.list.itemDoubleClicked.connect(self.accept)
        self.fields.addRow(self.edit)
        self.fields.addRow(self.list)
        self.edit.textChanged.connect(self._look_up)
        self.edit.setFocus()
        self.accept_button.setEnabled(False)
        self._is_open = True
        self.finished.connect(lambda: setattr(self, "_is_open", False))

    @property
    def place(self) -> places.Suggestion:
        return self._found[max(self.list.currentRow(), 0)]

    def _look_up(self, text: str) -> None:
        self.accept_button.setEnabled(False)
        self._session.lookups.run(lambda: places.suggest(self._session.library, text), self._show, key="places")

    def _show(self, found: list[places.Suggestion]) -> None:
        if self._is_open:
            self._found = found
            self.list.clear()
            self.list.addItems([place.text for place in found])
            self.list.setCurrentRow(0)
            self.accept_button.setEnabled(bool(found))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key())):
            self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))
        else:
            super().keyPressEvent(event)
