"""Reading and writing the user's statements. Writing one also logs it, and lists the work that it makes stale.

The table `said` has the latest statement on each topic. One that was taken back has the value None.
"""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.fields import (
    COVER,
    LIBRARY_ID,
    TRIP,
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
from photoorg.catalog.rows import State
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
    """What the user said of one photo, of one event, or of the library. False if they said nothing."""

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
        """The same values, as statements about the subject with this id."""
        return [field.of(id, value, key) for field, values in self._values.items() for key, value in values.items()]


class StatementTable:
    def __init__(self, db: Database, files: Files, photos: Photos, todo: Todo) -> None:
        self._db = db
        self._files = files
        self._photos = photos
        self._todo = todo

    def _select_dated(self, where: str, *values: Any) -> Iterator[Dated]:
        """Yield the statements that meet an SQL condition, including those that were taken back.

        A damaged row, or one of an unknown field, is skipped, so that it cannot keep the others from being read.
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
        """By id, the statements about each of these subjects, with their times, including those taken back."""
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

    def trips_of_events(self) -> dict[int, str]:
        """By event id, the commonest value of `TRIP` among its photos, for the events in which any has one."""
        query = f"""
            SELECT event, json_extract(value, '$') FROM said CROSS JOIN photos USING (id)
            WHERE field = ? AND +subject = ? AND state != {State.GONE} AND value GLOB '"*"' AND json_valid(value)
            GROUP BY event, value ORDER BY count(*), value
        """
        return dict(self._db.rows(query, TRIP.name, TRIP.subject))  # an event's last row wins

    def last_words(self, topics: Iterable[Topic]) -> dict[Topic, Dated]:
        """By topic, the stored statement on each of these topics that has one, even if it was taken back.

        The query ignores keys, so the result may have more topics: ask for one keyword of a photo, and you get all.
        """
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
        """One subject's statement under each of the field's keys, with its time, including those taken back."""
        return list(self._select_dated("subject = ? AND id = ? AND field = ?", field.subject, id, field.name))

    def put(self, statements: Iterable[Statement[Any]]) -> Statements:
        """Store these statements as made now. Returns the statements that would reverse the changes."""
        latest = {statement.topic: statement for statement in statements}
        stored = self.last_words(latest)
        now = now_in_milliseconds()
        changes = []
        for topic, statement in latest.items():
            old = stored.get(topic) or Dated(statement._replace(value=None), at=0)
            if old.statement.value != statement.value:
                at = max(now, old.at + 1)  # it must be later than the old one, even if a computer's clock was wrong
                changes.append(Dated(statement, at))
        return self._store(changes, stored)

    def adopt(self, statements: Iterable[Dated]) -> Statements:
        """Store those statements that are later than the stored ones on their topics. Returns the same as `put`."""
        latest = {dated.statement.topic: dated for dated in sorted(statements, key=lambda dated: dated.at)}
        stored = self.last_words(latest)
        later = [dated for topic, dated in latest.items() if topic not in stored or dated.at > stored[topic].at]
        return self._store(later, stored)

    def overwrite(self, statements: Iterable[Dated]) -> Statements:
        """Store these statements with their own times, even over later ones. Returns the same as `put`."""
        latest = {dated.statement.topic: dated for dated in statements}
        stored = self.last_words(latest)
        differing = [dated for topic, dated in latest.items() if dated != stored.get(topic)]
        return self._store(differing, stored)

    def _store(self, statements: list[Dated], stored: dict[Topic, Dated]) -> Statements:
        """Write and log the statements. `stored` has those that they replace. Returns the same as `put`."""
        rows = []
        changes: Statements = []
        inverse: Statements = []
        for statement, at in statements:
            field, id, key, value = statement
            checked_value = field.parse_optional(value)
            rows.append((field.subject, id, field.name, key, json.dumps(checked_value), at))
            old = stored.get(statement.topic)
            old_value = old.statement.value if old else None
            if old_value != value:
                changes.append(statement)
                inverse.append(statement._replace(value=old_value))
        self._db.many("INSERT OR REPLACE INTO said VALUES (?, ?, ?, ?, ?, ?)", rows)
        # The old values count too: when the user moves a place of their own, the photos where it was need new names.
        self._mark_stale([*changes, *inverse])
        if statements:
            photos = {change.id for change in changes if change.field.subject == Subject.PHOTO}
            self._log(statements, photos)
        return inverse

    def _log(self, statements: list[Dated], photos: Iterable[int]) -> None:
        files = self._files.among("photo", photos)
        self._db.add_to_log(Entry(statements, [KnownFile.of(file) for file in files]))

    def log_files_of(self, photo: int) -> None:
        """Log a photo's files if it has statements. Call it when its content changes, so that recovery knows it."""
        if self.about(Subject.PHOTO, [photo]):
            self._log(statements=[], photos=[photo])

    def _mark_stale(self, statements: Statements) -> None:
        ids = defaultdict[Stale, set[int]](set)
        for statement in statements:
            for kind in statement.field.makes_stale:
                if kind == Stale.DAY:  # only OWN_PLACE makes days stale, and its value is a circle
                    ids[kind].update(self._days_around(statement.value))
                elif kind in LIBRARY_WIDE:
                    ids[kind].add(LIBRARY_ID)
                else:
                    ids[kind].add(statement.id)
        for kind, stale_ids in ids.items():
            self._todo.add(kind, stale_ids)

    def _days_around(self, circle: Circle | None) -> set[int]:
        """The days that may have a photo within the circle. Only latitude is compared, so there may be too many."""
        if circle is None:
            return set()
        reach = circle.radius_km / KM_PER_DEGREE
        clocks = self._photos.located_clocks(south=circle.lat - reach, north=circle.lat + reach)
        return {day_of(clock) for clock in clocks}
