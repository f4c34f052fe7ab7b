"""The inspector's section with the text that was read in a photo."""

from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QWidget

from photoorg.gui.widgets.controls import link_button
from photoorg.gui.widgets.layouts import STRETCH, column, row
from photoorg.library.queries.details import Details

_FEWEST_LINES_SHOWN = 2
_MOST_LINES_SHOWN = 8  # more are scrolled to
_PADDING = 16  # pixels


class PhotoText(QWidget):
    """It is hidden unless one photo is selected, and has text."""

    def __init__(self, title: QLabel) -> None:
        super().__init__()
        self.box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.box.setAccessibleName(title.text())
        self.copy_button = link_button(self.tr("Copy"), self._copy)
        self.setLayout(column(row(title, STRETCH, self.copy_button), self.box, spacing=4))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.box.toPlainText())

    def show_details(self, details: Details) -> None:
        text = details.photos[0].text if len(details.ids) == 1 else ""
        if text != self.box.toPlainText():  # otherwise what the user has selected in it stays
            self.box.setPlainText(text)
        line_count = min(max(len(text.splitlines()), _FEWEST_LINES_SHOWN), _MOST_LINES_SHOWN)
        self.box.setFixedHeight(line_count * self.fontMetrics().lineSpacing() + _PADDING)
        self.setVisible(bool(text))
