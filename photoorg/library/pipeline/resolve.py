"""From a photo's files and the user's word to the photo. The user's word always wins."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from photoorg.catalog import fields, stale
from photoorg.catalog.fields import Field, Subject
from photoorg.catalog.rows import SCENE_KINDS, FileRow, Flag, PhotoRow, State, Tag
from photoorg.catalog.said import SaidOf
from photoorg.catalog.words import Document
from photoorg.clock import Precision, day_of, local_offset
from photoorg.events.titles import folder_title
from photoorg.library.library import Library
from photoorg.library.notes import Notes
from photoorg.library.pipeline.identify import facts_of
from photoorg.media.companions import showing_order
from photoorg.media.facts import Facts, Stamp
from photoorg.places.zones import offset_at
from photoorg.search.documents import Owner, document
from photoorg.text import readable

Value = TypeVar("Value")
Known = list[tuple[FileRow, Facts]]

_GROUPED_BY = (
    "clock",
    "precision",
    "stated_offset",
    "floating",
    "fix_lat",
    "fix_lon",
    "fix_source",
    "camera",
    "pin",
    "directory",
)


def in_showing_order(files: Iterable[FileRow]) -> Known:
    known = [(file, facts_of(file)) for file in files if file.state != State.GONE]
    if len(known) < 2:
        return known
    newest = {file.fingerprint: file.id for file, _ in sorted(known, key=lambda item: item[0].id)}

    def order(item: tuple[FileRow, Facts]) -> tuple[Any, ...]:
        file, facts = item  # of two copies, the one that was edited since
        kind = showing_order(os.fsdecode(file.name), facts)
        return file.state, facts.stub or bool(file.problem), kind, -newest[file.fingerprint], file.id

    return sorted(known, key=order)


class _Word:
    """What the user said of a photo: here, or else in a sidecar that we wrote."""

    def __init__(self, said: SaidOf, known: Known) -> None:
        self.said = said
        self._written = next((facts.own for _, facts in known if facts.own), {})

    def written(self, name: str, default: Value) -> Value:
        value = self._written.get(name)
        return value if type(value) is type(default) else default

    def one(self, field: Field[Value], default: Value) -> Value:
        return self.said.get_or(field, self.written(field.name, default))

    def each(self, field: Field[bool], given: Iterable[str] = ()) -> dict[str, bool]:
        written = self._written.get(field.name)
        written = {readable(key): bool(on) for key, on in written.items() if key} if isinstance(written, dict) else {}
        return dict.fromkeys(given, True) | written | self.said.each(field)


def _position(word: _Word, known: Known) -> tuple[Any, ...]:
    """Latitude, longitude and source. The user may also have said that there is none."""
    if (said := word.said.get(fields.POSITION)) is not None:
        return *(said or (None, None)), "user"
    if word.written("no_position", False):
        return None, None, "user"
    if recorded := next((facts.position for _, facts in known if facts.position), None):
        return *recorded, "recorded"
    return (*tracked, "track") if (tracked := word.said.get(fields.TRACK_POSITION)) else (None, None, "")


def _time(word: _Word, known: Known, lat: float | None, lon: float | None, old: PhotoRow) -> dict[str, Any]:
    stamp = min((facts.taken for _, facts in known), key=lambda s: (s.trust, s.precision, s.is_utc, s.clock))
    if said := word.said.get(fields.TAKEN):
        stamp = Stamp(said[0], "user", None, said[1])
    clock, offset, floating = stamp.clock, stamp.offset, None
    if offset is None and lat is not None and lon is not None and stamp.precision == Precision.SECOND:
        offset = offset_at((lat, lon), clock, is_utc=stamp.is_utc)
    if stamp.is_utc and offset is not None:
        clock += offset
    elif stamp.is_utc:
        floating = clock
        clock = old.clock if old.floating == clock else clock + local_offset(clock)
    return {
        "clock": clock,
        "precision": stamp.precision,
        "time_source": stamp.source,
        "stated_offset": offset,
        "floating": floating,
    }


def _flags(word: _Word, known: Known) -> int:
    (file, shown), media = known[0], {facts.medium for _, facts in known}
    return (
        Flag.VIDEO * (shown.medium == "video")
        | Flag.LIVE * (shown.medium != "video" and "video" in media)
        | Flag.RAW * ("raw" in media)
        | Flag.FAVOURITE * word.one(fields.FAVOURITE, any(facts.favourite for _, facts in known))
        | Flag.HIDDEN * word.one(fields.HIDDEN, False)
        | Flag.SCREENSHOT * shown.screenshot
        | Flag.DRAWN * shown.drawn
        | Flag.NO_PIXELS * (shown.stub or bool(file.problem))
    )


def _notes(word: _Word, known: Known) -> Notes:
    keywords = word.each(fields.KEYWORD, (keyword for _, facts in known for keyword in facts.keywords))
    albums = word.each(fields.ALBUM, (facts.album for _, facts in known if facts.album))
    return Notes(
        keywords=[keyword for keyword, is_on in keywords.items() if is_on],
        albums=[album for album, is_on in albums.items() if is_on],
        caption=readable(word.one(fields.CAPTION, next((facts.caption for _, facts in known if facts.caption), ""))),
        scenes=word.each(fields.SCENE),
        place=readable(word.one(fields.PLACE_NAME, "")),
        event_title=readable(word.written("event_title", "")),
        event_label=readable(word.written("event_label", "")),
    )


def _resolved(library: Library, old: PhotoRow, known: Known, said: SaidOf) -> tuple[PhotoRow, Notes, Document]:
    if any(facts.writer for _, facts in known):  # what we wrote of this very photo is only an echo of `said`
        writer = library.catalog.writer_name(old.id)
        known = [
            (file, Facts.from_plain(facts.before_writing) if facts.writer == writer else facts) for file, facts in known
        ]
    word, (file, shown) = _Word(said, known), known[0]
    lat, lon, source = _position(word, known)
    notes, turn = _notes(word, known), word.one(fields.ROTATION, 0) // 90 % 4 * 90
    size = (file.width, file.height) if file.width else (shown.width, shown.height)
    directories = list(dict.fromkeys(other.directory for other, _ in known))
    if len(directories) > 1:  # of "Photos from 2023" and "Anna's 40th", the second names the event
        paths = library.catalog.directories.by_id(directories)
        directories.sort(key=lambda id: folder_title(os.path.basename(os.fsdecode(paths[id].path))) is None)
    row = old._replace(
        state=file.state,
        file=file.id,
        directory=directories[0],
        fingerprint=file.fingerprint,
        flags=_flags(word, known),
        rating=min(max(word.one(fields.RATING, max(facts.rating for _, facts in known)), 0), 5),
        turn=turn,
        width=size[turn % 180 > 0],
        height=size[turn % 180 == 0],
        camera=next((facts.camera for _, facts in known if facts.camera), ""),
        fix_lat=lat,
        fix_lon=lon,
        fix_source=source,
        pin=said.get_or(fields.PIN, 0),
        notes=notes.to_json(),
        problem=file.problem or shown.problem,
        **_time(word, known, lat, lon, old),
    )
    names = {os.path.splitext(os.fsdecode(other.name))[0] for other, _ in known}
    own = [*notes.keywords, *notes.albums, notes.caption]
    return row, notes, document(own=own, place=shown.place.split(", "), file=sorted(names), camera=[row.camera])


def resolve(library: Library, ids: list[int]) -> None:
    catalog, files = library.catalog, defaultdict[int, list[FileRow]](list)
    for file in catalog.files.among("photo", ids):
        files[file.photo].append(file)
    olds = catalog.photos.by_id(ids)
    said = catalog.said.about(Subject.PHOTO, ids)
    rows = []
    tags = []
    documents = {}
    days = set()
    events = set()
    labels = set()
    directories = set()
    for id in ids:
        old = olds.get(id) or PhotoRow(id)
        before = Notes.from_json(old.notes)
        if known := in_showing_order(files[id]):
            row, notes, words = _resolved(library, old, known, said[id])
            tags += [Tag(id, "keyword", name) for name in notes.keywords] + [
                Tag(id, "album", name) for name in notes.albums
            ]
        else:
            row = old._replace(state=State.GONE, stack=0)
            notes = before
            words = Document()
        documents[Owner.PHOTO.document_id(id)] = words
        if row == old:
            continue
        rows.append(row)
        has_come_or_gone = (row.state == State.GONE) != (old.state == State.GONE)
        if (
            has_come_or_gone
            or notes.place != before.place
            or any(getattr(row, k) != getattr(old, k) for k in _GROUPED_BY)
        ):
            days |= {day_of(each.clock) for each in (old, row) if each.state != State.GONE}
        if has_come_or_gone or (row.clock, row.directory) != (old.clock, old.directory):
            events.add(old.event)
            directories |= {old.directory, row.directory}
        if _bears_on_labels(row, notes) != _bears_on_labels(old, before):
            labels.add(old.event)
        if notes.scenes != before.scenes:
            catalog.todo.add(stale.LESSONS)
    catalog.photos.save(rows)
    catalog.tags.replace(olds, ("keyword", "album"), tags)
    catalog.tags.replace((row.id for row in rows if row.state == State.GONE), SCENE_KINDS, ())
    catalog.words.save(documents)
    catalog.todo.add(stale.DAY, days)
    catalog.todo.add(stale.EVENT, events - {0})
    catalog.todo.add(stale.LABELS, labels - {0})
    catalog.todo.add(stale.TITLE, catalog.events.named_after(directories))


def _bears_on_labels(row: PhotoRow, notes: Notes) -> tuple[Any, ...]:
    return row.fingerprint, row.flags, row.rating, notes.scenes, notes.event_title, notes.event_label
