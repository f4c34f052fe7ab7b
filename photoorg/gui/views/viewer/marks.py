"""Marking the words of a photo's text that a search matched."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from photoorg.library.queries.searching import ReadWord

_FILL = QColor(255, 214, 0, 70)
_OUTLINE = QColor(255, 170, 0)
_PADDING = 2  # pixels
_CORNER = 3


def mark_rects(words: Sequence[ReadWord], picture: QRectF, rotation: int) -> list[QRectF]:
    """Where the words are in a view that shows the picture at `picture`, turned clockwise by `rotation` degrees."""
    to_view = QTransform()  # its steps apply from the last to the first
    to_view.translate(picture.center().x(), picture.center().y())
    to_view.scale(picture.width(), picture.height())
    to_view.rotate(rotation)
    to_view.translate(-0.5, -0.5)
    return [to_view.mapRect(QRectF(QPointF(word.left, word.top), QPointF(word.right, word.bottom))) for word in words]


def paint_marks(painter: QPainter, rects: Sequence[QRectF]) -> None:
    painter.setPen(QPen(_OUTLINE, 2))
    painter.setBrush(_FILL)
    for rect in rects:
        painter.drawRoundedRect(rect.adjusted(-_PADDING, -_PADDING, _PADDING, _PADDING), _CORNER, _CORNER)
