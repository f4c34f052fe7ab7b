"""The journal's rows: the corrections that can be undone and redone.

A row always holds the statements that would reverse the present state, so undo and redo are one act.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.database import Database
from photoorg.catalog.fields import Field, Statements, Subject, parse_statement
from photoorg.catalog.said import Said
from photoorg.text import joined

LENGTH = 1000


class TrashedFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    file: int  # its row's id; 0 for a sidecar
    owners: Sequence[str]  # for a sidecar, the paths of the files that it belongs to
    location: str = ""  # in the trash, if the system said


class Step(NamedTuple):
    id: int
    name: str
    statements: Statements
    trashed: list[TrashedFile]


def _to_json(statements: Statements) -> str:
    return json.dumps([statement.to_plain() for statement in statements])


def _from_json(text: str) -> Statements:
    return [parse_statement(plain) for plain in json.loads(text)]


class History:
    def __init__(self, db: Database, said: Said) -> None:
        self._db = db
        self._said = said

    def add(self, name: str, inverse: Statements, trashed: Sequence[TrashedFile] = ()) -> int:
        """Add a step that was just made, and return its id. What was undone before it can no longer be redone."""
        self._db.rows("DELETE FROM corrections WHERE undone")
        insert = "INSERT INTO corrections (name, changes, undone, trashed) VALUES (?, ?, 0, ?)"
        self._db.rows(insert, name, _to_json(inverse), json.dumps(trashed))
        id = int(self._db.value("SELECT last_insert_rowid()"))
        self._db.rows("DELETE FROM corrections WHERE id <= ?", id - LENGTH)
        return id

    def set_trashed(self, id: int, trashed: Sequence[TrashedFile]) -> None:
        self._db.rows("UPDATE corrections SET trashed = ? WHERE id = ?", json.dumps(trashed), id)

    def remove(self, id: int) -> None:
        self._db.rows("DELETE FROM corrections WHERE id = ?", id)

    def clear(self) -> None:
        self._db.rows("DELETE FROM corrections")

    def _next_id(self, redo: bool) -> int | None:
        query = f"SELECT {'min' if redo else 'max'}(id) FROM corrections WHERE undone = ?"
        id: int | None = self._db.value(query, redo)
        return id

    def next_name(self, *, redo: bool) -> str | None:
        name: str | None = self._db.value("SELECT name FROM corrections WHERE id = ?", self._next_id(redo))
        return name

    def next_step(self, *, redo: bool) -> Step | None:
        query = "SELECT id, name, changes, trashed FROM corrections WHERE id = ?"
        for id, name, changes, trashed in self._db.rows(query, self._next_id(redo)):
            return Step(id, name, _from_json(changes), [TrashedFile(*file) for file in json.loads(trashed)])
        return None

    def take(self, step: Step, *, redo: bool) -> Statements:
        """Undo or redo the step's statements, and return those that they replaced."""
        inverse = self._said.put(step.statements)
        update = "UPDATE corrections SET undone = ?, changes = ? WHERE id = ?"
        self._db.rows(update, not redo, _to_json(inverse), step.id)
        return inverse

    def hand_over(self, old: int, new: int) -> None:
        """One photo has become part of another. Where the user spoke of both, the other's word comes first."""
        said = self._said.about(Subject.PHOTO, [old, new])
        captions = [said[id].get_or(fields.CAPTION, "") for id in (new, old)]
        if all(captions):
            self._said.put([fields.CAPTION.of(new, joined(captions))])
        covered = [statement.id for statement in self._said.every(fields.COVER) if statement.value == old]
        self._said.put(fields.COVER.of_each(covered, new))
        self.share(old, new)

    def share(self, old: int, new: int) -> None:
        """What was said of one photo now holds of another too, where nothing was said of that; undo follows it."""
        said = self._said.about(Subject.PHOTO, [old, new])
        own = {statement.topic for statement in said[new].restated_of(new)}
        self._said.put(statement for statement in said[old].restated_of(new) if statement.topic not in own)

        def of_new(statements: Statements) -> Statements:
            moved = (s._replace(id=new) for s in statements if s.field.subject == Subject.PHOTO and s.id == old)
            return [statement for statement in moved if statement.topic not in own]

        self._extend_steps(f'["{Subject.PHOTO}", {old},', of_new)

    def extend_steps(self, field: Field[Any], more: Callable[[Statements], Statements]) -> None:
        """Add to each step that bears on this field the statements that `more` makes of its own."""
        self._extend_steps(f', "{field.name}", ', more)

    def _extend_steps(self, mention: str, more: Callable[[Statements], Statements]) -> None:
        for id, text in self._db.rows("SELECT id, changes FROM corrections WHERE instr(changes, ?)", mention):
            changes = _from_json(text)
            self._db.rows("UPDATE corrections SET changes = ? WHERE id = ?", _to_json(changes + more(changes)), id)
