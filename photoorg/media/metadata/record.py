"""Our own record in a sidecar: the user's words with their times, and what each one replaced.

It lets any catalog see which words another program has changed since, and take back those that it has not.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from photoorg.errors import MALFORMED
from photoorg.media.exiv import Tags
from photoorg.media.facts import Facts
from photoorg.media.metadata import keywords, tags
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.words import PIN, Slot, Word
from photoorg.text import readable

KEY = "Xmp.photoorg.Record"
WRITTEN = {*tags.WRITTEN, keywords.FLAT, *keywords.ALL_TREES}
_LATEST = 2**53  # a time later than this is nobody's


class Written(NamedTuple):
    word: Word
    before: Tags  # the part of its slot that it replaced


@dataclass(frozen=True)
class Inherited:
    """What the photo's own tags and its other sidecars said when we last copied that into this one.

    Where they say something else now, they were changed since, and that counts though the sidecar lacks it.
    """

    keywords: list[str] = field(default_factory=list)
    caption: str = ""
    rating: int = 0
    favourite: bool = False  # Takeout's, which XMP has no place for
    position: list[float] = field(default_factory=list)  # this and the next only if the sidecar got them from there
    clock: int | None = None
    listed: dict[str, list[str]] = field(default_factory=dict)  # the keywords copied from the "file" and the "sidecar"


@dataclass(frozen=True)
class Record:
    picture: int | None = None  # the sample of the picture that it was written for
    clock: int | None = None  # that picture's own time
    inherited: Inherited = Inherited()
    words: list[Written] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)  # those that we left in all three lists
    derived: Tags = field(default_factory=dict)  # properties that we filled in from a position or a title
    writer: str = ""  # only in format 1, whose words have no times: the name of the catalog that wrote it

    def is_of_another_picture(self, picture: int | None, clock: int | None) -> bool:
        """Whether it was written for a photo that had this file's name before, going by the picture and its time."""
        return None not in (self.picture, picture) and self.picture != picture and self.clock != clock

    def without_history(self, found: Tags, beside: Facts) -> "Record":
        """For a copy that goes to somebody else: nothing of what the user took off or replaced.

        It names only what its sidecar's tags, and the files that go `beside` it, say anyway.
        """
        removals = (Slot.KEYWORD, Slot.ALBUM)
        kept = (word for word, _ in self.words if word.now is not None and (word.now or word.slot not in removals))
        words = [Written(word._replace(value=word.now, replaced=None, edited_to=None), {}) for word in kept]
        then, names = self.inherited, {*keywords.every_keyword(found), *beside.keywords}
        is_spot_told = any(is_same_spot(then.position, spot) for spot in (tags.position(found), beside.position))
        inherited = replace(
            then,
            keywords=[name for name in then.keywords if name in names],
            caption=then.caption if then.caption in (tags.caption(found), beside.caption) else beside.caption,
            position=then.position if is_spot_told else [],
            listed={source: [name for name in each if name in names] for source, each in then.listed.items()},
        )
        return replace(self, words=words, inherited=inherited)

    def to_tags(self) -> Tags:
        words = []
        for word, before in self.words:
            key = word.topic[2] if word.value is None else word.key
            words.append([word.name, word.event, key, word.value, word.at, word.slot, word.replaced, before])
        plain = vars(self) | {"inherited": vars(self.inherited), "words": words}
        del plain["writer"]
        return {KEY: [json.dumps(plain, sort_keys=True, separators=(",", ":"))]}


def texts_by_tag(plain: Any) -> Tags:
    return {str(name): [str(text) for text in texts] for name, texts in plain.items() if name in WRITTEN}


def _written(plain: Any) -> Written:
    name, event, key, value, at, slot, replaced, before = plain
    if not 0 < int(at) < _LATEST:
        raise ValueError(at)
    if name == PIN and value is not None:
        value = readable(value)
    return Written(
        Word(readable(name), readable(event), readable(key), value, int(at), str(slot), replaced), texts_by_tag(before)
    )


def _optional_integer(plain: Any) -> int | None:
    """Raises ValueError for one that SQLite could not hold."""
    if plain is not None and not -(2**63) <= int(plain) < 2**63:
        raise ValueError(plain)
    return None if plain is None else int(plain)


def parse_record(found: Tags) -> Record | None:
    """None if the tags have none that can be understood."""
    if not found.get(KEY):
        return None
    try:
        plain = json.loads(found[KEY][0])
        then = plain["inherited"]
        inherited = Inherited(
            [str(keyword) for keyword in then["keywords"]],
            str(then["caption"]),
            min(max(int(then["rating"]), -1), 5),
            bool(then["favourite"]),
            [float(degrees) for degrees in then["position"]] if len(then["position"]) == 2 else [],
            _optional_integer(then["clock"]),
            {source: [str(keyword) for keyword in names] for source, names in then["listed"].items()},
        )
        return Record(
            _optional_integer(plain["picture"]),
            _optional_integer(plain["clock"]),
            inherited,
            [_written(word) for word in plain["words"]],
            [str(keyword) for keyword in plain["keywords"]],
            texts_by_tag(plain["derived"]),
        )
    except MALFORMED:
        return None


def _finish_removals(found: Tags, record: Record) -> Tags:
    """Most programs know only one or two of the lists of keywords. One that has left any of them was removed."""
    lists = [{keywords.FLAT: found.get(keywords.FLAT, [])}] + [
        {name: found[name]} for name in keywords.TREES if name in found
    ]
    in_each = [keywords.names_in(each) for each in lists]
    for keyword in record.keywords:
        if not all(keyword in names for names in in_each):
            found = HOLDERS[Slot.KEYWORD].write(found, keyword, False)
    return found


def _with_edit(written: Written, found: Tags, below: Facts) -> Written | None:
    """The word with what another program has made of it; None if its value is none that its slot can hold."""
    word = written.word
    if word.slot not in HOLDERS or word.value is None:
        return written
    try:
        edited_to = HOLDERS[word.slot].edited_to(found, word.key, word.value)
    except MALFORMED:
        return None
    if word.slot == Slot.POSITION and word.value == [] and is_same_spot(edited_to, below.position):
        edited_to = None  # digiKam copies the file's own position into any sidecar that has none
    return written._replace(word=word._replace(edited_to=edited_to))


def as_it_stands(found: Tags, record: Record, below: Facts) -> tuple[Tags, Record]:
    """The tags without what we derived, and the record with what other programs have changed since it was written."""
    found = _finish_removals(found, record)
    position = HOLDERS[Slot.POSITION]
    if (tracked := position.read(record.derived, "")) and is_same_spot(tracked, position.read(found, "")):
        found = position.write(found, "", [])
    found = found | {name: [] for name, values in record.derived.items() if found.get(name) == values}
    words = (_with_edit(written, found, below) for written in record.words)
    return found, replace(record, words=[written for written in words if written], derived={})


def without_word(found: Tags, written: Written) -> Tags:
    """The tags with the word taken back. What another program has changed it to stays."""
    word = written.word
    if word.slot not in HOLDERS or word.value is None or word.is_edited:
        return found
    return HOLDERS[word.slot].restore(found, word.key, written.before)


def without_words(found: Tags, record: Record) -> Tags:
    for written in record.words:
        found = without_word(found, written)
    return found


def without_inherited(found: Tags, inherited: Inherited) -> Tags:
    for keyword in inherited.keywords:
        found = HOLDERS[Slot.KEYWORD].write(found, keyword, False)
    stamp = tags.sidecar_stamp(found)
    is_unchanged = {
        Slot.CAPTION: HOLDERS[Slot.CAPTION].read(found, "") == inherited.caption,
        Slot.RATING: HOLDERS[Slot.RATING].read(found, "") == inherited.rating,
        Slot.POSITION: is_same_spot(HOLDERS[Slot.POSITION].read(found, ""), inherited.position),
        Slot.DATE: stamp is not None and stamp.clock == inherited.clock,
    }
    for slot in filter(is_unchanged.__getitem__, is_unchanged):
        found = HOLDERS[slot].restore(found, "", {})
    return found
