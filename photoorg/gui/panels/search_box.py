"""The search box, with completions from the library's own words."""

from PySide6.QtCore import QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import style_completions, tooltip
from photoorg.gui.widgets.icons import icon
from photoorg.library.queries.searching import MAX_QUERY

# Focus that comes for one of these reasons means that the user is about to type.
_DELIBERATE_FOCUS = (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.ShortcutFocusReason, Qt.FocusReason.TabFocusReason)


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
        session.query_changed.connect(self._show_query)
        session.query_reworded.connect(self._show_reworded)

    def _show_query(self, query: str) -> None:
        if query != self.text():
            self.setText(query)

    def _show_reworded(self, text: str) -> None:
        """Show this text without searching for it. It becomes the query only if the user edits it."""
        self.textChanged.disconnect(self._session.search)
        self.setText(text)
        self.setCursorPosition(0)
        self.textChanged.connect(self._session.search)

    def _complete(self, text: str) -> None:
        self._session.complete(text, self._show_completions)

    def _show_completions(self, queries: list[str]) -> None:
        self.completions.setStringList(queries)
        popup = self._completer.popup()
        if queries and self.hasFocus() and popup:
            self._completer.complete()
            popup.setCurrentIndex(self.completions.index(-1))  # highlight none, so that Return keeps what was typed
        elif popup:
            popup.hide()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in _DELIBERATE_FOCUS:
            self._session.warm_up_search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        if popup and popup.isVisible() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            event.ignore()  # leave the key to the completer, which closes its list
            if event.key() != Qt.Key.Key_Escape:
                QTimer.singleShot(0, self, self.done.emit)  # once the completer has handled the key
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.done.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)
