"""Making, undoing and redoing corrections. Each is one transaction, which also updates the photos that it affects."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statement, Statements, Subject
from photoorg.catalog.history import Step
from photoorg.catalog.rows import State
from photoorg.indexing.roots import drop_what_is_left_out, folder_of_key, folders
from photoorg.library.bins import put_back
from photoorg.library.corrections.correction import Correction
from photoorg.library.library import Library

Build = Callable[[Catalog], Correction]  # it is called inside the correction's transaction


@dataclass(frozen=True)
class Outcome:
    """What a correction, an undo or a redo did, for telling the user."""

    name: str
    changed: bool
    also: str = ""  # what else it changed: "removed Coast from 6 photos"
    rescan: bool = False  # the library's folders changed, or the files in them
    problems: Sequence[str] = ()  # one line for each file that could not be moved
    # False once trashing is undone: it has no redo, since the user has to agree to the list of files each time.
    is_reversible: bool = True


def settle(library: Library, name: str, changed: Statements) -> Outcome:
    """Update what follows from statements that were just stored, inside their transaction, and return the outcome.

    `changed` has a statement for each topic that changed. Its values are not used, so the inverse will do.
    """
    changed_folders = [folder_of_key(statement.key) for statement in changed if statement.field is fields.FOLDER]
    for path in changed_folders:
        drop_what_is_left_out(library.catalog, path)
    refresh = library.new_refresh()
    refresh.after_correction()
    return Outcome(name, changed=bool(changed), also=refresh.tally.describe(), rescan=bool(changed_folders))


def _readdressed(catalog: Catalog, statements: Statements) -> Statements:
    """The statements, with their photos' ids up to date: a photo may have become part of another since it was shown."""
    joined = catalog.photos.joined_to({each.id for each in statements if each.field.subject == Subject.PHOTO})

    def readdress(statement: Statement[Any]) -> Statement[Any]:
        if statement.field.subject == Subject.PHOTO and statement.id in joined:
            return statement._replace(id=joined[statement.id])
        return statement

    return [readdress(statement) for statement in statements]


def apply(library: Library, *parts: Build) -> Outcome:
    """Make one correction. Its parts are built inside its transaction, so nothing that they read can go stale.

    Each part sees the photos and events as the parts before it left them.
    """
    catalog = library.catalog
    names = []
    inverse = Statements()
    with catalog.db.writing(durable=True):
        for build in parts:
            if inverse:  # an earlier part changed something
                library.new_refresh().regroup_corrected()
            correction = build(catalog)
            names.append(correction.name)
            # The earliest part's inverse goes last, where it wins, so that undo restores the original value.
            inverse = catalog.statements.put(_readdressed(catalog, correction.statements)) + inverse
        if inverse:
            catalog.history.add(", ".join(names), inverse)
        return settle(library, ", ".join(names), inverse)


def _mark_as_back(catalog: Catalog, ids: set[int]) -> None:
    """Mark these files as present, unless their folders have left the library or others have their names now."""
    known = folders(catalog)
    back = [
        row
        for row in catalog.files.by_id(ids).values()
        if known.holds(os.path.dirname(catalog.path_of(row)))
        and not catalog.files.at(row.directory, row.family, row.name)
    ]
    catalog.set_state(back, State.PRESENT)


def _undo_trashing(library: Library, step: Step) -> Outcome:
    """Put the step's files back. If some fail, the step stays in the journal for one more try."""
    catalog = library.catalog
    still_away, problems = put_back(step.trashed)
    trashed_ids = {trashed.file for trashed in step.trashed if trashed.file}  # an attendant has no id
    restored = trashed_ids - {trashed.file for trashed in still_away}
    _mark_as_back(catalog, restored)
    # The statements gave a kept duplicate what the trashed one said, so they are undone only if every file is back.
    changed = [] if problems else catalog.history.undo_or_redo(step, redo=False)
    # After a second failure the step is dropped, or an emptied trash would block the undoing of older steps.
    is_first_failure = bool(still_away) and not still_away[0].has_failed
    if is_first_failure:
        catalog.history.set_trashed(step.id, [file._replace(has_failed=True) for file in still_away])
        problems.append("Undo again to try once more.")
    else:
        catalog.history.remove(step.id)
    outcome = settle(library, step.name, changed)
    return replace(outcome, changed=bool(restored), rescan=True, problems=problems, is_reversible=False)


def undo_or_redo(library: Library, *, redo: bool) -> Outcome | None:
    """Undo or redo one correction. Returns None if there is none."""
    history = library.catalog.history
    with library.catalog.db.writing(durable=True):
        step = history.next_step(redo=redo)
        if step is None:
            return None
        if step.trashed:
            return _undo_trashing(library, step)
        return settle(library, step.name, history.undo_or_redo(step, redo=redo))


def next_steps(catalog: Catalog) -> tuple[str | None, str | None]:
    """The names of what undo and redo would do."""
    return catalog.history.next_name(redo=False), catalog.history.next_name(redo=True)
