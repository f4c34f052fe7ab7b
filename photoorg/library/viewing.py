"""Pictures larger than their thumbnails, decoded in a process of their own so that a bad file cannot end ours."""

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import State
from photoorg.errors import PhotoorgError
from photoorg.workers import TIMEOUT_SECONDS, Worker

# A picture's sRGB pixels, width and height. It is upright by its file's tags; the user's rotation is not applied.
Bitmap = tuple[bytes, int, int]


def _bitmap(path: str, long_side: int, moment: float | None) -> Bitmap:
    from photoorg.media.pictures import renditions  # only the worker needs the decoders

    return renditions.bitmap(path, long_side, moment)


class Decoder:
    """Decodes pictures for one thread. A file that is out of reach, or cannot be decoded, gives None."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._worker = Worker(background=False)

    def warm_up(self) -> None:
        """Have the worker start and import its decoders before a picture is wanted."""
        self.file(path="", long_side=1)  # there is no such file, but the imports come first

    def file(self, path: str, long_side: int, moment: float | None = None) -> Bitmap | None:
        try:
            return self._worker.call(_bitmap, path, long_side, moment, timeout=TIMEOUT_SECONDS)
        except (PhotoorgError, OSError):
            return None

    def photo(self, id: int, long_side: int, moment: float | None = None) -> Bitmap | None:
        """`moment` is the seconds into a clip."""
        file = self._catalog.files[self._catalog.photos[id].file]
        if file.state != State.PRESENT:  # opening one that is only in the cloud would download it
            return None
        return self.file(self._catalog.path_of(file), long_side, moment)

    def stop(self) -> None:
        """End the decoding that is under way, and any later one. Any thread may call it."""
        self._worker.stop()

    def close(self) -> None:
        self._worker.close()
