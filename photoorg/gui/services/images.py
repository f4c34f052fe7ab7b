"""Turning decoded photos into Qt's images. Any thread may do it."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QTransform

from photoorg.library.viewing import Bitmap


def rotated(image: QImage, degrees: int) -> QImage:
    if not degrees or image.isNull():
        return image
    return image.transformed(QTransform().rotate(degrees))


def to_image(bitmap: Bitmap | None, rotation: int) -> QImage:
    """The upright bitmap as an image, turned `rotation` degrees clockwise. A null QImage if there is no bitmap."""
    if bitmap is None:
        return QImage()
    rgb, width, height = bitmap
    bytes_per_line = 3 * width
    image = QImage(rgb, width, height, bytes_per_line, QImage.Format.Format_RGB888)
    return rotated(image.convertToFormat(QImage.Format.Format_RGB32), rotation)


def cropped(image: QImage, size: QSize) -> QImage:
    """The middle of the image, at this size."""
    left = (image.width() - size.width()) // 2
    top = (image.height() - size.height()) // 2
    return image.copy(QRect(left, top, size.width(), size.height()))
