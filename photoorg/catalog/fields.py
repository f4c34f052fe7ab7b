"""Everything that the user can say, as one table of typed fields.

Corrections, resolving, undo, recovery and sidecars all work from this table, so a new field is one new row.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from photoorg.catalog.stale import Stale
from photoorg.clock import Precision, to_clock
from photoorg.geo import Position, valid_position
from photoorg.media.words import Slot
from photoorg.text import readable

Value = TypeVar("Value")

MAX_RADIUS_KM = 500  # of a place that the user defines
LIBRARY_ID = 0


class Subject(StrEnum):
    """The kind of thing that a statement is about."""

    PHOTO = "photo"
    EVENT = "event"
    LIBRARY = "library"  # there is one, and its id is LIBRARY_ID


@dataclass(frozen=True, eq=False)
class Field(Generic[Value]):
    """Something that the user can say of a subject.

    Most fields, such as the rating, hold one value, under the key "". Others hold a value for each key: for keywords,
    the key is the keyword, and the value says whether the photo has it.
    """

    subject: Subject
    name: str
    parse: Callable[[Any], Value]  # from JSON; raises ValueError or TypeError if the value is not valid
    makes_stale: tuple[Stale, ...]
    slot: Slot | None  # its place in a sidecar; None if it stays in the catalog

    @property
    def word_name(self) -> str:
        """Its name in a sidecar."""
        return f"{self.subject} {self.name}"

    def parse_optional(self, plain: Any) -> Value | None:
        """Like `parse`, but accepts None too, which is the value of a statement that was taken back."""
        return None if plain is None else self.parse(plain)

    def of(self, id: int, value: Value | None, key: str = "") -> "Statement[Value]":
        """The statement that the subject with this id has this value. None takes back what was said."""
        return Statement(self, id, key, value)

    def of_each(self, ids: Iterable[int], value: Value | None, key: str = "") -> "list[Statement[Any]]":
        """The same statement about each of the subjects with these ids."""
        return [Statement(self, id, key, value) for id in ids]


class Statement(NamedTuple, Generic[Value]):
    """One thing that the user said. Make one with `Field.of`, which lets mypy check the type of its value."""

    field: Field[Value]
    id: int
    key: str
    value: Value | None

    @property
    def topic(self) -> "Topic":
        return self.field, self.id, self.key

    def to_plain(self) -> list[Any]:
        """The statement as a list for JSON, which is how the journal and the log store it."""
        return [self.field.subject, self.id, self.field.name, self.key, self.value]


Topic = tuple[Field[Any], int, str]  # what a statement is about: a later one on the same topic replaces it
Statements = list[Statement[Any]]


class Dated(NamedTuple):
    """A statement with the time at which it was made or taken back. Of two on one topic, the later one wins."""

    statement: Statement[Any]
    at: int  # Unix time in milliseconds; `NO_TIME` for a statement from format 1


class Taken(NamedTuple):
    """When a photo was taken, and how much of that is known."""

    clock: int
    precision: Precision


class Circle(NamedTuple):
    lat: float
    lon: float
    radius_km: float


Whereabouts = Position | tuple[()]  # a position, or NOWHERE
NOWHERE: Whereabouts = ()  # the user removed the position, which is not the same as having said nothing


# Each of these parsers takes a value as JSON has it, and raises TypeError or ValueError if it is not of its kind.


def _text(plain: Any) -> str:
    if not isinstance(plain, str):
        raise TypeError(plain)
    return readable(plain)


def _flag(plain: Any) -> bool:
    if not isinstance(plain, bool):
        raise TypeError(plain)
    return plain


def _one_of(choices: range) -> Callable[[Any], int]:
    """A parser for the whole numbers in this range."""

    def parse(plain: Any) -> int:
        if not isinstance(plain, int) or int(plain) not in choices:
            raise ValueError(plain)
        return int(plain)

    return parse


_id = _one_of(range(2**31))
_clock = _one_of(range(to_clock(datetime(1000, 1, 1)), to_clock(datetime(3000, 1, 1))))
_stars = _one_of(range(-1, 6))  # -1 is XMP's "rejected"
_right_angle = _one_of(range(0, 360, 90))


def _taken(plain: Any) -> Taken:
    clock, precision = plain
    return Taken(_clock(clock), Precision(precision))


def _position(plain: Any) -> Position:
    lat, lon = plain
    position = valid_position(float(lat), float(lon))
    if position is None:
        raise ValueError(plain)
    return position


def _whereabouts(plain: Any) -> Whereabouts:
    return _position(plain) if len(plain) else NOWHERE


def _circle(plain: Any) -> Circle:
    lat, lon, radius_km = plain
    if not 0 < radius_km <= MAX_RADIUS_KM:
        raise ValueError(plain)
    lat, lon = _position((lat, lon))
    return Circle(lat, lon, radius_km)


_BY_NAME: dict[tuple[str, str], Field[Any]] = {}


def _field(
    subject: Subject, name: str, parse: Callable[[Any], Value], makes_stale: tuple[Stale, ...], slot: Slot | None
) -> Field[Value]:
    """A new field, which `field_named` will find."""
    field = Field(subject, name, parse, makes_stale, slot)
    _BY_NAME[subject, name] = field
    return field


# The table. The columns of a row are:
# 1. The subject.
# 2. The name that is stored in catalogs, logs and sidecars, and so must never change.
# 3. The parser.
# 4. What a change makes stale. `()` is right if nothing is inferred from the field, and whatever needs it reads the
#    statements themselves. Give `Stale.PHOTO` if `inference/resolve.py` uses the value for the photo's row.
# 5. The slot in a sidecar. `Slot.RECORD` is for a field with no standard XMP property: it goes only into our own part
#    of the sidecar, which another catalog can read. The other slots are properties that other programs read too.
#    None keeps the field out of sidecars.
# A comment such as "by keyword" marks a field that holds a value for each key, and says what the keys are.

# By keyword. False removes a keyword even if the photo's files have it.
KEYWORD = _field(Subject.PHOTO, "keyword", _flag, (Stale.PHOTO,), Slot.KEYWORD)
ALBUM = _field(Subject.PHOTO, "album", _flag, (Stale.PHOTO,), Slot.ALBUM)  # by album
SCENE = _field(Subject.PHOTO, "scene", _flag, (Stale.PHOTO,), Slot.RECORD)  # by scene
CAPTION = _field(Subject.PHOTO, "caption", _text, (Stale.PHOTO,), Slot.CAPTION)
RATING = _field(Subject.PHOTO, "rating", _stars, (Stale.PHOTO,), Slot.RATING)
FAVOURITE = _field(Subject.PHOTO, "favourite", _flag, (Stale.PHOTO,), Slot.RECORD)
HIDDEN = _field(Subject.PHOTO, "hidden", _flag, (Stale.PHOTO,), Slot.RECORD)
ROTATION = _field(Subject.PHOTO, "turn", _right_angle, (Stale.PHOTO,), Slot.RECORD)  # degrees clockwise
TAKEN = _field(Subject.PHOTO, "taken", _taken, (Stale.PHOTO,), Slot.DATE)
POSITION = _field(Subject.PHOTO, "position", _whereabouts, (Stale.PHOTO,), Slot.POSITION)
# A position taken from a GPS track. Unlike POSITION, it gives way to a position that the photo's files record.
TRACK_POSITION = _field(Subject.PHOTO, "track", _position, (Stale.PHOTO,), Slot.RECORD)
PLACE_NAME = _field(Subject.PHOTO, "place", _text, (Stale.PHOTO,), Slot.RECORD)
PIN = _field(Subject.PHOTO, "event", _id, (Stale.PHOTO,), Slot.RECORD)  # the id of the event that the photo stays in
# A random key, which the photos of one of the user's trips share; empty for a photo that is on no trip
TRIP = _field(Subject.PHOTO, "trip", _text, (Stale.TRIPS,), Slot.RECORD)

PINNED = _field(Subject.EVENT, "pinned", _flag, (Stale.LABELS,), Slot.RECORD)  # True once its photos have PINs
TITLE = _field(Subject.EVENT, "title", _text, (Stale.TITLE,), Slot.RECORD)  # if empty, the title is automatic
TRIP_TITLE = _field(Subject.EVENT, "trip title", _text, (Stale.TRIPS,), Slot.RECORD)  # names the event's trip
LABEL = _field(Subject.EVENT, "label", _text, (Stale.LABELS, Stale.LESSONS), Slot.RECORD)  # empty for none
NOT_LABEL = _field(Subject.EVENT, "not", _flag, (Stale.LABELS, Stale.LESSONS), Slot.RECORD)  # by wrong label
COVER = _field(Subject.EVENT, "cover", _id, (Stale.LABELS,), Slot.RECORD)  # a photo's id
# True once the user has said that the event was not where it looks to have been
NO_GUESS = _field(Subject.EVENT, "no guess", _flag, (Stale.LABELS,), Slot.RECORD)

OWN_PLACE = _field(Subject.LIBRARY, "place", _circle, (Stale.DAY,), Slot.RECORD)  # by name; one that the user defined
ALBUM_EXISTS = _field(Subject.LIBRARY, "album", _flag, (), None)  # by album; lets an album exist with no photos
SAVED_SEARCH = _field(Subject.LIBRARY, "search", _text, (), None)  # by name
NO_TEXT = _field(Subject.LIBRARY, "no text", _flag, (), None)  # the text in photos is not to be read
FOLDER = _field(Subject.LIBRARY, "folder", _flag, (), None)  # by URL-quoted path; False excludes the folder
# By the key that names an event in sidecars. The value is that event's id in this catalog.
EVENT_KEY = _field(Subject.LIBRARY, "event key", _id, (), None)


def field_named(subject: str, name: str) -> Field[Any]:
    """The subject's field with this name. Raises KeyError if there is none."""
    return _BY_NAME[subject, name]


def field_of_word(name: str) -> Field[Any]:
    """The field that has this name in sidecars. Raises KeyError if none has."""
    subject, _, own_name = name.partition(" ")
    field = field_named(subject, own_name)
    if field.slot is None:
        raise KeyError(name)
    return field


def to_plain_value(value: Any) -> Any:
    """The value after a round trip through JSON, which turns named tuples into lists and enums into their values."""
    return json.loads(json.dumps(value))


def parse_statement(plain: Any) -> Statement[Any]:
    """The inverse of `Statement.to_plain`. Raises LookupError, TypeError or ValueError for anything else."""
    subject, id, name, key, value = plain
    field = field_named(subject, name)
    return field.of(_id(id), field.parse_optional(value), _text(key))
