"""Merging the user's changes into IMG.jpg.xmp as it is now, for digiKam, darktable, Immich and other catalogs.

Keywords go in as they are. Albums, titles and labels go under a branch of the keyword tree, photoorg/Album/Best.
`below` is what the photo's file and its other sidecars say, and `stored` is the sidecar's tags before the merge.
"""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.geo import Position
from photoorg.media import exiv
from photoorg.media.exiv import Tags
from photoorg.media.formats import extension
from photoorg.media.metadata import first_record, keywords, schema
from photoorg.media.metadata.inheritance import catch_up, inherit, starting_packet
from photoorg.media.metadata.layering import Layers
from photoorg.media.metadata.read import add_sidecars, read_sidecar, read_without_sidecars
from photoorg.media.metadata.record import ALL_WRITABLE, OUR_PREFIX, Record, WrittenWord, is_in_slot, without_word
from photoorg.media.metadata.slots import HOLDERS
from photoorg.media.walk import Entry
from photoorg.media.words import NO_KEY, PIN, Slot, Topic, Word

_PIN_TOPIC = Topic(PIN, event="", masked_key=NO_KEY)


class Branch(StrEnum):
    """The branches for labels, under our own in the keyword tree."""

    SCENE = "Scene"
    OCCASION = "Occasion"  # an event's label
    EVENT = "Event"  # its title
    GUESS = "Guess"


_USERS_BRANCHES = (Branch.SCENE, Branch.OCCASION, Branch.EVENT)


@dataclass(frozen=True)
class Changes:
    """What a catalog wants written into one sidecar."""

    words: Sequence[Word] = ()
    updates: Sequence[Word] = ()  # words that are written only if the sidecar already has one on their topic
    event: str = ""  # the key of the photo's event
    # The rest follows from the words, and is for other programs alone.
    labels: Sequence[tuple[str, str]] = ()  # the user's, by Branch and name: ("Scene", "Coast")
    guesses: Sequence[str] | None = None  # our own labels; None leaves those in the sidecar alone
    title: str = ""  # the one that the user gave the photo's event
    place: Sequence[str] = ()  # name, town, region, country
    track_position: Position | None = None
    clock: int = 0  # the photo's local time
    utc_offset: str = ""  # such as "+02:00"
    is_for_another_photo: bool = False  # the catalog knows that the sidecar was written for another photo of this name


class Merged(NamedTuple):
    packet: bytes  # the sidecar's new content
    words: tuple[Word, ...]  # all that it then holds


def _with_word(tags: Tags, word: Word, utc_offset: str) -> Tags:
    """The tags with the word written into its slot, if it has one. A date with a time of day gets the offset."""
    if not is_in_slot(word):
        return tags
    tags = HOLDERS[word.slot].write(tags, word.key, word.value)
    if word.slot == Slot.DATE:
        (created,) = tags[schema.DATE_CREATED]
        if "T" in created:  # ISO 8601's mark before a time of day
            tags[schema.DATE_CREATED] = [created + utc_offset]
    return tags


def _about_to_be_written(tags: Tags, word: Word) -> WrittenWord:
    """The word together with what its slot holds now, which it is going to replace."""
    before = HOLDERS[word.slot].held(tags, word.key) if is_in_slot(word) else {}
    replaced = HOLDERS[word.slot].read(before, word.key) if before else None
    return WrittenWord(word._replace(replaced=replaced), before)


def _with_words(tags: Tags, record: Record, changes: Changes) -> tuple[Tags, list[WrittenWord]]:
    """The tags and the record's words, changed on just those topics where the catalog's word is the later."""
    by_topic = {written.word.topic: written for written in record.words}
    updates = [word for word in changes.updates if word.topic in by_topic]
    for word in (*changes.words, *updates):
        old = by_topic.get(word.topic)
        if old:
            if old.word.outranks(word.value, word.at):
                continue
            if old.word.value == word.value and not old.word.is_edited:  # said again, so only its time changes
                by_topic[word.topic] = old._replace(word=old.word._replace(at=word.at))
                continue
            tags = without_word(tags, old)
        by_topic[word.topic] = _about_to_be_written(tags, word)
        tags = _with_word(tags, word, changes.utc_offset)

    # Words about an event that the photo is no longer in are dropped.
    pin = by_topic.get(_PIN_TOPIC)
    event = pin.word.value if pin and pin.word.value else changes.event
    return tags, [written for written in by_topic.values() if written.word.event in ("", event)]


def _with_labels(tags: Tags, changes: Changes) -> Tags:
    """The tags with every keyword in every list, and with the labels in the place of those that we wrote before."""
    for outdated in _USERS_BRANCHES:
        tags = keywords.without_branch(tags, [keywords.OUR_BRANCH, outdated])
    if changes.guesses is not None:
        tags = keywords.without_branch(tags, [keywords.OUR_BRANCH, Branch.GUESS])
    tags = keywords.with_lists_completed(tags)
    for branch, name in changes.labels:
        tags = keywords.with_path(tags, [keywords.OUR_BRANCH, branch, name])
    for name in changes.guesses or ():
        leaf = f"Looks like {name}"  # so that it reads as a guess even in a program that shows only leaves
        tags = keywords.with_path(tags, [keywords.OUR_BRANCH, Branch.GUESS, leaf], is_flat_too=False)
    return tags


def _derived_tags(tags: Tags, changes: Changes) -> Tags:
    """The event's title, the place names and a track's position, for just those properties that are empty."""
    texts = {schema.EVENT: changes.title} | dict(zip(schema.PLACES, changes.place, strict=False))
    derived = {name: [exiv.cleaned(text)] for name, text in texts.items() if text and not schema.first(tags, name)}
    if changes.track_position and not schema.position(tags):
        derived |= HOLDERS[Slot.POSITION].write({}, NO_KEY, changes.track_position)
    return derived


def own_sidecar(entry: Entry) -> str | None:
    """The path of IMG.jpg.xmp, in any mix of upper and lower case; None if there is none."""
    usual = f"{entry.path}.xmp"
    if os.path.lexists(usual):
        return usual
    return next((path for path in entry.sidecars if path.lower() == usual.lower()), None)


def _start_record(tags: Tags, layers: Layers, changes: Changes, *, is_new: bool) -> tuple[Tags, Record]:
    """The tags with what they inherit, and a fresh record, for a sidecar that is new or that we never wrote to.

    If the sidecar exists, this adds it to `layers`.
    """
    below = layers.facts
    if not is_new:
        ours_blanked: Tags = {name: [] for name in tags if name.startswith(OUR_PREFIX)}
        layers.add_sidecar(tags | ours_blanked)
    shown = layers.facts
    if any(word.slot == Slot.POSITION for word in changes.words):
        shown = shown._replace(position=None)  # or the record would hold the position that the user took off
    tags, inherited = inherit(tags, below, shown, is_new=is_new, clock=changes.clock)
    return tags, Record(inherited=replace(inherited, listed=layers.listed if is_new else {}))


def _read_below(entry: Entry, sidecars: list[str]) -> Layers:
    _, layers = read_without_sidecars(entry)
    add_sidecars(layers, sidecars)
    return layers


def _merged_tags(stored: Tags, layers: Layers, changes: Changes, *, is_new: bool) -> tuple[Tags, Record]:
    """The tags that the sidecar should have, and its record, which holds the derived tags. This may add to `layers`."""
    tags, record = layers.record_in(stored, is_for_another_photo=changes.is_for_another_photo)
    had_record = record is not None
    if record is None:
        tags, record = _start_record(tags, layers, changes, is_new=is_new)
    tags, words = _with_words(keywords.with_lists_completed(tags), record, changes)
    inherited = record.inherited
    if had_record:
        tags, inherited = catch_up(tags, inherited, layers, [written.word for written in words])
    tags = _with_labels(tags, changes)
    in_all_lists = keywords.common_to_all_lists(tags).intersection(keywords.listed_keywords(tags))
    return tags, Record(
        picture=layers.picture,
        clock=layers.own_clock,
        inherited=inherited,
        words=words,
        keywords=sorted(in_all_lists),
        derived=_derived_tags(tags, changes),
    )


def _differences(stored: Tags, tags: Tags, record: Record) -> Tags:
    """The properties that have to change for a sidecar with the `stored` tags to hold `tags` and the record."""
    removed: Tags = {name: [] for name in ALL_WRITABLE if name not in tags}
    removed[first_record.FIRST_RECORD_PROPERTY] = []  # a record in format 1 gives way to the new one
    wanted = tags | removed | record.derived | record.to_tags()
    return {name: values for name, values in wanted.items() if not exiv.is_same(name, values, stored)}


def merge(entry: Entry, changes: Changes, *, is_for_export: bool = False) -> Merged | None:
    """What the file's sidecar should hold after these changes; None if it holds that already. Nothing is written.

    With `is_for_export`, its record tells nothing of what the user took off or replaced.
    """
    existing = own_sidecar(entry)
    other_sidecars = [path for path in entry.sidecars if path != existing]  # IMG.xmp, and Takeout's JSON
    other_xmp = [path for path in other_sidecars if extension(path) == "xmp"]
    if existing:
        packet = read_sidecar(existing)
    else:
        packet = starting_packet(entry.path, other_sidecar=other_xmp[0] if other_xmp else None)
    stored = exiv.parse_xmp(packet)
    layers = _read_below(entry, other_sidecars)
    below = layers.facts  # taken now, since the next step may add to the layers
    tags, record = _merged_tags(stored, layers, changes, is_new=not existing)
    if is_for_export:
        if other_sidecars != other_xmp:  # an export leaves Takeout's JSON behind
            below = _read_below(entry, other_xmp).facts
        record = record.without_history(tags, below)
    differences = _differences(stored, tags, record)
    if not differences:
        return None
    return Merged(exiv.update_xmp(packet, differences), tuple(written.word for written in record.words))


def plain_packet(changes: Changes) -> bytes:
    """XMP with just these changes, and no record of ours: for a new file, which has no history."""
    tags = Tags()
    for word in changes.words:
        tags = _with_word(tags, word, changes.utc_offset)
    tags = _with_labels(tags, changes)
    tags |= _derived_tags(tags, changes)
    return exiv.update_xmp(b"", {name: values for name, values in tags.items() if name not in schema.CAPTION_COPIES})


def write_sidecar(entry: Entry, changes: Changes) -> tuple[Word, ...] | None:
    """Write IMG.jpg.xmp, atomically. Returns the words that it now holds, or None if it already said all this."""
    try:
        merged = merge(entry, changes)
    except PhotoorgError as error:
        raise PhotoorgError(f"its sidecar was left as it is, since {error}") from error
    if merged is None:
        return None
    existing = own_sidecar(entry)
    if existing and not os.access(existing, os.W_OK):
        raise PhotoorgError("its sidecar is read-only")
    with replacing(Path(existing or f"{entry.path}.xmp").resolve()) as draft:
        draft.write_bytes(merged.packet)
        if existing:
            shutil.copymode(existing, draft)
    return merged.words
