"""Comparing folders with the catalog: which files to read, and which have gone or are out of reach.

A path has one row in `directories` for each drive that has been mounted there. Files on a drive that is away are
offline; files that are missing from a drive that is here are gone.
"""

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
from photoorg.indexing.names import index_folder_names
from photoorg.indexing.reading.jobs import Job
from photoorg.media.drives import Drives
from photoorg.media.walk import Listing, walk

_FOLDERS_PER_TRANSACTION = 50


def save_directory(catalog: Catalog, row: DirectoryRow, root: str) -> None:
    """Store a folder's row, and index its name."""
    catalog.directories.save([row])
    index_folder_names(catalog, [row], root)


def _is_on_drive_of(row: DirectoryRow, other: DirectoryRow) -> bool:
    """Whether both folders are on one drive. The device's number decides if the first has no drive id."""
    return row.drive == other.drive if row.drive else row.device == other.device


def _is_bare_mount_point(listing: Listing, row: DirectoryRow, root: str) -> bool:
    """Whether this is a mount point without its drive: an empty root, or an empty folder that is not the known one."""
    is_another = str(listing.inode) != row.inode or (not row.drive and str(listing.device) != row.device)
    return listing.is_empty and (listing.path == root or is_another)


class _Changed(NamedTuple):
    """A folder that differs from its row."""

    directory: DirectoryRow  # its new row, which is not yet saved
    missing: set[bytes]  # the names of known files that it no longer has
    version_sum: int  # of the files in it now; the catalog has the same sum once all of them are recorded


class _Absent(NamedTuple):
    """A known folder that is not there, or cannot be listed."""

    directory: DirectoryRow
    state: int  # the State that its files are to have
    problem: str = ""


@dataclass
class Scan:
    """One scan. For each root, read and record the files that `jobs` yields; then call `mark_missing`, then `finish`.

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
        except OSError:  # the folder has gone since it was listed
            return rows[0].drive if rows else ""

    def _row_for(self, listing: Listing, rows: list[DirectoryRow], drive: str, root: str) -> DirectoryRow:
        """The folder's row on this drive, chosen from the known `rows` at its path. One is added if none fits."""
        fitting = (
            [row for row in rows if row.drive == drive]
            or [row for row in rows if not row.drive]  # its drive was never recorded
            or [row for row in rows if self._is_copied_in(listing, row)]  # it was copied to this drive
        )
        return fitting[0] if fitting else self._add_directory(listing, drive, root)

    def _is_copied_in(self, listing: Listing, row: DirectoryRow) -> bool:
        """Whether the listed folder has every file of `row`, a folder on another drive, unchanged."""
        versions = set(self.catalog.files.versions_in(row.id))
        return bool(versions) and versions <= {entry.version for entry in listing.entries()}

    def _note_unlisted(self, listing: Listing, rows: list[DirectoryRow], root: str) -> None:
        """Note a folder that could not be listed as offline. Only its first row gets the problem, to show it once."""
        if not rows and os.path.lexists(listing.path):
            rows = [self._add_directory(listing, drive="", root=root)]
        self._absent += [_Absent(row, State.OFFLINE, listing.problem) for row in rows[:1]]
        self._absent += [_Absent(row, State.OFFLINE) for row in rows[1:]]

    def _note_unreached(self, row: DirectoryRow, reached: dict[str, DirectoryRow | None]) -> None:
        """Note a known folder that the walk did not reach: as gone if it is excluded or its drive is here."""
        path = os.fsdecode(row.path)
        parents = map(str, PurePath(path).parents)
        nearest_above = next((reached[parent] for parent in parents if parent in reached), None)
        is_gone = self.is_excluded(path) or (nearest_above is not None and _is_on_drive_of(row, nearest_above))
        self._absent.append(_Absent(row, State.GONE if is_gone else State.OFFLINE))

    def jobs(self, root: str) -> Iterator[Job]:
        """Walk the folder, and yield a job for each file that is new or has changed.

        On the way, new folders get their rows, and offline files that are back unchanged are marked as present.
        """
        known = defaultdict[str, list[DirectoryRow]](list)
        for row in self.catalog.directories.under(root):
            known[os.fsdecode(row.path)].append(row)
        # By path, each walked folder's row with the drive that it is on now; None if its files are out of reach.
        reached: dict[str, DirectoryRow | None] = {}
        for listing in walk(root, self.is_excluded):
            rows = known.pop(listing.path, [])
            reached[listing.path] = None
            if listing.problem:
                self._note_unlisted(listing, rows, root)
                continue
            drive = self._drive_of(listing, rows)
            row = self._row_for(listing, rows, drive, root)
            on_other_drives = [other for other in rows if other is not row]
            self._absent += [_Absent(other, State.OFFLINE) for other in on_other_drives]
            if _is_bare_mount_point(listing, row, root):
                self._absent.append(_Absent(row, State.OFFLINE))
                continue
            reached[listing.path] = row._replace(drive=drive)
            current = DirectoryRow(
                row.id, row.path, str(listing.device), str(listing.inode), listing.version, drive=drive
            )
            if current != row:
                yield from self._compare(current, listing)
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
        unseen = {file.name: file for file in self.catalog.files.live_in(directory.id)}
        jobs = []
        returned = []  # ids of offline files that are back
        entries = listing.entries()
        for entry in entries:
            file = unseen.pop(os.fsencode(os.path.basename(entry.path)), None)
            if file is None or file.version != entry.version:
                jobs.append(Job(directory.id, entry))
            elif file.state == State.OFFLINE and not entry.status.in_cloud:
                returned.append(file.id)
        if returned:
            with self.catalog.db.writing():
                rows = self.catalog.files.by_id(returned).values()
                self.catalog.set_state((file for file in rows if file.state == State.OFFLINE), State.PRESENT)
        self._changed.append(_Changed(directory, set(unseen), sum(entry.version for entry in entries)))
        self.found += len(jobs)
        yield from jobs

    def _was_renamed(self, directory: DirectoryRow) -> bool:
        """Whether the folder has turned up under another path, and the drive that it was on is still in its place."""
        same_inode = self.catalog.directories.having(device=directory.device, inode=directory.inode)
        has_turned_up = any(row.id != directory.id and directory.drive in (row.drive, "") for row in same_inode)
        if not has_turned_up:
            return False
        path = Path(os.fsdecode(directory.path))
        nearest_existing = next((folder for folder in (path, *path.parents) if os.path.exists(folder)), path)
        with suppress(OSError):
            nearest_row = directory._replace(
                device=str(nearest_existing.stat().st_dev), drive=self.drives.of(str(nearest_existing))
            )
            return nearest_existing != path and _is_on_drive_of(directory, nearest_row)
        return False

    def mark_missing(self) -> None:
        """Mark the files and folders that the walk did not find as gone, or as offline."""
        catalog = self.catalog
        for batch in in_batches([changed for changed in self._changed if changed.missing], _FOLDERS_PER_TRANSACTION):
            with catalog.db.writing():
                for directory, missing, _ in batch:
                    files = catalog.files.live_in(directory.id)
                    catalog.set_state((file for file in files if file.name in missing), State.GONE)
        for directory, state, problem in self._absent:
            if state == State.OFFLINE and self._was_renamed(directory):
                state = State.GONE
                problem = ""
            is_marked = directory.version == UNREAD and directory.problem == problem  # by an earlier scan
            if not is_marked or catalog.files.has_other_than(directory.id, state):
                with catalog.db.writing():
                    catalog.set_directory_state(directory, state, problem)

    def finish(self) -> None:
        """Save the changed folders' rows. The next scan passes over those whose every file was recorded."""
        for batch in in_batches(self._changed, _FOLDERS_PER_TRANSACTION):
            with self.catalog.db.writing():
                for directory, _, version_sum in batch:
                    is_all_recorded = sum(self.catalog.files.versions_in(directory.id)) == version_sum
                    self.catalog.directories.save(
                        [directory if is_all_recorded else directory._replace(version=UNREAD)]
                    )
