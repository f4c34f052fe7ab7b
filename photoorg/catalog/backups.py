"""Backing the catalog up, and putting a backup in the place of a damaged one.

A backup is made daily. What the user has said since is in the log.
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

KEPT = 5


def _folder(catalog: Path) -> Path:
    return catalog.with_name("backups")


def _backups(catalog: Path, pattern: str = "*") -> list[Path]:
    """The newest last."""
    return sorted(
        filter(Path.is_file, _folder(catalog).glob(f"{pattern}.sqlite")), key=lambda path: path.stat().st_mtime
    )


def damage_error() -> sqlite3.Error:
    """For damage that SQLite has not reported itself."""
    error = sqlite3.DatabaseError()
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def _passes(connection: sqlite3.Connection, check: str) -> bool:
    return definitions.are_intact(connection) and connection.execute(f"PRAGMA {check}(1)").fetchone() == ("ok",)


def back_up(connection: sqlite3.Connection, catalog: Path, name: str | None) -> None:
    """Under this name; or, without one, if the last is a day old."""
    if name is None and any(time.time() - path.stat().st_mtime < DAY for path in _backups(catalog, "daily-*")):
        return
    _folder(catalog).mkdir(mode=0o700, exist_ok=True)
    with replacing(_folder(catalog) / f"{name or time.strftime('daily-%Y-%m-%d')}.sqlite") as draft:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as copy:
            connection.backup(copy)
            if not _passes(copy, "quick_check"):  # it must never push a good one out
                raise damage_error()
    for old in _backups(catalog, "daily-*")[:-KEPT]:
        old.unlink()


def mark_damaged(catalog: Path) -> None:
    with suppress(OSError):
        catalog.with_suffix(".damaged").touch()


def is_damaged(catalog: Path) -> bool:
    is_lost = not (catalog.exists() and catalog.stat().st_size) and any(_folder(catalog).glob("[!.]*"))
    return is_lost or catalog.with_suffix(".damaged").exists()


class Restore(NamedTuple):
    message: str  # for the user
    damaged: list[Path]  # the files that are newer than the backup that was used


def _marker(catalog: Path) -> Path:
    """There from the start of a restore until the log has been replayed."""
    return catalog.with_suffix(".restoring")


def unfinished_restore(catalog: Path) -> Restore | None:
    try:
        message, damaged = json.loads(_marker(catalog).read_bytes())
        return Restore(str(message), [catalog.parent / name for name in damaged])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError):
        return Restore("The catalog was restored from its backup, with your corrections.", [])


def finish_restore(catalog: Path) -> None:
    _marker(catalog).unlink(missing_ok=True)


def _is_sound(backup: Path) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as db:
        is_catalog = db.execute("PRAGMA user_version").fetchone() != (0,)
        return is_catalog and _passes(db, "integrity_check")
    return False


def restore(catalog: Path) -> None:
    """Set the catalog aside, and put the newest sound backup in its place. With none, the catalog starts anew."""
    aside = catalog.with_name(datetime.now().strftime("damaged-%Y-%m-%d-%H%M%S.%f.sqlite"))
    damaged = [aside]
    backup = None
    for candidate in reversed(_backups(catalog)):
        if _is_sound(candidate):
            backup = candidate
            break
        damaged.append(candidate)
    cause = f"was damaged, and has been set aside as {aside}" if catalog.exists() else "was missing"
    outcome = "started anew"
    if backup:
        outcome = f"restored from the backup of {datetime.fromtimestamp(backup.stat().st_mtime):%Y-%m-%d %H:%M}"
    message = f"The catalog {cause}. It was {outcome}, with your corrections. Indexing will bring it up to date."
    if earlier := unfinished_restore(catalog):
        damaged += earlier.damaged
    _marker(catalog).write_text(json.dumps([message, [str(path.relative_to(catalog.parent)) for path in damaged]]))
    for ending in ("-shm", "-wal", ""):
        with suppress(FileNotFoundError):
            Path(f"{catalog}{ending}").replace(f"{aside}{ending}")
    if backup:
        with replacing(catalog) as draft:
            draft.touch(0o600)
            shutil.copyfile(backup, draft)
    catalog.with_suffix(".damaged").unlink(missing_ok=True)
