"""Thumbnails at exactly the size they are painted, loaded off the window's thread."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage, QImageReader, QPixmap

from photoorg.errors import PhotoorgError
from photoorg.gui.services.images import cropped, rotated, to_image
from photoorg.library.library import Library
from photoorg.library.viewing import Decoder

_CACHE_BYTES = 64 * 2**20  # on an ordinary screen; a dense one gets more, in proportion to its pixels
_BYTES_PER_PIXEL = 4
_FULL_SIZE_BELOW = 240  # a stored thumbnail whose short side is less than this is taken to be the photo at full size
_MOST_ENLARGEMENT = 1.25  # a tile that enlarges its thumbnail by more than this is made again from the original
_ROOM_TO_CROP = 1.4  # an original is decoded at this many times its tile's long side
_COVERING = Qt.AspectRatioMode.KeepAspectRatioByExpanding


class ThumbnailRequest(NamedTuple):
    photo: int
    fingerprint: int
    rotation: int  # degrees clockwise
    width: int  # of the tile, so after rotation; in device pixels
    height: int


class _Cached(NamedTuple):
    pixmap: QPixmap
    is_sharp: bool  # False if it is still to be made again from the original


class _Loader(threading.Thread):
    """A thread that loads a queue of requests. Each frame replaces the queue, so what has scrolled away is skipped."""

    def __init__(self, load: Callable[[ThumbnailRequest], None]) -> None:
        super().__init__(daemon=True)
        self._load = load
        self._changed = threading.Condition()
        self._waiting: list[ThumbnailRequest] = []  # the most urgent last
        self._current: ThumbnailRequest | None = None
        self._is_closed = False
        self.start()

    def replace_queue(self, requests: list[ThumbnailRequest]) -> None:
        with self._changed:
            self._waiting = [request for request in reversed(requests) if request != self._current]
            self._changed.notify()

    def run(self) -> None:
        while True:
            with self._changed:
                self._current = None
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                request = self._waiting.pop()
                self._current = request
            self._load(request)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self.join()


class Thumbnails(QObject):
    arrived = Signal()  # it is time to paint again
    _loaded = Signal(object, QImage, bool)  # carries `_keep`'s arguments from a loader's thread to the window's

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._home = library.home
        self._decoder = Decoder(library.catalog)
        self._cache = OrderedDict[tuple[int, int], _Cached]()  # by fingerprint and rotation, the latest used last
        self._bytes = 0
        self._missing: set[int] = set()  # fingerprints that failed to load, and are skipped until `retry_missing`
        self._from_thumbnails = _Loader(self._load_thumbnail)
        self._from_originals = _Loader(self._load_original)
        self._loaded.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def get(self, fingerprint: int, rotation: int) -> QPixmap | None:
        """The thumbnail at whatever size it was last loaded, or None if it has not been."""
        key = (fingerprint, rotation)
        if key not in self._cache:
            return None
        self._cache.move_to_end(key)
        return self._cache[key].pixmap

    def request(self, requests: Iterable[ThumbnailRequest]) -> None:
        """Load these, the most urgent first, in place of any that were requested before."""
        absent = []
        wrong_size = []
        blurry = []
        for request in requests:
            if request.fingerprint in self._missing:
                continue
            cached = self._cache.get((request.fingerprint, request.rotation))
            if cached is None:
                absent.append(request)
            elif cached.pixmap.width() != request.width or cached.pixmap.height() != request.height:
                wrong_size.append(request)
            elif not cached.is_sharp:
                blurry.append(request)
        self._from_thumbnails.replace_queue(absent + wrong_size)
        self._from_originals.replace_queue(blurry)

    def retry_missing(self) -> None:
        """Try again what failed to load, such as the thumbnails that had not been made yet."""
        if self._missing:
            self._missing.clear()
            self.arrived.emit()  # painting requests them again

    def _load_thumbnail(self, request: ThumbnailRequest) -> None:
        reader = QImageReader(self._home.thumbnail(request.fingerprint), b"jpeg")
        stored = reader.size()
        if stored.isEmpty():  # it has not been made yet, or cannot be read
            self._loaded.emit(request, QImage(), True)
            return
        size = QSize(request.width, request.height)
        is_on_its_side = request.rotation % 180 != 0
        # Decode it at the least size that covers the tile once it is rotated, and crop what is left over.
        covering = stored.scaled(size.transposed() if is_on_its_side else size, _COVERING)
        reader.setScaledSize(covering)
        image = cropped(rotated(reader.read(), request.rotation), size)
        is_full_size = min(stored.width(), stored.height()) < _FULL_SIZE_BELOW
        is_sharp = is_full_size or covering.width() <= _MOST_ENLARGEMENT * stored.width()
        self._loaded.emit(request, image, is_sharp)

    def _load_original(self, request: ThumbnailRequest) -> None:
        size = QSize(request.width, request.height)
        long_side = round(_ROOM_TO_CROP * max(request.width, request.height))
        try:
            image = to_image(self._decoder.photo(request.photo, long_side), request.rotation)
        except PhotoorgError:
            image = QImage()
        if not image.isNull():
            image = cropped(image.scaled(size, _COVERING, Qt.TransformationMode.SmoothTransformation), size)
        self._loaded.emit(request, image, True)

    def _keep(self, request: ThumbnailRequest, image: QImage, is_sharp: bool) -> None:
        """Cache what a loader has loaded. A null `image` means that it failed."""
        key = (request.fingerprint, request.rotation)
        if image.isNull():
            self._missing.add(request.fingerprint)
            if key in self._cache:  # make do with what we have, and do not ask for the original again
                self._cache[key] = self._cache[key]._replace(is_sharp=True)
            return
        self._drop(key)
        self._cache[key] = _Cached(QPixmap.fromImage(image), is_sharp)
        self._bytes += _BYTES_PER_PIXEL * image.width() * image.height()
        budget = _CACHE_BYTES * max(QGuiApplication.primaryScreen().devicePixelRatio(), 1) ** 2
        while self._bytes > budget:
            least_recently_used = next(iter(self._cache))
            self._drop(least_recently_used)
        self.arrived.emit()

    def _drop(self, key: tuple[int, int]) -> None:
        if cached := self._cache.pop(key, None):
            self._bytes -= _BYTES_PER_PIXEL * cached.pixmap.width() * cached.pixmap.height()

    def close(self) -> None:
        self._decoder.stop()
        self._from_thumbnails.close()
        self._from_originals.close()
        self._decoder.close()
