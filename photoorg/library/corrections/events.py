"""Corrections to events.

Whatever is said of one pins its photos to it, so that regrouping cannot take the word from them.
"""

from collections.abc import Iterable

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Field, Statements, Subject, Value
from photoorg.catalog.rows import USERS_WORD
from photoorg.errors import PhotoorgError
from photoorg.labels import vocabulary
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import clean_name, clean_text, label_id
from photoorg.library.queries import browse


def _pinned(event: int, photos: Iterable[int]) -> Statements:
    return [fields.PINNED.of(event, True), *fields.PIN.of_each(photos, event)]


def _as_they_are(catalog: Catalog, events: Iterable[int]) -> Statements:
    """The statements that keep these events' photos in them."""
    events = set(events)
    members = catalog.photos.of_events(events)
    if events - {photo.event for photo in members}:
        raise PhotoorgError("That event has just been regrouped. Choose it again.")
    return fields.PINNED.of_each(events, True) + [fields.PIN.of(photo.id, photo.event) for photo in members]


def said_of_events(catalog: Catalog, events: Ids, field: Field[Value], value: Value) -> Statements:
    return _as_they_are(catalog, events) + field.of_each(events, value)


def set_event_title(catalog: Catalog, events: Ids, title: str) -> Correction:
    """An empty title goes back to ours."""
    return Correction(
        "Rename event", said_of_events(catalog, events, fields.TITLE, " ".join(clean_text(title).split()))
    )


def set_event_label(catalog: Catalog, events: Ids, label: str) -> Correction:
    """An empty label, or "none", says that it is no particular occasion."""
    known = vocabulary.event_labels().values(), catalog.events.labels()
    id = "" if label.strip().lower() in ("", "none") else label_id(clean_name(label), *known)
    statements = said_of_events(catalog, events, fields.LABEL, id) + fields.NOT_LABEL.of_each(events, None, id)
    kin = {"", id, vocabulary.event_label(id).category}
    wrong = (e for e in catalog.events.by_id(events).values() if e.label not in kin and e.confidence != USERS_WORD)
    statements += [fields.NOT_LABEL.of(event.id, True, event.label) for event in wrong]  # a lesson against it
    return Correction(f"Label event {vocabulary.event_label(id).name}" if id else "Remove event label", statements)


def set_cover(catalog: Catalog, photo: int) -> Correction:
    return Correction("Set cover", said_of_events(catalog, [catalog.photos[photo].event], fields.COVER, photo))


def merge_events(catalog: Catalog, events: Ids) -> Correction:
    """Into the largest, which takes over any title or label that it lacks."""
    rows = sorted(catalog.events.by_id(events).values(), key=lambda event: (event.size, -event.start))
    if len(rows) < 2:
        raise PhotoorgError("Choose photos from two or more events to merge them.")
    said, kept = catalog.statements.about(Subject.EVENT, events), rows[-1].id
    words = [
        statement
        for row in rows
        for statement in said[row.id].restated_of(kept)
        if statement.value or statement.field is not fields.TITLE
    ]
    return Correction("Merge events", words + _pinned(kept, (photo.id for photo in catalog.photos.of_events(events))))


def move_photos(catalog: Catalog, ids: Ids, event: int | None) -> Correction:
    """To an event, or to a new one of their own."""
    touched = browse.events_of(catalog, ids)
    if event:
        return Correction("Move to event", _as_they_are(catalog, [*touched, event]) + _pinned(event, ids))
    new = catalog.events.next_id()
    catalog.events.reserve([new])  # for good, so that it is still free for a redo
    return Correction("Make new event", _as_they_are(catalog, touched) + _pinned(new, ids))


def split_event(catalog: Catalog, photo: int) -> Correction:
    """This photo starts a new event, with those after it."""
    members = [row.id for row in catalog.photos.of_events([catalog.photos[photo].event])]
    if photo not in members:
        raise PhotoorgError("That photo has just left the library.")
    if members[0] == photo:
        raise PhotoorgError("This photo already starts its event.")
    return Correction("Split event", move_photos(catalog, members[members.index(photo) :], None).statements)
