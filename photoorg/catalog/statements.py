"""What the user said: statements, each stored with the work that it makes stale."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.fields import (
    COVER,
    LIBRARY_ID,
    Circle,
    Dated,
    Field,
    Statement,
    Statements,
    Subject,
    Topic,
    Value,
    field_named,
)
from photoorg.catalog.log import Entry, KnownFile
from photoorg.catalog.stale import LIBRARY_WIDE, Stale
from photoorg.catalog.tables.files import Files
from photoorg.catalog.tables.photos import Photos
from photoorg.catalog.tables.todo import Todo
from photoorg.clock import day_of
from photoorg.errors import MALFORMED
from photoorg.geo import KM_PER_DEGREE


def now_in_milliseconds() -> int:
    """The time for a statement that is made now."""
    return time.time_ns() // 1_000_000


class StatementsAbout:
    """What the user said of one photo, of one event, or of the library. It is false if that is nothing."""

    def __init__(self) -> None:
        self._values: dict[Field[Any], dict[str, Any]] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, statement: Statement[Any]) -> None:
        self._values.setdefault(statement.field, {})[statement.key] = statement.value

    def get(self, field: Field[Value], key: str = "") -> Value | None:
        return self.each(field).get(key)

    def get_or(self, field: Field[Value], default: Value) -> Value:
        """The value of a field that has no keys, or the default if the user gave it none."""
        return self.each(field).get("", default)

    def each(self, field: Field[Value]) -> dict[str, Value]:
        """The field's values, by key."""
        return self._values.get(field, {})

    def restated_of(self, id: int) -> Statements:
        """All of it, as statements about the subject with this id."""
        return [field.of(id, value, key) for field, values in self._values.items() for key, value in values.items()]


class StatementTable:
    def __init__(self, db: Database, files: Files, photos: Photos, todo: Todo) -> None:
        self._db = db
        self._files = files
        self._photos = photos
        self._todo = todo

    def _select_dated(self, where: str, *values: Any) -> Iterator[Dated]:
        """Yield the statements that meet an SQL condition, those that were taken back too.

        A row that is damaged is passed over, or nothing else could be read.
        """
        rows = self._db.rows(f"SELECT subject, id, field, key, value, at FROM said WHERE {where}", *values)
        for subject, id, name, key, text, at in rows:
            try:
                field = field_named(subject, name)
                value = field.parse_optional(json.loads(text))
                yield Dated(field.of(id, value, key), at)
            except MALFORMED:
                continue

    def _select(self, where: str, *values: Any) -> Iterator[Statement[Any]]:
        """Yield the statements that meet an SQL condition, and were not taken back."""
        return (dated.statement for dated in self._select_dated(f"{where} AND value != 'null'", *values))

    def about(self, subject: Subject, ids: Iterable[int]) -> defaultdict[int, StatementsAbout]:
        """By id, what the user said of each of these subjects."""
        found = defaultdict[int, StatementsAbout](StatementsAbout)
        for statement in self._select(f"subject = ? AND id {IN_LIST}", subject, as_list(ids)):
            found[statement.id].add(statement)
        return found

    def dated_about(self, subject: Subject, ids: Iterable[int]) -> defaultdict[int, list[Dated]]:
        """By id, the last word on every topic, though it took one back."""
        found = defaultdict[int, list[Dated]](list)
        for dated in self._select_dated(f"subject = ? AND id {IN_LIST}", subject, as_list(ids)):
            found[dated.statement.id].append(dated)
        return found

    def value(self, field: Field[Value], id: int, key: str = "") -> Value | None:
        """The value that the user gave on one topic, or None."""
        where = "subject = ? AND id = ? AND field = ? AND key = ?"
        statement = next(self._select(where, field.subject, id, field.name, key), None)
        return statement.value if statement else None

    def of_library(self, field: Field[Value]) -> dict[str, Value]:
        """The values of one of the library's own fields, by key."""
        statements = self._select("subject = ? AND id = ? AND field = ?", Subject.LIBRARY, LIBRARY_ID, field.name)
        return {statement.key: field.parse(statement.value) for statement in statements}

    def every(self, field: Field[Value]) -> list[Statement[Value]]:
        """Every statement of this field that was not taken back."""
        return list(self._select("field = ? AND +subject = ?", field.name, field.subject))

    def events_with_cover(self, photo: int) -> list[int]:
        """Ids of the events for which the user chose this photo as the cover."""
        return [statement.id for statement in self.every(COVER) if statement.value == photo]

    def last_words(self, topics: Iterable[Topic]) -> dict[Topic, Dated]:
        """The last word on each of these topics that has one, and on those that differ from one only in their key."""
        ids_by_field = defaultdict[Field[Any], set[int]](set)
        for field, id, _ in topics:
            ids_by_field[field].add(id)
        where = f"subject = ? AND id {IN_LIST} AND +field = ?"
        found = {}
        for field, ids in ids_by_field.items():
            for dated in self._select_dated(where, field.subject, as_list(ids), field.name):
                found[dated.statement.topic] = dated
        return found

    def dated_each(self, field: Field[Any], id: int) -> list[Dated]:
        """The last word under each of the field's keys."""
        return list(self._select_dated("subject = ? AND id = ? AND field = ?", field.subject, id, field.name))

    def put(self, statements: Iterable[Statement[Any]]) -> Statements:
        """Store these statements as made now. Returns those that would reverse what they changed."""
        latest = {statement.topic: statement for statement in statements}
        standing = self.last_words(latest)
        now = now_in_milliseconds()
        changes = []
        for topic, statement in latest.items():
            old = standing.get(topic) or Dated(statement._replace(value=None), at=0)
            if old.statement.value != statement.value:
                changes.append(Dated(statement, max(now, old.at + 1)))  # later, even if a clock was wrong
        return self._store(changes, standing)

    def adopt(self, statements: Iterable[Dated]) -> Statements:
        """Store the statements that are later than the last word on their topics. Returns the same as `put`."""
        latest = {dated.statement.topic: dated for dated in sorted(statements, key=lambda dated: dated.at)}
        standing = self.last_words(latest)
        later = [dated for topic, dated in latest.items() if topic not in standing or dated.at > standing[topic].at]
        return self._store(later, standing)

    def overwrite(self, statements: Iterable[Dated]) -> Statements:
        """Store these statements with their own times, whatever stands. Returns the same as `put`."""
        latest = {dated.statement.topic: dated for dated in statements}
        standing = self.last_words(latest)
        differing = [dated for topic, dated in latest.items() if dated != standing.get(topic)]
        return self._store(differing, standing)

    def _store(self, statements: list[Dated], standing: dict[Topic, Dated]) -> Statements:
        """Write and log them in the place of what was `standing`. Returns the statements that would reverse that."""
        rows = []
        changes: Statements = []
        inverse: Statements = []
        for statement, at in statements:
            field, id, key, value = statement
            checked_value = field.parse_optional(value)
            rows.append((field.subject, id, field.name, key, json.dumps(checked_value), at))
            old = standing.get(statement.topic)
            old_value = old.statement.value if old else None
            if old_value != value:
                changes.append(statement)
                inverse.append(statement._replace(value=old_value))
        self._db.many("INSERT OR REPLACE INTO said VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._mark_stale([*changes, *inverse])  # a place that moves bears on where it was, too
        if statements:
            photos = {change.id for change in changes if change.field.subject == Subject.PHOTO}
            self._log(statements, photos)
        return inverse

    def _log(self, statements: list[Dated], photos: Iterable[int]) -> None:
        files = self._files.among("photo", photos)
        self._db.add_to_log(Entry(statements, [KnownFile.of(file) for file in files]))

    def log_files_of(self, photo: int) -> None:
        """Log a photo's files after it has gained new content, if the user spoke of it: recovery must know that too."""
        if self.about(Subject.PHOTO, [photo]):
            self._log([], [photo])

    def _mark_stale(self, statements: Statements) -> None:
        ids = defaultdict[Stale, set[int]](set)
        for statement in statements:
            for kind in statement.field.makes_stale:
                if kind == Stale.DAY:
                    ids[kind].update(self._days_around(statement.value))
                elif kind in LIBRARY_WIDE:
                    ids[kind].add(LIBRARY_ID)
                else:
                    ids[kind].add(statement.id)
        for kind, stale_ids in ids.items():
            self._todo.add(kind, stale_ids)

    def _days_around(self, circle: Circle | None) -> set[int]:
        """The days on which a photo may have been taken within the circle."""
        if circle is None:
            return set()
        reach = circle.radius_km / KM_PER_DEGREE
        clocks = self._photos.located_clocks(south=circle.lat - reach, north=circle.lat + reach)
        return {day_of(clock) for clock in clocks}
