"""Words, which a sidecar carries from one catalog to another, and which of two words wins.

A word is one statement of the user's, such as a rating or a keyword, with the time at which it was made. We list the
words in our record, which is a property of our own in the sidecar (see metadata/record.py).
"""

import hashlib
import re
from enum import StrEnum
from typing import Any, NamedTuple

NO_TIME = 1  # for whatever was said in format 1 (photoorg 1.0.0), which kept no times; any real time is later
PIN = "photo event"  # the name of the word that pins the photo to an event; its value is that event's key
NO_KEY = ""  # the key of a word that a photo has only one of, such as its rating
_MASKED = re.compile(r"#[0-9a-f]{16}")


def masked(key: str) -> str:
    """A hash of the key. It is written for a word that was taken back, so that nobody can read an undone keyword."""
    if key == NO_KEY:
        return NO_KEY
    return "#" + hashlib.sha256(key.encode()).hexdigest()[:16]


class Topic(NamedTuple):
    """What a word is about. A later word replaces an earlier one on the same topic."""

    name: str
    event: str
    masked_key: str  # always masked, so that a word and its taking back have the same topic


class Slot(StrEnum):
    """Which of a sidecar's properties hold a word. Other programs can read and change every slot but RECORD."""

    RECORD = "record"  # only in our own record
    KEYWORD = "keyword"
    ALBUM = "album"
    CAPTION = "caption"
    RATING = "rating"
    DATE = "date"
    POSITION = "position"


class Word(NamedTuple):
    """One statement. Its values are plain JSON, and `value` is None if it was taken back."""

    name: str  # of its subject and field: "photo rating"
    event: str  # for a statement about an event, the key that the event has in every catalog
    key: str  # in a field with a value for each key, which one: the keyword, say, or the album; otherwise NO_KEY
    value: Any
    at: int  # when it was said, as Unix time in milliseconds
    slot: str = Slot.RECORD
    replaced: Any = None  # what its slot said before it was written
    edited_to: Any = None  # what its slot says now, if another program has changed that since

    @property
    def topic(self) -> Topic:
        masked_key = self.key if self.is_masked else masked(self.key)
        return Topic(self.name, self.event, masked_key)

    @property
    def is_masked(self) -> bool:
        return self.value is None and _MASKED.fullmatch(self.key) is not None

    @property
    def is_edited(self) -> bool:
        return self.edited_to is not None

    @property
    def now(self) -> Any:
        """Its value, or what another program has changed that to."""
        return self.edited_to if self.is_edited else self.value

    def outranks(self, value: Any, at: int) -> bool:
        """Whether this word, from a sidecar, wins over a catalog's word on its topic, which has this value and time."""
        if self.at == at:  # it wins only if it is the catalog's own word, which another program has edited since
            return self.is_edited and value == self.value
        return self.at > at
