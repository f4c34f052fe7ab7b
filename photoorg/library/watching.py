"""Noticing that a folder has changed. It is only a hint to scan again: network drives say nothing."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer

from photoorg.media.formats import MEDIUM_BY_EXTENSION, extension

_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class _Handler(events.FileSystemEventHandler):
    def __init__(self, root: str, ignored: tuple[str, ...], changed: Callable[[str], None]) -> None:
        self._root, self._ignored, self._changed = root, ignored, changed

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            matters = event.is_directory or extension(path) in (*MEDIUM_BY_EXTENSION, "xmp", "json")
            if matters and not path.startswith(self._ignored) and f"{os.sep}." not in path[len(self._root) :]:
                self._changed(self._root)


class Watcher:
    """Calls `changed` with a root, from a thread of its own. Starting walks the folders, so it takes a while."""

    def __init__(self, roots: Sequence[str], ignored: Sequence[str], changed: Callable[[str], None]) -> None:
        self._observer = Observer()
        self._observer.start()
        inside = tuple(os.path.join(folder, "") for folder in ignored)
        for root in roots:
            with suppress(OSError):  # it is away, or the system has no more watches to give
                self._observer.schedule(_Handler(root, inside, changed), root, recursive=True, event_filter=_CHANGES)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join(2)
