"""Small parts that every panel is made of. They all keep the user's text from being read as markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QSize, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QCompleter,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from photoorg.gui.widgets import theme
from photoorg.gui.widgets.icons import GREY, icon

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | int | None  # a number is a space, and None a stretch


def photo_count(count: int) -> str:
    if count == 1:
        return QCoreApplication.translate("Counts", "1 photo")
    return QCoreApplication.translate("Counts", "{} photos").format(f"{count:,}")


def tip(text: str) -> str:
    """Tooltips guess at HTML."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def unmarked(text: str) -> str:
    """Buttons and menus take & for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", *, scale: float = 1, bold: bool = False, muted: bool = False, wrap: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setFont(theme.sized(result.font(), scale, bold=bold))
    result.setProperty("muted", muted)
    if wrap:
        result.setWordWrap(True)
        policy = QSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        )  # a long name must not widen a panel
        policy.setHeightForWidth(True)
        policy.setHorizontalStretch(1)
        result.setSizePolicy(policy)
    return result


def tool_button(glyph: str, name: str, act: Callable[[], object], colour: str = GREY, size: int = 18) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(glyph, colour))
    button.setIconSize(QSize(size, size))
    button.setToolTip(tip(name))
    button.setAccessibleName(name)
    button.clicked.connect(lambda: act())
    return button


def link_button(text: str, act: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(unmarked(text))
    button.setProperty("link", True)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    button.clicked.connect(lambda: act())
    return button


def push_button(text: str, act: Callable[[], object], *, primary: bool = False) -> QPushButton:
    button = QPushButton(unmarked(text))
    button.setProperty("primary", primary)
    button.clicked.connect(lambda: act())
    return button


def check_box(text: str, is_checked: bool) -> QCheckBox:
    box = QCheckBox(unmarked(text))
    box.setChecked(is_checked)
    return box


def tab_button(text: str, is_checked: bool) -> QToolButton:
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setText(text)
    button.setCheckable(True)
    button.setChecked(is_checked)
    return button


class _LineEdit(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """With no typing to take back, Undo is the library's."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if (event.matches(keys.Undo) or event.matches(keys.Redo)) and not self.isModified():
                return False
        return super().event(event)


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    edit = _LineEdit()
    edit.setAccessibleName(name)
    edit.setPlaceholderText(placeholder or name)
    return edit


def style_completions(completer: QCompleter) -> None:
    if popup := completer.popup():
        popup.setObjectName("completions")
        popup.setItemDelegate(QStyledItemDelegate(popup))  # the completer's own ignores style sheets


def offer(edit: QLineEdit, choices: Iterable[str]) -> None:
    """Complete what is typed from these."""
    if edit.completer() is None:
        completer = QCompleter(edit)
        completer.setModel(QStringListModel(completer))
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        edit.setCompleter(completer)
        style_completions(completer)
    model, wanted = edit.completer().model(), list(choices)
    if isinstance(model, QStringListModel) and model.stringList() != wanted:
        model.setStringList(wanted)


def _filled(box: Box, parts: Iterable[Part], margins: tuple[int, int, int, int], spacing: int) -> Box:
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def panel(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget
