"""Thumbnails at exactly the size they are painted, loaded off the window's thread."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage, QImageReader, QPixmap, QTransform

from photoorg.errors import PhotoorgError
from photoorg.library.library import Library
from photoorg.library.viewing import Bitmap, Decoder

_CACHE_BYTES = 64 * 2**20
_SMALLEST_REDUCED = 240  # a thumbnail smaller than this is the whole photo
_TOO_SOFT = 1.25  # enlarged by more than this, a tile is made again from the original


class Wanted(NamedTuple):
    photo: int
    fingerprint: int
    rotation: int
    width: int  # in device pixels
    height: int


def to_image(bitmap: Bitmap | None, rotation: int) -> QImage:
    if bitmap is None:
        return QImage()
    rgb, width, height = bitmap
    image = QImage(rgb, width, height, 3 * width, QImage.Format.Format_RGB888).convertToFormat(
        QImage.Format.Format_RGB32
    )
    return image.transformed(QTransform().rotate(rotation)) if rotation else image


def _cropped(image: QImage, size: QSize) -> QImage:
    return image.copy(
        QRect((image.width() - size.width()) // 2, (image.height() - size.height()) // 2, size.width(), size.height())
    )


class _Loader(threading.Thread):
    """Works through a list that each frame replaces, so what has scrolled away is never loaded."""

    def __init__(self, load: Callable[[Wanted], None]) -> None:
        super().__init__(daemon=True)
        self._load, self._changed = load, threading.Condition()
        self._waiting: list[Wanted] | None = []
        self._current: Wanted | None = None
        self.start()

    def want(self, wanted: list[Wanted] | None) -> None:
        """None ends it."""
        with self._changed:
            if self._waiting is not None:
                self._waiting = wanted and [each for each in reversed(wanted) if each != self._current]
            self._changed.notify()

    def run(self) -> None:
        while True:
            with self._changed:
                self._current = None
                self._changed.wait_for(lambda: self._waiting != [])
                if self._waiting is None:
                    return
                self._current = current = self._waiting.pop()
            self._load(current)


class Thumbnails(QObject):
    arrived = Signal()
    _loaded = Signal(object, QImage, bool)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._decoder = library, Decoder(library)
        self._cache = OrderedDict[tuple[int, int], tuple[QPixmap, bool]]()  # with whether it is as sharp as it can be
        self._bytes, self._missing = 0, set[int]()
        self._quick = _Loader(self._from_thumbnail)
        self._sharp = _Loader(self._from_original)
        self._loaded.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def get(self, fingerprint: int, rotation: int) -> QPixmap | None:
        """At whatever size it was last loaded."""
        if found := self._cache.get((fingerprint, rotation)):
            self._cache.move_to_end((fingerprint, rotation))
        return found[0] if found else None

    def want(self, wanted: Iterable[Wanted]) -> None:
        absent, resized, soft = [], [], []
        for each in wanted:
            found = self._cache.get((each.fingerprint, each.rotation))
            if each.fingerprint in self._missing:
                continue
            if found is None:
                absent.append(each)
            elif (found[0].width(), found[0].height()) != (each.width, each.height):
                resized.append(each)
            elif not found[1]:
                soft.append(each)
        self._quick.want(absent + resized)
        self._sharp.want(soft)

    def look_again(self) -> None:
        """For those that had not been made yet."""
        if self._missing:
            self._missing.clear()
            self.arrived.emit()

    def _from_thumbnail(self, wanted: Wanted) -> None:
        reader = QImageReader(self._library.home.thumbnail(wanted.fingerprint), b"jpeg")
        size = QSize(wanted.width, wanted.height)
        stored = reader.size()
        unturned = size.transposed() if wanted.rotation % 180 else size
        if stored.isEmpty():
            self._loaded.emit(wanted, QImage(), True)
            return
        reader.setScaledSize(covering := stored.scaled(unturned, Qt.AspectRatioMode.KeepAspectRatioByExpanding))
        image = reader.read()
        image = image.transformed(QTransform().rotate(wanted.rotation)) if wanted.rotation else image
        is_whole = min(stored.width(), stored.height()) < _SMALLEST_REDUCED
        self._loaded.emit(wanted, _cropped(image, size), is_whole or covering.width() <= _TOO_SOFT * stored.width())

    def _from_original(self, wanted: Wanted) -> None:
        size = QSize(wanted.width, wanted.height)
        try:
            image = to_image(
                self._decoder.photo(wanted.photo, round(1.4 * max(wanted.width, wanted.height))), wanted.rotation
            )
        except PhotoorgError:
            image = QImage()
        if not image.isNull():
            image = image.scaled(
                size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
            )
        self._loaded.emit(wanted, image if image.isNull() else _cropped(image, size), True)

    def _keep(self, wanted: Wanted, image: QImage, is_sharp: bool) -> None:
        key = wanted.fingerprint, wanted.rotation
        if image.isNull():
            self._missing.add(wanted.fingerprint)
            if key in self._cache:
                self._cache[key] = self._cache[key][0], True
            return
        self._drop(key)
        self._cache[key] = QPixmap.fromImage(image), is_sharp
        self._bytes += 4 * image.width() * image.height()
        while self._bytes > _CACHE_BYTES * max(QGuiApplication.primaryScreen().devicePixelRatio(), 1) ** 2:
            self._drop(next(iter(self._cache)))
        self.arrived.emit()

    def _drop(self, key: tuple[int, int]) -> None:
        if found := self._cache.pop(key, None):
            self._bytes -= 4 * found[0].width() * found[0].height()

    def close(self) -> None:
        self._decoder.stop()
        for loader in (self._quick, self._sharp):
            loader.want(None)
            loader.join()
        self._decoder.close()
