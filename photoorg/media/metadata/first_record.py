"""Reading our record in a sidecar of format 1.

That format lists, for each property, the values that were added and removed: as the user's word, as our guesses, and
as copies of the file's own tags. What XMP has no place for is under "corrections". Nothing in it has a time.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from photoorg.clock import day_of
from photoorg.errors import MALFORMED
from photoorg.media import dates
from photoorg.media.exiv import Tags
from photoorg.media.facts import Facts
from photoorg.media.metadata import keywords, tags
from photoorg.media.metadata.record import Inherited, Record, Written, texts_by_tag
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.words import NO_TIME, PIN, Slot, Word
from photoorg.text import readable

KEY = "Xmp.photoorg.Imprint"

_NAMES = {
    Slot.CAPTION: "photo caption",
    Slot.RATING: "photo rating",
    Slot.DATE: "photo taken",
    Slot.POSITION: "photo position",
}


def _added_and_removed(changes: Any) -> tuple[Tags, Tags]:
    added, removed = (texts_by_tag({name: both[side] for name, both in changes.items()}) for side in (0, 1))
    return added, removed


def _written(name: str, key: str, value: Any, slot: Slot = Slot.RECORD, removed: Tags | None = None) -> Written:
    before = HOLDERS[slot].held(removed or {}, key) if slot in HOLDERS else {}
    replaced = HOLDERS[slot].read(before, key) if before else None
    return Written(Word(name, "", readable(key), value, NO_TIME, slot, replaced), before)


def _is_from_takeout(clock: int, below: Facts) -> bool:
    return below.taken.source == "takeout" and dates.zone_between(clock, below.taken.clock, 0) is not None


def _private_words(corrections: dict[str, Any], clock: int, writer: str) -> Iterator[Written]:
    for scene, is_on in corrections.get("scene", {}).items():
        yield _written("photo scene", scene, is_on)
    for name in ("favourite", "hidden", "turn", "place"):
        if name in corrections:
            yield _written(f"photo {name}", "", corrections[name])
    of_event = {name: corrections[f"event_{name}"] for name in ("title", "label") if f"event_{name}" in corrections}
    if of_event:  # it did not say which photos make an event, so those of one day with the same words do
        event = json.dumps([writer, day_of(clock), of_event])
        yield _written(PIN, "", event)
        for name, value in of_event.items():
            yield Written(Word(f"event {name}", event, "", value, NO_TIME), {})


def _taken_back(found: Tags, changes: Any) -> Tags:
    added, removed = _added_and_removed(changes)
    kept = {name: [text for text in found.get(name, []) if text not in added[name]] + removed[name] for name in added}
    return found | kept


def _single_values(added: Tags, removed: Tags, inherited: Inherited, below: Facts) -> tuple[dict[Slot, Any], Inherited]:
    """By slot, the values that were the user's. Format 1 wrote all of a photo's state, the file's own too."""
    values = {
        slot: HOLDERS[slot].read(added, "")
        for slot in _NAMES
        if any(HOLDERS[slot].held(each, "") for each in (added, removed))
    }
    if values.get(Slot.POSITION) and is_same_spot(values[Slot.POSITION], below.position):
        inherited = replace(inherited, position=values.pop(Slot.POSITION))
    if values.get(Slot.DATE) and _is_from_takeout(values[Slot.DATE][0], below):
        inherited = replace(inherited, clock=values.pop(Slot.DATE)[0])
    return {slot: value for slot, value in values.items() if value is not None}, inherited


def _inherited(copied: Tags) -> Inherited:
    stamp = tags.sidecar_stamp(copied)
    return Inherited(
        keywords=keywords.listed_keywords(copied),
        caption=tags.caption(copied),
        rating=tags.rating(copied) or 0,
        position=HOLDERS[Slot.POSITION].read(copied, ""),
        clock=stamp.clock if stamp else None,
    )


def _convert(found: Tags, plain: Any, below: Facts) -> tuple[Tags, Record]:
    title = {name: changes for name, changes in plain["said"].items() if name == tags.EVENT}
    found = _taken_back(_taken_back(found, plain["guessed"]), title)  # the title is among the corrections too
    found = keywords.without_branch(found, [keywords.OUR_BRANCH])
    corrections = plain["corrections"]
    writer = str(plain["writer"]).partition("/")[0]
    added, removed = _added_and_removed(plain["said"])
    words = [_written("photo keyword", key, True, Slot.KEYWORD) for key in added.get(keywords.FLAT, [])]
    words += [_written("photo keyword", key, False, Slot.KEYWORD, removed) for key in corrections.get("keyword", {})]
    for album in corrections.get("album", {}):
        found = HOLDERS[Slot.ALBUM].write(found, album, True)
        words.append(_written("photo album", album, True, Slot.ALBUM))
    copied, _ = _added_and_removed(plain["inherited"])
    values, inherited = _single_values(added, removed, _inherited(copied), below)
    if corrections.get("no_position"):
        values[Slot.POSITION] = []
    words += [_written(_NAMES[slot], "", value, slot, removed) for slot, value in values.items()]
    stamp = tags.sidecar_stamp(found) or below.taken
    words += _private_words(corrections, stamp.clock, writer)
    return found, Record(inherited=inherited, words=words, writer=writer)


def convert_first_record(found: Tags, below: Facts) -> tuple[Tags, Record | None]:
    """The tags without our guesses, and the record in today's form; or the tags as they are, if they have none."""
    try:
        return _convert(found, json.loads(found[KEY][0]), below)
    except MALFORMED:
        return found, None
