"""Converting our record in a sidecar from format 1, which photoorg 1.0.0 wrote, to the form in record.py.

That record is JSON. It lists, for each property, the values that we added and removed: under "said" for the user's,
"guessed" for our guesses, and "inherited" for copies of the file's own tags. What XMP has no place for is under
"corrections", such as {"scene": {"coast": false}, "keyword": {"Wrong": false}, "album": {"Best": true}, "turn": 90}.
There, a keyword is always one that was taken off, and an album always one that the photo is in. "writer" is the
catalog's name and the photo's id there, as in "3F2A/17". Nothing in the record has a time.

`below` is what the photo's file and its other sidecars say.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from photoorg.clock import day_of
from photoorg.errors import MALFORMED
from photoorg.media import dates
from photoorg.media.exiv import Tags
from photoorg.media.facts import DateSource, Facts
from photoorg.media.metadata import keywords, schema
from photoorg.media.metadata.record import Inherited, Record, WrittenWord, texts_by_tag
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.words import NO_KEY, NO_TIME, PIN, Slot, Word
from photoorg.text import readable

FIRST_RECORD_PROPERTY = "Xmp.photoorg.Imprint"

_WORD_NAMES = {  # of the slots that hold a single value
    Slot.CAPTION: "photo caption",
    Slot.RATING: "photo rating",
    Slot.DATE: "photo taken",
    Slot.POSITION: "photo position",
}


def _added_and_removed(changes: Any) -> tuple[Tags, Tags]:
    """The values added and those removed, from JSON that has a pair of those lists for each property."""
    added = texts_by_tag({name: pair[0] for name, pair in changes.items()})
    removed = texts_by_tag({name: pair[1] for name, pair in changes.items()})
    return added, removed


def _photo_word(name: str, key: str, value: Any, slot: Slot = Slot.RECORD, removed: Tags | None = None) -> WrittenWord:
    """A word about the photo. What it replaced is looked up in `removed`, the values that we took out."""
    before = HOLDERS[slot].held(removed, key) if removed else {}
    replaced = HOLDERS[slot].read(before, key) if before else None
    word = Word(name, event="", key=readable(key), value=value, at=NO_TIME, slot=slot, replaced=replaced)
    return WrittenWord(word, before)


def _is_from_takeout(clock: int, below: Facts) -> bool:
    """Whether a local time is the UTC time that Takeout gives, in some zone."""
    if below.taken.source != DateSource.TAKEOUT:
        return False
    return dates.zone_between(clock, below.taken.clock, tolerance=0) is not None


def _record_only_words(corrections: dict[str, Any], clock: int, writer: str) -> Iterator[WrittenWord]:
    """Yield the words that have no slot in standard XMP."""
    for scene, is_on in corrections.get("scene", {}).items():
        yield _photo_word("photo scene", scene, is_on)
    for name in ("favourite", "hidden", "turn", "place"):
        if name in corrections:
            yield _photo_word(f"photo {name}", NO_KEY, corrections[name])
    of_event = {name: corrections[f"event_{name}"] for name in ("title", "label") if f"event_{name}" in corrections}
    if of_event:  # format 1 had no keys for events, so photos of one day with the same title and label share one
        event = json.dumps([writer, day_of(clock), of_event])
        yield _photo_word(PIN, NO_KEY, event)
        for name, value in of_event.items():
            yield WrittenWord(Word(f"event {name}", event, NO_KEY, value, NO_TIME), before={})


def _before_changes(tags: Tags, changes: Any) -> Tags:
    """The tags as they were before these changes, which are JSON as for `_added_and_removed`."""
    added, removed = _added_and_removed(changes)
    restored = dict(tags)
    for name in added:
        kept = [text for text in tags.get(name, []) if text not in added[name]]
        restored[name] = kept + removed[name]
    return restored


def _single_values(added: Tags, removed: Tags, inherited: Inherited, below: Facts) -> tuple[dict[Slot, Any], Inherited]:
    """The user's caption, rating, date and position, by slot; and `inherited`, brought up to date.

    Format 1 listed the file's own position and Takeout's date as if the user had given them. Those go to `inherited`.
    """
    values = {}
    for slot in _WORD_NAMES:
        holder = HOLDERS[slot]
        if holder.held(added, NO_KEY) or holder.held(removed, NO_KEY):
            value = holder.read(added, NO_KEY)
            if value is not None:
                values[slot] = value
    position = values.get(Slot.POSITION)
    if position and is_same_spot(position, below.position):
        inherited = replace(inherited, position=position)
        del values[Slot.POSITION]
    if Slot.DATE in values:
        clock, _ = values[Slot.DATE]
        if _is_from_takeout(clock, below):
            inherited = replace(inherited, clock=clock)
            del values[Slot.DATE]
    return values, inherited


def _inherited_from(copied: Tags) -> Inherited:
    stamp = schema.sidecar_stamp(copied)
    return Inherited(
        keywords=keywords.listed_keywords(copied),
        caption=schema.caption(copied),
        rating=schema.rating(copied) or 0,
        position=HOLDERS[Slot.POSITION].read(copied, NO_KEY),
        clock=stamp.clock if stamp else None,
    )


def _without_guesses(tags: Tags, plain: Any) -> Tags:
    """The tags without our guesses, our branch of keywords and the event's title ("corrections" has that too)."""
    title = {name: changes for name, changes in plain["said"].items() if name == schema.EVENT}
    tags = _before_changes(tags, plain["guessed"])
    tags = _before_changes(tags, title)
    return keywords.without_branch(tags, [keywords.OUR_BRANCH])


def _convert(tags: Tags, plain: Any, below: Facts) -> tuple[Tags, Record]:
    tags = _without_guesses(tags, plain)
    corrections = plain["corrections"]
    writer, _, _ = str(plain["writer"]).partition("/")
    added, removed = _added_and_removed(plain["said"])

    words = []
    for keyword in added.get(keywords.FLAT, []):
        words.append(_photo_word("photo keyword", keyword, True, Slot.KEYWORD))
    for keyword in corrections.get("keyword", {}):  # those that the user took off
        words.append(_photo_word("photo keyword", keyword, False, Slot.KEYWORD, removed))
    for album in corrections.get("album", {}):
        # Format 1 wrote albums among its guesses, which have just been taken out.
        tags = HOLDERS[Slot.ALBUM].write(tags, album, True)
        words.append(_photo_word("photo album", album, True, Slot.ALBUM))

    copied, _ = _added_and_removed(plain["inherited"])
    values, inherited = _single_values(added, removed, _inherited_from(copied), below)
    if corrections.get("no_position"):
        values[Slot.POSITION] = []
    for slot, value in values.items():
        words.append(_photo_word(_WORD_NAMES[slot], NO_KEY, value, slot, removed))

    stamp = schema.sidecar_stamp(tags) or below.taken
    words += _record_only_words(corrections, stamp.clock, writer)
    return tags, Record(inherited=inherited, words=words, writer=writer)


def convert_first_record(tags: Tags, below: Facts) -> tuple[Tags, Record | None]:
    """The tags without our guesses but with their albums, and the converted record.

    If the tags have no record in format 1, or it is malformed, they are returned as they are, with None.
    """
    try:
        return _convert(tags, json.loads(tags[FIRST_RECORD_PROPERTY][0]), below)
    except MALFORMED:
        return tags, None
