"""What the user said: statements, each stored with the work that it makes stale."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from photoorg.catalog import stale
from photoorg.catalog.database import IN_LIST, Database, as_list
from photoorg.catalog.fields import Circle, Field, Statement, Statements, Subject, Topic, Value, field_named
from photoorg.catalog.tables import Photos, Todo
from photoorg.clock import day_of
from photoorg.geo import KM_PER_DEGREE

_TOPIC = "subject = ? AND id = ? AND field = ? AND key = ?"


class SaidOf:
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
        return self.each(field).get("", default)

    def each(self, field: Field[Value]) -> dict[str, Value]:
        """The field's values, by key."""
        return self._values.get(field, {})

    def restated_of(self, id: int) -> Statements:
        """All of it, as statements about the subject with this id."""
        return [field.of(id, value, key) for field, values in self._values.items() for key, value in values.items()]


def _columns(statement: Statement[Any]) -> tuple[str, int, str, str]:
    return statement.field.subject, statement.id, statement.field.name, statement.key


class Said:
    def __init__(self, db: Database, photos: Photos, todo: Todo) -> None:
        self._db = db
        self._photos = photos
        self._todo = todo

    def _select(self, where: str, *values: Any) -> Iterator[Statement[Any]]:
        rows = self._db.rows(f"SELECT subject, id, field, key, value FROM said WHERE {where}", *values)
        for subject, id, name, key, value in rows:
            field = field_named(subject, name)
            yield field.of(id, field.parse(json.loads(value)), key)

    def about(self, subject: Subject, ids: Iterable[int]) -> defaultdict[int, SaidOf]:
        found = defaultdict[int, SaidOf](SaidOf)
        for statement in self._select(f"subject = ? AND id {IN_LIST}", subject, as_list(ids)):
            found[statement.id].add(statement)
        return found

    def of_library(self, field: Field[Value]) -> dict[str, Value]:
        """The field's values, by key."""
        statements = self._select("subject = ? AND id = 0 AND field = ?", Subject.LIBRARY, field.name)
        return {statement.key: field.parse(statement.value) for statement in statements}

    def every(self, field: Field[Value]) -> list[Statement[Value]]:
        return list(self._select("field = ? AND +subject = ?", field.name, field.subject))

    def values(self, topics: Iterable[Topic]) -> dict[Topic, Any]:
        """What now stands on these topics. Those on which nothing does are left out."""
        ids = defaultdict[Field[Any], set[int]](set)
        for field, id, _ in topics:
            ids[field].add(id)
        where = f"subject = ? AND id {IN_LIST} AND +field = ?"
        return {
            statement.topic: statement.value
            for field, its_ids in ids.items()
            for statement in self._select(where, field.subject, as_list(its_ids), field.name)
        }

    def put(self, statements: Iterable[Statement[Any]], *, is_logged: bool = True) -> Statements:
        """Store them, and return what stood before in the place of each one that changed something."""
        latest = {statement.topic: statement for statement in statements}
        before = self.values(latest)
        changes = [statement for topic, statement in latest.items() if before.get(topic) != statement.value]
        inverse = [statement._replace(value=before.get(statement.topic)) for statement in changes]
        self._db.many(f"DELETE FROM said WHERE {_TOPIC}", (_columns(s) for s in changes if s.value is None))
        kept = ((*_columns(s), json.dumps(s.field.parse(s.value))) for s in changes if s.value is not None)
        self._db.many("INSERT OR REPLACE INTO said VALUES (?, ?, ?, ?, ?)", kept)
        self._mark_stale([*changes, *inverse])
        if changes and is_logged:
            photos = self._photos.by_id(s.id for s in changes if s.field.subject == Subject.PHOTO).values()
            self._db.log([[s.to_plain() for s in changes], [(photo.id, photo.fingerprint) for photo in photos]])
        return inverse

    def _mark_stale(self, statements: Statements) -> None:
        ids = defaultdict[str, set[int]](set)
        for statement in statements:
            for kind in statement.field.makes_stale:
                if kind == stale.DAY:
                    ids[kind].update(self._days_around(statement.value))
                elif kind in stale.LIBRARY_WIDE:
                    ids[kind].add(0)
                else:
                    ids[kind].add(statement.id)
        for kind, stale_ids in ids.items():
            self._todo.add(kind, stale_ids)

    def _days_around(self, circle: Circle | None) -> set[int]:
        """The days on which a photo may have been taken within it."""
        if circle is None:
            return set()
        reach = circle.radius_km / KM_PER_DEGREE
        return {day_of(clock) for clock in self._photos.located_clocks(circle.lat - reach, circle.lat + reach)}
