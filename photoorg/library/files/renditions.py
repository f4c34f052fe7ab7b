"""What a rendition, the new JPEG that an export makes, may say. It starts with no tags, and gets only those here."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Dated, Statements, Taken
from photoorg.clock import Precision
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.labels.guessing import guessed_names
from photoorg.inference.place_names import read_places
from photoorg.library.files.changes import is_position_estimated, position_of, word_of
from photoorg.library.files.drafts import RenditionJob
from photoorg.library.files.lookout import Checked
from photoorg.library.files.privacy import PlaceFilter, names_of
from photoorg.library.queries import browse
from photoorg.media.metadata.sidecar import Branch, Changes
from photoorg.places.place import PlaceKind

_EXIF_DATE_TAKEN = 0x9003
_EXIF_OFFSET_TAKEN = 0x9011

_MaySay = Callable[[str], bool]  # whether a text that somebody typed may go into the JPEG


def _exif(photo: browse.Photo, utc_offset: str) -> dict[int, str]:
    """The JPEG's EXIF tags for when it was taken. A rough date gets none, since EXIF cannot express one."""
    if photo.precision != Precision.SECOND:
        return {}
    exif = {_EXIF_DATE_TAKEN: f"{photo.taken:%Y:%m:%d %H:%M:%S}"}
    if utc_offset:
        exif[_EXIF_OFFSET_TAKEN] = utc_offset
    return exif


def _stem(photo: browse.Photo, source: str, may_say: _MaySay) -> str:
    """The JPEG's name without its extension: the source's if that may be said, or else a neutral one."""
    stem = Path(source).stem
    if may_say(stem):
        return stem
    if photo.precision == Precision.SECOND:
        return f"{photo.taken:%Y-%m-%d %H.%M.%S}"
    return f"Photo {photo.id}"


class RenditionPlanner:
    """Plans the new JPEGs of one export."""

    def __init__(
        self,
        catalog: Catalog,
        gazetteers: Gazetteers,
        long_side: int | None,
        *,
        keep_location: bool,
        keep_people_names: bool,
    ) -> None:
        self._catalog = catalog
        self._gazetteers = gazetteers
        self._long_side = long_side
        self._keep_location = keep_location
        self._keep_people_names = keep_people_names
        self._keep_all = keep_location and keep_people_names

    @cached_property
    def _place_filter(self) -> PlaceFilter:
        return PlaceFilter(self._gazetteers.current(), self._catalog.statements.of_library(fields.OWN_PLACE))

    def _place_names(self, photo: browse.Photo, files: Sequence[Checked]) -> list[str]:
        """Every name of the places of the photo, its event and its trip, from the catalog and the photo's files."""
        event = self._catalog.events.get(photo.event)
        around = [event] if event else []
        if event and event.trip and not photo.place:  # it may have been taken at any of the trip's places
            around = self._catalog.events.having(trip=event.trip)
        wider_places = read_places(self._catalog, {row.place for row in around})
        names = [photo.notes.place]
        for place in (photo.place, *wider_places.values()):
            names += names_of(place)
        for row in around:
            names += guessed_names(row)
        for checked in files:
            names += checked.facts.place.split(", ")
            names += checked.facts.place_keywords
        return names

    def _text_filter(self, photo: browse.Photo, files: Sequence[Checked]) -> _MaySay:
        """The test that a keyword, a caption or a name must pass to go into this photo's JPEG."""
        if not self._keep_people_names:  # any text may hold one
            return lambda text: False
        if self._keep_location:
            return lambda text: True
        names = self._place_names(photo, files)
        position = position_of(photo)
        return lambda text: not self._place_filter.names_a_place(text, names, position)

    def _statements(self, photo: browse.Photo, clock: int, may_say: _MaySay) -> Statements:
        """What the JPEG says of the photo, whether that came from the user or from its files."""
        id = photo.id
        notes = photo.notes
        statements: Statements = [fields.KEYWORD.of(id, True, name) for name in notes.keywords if may_say(name)]
        if self._keep_location:  # albums are named after places too often to be worth the risk
            statements += [fields.ALBUM.of(id, True, name) for name in notes.albums if may_say(name)]
        if notes.caption and may_say(notes.caption):
            statements.append(fields.CAPTION.of(id, notes.caption))
        if photo.rating:
            statements.append(fields.RATING.of(id, photo.rating))
        if photo.precision != Precision.NONE:
            statements.append(fields.TAKEN.of(id, Taken(clock, photo.precision)))
        position = position_of(photo)
        if self._keep_location and position and not is_position_estimated(photo):
            statements.append(fields.POSITION.of(id, position))
        return statements

    def _labels(self, labels: Sequence[tuple[str, str]], may_say: _MaySay) -> list[tuple[str, str]]:
        """Those of the user's entries in our keyword tree, such as (Branch.SCENE, "Coast"), that the JPEG may have.

        Branch.EVENT holds the event's title, which is kept only with both the location and people's names.
        """
        if self._keep_all:
            return list(labels)
        return [(branch, name) for branch, name in labels if branch != Branch.EVENT and may_say(name)]

    def _may_name_place(self, photo: browse.Photo) -> bool:
        if not self._keep_location:
            return False
        is_own_place = photo.place is not None and photo.place.kind == PlaceKind.OWN  # such as "Anna's house"
        return self._keep_people_names or not is_own_place

    def plan(
        self, folder: Path, photo: browse.Photo, source: str, files: Sequence[Checked], changes: Changes
    ) -> RenditionJob:
        """The job of making the photo's JPEG from `source`, with only as much of `changes` as the user allows."""
        may_say = self._text_filter(photo, files)
        utc_offset = changes.utc_offset if self._keep_location else ""  # it tells the part of the world
        statements = self._statements(photo, changes.clock, may_say)
        allowed = Changes(
            # A JPEG's XMP does not record when a word was said, so any time will do.
            words=[word_of(Dated(statement, at=0)) for statement in statements],
            labels=self._labels(changes.labels, may_say),
            guesses=[name for name in changes.guesses or () if may_say(name)],
            title=changes.title if self._keep_all else "",
            place=changes.place if self._may_name_place(photo) else (),
            utc_offset=utc_offset,
        )
        return RenditionJob(
            folder=folder,
            source=source,
            stem=_stem(photo, source, may_say),
            long_side=self._long_side,
            rotation=photo.rotation,
            changes=allowed,
            exif=_exif(photo, utc_offset),
        )
