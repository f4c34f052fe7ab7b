"""Backing the catalog up, and putting a backup in the place of a damaged one."""

import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from photoorg.atomic import replacing
from photoorg.clock import DAY

KEPT = 5
_AFTER_CORRECTIONS = 600  # seconds


def _backups(catalog: Path, pattern: str = "*") -> list[Path]:
    """The newest last."""
    return sorted(catalog.with_name("backups").glob(f"{pattern}.sqlite"), key=lambda path: path.stat().st_mtime)


def _marker(catalog: Path) -> Path:
    return catalog.with_suffix(".damaged")


def mark_damaged(catalog: Path) -> None:
    with suppress(OSError):
        _marker(catalog).touch()


def is_marked_damaged(catalog: Path) -> bool:
    return _marker(catalog).exists()


def _is_due(connection: sqlite3.Connection, catalog: Path) -> bool:
    """Daily; sooner if the user has said something since the last one."""
    saved = max((path.stat().st_mtime for path in _backups(catalog, "daily-*")), default=0)
    (corrected,) = connection.execute("SELECT ifnull(max(value), 0) FROM meta WHERE key = 'corrected'").fetchone()
    return time.time() - saved > (_AFTER_CORRECTIONS if corrected > saved else DAY)


def back_up(connection: sqlite3.Connection, catalog: Path, name: str | None) -> None:
    if name is None and not _is_due(connection, catalog):
        return
    target = catalog.with_name("backups") / f"{name or time.strftime('daily-%Y-%m-%d')}.sqlite"
    target.parent.mkdir(mode=0o700, exist_ok=True)
    with replacing(target) as draft:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as copy:
            connection.backup(copy)
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):  # never replace a good backup with it
                error = sqlite3.DatabaseError()
                error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
                raise error
    for old in _backups(catalog, "daily-*")[:-KEPT]:
        old.unlink()


def _salvage(damaged: Path, restored: Path) -> bool:
    """Carry over what the user said since the backup, if that much can still be read."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(restored)) as db:
        db.execute("ATTACH ? AS damaged", (str(damaged),))
        with db:
            is_newer = "subject = 'photo' AND id > (SELECT ifnull(max(id), 0) FROM main.photos)"
            (newer,) = db.execute(f"SELECT count(*) FROM damaged.said WHERE {is_newer}").fetchone()
            db.execute(
                "INSERT OR REPLACE INTO main.todo SELECT subject, id, 0 FROM main.said WHERE subject != 'library'"
            )
            db.execute("DELETE FROM main.said")
            db.execute("DELETE FROM main.corrections")
            db.execute(f"INSERT INTO main.said SELECT * FROM damaged.said WHERE NOT ({is_newer})")
            db.execute(
                "INSERT OR REPLACE INTO main.todo SELECT subject, id, 0 FROM main.said WHERE subject != 'library'"
            )
            db.execute("INSERT OR REPLACE INTO main.todo VALUES ('lessons', 0, 0)")
        return not newer
    return False


def restore_if_damaged(catalog: Path) -> str:
    """Says what was done, if anything was."""
    is_emptied = catalog.exists() and not catalog.stat().st_size and _backups(catalog)
    if not (is_marked_damaged(catalog) or is_emptied):
        return ""
    aside = catalog.with_name(time.strftime("damaged-%Y-%m-%d-%H%M%S.sqlite"))
    for ending in ("-shm", "-wal", ""):
        with suppress(FileNotFoundError):
            Path(f"{catalog}{ending}").replace(f"{aside}{ending}")
    outcome = "There was no backup, so a new one was started; add your folders again."
    if backups := _backups(catalog):
        with replacing(catalog) as draft:
            shutil.copy(backups[-1], draft)
            is_whole = _salvage(aside, draft)
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(backups[-1].stat().st_mtime))
        outcome = f"It was restored from the backup of {when}"
        outcome += ", with all your corrections." if is_whole else "; corrections made since then may be missing."
    _marker(catalog).unlink(missing_ok=True)
    return f"The catalog was damaged and was set aside as {aside}. {outcome}"
