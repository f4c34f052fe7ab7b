"""Following one of the library's folders to a new path: another drive letter, a new disk, another computer.

The rows move with it, so nothing is read again, and what was left out of the folder stays out.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from photoorg.arrays import even_sample
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statements
from photoorg.catalog.rows import UNREAD, DirectoryRow, FileRow, State, facts_of
from photoorg.catalog.stale import Stale
from photoorg.home import Home
from photoorg.indexing.reading.scan import save_directory
from photoorg.indexing.roots import folder_of_key, folder_statement, folders
from photoorg.media.drives import Drives
from photoorg.media.signature import signature_of
from photoorg.media.walk import status_of
from photoorg.paths import parts_below, parts_of

_PROBES = 24  # a folder is recognised by looking for this many of its files
_RECOGNISED_ABOVE = 0.5  # it is the same folder if more than this share of them are found


def _replaced_drive(drive: str, inode: object) -> str:
    """A made-up drive id for a folder that another at the same path has replaced.

    No such drive is ever mounted, so its files are offline. The inode identifies the folder if it turns up again.
    """
    return f"{drive}#{inode}"


def _has_file(path: str, file: FileRow) -> bool:
    """Whether the path has this file, by its sample. A cloud placeholder counts, as reading would download it."""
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
        """The rows of the tree's own folders, and of those on drives that were mounted within it."""
        # Other drives that have been mounted at the tree's own path have trees of their own.
        other_drives = {row.drive for row in self._catalog.directories.having(path=self.top.path)} - {self.top.drive}
        return [row for row in self._catalog.directories.under(self.path) if row.drive not in other_drives]

    def holds(self, path: str) -> bool:
        return parts_below(path, self.path) is not None

    def path_at(self, folder: str, path: str | bytes) -> str:
        """Where a path within the tree would be, if the tree were at this folder."""
        below = parts_below(os.fsdecode(path), self.path) or ()
        return os.path.join(folder, *below)

    def files_at(self, folder: str, most: int | None = None) -> dict[str, FileRow]:
        """The tree's files, by the paths that they would have at this folder. With `most`, only an even sample."""
        own = {row.id: row for row in self.directories() if row.drive == self.top.drive}
        ids = self._catalog.files.live_ids_in(own)
        files = self._catalog.files.by_id(even_sample(ids, most) if most else ids).values()
        return {
            os.path.join(self.path_at(folder, own[file.directory].path), os.fsdecode(file.name)): file for file in files
        }

    def share_at(self, folder: str) -> float | None:
        """About what share of the tree's files this folder has in the same places; None if there are none to go by."""
        probes = {path: file for path, file in self.files_at(folder, _PROBES).items() if not facts_of(file).stub}
        if not probes:
            return None
        found = [path for path, file in probes.items() if _has_file(path, file)]
        return len(found) / len(probes)


class _Relocation:
    def __init__(self, catalog: Catalog, home: Home, drives: Drives) -> None:
        self._catalog = catalog
        self._drives = drives
        self._home = str(home.data)
        self._former_home = os.fsdecode(self._catalog.get_meta("home") or self._home)  # see `remember_home`

    def _row_of(self, folder: str) -> DirectoryRow | None:
        """The row for this path on the drive that is there now, if any. Raises OSError if there is no such folder."""
        drive = self._drives.of(folder)
        rows = self._catalog.directories.having(path=os.fsencode(folder))
        return next((row for row in rows if row.drive in (drive, "")), None)

    def _is_new(self, folder: str) -> bool:
        """Whether a folder with something in it is at this path, and the catalog has no row for it."""
        with suppress(OSError):
            return bool(os.listdir(folder)) and self._row_of(folder) is None
        return False

    def _is_in_place(self, tree: _Tree) -> bool:
        """Whether the tree is still at its own path, on its own drive, and not empty."""
        with suppress(OSError):
            return self._row_of(tree.path) == tree.top and bool(os.listdir(tree.path))
        return False

    def _notice_replacement(self, root: str) -> None:
        """If the root is now another folder, with none of the known files, give the old rows a made-up drive."""
        with suppress(OSError):
            row = self._row_of(root)
            inode = str(os.stat(root).st_ino)
            if row is None:
                return
            is_same_folder = bool(row.drive) and row.inode == inode
            if is_same_folder or not os.listdir(root):
                return
            tree = _Tree(self._catalog, row)
            if tree.share_at(root) == 0:
                away = _replaced_drive(row.drive or self._drives.of(root), row.inode)
                with self._catalog.db.writing():
                    own = (each for each in tree.directories() if each.drive == row.drive)
                    # A path can have only one row for each drive.
                    free = [each for each in own if not self._catalog.directories.having(path=each.path, drive=away)]
                    self._catalog.directories.save(each._replace(drive=away) for each in free)

    def _beside_home(self, tree: _Tree) -> str | None:
        """Where the tree would be if it had been copied together with the catalog."""
        if self._former_home != self._home:
            with suppress(ValueError):  # it was on another drive, or another system
                return os.path.normpath(os.path.join(self._home, os.path.relpath(tree.path, self._former_home)))
        return None

    def _candidates(self, tree: _Tree, new_folders: Sequence[str]) -> Iterator[str]:
        """Yield the paths to which the tree may have moved."""
        if beside := self._beside_home(tree):
            yield beside
        if self._is_in_place(tree):
            return
        parts = parts_of(tree.path)
        for folder in new_folders:
            yield folder
            yield os.path.join(folder, *parts[-1:])  # the user may have added the folder above it
        # Its drive may be mounted elsewhere. We do not know how much of the old path was the mount point, so try each.
        for point in self._drives.mount_points(tree.top.drive):
            yield from (os.path.join(point, *parts[start:]) for start in range(1, len(parts) + 1))

    def _is_at(self, tree: _Tree, folder: str) -> bool:
        """Whether the tree has moved to this folder."""
        if not self._is_new(folder):
            return False
        if tree.top.drive == _replaced_drive(self._drives.of(folder), os.stat(folder).st_ino):
            return True  # it is the very folder that `_notice_replacement` found replaced
        return (tree.share_at(folder) or 0) > _RECOGNISED_ABOVE

    def _leave_behind(self, files: list[FileRow], moved: dict[int, DirectoryRow], root: str) -> None:
        """Keep these files offline in their former folders, since they may still be there.

        `moved` has the former rows of the folders that have moved, by id.
        """
        left_behind: dict[int, int] = {}  # by the id of a folder that has moved, that of a new row at its former path
        for file in self._catalog.files.by_id(file.id for file in files).values():
            if file.directory not in moved:
                continue
            if file.directory not in left_behind:
                left_behind[file.directory] = self._catalog.directories.next_id()
                row = moved[file.directory]._replace(id=left_behind[file.directory], version=UNREAD)
                save_directory(self._catalog, row, root)
            state = State.GONE if file.state == State.GONE else State.OFFLINE
            self._catalog.files.save([file._replace(directory=left_behind[file.directory], state=state)])
            self._catalog.todo.add(Stale.PHOTO, [file.photo])

    def _move_rows(self, tree: _Tree, folder: str) -> dict[int, DirectoryRow]:
        """Move the rows of the tree's folders to this path. Returns those that were moved, as they were, by id."""
        status = os.stat(folder)
        drive = self._drives.of(folder)
        moved = {}
        for old in tree.directories():
            # With UNREAD, the scan compares the folder's files with their rows. It reads only those that differ.
            new = old._replace(path=os.fsencode(tree.path_at(folder, old.path)), version=UNREAD, problem="")
            # Where neither has a drive id, the device's number decides.
            is_on_trees_drive = old.drive == tree.top.drive and (old.drive or old.device == tree.top.device)
            if is_on_trees_drive:
                new = new._replace(drive=drive, device=str(status.st_dev))
            if old == tree.top:
                new = new._replace(inode=str(status.st_ino))
            if not self._catalog.directories.having(path=new.path, drive=new.drive):
                save_directory(self._catalog, new, folder)
                moved[old.id] = old
        self._catalog.todo.add(Stale.TITLE, self._catalog.events.titles_depending_on([tree.top.id]))
        return moved

    def _move_statements(self, tree: _Tree, folder: str, *, keep_old: bool) -> None:
        """Include and exclude the same folders at the new path as in the tree, in the undo history too.

        Without `keep_old`, the statements about the old paths are taken back.
        """

        def about_tree(statements: Statements) -> Statements:
            return [each for each in statements if each.field is fields.FOLDER and tree.holds(folder_of_key(each.key))]

        def at_new_path(statements: Statements) -> Statements:
            return [
                folder_statement(tree.path_at(folder, folder_of_key(each.key)), each.value)
                for each in about_tree(statements)
            ]

        old = about_tree(self._catalog.statements.every(fields.FOLDER))
        taken_back = [] if keep_old else [statement._replace(value=None) for statement in old]
        self._catalog.statements.put([*taken_back, *at_new_path(old)])
        self._catalog.history.extend_steps(fields.FOLDER, at_new_path)

    def _is_drive_here(self, tree: _Tree) -> bool:
        if tree.top.drive:
            return bool(self._drives.mount_points(tree.top.drive))
        with suppress(OSError):  # format 1 stored no drive id, only a device number, which another drive may get
            return str(os.stat(os.path.dirname(tree.path)).st_dev) == tree.top.device
        return False

    def _move(self, tree: _Tree, folder: str) -> None:
        """Record that the tree is now at this folder."""
        # If the old drive is only away, the folder may be a backup that lacks some of the tree's files.
        may_return = folder != self._beside_home(tree) and not self._is_drive_here(tree)
        lacking = []
        if may_return:
            lacking = [file for path, file in tree.files_at(folder).items() if not os.path.lexists(path)]
        with self._catalog.db.writing(durable=True):
            moved = self._move_rows(tree, folder)
            self._leave_behind(lacking, moved, tree.path)
            is_old_path_in_use = bool(self._catalog.directories.under(tree.path))
            self._move_statements(tree, folder, keep_old=may_return or is_old_path_in_use)
            self._catalog.history.follow_move(lambda path: tree.path_at(folder, path) if tree.holds(path) else path)

    def follow(self, scanned: Sequence[str]) -> list[str]:
        """Move the rows of every root that is found at a new path, and return those paths."""
        roots = folders(self._catalog).roots
        for root in set(roots) & set(scanned):
            self._notice_replacement(root)
        new_folders = [folder for folder in scanned if self._is_new(folder)]
        found = []
        for root in roots:
            if root not in scanned and not new_folders:
                continue
            for top in self._catalog.directories.having(path=os.fsencode(root)):
                tree = _Tree(self._catalog, top)
                for folder in self._candidates(tree, new_folders):
                    if self._is_at(tree, folder):
                        self._move(tree, folder)
                        found.append(folder)
                        break
        return found

    def remember_home(self) -> None:
        """Store the catalog's path, so that a later scan can tell that it was copied elsewhere.

        After such a copy, the old path is kept until every root has been found: they may yet be copied beside it.
        """
        if self._catalog.get_meta("home") != os.fsencode(self._home):
            roots = folders(self._catalog).roots
            if self._former_home == self._home or all(map(os.path.isdir, roots)):
                with self._catalog.db.writing():
                    self._catalog.set_meta("home", os.fsencode(self._home))


def follow_moved_folders(catalog: Catalog, home: Home, scanned: Sequence[str], drives: Drives) -> list[str]:
    """Before a scan of these folders, move the rows of any that are elsewhere now. Returns the folders to scan."""
    relocation = _Relocation(catalog, home, drives)
    found = relocation.follow(scanned)
    relocation.remember_home()
    outside_scanned = [folder for folder in found if all(parts_below(folder, other) is None for other in scanned)]
    return [*scanned, *outside_scanned]
