"""The standard XMP properties that hold each kind of word: how to read one, write one, and take one back."""

import re
from abc import ABC, abstractmethod
from typing import Any

from photoorg.clock import Precision, iso_text, to_datetime
from photoorg.geo import Position
from photoorg.media import exiv
from photoorg.media.exiv import Tags
from photoorg.media.metadata import keywords, tags
from photoorg.media.words import Slot

DATE_CREATED = "Xmp.photoshop.DateCreated"
_SAME_SPOT = 1e-5  # degrees; programs round positions differently
_BLANK = " "  # exiv2 cannot write an empty text, and without any, readers would show the file's own
_CATEGORIES = "Xmp.acdsee.categories"


class Holder(ABC):
    """Its methods return new tags, in which an empty list stands for a property that is to be removed."""

    @abstractmethod
    def read(self, found: Tags, key: str) -> Any:
        """The value that the tags give; None if they say nothing of it."""

    @abstractmethod
    def held(self, found: Tags, key: str) -> Tags:
        """The part of the tags that gives that value."""

    @abstractmethod
    def restore(self, found: Tags, key: str, held: Tags) -> Tags:
        """The tags with this part in the place of the one that they have."""

    @abstractmethod
    def write(self, found: Tags, key: str, value: Any) -> Tags: ...

    def edited_to(self, found: Tags, key: str, written: Any) -> Any:
        """What another program has changed the written value to; None if it has not."""
        now = self.read(found, key)
        return None if now == self.read(self.write({}, key, written), key) else now


class _Keyword(Holder):
    """Readers stop at the first list of keywords that they find, so a keyword goes into all three."""

    def _path(self, key: str) -> list[str]:
        return [key]

    def _is_it(self, key: str, entry: str, list_name: str) -> bool:
        if list_name == keywords.FLAT:
            return keywords.as_typed(entry) == keywords.as_typed(key)
        path = keywords.branches(entry, keywords.ALL_TREES[list_name])
        return entry == key or (path[-1] == keywords.as_typed(key) and path[0] != keywords.OUR_BRANCH)

    def read(self, found: Tags, key: str) -> bool:
        return keywords.as_typed(key) in keywords.listed_keywords(found)

    def held(self, found: Tags, key: str) -> Tags:
        lists = {name: found.get(name, []) for name in (keywords.FLAT, *keywords.ALL_TREES)}
        entries = {name: [each for each in values if self._is_it(key, each, name)] for name, values in lists.items()}
        return {name: values for name, values in entries.items() if values}

    def restore(self, found: Tags, key: str, held: Tags) -> Tags:
        now = self.held(found, key)
        changed = {
            name: [each for each in found.get(name, []) if each not in now.get(name, [])] + held.get(name, [])
            for name in {*now, *held}
        }
        if _CATEGORIES in found and not held:  # digiKam's copy for ACDSee, which it reads when the lists are empty
            leaf = rf'<Category Assigned="1">{re.escape(key)}</Category>'
            changed[_CATEGORIES] = [re.sub(leaf, "", text) for text in found[_CATEGORIES]]
        return found | changed

    def write(self, found: Tags, key: str, value: bool) -> Tags:
        if not value:
            return self.restore(found, key, {})
        return found if self.read(found, key) else keywords.with_path(found, self._path(key))


class _Album(_Keyword):
    def _path(self, key: str) -> list[str]:
        return [*keywords.ALBUM_BRANCH, key]

    def _is_it(self, key: str, entry: str, list_name: str) -> bool:
        return list_name != keywords.FLAT and keywords.branches(entry, keywords.ALL_TREES[list_name]) == self._path(key)

    def read(self, found: Tags, key: str) -> bool:
        return key in keywords.albums(found)

    def restore(self, found: Tags, key: str, held: Tags) -> Tags:
        restored = super().restore(found, key, held)
        if held or key in keywords.listed_keywords(found):
            return restored
        return restored | {
            keywords.FLAT: [word for word in found.get(keywords.FLAT, []) if keywords.as_typed(word) != key]
        }


class _Properties(Holder):
    """A value that has some properties to itself."""

    names: tuple[str, ...]

    def held(self, found: Tags, key: str) -> Tags:
        return {name: found[name] for name in self.names if found.get(name)}

    def restore(self, found: Tags, key: str, held: Tags) -> Tags:
        return found | {name: held.get(name, []) for name in self.names}


class _Caption(_Properties):
    # Immich prefers the second. digiKam adds the others, and falls back on them.
    names = (tags.DESCRIPTION, *tags.CAPTION_COPIES)

    def read(self, found: Tags, key: str) -> str:
        return tags.first(found, tags.DESCRIPTION)

    def write(self, found: Tags, key: str, value: str) -> Tags:
        old = self.read(found, key)
        copies = [name for name in self.names[2:] if old and tags.first(found, name) == old]
        return found | {name: [exiv.cleaned(value) or _BLANK] for name in (*self.names[:2], *copies)}


class _Rating(_Properties):
    names = (tags.RATING,)

    def read(self, found: Tags, key: str) -> int:
        return tags.rating(found) or 0

    def write(self, found: Tags, key: str, value: int) -> Tags:
        return found | {tags.RATING: [str(value)]}


class _Date(_Properties):
    """Its value is a clock and a precision."""

    names = ("Xmp.exif.DateTimeOriginal", tags.CREATE_DATE, DATE_CREATED)

    def read(self, found: Tags, key: str) -> list[int] | None:
        stamp = tags.sidecar_stamp(found)
        return [stamp.clock, int(stamp.precision)] if stamp else None

    def write(self, found: Tags, key: str, value: list[int]) -> Tags:
        # Some readers take only a whole time with no offset, and digiKam takes the one that most properties give.
        moment = to_datetime(value[0])
        whole = {name: [moment.isoformat()] for name in self.names}
        return found | whole | {DATE_CREATED: [iso_text(moment, Precision(value[1]), "T")]}

    def edited_to(self, found: Tags, key: str, written: list[int]) -> list[int] | None:
        """Other programs know no rough dates, and fill them in; that is no edit."""
        now, then = self.read(found, key), self.read(self.write({}, key, written), key)
        return now if now and then and now[0] not in (then[0], written[0]) else None


def is_same_spot(one: Position | list[float] | None, other: Position | list[float] | None) -> bool:
    if not one or not other:
        return not one and not other
    return abs(one[0] - other[0]) < _SAME_SPOT and abs(one[1] - other[1]) < _SAME_SPOT


def _coordinate(degrees: float, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{sides[1] if degrees < 0 else sides[0]}"


class _Position(_Properties):
    """Its value is a latitude and a longitude, or is empty for nowhere."""

    names = tags.XMP_GPS

    def read(self, found: Tags, key: str) -> list[float]:
        held = self.held(found, key)
        return list(tags.position(held) or ()) if held else []

    def write(self, found: Tags, key: str, value: list[float]) -> Tags:
        if not value:
            return self.restore(found, key, {})
        return found | {self.names[0]: [_coordinate(value[0], "NS")], self.names[1]: [_coordinate(value[1], "EW")]}

    def edited_to(self, found: Tags, key: str, written: list[float]) -> list[float] | None:
        now = self.read(found, key)
        return None if is_same_spot(now, written) else now


HOLDERS: dict[str, Holder] = {
    Slot.KEYWORD: _Keyword(),
    Slot.ALBUM: _Album(),
    Slot.CAPTION: _Caption(),
    Slot.RATING: _Rating(),
    Slot.DATE: _Date(),
    Slot.POSITION: _Position(),
}


def stated_values(found: Tags) -> dict[str, Any]:
    """By slot, the single values that the tags give."""
    single = (Slot.CAPTION, Slot.RATING, Slot.DATE, Slot.POSITION)
    return {slot: HOLDERS[slot].read(found, "") for slot in single if HOLDERS[slot].held(found, "")}
