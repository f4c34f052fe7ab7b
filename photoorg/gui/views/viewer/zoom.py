"""How far one picture is zoomed and panned within a view."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt

_MOST_ZOOM = 16
_SNAPS_TO_FIT_BELOW = 1.01  # a smaller factor becomes exactly 1


def _start(room: float, length: float, centre: float) -> float:
    """Along one axis, where a picture of this `length` starts in a view that has this much `room`.

    A picture that fits is centred. A larger one has its point `centre` in the view's middle, unless that leaves a gap.
    """
    if length <= room:
        return (room - length) / 2
    wanted = room / 2 - centre * length
    return min(max(wanted, room - length), 0)


@dataclass(frozen=True)
class PictureZoom:
    factor: float = 1  # at 1 the whole picture just fits
    # The point of the picture that is in the middle of the view, from 0 to 1
    centre_x: float = 0.5
    centre_y: float = 0.5

    def rect(self, picture: QSizeF, view: QSizeF) -> QRectF:
        """Where in the view the picture is painted."""
        size = picture.scaled(view, Qt.AspectRatioMode.KeepAspectRatio) * self.factor
        left = _start(view.width(), size.width(), self.centre_x)
        top = _start(view.height(), size.height(), self.centre_y)
        return QRectF(QPointF(left, top), size)

    @classmethod
    def _from_rect(cls, rect: QRectF, view: QSizeF, factor: float) -> "PictureZoom":
        """The zoom that paints the picture at `rect`: the inverse of `PictureZoom.rect`."""
        centre_x = (view.width() / 2 - rect.left()) / rect.width()
        centre_y = (view.height() / 2 - rect.top()) / rect.height()
        return cls(factor, centre_x, centre_y)

    def panned(self, by: QPointF, picture: QSizeF, view: QSizeF) -> "PictureZoom":
        return self._from_rect(self.rect(picture, view).translated(by), view, self.factor)

    def zoomed(self, by: float, about: QPointF, picture: QSizeF, view: QSizeF) -> "PictureZoom":
        """Larger by this factor, within limits, with the view's point `about` staying where it is."""
        factor = min(self.factor * by, _MOST_ZOOM)
        if factor < _SNAPS_TO_FIT_BELOW:
            factor = 1
        growth = factor / self.factor
        rect = self.rect(picture, view)
        top_left = about + (rect.topLeft() - about) * growth
        return self._from_rect(QRectF(top_left, rect.size() * growth), view, factor)
