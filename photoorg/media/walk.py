"""Finding the photos under a folder, with their sidecars, without opening any file."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from photoorg.media import takeout_files
from photoorg.media.formats import MEDIUM_BY_EXTENSION, extension

_SKIPPED_FOLDER = re.compile(
    r"\..*|\$recycle\.bin|recycler|#recycle|#snapshot|@eadir|@recycle|@recently-snapshot|@__thumb|__macosx"
    r"|system volume information|lost\+found|network trash folder|node_modules|.*\.(lrdata|cosessiondb|app)",
    re.IGNORECASE,
)
_APPLE_ORIGINALS = ("originals", "masters")  # the rest of a .photoslibrary is previews
_SIDECARS = ("xmp", "json")
_WINDOWS_HIDDEN = 0x2
_WINDOWS_IN_CLOUD = 0x400000 | 0x40000 | 0x1000  # recall on data access, recall on open, offline
_MAC_DATALESS = 0x40000000


class Status(NamedTuple):
    size: int
    mtime_ns: int
    in_cloud: bool


class Entry(NamedTuple):
    """A media file. `version` changes when it or one of its sidecars does."""

    path: str
    status: Status
    sidecars: tuple[str, ...]
    version: int


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(value).encode(), digest_size=8).digest(), signed=True)


def status_of(stat: os.stat_result) -> Status:
    remote = getattr(stat, "st_file_attributes", 0) & _WINDOWS_IN_CLOUD or getattr(stat, "st_flags", 0) & _MAC_DATALESS
    return Status(stat.st_size, stat.st_mtime_ns, bool(remote))


@dataclass(frozen=True)
class Listing:
    """One folder. `problem` says why it could not be listed."""

    path: str
    device: int
    inode: int
    media: dict[str, Status]
    sidecars: dict[str, Status]  # by path, since Takeout's may be in a sister folder
    is_empty: bool = False
    problem: str = ""

    @property
    def version(self) -> int:
        """Equal while nothing in the folder changes, so that a rescan compares one number a folder."""
        return _digest(
            [sorted((name, *status) for name, status in kind.items()) for kind in (self.media, self.sidecars)]
        )

    def entries(self) -> list[Entry]:
        by_name = {os.path.basename(path).lower(): path for path in self.sidecars}
        has_json = any(name.endswith(".json") for name in by_name)
        raw_stems = {os.path.splitext(n)[0].lower() for n in self.media if MEDIUM_BY_EXTENSION[extension(n)] == "raw"}
        found: dict[str, list[str]] = {}
        for name in sorted(self.media):
            stem = os.path.splitext(name)[0].lower()
            wanted = [f"{name}.xmp".lower()]
            if stem not in raw_stems or MEDIUM_BY_EXTENSION[extension(name)] == "raw":  # Lightroom's are the RAW's
                wanted.append(f"{stem}.xmp")
            if has_json:
                wanted.append(next((n.lower() for n in takeout_files.json_names(name) if n.lower() in by_name), ""))
            found[name] = [by_name[sidecar] for sidecar in wanted if sidecar in by_name]
        taken = {path for paths in found.values() for path in paths}
        # An album's JSON has a short name in the user's language, and no media extension within it.
        spare = [p for n, p in sorted(by_name.items()) if p not in taken and re.fullmatch(r"[^.\d]{,20}\.json", n)]
        albums = spare[:3] if any(path.lower().endswith(".json") for path in taken) else []
        return [self._entry(name, (*paths, *albums)) for name, paths in found.items()]

    def _entry(self, name: str, sidecars: tuple[str, ...]) -> Entry:
        version = _digest((*self.media[name], [(os.path.basename(path), *self.sidecars[path]) for path in sidecars]))
        return Entry(os.path.join(self.path, name), self.media[name], sidecars, version)


def _scan(path: str, stat: os.stat_result) -> tuple[Listing, list[os.DirEntry[str]]]:
    media, sidecars, folders = {}, {}, []
    with os.scandir(path) as items:
        everything = list(items)
    for item in everything:
        name = item.name
        kind = extension(name)
        try:
            if kind == "icloud" and extension(name[:-7]) in MEDIUM_BY_EXTENSION:  # .IMG_1.HEIC.icloud
                media[name[1:-7]] = status_of(item.stat())._replace(in_cloud=True)
            elif name.startswith("."):
                continue
            elif kind in MEDIUM_BY_EXTENSION and item.is_file():
                media[name] = status_of(item.stat())
            elif kind in _SIDECARS and item.is_file():
                sidecars[item.path] = status_of(item.stat())
            elif item.is_dir() or (item.is_symlink() and not item.is_file()):
                folders.append(item)
        except OSError:
            continue  # it went away, or is a link that leads in a circle
    for sister in takeout_files.sister_folders(path) if media else ():
        sidecars = {str(file): status_of(file.stat()) for file in sister.glob("*.json")} | sidecars
    sidecars = {sidecar: status for sidecar, status in sidecars.items() if not status.in_cloud}
    is_empty = all(item.name.startswith(".") for item in everything) and not media
    return Listing(path, stat.st_dev, stat.st_ino, media, sidecars, is_empty), folders


def list_folder(path: str) -> Listing:
    """Raises OSError."""
    return _scan(path, os.stat(path))[0]


def _is_skipped(parent: str, name: str) -> bool:
    in_apple_library = parent.lower().endswith(".photoslibrary")
    return bool(_SKIPPED_FOLDER.fullmatch(name)) or (in_apple_library and name.lower() not in _APPLE_ORIGINALS)


def walk(root: str, is_excluded: Callable[[str], bool] = lambda path: False) -> Iterator[Listing]:
    """Every folder once. Links are followed last, so a folder is known by its real path where it has one here."""
    waiting, seen = deque([root]), set()
    while waiting:
        path = waiting.popleft()
        try:
            stat = os.stat(path)
            identity = (stat.st_dev, stat.st_ino or os.path.realpath(path))  # some network drives have no inodes
            if identity in seen or (path != root and getattr(stat, "st_file_attributes", 0) & _WINDOWS_HIDDEN):
                continue
            seen.add(identity)
            listing, folders = _scan(path, stat)
        except OSError as error:
            yield Listing(path, 0, 0, {}, {}, problem=error.strerror or "cannot be read")
            continue
        yield listing
        for folder in sorted(folders, key=lambda item: item.name):
            if _is_skipped(path, folder.name) or is_excluded(folder.path):
                continue
            if not folder.is_symlink():
                waiting.appendleft(folder.path)
            elif not os.path.join(os.path.realpath(root), "").startswith(os.path.join(os.path.realpath(folder), "")):
                waiting.append(folder.path)  # a link to the root or above it is a loop
