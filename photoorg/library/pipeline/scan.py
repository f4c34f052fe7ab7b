"""Comparing folders with the catalog: which files to read, and which have gone or are out of reach."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from photoorg.catalog import stale
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import DirectoryRow, FileRow, State
from photoorg.library.pipeline.jobs import Job
from photoorg.media.walk import Listing, walk
from photoorg.search.documents import Owner, document

UNREAD = 0  # the version of a file or folder that is to be tried again


def set_state(catalog: Catalog, files: list[FileRow], state: int) -> None:
    changed = [file._replace(state=state) for file in files if file.state != state]
    catalog.files.save(changed)
    catalog.todo.add(stale.PHOTO, {file.photo for file in changed})


def set_directory_state(catalog: Catalog, directory: DirectoryRow, state: int, problem: str = "") -> None:
    set_state(catalog, catalog.files.live_in(directory.id), state)
    catalog.directories.save([directory._replace(version=UNREAD, problem=problem)])


@dataclass
class Scan:
    """Draw on `jobs` for each folder, record what they read, then `finish`.

    Missing files are settled last, so that a photo that was moved never looks gone in between.
    """

    catalog: Catalog
    is_excluded: Callable[[str], bool]
    found: int = 0  # files to read, so far
    _changed: list[tuple[DirectoryRow, list[bytes]]] = field(default_factory=list)  # with the names that are missing
    _absent: list[tuple[DirectoryRow, int, str]] = field(default_factory=list)  # with the state and the problem

    def jobs(self, root: str) -> Iterator[Job]:
        known = {os.fsdecode(row.path): row for row in self.catalog.directories.under(root)}
        devices: dict[str, str | None] = {}  # as they were at the last scan; None for a folder that is out of reach
        for listing in walk(root, self.is_excluded):
            row = known.pop(listing.path, None) or self._add_directory(listing, root)
            identity = str(listing.device), str(listing.inode)
            # A mount point without its drive is an empty folder, but not the folder that we saw there.
            is_unmounted = listing.is_empty and (listing.path == root or identity != (row.device, row.inode))
            if listing.problem or is_unmounted:
                devices[listing.path] = None
                self._absent.append((row, State.OFFLINE, listing.problem))
                continue
            devices[listing.path] = row.device
            now = DirectoryRow(row.id, row.path, *identity, listing.version)
            if now != row:
                yield from self._compare(now, listing)
        for path, row in known.items():
            above = next((devices[parent] for parent in map(str, PurePath(path).parents) if parent in devices), None)
            is_deleted = self.is_excluded(path) or above == row.device  # else it was a drive of its own
            self._absent.append((row, State.GONE if is_deleted else State.OFFLINE, ""))

    def _add_directory(self, listing: Listing, root: str) -> DirectoryRow:
        path, catalog = os.fsencode(listing.path), self.catalog
        with catalog.db.writing():
            row = DirectoryRow(catalog.directories.next_id(), path, str(listing.device), str(listing.inode))
            catalog.directories.save([row])
            names = PurePath(listing.path).parts[len(PurePath(root).parts) - 1 :]
            catalog.words.save({Owner.DIRECTORY.document_id(row.id): document(file=names)})
        return row

    def _compare(self, directory: DirectoryRow, listing: Listing) -> Iterator[Job]:
        files = {file.name: file for file in self.catalog.files.live_in(directory.id)}
        jobs, returned = [], []
        for entry in listing.entries():
            file = files.pop(os.fsencode(os.path.basename(entry.path)), None)
            if file is None or file.version != entry.version:
                jobs.append(Job(directory.id, entry))
            elif file.state == State.OFFLINE and not entry.status.in_cloud:
                returned.append(file.id)
        if returned:
            with self.catalog.db.writing():
                set_state(self.catalog, list(self.catalog.files.by_id(returned).values()), State.PRESENT)
        self._changed.append((directory, list(files)))
        self.found += len(jobs)
        yield from jobs

    def _was_renamed(self, directory: DirectoryRow) -> bool:
        """It has turned up under another path, and the drive that it was on is still in its place."""
        if len(self.catalog.directories.having(device=directory.device, inode=directory.inode)) < 2:
            return False
        path = Path(os.fsdecode(directory.path))
        nearest = next(folder for folder in (path, *path.parents) if os.path.exists(folder) or folder == folder.parent)
        return nearest != path and os.path.exists(nearest) and str(nearest.stat().st_dev) == directory.device

    def finish(self) -> None:
        catalog = self.catalog
        for at in range(0, len(self._changed), 50):
            with catalog.db.writing():
                for directory, names in self._changed[at : at + 50]:
                    if missing := set(names):
                        gone = [file for file in catalog.files.live_in(directory.id) if file.name in missing]
                        set_state(catalog, gone, State.GONE)
                    is_whole = not catalog.files.has_unread(directory.id)
                    catalog.directories.save([directory if is_whole else directory._replace(version=UNREAD)])
        for directory, state, problem in self._absent:
            if state == State.OFFLINE and self._was_renamed(directory):
                state, problem = State.GONE, ""
            if (directory.version, directory.problem) != (UNREAD, problem) or catalog.files.has_other_than(
                directory.id, state
            ):
                with catalog.db.writing():
                    set_directory_state(catalog, directory, state, problem)
