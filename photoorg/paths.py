"""Paths as they are spelled: by the user, on the disk, and in a catalog that was made on another system."""

import os
import re
import unicodedata
from pathlib import PurePath

_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\|\\\\")  # the start of C:\Photos or of \\server\share


def separator_of(path: str) -> str:
    """The separator of the system that this absolute path is from."""
    return "\\" if _WINDOWS_PATH.match(path) else "/"


def parts_of(path: str) -> list[str]:
    """The names in an absolute path from any system."""
    return [part for part in path.split(separator_of(path)) if part]


def parts_below(path: str, folder: str) -> list[str] | None:
    """The names that lead from the folder down to the path; None if the path is not within it."""
    parts = parts_of(path)
    above = parts_of(folder)
    return parts[len(above) :] if parts[: len(above)] == above else None


def _listed_name(folder: str, name: str) -> str:
    """The folder's own spelling of a name, whose case or Unicode form may differ. The name itself if none is found."""
    try:
        names = os.listdir(folder)
    except OSError:
        return name
    if name in names:
        return name
    ignores_case = os.path.lexists(os.path.join(folder, name))  # the disk accepts a spelling that it does not list

    def plain(text: str) -> str:
        return unicodedata.normalize("NFC", text.casefold() if ignores_case else text)

    return next((listed for listed in names if plain(listed) == plain(name)), name)


def as_on_disk(path: str) -> str:
    """The absolute path as the disk spells it. A disk may also accept another case, or another form of an accent."""
    spelled, *names = PurePath(os.path.abspath(path)).parts
    for name in names:
        spelled = os.path.join(spelled, _listed_name(spelled, name))
    return spelled


def is_same_file(one: str | PurePath, other: str | PurePath) -> bool:
    """Whether both paths lead to one file or folder. False if either leads nowhere."""
    try:
        status = os.stat(one)
        other_status = os.stat(other)
    except OSError:
        return False
    if not status.st_ino:  # some network drives have no inodes
        return as_on_disk(os.path.realpath(one)) == as_on_disk(os.path.realpath(other))
    return os.path.samestat(status, other_status)
