"""Small dialogs. None blocks: each is opened, and calls back if it is accepted."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QPlainTextEdit, QWidget

from photoorg.gui.widgets.controls import label, line_edit
from photoorg.gui.widgets.layouts import column, space
from photoorg.text import readable

_SHORT_VIEW_BELOW = 6  # a view of fewer lines than this is only as tall as they need


class Form(QDialog):
    """A dialog with a title, a note, and the rows that the caller adds to `fields`. `action` renames the OK button."""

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
        title_label = label(title, scale=1.2, bold=True, wrap=True)
        note_label = label(note, wrap=True, muted=True) if note else None
        parts = (title_label, note_label, self.fields, space(4), buttons)
        self.setLayout(column(*parts, margins=(20, 18, 20, 16), spacing=10))

    def make_cancel_the_default(self) -> None:
        self.accept_button.setDefault(False)
        self.cancel_button.setDefault(True)
        for button in (self.accept_button, self.cancel_button):
            button.setProperty("primary", button.isDefault())
            button.style().polish(button)  # or the style sheet would not notice the changed property
        self.cancel_button.setFocus()

    def ask(self, then: Callable[[], object] = lambda: None) -> None:
        """Open the form, and call `then` if it is accepted."""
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
    """Ask for a line of text, starting from `text`, and call `then` with the answer.

    After each edit, OK is enabled only if the text `is_valid`. The starting `text` is not checked.
    """
    form = Form(parent, title, note)
    edit = line_edit(title, placeholder=" ")  # blank, since an empty one would repeat the title
    edit.setText(text)
    edit.selectAll()
    edit.textChanged.connect(lambda typed: form.accept_button.setEnabled(bool(is_valid(typed))))
    form.fields.addRow(edit)
    edit.setFocus()
    form.ask(lambda: then(edit.text()))


def lines_view(lines: Sequence[str]) -> QPlainTextEdit:
    """A read-only box that shows the lines."""
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setPlainText(readable("\n".join(lines)))
    view.setMinimumWidth(560)
    if len(lines) < _SHORT_VIEW_BELOW:
        lines_if_wrapped = 2 * len(lines) + 2
        view.setMaximumHeight(lines_if_wrapped * view.fontMetrics().lineSpacing())
    return view


def show_lines(parent: QWidget, title: str, lines: Sequence[str]) -> None:
    form = Form(parent, title, action=QCoreApplication.translate("Form", "Close"), can_cancel=False)
    form.fields.addRow(lines_view(lines))
    form.ask()


def ask_paths(
    parent: QWidget, title: str, then: Callable[[list[Path]], object], *, files: str = "", start: str = ""
) -> None:
    """Ask for a folder or, if `files` is a filter such as "GPX tracks (*.gpx)", for files. It opens in `start`."""
    dialog = QFileDialog(parent.window(), title, start, files)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if files else QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, not files)
    dialog.accepted.connect(lambda: then([Path(path) for path in dialog.selectedFiles()]))
    dialog.open()
