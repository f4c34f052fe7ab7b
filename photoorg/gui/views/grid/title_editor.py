"""The text field that is laid over the grid to rename an event in place."""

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
        self._event_id: int | None = None  # of the event that is being renamed
        self.setAccessibleName(self.tr("Event title"))
        self.setPlaceholderText(self.tr("Leave empty for an automatic title"))
        self.setMaxLength(corrections.MAX_NAME)
        self.setFont(theme.sized(self.font(), 1.15, bold=True))
        self.hide()

    def edit(self, event_id: int, title: str, area: QRect) -> None:
        self._event_id = event_id
        self.setText(title)
        height = self.sizeHint().height()
        self.setGeometry(area.left(), area.center().y() - height // 2, area.width(), height)
        self.selectAll()
        self.show()
        self.setFocus()

    def _finish(self, *, save: bool) -> None:
        event_id = self._event_id
        title = self.text()
        self._event_id = None  # first, since losing the focus below calls this again
        if event_id and save and self.isModified():
            self._canvas.session.correct(lambda catalog: corrections.set_event_title(catalog, [event_id], title))
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._finish(save=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)
        event.accept()  # so that no key goes on to the grid

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        will_get_focus_back = event.reason() in (
            Qt.FocusReason.PopupFocusReason,
            Qt.FocusReason.ActiveWindowFocusReason,
        )
        if not will_get_focus_back:
            self._finish(save=True)
