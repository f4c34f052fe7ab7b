"""Backing the catalog up, and putting a backup in the place of a damaged one.

A backup is made daily. In between, whatever the user says is also appended to a log, so a restore loses none of it.
"""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from photoorg.atomic import replacing
from photoorg.clock import DAY

KEPT = 5


def _folder(catalog: Path) -> Path:
    return catalog.with_name("backups")


def _backups(catalog: Path, pattern: str = "*") -> list[Path]:
    """The newest last."""
    return sorted(_folder(catalog).glob(f"{pattern}.sqlite"), key=lambda path: path.stat().st_mtime)


def _log(catalog: Path) -> Path:
    return _folder(catalog) / "corrections.jsonl"


def append_to_log(catalog: Path, entry: Any) -> None:
    _folder(catalog).mkdir(mode=0o700, exist_ok=True)
    _log(catalog).touch(0o600)
    with _log(catalog).open("a", encoding="ascii") as file:
        file.write(f"\n{json.dumps(entry)}")  # on a line of its own even after one that was cut short
        file.flush()
        os.fsync(file.fileno())


def read_log(catalog: Path) -> Iterator[Any]:
    with suppress(FileNotFoundError), _log(catalog).open("rb") as file:
        for line in file:
            with suppress(ValueError):
                yield json.loads(line)


def back_up(connection: sqlite3.Connection, catalog: Path, name: str | None) -> None:
    """Under this name; or, without one, if the last is a day old."""
    if name is None and any(time.time() - path.stat().st_mtime < DAY for path in _backups(catalog, "daily-*")):
        return
    _folder(catalog).mkdir(mode=0o700, exist_ok=True)
    with replacing(_folder(catalog) / f"{name or time.strftime('daily-%Y-%m-%d')}.sqlite") as draft:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as copy:
            connection.backup(copy)
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):  # it must never push a good one out
                error = sqlite3.DatabaseError()
                error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
                raise error
    for old in _backups(catalog, "daily-*")[:-KEPT]:
        old.unlink()


def mark_damaged(catalog: Path) -> None:
    with suppress(OSError):
        catalog.with_suffix(".damaged").touch()


def is_damaged(catalog: Path) -> bool:
    is_lost = not (catalog.exists() and catalog.stat().st_size) and any(_folder(catalog).glob("[!.]*"))
    return is_lost or catalog.with_suffix(".damaged").exists()


def replay_marker(catalog: Path) -> Path:
    """There from the start of a restore until the log has been replayed. It holds the message for the user."""
    return catalog.with_suffix(".restoring")


def restore(catalog: Path) -> None:
    aside = catalog.with_name(time.strftime("damaged-%Y-%m-%d-%H%M%S.sqlite"))
    backups = _backups(catalog)
    cause = f"was damaged, and has been set aside as {aside}" if catalog.exists() else "was missing"
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(backups[-1].stat().st_mtime)) if backups else ""
    outcome = f"restored from the backup of {when}" if backups else "started anew"
    message = f"The catalog {cause}. It was {outcome}, with your corrections. Indexing will bring it up to date."
    replay_marker(catalog).write_text(message, "utf-8", "replace")
    for ending in ("-shm", "-wal", ""):
        with suppress(FileNotFoundError):
            Path(f"{catalog}{ending}").replace(f"{aside}{ending}")
    if backups:
        with replacing(catalog) as draft:
            shutil.copy(backups[-1], draft)
    catalog.with_suffix(".damaged").unlink(missing_ok=True)
