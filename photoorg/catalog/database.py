"""The catalog's file: a connection for each thread, transactions, migrations, and errors in the user's terms."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from photoorg.catalog import backups, definitions, log, migrations
from photoorg.errors import PhotoorgError

_BUSY_TIMEOUT_SECONDS = 120  # how long a query waits for a locked catalog before it fails
_TURNSTILE_POLL_SECONDS = 0.002
_OLDEST_SQLITE = (3, 32)
_SETTINGS = """
    PRAGMA cache_size = -16000;  -- a negative size is in KiB
    PRAGMA journal_size_limit = 50000000;  -- bytes, to which the write-ahead log is cut back
    PRAGMA fullfsync = ON;  -- on macOS, a plain fsync leaves the data in the drive's cache
"""
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_ADVICE = {
    sqlite3.SQLITE_FULL: "The disk is full. Free some space and try again; nothing was lost.",
    sqlite3.SQLITE_IOERR: "The disk did not answer, or is full. Check it and try again; nothing was lost.",
    sqlite3.SQLITE_BUSY: "Another program has kept it locked. Close that and try again.",
    sqlite3.SQLITE_READONLY: "Its folder is read-only. Make it writable, or set PHOTOORG_HOME to one that is.",
    sqlite3.SQLITE_CANTOPEN: "Its folder is read-only or gone. Check it, or set PHOTOORG_HOME to another.",
    **dict.fromkeys(_DAMAGE_CODES, "It is damaged. Start photoorg again, and it will be restored from its backup."),
}

LOG_SERIAL_KEY = "log serial"  # in the table `meta`: the serial number of the last logged transaction that we have

# Two idioms recur in the catalog's SQL:
# - `+column` keeps SQLite from choosing that column's index over a better one.
# - `f"id {IN_LIST}"`, with the one parameter `as_list(ids)`, tests against a list of any length.
IN_LIST = "IN (SELECT value FROM json_each(?))"


def as_list(values: Iterable[Any]) -> str:
    """The values as the one parameter that `IN_LIST` takes."""
    return json.dumps(list(values))


def placeholders(count: int) -> str:
    """The SQL for `count` parameters, such as "?, ?, ?"."""
    return ", ".join(["?"] * count)


def _primary_code(error: sqlite3.Error) -> int:
    """SQLite's result code, without the details that an extended code has in its higher bytes."""
    extended_code: int = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_OK)
    return extended_code & 0xFF


class _ThreadState(threading.local):
    """One thread's connection, and the state of its write transaction."""

    def __init__(self) -> None:
        self.connection: sqlite3.Connection | None = None
        self.rev: int | None = None  # the revision that the open write transaction makes; None outside one
        self.to_log: list[log.Entry] = []  # written to the log when the transaction commits


class Database:
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise PhotoorgError(f"photoorg needs a Python with SQLite 3.32 or later, not {sqlite3.sqlite_version}.")
        self.path = path
        self._local = _ThreadState()
        self._connections: list[sqlite3.Connection] = []
        # SQLite does not queue its writers, so the indexer's batches could keep an edit waiting. A writer holds this
        # lock while it waits for SQLite's, so the next batch cannot start ahead of an edit that is already waiting.
        self._turnstile = FileLock(path.with_suffix(".lock"), mode=0o600)
        try:
            self._open()
        except PhotoorgError:
            self.close()
            if not backups.is_damaged(path):
                raise
            self._open()  # the first try found the damage, and this one restores the catalog

    def _open(self) -> None:
        with self._turnstile:
            self._restore_if_damaged_and_lock()
            if not self.path.exists():
                self.path.touch(0o600)
            version = self.value("PRAGMA user_version")  # how many migrations it has had; 0 if it is new
            latest_version = len(migrations.MIGRATIONS)
            if version > latest_version:
                advice = "Update this one to open it."
                raise PhotoorgError(f"The catalog {self.path} was made by a newer photoorg. {advice}")
            with self._translating_errors():
                if version != 0 and not definitions.are_intact(self._connection):
                    raise backups.damage_error()
            if version < latest_version:
                self._migrate(version)

    def _migrate(self, version: int) -> None:
        """Bring the catalog from this version to the latest, in one transaction."""
        if version != 0:
            self.back_up(f"format-{version}")
        self.rows("PRAGMA journal_mode = WAL")
        steps = [sql for _, sql in migrations.MIGRATIONS[version:]]
        set_version = f"PRAGMA user_version = {len(migrations.MIGRATIONS)}"
        script = ";".join(["BEGIN IMMEDIATE", *steps, definitions.SAVE_COPY, set_version, "COMMIT"])
        with self._translating_errors():
            self._connection.executescript(script)

    def _restore_if_damaged_and_lock(self) -> None:
        """Restore the catalog if it is damaged, then take the shared lock that each program holds while it is open.

        A restore needs the exclusive lock, so it cannot replace the file under another program. Both locks are
        SQLite's, on an empty database that has no other purpose.
        """
        lock_file = self.path.with_suffix(".users")
        lock_file.touch(0o600)
        if lock_file.stat().st_size:  # SQLite would take any content for damage
            os.truncate(lock_file, 0)
        with self._translating_errors():
            lock = sqlite3.connect(lock_file, timeout=0, isolation_level=None, check_same_thread=False)
            self._connections.append(lock)
            if backups.is_damaged(self.path):
                try:
                    lock.executescript("BEGIN EXCLUSIVE; ROLLBACK")  # fails if another program has the catalog open
                except sqlite3.OperationalError as error:
                    advice = "Close every photoorg and start it again, and it will be restored from its backup."
                    raise PhotoorgError(f"The catalog {self.path} is damaged. {advice}") from error
                backups.restore(self.path)
            lock.executescript("BEGIN; SELECT count(*) FROM sqlite_master")  # an unfinished read holds the shared lock

    @property
    def _connection(self) -> sqlite3.Connection:
        """This thread's connection, opened on first use."""
        connection = self._local.connection
        if connection is None:
            connection = sqlite3.connect(
                self.path, _BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connections.append(connection)
            self._local.connection = connection
            try:
                connection.executescript(_SETTINGS)
            except UnicodeDecodeError:  # SQLite's error message quotes a damaged table definition, which is not UTF-8
                raise backups.damage_error() from None
        return connection

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = _ThreadState()

    def _translate_error(self, error: sqlite3.Error) -> Exception:
        """The error to raise in place of SQLite's: one with advice, if the user can do something about it.

        If the error shows damage, this also marks the catalog to be restored at the next start.
        """
        code = _primary_code(error)
        if code in _DAMAGE_CODES:
            backups.mark_damaged(self.path)
        if code in _ADVICE:
            return PhotoorgError(f"The catalog {self.path} cannot be used. {_ADVICE[code]}")
        return error

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._translate_error(error) from None

    def rows(self, sql: str, *values: Any) -> list[Any]:
        """Run one SQL statement, and return its rows."""
        try:  # not through _translating_errors, which would double the cost of a small query
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._translate_error(error) from None

    def column(self, sql: str, *values: Any) -> list[Any]:
        """The first column of the query's rows."""
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """The first value of the query's first row, or None if it has no rows."""
        column = self.column(sql, *values)
        return column[0] if column else None

    def many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run one SQL statement for each row of values."""
        with self._translating_errors():
            self._connection.executemany(sql, rows)

    @property
    def rev(self) -> int:
        """The revision, which counts write transactions.

        Every row carries the revision of its last change, so that readers can fetch only what is new to them.
        """
        return int(self._local.rev or self.value("SELECT value FROM meta WHERE key = 'rev'"))

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside a write transaction."""
        return self._local.rev is not None

    @contextmanager
    def writing(self, *, durable: bool = False) -> Iterator[None]:
        """A write transaction. A `durable` one survives a power cut; work that can be redone does not need that.

        It makes a new revision and, after committing, adds its statements to the log. It cannot be nested.
        """
        synchronous = "FULL" if durable else "NORMAL"
        self.rows(f"PRAGMA synchronous = {synchronous}")
        with self._turnstile.acquire(poll_interval=_TURNSTILE_POLL_SECONDS):
            self.rows("BEGIN IMMEDIATE")
        try:
            self.rows("UPDATE meta SET value = value + 1 WHERE key = 'rev'")
            self._local.rev = self.rev  # reads the value that was just stored
            self._local.to_log = []
            yield
            serial = self._next_log_serial() if self._local.to_log else None
            self.rows("COMMIT")
            if serial:
                with suppress(OSError):  # the change is safe in the catalog, and will be in the next backup
                    log.append(self.path, self._local.to_log, serial)
        finally:
            self._local.rev = None
            with suppress(sqlite3.Error):
                self._connection.rollback()  # does nothing after a commit

    def _next_log_serial(self) -> int:
        """Store and return a new serial number, for the open transaction's line in the log.

        If the log is ever found to end in a higher number than the catalog has, the catalog has lost transactions.
        """
        last = self.value("SELECT value FROM meta WHERE key = ?", LOG_SERIAL_KEY) or 0
        microseconds = time.time_ns() // 1000
        serial = max(microseconds, int(last) + 1)
        self.rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", LOG_SERIAL_KEY, serial)
        return serial

    def add_to_log(self, entry: log.Entry) -> None:
        """Have this written to the log, for recovery to replay, if the open transaction commits."""
        self._local.to_log.append(entry)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A read transaction. Every query inside sees the same state, whatever is written meanwhile."""
        self.rows("SAVEPOINT reading")
        try:
            yield
        finally:
            self.rows("RELEASE reading")

    def back_up(self, name: str | None = None) -> None:
        """Make a backup with this name. Without a name, make the daily one if it is due."""
        with self._translating_errors():
            backups.back_up(self._connection, self.path, name)
