"""The log, to read and to copy into a report."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from photoorg.gui.services import desktop
from photoorg.gui.widgets.controls import label, push_button
from photoorg.gui.widgets.dialogs import Form
from photoorg.gui.widgets.layouts import row

_GAP_BEFORE_STATUS = 4  # pixels


class LogDialog(Form):
    def __init__(self, parent: QWidget, text: str, folder: Path) -> None:
        title = QCoreApplication.translate("LogDialog", "The log")
        note = QCoreApplication.translate(
            "LogDialog", "Send it with a report of a problem. It holds no searches, positions or names of photos."
        )
        super().__init__(parent, title, note, QCoreApplication.translate("Form", "Close"), can_cancel=False)
        self._folder = folder
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(title)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setMinimumSize(760, 380)
        self.text.setPlaceholderText(self.tr("Nothing has been logged."))
        self.text.setPlainText(text)
        self.copy_button = push_button(self.tr("Copy all"), self._copy)
        self.copy_button.setEnabled(bool(text))
        self.folder_button = push_button(self.tr("Open its folder"), self._open_folder)
        for button in (self.copy_button, self.folder_button):
            button.setAutoDefault(False)  # so that Return still closes the dialog
        self.status = label(muted=True, wrap=True)
        self.fields.addRow(self.text)
        self.fields.addRow(row(self.copy_button, self.folder_button, _GAP_BEFORE_STATUS, self.status))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        bar = self.text.verticalScrollBar()
        bar.setValue(bar.maximum())  # the newest lines are last

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text.toPlainText())
        self.status.setText(self.tr("Copied."))

    def _open_folder(self) -> None:
        if not desktop.open_file(str(self._folder)):
            self.status.setText(self.tr("It could not be opened. It is {}").format(self._folder))
