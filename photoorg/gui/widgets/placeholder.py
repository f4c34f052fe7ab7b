"""What stands in for a view that has nothing to show."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from photoorg.gui.widgets.controls import column, label, push_button, row
from photoorg.gui.widgets.icons import icon
from photoorg.shipped import RESOURCES


class Placeholder(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] = lambda: None
        self.picture = QLabel()
        self.title = label(scale=1.7, bold=True, wrap=True)
        self.text = label(muted=True, scale=1.05, wrap=True)
        self.button = push_button("", lambda: self._act(), primary=True)
        for part in (self.picture, self.title, self.text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(
                None,
                self.picture,
                6,
                self.title,
                self.text,
                10,
                row(None, self.button, None),
                None,
                60,
                margins=(60, 0, 60, 0),
                spacing=8,
            )
        )

    def say(
        self, glyph: str, title: str, text: str, action: str = "", act: Callable[[], object] = lambda: None
    ) -> None:
        self.picture.setPixmap(icon(glyph).pixmap(56) if glyph else QIcon(str(RESOURCES / "app.svg")).pixmap(104))
        self.title.setText(title)
        self.text.setText(text)
        self.button.setText(action)
        self.button.setVisible(bool(action))
        self._act = act
