"""Small parts that every panel is made of. They all keep the user's text from being read as markup."""

import html
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, QSize, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QCompleter,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
)

from photoorg.gui.widgets import theme
from photoorg.gui.widgets.icons import GREY, icon

_WHEEL_NOTCH = 120  # how far one notch turns a mouse wheel, in Qt's eighths of a degree


class Action(NamedTuple):
    """A button's text, and what it does."""

    text: str
    run: Callable[[], object]


def photo_count(count: int) -> str:
    if count == 1:
        return QCoreApplication.translate("Counts", "1 photo")
    return QCoreApplication.translate("Counts", "{} photos").format(f"{count:,}")


def joined(*texts: str, separator: str = " · ") -> str:
    """The texts that are not empty, with the separator between them."""
    return separator.join(text for text in texts if text)


def wheel_notches(event: QWheelEvent) -> float:
    """How many notches the wheel was turned away from the user."""
    return event.angleDelta().y() / _WHEEL_NOTCH


def tooltip(text: str) -> str:
    """The text as a tooltip, escaped because tooltips guess at HTML."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def escape_mnemonics(text: str) -> str:
    """The text for a button or a menu, which would take a lone & for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", *, scale: float = 1, bold: bool = False, muted: bool = False, wrap: bool = False) -> QLabel:
    """A label of plain text. `scale` multiplies the font's size, and `muted` makes it grey."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setFont(theme.sized(result.font(), scale, bold=bold))
    result.setProperty("muted", muted)
    if wrap:
        result.setWordWrap(True)
        # A long name must not widen a panel.
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        policy.setHorizontalStretch(1)
        result.setSizePolicy(policy)
    return result


def _on_click(button: QAbstractButton, act: Callable[[], object]) -> None:
    button.clicked.connect(lambda: act())  # the lambda keeps Qt's `checked` argument from reaching `act`


def tool_button(glyph: str, name: str, act: Callable[[], object], colour: str = GREY, size: int = 18) -> QToolButton:
    """A button that shows only the icon named `glyph`. `name` is its tooltip, and what screen readers call it."""
    button = QToolButton()
    button.setIcon(icon(glyph, colour))
    button.setIconSize(QSize(size, size))
    button.setToolTip(tooltip(name))
    button.setAccessibleName(name)
    _on_click(button, act)
    return button


def icon_label(glyph: str) -> QLabel:
    result = QLabel()
    result.setPixmap(icon(glyph).pixmap(16))
    return result


def link_button(text: str, act: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(escape_mnemonics(text))
    button.setProperty("link", True)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    _on_click(button, act)
    return button


def push_button(text: str, act: Callable[[], object], *, primary: bool = False) -> QPushButton:
    button = QPushButton(escape_mnemonics(text))
    button.setProperty("primary", primary)
    _on_click(button, act)
    return button


def check_box(text: str, is_checked: bool) -> QCheckBox:
    box = QCheckBox(escape_mnemonics(text))
    box.setChecked(is_checked)
    return box


def tab_button(text: str, is_checked: bool) -> QToolButton:
    """A button for a group of tabs. Unlike the other buttons it does not escape `text`, so give it only our own."""
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setText(text)
    button.setCheckable(True)
    button.setChecked(is_checked)
    return button


class _LineEdit(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """Leave the Undo and Redo keys to the window, which undoes corrections, unless the user has typed here."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if (event.matches(keys.Undo) or event.matches(keys.Redo)) and not self.isModified():
                return False
        return super().event(event)


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    """A text field. Screen readers call it `name`, which is also its placeholder unless one is given."""
    edit = _LineEdit()
    edit.setAccessibleName(name)
    edit.setPlaceholderText(placeholder or name)
    return edit


def style_completions(completer: QCompleter) -> None:
    if popup := completer.popup():
        popup.setObjectName("completions")
        popup.setItemDelegate(QStyledItemDelegate(popup))  # the completer's own delegate ignores style sheets


def set_completions(edit: QLineEdit, choices: Iterable[str]) -> None:
    """Have the field complete what is typed from these choices."""
    if edit.completer() is None:
        completer = QCompleter(edit)
        completer.setModel(QStringListModel(completer))
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        edit.setCompleter(completer)
        style_completions(completer)
    model = edit.completer().model()
    wanted = list(choices)
    if isinstance(model, QStringListModel) and model.stringList() != wanted:
        model.setStringList(wanted)
