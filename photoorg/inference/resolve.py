"""From a photo's files and the user's word to the photo. The user's word always wins."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import SCENE_KINDS, FileRow, Flag, PhotoRow, State, Tag, facts_of
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.catalog.words import Document
from photoorg.clock import Precision, day_of, local_offset
from photoorg.events.titles import folder_title
from photoorg.media.companions import showing_order
from photoorg.media.facts import Facts, Stamp
from photoorg.places.zones import offset_at
from photoorg.search.documents import Owner, document
from photoorg.text import readable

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


def names_with(given: Iterable[str], said: dict[str, bool]) -> list[str]:
    """The names that files give, with those that the user added and without those that they took off."""
    return [name for name, is_on in (dict.fromkeys(given, True) | said).items() if is_on]


def best_stamp(of_files: Iterable[Facts]) -> Stamp:
    return min((facts.taken for facts in of_files), key=lambda s: (s.trust, s.precision, s.is_utc, s.clock))


def _position(said: StatementsAbout, known: Known) -> tuple[Any, ...]:
    """Latitude, longitude and source. The user may also have said that there is none."""
    if (position := said.get(fields.POSITION)) is not None:
        return *(position or (None, None)), "user"
    if recorded := next((facts.position for _, facts in known if facts.position), None):
        return *recorded, "recorded"
    return (*tracked, "track") if (tracked := said.get(fields.TRACK_POSITION)) else (None, None, "")


def _time(said: StatementsAbout, known: Known, lat: float | None, lon: float | None, old: PhotoRow) -> dict[str, Any]:
    stamp = best_stamp(facts for _, facts in known)
    if taken := said.get(fields.TAKEN):
        stamp = Stamp(taken.clock, "user", None, taken.precision)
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


def _flags(said: StatementsAbout, known: Known) -> int:
    (file, shown), media = known[0], {facts.medium for _, facts in known}
    return (
        Flag.VIDEO * (shown.medium == "video")
        | Flag.LIVE * (shown.medium != "video" and "video" in media)
        | Flag.RAW * ("raw" in media)
        | Flag.FAVOURITE * said.get_or(fields.FAVOURITE, any(facts.favourite for _, facts in known))
        | Flag.HIDDEN * said.get_or(fields.HIDDEN, False)
        | Flag.SCREENSHOT * shown.screenshot
        | Flag.DRAWN * shown.drawn
        | Flag.NO_PIXELS * (shown.stub or bool(file.problem))
    )


def _notes(said: StatementsAbout, known: Known) -> Notes:
    return Notes(
        keywords=names_with((keyword for _, facts in known for keyword in facts.keywords), said.each(fields.KEYWORD)),
        albums=names_with((album for _, facts in known for album in facts.albums), said.each(fields.ALBUM)),
        caption=readable(said.get_or(fields.CAPTION, next((facts.caption for _, facts in known if facts.caption), ""))),
        scenes=said.each(fields.SCENE),
        place=said.get_or(fields.PLACE_NAME, ""),
    )


def _resolved(catalog: Catalog, old: PhotoRow, known: Known, said: StatementsAbout) -> tuple[PhotoRow, Notes, Document]:
    file, shown = known[0]
    lat, lon, source = _position(said, known)
    notes = _notes(said, known)
    rotation = said.get_or(fields.ROTATION, 0)
    size = (file.width, file.height) if file.width else (shown.width, shown.height)
    directories = list(dict.fromkeys(other.directory for other, _ in known))
    if len(directories) > 1:  # of "Photos from 2023" and "Anna's 40th", the second names the event
        paths = catalog.directories.by_id(directories)
        directories.sort(key=lambda id: folder_title(os.path.basename(os.fsdecode(paths[id].path))) is None)
    row = old._replace(
        state=file.state,
        file=file.id,
        directory=directories[0],
        fingerprint=file.fingerprint,
        flags=_flags(said, known),
        rating=max(said.get_or(fields.RATING, max(facts.rating for _, facts in known)), 0),
        rotation=rotation,
        width=size[rotation % 180 > 0],
        height=size[rotation % 180 == 0],
        camera=next((facts.camera for _, facts in known if facts.camera), ""),
        fix_lat=lat,
        fix_lon=lon,
        fix_source=source,
        pin=said.get_or(fields.PIN, 0),
        notes=notes.to_json(),
        problem=file.problem or shown.problem,
        **_time(said, known, lat, lon, old),
    )
    names = {os.path.splitext(os.fsdecode(other.name))[0] for other, _ in known}
    own = [*notes.keywords, *notes.albums, notes.caption]
    return row, notes, document(own=own, place=shown.place.split(", "), file=sorted(names), camera=[row.camera])


def resolve(catalog: Catalog, ids: list[int]) -> None:
    files = defaultdict[int, list[FileRow]](list)
    for file in catalog.files.among("photo", ids):
        files[file.photo].append(file)
    olds = catalog.photos.by_id(ids)
    said = catalog.statements.about(Subject.PHOTO, ids)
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
            row, notes, words = _resolved(catalog, old, known, said[id])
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
            catalog.todo.add(Stale.LESSONS)
    catalog.photos.save(rows)
    catalog.tags.replace(olds, ("keyword", "album"), tags)
    catalog.tags.replace((row.id for row in rows if row.state == State.GONE), SCENE_KINDS, ())
    catalog.words.save(documents)
    catalog.todo.add(Stale.DAY, days)
    catalog.todo.add(Stale.EVENT, events - {0})
    catalog.todo.add(Stale.LABELS, labels - {0})
    catalog.todo.add(Stale.TITLE, catalog.events.named_after(directories))


def _bears_on_labels(row: PhotoRow, notes: Notes) -> tuple[Any, ...]:
    return row.fingerprint, row.flags, row.rating, notes.scenes
