"""Our own record in a sidecar: the user's words with their times, and what each one replaced.

It is JSON in one XMP property. With it, any catalog can see which words another program has edited since, and can undo
the others. `below` is what the photo's file and its other sidecars say.
"""

import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from photoorg.errors import MALFORMED
from photoorg.media.exiv import Tags
from photoorg.media.facts import Facts
from photoorg.media.metadata import keywords, schema
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.words import NO_KEY, PIN, Slot, Word
from photoorg.text import readable

OUR_PREFIX = "Xmp.photoorg."  # of the properties in our own namespace
_RECORD_PROPERTY = f"{OUR_PREFIX}Record"
ALL_WRITABLE = {*schema.WRITABLE, keywords.FLAT, *keywords.ALL_TREES}  # every standard property that we may write
_TIME_LIMIT = 2**53  # a record with a word this late is malformed
_SQLITE_INTEGERS = range(-(2**63), 2**63)
_REJECTED_RATING = -1
_MOST_STARS = 5


class KeywordSource(StrEnum):
    """Where a list of keywords was copied from."""

    FILE = "file"
    SIDECAR = "sidecar"  # IMG.xmp


class WrittenWord(NamedTuple):
    """A word that we have written into a sidecar."""

    word: Word
    before: Tags  # the part of its slot that it replaced


@dataclass(frozen=True)
class Inherited:
    """What the photo's own tags and its other sidecars said when we last copied that into this one.

    If they say something else now, they have changed since, and the change counts even though this sidecar lacks it.
    """

    keywords: list[str] = field(default_factory=list)
    caption: str = ""
    rating: int = 0
    favourite: bool = False  # Takeout's, which XMP has no place for
    # The position and the clock are noted only if the sidecar had none of its own, and so got a copy.
    position: list[float] = field(default_factory=list)
    clock: int | None = None
    listed: dict[str, list[str]] = field(default_factory=dict)  # the keywords copied from each KeywordSource


@dataclass(frozen=True)
class Record:
    picture: int | None = None  # the sample of the picture that it was written for
    clock: int | None = None  # that picture's own time
    inherited: Inherited = Inherited()
    words: list[WrittenWord] = field(default_factory=list)
    # All that we left in the flat list and in both trees. If one of those lacks it now, another program removed it.
    keywords: list[str] = field(default_factory=list)
    derived: Tags = field(default_factory=dict)  # what we filled in: place names, event title, a track's position
    writer: str = ""  # only in format 1, whose words have no times: the name of the catalog that wrote it

    def is_of_another_picture(self, picture: int | None, clock: int | None) -> bool:
        """Whether it was written for a photo that had this file's name before: both picture and time differ."""
        if self.picture is None or picture is None:
            return False
        return self.picture != picture and self.clock != clock

    def without_history(self, tags: Tags, beside: Facts) -> "Record":
        """The record for a copy that goes to somebody else, with nothing of what the user took off or replaced.

        It keeps only what can be read anyway: in the sidecar's `tags`, or in the files that are exported `beside` it.
        """
        words = []
        for word, _ in self.words:
            is_removal = word.slot in (Slot.KEYWORD, Slot.ALBUM) and not word.now
            if word.now is not None and not is_removal:
                words.append(WrittenWord(word._replace(value=word.now, replaced=None, edited_to=None), before={}))
        return replace(self, words=words, inherited=_only_what_is_visible(self.inherited, tags, beside))

    def to_tags(self) -> Tags:
        """The record as JSON in its one property."""
        plain = {
            "picture": self.picture,
            "clock": self.clock,
            "inherited": vars(self.inherited),
            "words": [_plain_word(written) for written in self.words],
            "keywords": self.keywords,
            "derived": self.derived,
        }
        return {_RECORD_PROPERTY: [json.dumps(plain, sort_keys=True, separators=(",", ":"))]}


def _only_what_is_visible(inherited: Inherited, tags: Tags, beside: Facts) -> Inherited:
    """The note of what was inherited, without whatever neither the tags nor the files beside them still say."""
    visible_keywords = {*keywords.every_keyword(tags), *beside.keywords}
    is_caption_visible = inherited.caption in (schema.caption(tags), beside.caption)
    visible_positions = (schema.position(tags), beside.position)
    is_position_visible = any(is_same_spot(inherited.position, position) for position in visible_positions)

    def visible(names: list[str]) -> list[str]:
        return [name for name in names if name in visible_keywords]

    return replace(
        inherited,
        keywords=visible(inherited.keywords),
        caption=inherited.caption if is_caption_visible else beside.caption,
        position=inherited.position if is_position_visible else [],
        listed={source: visible(names) for source, names in inherited.listed.items()},
    )


def _texts(plain: Any) -> list[str]:
    return [str(text) for text in plain]


def texts_by_tag(plain: Any) -> Tags:
    """The tags in a piece of JSON, without any that we never write."""
    return {str(name): _texts(texts) for name, texts in plain.items() if name in ALL_WRITABLE}


def _plain_word(written: WrittenWord) -> list[Any]:
    """The word as it is stored: ["photo rating", "", "", 4, 1700000000000, "rating", 2, {"Xmp.xmp.Rating": ["2"]}]."""
    word, before = written
    key = word.topic.masked_key if word.value is None else word.key
    return [word.name, word.event, key, word.value, word.at, word.slot, word.replaced, before]


def _parse_word(plain: Any) -> WrittenWord:
    """The inverse of `_plain_word`."""
    name, event, key, value, at, slot, replaced, before = plain
    if not 0 < int(at) < _TIME_LIMIT:
        raise ValueError(at)
    if name == PIN and value is not None:
        value = readable(value)
    word = Word(readable(name), readable(event), readable(key), value, int(at), str(slot), replaced)
    return WrittenWord(word, texts_by_tag(before))


def _optional_integer(plain: Any) -> int | None:
    """The integer in a piece of JSON, or None for null. Raises ValueError for one that SQLite could not hold."""
    if plain is None:
        return None
    if int(plain) not in _SQLITE_INTEGERS:
        raise ValueError(plain)
    return int(plain)


def _parse_inherited(plain: Any) -> Inherited:
    has_position = len(plain["position"]) == 2
    return Inherited(
        keywords=_texts(plain["keywords"]),
        caption=str(plain["caption"]),
        rating=min(max(int(plain["rating"]), _REJECTED_RATING), _MOST_STARS),
        favourite=bool(plain["favourite"]),
        position=[float(degrees) for degrees in plain["position"]] if has_position else [],
        clock=_optional_integer(plain["clock"]),
        listed={source: _texts(names) for source, names in plain["listed"].items()},
    )


def parse_record(tags: Tags) -> Record | None:
    """Our record in the tags; None if they have none that can be understood."""
    if not tags.get(_RECORD_PROPERTY):
        return None
    try:
        plain = json.loads(tags[_RECORD_PROPERTY][0])
        return Record(
            picture=_optional_integer(plain["picture"]),
            clock=_optional_integer(plain["clock"]),
            inherited=_parse_inherited(plain["inherited"]),
            words=[_parse_word(word) for word in plain["words"]],
            keywords=_texts(plain["keywords"]),
            derived=texts_by_tag(plain["derived"]),
        )
    except MALFORMED:
        return None


def _finish_removals(tags: Tags, record: Record) -> Tags:
    """The tags with each keyword that has left one list taken out of all, since most programs edit only some lists."""
    list_names = [keywords.FLAT, *(tree for tree in keywords.WRITTEN_TREES if tree in tags)]
    by_list = [keywords.names_in({name: tags.get(name, [])}) for name in list_names]
    for keyword in record.keywords:
        if any(keyword not in names for names in by_list):
            tags = HOLDERS[Slot.KEYWORD].write(tags, keyword, False)
    return tags


def is_in_slot(word: Word) -> bool:
    """Whether standard properties hold the word: it has a slot other than our record, and is not taken back."""
    return word.slot in HOLDERS and word.value is not None


def _with_edit(written: WrittenWord, tags: Tags, below: Facts) -> WrittenWord | None:
    """The word with `edited_to` set, if another program has changed it; None if its value is malformed."""
    word = written.word
    if not is_in_slot(word):
        return written
    try:
        edited_to = HOLDERS[word.slot].edited_to(tags, word.key, word.value)
    except MALFORMED:
        return None
    is_position_removed = word.slot == Slot.POSITION and word.value == []
    if is_position_removed and is_same_spot(edited_to, below.position):
        edited_to = None  # digiKam copies the file's own position into any sidecar that has none
    return written._replace(word=word._replace(edited_to=edited_to))


def _without_derived(tags: Tags, derived: Tags) -> Tags:
    """The tags without what we filled in from a track or a title, unless another program has changed it."""
    holder = HOLDERS[Slot.POSITION]
    track_position = holder.read(derived, NO_KEY)
    if track_position and is_same_spot(track_position, holder.read(tags, NO_KEY)):
        tags = holder.write(tags, NO_KEY, [])
    return tags | {name: [] for name, values in derived.items() if tags.get(name) == values}


def reconcile(tags: Tags, record: Record, below: Facts) -> tuple[Tags, Record]:
    """The tags without what we derived, and the record with other programs' edits marked on its words."""
    tags = _finish_removals(tags, record)
    tags = _without_derived(tags, record.derived)
    words = [_with_edit(written, tags, below) for written in record.words]
    return tags, replace(record, words=[written for written in words if written], derived={})


def without_word(tags: Tags, written: WrittenWord) -> Tags:
    """The tags with the word taken back. What another program has changed it to stays."""
    word = written.word
    if not is_in_slot(word) or word.is_edited:
        return tags
    return HOLDERS[word.slot].restore(tags, word.key, written.before)


def without_words(tags: Tags, record: Record) -> Tags:
    for written in record.words:
        tags = without_word(tags, written)
    return tags


def without_inherited(tags: Tags, inherited: Inherited) -> Tags:
    """The tags without what we copied into them, unless another program has changed it."""
    for keyword in inherited.keywords:
        tags = HOLDERS[Slot.KEYWORD].write(tags, keyword, False)
    stamp = schema.sidecar_stamp(tags)
    is_unchanged_by_slot = {
        Slot.CAPTION: HOLDERS[Slot.CAPTION].read(tags, NO_KEY) == inherited.caption,
        Slot.RATING: HOLDERS[Slot.RATING].read(tags, NO_KEY) == inherited.rating,
        Slot.POSITION: is_same_spot(HOLDERS[Slot.POSITION].read(tags, NO_KEY), inherited.position),
        Slot.DATE: stamp is not None and stamp.clock == inherited.clock,
    }
    for slot, is_unchanged in is_unchanged_by_slot.items():
        if is_unchanged:
            tags = HOLDERS[slot].restore(tags, NO_KEY, held={})
    return tags
