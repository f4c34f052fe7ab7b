"""Working out a photo's row from its files and the user's statements. Where they disagree, the user wins."""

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
from photoorg.catalog.rows import (
    NO_EVENT,
    NO_STACK,
    SCENE_KINDS,
    FileRow,
    FixSource,
    Flag,
    PhotoRow,
    State,
    Tag,
    TagKind,
    facts_of,
)
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.catalog.words import Document
from photoorg.clock import Precision, day_of, local_offset
from photoorg.events.folder_names import folder_words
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


# Each returns the columns of a PhotoRow that a later step depends on. If they change, that step is done again.
# `_Consequences.add_change` compares the state and the notes too.
_what_grouping_reads = attrgetter(
    "clock", "precision", "stated_offset", "floating", "fix_lat", "fix_lon", "fix_source", "camera", "pin", "directory"
)
_what_labelling_reads = attrgetter("fingerprint", "flags", "rating")


def in_showing_order(files: Iterable[FileRow]) -> list[FileWithFacts]:
    """A photo's files, except gone ones, with their facts. The first is the one to show."""
    known = [FileWithFacts(file, facts_of(file)) for file in files if file.state != State.GONE]
    if len(known) < 2:
        return known
    # For each content, the highest id of a file that has it
    newest_id = {file.fingerprint: file.id for file, _ in sorted(known, key=lambda each: each.row.id)}

    def order(each: FileWithFacts) -> tuple[Any, ...]:
        file, facts = each
        is_unreadable = facts.stub or bool(file.problem)
        return (
            file.state,  # present before offline
            is_unreadable,
            showing_order(os.fsdecode(file.name), facts),  # such as a JPEG before its RAW
            -newest_id[file.fingerprint],  # of two copies, the one that has been edited since
            file.id,
        )

    return sorted(known, key=order)


def names_with(given: Iterable[str], said: dict[str, bool]) -> list[str]:
    """The keywords or albums `given` by files, plus those that are True in the user's `said`, less those False."""
    return [name for name, is_on in (dict.fromkeys(given, True) | said).items() if is_on]


def best_stamp(of_files: Iterable[Facts]) -> Stamp:
    """The most trusted and precise of these files' dates."""
    stamps = (facts.taken for facts in of_files)
    return min(stamps, key=lambda stamp: (stamp.source_rank, stamp.precision, stamp.is_utc, stamp.clock))


def _fix(statements: StatementsAbout, files: list[FileWithFacts]) -> _Fix:
    """The photo's own position: the user's, or else one that a file records, or else one from a GPS track."""
    position = statements.get(fields.POSITION)
    if position:
        return _Fix(*position, FixSource.USER)
    if position == fields.NOWHERE:  # the user removed it
        return _Fix(None, None, FixSource.USER)
    for _, facts in files:
        if facts.position:
            return _Fix(*facts.position, FixSource.RECORDED)
    if tracked := statements.get(fields.TRACK_POSITION):
        return _Fix(*tracked, FixSource.TRACK)
    return _Fix(None, None, FixSource.NONE)


class _Time(NamedTuple):
    stamp: Stamp  # the date that was chosen, with its source and precision
    clock: int
    offset: int | None  # from UTC
    floating: int | None = None  # the instant, if that is all that is known


def _time(statements: StatementsAbout, files: list[FileWithFacts], fix: _Fix, old: PhotoRow) -> _Time:
    if taken := statements.get(fields.TAKEN):
        stamp = Stamp(taken.clock, DateSource.USER, offset=None, precision=taken.precision)
    else:
        stamp = best_stamp(facts for _, facts in files)
    offset = stamp.offset
    if offset is None and fix.lat is not None and fix.lon is not None and stamp.precision == Precision.SECOND:
        # The position gives the time zone.
        offset = offset_at((fix.lat, fix.lon), stamp.clock, is_utc=stamp.is_utc)
    if not stamp.is_utc:
        return _Time(stamp, stamp.clock, offset)
    instant = stamp.clock  # this stamp is in UTC, as those of clips often are
    if offset is not None:
        return _Time(stamp, instant + offset, offset)
    # Only the instant is known. `zones.localize_utc_clips` sets the clock from the photos nearby. Keep the clock
    # if it has done so already, and otherwise use this computer's time zone until it does.
    clock = old.clock if old.floating == instant else instant + local_offset(instant)
    return _Time(stamp, clock, offset=None, floating=instant)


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
    """The id of the photo's folder. Of several, one whose name makes a title: "Anna's 40th", not "Photos from 2023"."""
    ids = list(dict.fromkeys(file.directory for file, _ in files))
    if len(ids) > 1:
        rows = catalog.directories.by_id(ids)
        for id in ids:
            if folder_words(os.path.basename(os.fsdecode(rows[id].path))) is not None:
                return id
    return ids[0]


def _row(
    catalog: Catalog, old: PhotoRow, files: list[FileWithFacts], statements: StatementsAbout, notes: Notes
) -> PhotoRow:
    file, shown = files[0]
    fix = _fix(statements, files)
    time = _time(statements, files, fix, old)
    rotation = statements.get_or(fields.ROTATION, 0)
    # The size as decoded, or until then the size that the tags give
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
        rating=max(rating, 0),  # XMP's -1, for "rejected", counts as no stars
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
        pin=statements.get_or(fields.PIN, NO_EVENT),
        notes=notes.to_json(),
        problem=file.problem or shown.problem,
    )


def _document(row: PhotoRow, files: list[FileWithFacts], notes: Notes) -> Document:
    names = {os.path.splitext(os.fsdecode(file.name))[0] for file, _ in files}
    return document(
        own=[*notes.keywords, *notes.albums, notes.caption],
        place=files[0].facts.place.split(", "),  # the place names in the shown file's tags
        file=sorted(names),
        camera=[row.camera],
    )


@dataclass
class _Consequences:
    """The work that changes to some photos make stale, gathered so as to be listed once."""

    days: set[int] = field(default_factory=set)
    events: set[int] = field(default_factory=set)
    labels: set[int] = field(default_factory=set)  # the events to label again
    directories: set[int] = field(default_factory=set)  # folders that may now give their title to other events
    lessons: bool = False

    def add_change(self, old: PhotoRow, new: PhotoRow, notes: Notes) -> None:
        """Add what the change from `old` to `new` makes stale. `notes` are those of `new`."""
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
        catalog.todo.add(Stale.EVENT, self.events - {NO_EVENT})
        catalog.todo.add(Stale.LABELS, self.labels - {NO_EVENT})
        catalog.todo.add(Stale.TITLE, catalog.events.titles_depending_on(self.directories))
        if self.lessons:
            catalog.todo.add(Stale.LESSONS)


def resolve(catalog: Catalog, ids: list[int]) -> None:
    """Bring these photos' rows, tags and search documents up to date with their files and statements.

    What that makes stale is added to the to-do list.
    """
    files_by_photo = defaultdict[int, list[FileRow]](list)
    for file in catalog.files.among("photo", ids):
        files_by_photo[file.photo].append(file)
    old_rows = catalog.photos.by_id(ids)
    statements = catalog.statements.about(Subject.PHOTO, ids)
    changed = []
    tags = []
    documents = {}
    consequences = _Consequences()
    for id in ids:
        old = old_rows.get(id) or PhotoRow(id)
        if files := in_showing_order(files_by_photo[id]):
            notes = _notes(statements[id], files)
            row = _row(catalog, old, files, statements[id], notes)
            words = _document(row, files, notes)
            tags += [Tag(id, TagKind.KEYWORD, name) for name in notes.keywords]
            tags += [Tag(id, TagKind.ALBUM, name) for name in notes.albums]
        else:  # all its files are gone
            notes = Notes.from_json(old.notes)
            row = old._replace(state=State.GONE, stack=NO_STACK)
            words = Document()
        documents[Owner.PHOTO.document_id(id)] = words
        if row != old:
            changed.append(row)
            consequences.add_change(old, row, notes)
    catalog.photos.save(changed)
    catalog.tags.replace(old_rows, (TagKind.KEYWORD, TagKind.ALBUM), tags)
    gone = (row.id for row in changed if row.state == State.GONE)
    catalog.tags.replace(gone, SCENE_KINDS, tags=())
    catalog.words.save(documents)
    consequences.add_to_todo(catalog)
