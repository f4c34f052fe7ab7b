"""Quiet ways of telling the user something: bars that stay until dealt with, and a toast that passes."""

from collections.abc import Callable
from enum import StrEnum

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from photoorg.gui.widgets.controls import Action, escape_mnemonics, icon_label, label, link_button, tool_button
from photoorg.gui.widgets.layouts import column, row

_TOAST_MS = 7000
_SEPARATOR = "  ·  "


class Subject(StrEnum):
    """What a notice is about."""

    CARD = "card"
    CATALOG = "catalog"
    ERROR = "error"
    INDEXING = "indexing"
    JOB = "job"
    LANDMARKS = "landmarks"
    MODEL = "model"
    OFFLINE = "offline"
    PROBLEMS = "problems"


class Notice(QFrame):
    def __init__(self, text: str, glyph: str, action: Action | None, dismiss: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = label(text, wrap=True)
        self.button = link_button(action.text, action.run) if action else None
        self.dismiss_button = tool_button("close", self.tr("Dismiss"), dismiss, size=14)
        self.setLayout(row(icon_label(glyph), 2, self.text, self.button, self.dismiss_button, margins=(18, 4, 8, 4)))


class Notices(QWidget):
    """At most one notice for each subject. One that was dismissed comes back only with something new to say."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[Subject, Notice] = {}
        self._dismissed_texts: dict[Subject, str] = {}
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def post(
        self,
        subject: Subject,
        text: str,
        glyph: str = "info",
        action: Action | None = None,
        on_dismiss: Callable[[], object] = lambda: None,
    ) -> None:
        """Show this in place of the subject's last notice. An empty text only takes that away."""

        def dismiss() -> None:
            self.remove(subject)
            if subject is not Subject.ERROR:  # the same error again is news
                self._dismissed_texts[subject] = text
            on_dismiss()

        if subject in self.shown and self.shown[subject].text.text() == text:
            return
        self.remove(subject)
        if text and text != self._dismissed_texts.get(subject):
            self.shown[subject] = Notice(text, glyph, action, dismiss)
            self._column.addWidget(self.shown[subject])

    def remove(self, subject: Subject) -> None:
        if notice := self.shown.pop(subject, None):
            notice.hide()
            notice.deleteLater()


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._over = parent
        self._action: Action | None = None
        self.text = label()
        self.button = link_button("", self._run_action)
        self.setLayout(row(self.text, self.button, margins=(14, 7, 10, 7), spacing=10))
        self._timer = QTimer(self, interval=_TOAST_MS, singleShot=True)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)
        self.hide()

    def _run_action(self) -> None:
        self.hide()
        if self._action:
            self._action.run()

    def post(self, text: str, action: Action | None = None) -> None:
        self._action = action
        self.text.setText(text)
        self.setAccessibleName(text)
        self.button.setText(escape_mnemonics(action.text) if action else "")
        self.button.setVisible(action is not None)
        self._place()
        self.show()
        self.raise_()
        self._timer.start()

    def append(self, text: str) -> None:
        """Show this after the toast that is showing if that has a button, which stays; or else in its place."""
        if self.isVisible() and self._action:
            first_text, _, _ = self.text.text().partition(_SEPARATOR)
            self.post(f"{first_text}{_SEPARATOR}{text}", self._action)
        else:
            self.post(text)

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
