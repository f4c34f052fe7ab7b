"""Moving files to the system's trash: the one thing that touches originals."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from photoorg.catalog.rows import FileRow, State
from photoorg.errors import reason
from photoorg.library.library import Library
from photoorg.library.pipeline.refresh import Refresh
from photoorg.library.pipeline.resolve import in_showing_order


@dataclass(frozen=True)
class Trashed:
    count: int
    problems: list[str]


def present_files(library: Library, photos: Sequence[int]) -> dict[str, FileRow]:
    """By path, each photo's shown one first."""
    files = (file for photo in photos for file, _ in in_showing_order(library.catalog.files.having(photo=photo)))
    return {library.catalog.path_of(file): file for file in files if file.state == State.PRESENT}


def _check_for_a_bin(path: str) -> None:
    """Windows deletes for good, without a word, where there is no Recycle Bin: on network and removable drives."""
    if sys.platform == "win32":
        import ctypes

        fixed_drive = 3
        if ctypes.windll.kernel32.GetDriveTypeW(os.path.splitdrive(os.path.realpath(path))[0] + "\\") != fixed_drive:
            raise OSError(0, "its drive has no Recycle Bin")


def trash_files(library: Library, files: dict[str, FileRow]) -> Trashed:
    """With their own sidecars. What the user said of them is kept, for if they are put back."""
    from send2trash import send2trash

    gone, problems = [], []
    for path, file in files.items():
        try:
            _check_for_a_bin(path)
            send2trash([path, *filter(os.path.exists, [f"{path}.xmp"])])
            gone.append(file.id)
        except OSError as error:
            problems.append(f"{path} could not be moved to the trash: {reason(error)}.")
    with library.catalog.db.writing():
        library.catalog.set_state(library.catalog.files.by_id(gone).values(), State.GONE)
        Refresh(library).after_correction()
    return Trashed(len(gone), problems)
