"""The system's trash: putting a file in it, and getting the file back."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from photoorg.atomic import move_without_overwriting
from photoorg.catalog.history import TrashedFile
from photoorg.errors import PhotoorgError, reason

# A bin is a function that moves a file to the trash, and returns its path there, or "" if that is not known.
# It raises OSError rather than delete for good.
Bin = Callable[[str], str]


def freedesktop_bin(path: str) -> str:
    """The `Bin` of Linux and BSD desktops. It returns "", since Send2Trash does not say where the file went."""
    from send2trash import send2trash

    assert sys.platform != "win32", "on Windows, Send2Trash deletes for good if the Recycle Bin is off or too small"
    send2trash(path)
    return ""


class _TrashFolder(NamedTuple):
    path: Path
    top: Path  # the folder that the relative paths in it start from


def _freedesktop_folders(path: str) -> Iterator[_TrashFolder]:
    """Yield the trash folders that a file from this path may be in: the user's own, and those of its drive."""
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
    yield _TrashFolder(data / "Trash", top=data)
    if sys.platform != "win32":
        mount = next(folder for folder in Path(os.path.realpath(path)).parents if os.path.ismount(folder))
        yield _TrashFolder(mount / ".Trash" / str(os.getuid()), top=mount)
        yield _TrashFolder(mount / f".Trash-{os.getuid()}", top=mount)


def _freedesktop_contents(trash: _TrashFolder) -> dict[str, list[Path]]:
    """The files in one trash folder, by the paths that they came from."""
    contents: dict[str, list[Path]] = {}
    for info in (trash.path / "info").glob("*.trashinfo"):
        with suppress(OSError):
            for line in info.read_bytes().splitlines():
                if line.startswith(b"Path="):
                    noted_path = os.fsdecode(unquote_to_bytes(line.removeprefix(b"Path=")))
                    origin = os.path.normpath(trash.top / noted_path)
                    contents.setdefault(origin, []).append(trash.path / "files" / info.stem)
    return contents


def _matches(path: str | Path, file: TrashedFile) -> bool:
    """Whether what is at this path has the trashed file's size and time."""
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return status.st_size == file.size and status.st_mtime_ns == file.mtime_ns


def _remove_trash_note(location: Path) -> None:
    """Remove the trash's note of where a file came from."""
    if location.name.startswith("$R"):  # the Recycle Bin of Windows
        note = location.with_name("$I" + location.name.removeprefix("$R"))
        note.unlink(missing_ok=True)
    elif location.parent.name == "files":  # a freedesktop trash
        note = location.parent.with_name("info") / f"{location.name}.trashinfo"
        note.unlink(missing_ok=True)


def _move_back(location: Path, path: str) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    is_same_drive = location.lstat().st_dev == os.stat(folder).st_dev
    if is_same_drive:
        move_without_overwriting(location, Path(path))
    else:
        shutil.move(location, path)


class _Restorer:
    """Puts back the files of one undo, and reads each trash folder only once for them."""

    def __init__(self) -> None:
        self._contents_of = cache(_freedesktop_contents)

    def _find(self, file: TrashedFile) -> Path | None:
        """The file's path in the trash, or None if it is not there."""
        candidates = [Path(file.location)] if file.location else []
        # If the file's folder has been moved since, the trash knows it by its path at the time, `trashed_from`.
        for origin in (file.path, file.trashed_from or file.path):
            for trash in _freedesktop_folders(origin):
                contents = self._contents_of(trash)
                candidates += contents.get(file.path, [])
                candidates += contents.get(file.trashed_from, [])
        return next((candidate for candidate in candidates if _matches(candidate, file)), None)

    def restore(self, file: TrashedFile) -> None:
        """Move the file out of the trash, overwriting nothing. Raises PhotoorgError with what the user can do."""
        if _matches(file.path, file):  # it is back already, or never left
            return
        location = self._find(file)
        if location is None:
            raise PhotoorgError("it was not found in the trash; if you can see it there, restore it yourself")
        if os.path.lexists(file.path):
            raise PhotoorgError("another file has its name now; rename that, or take this out of the trash yourself")
        try:
            _move_back(location, file.path)
        except OSError as error:
            raise PhotoorgError(f"{reason(error)}; open the system's trash and restore it there") from error
        with suppress(OSError):  # the file is back, even if its note cannot be removed
            _remove_trash_note(location)


def put_back(files: Sequence[TrashedFile]) -> tuple[list[TrashedFile], list[str]]:
    """Take these files out of the trash. Returns those that are still away, and lines that say why."""
    restorer = _Restorer()
    still_away: dict[str, TrashedFile] = {}
    problems = []
    for file in files:
        if any(owner in still_away for owner in file.owners):
            # Without its own photo, a sidecar could end up beside another photo of that name.
            still_away[file.path] = file
            continue
        try:
            restorer.restore(file)
        except PhotoorgError as error:
            still_away[file.path] = file
            problems.append(f"{file.path} was not put back: {error}.")
    return list(still_away.values()), problems
