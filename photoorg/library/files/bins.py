"""The system's trash: putting a file in it, and getting the file back."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote_to_bytes

from photoorg.atomic import move_without_overwriting
from photoorg.catalog.history import TrashedFile
from photoorg.errors import PhotoorgError, reason

# Moves a file to the trash, and returns its path there, or "" if that is not known. It raises OSError rather than
# delete for good.
Bin = Callable[[str], str]


def freedesktop_bin(path: str) -> str:
    """The trash of Linux and BSD desktops."""
    from send2trash import send2trash

    assert sys.platform != "win32", "there, Send2Trash deletes for good when the Recycle Bin is off or too small"
    send2trash(path)
    return ""


def _freedesktop_folders(path: str) -> Iterator[tuple[Path, Path]]:
    """The trash folders that a file from this path may be in, each with the folder that its paths start from."""
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
    yield data / "Trash", data
    if sys.platform != "win32":
        top = next(folder for folder in Path(os.path.realpath(path)).parents if os.path.ismount(folder))
        yield top / ".Trash" / str(os.getuid()), top
        yield top / f".Trash-{os.getuid()}", top


def _freedesktop_contents(trash: Path, top: Path) -> dict[str, list[Path]]:
    """By the paths that they came from, the files in one trash folder."""
    contents: dict[str, list[Path]] = {}
    for info in (trash / "info").glob("*.trashinfo"):
        with suppress(OSError):
            for line in info.read_bytes().splitlines():
                if line.startswith(b"Path="):
                    origin = os.path.normpath(top / os.fsdecode(unquote_to_bytes(line.removeprefix(b"Path="))))
                    contents.setdefault(origin, []).append(trash / "files" / info.stem)
    return contents


def _is_file(path: str | Path, file: TrashedFile) -> bool:
    with suppress(OSError):
        status = os.lstat(path)
        return (status.st_size, status.st_mtime_ns) == (file.size, file.mtime_ns)
    return False


def _forget(location: Path) -> None:
    """Remove the trash's note of where a file came from."""
    if location.name.startswith("$R"):
        location.with_name(f"$I{location.name[2:]}").unlink(missing_ok=True)
    elif location.parent.name == "files":
        (location.parent.with_name("info") / f"{location.name}.trashinfo").unlink(missing_ok=True)


class _Restorer:
    """For one undo."""

    def __init__(self) -> None:
        self._contents = cache(_freedesktop_contents)

    def _find(self, file: TrashedFile) -> Path | None:
        places = [Path(file.location)] if file.location else []
        for trash, top in (*_freedesktop_folders(file.path), *_freedesktop_folders(file.trashed_from or file.path)):
            contents = self._contents(trash, top)
            places += contents.get(file.path, []) + contents.get(file.trashed_from, [])
        return next((place for place in places if _is_file(place, file)), None)

    def put_back(self, file: TrashedFile) -> None:
        """Raises PhotoorgError with what the user can do about it. Nothing is overwritten."""
        if _is_file(file.path, file):
            return
        location = self._find(file)
        if location is None:
            raise PhotoorgError("it was not found in the trash; if you can see it there, restore it yourself")
        try:
            if os.path.lexists(file.path):
                raise PhotoorgError(
                    "another file has its name now; rename that, or take this out of the trash yourself"
                )
            os.makedirs(os.path.dirname(file.path), exist_ok=True)
            if location.lstat().st_dev == os.stat(os.path.dirname(file.path)).st_dev:
                move_without_overwriting(location, Path(file.path))
            else:
                shutil.move(location, file.path)
        except OSError as error:
            raise PhotoorgError(f"{reason(error)}; open the system's trash and restore it there") from error
        with suppress(OSError):
            _forget(location)


def put_back(files: Sequence[TrashedFile]) -> tuple[list[TrashedFile], list[str]]:
    """Returns the files that are still away, and lines that say why."""
    restorer = _Restorer()
    still_away: dict[str, TrashedFile] = {}
    problems = []
    for file in files:
        if still_away.keys() & set(file.owners):  # a sidecar must not come to lie beside another photo of that name
            still_away[file.path] = file
            continue
        try:
            restorer.put_back(file)
        except PhotoorgError as error:
            still_away[file.path] = file
            problems.append(f"{file.path} was not put back: {error}.")
    return list(still_away.values()), problems
