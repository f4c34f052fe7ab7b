"""What one file, with its sidecars, says of its photo."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from photoorg.clock import Precision
from photoorg.geo import Position
from photoorg.media.formats import Medium
from photoorg.media.signature import Signature
from photoorg.media.words import Word


class DateSource(StrEnum):
    """Where a date comes from. This is the one order of the sources, most trusted first."""

    USER = "user"
    SIDECAR = "sidecar"
    EXIF = "exif"  # or IPTC or XMP inside the file
    VIDEO = "video"
    TAKEOUT = "takeout"
    NAME = "name"
    EDITED = "edited"  # EXIF's time of the last change
    FOLDER = "folder"
    FILE = "file"  # its modification time


DATE_SOURCES: tuple[str, ...] = tuple(DateSource)
_TAG_SOURCES = (DateSource.SIDECAR, DateSource.EXIF, DateSource.VIDEO, DateSource.TAKEOUT)


class Stamp(NamedTuple):
    """When a photo was taken, by one source. With `is_utc`, `clock` is in UTC, and the local time is not yet known."""

    clock: int  # a date with no time is at noon; a month or a year is at noon on its first day
    source: str  # a DateSource
    offset: int | None = None  # seconds east of UTC
    precision: int = Precision.SECOND
    is_utc: bool = False

    @property
    def source_rank(self) -> int:
        """The index of its source in DateSource, so a lower number is more trusted."""
        return DATE_SOURCES.index(self.source)


class Facts(NamedTuple):
    """What one file says, with its sidecars. The catalog stores these as JSON, under the fields' names."""

    medium: Medium
    taken: Stamp
    displaced: Stamp | None = None  # if `taken` is a sidecar's date, what it would be without that
    position: Position | None = None
    width: int = 0  # by the tags: as displayed, but a clip's is as stored. The decoded size later takes its place.
    height: int = 0
    camera: str = ""
    exposure: str = ""
    seconds: float = 0.0  # a clip's length
    live_id: str = ""  # shared by a Live Photo's still and clip
    screenshot: bool = False
    drawn: bool = False  # a PNG, GIF or BMP that names no camera
    stub: bool = False  # only its path was read: it is a cloud placeholder, is unreadable, or is no picture
    retry: bool = False  # it or a sidecar could not be opened, so read it again even if it does not change
    crashed: bool = False  # the worker that read it died or timed out, which may not happen the next time
    keywords: tuple[str, ...] = ()
    caption: str = ""
    title: str = ""  # if it has a title as well as a caption; we do not show it
    rating: int = 0  # stars, or -1 for a photo that was rejected
    favourite: bool = False  # Takeout's
    albums: tuple[str, ...] = ()
    place: str = ""  # the place names in its tags, with commas between them
    place_keywords: tuple[str, ...] = ()  # the keywords that are filed under "Places" or the like
    # The next three come from our record in a sidecar (see metadata/record.py).
    words: tuple[Word, ...] = ()  # the user's; the facts above are as they would be without them
    writer: str = ""  # the name of the catalog that wrote the words, if they have no times
    written_for: int | None = None  # the sample of the picture that they were written for, if it is not this file's
    # By slot, the caption, rating, date and position in a sidecar that has no record of ours. This is not stored.
    stated: Mapping[str, Any] = {}
    problem: str = ""  # what went wrong in reading the file or a sidecar, for the user

    @property
    def has_own_time(self) -> bool:
        """Whether its time is from tags, and not from its name or its folder, which another file could share."""
        return self.taken.source in _TAG_SOURCES

    @property
    def without_sidecars_time(self) -> "Facts":
        """The facts with no sidecar's date, for telling two files apart: a sidecar may outlive its photo."""
        return self._replace(taken=self.displaced or self.taken)

    def to_plain(self) -> dict[str, Any]:
        """The facts that are stored, for JSON. Empty ones are left out."""
        return {name: value for name, value in zip(self._fields, self, strict=True) if value and name != "stated"}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Facts":
        """The inverse of `to_plain`, after JSON has made lists of the tuples."""
        fields = dict(plain)
        fields["medium"] = Medium(plain["medium"])
        for name in ("position", "keywords", "albums", "place_keywords"):
            if name in plain:
                fields[name] = tuple(plain[name])
        for name in ("taken", "displaced"):
            if name in plain:
                fields[name] = Stamp(*plain[name])
        if "words" in plain:
            fields["words"] = tuple(Word(*word) for word in plain["words"])
        return cls(**fields)


class Reading(NamedTuple):
    """The result of reading one file."""

    signature: Signature
    facts: Facts
