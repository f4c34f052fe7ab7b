"""Chips: short labels that can be removed or confirmed, flowing onto as many lines as they need."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from photoorg.gui.widgets import theme
from photoorg.gui.widgets.controls import label, tool_button, tooltip
from photoorg.gui.widgets.layouts import Part, row, space

_GAP = 5
_HEIGHT = 26
_WIDEST_TEXT = 170  # pixels; a wider text is shortened


class Chip(QFrame):
    """A text in a pill, with a button that removes it. `kind` is shown before the text, and `why` is the tooltip.

    Given `confirm`, the chip is a guess of ours: it is only outlined, and has a button that confirms it.
    """

    def __init__(
        self,
        text: str,
        remove: Callable[[], object],
        confirm: Callable[[], object] | None = None,
        *,
        kind: str = "",
        why: str = "",
    ) -> None:
        super().__init__()
        self.text = text
        self.setObjectName("chip")
        self.is_guess = confirm is not None
        self.setAccessibleName(f"{kind} {text}".strip())
        self.setAccessibleDescription(why)
        self.setToolTip(tooltip(why))
        name = label(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT))
        self.remove_button = tool_button("close", self.tr("Remove {}").format(text), remove, size=12)
        self.confirm_button = None
        if confirm:
            self.confirm_button = tool_button("check", self.tr("Confirm {}").format(text), confirm, size=12)
        prefix: list[Part] = [label(kind, muted=True), space(3)] if kind else []
        self.setLayout(
            row(*prefix, name, space(2), self.confirm_button, self.remove_button, margins=(10, 0, 4, 0), spacing=1)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.paint_label_pill(painter, self.rect(), self.palette(), is_guess=self.is_guess)


class ChipFlow(QWidget):
    """Chips that wrap like words in a paragraph. It is hidden when it is given none."""

    def __init__(self) -> None:
        super().__init__()
        self.chips: list[Chip] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_chips(self, chips: Sequence[Chip]) -> None:
        for old in self.chips:
            old.hide()
            old.deleteLater()
        self.chips = list(chips)
        for chip in chips:
            chip.setParent(self)
            chip.show()
        self.setVisible(bool(chips))
        self._place_chips()

    def sizeHint(self) -> QSize:
        return QSize(0, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_chips()

    def _place_chips(self) -> None:
        x = 0
        y = 0
        for chip in self.chips:
            width = chip.sizeHint().width()
            is_first_in_line = x == 0
            if not is_first_in_line and x + width > self.width():
                x = 0
                y += _HEIGHT + _GAP
            chip.setGeometry(x, y, width, _HEIGHT)
            x += width + _GAP
        self.setFixedHeight(y + _HEIGHT)
