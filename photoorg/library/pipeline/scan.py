"""Comparing folders with the catalog: which files to read, and which have gone or are out of reach."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple

from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import UNREAD, DirectoryRow, State
from photoorg.library.pipeline.jobs import Job
from photoorg.media.walk import Listing, walk
from photoorg.search.documents import Owner, document

_TRANSACTION = 50  # folders


class _Changed(NamedTuple):
    directory: DirectoryRow
    missing: set[bytes]  # names
    versions: int  # the sum of its files' versions, once all are recorded


@dataclass
class Scan:
    """Draw on `jobs` for each folder, record what they read, `mark_missing`, and `finish`.

    Missing files are settled last, so that a photo that was moved never looks gone in between.
    """

    catalog: Catalog
    is_excluded: Callable[[str], bool]
    found: int = 0  # files to read, so far
    _changed: list[_Changed] = field(default_factory=list)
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
        entries = listing.entries()
        for entry in entries:
            file = files.pop(os.fsencode(os.path.basename(entry.path)), None)
            if file is None or file.version != entry.version:
                jobs.append(Job(directory.id, entry))
            elif file.state == State.OFFLINE and not entry.status.in_cloud:
                returned.append(file.id)
        if returned:
            with self.catalog.db.writing():
                rows = self.catalog.files.by_id(returned).values()
                self.catalog.set_state((file for file in rows if file.state == State.OFFLINE), State.PRESENT)
        self._changed.append(_Changed(directory, set(files), sum(entry.version for entry in entries)))
        self.found += len(jobs)
        yield from jobs

    def _was_renamed(self, directory: DirectoryRow) -> bool:
        """It has turned up under another path, and the drive that it was on is still in its place."""
        if len(self.catalog.directories.having(device=directory.device, inode=directory.inode)) < 2:
            return False
        path = Path(os.fsdecode(directory.path))
        nearest = next(folder for folder in (path, *path.parents) if os.path.exists(folder) or folder == folder.parent)
        return nearest != path and os.path.exists(nearest) and str(nearest.stat().st_dev) == directory.device

    def mark_missing(self) -> None:
        catalog = self.catalog
        for batch in in_batches([changed for changed in self._changed if changed.missing], _TRANSACTION):
            with catalog.db.writing():
                for directory, missing, _ in batch:
                    catalog.set_state((f for f in catalog.files.live_in(directory.id) if f.name in missing), State.GONE)
        for directory, state, problem in self._absent:
            if state == State.OFFLINE and self._was_renamed(directory):
                state, problem = State.GONE, ""
            is_marked = (directory.version, directory.problem) == (UNREAD, problem)
            if not is_marked or catalog.files.has_other_than(directory.id, state):
                with catalog.db.writing():
                    catalog.set_directory_state(directory, state, problem)

    def finish(self) -> None:
        """Note the folders whose every file is recorded, so that the next scan can pass over them."""
        for batch in in_batches(self._changed, _TRANSACTION):
            with self.catalog.db.writing():
                for directory, _, versions in batch:
                    is_whole = sum(self.catalog.files.versions_in(directory.id)) == versions
                    self.catalog.directories.save([directory if is_whole else directory._replace(version=UNREAD)])
