"""Putting back what the user said, after a restore or after the catalog lost its latest transactions.

Every statement has its time, so the newest word on each topic wins, from wherever it survived: the catalog itself, the
log, or what can still be read of the damaged catalog and of damaged backups.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from photoorg.catalog import backups, log
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Dated, Statement, Statements, Topic, parse_statement
from photoorg.catalog.log import Entry, KnownFile
from photoorg.catalog.rows import NO_DIRECTORY, UNREAD, FileRow, State
from photoorg.catalog.stale import Stale
from photoorg.errors import MALFORMED
from photoorg.media.signature import Signature
from photoorg.media.words import NO_TIME

_UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
_LOST_LATEST = "The catalog had lost its latest changes, perhaps in a crash. Your corrections have been put back."


def _salvage(path: Path) -> Entry:
    """As much of a damaged catalog as can be read."""
    entry = Entry([], [])
    spoken_of = "photo IN (SELECT id FROM said WHERE subject = 'photo')"
    with suppress(*_UNREADABLE), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        with suppress(*_UNREADABLE):
            for *topic, value, at in db.execute("SELECT subject, id, field, key, value, at FROM said"):
                with suppress(*MALFORMED):
                    entry.said.append(Dated(parse_statement([*topic, json.loads(value)]), int(at)))
        columns = ", ".join(("photo", "fingerprint", "name", *Signature._fields))
        for photo, fingerprint, name, *signature in db.execute(f"SELECT {columns} FROM files WHERE {spoken_of}"):
            entry.files.append(KnownFile(photo, fingerprint, name, Signature(*signature)))
    return entry


def _newer_without_times(catalog: Catalog, statements: Statements) -> Statements:
    """Of statements from format 1, in their order, the last on each topic, unless the catalog knows a later one.

    It does if it has a time for the topic, or a value that these never had.
    """
    history = defaultdict[Topic, list[Statement[Any]]](list)
    for statement in statements:
        history[statement.topic].append(statement)
    newer = []
    standing = catalog.statements.dated(history)
    for topic, said in history.items():
        known = standing.get(topic)
        if known is None or (known.at == NO_TIME and known.statement in said):
            newer.append(said[-1])
    return newer


def _await_files(catalog: Catalog, files: Iterable[KnownFile]) -> None:
    """Give each content that the catalog lacks a row, as a file that has gone, so that indexing knows it again."""
    wanted = {(file.photo, file.fingerprint): file for file in files}
    known = {(row.photo, row.fingerprint) for row in catalog.files.among("photo", {photo for photo, _ in wanted})}
    lacking = [file for key, file in wanted.items() if key not in known]
    catalog.files.save(
        FileRow(id, NO_DIRECTORY, file.name, b"", UNREAD, file.fingerprint, file.photo, State.GONE, "{}")._replace(
            **file.signature._asdict()
        )
        for id, file in enumerate(lacking, catalog.files.next_id())
    )


def _replay(catalog: Catalog, salvaged: list[Entry]) -> bool:
    """Returns whether that changed anything."""
    logged = list(log.read(catalog.db.path))
    untimed = [statement for entry in logged for statement, at in entry.said if at == NO_TIME]
    changed = catalog.statements.overwrite(Dated(each, NO_TIME) for each in _newer_without_times(catalog, untimed))
    changed += catalog.statements.adopt(dated for entry in [*logged, *salvaged] for dated in entry.said)
    _await_files(catalog, (file for entry in [*salvaged, *logged] for file in entry.files))
    return bool(changed)


def recover(catalog: Catalog) -> str:
    """Bring the catalog up to date with the log, if it is behind. Returns what the user should be told."""
    path = catalog.db.path
    restored = backups.unfinished_restore(path)
    serial = log.last_serial(path)
    if restored is None and serial <= (catalog.recall("log serial") or 0):
        return ""
    salvaged = [_salvage(damaged) for damaged in restored.damaged] if restored else []
    with catalog.db.writing(durable=True):
        has_changed = _replay(catalog, salvaged)
        if has_changed:
            catalog.history.clear()  # it lacks the latest steps, so undo would take back the wrong one
            catalog.todo.add(Stale.LESSONS)
        catalog.remember("log serial", max(serial, catalog.recall("log serial") or 0))
    backups.finish_restore(path)
    if restored:
        return restored.message
    return _LOST_LATEST if has_changed else ""
