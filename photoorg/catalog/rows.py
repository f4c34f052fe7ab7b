"""The rows of the catalog's tables, and what their numbers mean."""

import json
import time
from enum import StrEnum
from typing import Any, NamedTuple

from photoorg.clock import DAY, HOUR, Precision
from photoorg.media.facts import Facts
from photoorg.media.signature import Signature

UNREAD = 0  # the version of a file or folder that is to be read again
NO_DIRECTORY = 0  # the directory of a file which only the log knows of
USERS_WORD = 2.0  # the confidence of what the user said, above any of ours
SURE = 0.8  # the confidence from which a label is not worth the user's review
_RETRY_WAITS = (0, 0, HOUR, DAY, 7 * DAY)  # in seconds, after the first failure, the second, and so on


class State:
    """Whether a file, or a photo, is within reach.

    These and the flags are plain integers, not enums, since numpy would widen an array to compare it with an enum.
    """

    PRESENT = 0
    OFFLINE = 1  # on a drive that is not there, or only in the cloud
    GONE = 2  # deleted, or moved to where we have not looked; kept in case it comes back


class Flag:
    """The bits of a photo's `flags`."""

    VIDEO = 1
    RAW = 2
    LIVE = 4  # a still with a short clip
    FAVOURITE = 8
    HIDDEN = 16
    SCREENSHOT = 32
    DRAWN = 64  # from no camera
    NO_PIXELS = 128  # it could not be decoded


class FixSource(StrEnum):
    """Where a photo's own position came from. One that is estimated from its neighbours has none."""

    NONE = ""
    RECORDED = "recorded"
    TRACK = "track"
    USER = "user"


class TitleSource(StrEnum):
    """Where an event's title came from."""

    NONE = ""
    USER = "user"
    FOLDER = "folder"
    MADE = "made"  # by us


class TagKind(StrEnum):
    KEYWORD = "keyword"
    ALBUM = "album"
    SCENE = "scene"
    DOUBT = "doubt"  # a scene that was nearly given
    REMOVED = "removed"  # a scene that the user took off


SCENE_KINDS = (TagKind.SCENE, TagKind.DOUBT, TagKind.REMOVED)


class DirectoryRow(NamedTuple):
    id: int
    path: bytes
    device: str = ""  # as text, since these overflow SQLite's integers
    inode: str = ""
    version: int = UNREAD
    problem: str = ""
    drive: str = ""  # its id; empty until a scan has found the folder. One path has a row for each drive


class FileRow(NamedTuple):
    id: int
    directory: int
    name: bytes
    family: bytes  # the part of its name that it shares with its companions, such as a raw file with its JPEG
    version: int  # changes when the file or one of its sidecars does
    fingerprint: int  # shared by files with the same bytes, and by no others; it names the thumbnail
    photo: int
    state: int  # a State
    facts: str  # JSON
    width: int = 0  # as decoded
    height: int = 0
    problem: str = ""  # why it could not be opened or decoded
    failures: int = 0  # in a row, of the kind that may pass: a crash, a timeout, a full memory
    retry_at: int = 0  # Unix time; 0 if it is not waiting
    # Its signature
    sample: int = 0
    picture_sample: int | None = None
    size: int | None = None
    mtime_ns: int | None = None
    digest: str = ""
    picture_digest: str = ""
    reader_version: int = 0  # of the timeline stage, when it read the file

    @property
    def signature(self) -> Signature:
        return Signature(self.sample, self.picture_sample, self.size, self.mtime_ns, self.digest, self.picture_digest)

    def after_failure(self, problem: str) -> "FileRow":
        """The row, waiting for another try. The wait grows, so that a file that always hangs costs little."""
        wait = _RETRY_WAITS[min(self.failures, len(_RETRY_WAITS) - 1)]
        return self._replace(problem=problem, failures=self.failures + 1, retry_at=int(time.time()) + wait)


class PhotoRow(NamedTuple):
    id: int
    # From its files and the user's word
    state: int = State.GONE
    file: int = 0  # the one shown
    directory: int = 0
    fingerprint: int = 0
    flags: int = 0  # the sum of its Flags
    rating: int = 0
    rotation: int = 0  # degrees clockwise
    width: int = 0
    height: int = 0
    camera: str = ""
    clock: int = 0  # the local time at which it was taken, in seconds since 1970
    precision: int = Precision.SECOND
    time_source: str = ""
    stated_offset: int | None = None  # from UTC, if its files give one
    floating: int | None = None  # the instant, when only that is known and the clock follows the photos around it
    fix_lat: float | None = None  # its own position, as against one that is estimated
    fix_lon: float | None = None
    fix_source: str = FixSource.NONE
    pin: int = 0  # the event that the user put it in
    notes: str = "{}"  # JSON
    problem: str = ""
    # From the photos around it
    utc_offset: int | None = None
    instant: int = 0  # Unix time
    lat: float | None = None
    lon: float | None = None
    place: int = 0
    event: int = 0
    # From its pixels
    embedded: int = 0  # the fingerprint that its vector was made from
    paperwork: int = 0
    stack: int = 0  # the first photo of its burst

    @property
    def is_embedded(self) -> bool:
        """Whether a model has looked at the picture that it has now."""
        return self.embedded == self.fingerprint


class EventRow(NamedTuple):
    id: int
    size: int = 0  # how many photos it has
    start: int = 0
    end: int = 0
    instant: int = 0
    precision: int = Precision.SECOND
    lat: float | None = None
    lon: float | None = None
    place: int = 0
    directory: int = 0  # that most of its photos are in
    trip: int = 0
    at_home: int = 0
    label: str = ""
    confidence: float = 0.0
    cover: int = 0
    title: str = ""
    title_source: str = TitleSource.NONE
    stray: int = 0  # too slight for a heading of its own


class TripRow(NamedTuple):
    id: int
    title: str = ""
    start: int = 0
    end: int = 0
    place: int = 0
    is_named: int = 0  # by the user or their folder


class AreaRow(NamedTuple):
    """An `Area`, with an id."""

    id: int
    town: str
    county: str
    region: str
    country: str
    country_code: str
    aliases: str


class PlaceRow(NamedTuple):
    """A `Place`, with an id, and with its area's id for its area."""

    id: int
    name: str
    kind: str
    area: int
    near: int
    nearby: str
    aliases: str


class Tag(NamedTuple):
    photo: int
    kind: str  # a TagKind
    name: str
    confidence: float = 1.0


class ResultRow(NamedTuple):
    """The record that a stage has done a photo."""

    photo: int
    fingerprint: int  # of the content that it worked on
    value: Any = None  # whatever small thing it keeps here; anything that JSON can hold


def facts_of(file: FileRow) -> Facts:
    return Facts.from_plain(json.loads(file.facts))


def plain_facts(facts: Facts) -> str:
    """The facts as a file's row holds them."""
    return json.dumps(facts.to_plain(), separators=(",", ":"))
