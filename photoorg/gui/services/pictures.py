"""Photos at the size of the screen, for the viewer and for review. Each one's thumbnail stands in until it comes."""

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
    long_side: int


class _Key(NamedTuple):
    fingerprint: int
    rotation: int


class _Cached(NamedTuple):
    image: QImage
    long_side: int  # that the original was asked for at; 0 while there is only the thumbnail


def _key(tile: Tile) -> _Key:
    return _Key(tile.fingerprint, tile.rotation)


def _read_thumbnail(tile: Tile, library: Library) -> QImage:
    return rotated(QImage(library.home.thumbnail(tile.fingerprint)), tile.rotation)


class Pictures(QObject):
    arrived = Signal()
    failed = Signal(str)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._decoder = Decoder(library.catalog)
        self._decoding = SerialWorker(library, self)
        self._previewing = SerialWorker(library, self)  # apart, so that a thumbnail never waits for an original
        self._cache = OrderedDict[_Key, _Cached]()
        self._requests: Sequence[PictureRequest] = ()
        self._decoding.failed.connect(self.failed)
        self._previewing.failed.connect(self.failed)

    def warm_up(self) -> None:
        self._decoding.run(lambda _: self._decoder.warm_up(), lambda _: self._decode_next())

    def _decoded_side(self, tile: Tile) -> int:
        cached = self._cache.get(_key(tile))
        return cached.long_side if cached else 0

    def is_settled(self, tile: Tile) -> bool:
        """Whether its original has been decoded, or has failed to be."""
        return self._decoded_side(tile) > 0

    def get(self, tile: Tile) -> QImage | None:
        """The best picture so far of a requested photo. None if nothing has come yet, and null if there is none."""
        key = _key(tile)
        if key not in self._cache:
            return None
        self._cache.move_to_end(key)
        return self._cache[key].image

    def request(self, requests: Sequence[PictureRequest]) -> None:
        """Load these, the most urgent first, in place of any that were requested before."""
        self._requests = requests
        for tile, _ in requests:
            cached = self._cache.get(_key(tile))
            if cached is None or cached.image.isNull():
                self._previewing.run(partial(_read_thumbnail, tile), partial(self._keep_thumbnail, tile))
        self._decode_next()

    def _decode_next(self) -> None:
        if self._decoding.is_busy:
            return
        for request in self._requests:
            if self._decoded_side(request.tile) < request.long_side:
                self._decoding.run(partial(self._decode, request), partial(self._keep_original, request))
                return

    def _decode(self, request: PictureRequest, library: Library) -> QImage:
        return to_image(self._decoder.photo(request.tile.id, request.long_side), request.tile.rotation)

    def _keep_thumbnail(self, tile: Tile, image: QImage) -> None:
        cached = self._cache.get(_key(tile))
        if cached is None or cached.image.isNull():
            self._cache[_key(tile)] = _Cached(image, self._decoded_side(tile))
            self.arrived.emit()

    def _keep_original(self, request: PictureRequest, image: QImage) -> None:
        key = _key(request.tile)
        if image.isNull() and key in self._cache:
            image = self._cache[key].image
        self._cache[key] = _Cached(image, request.long_side)
        self._trim_cache()
        self.arrived.emit()
        self._decode_next()

    def _trim_cache(self) -> None:
        needed = {_key(request.tile) for request in self._requests}
        size = sum(cached.image.sizeInBytes() for cached in self._cache.values())
        for key in list(self._cache):
            if size > _CACHE_BYTES and key not in needed:
                size -= self._cache.pop(key).image.sizeInBytes()

    def forget(self) -> None:
        self._requests = ()
        self._cache.clear()

    def close(self) -> None:
        self._decoder.stop()
        self._previewing.close()
        self._decoding.close()
        self._decoder.close()
