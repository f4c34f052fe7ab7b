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

_WAIT_SECONDS = 120
_OLDEST_SQLITE = (3, 32)
_SETTINGS = "PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 50000000; PRAGMA fullfsync = ON"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_ADVICE = {
    sqlite3.SQLITE_FULL: "The disk is full. Free some space and try again; nothing was lost.",
    sqlite3.SQLITE_IOERR: "The disk did not answer, or is full. Check it and try again; nothing was lost.",
    sqlite3.SQLITE_BUSY: "Another program has kept it locked. Close that and try again.",
    sqlite3.SQLITE_READONLY: "Its folder is read-only. Make it writable, or set PHOTOORG_HOME to one that is.",
    sqlite3.SQLITE_CANTOPEN: "Its folder is read-only or gone. Check it, or set PHOTOORG_HOME to another.",
    **dict.fromkeys(_DAMAGED, "It is damaged. Start photoorg again, and it will be restored from its backup."),
}

# In the catalog's SQL, a + before a column keeps SQLite from choosing that column's index over a better one.
IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes as_list(values), of any length


def as_list(values: Iterable[Any]) -> str:
    """The values as the one parameter that `IN_LIST` takes."""
    return json.dumps(list(values))


def placeholders(count: int) -> str:
    """The SQL for so many parameters: "?, ?, ?"."""
    return ", ".join(["?"] * count)


class Database:
    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise PhotoorgError(f"photoorg needs a Python with SQLite 3.32 or later, not {sqlite3.sqlite_version}.")
        self.path = path
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        # SQLite does not queue its writers. Passing through this first lets an edit in between two batches.
        self._turnstile = FileLock(path.with_suffix(".lock"), mode=0o600)
        try:
            self._open()
        except PhotoorgError:
            self.close()
            if not backups.is_damaged(path):
                raise
            self._open()

    def _open(self) -> None:
        with self._turnstile:
            self._join_other_users()
            if not self.path.exists():
                self.path.touch(0o600)
            version, steps = self.value("PRAGMA user_version"), migrations.MIGRATIONS
            if version > len(steps):
                raise PhotoorgError(
                    f"The catalog {self.path} was made by a newer photoorg. Update this one to open it."
                )
            with self._explained():
                if version and not definitions.are_intact(self._connection):
                    raise backups.damage_error()
            if version == len(steps):
                return
            if version:
                self.back_up(f"format-{version}")
            self.rows("PRAGMA journal_mode = WAL")
            script = ";".join([*(sql for _, sql in steps[version:]), definitions.KEEP])
            with self._explained():
                self._connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {len(steps)}; COMMIT")

    def _join_other_users(self) -> None:
        """Each program holds a shared lock while the catalog is open, and only one that is alone may restore it."""
        users = self.path.with_suffix(".users")
        users.touch(0o600)
        if users.stat().st_size:  # only its locks matter, and SQLite would take anything in it for damage
            os.truncate(users, 0)
        with self._explained():
            self._connections.append(lock := sqlite3.connect(users, 0, isolation_level=None, check_same_thread=False))
            if backups.is_damaged(self.path):
                try:
                    lock.executescript("BEGIN EXCLUSIVE; ROLLBACK")
                except sqlite3.OperationalError as error:
                    advice = "Close every photoorg and start it again, and it will be restored from its backup."
                    raise PhotoorgError(f"The catalog {self.path} is damaged. {advice}") from error
                backups.restore(self.path)
            lock.executescript("BEGIN; SELECT count(*) FROM sqlite_master")

    @property
    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
            self._connections.append(connection)
            self._local.connection = connection
            try:
                connection.executescript(_SETTINGS)
            except UnicodeDecodeError:  # SQLite's message quotes a damaged definition
                raise backups.damage_error() from None
        return connection

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = threading.local()

    def _explain(self, error: sqlite3.Error) -> Exception:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGED:
            backups.mark_damaged(self.path)
        return PhotoorgError(f"The catalog {self.path} cannot be used. {_ADVICE[code]}") if code in _ADVICE else error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def rows(self, sql: str, *values: Any) -> list[Any]:
        try:  # not through _explained, which would double the cost of a small query
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._explained():
            self._connection.executemany(sql, rows)

    @property
    def rev(self) -> int:
        """Counts write transactions. Every row carries the count at its last change, so readers fetch only those."""
        return int(getattr(self._local, "rev", None) or self.value("SELECT value FROM meta WHERE key = 'rev'"))

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside a write transaction."""
        return getattr(self._local, "rev", None) is not None

    @contextmanager
    def writing(self, *, durable: bool = False) -> Iterator[None]:
        """All or nothing. `durable` survives a power cut too, which work that can be done again need not."""
        self.rows(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        with self._turnstile.acquire(poll_interval=0.002):
            self.rows("BEGIN IMMEDIATE")
        try:
            self.rows("UPDATE meta SET value = value + 1 WHERE key = 'rev'")
            self._local.rev, self._local.to_log = self.rev, []
            yield
            serial = self._next_log_serial() if self._local.to_log else None
            self.rows("COMMIT")
            if serial:
                with suppress(OSError):  # it is in the catalog, and will be in the next backup
                    log.append(self.path, self._local.to_log, serial)
        finally:
            self._local.rev = None
            with suppress(sqlite3.Error):
                self._connection.rollback()

    def _next_log_serial(self) -> int:
        """The catalog keeps the latest, so a log with a higher one shows that transactions were lost."""
        last = self.value("SELECT value FROM meta WHERE key = 'log serial'") or 0
        serial = max(time.time_ns() // 1000, int(last) + 1)
        self.rows("INSERT OR REPLACE INTO meta VALUES ('log serial', ?)", serial)
        return serial

    def add_to_log(self, entry: log.Entry) -> None:
        """For recovery to replay, if the open transaction commits."""
        self._local.to_log.append(entry)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query inside sees the same state, whatever is written meanwhile."""
        self.rows("SAVEPOINT reading")
        try:
            yield
        finally:
            self.rows("RELEASE reading")

    def back_up(self, name: str | None = None) -> None:
        """Under this name; or, without one, if the schedule says so."""
        with self._explained():
            backups.back_up(self._connection, self.path, name)
