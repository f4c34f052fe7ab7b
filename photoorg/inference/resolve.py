"""From a photo's files and the user's word to the photo. The user's word always wins."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import SCENE_KINDS, FileRow, FixSource, Flag, PhotoRow, State, Tag, TagKind, facts_of
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.catalog.words import Document
from photoorg.clock import Precision, day_of, local_offset
from photoorg.events.titles import folder_title
from photoorg.media.companions import showing_order
from photoorg.media.facts import DateSource, Facts, Stamp
from photoorg.media.formats import Medium
from photoorg.places.zones import offset_at
from photoorg.search.documents import Owner, document
from photoorg.text import readable


class FileWithFacts(NamedTuple):
    row: FileRow
    facts: Facts


class _Fix(NamedTuple):
    lat: float | None
    lon: float | None
    source: FixSource


_what_grouping_reads = attrgetter(
    *"clock precision stated_offset floating fix_lat fix_lon fix_source camera pin directory".split()
)
_what_labelling_reads = attrgetter("fingerprint", "flags", "rating")


def in_showing_order(files: Iterable[FileRow]) -> list[FileWithFacts]:
    """Those of a photo's files that have not gone, with their facts. The first is the one to show."""
    known = [FileWithFacts(file, facts_of(file)) for file in files if file.state != State.GONE]
    if len(known) < 2:
        return known
    newest = {file.fingerprint: file.id for file, _ in sorted(known, key=lambda each: each.row.id)}

    def order(each: FileWithFacts) -> tuple[Any, ...]:
        file, facts = each
        is_unreadable = facts.stub or bool(file.problem)
        kind = showing_order(os.fsdecode(file.name), facts)
        # Of two copies, the one that was edited since comes first.
        return file.state, is_unreadable, kind, -newest[file.fingerprint], file.id

    return sorted(known, key=order)


def names_with(given: Iterable[str], said: dict[str, bool]) -> list[str]:
    """The names that files give, with those that the user added and without those that they took off."""
    return [name for name, is_on in (dict.fromkeys(given, True) | said).items() if is_on]


def best_stamp(of_files: Iterable[Facts]) -> Stamp:
    """The most trusted and precise of these files' dates."""
    stamps = (facts.taken for facts in of_files)
    return min(stamps, key=lambda stamp: (stamp.trust, stamp.precision, stamp.is_utc, stamp.clock))


def _fix(statements: StatementsAbout, files: list[FileWithFacts]) -> _Fix:
    position = statements.get(fields.POSITION)
    if position:
        return _Fix(*position, FixSource.USER)
    if position is not None:  # the user said that it has none
        return _Fix(None, None, FixSource.USER)
    for _, facts in files:
        if facts.position:
            return _Fix(*facts.position, FixSource.RECORDED)
    if tracked := statements.get(fields.TRACK_POSITION):
        return _Fix(*tracked, FixSource.TRACK)
    return _Fix(None, None, FixSource.NONE)


class _Time(NamedTuple):
    stamp: Stamp
    clock: int
    offset: int | None
    floating: int | None = None


def _time(statements: StatementsAbout, files: list[FileWithFacts], fix: _Fix, old: PhotoRow) -> _Time:
    if taken := statements.get(fields.TAKEN):
        stamp = Stamp(taken.clock, DateSource.USER, None, taken.precision)
    else:
        stamp = best_stamp(facts for _, facts in files)
    offset = stamp.offset
    if offset is None and fix.lat is not None and fix.lon is not None and stamp.precision == Precision.SECOND:
        offset = offset_at((fix.lat, fix.lon), stamp.clock, is_utc=stamp.is_utc)
    if not stamp.is_utc:
        return _Time(stamp, stamp.clock, offset)
    instant = stamp.clock
    if offset is not None:
        return _Time(stamp, instant + offset, offset)
    # Only the instant is known. `zones.localize_utc_clips` will set the clock, or has already.
    clock = old.clock if old.floating == instant else instant + local_offset(instant)
    return _Time(stamp, clock, None, floating=instant)


def _flags(statements: StatementsAbout, files: list[FileWithFacts]) -> int:
    file, shown = files[0]
    media = {facts.medium for _, facts in files}
    is_clip = shown.medium == Medium.VIDEO
    holds = {
        Flag.VIDEO: is_clip,
        Flag.LIVE: not is_clip and Medium.VIDEO in media,
        Flag.RAW: Medium.RAW in media,
        Flag.FAVOURITE: statements.get_or(fields.FAVOURITE, any(facts.favourite for _, facts in files)),
        Flag.HIDDEN: statements.get_or(fields.HIDDEN, False),
        Flag.SCREENSHOT: shown.screenshot,
        Flag.DRAWN: shown.drawn,
        Flag.NO_PIXELS: shown.stub or bool(file.problem),
    }
    return sum(flag for flag, is_set in holds.items() if is_set)


def _notes(statements: StatementsAbout, files: list[FileWithFacts]) -> Notes:
    keywords = (keyword for _, facts in files for keyword in facts.keywords)
    albums = (album for _, facts in files for album in facts.albums)
    caption = next((facts.caption for _, facts in files if facts.caption), "")
    return Notes(
        keywords=names_with(keywords, statements.each(fields.KEYWORD)),
        albums=names_with(albums, statements.each(fields.ALBUM)),
        caption=readable(statements.get_or(fields.CAPTION, caption)),
        scenes=statements.each(fields.SCENE),
        place=statements.get_or(fields.PLACE_NAME, ""),
    )


def _directory(catalog: Catalog, files: list[FileWithFacts]) -> int:
    """The id of the folder that may name the photo's event: of "Photos from 2023" and "Anna's 40th", the second."""
    ids = list(dict.fromkeys(file.directory for file, _ in files))
    if len(ids) > 1:
        rows = catalog.directories.by_id(ids)
        for id in ids:
            if folder_title(os.path.basename(os.fsdecode(rows[id].path))) is not None:
                return id
    return ids[0]


def _row(
    catalog: Catalog, old: PhotoRow, files: list[FileWithFacts], statements: StatementsAbout, notes: Notes
) -> PhotoRow:
    file, shown = files[0]
    fix = _fix(statements, files)
    time = _time(statements, files, fix, old)
    rotation = statements.get_or(fields.ROTATION, 0)
    width, height = (file.width, file.height) if file.width else (shown.width, shown.height)
    if rotation in (90, 270):
        width, height = height, width
    rating = statements.get_or(fields.RATING, max(facts.rating for _, facts in files))
    return old._replace(
        state=file.state,
        file=file.id,
        directory=_directory(catalog, files),
        fingerprint=file.fingerprint,
        flags=_flags(statements, files),
        rating=max(rating, 0),
        rotation=rotation,
        width=width,
        height=height,
        camera=next((facts.camera for _, facts in files if facts.camera), ""),
        clock=time.clock,
        precision=time.stamp.precision,
        time_source=time.stamp.source,
        stated_offset=time.offset,
        floating=time.floating,
        fix_lat=fix.lat,
        fix_lon=fix.lon,
        fix_source=fix.source,
        pin=statements.get_or(fields.PIN, 0),
        notes=notes.to_json(),
        problem=file.problem or shown.problem,
    )


def _document(row: PhotoRow, files: list[FileWithFacts], notes: Notes) -> Document:
    names = {os.path.splitext(os.fsdecode(file.name))[0] for file, _ in files}
    return document(
        own=[*notes.keywords, *notes.albums, notes.caption],
        place=files[0].facts.place.split(", "),
        file=sorted(names),
        camera=[row.camera],
    )


@dataclass
class _Consequences:
    """What changes to photos make stale."""

    days: set[int] = field(default_factory=set)
    events: set[int] = field(default_factory=set)
    labels: set[int] = field(default_factory=set)  # of these events
    directories: set[int] = field(default_factory=set)  # that may name other events now
    lessons: bool = False

    def note(self, old: PhotoRow, new: PhotoRow, notes: Notes) -> None:
        old_notes = Notes.from_json(old.notes)
        has_come_or_gone = (new.state == State.GONE) != (old.state == State.GONE)
        if has_come_or_gone or notes.place != old_notes.place or _what_grouping_reads(new) != _what_grouping_reads(old):
            self.days.update(day_of(row.clock) for row in (old, new) if row.state != State.GONE)
        if has_come_or_gone or (new.clock, new.directory) != (old.clock, old.directory):
            self.events.add(old.event)
            self.directories |= {old.directory, new.directory}
        if notes.scenes != old_notes.scenes:
            self.labels.add(old.event)
            self.lessons = True
        if _what_labelling_reads(new) != _what_labelling_reads(old):
            self.labels.add(old.event)

    def add_to_todo(self, catalog: Catalog) -> None:
        catalog.todo.add(Stale.DAY, self.days)
        catalog.todo.add(Stale.EVENT, self.events - {0})
        catalog.todo.add(Stale.LABELS, self.labels - {0})
        catalog.todo.add(Stale.TITLE, catalog.events.named_after(self.directories))
        if self.lessons:
            catalog.todo.add(Stale.LESSONS)


def resolve(catalog: Catalog, ids: list[int]) -> None:
    """Bring these photos' rows, keywords, albums and words up to date with their files and the user's word."""
    files_by_photo = defaultdict[int, list[FileRow]](list)
    for file in catalog.files.among("photo", ids):
        files_by_photo[file.photo].append(file)
    olds = catalog.photos.by_id(ids)
    statements = catalog.statements.about(Subject.PHOTO, ids)
    changed = []
    tags = []
    documents = {}
    consequences = _Consequences()
    for id in ids:
        old = olds.get(id) or PhotoRow(id)
        if files := in_showing_order(files_by_photo[id]):
            notes = _notes(statements[id], files)
            row = _row(catalog, old, files, statements[id], notes)
            words = _document(row, files, notes)
            tags += [Tag(id, TagKind.KEYWORD, name) for name in notes.keywords]
            tags += [Tag(id, TagKind.ALBUM, name) for name in notes.albums]
        else:
            notes = Notes.from_json(old.notes)
            row = old._replace(state=State.GONE, stack=0)
            words = Document()
        documents[Owner.PHOTO.document_id(id)] = words
        if row != old:
            changed.append(row)
            consequences.note(old, row, notes)
    catalog.photos.save(changed)
    catalog.tags.replace(olds, (TagKind.KEYWORD, TagKind.ALBUM), tags)
    catalog.tags.replace((row.id for row in changed if row.state == State.GONE), SCENE_KINDS, ())
    catalog.words.save(documents)
    consequences.add_to_todo(catalog)
