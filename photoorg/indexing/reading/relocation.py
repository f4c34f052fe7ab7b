"""Following one of the library's folders to a new path: another drive letter, a new disk, another computer.

The rows move with it, so nothing is read again, and what was left out of the folder stays out.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statements
from photoorg.catalog.rows import UNREAD, DirectoryRow, FileRow, State, facts_of
from photoorg.catalog.stale import Stale
from photoorg.home import Home
from photoorg.indexing.reading.scan import save_directory
from photoorg.indexing.roots import folder_statement, folders, path_of
from photoorg.media.drives import Drives
from photoorg.media.signature import signature_of
from photoorg.media.walk import status_of
from photoorg.paths import parts_below, parts_of

_PROBES = 24  # files that are looked for, to know a folder by


def _replaced_drive(drive: str, inode: object) -> str:
    """What stands for the drive of a folder that another of the same name has replaced."""
    return f"{drive}#{inode}"


def _has_file(path: str, file: FileRow) -> bool:
    try:
        return status_of(os.stat(path)).in_cloud or signature_of(path).sample == file.sample
    except OSError:
        return False


class _Tree:
    """One of the library's folders as it was on one drive, with all that was below it."""

    def __init__(self, catalog: Catalog, top: DirectoryRow) -> None:
        self._catalog = catalog
        self.top = top
        self.path = os.fsdecode(top.path)

    def directories(self) -> list[DirectoryRow]:
        """Its own, and those of the drives that were mounted within it."""
        rivals = {row.drive for row in self._catalog.directories.having(path=self.top.path)} - {self.top.drive}
        return [row for row in self._catalog.directories.under(self.path) if row.drive not in rivals]

    def path_at(self, folder: str, path: str | bytes) -> str:
        """Where a path within the tree would be, if the tree were at this folder."""
        return os.path.join(folder, *parts_below(os.fsdecode(path), self.path) or ())

    def files_at(self, folder: str, most: int | None = None) -> dict[str, FileRow]:
        """Its files, or so many spread through it, by the paths that they would have at this folder."""
        own = {row.id: row for row in self.directories() if row.drive == self.top.drive}
        ids = self._catalog.files.live_ids_in(own)
        files = self._catalog.files.by_id(ids[:: len(ids) // most + 1] if most else ids).values()
        return {os.path.join(self.path_at(folder, own[f.directory].path), os.fsdecode(f.name)): f for f in files}

    def share_at(self, folder: str) -> float | None:
        """About what share of its files this folder has in the same places; None if it has no files to go by."""
        probes = {path: file for path, file in self.files_at(folder, _PROBES).items() if not facts_of(file).stub}
        return sum(_has_file(path, file) for path, file in probes.items()) / len(probes) if probes else None


class _Relocation:
    def __init__(self, catalog: Catalog, home: Home, drives: Drives) -> None:
        self._catalog = catalog
        self._drives = drives
        self._home = str(home.data)
        self._former_home = os.fsdecode(self._catalog.recall("home") or self._home)

    def _row_of(self, folder: str) -> DirectoryRow | None:
        """The row of the folder that is at this path now. Raises OSError if none is."""
        drive = self._drives.of(folder)
        rows = self._catalog.directories.having(path=os.fsencode(folder))
        return next((row for row in rows if row.drive in (drive, "")), None)

    def _is_new(self, folder: str) -> bool:
        with suppress(OSError):
            return bool(os.listdir(folder)) and self._row_of(folder) is None
        return False

    def _is_in_place(self, tree: _Tree) -> bool:
        with suppress(OSError):
            return self._row_of(tree.path) == tree.top and bool(os.listdir(tree.path))
        return False

    def notice_replacement(self, root: str) -> None:
        """Another folder at this path, with none of the known files, is as good as another drive."""
        with suppress(OSError):
            row, inode = self._row_of(root), str(os.stat(root).st_ino)
            if row is None or (row.drive and row.inode == inode) or not os.listdir(root):
                return
            tree = _Tree(self._catalog, row)
            if tree.share_at(root) == 0:
                away = _replaced_drive(row.drive or self._drives.of(root), row.inode)
                with self._catalog.db.writing():
                    own = (each for each in tree.directories() if each.drive == row.drive)
                    free = [each for each in own if not self._catalog.directories.having(path=each.path, drive=away)]
                    self._catalog.directories.save(each._replace(drive=away) for each in free)

    def _beside_home(self, tree: _Tree) -> str | None:
        """Where the tree would be if it had been copied together with the catalog."""
        if self._former_home != self._home:
            with suppress(ValueError):  # it was on another drive, or another system
                return os.path.normpath(os.path.join(self._home, os.path.relpath(tree.path, self._former_home)))
        return None

    def _candidates(self, tree: _Tree, new_folders: Sequence[str]) -> Iterator[str]:
        if beside := self._beside_home(tree):
            yield beside
        if self._is_in_place(tree):
            return
        parts = parts_of(tree.path)
        for folder in new_folders:
            yield folder
            yield os.path.join(folder, *parts[-1:])
        for point in self._drives.mount_points(tree.top.drive):
            yield from (os.path.join(point, *parts[start:]) for start in range(1, len(parts) + 1))

    def _is_at(self, tree: _Tree, folder: str) -> bool:
        if not self._is_new(folder):
            return False
        if tree.top.drive == _replaced_drive(self._drives.of(folder), os.stat(folder).st_ino):
            return True
        return (tree.share_at(folder) or 0) > 0.5

    def _leave_behind(self, files: list[FileRow], directories: dict[int, DirectoryRow], root: str) -> None:
        """Keep these files offline in their former folders, since they may still be there."""
        copies: dict[int, int] = {}
        for file in self._catalog.files.by_id(file.id for file in files).values():
            if file.directory in directories:
                if file.directory not in copies:
                    copies[file.directory] = self._catalog.directories.next_id()
                    row = directories[file.directory]._replace(id=copies[file.directory], version=UNREAD)
                    save_directory(self._catalog, row, root)
                state = max(file.state, State.OFFLINE)
                self._catalog.files.save([file._replace(directory=copies[file.directory], state=state)])
                self._catalog.todo.add(Stale.PHOTO, [file.photo])

    def _move_rows(self, tree: _Tree, folder: str) -> dict[int, DirectoryRow]:
        """Returns the rows that were moved, as they were."""
        status, drive = os.stat(folder), self._drives.of(folder)
        moved = {}
        for old in tree.directories():
            new = old._replace(path=os.fsencode(tree.path_at(folder, old.path)), version=UNREAD, problem="")
            if old.drive == tree.top.drive and (old.drive or old.device == tree.top.device):
                new = new._replace(drive=drive, device=str(status.st_dev))
            if old == tree.top:
                new = new._replace(inode=str(status.st_ino))
            if not self._catalog.directories.having(path=new.path, drive=new.drive):
                save_directory(self._catalog, new, folder)
                moved[old.id] = old
        self._catalog.todo.add(Stale.TITLE, self._catalog.events.named_after([tree.top.id]))
        return moved

    def _move_statements(self, tree: _Tree, folder: str, *, keep_old: bool) -> None:
        def at_new_path(statements: Statements) -> Statements:
            said = ((path_of(s.key), s.value) for s in statements if s.field is fields.FOLDER)
            inside = ((path, value) for path, value in said if parts_below(path, tree.path) is not None)
            return [folder_statement(tree.path_at(folder, path), value) for path, value in inside]

        said = self._catalog.statements.every(fields.FOLDER)
        old = [s for s in said if parts_below(path_of(s.key), tree.path) is not None]
        taken_back = [] if keep_old else [statement._replace(value=None) for statement in old]
        self._catalog.statements.put([*taken_back, *at_new_path(old)])
        self._catalog.history.extend_steps(fields.FOLDER, at_new_path)

    def _is_drive_here(self, tree: _Tree) -> bool:
        if tree.top.drive:
            return bool(self._drives.mount_points(tree.top.drive))
        with suppress(OSError):  # format 1 knew only a device's number, which the next drive to be plugged in may get
            return str(os.stat(os.path.dirname(tree.path)).st_dev) == tree.top.device
        return False

    def _move(self, tree: _Tree, folder: str) -> None:
        # Where the old drive is only away, the folder may be a backup that lacks some of its files.
        may_return = folder != self._beside_home(tree) and not self._is_drive_here(tree)
        lacking = [f for path, f in tree.files_at(folder).items() if not os.path.lexists(path)] if may_return else []
        with self._catalog.db.writing(durable=True):
            self._leave_behind(lacking, self._move_rows(tree, folder), tree.path)
            is_in_use = bool(self._catalog.directories.under(tree.path))
            self._move_statements(tree, folder, keep_old=may_return or is_in_use)
            self._catalog.history.follow_move(
                lambda path: path if parts_below(path, tree.path) is None else tree.path_at(folder, path)
            )

    def follow(self, scanned: Sequence[str]) -> list[str]:
        roots = folders(self._catalog).roots
        for root in set(roots) & set(scanned):
            self.notice_replacement(root)
        new_folders = [folder for folder in scanned if self._is_new(folder)]
        found = []
        for root in roots:
            if root not in scanned and not new_folders:
                continue
            for top in self._catalog.directories.having(path=os.fsencode(root)):
                tree = _Tree(self._catalog, top)
                if folder := next((c for c in self._candidates(tree, new_folders) if self._is_at(tree, c)), None):
                    self._move(tree, folder)
                    found.append(folder)
        return found

    def remember_home(self) -> None:
        """Once the folders have been found from here. Until then they may yet be copied beside it."""
        if self._catalog.recall("home") != os.fsencode(self._home):
            roots = folders(self._catalog).roots
            if self._former_home == self._home or all(map(os.path.isdir, roots)):
                with self._catalog.db.writing():
                    self._catalog.remember("home", os.fsencode(self._home))


def follow_moved_folders(catalog: Catalog, home: Home, scanned: Sequence[str], drives: Drives) -> list[str]:
    """Before a scan of these folders, move the rows of any that are elsewhere now. Returns all that is to scan."""
    relocation = _Relocation(catalog, home, drives)
    found = relocation.follow(scanned)
    relocation.remember_home()
    unreached = [folder for folder in found if all(parts_below(folder, other) is None for other in scanned)]
    return [*scanned, *unreached]
