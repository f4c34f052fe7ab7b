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
_OWN_SOURCES = (DateSource.SIDECAR, DateSource.EXIF, DateSource.VIDEO, DateSource.TAKEOUT)


class Stamp(NamedTuple):
    """When a photo was taken. With `is_utc`, the clock is Greenwich's, and the local one is still to be found."""

    clock: int
    source: str  # a DateSource
    offset: int | None = None  # seconds east of UTC
    precision: int = Precision.SECOND
    is_utc: bool = False

    @property
    def trust(self) -> int:
        """The rank of its source; lower is better."""
        return DATE_SOURCES.index(self.source)


class Facts(NamedTuple):
    medium: Medium
    taken: Stamp
    displaced: Stamp | None = None  # what it would be without a sidecar's date
    position: Position | None = None
    width: int = 0  # as displayed
    height: int = 0
    camera: str = ""
    exposure: str = ""
    seconds: float = 0.0  # a clip's length
    live_id: str = ""  # shared by a Live Photo's still and clip
    screenshot: bool = False
    drawn: bool = False  # a PNG or GIF from no camera
    stub: bool = False  # known by its name alone: a cloud placeholder, or a file with no picture to be had
    retry: bool = False  # it could not be opened, which may pass without the file changing
    crashed: bool = False  # reading it ended the reader, or took too long; that too may pass
    keywords: tuple[str, ...] = ()
    caption: str = ""
    title: str = ""  # one beside its caption, which is not shown
    rating: int = 0
    favourite: bool = False
    albums: tuple[str, ...] = ()
    place: str = ""
    place_keywords: tuple[str, ...] = ()  # those that are filed under "Places" or the like
    # Of the sidecar that we write
    words: tuple[Word, ...] = ()  # the user's; the facts above are as they would be without them
    writer: str = ""  # the catalog that wrote them, if they have no times
    written_for: int | None = None  # the sample of the picture that they were written for, if it is not this file's
    stated: Mapping[str, Any] = {}  # by slot, its values if it has no record; this is not stored
    problem: str = ""

    @property
    def has_own_time(self) -> bool:
        """Whether its time is from tags, and not from its name or its folder, which another file could share."""
        return self.taken.source in _OWN_SOURCES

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
    signature: Signature
    facts: Facts
