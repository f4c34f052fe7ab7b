"""Photos, events and trips as the window and the command line show them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import USERS_WORD, FileRow, Flag, State, Tag
from photoorg.clock import Precision, dates_text, to_clock, to_datetime
from photoorg.errors import PhotoorgError
from photoorg.inference.place_names import read_places
from photoorg.inference.resolve import in_showing_order
from photoorg.labels import vocabulary
from photoorg.library.folders import known_path
from photoorg.media.companions import family_name
from photoorg.paths import as_on_disk
from photoorg.places.place import Place

__all__ = ["Event", "Label", "Photo", "Place", "Trip"]

_BATCH = 2000


@dataclass(frozen=True)
class Label:
    id: str
    name: str
    confidence: float = 0
    is_users: bool = False


@dataclass(frozen=True)
class Photo:
    id: int
    files: list[str]  # the shown one first
    taken: datetime
    precision: Precision
    utc_offset: int | None
    time_source: str
    lat: float | None
    lon: float | None
    location_source: str | None
    place: Place | None
    width: int
    height: int
    rotation: int
    fingerprint: int  # it names the thumbnail
    scenes: list[Label]
    notes: Notes
    camera: str
    exposure: str
    seconds: float
    rating: int
    event: int
    is_video: bool
    is_favourite: bool
    is_hidden: bool
    is_offline: bool
    problem: str


@dataclass(frozen=True)
class Event:
    id: int
    title: str
    title_source: str
    label: Label | None
    category: str | None
    start: datetime
    end: datetime
    dates: str
    place: Place | None
    size: int
    trip: int
    cover: int


@dataclass(frozen=True)
class Trip:
    id: int
    title: str
    dates: str  # empty if the title has them


def _label(known: vocabulary.Label, confidence: float) -> Label:
    return Label(known.id, known.name, min(confidence, 1), confidence == USERS_WORD)


def _some_photos(catalog: Catalog, ids: Sequence[int]) -> Iterator[Photo]:
    files = defaultdict[int, list[FileRow]](list)
    scenes = defaultdict[int, list[Tag]](list)
    with catalog.db.reading():
        rows = catalog.photos.by_id(ids)
        for file in catalog.files.among("photo", ids):
            files[file.photo].append(file)
        for tag in catalog.tags.of(ids):
            if tag.kind == "scene":
                scenes[tag.photo].append(tag)
        places = read_places(catalog, {row.place for row in rows.values()})
        folders = catalog.directories.by_id({file.directory for group in files.values() for file in group})
        displaced = catalog.directories.displaced(folders)
    for row in (rows[id] for id in ids if id in rows):
        if not (known := in_showing_order(files[row.id])):
            continue
        # A path that now leads to another drive is listed only for a photo that has no other.
        listed = [file for file, _ in known if file.state == State.PRESENT or file.directory not in displaced]
        yield Photo(
            id=row.id,
            files=[
                os.fsdecode(os.path.join(folders[file.directory].path, file.name)) for file in listed or [known[0][0]]
            ],
            taken=to_datetime(row.clock),
            precision=Precision(row.precision),
            utc_offset=row.utc_offset,
            time_source=row.time_source,
            lat=row.lat,
            lon=row.lon,
            location_source=None if row.lat is None else row.fix_source or "estimated",
            place=places.get(row.place),
            width=row.width,
            height=row.height,
            rotation=row.rotation,
            fingerprint=row.fingerprint,
            scenes=[_label(vocabulary.scene(tag.name), tag.confidence) for tag in scenes[row.id]],
            notes=Notes.from_json(row.notes),
            camera=row.camera,
            exposure=known[0][1].exposure,
            seconds=known[0][1].seconds,
            rating=row.rating,
            event=row.event,
            is_video=bool(row.flags & Flag.VIDEO),
            is_favourite=bool(row.flags & Flag.FAVOURITE),
            is_hidden=bool(row.flags & Flag.HIDDEN),
            is_offline=row.state == State.OFFLINE,
            problem=row.problem,
        )


def photos(catalog: Catalog, ids: Sequence[int]) -> Iterator[Photo]:
    """In the order given, a batch in memory at a time."""
    for at in range(0, len(ids), _BATCH):
        yield from _some_photos(catalog, ids[at : at + _BATCH])


def every_photo(catalog: Catalog) -> list[int]:
    """Hidden and offline ones too, oldest first."""
    columns = catalog.snapshot().photos
    ids = np.flatnonzero(columns.state < State.GONE)
    return list(ids[np.argsort(columns.instant[ids], kind="stable")].tolist())


def events(catalog: Catalog, ids: Iterable[int] | None = None) -> list[Event]:
    """These, or all; oldest first."""
    table = catalog.events
    rows = sorted(
        (row for row in (table.having() if ids is None else table.by_id(ids).values()) if row.size),
        key=lambda r: r.instant,
    )
    places = read_places(catalog, {row.place for row in rows})
    return [
        Event(
            id=row.id,
            title=row.title,
            title_source=row.title_source,
            label=_label(vocabulary.event_label(row.label), row.confidence) if row.label else None,
            category=vocabulary.event_label(row.label).category,
            start=to_datetime(row.start),
            end=to_datetime(row.end),
            dates=dates_text(row.start, row.end, Precision(row.precision)),
            place=places.get(row.place),
            size=row.size,
            trip=row.trip,
            cover=row.cover,
        )
        for row in rows
    ]


def trips(catalog: Catalog, ids: Iterable[int]) -> dict[int, Trip]:
    rows = catalog.trips.by_id(ids).values()
    return {row.id: Trip(row.id, row.title, dates_text(row.start, row.end) if row.is_named else "") for row in rows}


def photo_of_file(catalog: Catalog, file: Path) -> int:
    directories = catalog.directories.having(path=os.fsencode(known_path(catalog, file.parent)))

    def rows_named(name: str) -> list[FileRow]:
        names = {"family": os.fsencode(family_name(name)), "name": os.fsencode(name)}
        rows = (row for directory in directories for row in catalog.files.having(directory=directory.id, **names))
        return sorted((row for row in rows if row.state != State.GONE), key=lambda row: row.state)

    for row in rows_named(file.name) or rows_named(os.path.basename(as_on_disk(str(file)))):
        if (photo := catalog.photos.get(row.photo)) and photo.event:
            return photo.id
    raise PhotoorgError(f"{file} is not in the library. Run `photoorg index` on its folder first.")


def other_events(catalog: Catalog, photo: Photo, typed: str) -> list[Event]:
    """Some that the photo could be moved to: those with this in their titles, the closest in time first."""
    ids = catalog.events.closest(to_clock(photo.taken), typed.strip())
    return sorted(events(catalog, set(ids) - {photo.event}), key=lambda event: ids.index(event.id))


def events_of(catalog: Catalog, ids: Sequence[int]) -> list[int]:
    """The ids of these photos' events, in the photos' order."""
    rows = catalog.photos.by_id(ids)
    return list(dict.fromkeys(rows[id].event for id in ids if id in rows and rows[id].event))


def photos_of_events(catalog: Catalog, events: Sequence[int]) -> list[int]:
    """The ids of these events' photos, but for hidden ones."""
    return [photo.id for photo in catalog.photos.of_events(events) if not photo.flags & Flag.HIDDEN]


def photos_of_camera(catalog: Catalog, photo: int) -> list[int]:
    """What this photo's camera took around then: on its trip, or else in its event."""
    row = catalog.photos[photo]
    trip = catalog.events[row.event].trip
    around = [event.id for event in catalog.events.having(trip=trip)] if trip else [row.event]
    return [other.id for other in catalog.photos.of_events(around) if other.camera == row.camera]


def scene_choices(catalog: Catalog) -> list[Label]:
    ids = dict.fromkeys([*vocabulary.scenes(), *catalog.tags.names("scene")])
    return sorted((Label(id, vocabulary.scene(id).name) for id in ids), key=lambda label: label.name.casefold())


def event_label_choices(catalog: Catalog) -> list[Label]:
    own = (statement.value for statement in catalog.statements.every(fields.LABEL) if statement.value)
    ids = dict.fromkeys([*vocabulary.event_labels(), *own])
    return sorted((Label(id, vocabulary.event_label(id).name) for id in ids), key=lambda label: label.name.casefold())


def keyword_choices(catalog: Catalog) -> list[str]:
    return catalog.tags.names("keyword")


def albums(catalog: Catalog) -> list[str]:
    return sorted({*catalog.statements.of_library(fields.ALBUM_EXISTS), *catalog.tags.names("album")}, key=str.casefold)


def saved_searches(catalog: Catalog) -> dict[str, str]:
    return catalog.statements.of_library(fields.SAVED_SEARCH)
