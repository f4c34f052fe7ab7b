"""Photos at the size of the screen, for the viewer and for review."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QTransform

from photoorg.gui.services.tasks import Lane
from photoorg.gui.services.thumbnails import to_image
from photoorg.library.library import Library
from photoorg.library.queries.timeline import Tile
from photoorg.library.viewing import Decoder

_CACHE_BYTES = 120 * 2**20


class _Key(NamedTuple):
    fingerprint: int
    rotation: int


class Pictures(QObject):
    arrived = Signal()
    failed = Signal(str)

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._decoder = Decoder(library)
        self._lane = Lane(self)
        self._cache = OrderedDict[_Key, tuple[QImage, int]]()  # with the long side that was asked for
        self._wanted: Sequence[tuple[Tile, int]] = ()
        self._lane.failed.connect(self.failed)

    def warm_up(self) -> None:
        self._lane.run(self._decoder.warm_up, lambda _: self._load_next())

    def is_sharp(self, tile: Tile) -> bool:
        return self._cache.get(_Key(tile.fingerprint, tile.rotation), (None, 0))[1] > 0

    def get(self, tile: Tile) -> QImage:
        """At once: the best that there is so far, which is at first the thumbnail. Null if there is not even that."""
        key = _Key(tile.fingerprint, tile.rotation)
        if key not in self._cache or self._cache[key][0].isNull():
            image = QImage(self._library.home.thumbnail(tile.fingerprint))
            image = (
                image.transformed(QTransform().rotate(tile.rotation)) if tile.rotation and not image.isNull() else image
            )
            self._cache[key] = image, self._cache.get(key, (None, 0))[1]
        self._cache.move_to_end(key)
        return self._cache[key][0]

    def want(self, wanted: Sequence[tuple[Tile, int]]) -> None:
        """Photos with their long sides, the most urgent first, in place of any wanted before."""
        self._wanted = wanted
        self._load_next()

    def _load_next(self) -> None:
        if self._lane.is_busy:
            return
        for tile, side in self._wanted:
            if self._cache.get(_Key(tile.fingerprint, tile.rotation), (None, 0))[1] < side:
                self._lane.run(partial(self._decode, tile, side), partial(self._keep, tile, side))
                return

    def _decode(self, tile: Tile, side: int) -> QImage:
        return to_image(self._decoder.photo(tile.id, side), tile.rotation)

    def _keep(self, tile: Tile, side: int, image: QImage) -> None:
        self._cache[_Key(tile.fingerprint, tile.rotation)] = self.get(tile) if image.isNull() else image, side
        needed = {_Key(tile.fingerprint, tile.rotation) for tile, _ in self._wanted}
        for key in [key for key in self._cache if key not in needed]:
            if sum(image.sizeInBytes() for image, _ in self._cache.values()) > _CACHE_BYTES:
                del self._cache[key]
        self.arrived.emit()
        self._load_next()

    def forget(self) -> None:
        self._wanted = ()
        self._cache.clear()

    def close(self) -> None:
        self._decoder.stop()
        self._lane.close()
        self._decoder.close()
