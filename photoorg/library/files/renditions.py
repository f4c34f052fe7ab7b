"""What a new JPEG may say. It starts with no tags at all, and gets only what is listed here."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from photoorg.catalog import fields
from photoorg.catalog.fields import Dated, Statements, Taken
from photoorg.clock import Precision
from photoorg.inference.place_names import read_places
from photoorg.library.files.changes import word_of
from photoorg.library.files.drafts import Rendition
from photoorg.library.files.lookout import Checked
from photoorg.library.files.privacy import PlaceFilter, names_of
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.media.metadata.sidecar import Changes

_DATE_TAKEN, _OFFSET_TAKEN = 0x9003, 0x9011


class Renditions:
    """For one export."""

    def __init__(self, library: Library, long_side: int | None, keep_location: bool, keep_names: bool) -> None:
        self._library = library
        self._long_side = long_side
        self._keep_location = keep_location
        self._keep_names = keep_names

    @cached_property
    def _filter(self) -> PlaceFilter:
        return PlaceFilter(
            self._library.gazetteers.current(), self._library.catalog.statements.of_library(fields.OWN_PLACE)
        )

    def _place_names(self, photo: browse.Photo, files: Sequence[Checked]) -> list[str]:
        """All that the catalog and the photo's files call its place, its event's and its trip's."""
        catalog = self._library.catalog
        event = catalog.events.get(photo.event)
        trip = catalog.trips.get(event.trip) if event else None
        around = read_places(catalog, {row.place for row in (event, trip) if row}).values()
        names = [photo.notes.place, *(name for place in (photo.place, *around) for name in names_of(place))]
        for checked in files:
            names += [*checked.facts.place.split(", "), *checked.facts.place_keywords]
        return names

    def _text_filter(self, photo: browse.Photo, files: Sequence[Checked]) -> Callable[[str], bool]:
        """Says whether a text that somebody typed may go into the JPEG."""
        if not self._keep_names:
            return lambda text: False
        if self._keep_location:
            return lambda text: True
        names = self._place_names(photo, files)
        position = None if photo.lat is None or photo.lon is None else (photo.lat, photo.lon)
        return lambda text: not self._filter.names_a_place(text, names, position)

    def _statements(self, photo: browse.Photo, changes: Changes, may_say: Callable[[str], bool]) -> Statements:
        notes = photo.notes
        statements: Statements = [fields.KEYWORD.of(0, True, keyword) for keyword in notes.keywords if may_say(keyword)]
        if self._keep_location:  # albums are named after places too often to be worth the risk
            statements += [fields.ALBUM.of(0, True, album) for album in notes.albums if may_say(album)]
        if notes.caption and may_say(notes.caption):
            statements.append(fields.CAPTION.of(0, notes.caption))
        if photo.rating:
            statements.append(fields.RATING.of(0, photo.rating))
        if photo.precision < Precision.NONE:
            statements.append(fields.TAKEN.of(0, Taken(changes.clock, photo.precision)))
        is_located = self._keep_location and photo.location_source != "estimated"
        if is_located and photo.lat is not None and photo.lon is not None:
            statements.append(fields.POSITION.of(0, (photo.lat, photo.lon)))
        return statements

    def plan(
        self, folder: Path, photo: browse.Photo, source: str, files: Sequence[Checked], changes: Changes
    ) -> Rendition:
        may_say = self._text_filter(photo, files)
        keeps_all = self._keep_location and self._keep_names
        offset = changes.utc_offset if self._keep_location else ""  # it tells the part of the world
        has_own_name = photo.place is not None and photo.place.kind == "own"  # such as "Anna's house"
        said = Changes(
            words=[word_of(Dated(statement, 0)) for statement in self._statements(photo, changes, may_say)],
            labels=[(kind, name) for kind, name in changes.labels if keeps_all or (kind != "Event" and may_say(name))],
            guesses=[name for name in changes.guesses or () if may_say(name)],
            title=changes.title if keeps_all else "",
            place=changes.place if keeps_all or (self._keep_location and not has_own_name) else (),
            utc_offset=offset,
        )
        is_timed = photo.precision == Precision.SECOND
        exif = {_DATE_TAKEN: f"{photo.taken:%Y:%m:%d %H:%M:%S}"} if is_timed else {}
        if is_timed and offset:
            exif[_OFFSET_TAKEN] = offset
        stem = Path(source).stem
        if not may_say(stem):
            stem = f"{photo.taken:%Y-%m-%d %H.%M.%S}" if is_timed else f"Photo {photo.id}"
        return Rendition(folder, source, stem, self._long_side, photo.rotation, said, exif)
