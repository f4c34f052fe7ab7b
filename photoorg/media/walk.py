"""Finding the photos under a folder, with their sidecars, without opening any file."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from photoorg.media import takeout_files
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Medium, extension

_SKIPPED_FOLDER = re.compile(
    r"\..*|\$recycle\.bin|recycler|#recycle|#snapshot|@eadir|@recycle|@recently-snapshot|@__thumb|__macosx"
    r"|system volume information|lost\+found|network trash folder|node_modules|.*\.(lrdata|cosessiondb|app)",
    re.IGNORECASE,
)
_APPLE_ORIGINALS = ("originals", "masters")  # the rest of a .photoslibrary is previews
_SIDECAR_EXTENSIONS = ("xmp", "json")
# Takeout's JSON for an album has a short name in the user's language, with no media extension in it.
_ALBUM_JSON = re.compile(r"[^.\d]{,20}\.json")
_MOST_ALBUM_JSONS = 3  # that are read in one folder

# Windows' file attributes
_WINDOWS_HIDDEN = 0x2
_WINDOWS_OFFLINE = 0x1000
_WINDOWS_RECALL_ON_OPEN = 0x40000
_WINDOWS_RECALL_ON_DATA_ACCESS = 0x400000
_WINDOWS_IN_CLOUD = _WINDOWS_OFFLINE | _WINDOWS_RECALL_ON_OPEN | _WINDOWS_RECALL_ON_DATA_ACCESS
_MAC_DATALESS = 0x40000000  # one of macOS's file flags


class Status(NamedTuple):
    """What `stat` tells of a file."""

    size: int
    mtime_ns: int
    in_cloud: bool  # only a placeholder is here, and opening it would download the file


class Entry(NamedTuple):
    """A media file. `version` changes when it or one of its sidecars does."""

    path: str
    status: Status
    sidecars: tuple[str, ...]
    version: int


def _version_of(value: object) -> int:
    """A hash of the value's repr that fits SQLite's integers. It is stored, so pass plain lists and tuples."""
    digest = hashlib.blake2b(ascii(value).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _has_windows_attribute(stat: os.stat_result, attributes: int) -> bool:
    return bool(getattr(stat, "st_file_attributes", 0) & attributes)


def status_of(stat: os.stat_result) -> Status:
    is_dataless = bool(getattr(stat, "st_flags", 0) & _MAC_DATALESS)
    in_cloud = is_dataless or _has_windows_attribute(stat, _WINDOWS_IN_CLOUD)
    return Status(stat.st_size, stat.st_mtime_ns, in_cloud)


def _stem(name: str) -> str:
    return os.path.splitext(name)[0].lower()


def _is_raw(name: str) -> bool:
    return MEDIUM_BY_EXTENSION[extension(name)] == Medium.RAW


class _SidecarIndex:
    """One folder's sidecars, to be looked up by the names of its media files in any case."""

    def __init__(self, paths: Iterable[str], media_names: Iterable[str]) -> None:
        self._by_name = {os.path.basename(path).lower(): path for path in paths}
        self._has_json = any(name.endswith(".json") for name in self._by_name)
        self._raw_stems = {_stem(name) for name in media_names if _is_raw(name)} if self._by_name else set()

    def of(self, name: str) -> list[str]:
        """The paths of a file's own sidecars, likeliest first: IMG.jpg.xmp, IMG.xmp, and Takeout's JSON."""
        if not self._by_name:
            return []
        stem = _stem(name)
        wanted = [f"{name}.xmp".lower()]
        if stem not in self._raw_stems or _is_raw(name):  # Lightroom's IMG.xmp is the RAW's
            wanted.append(f"{stem}.xmp")
        if self._has_json:
            for json_name in takeout_files.json_names(name):
                if json_name.lower() in self._by_name:
                    wanted.append(json_name.lower())
                    break
        return [self._by_name[sidecar] for sidecar in wanted if sidecar in self._by_name]

    def of_album(self, claimed: set[str]) -> list[str]:
        """The paths of the JSON files that may describe the folder as an album. `claimed` has photos' own sidecars."""
        is_from_takeout = any(path.lower().endswith(".json") for path in claimed)
        if not is_from_takeout:
            return []
        spare = [name for name, path in self._by_name.items() if path not in claimed and _ALBUM_JSON.fullmatch(name)]
        return [self._by_name[name] for name in sorted(spare)[:_MOST_ALBUM_JSONS]]


@dataclass(frozen=True)
class Listing:
    """One folder. `problem` says why it could not be listed."""

    path: str
    device: int  # with the inode, this tells a folder that was renamed, and a mount point without its drive
    inode: int
    media: dict[str, Status]  # by name
    sidecars: dict[str, Status]  # by path, since Takeout's may be in another part of the export
    is_empty: bool = False  # it has no media, and nothing else but names that start with a dot
    problem: str = ""

    @property
    def version(self) -> int:
        """A number that stays the same while nothing in the folder changes, so that a rescan compares only that."""
        media = sorted((name, *status) for name, status in self.media.items())
        sidecars = sorted((path, *status) for path, status in self.sidecars.items())
        return _version_of([media, sidecars])

    def entries(self) -> list[Entry]:
        """The folder's media files in order of their names, each with its sidecars."""
        index = _SidecarIndex(self.sidecars, self.media)
        own_sidecars = {name: index.of(name) for name in sorted(self.media)}
        claimed = {path for paths in own_sidecars.values() for path in paths}
        album_sidecars = index.of_album(claimed)
        return [self._entry(name, (*paths, *album_sidecars)) for name, paths in own_sidecars.items()]

    def _entry(self, name: str, sidecars: tuple[str, ...]) -> Entry:
        status = self.media[name]
        sidecar_statuses = [(os.path.basename(path), *self.sidecars[path]) for path in sidecars]
        version = _version_of((*status, sidecar_statuses))
        return Entry(os.path.join(self.path, name), status, sidecars, version)


def _json_in_other_export_parts(folder: str) -> dict[str, Status]:
    """By path, the JSON files of the same album in the other parts of a Takeout export."""
    found: dict[str, Status] = {}
    for sister in takeout_files.sister_folders(folder):
        found = {str(file): status_of(file.stat()) for file in sister.glob("*.json")} | found
    return found


def _scan(path: str, stat: os.stat_result) -> tuple[Listing, list[os.DirEntry[str]]]:
    """The folder's listing, and its subfolders together with the links that may lead to one."""
    media = {}
    sidecars = {}
    folders = []
    with os.scandir(path) as scan:
        items = list(scan)
    for item in items:
        name = item.name
        ending = extension(name)
        try:
            if ending == "icloud" and extension(name[: -len(".icloud")]) in MEDIUM_BY_EXTENSION:
                real_name = name[len(".") : -len(".icloud")]  # .IMG_1.HEIC.icloud is the placeholder for IMG_1.HEIC
                media[real_name] = status_of(item.stat())._replace(in_cloud=True)
            elif name.startswith("."):
                continue
            elif ending in MEDIUM_BY_EXTENSION and item.is_file():
                media[name] = status_of(item.stat())
            elif ending in _SIDECAR_EXTENSIONS and item.is_file():
                sidecars[item.path] = status_of(item.stat())
            elif item.is_dir() or (item.is_symlink() and not item.is_file()):
                folders.append(item)
        except OSError:
            continue  # it went away, or is a link that leads in a circle
    if media:
        sidecars = _json_in_other_export_parts(path) | sidecars  # the folder's own come last, and so win
    readable_sidecars = {sidecar: status for sidecar, status in sidecars.items() if not status.in_cloud}
    is_empty = not media and all(item.name.startswith(".") for item in items)
    return Listing(path, stat.st_dev, stat.st_ino, media, readable_sidecars, is_empty), folders


def list_folder(path: str) -> Listing:
    """The listing of this one folder. Raises OSError if it cannot be read."""
    listing, _ = _scan(path, os.stat(path))
    return listing


def _is_skipped(parent: str, name: str) -> bool:
    if _SKIPPED_FOLDER.fullmatch(name):
        return True
    in_apple_library = parent.lower().endswith(".photoslibrary")
    return in_apple_library and name.lower() not in _APPLE_ORIGINALS


def _is_loop(link: str, root: str) -> bool:
    """Whether the link leads to the root, or to a folder above it."""
    return PurePath(os.path.realpath(root)).is_relative_to(os.path.realpath(link))


def walk(root: str, is_excluded: Callable[[str], bool] = lambda path: False) -> Iterator[Listing]:
    """Yield the listing of the root and of every folder under it, once.

    Links are followed last, so a folder that is both under the root and linked to is listed by its real path.
    """
    waiting = deque([root])
    seen = set()
    while waiting:
        path = waiting.popleft()
        try:
            stat = os.stat(path)
            identity = (stat.st_dev, stat.st_ino or os.path.realpath(path))  # some network drives have no inodes
            is_hidden = path != root and _has_windows_attribute(stat, _WINDOWS_HIDDEN)
            if identity in seen or is_hidden:
                continue
            seen.add(identity)
            listing, folders = _scan(path, stat)
        except OSError as error:
            yield Listing(path, device=0, inode=0, media={}, sidecars={}, problem=error.strerror or "cannot be read")
            continue
        yield listing
        for folder in sorted(folders, key=lambda item: item.name):
            if _is_skipped(path, folder.name) or is_excluded(folder.path):
                continue
            if not folder.is_symlink():  # real folders go to the front of the queue, and links to the back
                waiting.appendleft(folder.path)
            elif not _is_loop(folder.path, root):
                waiting.append(folder.path)
