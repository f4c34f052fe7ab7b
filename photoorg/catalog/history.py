"""The journal's rows: the corrections that can be undone and redone.

A row always holds the statements that would reverse the present state, so undo and redo are one act.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.database import Database
from photoorg.catalog.fields import Field, Statement, Statements, Subject, Topic, parse_statement
from photoorg.catalog.statements import StatementTable
from photoorg.text import joined

LENGTH = 1000


class TrashedFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    file: int  # its row's id; 0 for a sidecar
    owners: Sequence[str]  # for a sidecar, the paths of the files that it belongs to
    location: str = ""  # in the trash, if the system said
    trashed_from: str = ""  # its path then, if its folder has been moved since
    has_failed: bool = False  # undo could not put it back


class Step(NamedTuple):
    id: int
    name: str
    statements: Statements
    made: list[Any]  # the value that it gave each of their topics, as JSON; format 1 did not keep them
    trashed: list[TrashedFile]


def _to_json(statements: Statements) -> str:
    return json.dumps([statement.to_plain() for statement in statements])


def _from_json(text: str) -> Statements:
    return [parse_statement(plain) for plain in json.loads(text)]


def _trashed_from_json(text: str) -> list[TrashedFile]:
    return [TrashedFile(*plain) for plain in json.loads(text)]


class History:
    def __init__(self, db: Database, said: StatementTable) -> None:
        self._db = db
        self._said = said

    def _values(self, statements: Statements) -> defaultdict[Topic, Any]:
        """By topic, the values that stand now."""
        standing = self._said.dated(statement.topic for statement in statements)
        return defaultdict(lambda: None, {topic: dated.statement.value for topic, dated in standing.items()})

    def _made(self, inverse: Statements) -> str:
        values = self._values(inverse)
        return json.dumps([values[statement.topic] for statement in inverse])

    def add(self, name: str, inverse: Statements, trashed: Sequence[TrashedFile] = ()) -> int:
        """Add a step that was just made, and return its id. What was undone before it can no longer be redone."""
        self._db.rows("DELETE FROM corrections WHERE undone")
        last = int(self._db.value("SELECT ifnull(max(id), 0) FROM corrections"))
        self._db.rows("UPDATE heirs SET last_step = ?1 WHERE last_step > ?1", last)
        insert = "INSERT INTO corrections (id, name, changes, made, undone, trashed) VALUES (?, ?, ?, ?, 0, ?)"
        self._db.rows(insert, last + 1, name, _to_json(inverse), self._made(inverse), json.dumps(trashed))
        self._db.rows("DELETE FROM corrections WHERE id <= ?", last + 1 - LENGTH)
        self._db.rows("DELETE FROM heirs WHERE last_step < (SELECT min(id) FROM corrections)")
        return last + 1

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
        query = "SELECT id, name, changes, made, trashed FROM corrections WHERE id = ?"
        for id, name, changes, made, trashed in self._db.rows(query, self._next_id(redo)):
            return Step(id, name, _from_json(changes), json.loads(made), _trashed_from_json(trashed))
        return None

    def _not_overtaken(self, step: Step) -> Statements:
        """The step's statements, but for those on which another catalog or program has had a later word."""
        now = self._values(step.statements)
        overtaken = {
            statement.topic
            for statement, made in zip(step.statements, step.made, strict=False)
            if now[statement.topic] != (None if made is None else statement.field.parse(made))
        }
        is_regrouped = any(field is fields.PIN for field, _, _ in overtaken)  # which rests on all the step's pins
        spared = (fields.PIN, fields.PINNED) if is_regrouped else ()
        return [each for each in step.statements if each.topic not in overtaken and each.field not in spared]

    def _of_heirs(self, step: int, statements: Statements) -> Statements:
        """The same statements of the photos that have since taken over what was said of these, and still say it."""
        by_photo = defaultdict[int, list[Statement[Any]]](list)
        for statement in statements:
            if statement.field.subject == Subject.PHOTO:
                by_photo[statement.id].append(statement)
        sources: dict[Topic, Statement[Any]] = {}  # by an heir's topic
        for old, new in self._db.rows("SELECT old, new FROM heirs WHERE last_step >= ? ORDER BY rowid", step):
            for source in by_photo.get(old, ()):
                if (topic := source._replace(id=new).topic) not in sources:
                    sources[topic] = source
                    by_photo[new].append(source)
        heirs = [source._replace(id=id) for (_, id, _), source in sources.items()]
        now = self._values([*heirs, *sources.values()])
        return [heir for heir in heirs if now[heir.topic] == now[sources[heir.topic].topic]]

    def take(self, step: Step, *, redo: bool) -> Statements:
        """Undo or redo the step's statements, and return those that they replaced."""
        statements = self._not_overtaken(step)
        inverse = self._said.put([*self._of_heirs(step.id, statements), *statements])
        update = "UPDATE corrections SET undone = ?, changes = ?, made = ? WHERE id = ?"
        self._db.rows(update, not redo, _to_json(inverse), self._made(inverse), step.id)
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
        self._db.rows("INSERT INTO heirs SELECT ?, ?, id FROM corrections ORDER BY id DESC LIMIT 1", old, new)

    def extend_steps(self, field: Field[Any], more: Callable[[Statements], Statements]) -> None:
        """Add to each step that bears on this field the statements that `more` makes of its own."""
        query = "SELECT id, changes FROM corrections WHERE instr(changes, ?)"
        for id, text in self._db.rows(query, f', "{field.name}", '):
            changes = _from_json(text)
            self._db.rows("UPDATE corrections SET changes = ? WHERE id = ?", _to_json(changes + more(changes)), id)

    def follow_move(self, path_now: Callable[[str], str]) -> None:
        """Have undo put trashed files back where their folders are now."""
        for id, text in self._db.rows("SELECT id, trashed FROM corrections WHERE trashed != '[]'"):
            moved = [
                file._replace(
                    path=path_now(file.path),
                    owners=[path_now(owner) for owner in file.owners],
                    trashed_from=file.trashed_from or file.path,
                )
                for file in _trashed_from_json(text)
            ]
            self.set_trashed(id, moved)
