"""Making corrections, and taking them back. Each is one transaction, with its neighbours inferred again inside it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from photoorg.catalog import stale
from photoorg.catalog.said import Entry, Statement
from photoorg.clock import day_of
from photoorg.geo import KM_PER_DEGREE
from photoorg.labels import vocabulary
from photoorg.library import folders
from photoorg.library.corrections import Correction
from photoorg.library.library import Library
from photoorg.library.pipeline.labelling import Tally
from photoorg.library.pipeline.refresh import Refresh
from photoorg.text import counted

_STALE_BY_EVENT_FIELD = {"label": stale.LESSONS, "not": stale.LESSONS, "trip title": stale.TRIPS}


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


def _mark_stale(library: Library, statements: Sequence[Statement]) -> None:
    catalog, ids = library.catalog, defaultdict[str, set[int]](set)
    for statement in statements:
        if statement.subject == "photo":
            ids[stale.PHOTO].add(statement.id)
        elif statement.subject == "event":
            ids[stale.TITLE if statement.field == "title" else stale.LABELS].add(statement.id)
            if kind := _STALE_BY_EVENT_FIELD.get(statement.field):
                ids[kind].add(0)
        elif statement.field == "place":
            for lat, _, km in filter(None, (statement.value, catalog.said.of_library("place").get(statement.key))):
                ids[stale.DAY].update(
                    map(day_of, catalog.photos.located_clocks(lat - km / KM_PER_DEGREE, lat + km / KM_PER_DEGREE))
                )
        elif statement.field == "folder":
            folders.drop_what_is_left_out(library, folders.path_of(statement.key))
    for kind, stale_ids in ids.items():
        catalog.todo.add(kind, stale_ids)


def _change(library: Library, write: Callable[[], Entry | None]) -> Outcome | None:
    refresh = Refresh(library)
    with library.catalog.db.writing(durable=True):
        if (entry := write()) is None:
            return None
        _mark_stale(library, entry.statements)
        refresh.after_correction()
    rescan = any(statement.field == "folder" for statement in entry.statements)
    return Outcome(entry.name, bool(entry.statements), describe_tally(refresh.tally), rescan)


def apply(library: Library, correction: Correction) -> Outcome:
    name, statements = correction.name, correction.statements
    outcome = _change(library, lambda: Entry(name, library.catalog.said.correct(name, statements)))
    assert outcome
    return outcome


def step(library: Library, *, redo: bool) -> Outcome | None:
    """Undo or redo; None if there is nothing to."""
    return _change(library, lambda: library.catalog.said.step(redo=redo))


def next_steps(library: Library) -> tuple[str | None, str | None]:
    """The names of what undo and redo would do."""
    return library.catalog.said.next_name(redo=False), library.catalog.said.next_name(redo=True)
