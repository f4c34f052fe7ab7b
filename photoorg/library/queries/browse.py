"""Photos, events and trips as the window and the command line show them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from photoorg.batches import in_batches
from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import USERS_CONFIDENCE, DirectoryRow, EventRow, FileRow, Flag, PhotoRow, State, Tag, TagKind
from photoorg.catalog.tables.texts import TEXT_STAGE
from photoorg.clock import Precision, dates_text, to_clock, to_datetime
from photoorg.errors import PhotoorgError
from photoorg.inference.labels.guessing import looks_like
from photoorg.inference.place_names import read_places
from photoorg.inference.resolve import FileWithFacts, in_showing_order
from photoorg.labels import vocabulary
from photoorg.library.folders import known_path
from photoorg.media.companions import family_name
from photoorg.media.facts import DateSource
from photoorg.ocr.lines import as_text, from_stored
from photoorg.paths import as_on_disk
from photoorg.places.place import Place
from photoorg.places.sight import Sight

__all__ = ["DateSource", "Event", "Label", "LocationSource", "Photo", "Place", "Sight", "Trip"]

_PHOTOS_PER_QUERY = 2000
_LONGEST_TYPED = 1000  # longer than any title, and within SQLite's limit on a pattern


class LocationSource(StrEnum):
    RECORDED = "recorded"
    TRACK = "track"
    USER = "user"
    ESTIMATED = "estimated"  # from the photos taken around then


@dataclass(frozen=True)
class Label:
    id: str
    name: str
    confidence: float = 0  # from 0 to 1; left at 0 in headings and in lists of choices
    is_users: bool = False  # the user said so; otherwise it is our guess


@dataclass(frozen=True)
class Photo:
    id: int
    files: list[str]  # the shown one first
    taken: datetime  # by the local clock; `precision` says how much of it is known
    precision: Precision
    utc_offset: int | None  # in seconds; its own, or else a close neighbour's
    time_source: DateSource
    lat: float | None
    lon: float | None
    location_source: LocationSource | None
    place: Place | None
    width: int  # this and `height` are as shown, after `rotation`
    height: int
    rotation: int  # the user's, in degrees clockwise
    fingerprint: int  # it names the thumbnail
    scenes: list[Label]
    notes: Notes
    text: str  # what can be read in the picture
    camera: str
    exposure: str  # such as "35 mm  f/2.8  1/250 s  ISO 100"
    seconds: float  # a clip's length
    rating: int
    event: int
    is_video: bool
    is_favourite: bool
    is_hidden: bool
    is_offline: bool
    problem: str  # why its file could not be read; empty if it could


@dataclass(frozen=True)
class Event:
    id: int
    title: str
    title_source: str  # a TitleSource
    label: Label | None
    category: str | None  # the id of the broad label that its label is, or is a finer kind of
    start: datetime
    end: datetime
    dates: str
    place: Place | None
    looks_like: Sight | None  # a guess from its pictures, if it has no position
    size: int
    trip: int  # 0 for none
    cover: int  # a photo's id


@dataclass(frozen=True)
class Trip:
    id: int
    title: str
    dates: str  # empty if the title has them


def _label(known: vocabulary.Label, confidence: float) -> Label:
    """The label as it is shown. A stored confidence of USERS_CONFIDENCE, which is above 1, marks the user's own."""
    return Label(known.id, known.name, min(confidence, 1), is_users=confidence == USERS_CONFIDENCE)


def _paths(files: list[FileWithFacts], folders: dict[int, DirectoryRow], displaced: set[int]) -> list[str]:
    """The files' paths. `displaced` are the ids of folders at whose paths another drive is mounted now.

    An offline file in such a folder is left out. If that leaves none, the shown file is listed anyway.
    """
    listed = [file for file, _ in files if file.state == State.PRESENT or file.directory not in displaced]
    if not listed:
        listed = [files[0].row]
    return [os.fsdecode(os.path.join(folders[file.directory].path, file.name)) for file in listed]


def _location_source(row: PhotoRow) -> LocationSource | None:
    if row.lat is None:
        return None
    return LocationSource(row.fix_source) if row.fix_source else LocationSource.ESTIMATED


def _batch_of_photos(catalog: Catalog, ids: Sequence[int]) -> Iterator[Photo]:
    files = defaultdict[int, list[FileRow]](list)
    scenes = defaultdict[int, list[Tag]](list)
    with catalog.db.reading():
        rows = catalog.photos.by_id(ids)
        for file in catalog.files.among("photo", ids):
            files[file.photo].append(file)
        for tag in catalog.tags.of(ids):
            if tag.kind == TagKind.SCENE:
                scenes[tag.photo].append(tag)
        places = read_places(catalog, {row.place for row in rows.values()})
        folders = catalog.directories.by_id({file.directory for group in files.values() for file in group})
        displaced = catalog.directories.displaced(folders)
        texts = catalog.results.values(TEXT_STAGE, ids)
    for id in ids:
        live_files = in_showing_order(files[id])
        if id not in rows or not live_files:
            continue
        row = rows[id]
        shown = live_files[0].facts
        yield Photo(
            id=id,
            files=_paths(live_files, folders, displaced),
            taken=to_datetime(row.clock),
            precision=Precision(row.precision),
            utc_offset=row.utc_offset,
            time_source=DateSource(row.time_source),
            lat=row.lat,
            lon=row.lon,
            location_source=_location_source(row),
            place=places.get(row.place),
            width=row.width,
            height=row.height,
            rotation=row.rotation,
            fingerprint=row.fingerprint,
            scenes=[_label(vocabulary.scene(tag.name), tag.confidence) for tag in scenes[id]],
            notes=Notes.from_json(row.notes),
            text=as_text(from_stored(texts.get(id))),
            camera=row.camera,
            exposure=shown.exposure,
            seconds=shown.seconds,
            rating=row.rating,
            event=row.event,
            is_video=bool(row.flags & Flag.VIDEO),
            is_favourite=bool(row.flags & Flag.FAVOURITE),
            is_hidden=bool(row.flags & Flag.HIDDEN),
            is_offline=row.state == State.OFFLINE,
            problem=row.problem,
        )


def photos(catalog: Catalog, ids: Sequence[int]) -> Iterator[Photo]:
    """Yield those of these photos that are in the library, in the order given, with a batch in memory at a time."""
    for batch in in_batches(ids, _PHOTOS_PER_QUERY):
        yield from _batch_of_photos(catalog, batch)


def every_photo(catalog: Catalog) -> list[int]:
    """The ids of all photos, hidden and offline ones too, the oldest first."""
    snapshot = catalog.snapshot()
    return list(snapshot.in_time_order(snapshot.photos.state != State.GONE).tolist())


def _event(row: EventRow, place: Place | None) -> Event:
    label = vocabulary.event_label(row.label)
    return Event(
        id=row.id,
        title=row.title,
        title_source=row.title_source,
        label=_label(label, row.confidence) if row.label else None,
        category=label.category,
        start=to_datetime(row.start),
        end=to_datetime(row.end),
        dates=dates_text(row.start, row.end, Precision(row.precision)),
        place=place,
        looks_like=looks_like(row),
        size=row.size,
        trip=row.trip,
        cover=row.cover,
    )


def events(catalog: Catalog, ids: Iterable[int] | None = None) -> list[Event]:
    """The events with these ids, or else all, the oldest first. Any that has no photos is left out."""
    rows = catalog.events.having() if ids is None else catalog.events.by_id(ids).values()
    with_photos = sorted((row for row in rows if row.size), key=lambda row: row.instant)
    places = read_places(catalog, {row.place for row in with_photos})
    return [_event(row, places.get(row.place)) for row in with_photos]


def trips(catalog: Catalog, ids: Iterable[int]) -> dict[int, Trip]:
    """These trips, by id. A title that we made includes the dates, so only a named trip has them separately."""
    rows = catalog.trips.by_id(ids).values()
    return {row.id: Trip(row.id, row.title, dates_text(row.start, row.end) if row.is_named else "") for row in rows}


def photo_of_file(catalog: Catalog, file: Path) -> int:
    """The id of the photo that has this file, however its path is spelled. Raises PhotoorgError if none has."""
    directories = catalog.directories.having(path=os.fsencode(known_path(catalog, file.parent)))

    def rows_named(name: str) -> list[FileRow]:
        """The folder's files of this name that have not gone, present ones before offline ones."""
        family = os.fsencode(family_name(name))
        rows = []
        for directory in directories:
            rows += catalog.files.having(directory=directory.id, family=family, name=os.fsencode(name))
        return sorted((row for row in rows if row.state != State.GONE), key=lambda row: row.state)

    # Try the name as it was typed, and then with the disk's own case and accents.
    for row in rows_named(file.name) or rows_named(os.path.basename(as_on_disk(str(file)))):
        photo = catalog.photos.get(row.photo)
        if photo and photo.event:
            return photo.id
    raise PhotoorgError(f"{file} is not in the library. Run `photoorg index` on its folder first.")


def other_events(catalog: Catalog, photo: Photo, typed: str) -> list[Event]:
    """Events that the photo could be moved to: those with the typed text in their titles, the closest in time first."""
    ids = catalog.events.closest(to_clock(photo.taken), typed.strip()[:_LONGEST_TYPED])
    return sorted(events(catalog, set(ids) - {photo.event}), key=lambda event: ids.index(event.id))


def events_of(catalog: Catalog, ids: Sequence[int]) -> list[int]:
    """The ids of these photos' events, in the photos' order."""
    rows = catalog.photos.by_id(ids)
    return list(dict.fromkeys(rows[id].event for id in ids if id in rows and rows[id].event))


def trips_of(catalog: Catalog, events: Sequence[int]) -> list[int]:
    """The ids of the trips that these events are on."""
    return sorted({event.trip for event in catalog.events.by_id(events).values() if event.trip})


def photos_of_events(catalog: Catalog, events: Sequence[int]) -> list[int]:
    """The ids of these events' photos, but for hidden ones."""
    return [photo.id for photo in catalog.photos.of_events(events) if not photo.flags & Flag.HIDDEN]


def photos_of_camera(catalog: Catalog, photo: int) -> list[int]:
    """The ids of the photos that this one's camera took on its trip, or else in its event."""
    row = catalog.photos[photo]
    trip = catalog.events[row.event].trip
    around = [event.id for event in catalog.events.having(trip=trip)] if trip else [row.event]
    return [other.id for other in catalog.photos.of_events(around) if other.camera == row.camera]


def scene_choices(catalog: Catalog) -> list[Label]:
    """Our scenes and the user's own, by name."""
    ids = dict.fromkeys([*vocabulary.scenes(), *catalog.tags.names(TagKind.SCENE)])
    return sorted((Label(id, vocabulary.scene(id).name) for id in ids), key=lambda label: label.name.casefold())


def event_label_choices(catalog: Catalog) -> list[Label]:
    """Our labels for events and the user's own, by name."""
    own = (statement.value for statement in catalog.statements.every(fields.LABEL) if statement.value)
    ids = dict.fromkeys([*vocabulary.event_labels(), *own])
    return sorted((Label(id, vocabulary.event_label(id).name) for id in ids), key=lambda label: label.name.casefold())


def keyword_choices(catalog: Catalog) -> list[str]:
    return catalog.tags.names(TagKind.KEYWORD)


def albums(catalog: Catalog) -> list[str]:
    """The sorted names of the albums: those that the user made, and those that files' metadata names."""
    return sorted(
        {*catalog.statements.of_library(fields.ALBUM_EXISTS), *catalog.tags.names(TagKind.ALBUM)}, key=str.casefold
    )


def saved_searches(catalog: Catalog) -> dict[str, str]:
    """By name, each saved search's query."""
    return catalog.statements.of_library(fields.SAVED_SEARCH)
