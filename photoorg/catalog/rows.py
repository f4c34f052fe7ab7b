"""The rows of the catalog's tables, and what their numbers mean.

A column that is named after another table's row, such as `photo`, `event` or `place`, holds its id, or 0 for none.
"""

import json
import time
from enum import StrEnum
from typing import Any, NamedTuple

from photoorg.clock import DAY, HOUR, Precision
from photoorg.media.facts import Facts
from photoorg.media.signature import Signature

UNREAD = 0  # the version of a file or folder that is to be read again
NO_DIRECTORY = 0  # the directory of a file which only the log knows of
NO_EVENT = 0
NO_PLACE = 0
NO_TRIP = 0
NO_STACK = 0
USERS_CONFIDENCE = 2.0  # the confidence that marks a label or scene as the user's own; the model's are at most 1
SURE = 0.8  # a label or scene with at least this confidence is not offered for review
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
    DRAWN = 64  # a PNG or GIF that names no camera
    NO_PIXELS = 128  # it could not be decoded


class FixSource(StrEnum):
    """Where a photo's own position came from. NONE if it has no position, or only one estimated from its neighbours."""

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
    device: str = ""  # this and the inode are text, since they can overflow SQLite's integers
    inode: str = ""
    version: int = UNREAD  # a hash of the names, sizes and times of its media files and sidecars (`media/walk.py`)
    problem: str = ""  # why it could not be listed
    drive: str = ""  # the drive's id; empty until a scan has found the folder. One path has a row for each drive


class FileRow(NamedTuple):
    id: int
    directory: int
    name: bytes
    family: bytes  # the part of its name that it shares with its companions, such as a raw file with its JPEG
    version: int  # a hash, which changes when the file or one of its sidecars does
    fingerprint: int  # shared by files with the same bytes, and by no others; it names the thumbnail
    photo: int
    state: int  # a State
    facts: str  # its Facts, as JSON; see `facts_of`
    width: int = 0  # as decoded and upright, but before the user's rotation; 0 until then
    height: int = 0
    problem: str = ""  # why it could not be opened or decoded
    failures: int = 0  # consecutive failures that a retry may cure: a crash, a timeout, a lack of memory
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
        """A copy of the row with a retry scheduled. The wait grows, so that a file that always hangs costs little."""
        wait = _RETRY_WAITS[min(self.failures, len(_RETRY_WAITS) - 1)]
        return self._replace(problem=problem, failures=self.failures + 1, retry_at=int(time.time()) + wait)


class PhotoRow(NamedTuple):
    id: int
    # From its files and the user's statements
    state: int = State.GONE
    file: int = 0  # the one shown
    directory: int = 0
    fingerprint: int = 0
    flags: int = 0  # the sum of its Flags
    rating: int = 0
    rotation: int = 0  # the user's, in degrees clockwise, on top of the file's own orientation
    width: int = 0  # this and the height are after that rotation
    height: int = 0
    camera: str = ""
    clock: int = 0  # the local time at which it was taken, in seconds since 1970
    precision: int = Precision.SECOND
    time_source: str = ""  # a DateSource
    stated_offset: int | None = None  # seconds from UTC, if its files give that or its fix implies it
    floating: int | None = None  # the instant, if that is all that is known; `clock` then follows the photos nearby
    fix_lat: float | None = None  # its own position, as against one that is estimated
    fix_lon: float | None = None
    fix_source: str = FixSource.NONE
    pin: int = NO_EVENT  # the event that the user put it in
    notes: str = "{}"  # its Notes, as JSON
    problem: str = ""
    # From the photos around it
    utc_offset: int | None = None  # its own, or else a close neighbour's
    instant: int = 0  # Unix time
    lat: float | None = None
    lon: float | None = None
    place: int = NO_PLACE
    event: int = NO_EVENT
    # From its pixels
    embedded: int = 0  # the fingerprint that its vector was made from; 0 if it has none, or that was found damaged
    paperwork: int = 0  # true for a receipt, a screenshot or the like
    stack: int = NO_STACK  # the id of the first photo of its burst

    @property
    def is_embedded(self) -> bool:
        """Whether the photo has been embedded, by any model, since its picture last changed."""
        return self.embedded == self.fingerprint


class EventRow(NamedTuple):
    id: int
    size: int = 0  # how many photos it has
    start: int = 0  # this and `end` are clocks
    end: int = 0
    instant: int = 0  # of its start
    precision: int = Precision.SECOND  # the most exact among its photos; only those that have it count for its period
    lat: float | None = None  # of the middle one, in time, of its located photos
    lon: float | None = None
    place: int = NO_PLACE
    directory: int = 0  # the folder that holds more of its photos than any other
    trip: int = NO_TRIP
    at_home: int = 0  # true or false
    label: str = ""
    confidence: float = 0.0  # in the label
    cover: int = 0  # a photo's id
    title: str = ""
    title_source: str = TitleSource.NONE
    stray: int = 0  # true if it has only a photo or two besides paperwork, and the user has said nothing of it
    subjects: str = "{}"  # those that set it apart: a `subjects.Chosen`, as JSON
    looks_like: str = ""  # the place that its pictures seem to show, if it has no position


class EvidenceRow(NamedTuple):
    """What an event's photos show, kept so that events can be compared without looking at them again.

    Its id is the event's. Each text is a JSON object, by the ids of labels or the words of subjects.
    """

    id: int
    outing: float | None = None  # from -1 if all its photos look like life at home, to 1; None if none has been seen
    label_shares: str = "{}"  # without the smallest
    label_scores: str = "{}"  # of those that might win; empty if the user has settled the label
    subject_shares: str = "{}"
    leanings: str = "{}"  # what its trip and the owner's habits add to the scores; renewed if that changes the label


class TripRow(NamedTuple):
    """A trip. One that no event is on any more keeps its row."""

    id: int
    title: str = ""
    start: int = 0  # this and `end` are clocks
    end: int = 0
    is_named: int = 0  # true if its title is the user's or a folder's, rather than one that we made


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
    """A `Place`, with an id. Here `area` is the id of an `AreaRow`."""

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
    confidence: float = 1.0  # for a scene, the model's or USERS_CONFIDENCE; always 1 for a keyword or album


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
