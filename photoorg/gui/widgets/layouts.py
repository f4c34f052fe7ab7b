"""Rows and columns of widgets, each written as one expression."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget


class _Filler(Enum):
    STRETCH = auto()


STRETCH = _Filler.STRETCH  # a space that takes whatever room is left

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | _Filler | int | None  # a number is a space of so many pixels, and None is left out
Margins = tuple[int, int, int, int]  # left, top, right, bottom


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
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def panel(layout: QLayout, name: str = "") -> QWidget:
    """A widget that holds the layout. The style sheet knows it by `name`."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget
