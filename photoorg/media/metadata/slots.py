"""XMP's properties for keywords, captions, ratings, dates and the like: reading, writing and taking back."""

from abc import ABC, abstractmethod
from typing import Any

from photoorg.clock import Precision, iso_text, to_datetime
from photoorg.geo import Position
from photoorg.media import exiv
from photoorg.media.exiv import Tags
from photoorg.media.metadata import keywords, schema
from photoorg.media.words import NO_KEY, Slot

_SAME_SPOT_DEGREES = 1e-5  # positions that are closer count as one, since programs round them differently
_BLANK_CAPTION = " "  # exiv2 cannot write an empty one, and if there were none, readers would show the file's own
_ACDSEE_CATEGORIES = "Xmp.acdsee.categories"


class Holder(ABC):
    """Reads and writes the properties of one slot. `key` says which keyword or album, and is NO_KEY in other slots.

    `write` and `restore` return new tags, in which an empty list stands for a property that is to be removed.
    """

    @abstractmethod
    def read(self, tags: Tags, key: str) -> Any:
        """The value that the tags give. If they say nothing of it, that is False, "", 0 or [], and None for a date."""

    @abstractmethod
    def held(self, tags: Tags, key: str) -> Tags:
        """The part of the tags that gives that value."""

    @abstractmethod
    def restore(self, tags: Tags, key: str, held: Tags) -> Tags:
        """The tags with `held` put back in place of the part that they have now. An empty `held` removes the value."""

    @abstractmethod
    def write(self, tags: Tags, key: str, value: Any) -> Tags:
        """The tags changed to give this value."""

    def edited_to(self, tags: Tags, key: str, written: Any) -> Any:
        """What another program has changed the written value to; None if it has not."""
        now = self.read(tags, key)
        return None if now == self._read_back(key, written) else now

    def _read_back(self, key: str, value: Any) -> Any:
        """The value as it is read after being written, which may have tidied or rounded it."""
        return self.read(self.write({}, key, value), key)


class _Keyword(Holder):
    """Readers stop at the first list of keywords that they find, so a keyword goes into the flat one and both trees."""

    def _path(self, key: str) -> list[str]:
        return [key]

    def _is_entry_for(self, key: str, entry: str, list_name: str) -> bool:
        """Whether an entry of the named list stands for this keyword."""
        if list_name == keywords.FLAT:
            return keywords.as_typed(entry) == keywords.as_typed(key)
        if entry == key:
            return True
        path = keywords.path_of(entry, keywords.ALL_TREES[list_name])
        return path[-1] == keywords.as_typed(key) and path[0] != keywords.OUR_BRANCH

    def read(self, tags: Tags, key: str) -> bool:
        return keywords.as_typed(key) in keywords.listed_keywords(tags)

    def held(self, tags: Tags, key: str) -> Tags:
        held = {}
        for name in (keywords.FLAT, *keywords.ALL_TREES):
            entries = [entry for entry in tags.get(name, []) if self._is_entry_for(key, entry, name)]
            if entries:
                held[name] = entries
        return held

    def restore(self, tags: Tags, key: str, held: Tags) -> Tags:
        held_now = self.held(tags, key)
        changed = {}
        for name in {*held_now, *held}:
            others = [entry for entry in tags.get(name, []) if entry not in held_now.get(name, [])]
            changed[name] = others + held.get(name, [])
        # digiKam copies keywords into ACDSee's categories, and reads them back when the lists are empty.
        if _ACDSEE_CATEGORIES in tags and not held:
            leaf = f'<Category Assigned="1">{key}</Category>'
            changed[_ACDSEE_CATEGORIES] = [text.replace(leaf, "") for text in tags[_ACDSEE_CATEGORIES]]
        return tags | changed

    def write(self, tags: Tags, key: str, value: bool) -> Tags:
        if not value:
            return self.restore(tags, key, held={})
        if self.read(tags, key):
            return tags
        return keywords.with_path(tags, self._path(key))


class _Album(_Keyword):
    """An album is a keyword on a branch of our own: photoorg/Album/Best."""

    def _path(self, key: str) -> list[str]:
        return [*keywords.ALBUM_BRANCH, key]

    def _is_entry_for(self, key: str, entry: str, list_name: str) -> bool:
        if list_name == keywords.FLAT:
            return False
        return keywords.path_of(entry, keywords.ALL_TREES[list_name]) == self._path(key)

    def read(self, tags: Tags, key: str) -> bool:
        return key in keywords.albums(tags)

    def restore(self, tags: Tags, key: str, held: Tags) -> Tags:
        restored = super().restore(tags, key, held)
        if held or key in keywords.listed_keywords(tags):
            return restored
        # The flat keyword of this name was there only for the album, so it goes too.
        flat = [keyword for keyword in tags.get(keywords.FLAT, []) if keywords.as_typed(keyword) != key]
        return restored | {keywords.FLAT: flat}


class _SingleValue(Holder):
    """A slot with a single value, which fills the properties in `names`."""

    names: tuple[str, ...]

    def held(self, tags: Tags, key: str) -> Tags:
        return {name: tags[name] for name in self.names if tags.get(name)}

    def restore(self, tags: Tags, key: str, held: Tags) -> Tags:
        return tags | {name: held.get(name, []) for name in self.names}


class _Caption(_SingleValue):
    names = (schema.DESCRIPTION, *schema.CAPTION_COPIES)

    def read(self, tags: Tags, key: str) -> str:
        return schema.first(tags, schema.DESCRIPTION)

    def write(self, tags: Tags, key: str, value: str) -> Tags:
        old = self.read(tags, key)
        to_write = [schema.DESCRIPTION, schema.TIFF_DESCRIPTION]  # Immich prefers the second
        if old:  # digiKam adds copies of its own, and falls back on them
            to_write += [name for name in schema.DIGIKAM_CAPTIONS if schema.first(tags, name) == old]
        return tags | {name: [exiv.cleaned(value) or _BLANK_CAPTION] for name in to_write}


class _Rating(_SingleValue):
    names = (schema.RATING,)

    def read(self, tags: Tags, key: str) -> int:
        return schema.rating(tags) or 0

    def write(self, tags: Tags, key: str, value: int) -> Tags:
        return tags | {schema.RATING: [str(value)]}


class _Date(_SingleValue):
    """Its value is a clock and a precision."""

    names = (schema.DATE_ORIGINAL, schema.CREATE_DATE, schema.DATE_CREATED)

    def read(self, tags: Tags, key: str) -> list[int] | None:
        stamp = schema.sidecar_stamp(tags)
        return [stamp.clock, int(stamp.precision)] if stamp else None

    def write(self, tags: Tags, key: str, value: list[int]) -> Tags:
        moment = to_datetime(value[0])
        precision = Precision(value[1])
        # Some readers take only a whole time with no offset, and digiKam picks the date that most properties give.
        return tags | {
            schema.DATE_ORIGINAL: [moment.isoformat()],
            schema.CREATE_DATE: [moment.isoformat()],
            schema.DATE_CREATED: [iso_text(moment, precision, "T")],
        }

    def edited_to(self, tags: Tags, key: str, written: list[int]) -> list[int] | None:
        now = self.read(tags, key)
        read_back = self._read_back(key, written)
        if not now or not read_back:  # unlike in the other slots, a removal does not count as an edit
            return None
        # Only the clocks are compared: other programs know no rough dates, and fill them in, which is no edit.
        clock, _ = now
        clock_read_back, _ = read_back
        return None if clock in (clock_read_back, written[0]) else now


def is_same_spot(one: Position | list[float] | None, other: Position | list[float] | None) -> bool:
    """Whether two positions are the same but for rounding, or both are missing."""
    if not one or not other:
        return not one and not other
    lat_apart = abs(one[0] - other[0])
    lon_apart = abs(one[1] - other[1])
    return lat_apart < _SAME_SPOT_DEGREES and lon_apart < _SAME_SPOT_DEGREES


def _coordinate(degrees: float, *, positive: str, negative: str) -> str:
    """A latitude or longitude as XMP has it, in degrees and minutes: "48,51.500000N"."""
    whole_degrees, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    side = negative if degrees < 0 else positive
    return f"{whole_degrees:.0f},{minutes:.6f}{side}"


class _Position(_SingleValue):
    """Its value is a latitude and a longitude, or is empty for nowhere."""

    names = (schema.XMP_LATITUDE, schema.XMP_LONGITUDE)

    def read(self, tags: Tags, key: str) -> list[float]:
        held = self.held(tags, key)
        position = schema.position(held) if held else None
        return list(position) if position else []

    def write(self, tags: Tags, key: str, value: list[float]) -> Tags:
        if not value:
            return self.restore(tags, key, held={})
        lat = _coordinate(value[0], positive="N", negative="S")
        lon = _coordinate(value[1], positive="E", negative="W")
        return tags | {schema.XMP_LATITUDE: [lat], schema.XMP_LONGITUDE: [lon]}

    def edited_to(self, tags: Tags, key: str, written: list[float]) -> list[float] | None:
        now = self.read(tags, key)
        return None if is_same_spot(now, written) else now


HOLDERS: dict[str, Holder] = {
    Slot.KEYWORD: _Keyword(),
    Slot.ALBUM: _Album(),
    Slot.CAPTION: _Caption(),
    Slot.RATING: _Rating(),
    Slot.DATE: _Date(),
    Slot.POSITION: _Position(),
}


def stated_values(tags: Tags) -> dict[str, Any]:
    """By slot, the caption, rating, date and position, as far as the tags give them."""
    single = (Slot.CAPTION, Slot.RATING, Slot.DATE, Slot.POSITION)
    return {slot: HOLDERS[slot].read(tags, NO_KEY) for slot in single if HOLDERS[slot].held(tags, NO_KEY)}
