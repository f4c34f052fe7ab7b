"""Comparing folders with the catalog: which files to read, and which have gone or are out of reach."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePath
from typing import NamedTuple

from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import UNREAD, DirectoryRow, State
from photoorg.indexing.reading.jobs import Job
from photoorg.media.drives import Drives
from photoorg.media.walk import Listing, walk
from photoorg.paths import parts_of
from photoorg.search.documents import Owner, document

_TRANSACTION = 50  # folders


def save_directory(catalog: Catalog, row: DirectoryRow, root: str) -> None:
    """Store a folder's row, and the names from the root's down that its photos are found by."""
    catalog.directories.save([row])
    names = parts_of(os.fsdecode(row.path))[max(len(parts_of(root)) - 1, 0) :]
    catalog.words.save({Owner.DIRECTORY.document_id(row.id): document(file=names)})


def _is_on_drive_of(row: DirectoryRow, other: DirectoryRow) -> bool:
    return row.drive == other.drive if row.drive else row.device == other.device


def _is_bare_mount_point(listing: Listing, row: DirectoryRow, root: str) -> bool:
    """Whether this is a mount point without its drive: an empty folder, but not the folder that we saw there."""
    is_another = str(listing.inode) != row.inode or (not row.drive and str(listing.device) != row.device)
    return listing.is_empty and (listing.path == root or is_another)


class _Changed(NamedTuple):
    directory: DirectoryRow
    missing: set[bytes]  # names
    versions: int  # the sum of its files' versions, once all are recorded


class _Absent(NamedTuple):
    directory: DirectoryRow
    state: int  # that its files are to have
    problem: str = ""


@dataclass
class Scan:
    """Draw on `jobs` for each folder, record what they read, `mark_missing`, and `finish`.

    Missing files are settled last, so that a photo that was moved never looks gone in between.
    """

    catalog: Catalog
    is_excluded: Callable[[str], bool]
    drives: Drives
    found: int = 0  # files to read, so far
    _changed: list[_Changed] = field(default_factory=list)
    _absent: list[_Absent] = field(default_factory=list)

    def _drive_of(self, listing: Listing, rows: list[DirectoryRow]) -> str:
        try:
            return self.drives.of(listing.path)
        except OSError:  # it has just gone
            return rows[0].drive if rows else ""

    def _row_for(self, listing: Listing, rows: list[DirectoryRow], drive: str, root: str) -> DirectoryRow:
        """Of the rows for this path, one for each drive that it has been on, the one for this drive; or a new one."""
        fitting = (
            [row for row in rows if row.drive == drive]
            or [row for row in rows if not row.drive]
            or [row for row in rows if self._is_copied_in(listing, row)]
        )
        return fitting[0] if fitting else self._add_directory(listing, drive, root)

    def _is_copied_in(self, listing: Listing, row: DirectoryRow) -> bool:
        """Whether every file of a folder on another drive is in this one, unchanged."""
        versions = set(self.catalog.files.versions_in(row.id))
        return bool(versions) and versions <= {entry.version for entry in listing.entries()}

    def _note_unlisted(self, listing: Listing, rows: list[DirectoryRow], root: str) -> None:
        """Note a folder that could not be listed as offline, with its problem told once."""
        if not rows and os.path.lexists(listing.path):
            rows = [self._add_directory(listing, "", root)]
        self._absent += [_Absent(row, State.OFFLINE, listing.problem) for row in rows[:1]]
        self._absent += [_Absent(row, State.OFFLINE) for row in rows[1:]]

    def _note_unreached(self, row: DirectoryRow, reached: dict[str, DirectoryRow | None]) -> None:
        """Note a known folder that the walk did not come to: as deleted if the drive that it was on is there."""
        path = os.fsdecode(row.path)
        above = next((reached[parent] for parent in map(str, PurePath(path).parents) if parent in reached), None)
        is_deleted = self.is_excluded(path) or (above is not None and _is_on_drive_of(row, above))
        self._absent.append(_Absent(row, State.GONE if is_deleted else State.OFFLINE))

    def jobs(self, root: str) -> Iterator[Job]:
        """Walk the folder, and yield a job for each file that is new or has changed."""
        known = defaultdict[str, list[DirectoryRow]](list)
        for row in self.catalog.directories.under(root):
            known[os.fsdecode(row.path)].append(row)
        reached: dict[str, DirectoryRow | None] = {}  # on their drives of now; None for a folder that is out of reach
        for listing in walk(root, self.is_excluded):
            rows = known.pop(listing.path, [])
            reached[listing.path] = None
            if listing.problem:
                self._note_unlisted(listing, rows, root)
                continue
            drive = self._drive_of(listing, rows)
            row = self._row_for(listing, rows, drive, root)
            self._absent += [_Absent(other, State.OFFLINE) for other in rows if other is not row]
            if _is_bare_mount_point(listing, row, root):
                self._absent.append(_Absent(row, State.OFFLINE))
                continue
            reached[listing.path] = row._replace(drive=drive)
            now = DirectoryRow(row.id, row.path, str(listing.device), str(listing.inode), listing.version, "", drive)
            if now != row:
                yield from self._compare(now, listing)
        for row in chain.from_iterable(known.values()):
            self._note_unreached(row, reached)

    def _add_directory(self, listing: Listing, drive: str, root: str) -> DirectoryRow:
        with self.catalog.db.writing():
            id = self.catalog.directories.next_id()
            row = DirectoryRow(id, os.fsencode(listing.path), str(listing.device), str(listing.inode), drive=drive)
            save_directory(self.catalog, row, root)
        return row

    def _compare(self, directory: DirectoryRow, listing: Listing) -> Iterator[Job]:
        """Yield the jobs for a folder that has changed, and note which of its files are missing."""
        files = {file.name: file for file in self.catalog.files.live_in(directory.id)}
        jobs = []
        returned = []  # ids of offline files that are back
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
        """Whether the folder has turned up under another path, and the drive that it was on is still in its place."""
        namesakes = self.catalog.directories.having(device=directory.device, inode=directory.inode)
        if not any(row.id != directory.id and directory.drive in (row.drive, "") for row in namesakes):
            return False
        path = Path(os.fsdecode(directory.path))
        nearest = next((folder for folder in (path, *path.parents) if os.path.exists(folder)), path)
        with suppress(OSError):
            now = directory._replace(device=str(nearest.stat().st_dev), drive=self.drives.of(str(nearest)))
            return nearest != path and _is_on_drive_of(directory, now)
        return False

    def mark_missing(self) -> None:
        """Mark the files and folders that the walk did not find as gone, or as offline."""
        catalog = self.catalog
        for batch in in_batches([changed for changed in self._changed if changed.missing], _TRANSACTION):
            with catalog.db.writing():
                for directory, missing, _ in batch:
                    files = catalog.files.live_in(directory.id)
                    catalog.set_state((file for file in files if file.name in missing), State.GONE)
        for directory, state, problem in self._absent:
            if state == State.OFFLINE and self._was_renamed(directory):
                state = State.GONE
                problem = ""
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
