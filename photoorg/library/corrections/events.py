"""Corrections to events.

Any statement about an event also pins its photos to it, so that regrouping cannot part them from what was said.
"""

from collections.abc import Iterable

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Field, Statements, Subject, Value
from photoorg.catalog.rows import USERS_CONFIDENCE
from photoorg.errors import PhotoorgError
from photoorg.labels import vocabulary
from photoorg.library.corrections.correction import Correction, Ids
from photoorg.library.corrections.names import clean_line, clean_name, scene_or_label_id
from photoorg.library.queries import browse


def _pinned(event: int, photos: Iterable[int]) -> Statements:
    """The statements that keep these photos in this event."""
    return [fields.PINNED.of(event, True), *fields.PIN.of_each(photos, event)]


def _pinned_as_they_are(catalog: Catalog, events: Iterable[int]) -> Statements:
    """The statements that keep these events' photos in them."""
    events = set(events)
    members = catalog.photos.of_events(events)
    emptied = events - {photo.event for photo in members}
    if emptied:
        raise PhotoorgError("That event has just been regrouped. Choose it again.")
    return fields.PINNED.of_each(events, True) + [fields.PIN.of(photo.id, photo.event) for photo in members]


def about_events(catalog: Catalog, events: Ids, field: Field[Value], value: Value) -> Statements:
    """The statements that give these events a value, and pin their photos to them."""
    return _pinned_as_they_are(catalog, events) + field.of_each(events, value)


def set_event_title(catalog: Catalog, events: Ids, title: str) -> Correction:
    """An empty title brings back the one that we make."""
    return Correction("Rename event", about_events(catalog, events, fields.TITLE, clean_line(title)))


def _against_wrong_guesses(catalog: Catalog, events: Ids, label: str) -> Statements:
    """The statements that the labels which we guessed for these events were wrong, for lessons to be learned from.

    A guess was not wrong if it was the user's `label`, or that label's category.
    """
    not_wrong = {"", label, vocabulary.event_label(label).category}
    return [
        fields.NOT_LABEL.of(event.id, True, event.label)
        for event in catalog.events.by_id(events).values()
        if event.label not in not_wrong and event.confidence != USERS_CONFIDENCE
    ]


def set_event_label(catalog: Catalog, events: Ids, label: str) -> Correction:
    """An empty label, or "none", says that the events are no particular occasion."""
    if label.strip().lower() in ("", "none"):
        id = ""
        name = "Remove event label"
    else:
        id = scene_or_label_id(clean_name(label), vocabulary.event_labels().values(), catalog.events.labels())
        name = f"Label event {vocabulary.event_label(id).name}"
    statements = about_events(catalog, events, fields.LABEL, id)
    statements += fields.NOT_LABEL.of_each(events, None, key=id)  # take back any statement that this label is wrong
    statements += _against_wrong_guesses(catalog, events, id)
    return Correction(name, statements)


def set_cover(catalog: Catalog, photo: int) -> Correction:
    return Correction("Set cover", about_events(catalog, [catalog.photos[photo].event], fields.COVER, photo))


def merge_events(catalog: Catalog, events: Ids) -> Correction:
    """Merge the events into the largest, which takes over what the user said of the others, unless it has its own."""
    smallest_first = sorted(catalog.events.by_id(events).values(), key=lambda event: (event.size, -event.start))
    if len(smallest_first) < 2:
        raise PhotoorgError("Choose photos from two or more events to merge them.")
    kept = smallest_first[-1].id
    about = catalog.statements.about(Subject.EVENT, events)
    # Of two statements on one topic the later stands, so the largest event's come last.
    taken_over = [
        statement
        for event in smallest_first
        for statement in about[event.id].restated_of(kept)
        if statement.value or statement.field is not fields.TITLE  # an empty title must not replace a real one
    ]
    photos = [photo.id for photo in catalog.photos.of_events(events)]
    return Correction("Merge events", taken_over + _pinned(kept, photos))


def move_photos(catalog: Catalog, ids: Ids, event: int | None) -> Correction:
    """Move the photos to an event, or with None to a new one of their own. Those left behind are pinned too."""
    old_events = browse.events_of(catalog, ids)
    if event:
        pins = _pinned_as_they_are(catalog, [*old_events, event]) + _pinned(event, ids)
        trip = catalog.statements.trips_of_events().get(event)  # or they would bring their own trip with them
        return Correction("Move to event", pins + fields.TRIP.of_each(ids, trip))
    new = catalog.events.next_id()
    catalog.events.reserve([new])  # undo does not release the id, so no other event has it at a redo
    return Correction("Make new event", _pinned_as_they_are(catalog, old_events) + _pinned(new, ids))


def split_event(catalog: Catalog, photo: int) -> Correction:
    """Start a new event with this photo and those after it."""
    members = [row.id for row in catalog.photos.of_events([catalog.photos[photo].event])]
    if photo not in members:
        raise PhotoorgError("That photo has just left the library.")
    if members[0] == photo:
        raise PhotoorgError("This photo already starts its event.")
    leaving = members[members.index(photo) :]
    return Correction("Split event", move_photos(catalog, leaving, None).statements)
