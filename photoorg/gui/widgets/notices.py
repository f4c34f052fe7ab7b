"""Telling the user something without a dialog: notices, which stay until dismissed, and a toast, which times out."""

from collections.abc import Callable
from enum import StrEnum

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from photoorg.gui.widgets.controls import Action, escape_mnemonics, icon_label, label, link_button, tool_button
from photoorg.gui.widgets.layouts import column, row, space

_TOAST_MS = 7000  # how long a toast is shown
_SEPARATOR = "  ·  "


class NoticeSubject(StrEnum):
    """What a notice is about."""

    CARD = "card"  # a folder that was just added is on a memory card or a phone
    CATALOG = "catalog"  # what recovery repaired at start-up
    ERROR = "error"
    INDEXING = "indexing"
    JOB = "job"  # the progress of one of `BackgroundJobs`, such as an export
    LANDMARKS = "landmarks"
    MODEL = "model"
    OFFLINE = "offline"
    PROBLEMS = "problems"  # files and folders that could not be read


class Notice(QFrame):
    def __init__(self, text: str, glyph: str, action: Action | None, dismiss: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = label(text, wrap=True)
        self.button = link_button(action.text, action.run) if action else None
        self.dismiss_button = tool_button("close", self.tr("Dismiss"), dismiss, size=14)
        parts = (icon_label(glyph), space(2), self.text, self.button, self.dismiss_button)
        self.setLayout(row(*parts, margins=(18, 4, 8, 4)))


class Notices(QWidget):
    """At most one notice for each subject. One that was dismissed is not shown again with the same text."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[NoticeSubject, Notice] = {}
        self._dismissed_texts: dict[NoticeSubject, str] = {}
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def post(
        self,
        subject: NoticeSubject,
        text: str,
        glyph: str = "info",
        action: Action | None = None,
        on_dismiss: Callable[[], object] = lambda: None,
    ) -> None:
        """Show a notice in place of the subject's last one. An empty text only removes the last one."""

        def dismiss() -> None:
            self.remove(subject)
            if subject is not NoticeSubject.ERROR:  # an error that happens again is shown again
                self._dismissed_texts[subject] = text
            on_dismiss()

        if subject in self.shown and self.shown[subject].text.text() == text:
            return
        self.remove(subject)
        if text and text != self._dismissed_texts.get(subject):
            self.shown[subject] = Notice(text, glyph, action, dismiss)
            self._column.addWidget(self.shown[subject])

    def remove(self, subject: NoticeSubject) -> None:
        if notice := self.shown.pop(subject, None):
            notice.hide()
            notice.deleteLater()


class Toast(QFrame):
    """A short message, perhaps with a button, that floats over the bottom of its parent for a few seconds."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._parent = parent
        self._action: Action | None = None
        self.text = label()
        self.button = link_button("", lambda: self._run(self._action))
        self._added_action: Action | None = None
        self.added_button = link_button("", lambda: self._run(self._added_action))
        self.setLayout(row(self.text, self.added_button, self.button, margins=(14, 7, 10, 7), spacing=10))
        self._timer = QTimer(self, interval=_TOAST_MS, singleShot=True)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)  # to hear when it is resized
        self.hide()

    def _run(self, action: Action | None) -> None:
        self.hide()
        if action:
            action.run()

    def post(self, text: str, action: Action | None = None, added_action: Action | None = None) -> None:
        self._action = action
        self._added_action = added_action
        self.text.setText(text)
        self.setAccessibleName(text)
        for button, of_button in ((self.button, action), (self.added_button, added_action)):
            button.setText(escape_mnemonics(of_button.text) if of_button else "")
            button.setVisible(of_button is not None)
        self._place()
        self.show()
        self.raise_()
        self._timer.start()

    def append(self, text: str, action: Action) -> None:
        """Like `post`, except that a toast with a button is not replaced: the text and the action are added to it.

        They take the place of any that were added before.
        """
        if self.isVisible() and self._action:
            first_text, _, _ = self.text.text().partition(_SEPARATOR)
            self.post(f"{first_text}{_SEPARATOR}{text}", self._action, action)
        else:
            self.post(text, added_action=action)

    def _place(self) -> None:
        """Size the toast to its text, wrapped if need be, and centre it near the bottom of the parent."""
        unwrapped_width = self.fontMetrics().horizontalAdvance(self.text.text()) + 4
        widest = max(self._parent.width() - 240, 200)
        self.text.setWordWrap(unwrapped_width > widest)
        self.text.setFixedWidth(min(unwrapped_width, widest))
        self.adjustSize()
        self.move((self._parent.width() - self.width()) // 2, self._parent.height() - self.height() - 22)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
