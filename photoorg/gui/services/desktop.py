"""Handing files to other programs: the file manager, a player, an editor, the clipboard, the trash."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QFile, QMimeData, QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from photoorg.library.bins import freedesktop_bin
from photoorg.library.library import Catalog
from photoorg.library.queries import browse

PHOTOS_MIME_TYPE = "application/x-photoorg-photos"  # the MIME type that marks a drag or a copy as our own
MOST_FILES = 2000  # a drag or a copy of more photos than this carries no files


def _url(path: str) -> QUrl:
    return QUrl.fromEncoded(Path(path).as_uri().encode())  # keeps names that are not UTF-8


def local_paths(urls: Sequence[QUrl]) -> list[Path]:
    return [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]


def files_to_hand_over(catalog: Catalog, photos: Sequence[int]) -> list[str]:
    """A path for each photo that is not offline, or no paths if the photos are too many. Call it in a worker."""
    if len(photos) > MOST_FILES:
        return []
    return [photo.files[0] for photo in browse.photos(catalog, photos) if not photo.is_offline]


def mime_data(files: Sequence[str]) -> QMimeData:
    """What a drag or a copy of the selection carries: these files, and a mark that it is ours."""
    data = QMimeData()
    data.setData(PHOTOS_MIME_TYPE, b"selection")
    if files:
        data.setUrls([_url(file) for file in files])
    return data


@contextmanager
def _with_system_libraries() -> Iterator[None]:
    """Put the user's LD_LIBRARY_PATH back while another program is started.

    A frozen (packaged) build points it at its own libraries, which that program must not inherit.
    """
    ours = os.environ.get("LD_LIBRARY_PATH")
    if ours is None or not getattr(sys, "frozen", False):
        yield
        return
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        yield
    finally:
        os.environ["LD_LIBRARY_PATH"] = ours


def _start(program: str, *arguments: str) -> bool:
    with _with_system_libraries():
        has_started, _process_id = QProcess.startDetached(program, list(arguments))
    return bool(has_started)


def open_file(path: str) -> bool:
    """Open the file in the system's choice of program, and return whether that started."""
    with _with_system_libraries():
        return QDesktopServices.openUrl(_url(path))


def open_with(program: str, path: str) -> bool:
    if sys.platform == "darwin":
        return _start("open", "-a", program, path)
    return _start(program, path)


def show_in_folder(path: str) -> bool:
    if sys.platform == "win32":
        return _start("explorer", "/select,", os.path.normpath(path))
    if sys.platform == "darwin":
        return _start("open", "-R", path)
    return open_file(os.path.dirname(path))


def move_to_trash(path: str) -> str:
    """Returns the file's path in the trash, or "" if it is unknown. Raises OSError rather than delete it for good."""
    if sys.platform not in ("win32", "darwin"):
        return freedesktop_bin(path)  # unlike Qt, it takes names that are not UTF-8
    # Qt fails, where Windows would delete for good, if the drive's bin is turned off, too small or missing.
    file = QFile(path)
    if not file.moveToTrash():
        no_errno = 0
        raise OSError(no_errno, f"its drive's trash would not take it ({file.errorString()})")
    return os.path.normpath(file.fileName()) if file.fileName() else ""


def programs_folder() -> str:
    """Where the dialog for choosing a program starts."""
    return {"win32": os.environ.get("PROGRAMFILES", ""), "darwin": "/Applications"}.get(sys.platform, "/usr/bin")
