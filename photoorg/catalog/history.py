"""The journal's rows: the corrections that can be undone and redone.

A row always holds the statements that would reverse the present state, so undo and redo are one act.

A photo is the "heir" of another once it has taken over what was said of that, as when two turn out to be one. Undoing
an earlier step about the other photo then changes the heir too.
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

_MOST_STEPS = 1000


class TrashedFile(NamedTuple):
    """A file that a step moved to the trash, with what undo needs to find it there."""

    path: str
    size: int
    mtime_ns: int
    file: int  # its row's id; 0 for a sidecar
    owners: Sequence[str]  # for a sidecar, the paths of the files that it belongs to
    location: str = ""  # in the trash, if the system said
    trashed_from: str = ""  # its path then, if its folder has been moved since
    has_failed: bool = False  # undo could not put it back


class Step(NamedTuple):
    """One correction, as undo or redo finds it."""

    id: int
    name: str
    statements: Statements  # those that reverse it
    made: list[Any]  # the value that it gave each of their topics, as JSON; format 1 did not keep them
    trashed: list[TrashedFile]


def _to_json(statements: Statements) -> str:
    return json.dumps([statement.to_plain() for statement in statements])


def _from_json(text: str) -> Statements:
    return [parse_statement(plain) for plain in json.loads(text)]


def _trashed_from_json(text: str) -> list[TrashedFile]:
    return [TrashedFile(*plain) for plain in json.loads(text)]


class History:
    def __init__(self, db: Database, statements: StatementTable) -> None:
        self._db = db
        self._table = statements

    def _values(self, statements: Statements) -> defaultdict[Topic, Any]:
        """By topic, the values that stand now on the topics of these statements; None where nothing does."""
        standing = self._table.last_words(statement.topic for statement in statements)
        return defaultdict(lambda: None, {topic: dated.statement.value for topic, dated in standing.items()})

    def _made(self, inverse: Statements) -> str:
        """The JSON for `Step.made`, just after the step that these statements reverse."""
        values = self._values(inverse)
        return json.dumps([values[statement.topic] for statement in inverse])

    def add(self, name: str, inverse: Statements, trashed: Sequence[TrashedFile] = ()) -> int:
        """Add a step that was just made, and return its id. What was undone before it can no longer be redone."""
        self._db.rows("DELETE FROM corrections WHERE undone")
        last_id = int(self._db.value("SELECT ifnull(max(id), 0) FROM corrections"))
        self._db.rows("UPDATE heirs SET last_step = ?1 WHERE last_step > ?1", last_id)  # higher ids will be used again
        id = last_id + 1
        insert = "INSERT INTO corrections (id, name, changes, made, undone, trashed) VALUES (?, ?, ?, ?, FALSE, ?)"
        self._db.rows(insert, id, name, _to_json(inverse), self._made(inverse), json.dumps(trashed))
        self._db.rows("DELETE FROM corrections WHERE id <= ?", id - _MOST_STEPS)
        self._db.rows("DELETE FROM heirs WHERE last_step < (SELECT min(id) FROM corrections)")
        return id

    def set_trashed(self, id: int, trashed: Sequence[TrashedFile]) -> None:
        self._db.rows("UPDATE corrections SET trashed = ? WHERE id = ?", json.dumps(trashed), id)

    def remove(self, id: int) -> None:
        self._db.rows("DELETE FROM corrections WHERE id = ?", id)

    def clear(self) -> None:
        self._db.rows("DELETE FROM corrections")

    def _next_id(self, redo: bool) -> int | None:
        if redo:
            query = "SELECT min(id) FROM corrections WHERE undone"
        else:
            query = "SELECT max(id) FROM corrections WHERE NOT undone"
        id: int | None = self._db.value(query)
        return id

    def next_name(self, *, redo: bool) -> str | None:
        """The name of the step that undo, or redo, would take; None if there is none."""
        name: str | None = self._db.value("SELECT name FROM corrections WHERE id = ?", self._next_id(redo))
        return name

    def next_step(self, *, redo: bool) -> Step | None:
        """The step that undo, or redo, would take; None if there is none."""
        query = "SELECT id, name, changes, made, trashed FROM corrections WHERE id = ?"
        rows = self._db.rows(query, self._next_id(redo))
        if not rows:
            return None
        [(id, name, changes, made, trashed)] = rows
        return Step(id, name, _from_json(changes), json.loads(made), _trashed_from_json(trashed))

    def _not_overtaken(self, step: Step) -> Statements:
        """The step's statements, but for those on which another catalog or program has had a later word."""
        now = self._values(step.statements)
        overtaken = set[Topic]()
        for statement, made in zip(step.statements, step.made, strict=False):
            if now[statement.topic] != statement.field.parse_optional(made):
                overtaken.add(statement.topic)
        statements = [statement for statement in step.statements if statement.topic not in overtaken]
        if any(field is fields.PIN for field, _, _ in overtaken):
            # The photos have been grouped anew since, and that grouping rests on all of the step's pins.
            return [statement for statement in statements if statement.field not in (fields.PIN, fields.PINNED)]
        return statements

    def _of_heirs(self, step: int, statements: Statements) -> Statements:
        """These statements again, about each heir of their photos that still says the same as the photo does."""
        by_photo = defaultdict[int, Statements](list)
        for statement in statements:
            if statement.field.subject == Subject.PHOTO:
                by_photo[statement.id].append(statement)
        sources: dict[Topic, Statement[Any]] = {}  # by an heir's topic, the statement that it inherits
        for old, new in self._db.rows("SELECT old, new FROM heirs WHERE last_step >= ? ORDER BY rowid", step):
            for source in by_photo.get(old, ()):
                heirs_topic = source._replace(id=new).topic
                if heirs_topic not in sources:
                    sources[heirs_topic] = source
                    by_photo[new].append(source)  # the heir may have heirs of its own
        inherited = [source._replace(id=heir) for (_, heir, _), source in sources.items()]
        now = self._values([*inherited, *sources.values()])
        return [statement for statement in inherited if now[statement.topic] == now[sources[statement.topic].topic]]

    def take(self, step: Step, *, redo: bool) -> Statements:
        """Undo or redo the step's statements, and return those that they replaced."""
        statements = self._not_overtaken(step)
        inverse = self._table.put([*self._of_heirs(step.id, statements), *statements])
        update = "UPDATE corrections SET undone = ?, changes = ?, made = ? WHERE id = ?"
        is_undone = not redo
        self._db.rows(update, is_undone, _to_json(inverse), self._made(inverse), step.id)
        return inverse

    def hand_over(self, old: int, new: int) -> None:
        """Give what was said of the photo `old` to the photo `new`, of which it has become a part.

        Captions are joined. On any other topic that the user spoke of for both, the word on `new` stands.
        """
        about = self._table.about(Subject.PHOTO, [old, new])
        old_caption = about[old].get(fields.CAPTION)
        new_caption = about[new].get(fields.CAPTION)
        if old_caption and new_caption:
            self._table.put([fields.CAPTION.of(new, joined([new_caption, old_caption]))])
        self._table.put(fields.COVER.of_each(self._table.events_with_cover(old), new))
        self.copy_statements(old, new)

    def copy_statements(self, old: int, new: int) -> None:
        """Make the photo `new` an heir of `old`: it gets what was said of that, on topics where it has nothing."""
        about = self._table.about(Subject.PHOTO, [old, new])
        own_topics = {statement.topic for statement in about[new].restated_of(new)}
        inherited = [statement for statement in about[old].restated_of(new) if statement.topic not in own_topics]
        self._table.put(inherited)
        self._db.rows("INSERT INTO heirs SELECT ?, ?, id FROM corrections ORDER BY id DESC LIMIT 1", old, new)

    def extend_steps(self, field: Field[Any], more: Callable[[Statements], Statements]) -> None:
        """Add to each step that bears on this field the statements that `more` makes of its own."""
        query = "SELECT id, changes FROM corrections WHERE instr(changes, ?)"
        name_in_json = f', "{field.name}", '  # as `_to_json` writes it
        for id, text in self._db.rows(query, name_in_json):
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
