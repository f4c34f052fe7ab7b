"""Noticing that a folder has changed, as a hint to scan again. Changes on network drives may go unnoticed."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer

from photoorg.media.formats import MEDIUM_BY_EXTENSION, extension

_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]
_EXTENSIONS = {*MEDIUM_BY_EXTENSION, "xmp", "json"}  # of photos, clips and their sidecars
_CLOSING_SECONDS = 2  # the longest that closing waits for the watching thread


class _Handler(events.FileSystemEventHandler):
    def __init__(self, root: str, ignored: tuple[str, ...], changed: Callable[[str], None]) -> None:
        self._root = root
        self._ignored = ignored
        self._changed = changed

    def _matters(self, path: str, is_directory: bool) -> bool:
        is_hidden = f"{os.sep}." in path[len(self._root) :]
        if is_hidden or path.startswith(self._ignored):
            return False
        return is_directory or extension(path) in _EXTENSIONS

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in (event.src_path, event.dest_path):
            if path and self._matters(os.fsdecode(path), event.is_directory):
                self._changed(self._root)


class Watcher:
    """Calls `changed` with the root below which something changed, from a thread of its own.

    Changes to hidden files, and inside the `ignored` folders, do not count. Making one walks the folders, so it
    takes a while.
    """

    def __init__(self, roots: Sequence[str], ignored: Sequence[str], changed: Callable[[str], None]) -> None:
        self._observer = Observer()
        self._observer.start()
        ignored_starts = tuple(os.path.join(folder, "") for folder in ignored)
        for root in roots:
            with suppress(OSError):  # the folder is away, or the system has no more watches to give
                self._observer.schedule(
                    _Handler(root, ignored_starts, changed), root, recursive=True, event_filter=_CHANGES
                )

    def close(self) -> None:
        self._observer.stop()
        self._observer.join(_CLOSING_SECONDS)
