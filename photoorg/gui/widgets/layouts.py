"""Rows and columns of widgets, each written as one expression.

`row(title, STRETCH, counter, space(6), button)` has the title at the left, and the rest at the right.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget


class _Filler(Enum):
    STRETCH = auto()


STRETCH = _Filler.STRETCH  # a space that takes whatever room is left

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | _Filler | int | None  # a number is a `space`, and None is left out
Margins = tuple[int, int, int, int]  # left, top, right, bottom


def space(pixels: int) -> Part:
    """A fixed space between two parts, on top of the layout's `spacing`."""
    return pixels


def _filled(box: Box, parts: Iterable[Part], margins: Margins, spacing: int) -> Box:
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        elif part is not None:
            box.addWidget(part)
    return box


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QHBoxLayout:
    """A layout with the parts from left to right, `spacing` pixels apart."""
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QVBoxLayout:
    """A layout with the parts from top to bottom, `spacing` pixels apart."""
    return _filled(QVBoxLayout(), parts, margins, spacing)


def panel(layout: QLayout, name: str = "") -> QWidget:
    """A widget that holds the layout. The style sheet in `theme.py` selects it as `#name`."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget
