"""What the user said, as statements, and the journal that takes them back."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from photoorg.catalog.database import IN_LIST, Database, as_list

JOURNAL_LENGTH = 1000

Fields = dict[str, dict[str, Any]]  # field -> key -> value; a field with one value has the key ""


class Statement(NamedTuple):
    """Of a "photo", an "event" or the "library" (id 0). A value of None takes the statement away."""

    subject: str
    id: int
    field: str
    key: str
    value: Any


class Entry(NamedTuple):
    name: str
    statements: list[Statement]


class Said:
    def __init__(self, db: Database) -> None:
        self._db = db

    def about(self, subject: str, ids: Iterable[int]) -> defaultdict[int, Fields]:
        found = defaultdict[int, Fields](dict)
        query = f"SELECT id, field, key, value FROM said WHERE subject = ? AND id {IN_LIST}"
        for id, field, key, value in self._db.rows(query, subject, as_list(ids)):
            found[id].setdefault(field, {})[key] = json.loads(value)
        return found

    def of_library(self, field: str) -> dict[str, Any]:
        rows = self._db.rows("SELECT key, value FROM said WHERE subject = 'library' AND id = 0 AND field = ?", field)
        return {key: json.loads(value) for key, value in rows}

    def every(self, subject: str, field: str) -> list[Statement]:
        rows = self._db.rows("SELECT * FROM said WHERE field = ? AND +subject = ?", field, subject)
        return [Statement(*row[:4], json.loads(row[4])) for row in rows]  # type: ignore[call-arg]

    def put(self, statements: Iterable[Statement], *, is_logged: bool = True) -> list[Statement]:
        """Store them, and return what stood before in the place of each one that changed something."""
        latest = {statement[:4]: statement for statement in statements}
        before = {
            (subject, id, field, key): value
            for subject in {subject for subject, *_ in latest}
            for id, fields in self.about(subject, {s.id for s in latest.values() if s.subject == subject}).items()
            for field, values in fields.items()
            for key, value in values.items()
        }
        changes = [statement for place, statement in latest.items() if before.get(place) != statement.value]
        where = "subject = ? AND id = ? AND field = ? AND key = ?"
        self._db.many(f"DELETE FROM said WHERE {where}", (s[:4] for s in changes if s.value is None))
        kept = ((*s[:4], json.dumps(s.value)) for s in changes if s.value is not None)
        self._db.many("INSERT OR REPLACE INTO said VALUES (?, ?, ?, ?, ?)", kept)
        if changes and is_logged:
            photos = as_list({statement.id for statement in changes if statement.subject == "photo"})
            self._db.log([changes, self._db.rows(f"SELECT id, fingerprint FROM photos WHERE id {IN_LIST}", photos)])
        return [statement._replace(value=before.get(statement[:4])) for statement in changes]

    def correct(self, name: str, statements: Sequence[Statement]) -> list[Statement]:
        """Store them as one step of the journal."""
        if inverse := self.put(statements):
            self._db.rows("DELETE FROM corrections WHERE undone")
            self._db.rows("INSERT INTO corrections VALUES (NULL, ?, ?, 0)", name, json.dumps(inverse))
            self._db.rows("DELETE FROM corrections WHERE id <= last_insert_rowid() - ?", JOURNAL_LENGTH)
        return inverse

    def hand_over(self, old: int, new: int) -> None:
        """What was said of one photo now holds of another, where nothing was said of that; and undo follows it."""
        said = self.about("photo", [old, new])
        taken = [
            Statement("photo", new, field, key, value)
            for field, values in said[old].items()
            for key, value in values.items()
            if key not in said[new].get(field, {})
        ]
        self.put(taken)
        places = {("photo", old, statement.field, statement.key) for statement in taken}
        query = "SELECT id, changes FROM corrections WHERE instr(changes, ?)"
        for id, text in self._db.rows(query, json.dumps(["photo", old])[:-1] + ",") if taken else ():
            changes = [Statement(*change) for change in json.loads(text)]
            changes += [change._replace(id=new) for change in changes if change[:4] in places]
            self._db.rows("UPDATE corrections SET changes = ? WHERE id = ?", json.dumps(changes), id)

    def forget_journal(self) -> None:
        self._db.rows("DELETE FROM corrections")

    def _next(self, columns: str, undone: bool) -> list[Any]:
        order = "id" if undone else "id DESC"
        return self._db.rows(f"SELECT {columns} FROM corrections WHERE undone = ? ORDER BY {order} LIMIT 1", undone)

    def next_name(self, *, redo: bool) -> str | None:
        return next((name for (name,) in self._next("name", redo)), None)

    def step(self, *, redo: bool) -> Entry | None:
        """Undo or redo. A journal row always holds what would reverse the present state, so the two are one act."""
        for id, name, changes in self._next("id, name, changes", redo):
            inverse = self.put(map(Statement._make, json.loads(changes)))
            self._db.rows(
                "UPDATE corrections SET undone = ?, changes = ? WHERE id = ?", not redo, json.dumps(inverse), id
            )
            return Entry(name, inverse)
        return None
