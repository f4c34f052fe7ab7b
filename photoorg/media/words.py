"""The user's word as a sidecar carries it from one catalog to another, and which of two words stands."""

import hashlib
import re
from enum import StrEnum
from typing import Any, NamedTuple

NO_TIME = 1  # the time of all that was said in format 1
PIN = "photo event"  # the name of the word whose value says which event the words about an event are about
_MASKED = re.compile(r"#[0-9a-f]{16}")


def masked(key: str) -> str:
    """What stands for the key of a word that was taken back, so that an undone keyword is not left to be read."""
    return key and "#" + hashlib.sha256(key.encode()).hexdigest()[:16]


class Slot(StrEnum):
    """Where a word stands in a sidecar. Other programs can read and change it in any but the first."""

    RECORD = "record"  # only in our own record
    KEYWORD = "keyword"
    ALBUM = "album"
    CAPTION = "caption"
    RATING = "rating"
    DATE = "date"
    POSITION = "position"


class Word(NamedTuple):
    """One statement. Its values are plain JSON, and None for one that was taken back."""

    name: str  # of its subject and field: "photo rating"
    event: str  # for a statement about an event, the key that the event has in every catalog
    key: str
    value: Any
    at: int  # when it was said
    slot: str = Slot.RECORD
    replaced: Any = None  # what its slot said before it was written
    edited_to: Any = None  # what its slot says now, if another program has changed that since

    @property
    def topic(self) -> tuple[str, str, str]:
        return self.name, self.event, self.key if self.is_masked else masked(self.key)

    @property
    def is_masked(self) -> bool:
        return self.value is None and _MASKED.fullmatch(self.key) is not None

    @property
    def is_edited(self) -> bool:
        return self.edited_to is not None

    @property
    def now(self) -> Any:
        return self.edited_to if self.is_edited else self.value

    def outranks(self, value: Any, at: int) -> bool:
        """Whether this word in a sidecar is later than a catalog's on the same topic."""
        if self.at == at:  # the catalog's is the one that was written
            return self.is_edited and value == self.value
        return self.at > at
