"""The journal's rows: the corrections that can be undone and redone.

Each correction is a "step". Its row holds the statements that would undo it or, once it is undone, those that would
redo it. So undo and redo work alike: store the row's statements, and keep their inverse in the row.

When photo B is given the statements about photo A, as when the two turn out to be one, B becomes A's "heir".
Undoing an earlier step about A then changes B too.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.database import Database
from photoorg.catalog.fields import Field, Statement, Statements, Subject, Topic, parse_statement
from photoorg.catalog.statements import StatementTable
from photoorg.text import join_distinct

_MOST_STEPS = 1000  # older steps are dropped, and can no longer be undone


class TrashedFile(NamedTuple):
    """A file that a step moved to the trash, with what undo needs to find it there."""

    path: str
    size: int
    mtime_ns: int
    file: int  # its row's id; 0 for a sidecar
    owners: Sequence[str]  # for a sidecar, the paths of the files that it belongs to
    location: str = ""  # in the trash, if the system said
    trashed_from: str = ""  # its path when it was trashed, if its folder has moved since and `path` has followed
    has_failed: bool = False  # undo could not put it back


class Step(NamedTuple):
    """One correction, as undo or redo finds it."""

    id: int
    name: str
    statements: Statements  # storing these undoes the step, or redoes it if it is undone
    # For each of those statements, the value that the step left on its topic, in JSON's types.
    # Empty for a step from the catalog's first format, which did not keep these. Nor does `extend_steps` add any.
    made: list[Any]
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
        self._statements = statements

    def _current_values(self, statements: Statements) -> defaultdict[Topic, Any]:
        """The value that the catalog now has on each of these statements' topics; None if it has none."""
        stored = self._statements.last_words(statement.topic for statement in statements)
        return defaultdict(lambda: None, {topic: dated.statement.value for topic, dated in stored.items()})

    def _made_json(self, inverse: Statements) -> str:
        """The JSON for `Step.made`. Call it just after the change that `inverse` would reverse."""
        values = self._current_values(inverse)
        return json.dumps([values[statement.topic] for statement in inverse])

    def add(self, name: str, inverse: Statements, trashed: Sequence[TrashedFile] = ()) -> int:
        """Add a step that was just made, and return its id. What was undone before it can no longer be redone."""
        self._db.rows("DELETE FROM corrections WHERE undone")
        last_id = int(self._db.value("SELECT ifnull(max(id), 0) FROM corrections"))
        # The ids of the deleted steps will be used again, for steps that heirs must not inherit.
        self._db.rows("UPDATE heirs SET last_step = ?1 WHERE last_step > ?1", last_id)
        id = last_id + 1
        insert = "INSERT INTO corrections (id, name, changes, made, undone, trashed) VALUES (?, ?, ?, ?, FALSE, ?)"
        self._db.rows(insert, id, name, _to_json(inverse), self._made_json(inverse), json.dumps(trashed))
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
        """The step's statements, except those whose topics another catalog or program has changed since the step."""
        now = self._current_values(step.statements)
        overtaken = set[Topic]()
        for statement, made in zip(step.statements, step.made, strict=False):  # `made` may be shorter
            if now[statement.topic] != statement.field.parse_optional(made):
                overtaken.add(statement.topic)
        statements = [statement for statement in step.statements if statement.topic not in overtaken]
        if any(field is fields.PIN for field, _, _ in overtaken):
            # A later regrouping has built on the step's pins, so none of them may be reversed.
            return [statement for statement in statements if statement.field not in (fields.PIN, fields.PINNED)]
        return statements

    def _copies_for_heirs(self, step_id: int, statements: Statements) -> Statements:
        """Copies of the statements about photos, made out to those photos' heirs.

        A copy is left out if the heir's value on its topic is no longer the same as the original photo's.
        """
        by_photo = defaultdict[int, Statements](list)
        for statement in statements:
            if statement.field.subject == Subject.PHOTO:
                by_photo[statement.id].append(statement)
        sources: dict[Topic, Statement[Any]] = {}  # by an heir's topic, the statement that it inherits
        for photo, heir in self._db.rows("SELECT old, new FROM heirs WHERE last_step >= ? ORDER BY rowid", step_id):
            for source in by_photo.get(photo, ()):
                heirs_topic = source._replace(id=heir).topic
                if heirs_topic not in sources:
                    sources[heirs_topic] = source
                    by_photo[heir].append(source)  # the heir may have heirs of its own
        inherited = [source._replace(id=heir) for (_, heir, _), source in sources.items()]
        now = self._current_values([*inherited, *sources.values()])
        pairs = zip(inherited, sources.values(), strict=True)
        return [copy for copy, source in pairs if now[copy.topic] == now[source.topic]]

    def undo_or_redo(self, step: Step, *, redo: bool) -> Statements:
        """Undo or redo the step. Returns the statements that would reverse what this changed."""
        statements = self._not_overtaken(step)
        inverse = self._statements.put([*self._copies_for_heirs(step.id, statements), *statements])
        update = "UPDATE corrections SET undone = ?, changes = ?, made = ? WHERE id = ?"
        is_undone = not redo
        self._db.rows(update, is_undone, _to_json(inverse), self._made_json(inverse), step.id)
        return inverse

    def hand_over(self, old: int, new: int) -> None:
        """Give the statements about the photo `old` to the photo `new`, into which it has been merged.

        If both have a caption, the two are joined. On any other topic where both have a value, `new` keeps its own.
        An event that had `old` as its chosen cover gets `new`.
        """
        about = self._statements.about(Subject.PHOTO, [old, new])
        old_caption = about[old].get(fields.CAPTION)
        new_caption = about[new].get(fields.CAPTION)
        if old_caption and new_caption:
            self._statements.put([fields.CAPTION.of(new, join_distinct([new_caption, old_caption]))])
        self._statements.put(fields.COVER.of_each(self._statements.events_with_cover(old), new))
        self.copy_statements(old, new)

    def copy_statements(self, old: int, new: int) -> None:
        """Copy the statements about the photo `old` to `new`, unless it has its own, and make `new` an heir."""
        about = self._statements.about(Subject.PHOTO, [old, new])
        own_topics = {statement.topic for statement in about[new].restated_of(new)}
        inherited = [statement for statement in about[old].restated_of(new) if statement.topic not in own_topics]
        self._statements.put(inherited)
        # The heir inherits the steps up to the latest. With no steps, there is nothing to undo, and no row is added.
        self._db.rows("INSERT INTO heirs SELECT ?, ?, id FROM corrections ORDER BY id DESC LIMIT 1", old, new)

    def extend_steps(self, field: Field[Any], more: Callable[[Statements], Statements]) -> None:
        """For each step that mentions this field, call `more` with the step's statements, and add what it returns."""
        query = "SELECT id, changes FROM corrections WHERE instr(changes, ?)"
        name_in_json = f', "{field.name}", '  # as `_to_json` writes it
        for id, text in self._db.rows(query, name_in_json):
            changes = _from_json(text)
            self._db.rows("UPDATE corrections SET changes = ? WHERE id = ?", _to_json(changes + more(changes)), id)

    def follow_move(self, path_now: Callable[[str], str]) -> None:
        """After a folder has moved, have undo put trashed files back in it. `path_now` maps an old path to the new."""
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
