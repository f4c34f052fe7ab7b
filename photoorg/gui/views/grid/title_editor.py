"""Renaming an event where its title stands."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from photoorg.gui.views.grid.canvas import Canvas
from photoorg.gui.widgets import theme
from photoorg.library import corrections


class TitleEditor(QLineEdit):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.viewport())
        self._canvas = canvas
        self._event: int | None = None  # that is being renamed
        self.setAccessibleName(self.tr("Event title"))
        self.setPlaceholderText(self.tr("Leave empty for an automatic title"))
        self.setMaxLength(corrections.MAX_NAME)
        self.setFont(theme.sized(self.font(), 1.15, bold=True))
        self.hide()

    def edit(self, event: int, title: str, area: QRect) -> None:
        self._event = event
        self.setText(title)
        height = self.sizeHint().height()
        self.setGeometry(area.left(), area.center().y() - height // 2, area.width(), height)
        self.selectAll()
        self.show()
        self.setFocus()

    def _finish(self, *, keep: bool) -> None:
        event = self._event
        title = self.text()
        self._event = None
        if event and keep and self.isModified():
            self._canvas.session.correct(lambda catalog: corrections.set_event_title(catalog, [event], title))
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._finish(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._finish(keep=True)
