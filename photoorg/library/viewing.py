"""Pictures larger than their thumbnails, decoded in a process of their own so that a bad file cannot end ours."""

from photoorg.errors import PhotoorgError
from photoorg.library.workers import PATIENCE_SECONDS, Worker


def _decode(path: str, long_side: int) -> tuple[bytes, int, int]:
    from photoorg.media.renditions import bitmap

    return bitmap(path, long_side)


class Decoder:
    def __init__(self) -> None:
        self._worker = Worker(background=False)

    def warm_up(self) -> None:
        self._worker.start()

    def decode(self, path: str, long_side: int) -> tuple[bytes, int, int] | None:
        """Upright sRGB bytes, width and height; None if the file is out of reach or cannot be decoded."""
        try:
            return self._worker.call(_decode, path, long_side, patience=PATIENCE_SECONDS)
        except (PhotoorgError, OSError):
            return None

    def stop(self) -> None:
        self._worker.stop()

    def close(self) -> None:
        self._worker.close()
