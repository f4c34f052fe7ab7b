"""Every correction that a user can make, as a named list of statements. `journal.apply` builds and makes it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, datetime, timedelta
from pathlib import Path

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.fields import Circle, Field, Statements, Subject, Taken, Value
from photoorg.catalog.rows import USERS_WORD, Flag
from photoorg.clock import Precision, add_years, to_clock, to_datetime
from photoorg.errors import PhotoorgError
from photoorg.geo import to_positions, valid_position
from photoorg.labels import vocabulary
from photoorg.library import browse, folders
from photoorg.library.library import Library
from photoorg.media import dates
from photoorg.media.facts import Stamp
from photoorg.paths import parts_below
from photoorg.places.place import Suggestion
from photoorg.places.tracks import Track, locate
from photoorg.places.zones import offset_at
from photoorg.search.periods import parse_period
from photoorg.text import readable, terms

MAX_NAME, MAX_CAPTION = 200, 10_000
_EARLIEST = to_clock(datetime(1826, 1, 1))
_LATEST = to_clock(datetime(2201, 1, 1))

Ids = Sequence[int]


@dataclass(frozen=True)
class Correction:
    name: str  # as Undo shows it
    statements: Statements


def together(corrections: Sequence[Correction]) -> Correction:
    return Correction(", ".join(c.name for c in corrections), [s for c in corrections for s in c.statements])


def _text(text: str, limit: int = MAX_NAME) -> str:
    if len(text) > limit:
        raise PhotoorgError(f"That text is longer than the limit of {limit:,} characters.")
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", readable(text)).strip()


def _name(text: str) -> str:
    if not (name := " ".join(_text(text).split())):
        raise PhotoorgError("A name cannot be empty.")
    return name


def _same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def _as_known(typed: str, known: Iterable[str]) -> str:
    """So that "grandma" does not become a second keyword beside "Grandma"."""
    same = [name for name in known if _same_name(name, typed)]
    return typed if typed in same else same[0] if same else _name(typed)


# Words and labels


def set_keyword(library: Library, ids: Ids, keyword: str, is_on: bool) -> Correction:
    keyword = _as_known(keyword, library.catalog.tags.names("keyword"))
    if is_on:
        return Correction(f"Add keyword “{keyword}”", fields.KEYWORD.of_each(ids, True, keyword))
    had = (tag for tag in library.catalog.tags.of(ids) if tag.kind == "keyword" and _same_name(tag.name, keyword))
    return Correction(f"Remove keyword “{keyword}”", [fields.KEYWORD.of(t.photo, False, t.name) for t in had])


def _label_id(typed: str, ours: Iterable[vocabulary.Label], own: Iterable[str]) -> str:
    """A label of ours, by its id or name, or else one of the user's own."""
    same = (label.id for label in ours if terms(typed) in (terms(label.id), terms(label.name)))
    return next(same, None) or _as_known(typed, own)


def set_scene(library: Library, ids: Ids, scene: str, is_on: bool) -> Correction:
    id = _label_id(_name(scene), vocabulary.scenes().values(), library.catalog.tags.names("scene"))
    return Correction(
        f"{'Add' if is_on else 'Remove'} {vocabulary.scene(id).name}", fields.SCENE.of_each(ids, is_on, id)
    )


def set_caption(ids: Ids, caption: str) -> Correction:
    return Correction("Set caption", fields.CAPTION.of_each(ids, _text(caption, MAX_CAPTION)))


def set_rating(ids: Ids, stars: int) -> Correction:
    return Correction("Set rating", fields.RATING.of_each(ids, stars))


def set_favourite(ids: Ids, is_on: bool) -> Correction:
    return Correction("Add to favourites" if is_on else "Remove from favourites", fields.FAVOURITE.of_each(ids, is_on))


def set_hidden(ids: Ids, is_on: bool) -> Correction:
    return Correction("Hide" if is_on else "Unhide", fields.HIDDEN.of_each(ids, is_on))


def _all_have(library: Library, ids: Ids, flag: int) -> bool:
    return all(photo.flags & flag for photo in library.catalog.photos.by_id(ids).values())


def toggle_favourite(library: Library, ids: Ids) -> Correction:
    return set_favourite(ids, not _all_have(library, ids, Flag.FAVOURITE))


def toggle_hidden(library: Library, ids: Ids) -> Correction:
    return set_hidden(ids, not _all_have(library, ids, Flag.HIDDEN))


def rotate(library: Library, ids: Ids, degrees: int) -> Correction:
    photos = library.catalog.photos.by_id(ids).values()
    return Correction("Rotate", [fields.ROTATION.of(p.id, (p.turn + degrees) % 360) for p in photos])


# Time and place


def _unpinned(library: Library, ids: Ids) -> Statements:
    """Photos given another time are free to find their event there, unless their whole event goes with them."""
    chosen, photos = set(ids), library.catalog.photos
    pins = {photo.pin for photo in photos.by_id(ids).values()} - {0}
    members = photos.of_events(pins)
    partial = {photo.event for photo in members if photo.id not in chosen}
    return fields.PIN.of_each((photo.id for photo in members if photo.id in chosen and photo.event in partial), None)


def typed_date(text: str) -> Stamp | None:
    """As much as is known: a year, a month or a day as search reads them, or a day and a time."""
    time = re.search(r"[ ,T]+(\d\d?:\d\d(?::\d\d)?)$", text := text.strip()[:MAX_NAME])
    period = parse_period(text[: time.start()] if time else text, datetime.now().date())
    if not period or len(period.spans) > 1:
        return None
    first, end = period.spans[0]
    days, day = (end - first).days, first.isoformat()
    if days == 1:
        return dates.from_tag(f"{day} {time[1]}" if time else day, "user")
    is_whole = (
        first.day == end.day == 1 and not time and (days <= 31 or (first.month == end.month == 1 and days <= 366))
    )
    return dates.from_tag(day[: 7 if days <= 31 else 4], "user") if is_whole else None


def set_date(library: Library, ids: Ids, date: str) -> Correction:
    """With a time, the earliest photo gets it, and others whose times are known keep their distance from that one."""
    if not (stamp := typed_date(date)):
        raise PhotoorgError(f"{date[:40]!r} is not one past date, such as June 1987 or 1987-06-20 14:30.")
    photos = library.catalog.photos.by_id(ids).values()
    start = min((photo.clock for photo in photos if photo.precision == Precision.SECOND), default=0)
    statements = _unpinned(library, ids)
    for photo in photos:
        later = photo.clock - start if photo.precision == stamp.precision == Precision.SECOND else 0
        statements.append(fields.TAKEN.of(photo.id, Taken(stamp.clock + later, Precision(stamp.precision))))
    return Correction("Set date", statements)


def shift_time(library: Library, ids: Ids, by: timedelta, years: int = 0) -> Correction:
    """It is the new times that are kept, not the shift, so no later change to a file can add it twice."""
    photos = [photo for photo in library.catalog.photos.by_id(ids).values() if photo.precision < Precision.NONE]
    statements = Statements()
    for photo in photos:
        year = to_datetime(photo.clock).year + years
        clock = add_years(photo.clock, years) + round(by.total_seconds()) if MINYEAR <= year <= MAXYEAR else None
        if clock is None or not _EARLIEST < clock < _LATEST:
            raise PhotoorgError("That would put a photo outside the years 1826 to 2200.")
        statements.append(fields.TAKEN.of(photo.id, Taken(clock, Precision(photo.precision))))
    return Correction("Shift time", statements + _unpinned(library, [photo.id for photo in photos]))


def set_place(ids: Ids, place: Suggestion | None) -> Correction:
    """None says that they have no place, whatever their files say."""
    position, name = ((place.lat, place.lon), place.name) if place else (fields.NOWHERE, "")
    statements = fields.POSITION.of_each(ids, position) + fields.PLACE_NAME.of_each(ids, name)
    return Correction(f"Set place to {place.text}" if place else "Remove place", statements)


def geotag(library: Library, track: Track, name: str) -> Correction:
    """Positions from a track, for the photos that it covers and that have none of their own."""
    margin = 15 * 3600
    first, last = int(track.instants[0]), int(track.instants[-1])
    photos = library.catalog.photos.between(first - margin, last + margin)
    photos = [p for p in photos if p.precision == Precision.SECOND and p.fix_source in ("", "track")]
    photos = [photo for photo in photos if not photo.flags & (Flag.SCREENSHOT | Flag.DRAWN)]
    lats, lons = to_positions(track.points)
    instants = []
    for photo in photos:  # a camera that does not know its zone is taken to show the track's local time
        at = min(int(np.searchsorted(track.instants, photo.clock)), len(lats) - 1)
        offset = offset_at((lats[at], lons[at]), photo.clock) if photo.stated_offset is None else photo.stated_offset
        instants.append(photo.floating or photo.clock - (offset or 0))
    spots = np.round(np.transpose(to_positions(locate(track, np.array(instants, float)))), 6).tolist()
    found = [
        fields.TRACK_POSITION.of(p.id, (spot[0], spot[1]))
        for p, spot in zip(photos, spots, strict=True)
        if valid_position(*spot)
    ]
    if not found:
        raise PhotoorgError(
            f"{name} covers no photo that lacks a position. If a camera's clock is off, shift it first."
        )
    return Correction(f"Geotag {len(found):,} from {readable(name)}", found)


def add_own_place(name: str, lat: float, lon: float, radius_km: float, photos: Ids = ()) -> Correction:
    """`photos` give up any other name that they were given by hand."""
    if not (valid_position(lat, lon) and 0 < radius_km <= fields.MAX_RADIUS_KM):
        raise PhotoorgError("A place needs a latitude, a longitude, and a radius of at most 500 km.")
    place = fields.OWN_PLACE.of(0, Circle(lat, lon, radius_km), _name(name))
    return Correction(f"Add place “{place.key}”", [place, *fields.PLACE_NAME.of_each(photos, None)])


def remove_own_place(name: str) -> Correction:
    return Correction(f"Remove place “{name}”", [fields.OWN_PLACE.of(0, None, _name(name))])


# Events. Whatever is said of one pins its photos to it, so that regrouping cannot take the word from them.


def _pinned(event: int, photos: Iterable[int]) -> Statements:
    return [fields.PINNED.of(event, True), *fields.PIN.of_each(photos, event)]


def _as_they_are(library: Library, events: Iterable[int]) -> Statements:
    """The statements that keep these events' photos in them."""
    events = set(events)
    members = library.catalog.photos.of_events(events)
    if events - {photo.event for photo in members}:
        raise PhotoorgError("That event has just been regrouped. Choose it again.")
    return fields.PINNED.of_each(events, True) + [fields.PIN.of(photo.id, photo.event) for photo in members]


def _of_events(library: Library, events: Ids, field: Field[Value], value: Value) -> Statements:
    return _as_they_are(library, events) + field.of_each(events, value)


def set_event_title(library: Library, events: Ids, title: str) -> Correction:
    """An empty title goes back to ours."""
    return Correction("Rename event", _of_events(library, events, fields.TITLE, " ".join(_text(title).split())))


def set_trip_title(library: Library, trip: int, title: str) -> Correction:
    events = [event.id for event in library.catalog.events.having(trip=trip)]
    if not events:
        raise PhotoorgError("That trip has just been regrouped. Choose it again.")
    first, *others = events
    cleared = fields.TRIP_TITLE.of_each(others, None)
    return Correction(
        "Rename trip", cleared + _of_events(library, [first], fields.TRIP_TITLE, " ".join(_text(title).split()))
    )


def set_event_label(library: Library, events: Ids, label: str) -> Correction:
    """An empty label, or "none", says that it is no particular occasion."""
    known = vocabulary.event_labels().values(), library.catalog.events.labels()
    id = "" if label.strip().lower() in ("", "none") else _label_id(_name(label), *known)
    statements = _of_events(library, events, fields.LABEL, id) + fields.NOT_LABEL.of_each(events, None, id)
    kin = {"", id, vocabulary.event_label(id).category}
    wrong = (
        e for e in library.catalog.events.by_id(events).values() if e.label not in kin and e.confidence != USERS_WORD
    )
    statements += [fields.NOT_LABEL.of(event.id, True, event.label) for event in wrong]  # a lesson against it
    return Correction(f"Label event {vocabulary.event_label(id).name}" if id else "Remove event label", statements)


def set_cover(library: Library, photo: int) -> Correction:
    return Correction("Set cover", _of_events(library, [library.catalog.photos[photo].event], fields.COVER, photo))


def merge_events(library: Library, events: Ids) -> Correction:
    """Into the largest, which takes over any title or label that it lacks."""
    rows = sorted(library.catalog.events.by_id(events).values(), key=lambda event: (event.size, -event.start))
    if len(rows) < 2:
        raise PhotoorgError("Choose photos from two or more events to merge them.")
    said, kept = library.catalog.said.about(Subject.EVENT, events), rows[-1].id
    words = [
        statement
        for row in rows
        for statement in said[row.id].restated_of(kept)
        if statement.value or statement.field is not fields.TITLE
    ]
    return Correction(
        "Merge events", words + _pinned(kept, (photo.id for photo in library.catalog.photos.of_events(events)))
    )


def move_photos(library: Library, ids: Ids, event: int | None) -> Correction:
    """To an event, or to a new one of their own."""
    touched = browse.events_of(library, ids)
    if event:
        return Correction("Move to event", _as_they_are(library, [*touched, event]) + _pinned(event, ids))
    new = library.catalog.events.next_id()
    library.catalog.events.reserve([new])  # for good, so that it is still free for a redo
    return Correction("Make new event", _as_they_are(library, touched) + _pinned(new, ids))


def split_event(library: Library, photo: int) -> Correction:
    """This photo starts a new event, with those after it."""
    members = [row.id for row in library.catalog.photos.of_events([library.catalog.photos[photo].event])]
    if photo not in members:
        raise PhotoorgError("That photo has just left the library.")
    if members[0] == photo:
        raise PhotoorgError("This photo already starts its event.")
    return Correction("Split event", move_photos(library, members[members.index(photo) :], None).statements)


# Albums, saved searches and folders


def set_album(library: Library, ids: Ids, album: str, is_on: bool) -> Correction:
    album = _as_known(album, browse.albums(library))
    members = ids if is_on else sorted(set(ids) & set(library.catalog.tags.photos("album", album)))
    statements = fields.ALBUM.of_each(members, is_on, album)
    if members:  # the album stays, though its last photo leaves
        statements.append(fields.ALBUM_EXISTS.of(0, True, album))
    return Correction(f"Add to “{album}”" if is_on else f"Remove from “{album}”", statements)


def _members(library: Library, album: str) -> list[int]:
    """Also those whose files are away, and may come back."""
    added = (each.id for each in library.catalog.said.every(fields.ALBUM) if each.key == album and each.value)
    return sorted({*added, *library.catalog.tags.photos("album", album)})


def delete_album(library: Library, album: str) -> Correction:
    members = fields.ALBUM.of_each(_members(library, album), False, album)
    return Correction(f"Delete album “{album}”", [fields.ALBUM_EXISTS.of(0, None, album), *members])


def rename_album(library: Library, album: str, name: str) -> Correction:
    added = fields.ALBUM.of_each(_members(library, album), True, name := _name(name))
    return Correction(
        "Rename album", [*delete_album(library, album).statements, fields.ALBUM_EXISTS.of(0, True, name), *added]
    )


def save_search(name: str, query: str | None) -> Correction:
    """None deletes it."""
    verb = "Delete" if query is None else "Save"
    return Correction(f"{verb} search “{_name(name)}”", [fields.SAVED_SEARCH.of(0, query, _name(name))])


def leave_out_folder(library: Library, folder: Path) -> Correction:
    """Removes one of the library's folders, or excludes a folder within one. No file is touched."""
    known = folders.folders(library)
    path = str(folder) if str(folder) in known.included else folders.known_path(library, folder)
    if not known.holds(path):
        raise PhotoorgError(f"{path} is not in the library.")
    if path not in known.included and not folders.is_known(library, path):
        raise PhotoorgError(f"There is no folder {path}. Check the name.")
    inner = [folders.statement(other, None) for other in known.included if parts_below(other, path) is not None]
    exclusion = [] if path in known.roots else [folders.statement(path, False)]
    return Correction(f"{'Exclude' if exclusion else 'Remove'} folder “{readable(Path(path).name)}”", inner + exclusion)
