"""What stands in for a view that has nothing to show."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from photoorg.gui.widgets.controls import Action, label, push_button
from photoorg.gui.widgets.icons import icon
from photoorg.gui.widgets.layouts import STRETCH, column, row, space
from photoorg.shipped import RESOURCES


class Placeholder(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._action: Action | None = None
        self.picture = QLabel()
        self.title = label(scale=1.7, bold=True, wrap=True)
        self.text = label(muted=True, scale=1.05, wrap=True)
        self.button = push_button("", self._run_action, primary=True)
        for part in (self.picture, self.title, self.text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        button_row = row(STRETCH, self.button, STRETCH)
        self.other_buttons: list[QAbstractButton] = []
        self._others = column(spacing=8)
        message = (self.picture, space(6), self.title, self.text)
        parts = (STRETCH, *message, space(10), self._others, button_row, STRETCH, space(60))
        self.setLayout(column(*parts, margins=(60, 0, 60, 0), spacing=8))

    def set_message(self, glyph: str, title: str, text: str = "", action: Action | None = None) -> None:
        """Show a message under the icon named `glyph`, or under the program's logo if `glyph` is empty."""
        if glyph:
            self.picture.setPixmap(icon(glyph).pixmap(56))
        else:
            self.picture.setPixmap(QIcon(str(RESOURCES / "app.svg")).pixmap(104))
        self.title.setText(title)
        self.text.setText(text)
        self.button.setText(action.text if action else "")
        self.button.setVisible(action is not None)
        self._action = action

    def set_other_actions(self, actions: Sequence[Action]) -> None:
        """Show a button for each of these above the main one, in the place of any earlier ones."""
        for button in self.other_buttons:
            button.hide()
            button.deleteLater()
        self.other_buttons = [push_button(action.text, action.run) for action in actions]
        for button in self.other_buttons:
            self._others.addWidget(button, alignment=Qt.AlignmentFlag.AlignHCenter)

    def _run_action(self) -> None:
        if self._action:
            self._action.run()
