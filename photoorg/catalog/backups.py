"""Backing the catalog up, and putting a backup in the place of a damaged one.

A backup is made daily. What the user has said since then is in the log of statements (`log.py`).
Throughout, `catalog` is the path of the catalog's file.
"""

import json
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from photoorg.atomic import replacing
from photoorg.catalog import definitions
from photoorg.clock import DAY

_DAILY_BACKUPS_KEPT = 5
# The text in photos can be read again, so it is kept out of backups. Then switching it off leaves none behind.
DELETING_TEXT = (
    "PRAGMA secure_delete = ON",
    "DELETE FROM results WHERE stage = 'text'",
    "DELETE FROM texts",
    "INSERT INTO texts (texts) VALUES ('rebuild')",  # deleting alone leaves the terms in the index's pages
)


def _folder(catalog: Path) -> Path:
    return catalog.with_name("backups")


def _backups(catalog: Path, pattern: str = "*") -> list[Path]:
    """The backups whose names match the pattern, the newest last."""
    files = [path for path in _folder(catalog).glob(f"{pattern}.sqlite") if path.is_file()]
    return sorted(files, key=lambda path: path.stat().st_mtime)


def damage_error() -> sqlite3.Error:
    """An error like the one that SQLite raises for a damaged file. We raise it for damage that SQLite has missed."""
    error = sqlite3.DatabaseError()
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def _passes(connection: sqlite3.Connection, check: str) -> bool:
    """Whether the tables' definitions are intact, and the PRAGMA `check`, such as "quick_check", finds no fault."""
    if not definitions.are_intact(connection):
        return False
    first_finding = connection.execute(f"PRAGMA {check}(1)").fetchone()  # the 1 stops it at the first fault
    return bool(first_finding == ("ok",))


def _is_backup_due(catalog: Path) -> bool:
    ages = (time.time() - path.stat().st_mtime for path in _backups(catalog, "daily-*"))
    return all(age >= DAY for age in ages)


def back_up(connection: sqlite3.Connection, catalog: Path, name: str | None) -> None:
    """Make a backup with this name. Without a name, make the daily one if it is due.

    Only the latest few daily ones are kept. Raises `damage_error()`, and makes none, if the catalog is damaged.
    """
    if name is None:
        if not _is_backup_due(catalog):
            return
        name = time.strftime("daily-%Y-%m-%d")
    _folder(catalog).mkdir(mode=0o700, exist_ok=True)
    with replacing(_folder(catalog) / f"{name}.sqlite") as draft:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as copy:
            connection.backup(copy)
            if not _passes(copy, "quick_check"):  # a damaged backup must never push out a good one
                raise damage_error()
            if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'texts'").fetchone():  # older formats have none
                copy.executescript(";".join(DELETING_TEXT))
    for old in _backups(catalog, "daily-*")[:-_DAILY_BACKUPS_KEPT]:
        old.unlink()


def _damage_marker(catalog: Path) -> Path:
    return catalog.with_suffix(".damaged")


def mark_damaged(catalog: Path) -> None:
    """Have the next start restore the catalog."""
    with suppress(OSError):
        _damage_marker(catalog).touch()


def is_damaged(catalog: Path) -> bool:
    """Whether the catalog was marked as damaged, or is missing or empty even though a backup or a log exists."""
    has_content = catalog.exists() and catalog.stat().st_size > 0
    if not has_content and any(_folder(catalog).glob("[!.]*")):  # any file that is not hidden
        return True
    return _damage_marker(catalog).exists()


class Restore(NamedTuple):
    """What `restore` leaves for `recovery.py`, which finishes the job by replaying the log."""

    message: str  # for the user
    damaged: list[Path]  # the old catalog and any damaged backups; they may hold statements that the backup lacks


def _restore_marker(catalog: Path) -> Path:
    """The file that holds a `Restore` as JSON. It exists from the start of a restore until the log is replayed."""
    return catalog.with_suffix(".restoring")


def unfinished_restore(catalog: Path) -> Restore | None:
    """The restore that is still waiting for the log to be replayed; None if there is none."""
    try:
        message, damaged = json.loads(_restore_marker(catalog).read_bytes())
        return Restore(str(message), [catalog.parent / name for name in damaged])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError):  # the marker is damaged, but it still shows that a restore began
        return Restore("The catalog was restored from its backup, with your corrections.", [])


def finish_restore(catalog: Path) -> None:
    _restore_marker(catalog).unlink(missing_ok=True)


def _is_sound(backup: Path) -> bool:
    """Whether the file is an undamaged catalog. One that SQLite cannot open is not."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as db:
        is_catalog = db.execute("PRAGMA user_version").fetchone() != (0,)  # an empty file has version 0
        return is_catalog and _passes(db, "integrity_check")
    return False


def _newest_sound_backup(catalog: Path) -> tuple[Path | None, list[Path]]:
    """The newest backup that is sound, if any is, and the damaged ones that are newer."""
    damaged: list[Path] = []
    for backup in reversed(_backups(catalog)):
        if _is_sound(backup):
            return backup, damaged
        damaged.append(backup)
    return None, damaged


def _restore_message(catalog: Path, aside: Path, backup: Path | None) -> str:
    cause = f"was damaged, and has been set aside as {aside}" if catalog.exists() else "was missing"
    if backup:
        made = datetime.fromtimestamp(backup.stat().st_mtime)
        outcome = f"restored from the backup of {made:%Y-%m-%d %H:%M}"
    else:
        outcome = "started anew"
    return f"The catalog {cause}. It was {outcome}, with your corrections. Indexing will bring it up to date."


def restore(catalog: Path) -> None:
    """Set the catalog aside, and put the newest sound backup in its place. Without one, the catalog starts empty."""
    aside = catalog.with_name(datetime.now().strftime("damaged-%Y-%m-%d-%H%M%S.%f.sqlite"))
    backup, damaged_backups = _newest_sound_backup(catalog)
    message = _restore_message(catalog, aside, backup)
    damaged = [aside, *damaged_backups]
    if earlier := unfinished_restore(catalog):
        damaged += earlier.damaged
    damaged_names = [str(path.relative_to(catalog.parent)) for path in damaged]
    _restore_marker(catalog).write_text(json.dumps([message, damaged_names]))
    for ending in ("-shm", "-wal", ""):  # SQLite's own files, and then the catalog
        with suppress(FileNotFoundError):
            Path(f"{catalog}{ending}").replace(f"{aside}{ending}")
    if backup:
        with replacing(catalog) as draft:
            draft.touch(0o600)
            shutil.copyfile(backup, draft)
    _damage_marker(catalog).unlink(missing_ok=True)
