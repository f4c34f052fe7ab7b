"""Making corrections, and taking them back. Each is one transaction, with its neighbours inferred again inside it."""

from collections.abc import Callable
from dataclasses import dataclass

from photoorg.catalog import fields
from photoorg.catalog.fields import Statements
from photoorg.labels import vocabulary
from photoorg.library import folders
from photoorg.library.corrections import Correction
from photoorg.library.library import Library
from photoorg.library.pipeline.labelling import Tally
from photoorg.library.pipeline.refresh import Refresh
from photoorg.text import counted


@dataclass(frozen=True)
class Outcome:
    name: str
    changed: bool
    also: str = ""  # what else it changed: "removed Coast from 6 photos"
    rescan: bool = False  # the library's folders changed


def describe_tally(tally: Tally) -> str:
    parts = []
    for (what, id), count in (+tally).most_common(3):
        if what == "labelled":
            name = vocabulary.event_label(id).name
            parts.append(
                f"labelled {counted(count, 'event')} {name}" if id else f"took the label off {counted(count, 'event')}"
            )
        else:
            parts.append(
                f"{what} {vocabulary.scene(id).name} {'to' if what == 'added' else 'from'} {counted(count, 'photo')}"
            )
    return ", ".join(parts)


def _change(library: Library, write: Callable[[], tuple[str, Statements] | None]) -> Outcome | None:
    refresh = Refresh(library)
    with library.catalog.db.writing(durable=True):
        if (written := write()) is None:
            return None
        name, changed = written
        changed_folders = [folders.path_of(statement.key) for statement in changed if statement.field is fields.FOLDER]
        for path in changed_folders:
            folders.drop_what_is_left_out(library, path)
        refresh.after_correction()
    return Outcome(name, bool(changed), describe_tally(refresh.tally), bool(changed_folders))


def apply(library: Library, correction: Correction) -> Outcome:
    def write() -> tuple[str, Statements]:
        if inverse := library.catalog.said.put(correction.statements):
            library.catalog.history.add(correction.name, inverse)
        return correction.name, inverse

    outcome = _change(library, write)
    assert outcome
    return outcome


def step(library: Library, *, redo: bool) -> Outcome | None:
    """Undo or redo; None if there is nothing to."""

    def write() -> tuple[str, Statements] | None:
        done = library.catalog.history.step(redo=redo)
        return (done.name, done.statements) if done else None

    return _change(library, write)


def next_steps(library: Library) -> tuple[str | None, str | None]:
    """The names of what undo and redo would do."""
    return library.catalog.history.next_name(redo=False), library.catalog.history.next_name(redo=True)
