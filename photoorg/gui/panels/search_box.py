"""The search box, with completions from the library's own words."""

from PySide6.QtCore import QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import style_completions, tooltip
from photoorg.gui.widgets.icons import icon
from photoorg.library.queries.searching import MAX_QUERY

_USERS_REASONS = (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.ShortcutFocusReason, Qt.FocusReason.TabFocusReason)


class SearchBox(QLineEdit):
    done = Signal()  # the user wants to go on to the results

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setPlaceholderText(self.tr("What, where or when"))
        self.setAccessibleName(self.tr("Search"))
        self.setToolTip(tooltip(self.tr("Try “dog on a beach”, “dinner in Rome 2022” or “last summer -beach”.")))
        self.setClearButtonEnabled(True)
        self.setMaxLength(MAX_QUERY)
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.completions = QStringListModel(self)
        self._completer = QCompleter(self.completions, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        style_completions(self._completer)
        self._completer.activated.connect(self.setText)
        self.textChanged.connect(session.search)
        self.textEdited.connect(self._complete)
        session.query_changed.connect(self._follow)

    def _follow(self, query: str) -> None:
        if query != self.text():
            self.setText(query)

    def _complete(self, text: str) -> None:
        self._session.complete(text, self._offer)

    def _offer(self, queries: list[str]) -> None:
        self.completions.setStringList(queries)
        popup = self._completer.popup()
        if queries and self.hasFocus() and popup:
            self._completer.complete()
            popup.setCurrentIndex(self.completions.index(-1))
        elif popup:
            popup.hide()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in _USERS_REASONS:
            self._session.warm_up_search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        if popup and popup.isVisible() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            event.ignore()  # the completer's
            if event.key() != Qt.Key.Key_Escape:
                QTimer.singleShot(0, self, self.done.emit)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.done.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)
