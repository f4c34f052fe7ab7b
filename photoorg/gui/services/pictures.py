"""Photos at the size of the screen, for the viewer and for review. A thumbnail serves until the original is decoded."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from photoorg.gui.services.images import rotated, to_image
from photoorg.gui.services.tasks import SerialWorker
from photoorg.library.library import Library
from photoorg.library.queries.timeline import Tile
from photoorg.library.viewing import Decoder

_CACHE_BYTES = 120 * 2**20


class PictureRequest(NamedTuple):
    tile: Tile
    long_side: int  # the size to decode it at, in pixels


class _Key(NamedTuple):
    fingerprint: int
    rotation: int
    moment: float | None


class _Cached(NamedTuple):
    image: QImage  # the original, or else the thumbnail; a null QImage if neither could be read
    tried_side: int  # the `long_side` of the last attempt to decode the original, even if it failed; 0 before any


def _key(tile: Tile) -> _Key:
    return _Key(tile.fingerprint, tile.rotation, tile.moment)


def _read_thumbnail(tile: Tile, library: Library) -> QImage:
    return rotated(QImage(library.home.thumbnail(tile.fingerprint)), tile.rotation)


class Pictures(QObject):
    arrived = Signal()  # `get` may now return a better picture
    failed = Signal(str)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._decoder = Decoder(library.catalog)
        self._decoding = SerialWorker(library, self)
        self._previewing = SerialWorker(library, self)  # separate, so that a thumbnail never waits for an original
        self._cache = OrderedDict[_Key, _Cached]()  # the least recently used first
        self._requests: Sequence[PictureRequest] = ()
        self._decoding.failed.connect(self.failed)
        self._previewing.failed.connect(self.failed)

    def warm_up(self) -> None:
        """Start the decoder's process before it is needed. Requests that come meanwhile are decoded afterwards."""
        self._decoding.run(lambda _: self._decoder.warm_up(), lambda _: self._decode_next())

    def _tried_side(self, tile: Tile) -> int:
        cached = self._cache.get(_key(tile))
        return cached.tried_side if cached else 0

    def _has_picture(self, tile: Tile) -> bool:
        cached = self._cache.get(_key(tile))
        return cached is not None and not cached.image.isNull()

    def has_finished_decoding(self, tile: Tile) -> bool:
        """Whether an attempt to decode the photo's original has ended, in success or failure."""
        return self._tried_side(tile) > 0

    def get(self, tile: Tile) -> QImage | None:
        """The best picture so far of a requested photo: None while it loads, and a null QImage if it cannot be read."""
        key = _key(tile)
        if key not in self._cache:
            return None
        self._cache.move_to_end(key)
        return self._cache[key].image

    def request(self, requests: Sequence[PictureRequest]) -> None:
        """Load these, the most urgent first, in place of any that were requested before."""
        self._requests = requests
        for tile, _ in requests:
            if not self._has_picture(tile):
                self._previewing.run(partial(_read_thumbnail, tile), partial(self._keep_thumbnail, tile))
        self._decode_next()

    def _decode_next(self) -> None:
        """Start on the most urgent request that has not been tried at its size, unless the decoder is busy."""
        if self._decoding.is_busy:
            return
        for request in self._requests:
            if self._tried_side(request.tile) < request.long_side:
                self._decoding.run(partial(self._decode, request), partial(self._keep_original, request))
                return

    def _decode(self, request: PictureRequest, library: Library) -> QImage:
        tile = request.tile
        return to_image(self._decoder.photo(tile.id, request.long_side, tile.moment), tile.rotation)

    def _keep_thumbnail(self, tile: Tile, image: QImage) -> None:
        if not self._has_picture(tile):  # the original may have come first
            self._cache[_key(tile)] = _Cached(image, self._tried_side(tile))
            self.arrived.emit()

    def _keep_original(self, request: PictureRequest, image: QImage) -> None:
        key = _key(request.tile)
        has_failed = image.isNull()
        if has_failed and key in self._cache:
            image = self._cache[key].image  # go on showing the thumbnail, or a smaller decoding
        self._cache[key] = _Cached(image, tried_side=request.long_side)  # a failure too, so that it is not tried again
        self._trim_cache()
        self.arrived.emit()
        self._decode_next()

    def _trim_cache(self) -> None:
        """Drop the least recently used pictures until the cache fits, but none that is requested now."""
        needed = {_key(request.tile) for request in self._requests}
        size = sum(cached.image.sizeInBytes() for cached in self._cache.values())
        for key in list(self._cache):
            if size > _CACHE_BYTES and key not in needed:
                size -= self._cache.pop(key).image.sizeInBytes()

    def forget(self) -> None:
        """Drop the requests and every cached picture."""
        self._requests = ()
        self._cache.clear()

    def close(self) -> None:
        self._decoder.stop()
        self._previewing.close()
        self._decoding.close()
        self._decoder.close()
