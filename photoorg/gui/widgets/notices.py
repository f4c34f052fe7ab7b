"""Quiet ways of telling the user something: bars that stay until dealt with, and a toast that passes."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from photoorg.gui.widgets.controls import column, label, link_button, row, tool_button, unmarked
from photoorg.gui.widgets.icons import icon

Act = tuple[str, Callable[[], object]]  # a button's text, and what it does

_TOAST_MS = 7000
_THEN = "  ·  "


class Notice(QFrame):
    def __init__(self, text: str, glyph: str, act: Act | None, dismiss: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = label(text, wrap=True)
        mark = QLabel()
        mark.setPixmap(icon(glyph).pixmap(16))
        self.button = link_button(*act) if act else None
        self.dismiss_button = tool_button("close", self.tr("Dismiss"), dismiss, size=14)
        self.setLayout(row(mark, 2, self.text, self.button or 0, self.dismiss_button, margins=(18, 4, 8, 4)))


class Notices(QWidget):
    """One for each subject. One that was dismissed comes back only with something new to say."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Notice] = {}
        self._dismissed: dict[str, str] = {}
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def say(
        self,
        subject: str,
        text: str,
        glyph: str = "info",
        act: Act | None = None,
        dismissed: Callable[[], object] = lambda: None,
    ) -> None:
        """An empty text takes the notice away."""

        def dismiss() -> None:
            self.say(subject, "")
            self._dismissed[subject] = text if subject != "error" else ""
            dismissed()

        if subject in self.shown and self.shown[subject].text.text() == text:
            return
        if old := self.shown.pop(subject, None):
            old.hide()
            old.deleteLater()
        if text and text != self._dismissed.get(subject):
            self.shown[subject] = Notice(text, glyph, act, dismiss)
            self._column.addWidget(self.shown[subject])


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._over = parent
        self._act: Act | None = None
        self.text, self.button = label(), link_button("", self._run)
        self.setLayout(row(self.text, self.button, margins=(14, 7, 10, 7), spacing=10))
        self._timer = QTimer(self, interval=_TOAST_MS, singleShot=True)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)
        self.hide()

    def _run(self) -> None:
        self.hide()
        if self._act:
            self._act[1]()

    def say(self, text: str, act: Act | None = None) -> None:
        self._act = act
        self.text.setText(text)
        self.setAccessibleName(text)
        self.button.setText(unmarked(act[0]) if act else "")
        self.button.setVisible(act is not None)
        self._place()
        self.show()
        self.raise_()
        self._timer.start()

    def add(self, text: str) -> None:
        """After what is showing, if that has a button, which stays."""
        if self.isVisible() and self._act:
            self.say(f"{self.text.text().partition(_THEN)[0]}{_THEN}{text}", self._act)
        else:
            self.say(text)

    def _place(self) -> None:
        natural = self.fontMetrics().horizontalAdvance(self.text.text()) + 4
        room = max(self._over.width() - 160, 200)
        self.text.setWordWrap(natural > room)
        self.text.setFixedWidth(min(natural, room))
        self.adjustSize()
        self.move((self._over.width() - self.width()) // 2, self._over.height() - self.height() - 22)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
