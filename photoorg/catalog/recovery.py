"""Putting back what the user said, after a restore or after the catalog lost its latest transactions.

Every statement has its time, so the newest one on each topic wins, wherever it survived: in the catalog itself, the
log, or what can still be read of the damaged catalog and of damaged backups.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from photoorg.catalog import backups, log
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.database import LOG_SERIAL_KEY
from photoorg.catalog.fields import Dated, Statements, Subject, Topic, parse_statement
from photoorg.catalog.log import Entry, KnownFile
from photoorg.catalog.rows import NO_DIRECTORY, UNREAD, FileRow, State
from photoorg.catalog.stale import Stale
from photoorg.errors import MALFORMED
from photoorg.media.signature import Signature
from photoorg.media.words import NO_TIME

_UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
_LOST_CHANGES_MESSAGE = (
    "The catalog had lost its latest changes, perhaps in a crash. Your corrections have been put back."
)


def _salvage_statements(db: sqlite3.Connection) -> list[Dated]:
    """The statements of a damaged catalog, as far as they can be read."""
    statements = []
    with suppress(*_UNREADABLE):
        for subject, id, name, key, value, at in db.execute("SELECT subject, id, field, key, value, at FROM said"):
            with suppress(*MALFORMED):
                statement = parse_statement([subject, id, name, key, json.loads(value)])
                statements.append(Dated(statement, int(at)))
    return statements


def _salvage_files(db: sqlite3.Connection) -> list[KnownFile]:
    """The files of the photos that have statements, as far as they can be read."""
    query = f"""
        SELECT photo, fingerprint, name, {", ".join(Signature._fields)} FROM files
        WHERE photo IN (SELECT id FROM said WHERE subject = '{Subject.PHOTO}')
    """
    files = []
    with suppress(*_UNREADABLE):
        for photo, fingerprint, name, *signature in db.execute(query):
            files.append(KnownFile(photo, fingerprint, name, Signature(*signature)))
    return files


def _salvage(path: Path) -> Entry:
    """As much of a damaged catalog as can be read."""
    try:
        db = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
    except _UNREADABLE:
        return Entry([], [])
    with closing(db):
        return Entry(_salvage_statements(db), _salvage_files(db))


def _newer_without_times(catalog: Catalog, statements: Statements) -> Statements:
    """The last of these statements on each topic, unless the catalog has a later one.

    They come from the log of the catalog's first format, which kept their order but not their times. The catalog's
    statement counts as later if it has a time, or if it is not among these.
    """
    by_topic = defaultdict[Topic, Statements](list)
    for statement in statements:
        by_topic[statement.topic].append(statement)
    standing = catalog.statements.last_words(by_topic)
    newer = []
    for topic, on_topic in by_topic.items():
        known = standing.get(topic)
        if known is None or (known.at == NO_TIME and known.statement in on_topic):
            newer.append(on_topic[-1])
    return newer


def _gone_row(id: int, file: KnownFile) -> FileRow:
    return FileRow(
        id=id,
        directory=NO_DIRECTORY,
        name=file.name,
        family=b"",
        version=UNREAD,
        fingerprint=file.fingerprint,
        photo=file.photo,
        state=State.GONE,
        facts="{}",
        **file.signature._asdict(),
    )


def _add_missing_files(catalog: Catalog, files: Iterable[KnownFile]) -> None:
    """Add a row, marked as gone, for each file that the catalog lacks.

    When indexing finds the file, it takes it for one that has come back, and gives it its old photo and statements.
    """
    wanted = {(file.photo, file.fingerprint): file for file in files}
    known = {(row.photo, row.fingerprint) for row in catalog.files.among("photo", {photo for photo, _ in wanted})}
    lacking = [file for key, file in wanted.items() if key not in known]
    first_id = catalog.files.next_id()
    catalog.files.save(_gone_row(id, file) for id, file in enumerate(lacking, first_id))


def _replay(catalog: Catalog, salvaged: list[Entry]) -> bool:
    """Store the logged and salvaged statements that are newer than the catalog's. Returns whether a value changed."""
    logged = list(log.read(catalog.db.path))
    untimed = [statement for entry in logged for statement, at in entry.statements if at == NO_TIME]
    changed = catalog.statements.overwrite(Dated(each, NO_TIME) for each in _newer_without_times(catalog, untimed))
    changed += catalog.statements.adopt(dated for entry in [*logged, *salvaged] for dated in entry.statements)
    _add_missing_files(catalog, (file for entry in [*salvaged, *logged] for file in entry.files))
    return bool(changed)


def _known_serial(catalog: Catalog) -> int:
    """The serial number of the last line of the log that the catalog is up to date with."""
    return catalog.get_meta(LOG_SERIAL_KEY) or 0


def recover(catalog: Catalog) -> str:
    """Bring the catalog up to date with the log, if it is behind. Returns a message for the user, or ""."""
    path = catalog.db.path
    restored = backups.unfinished_restore(path)
    serial = log.last_serial(path)
    if restored is None and serial <= _known_serial(catalog):
        return ""
    salvaged = [_salvage(damaged) for damaged in restored.damaged] if restored else []
    with catalog.db.writing(durable=True):
        has_changed = _replay(catalog, salvaged)
        if has_changed:
            catalog.history.clear()  # it lacks the latest steps, so undo would take back the wrong one
            catalog.todo.add(Stale.LESSONS)
        catalog.set_meta(LOG_SERIAL_KEY, max(serial, _known_serial(catalog)))
    backups.finish_restore(path)
    if restored:
        return restored.message
    return _LOST_CHANGES_MESSAGE if has_changed else ""
