"""Laying one set of tags over the facts so far: the file's own, then IMG.xmp's, then IMG.jpg.xmp's.

What a sidecar says replaces what the file's own tags say, removals, 0 and -1 included. The facts leave out the user's
words that we wrote ourselves, and list them apart, so that undoing one shows what it had replaced.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from photoorg.media import dates
from photoorg.media.exiv import Tags
from photoorg.media.facts import Facts, Stamp
from photoorg.media.metadata import keywords, tags
from photoorg.media.metadata.first_record import convert_first_record
from photoorg.media.metadata.record import (
    WRITTEN,
    Inherited,
    Record,
    as_it_stands,
    parse_record,
    without_inherited,
    without_words,
)
from photoorg.media.metadata.slots import is_same_spot, stated_values
from photoorg.media.metadata.takeout import Takeout
from photoorg.text import readable

_DESCRIBES = re.compile(r"Xmp\.|Iptc\.|Exif\.Image\.(XPKeywords|Rating)")


def _unique(*lists: list[str] | tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in lists for name in names))


@dataclass
class Layers:
    """What has been read of one file so far."""

    _facts: Facts
    picture: int | None = None
    stamps: list[Stamp] = field(default_factory=list)
    own_clock: int | None = None  # from inside the file
    listed: dict[str, list[str]] = field(default_factory=dict)  # the keywords in the "file" and in the "sidecar"
    _own_keywords: tuple[str, ...] = ()  # those from inside the file, which a sidecar's list replaces
    _own_properties: tuple[str, ...] = ()  # the names of the tags inside the file

    @property
    def facts(self) -> Facts:
        stamps = [*self.stamps, self._facts.taken]
        taken = dates.best(stamps)
        displaced = (
            dates.best([each for each in stamps if each.source != "sidecar"]) if taken.source == "sidecar" else None
        )
        return self._facts._replace(taken=taken, displaced=displaced)

    def change(self, **facts: Any) -> None:
        self._facts = self._facts._replace(**facts)

    def add_own_stamps(self, stamps: list[Stamp]) -> None:
        self.stamps += stamps
        self.own_clock = stamps[0].clock if stamps else None

    def record_in(self, found: Tags, *, is_anothers: bool = False) -> tuple[Tags, Record | None]:
        """Tags that are to be laid over these, without what we derived, and our record in them.

        All that we wrote for another photo of the same name is taken back out.
        """
        if not any(name.startswith("Xmp.photoorg.") for name in found):
            return found, None
        record = parse_record(found)
        if record is None:
            found, record = convert_first_record(found, self.facts)
        if record is None:
            return found, None
        found, record = as_it_stands(found, record, self._facts)
        if is_anothers or record.is_of_another_picture(self.picture, self.own_clock):
            found = without_inherited(without_words(found, record), record.inherited)
            found = keywords.without_branch(found, [keywords.OUR_BRANCH])
            return {name: values for name, values in found.items() if values or name not in WRITTEN}, None
        return found, record

    def _lay_values(self, found: Tags) -> None:
        """Of tags that we never wrote to."""
        facts = self._facts
        is_blanked = bool(found.get(tags.DESCRIPTION)) and not tags.first(found, tags.DESCRIPTION)
        is_captioned = bool(tags.caption(found)) or is_blanked
        rating = tags.rating(found)
        kept = facts.keywords
        if keywords.has_keyword_list(found):
            kept = tuple(keyword for keyword in kept if keyword not in self._own_keywords)
        self.change(
            keywords=_unique(kept, keywords.every_keyword(found)),
            caption=tags.caption(found) if is_captioned else facts.caption,
            rating=facts.rating if rating is None else rating,
            position=tags.position(found) or facts.position,
        )

    def removed_since(self, inherited: Inherited) -> set[str]:
        """The keywords that have left the list that they were copied from. A list that has gone says nothing."""
        copied = {name for source, names in inherited.listed.items() if source in self.listed for name in names}
        return copied - set(self._facts.keywords)

    def _lay_changes(self, found: Tags, inherited: Inherited) -> None:
        """Of tags that began as a copy of the facts so far: whichever of the two has changed since then counts."""
        facts = self._facts
        caption, rating, position = tags.caption(found), tags.rating(found) or 0, tags.position(found)
        if position is None or is_same_spot(position, inherited.position):
            position = facts.position or position
        added_since = [keyword for keyword in facts.keywords if keyword not in inherited.keywords]
        removed_since = self.removed_since(inherited)
        kept = [keyword for keyword in keywords.every_keyword(found) if keyword not in removed_since]
        self.change(
            keywords=_unique(kept, added_since),
            caption=(facts.caption or caption) if caption == inherited.caption else caption,
            rating=(facts.rating or rating) if rating == inherited.rating else rating,
            position=position,
            favourite=facts.favourite or inherited.favourite,
        )

    def _lay(self, stored: Tags) -> tuple[Tags, Record | None]:
        found, record = self.record_in(stored)
        if record is None:
            self._lay_values(self._with_removals(found))
        else:
            found = without_words(found, record)
            self._lay_changes(found, record.inherited)
            words = {word.topic: word for word in (*self._facts.words, *(written.word for written in record.words))}
            written_for = record.picture if record.picture != self.picture else None
            self.change(words=tuple(words.values()), writer=record.writer, written_for=written_for)
        self.change(
            albums=_unique(self._facts.albums, keywords.albums(found)),
            title=tags.title_beside_caption(found) or self._facts.title,
            place=tags.place(found) or self._facts.place,
            place_keywords=_unique(self._facts.place_keywords, keywords.filed_under_places(stored)),
        )
        return found, record

    def add_own_tags(self, found: Tags) -> None:
        self.add_own_stamps(list(tags.stamps(found)))
        if not any(map(_DESCRIBES.match, found)):  # as a camera leaves them
            self.change(position=tags.position(found), caption=tags.caption(found))
            return
        self._lay(found)
        self._own_properties = tuple(found)
        if keywords.in_lists(found):
            self.listed["file"] = keywords.in_lists(found)
        # Faces and Windows' own field are no part of the list that another program's sidecar repeats.
        self._own_keywords = tuple(set(keywords.in_lists(found)) - set(keywords.people(found)))

    def _with_removals(self, found: Tags) -> Tags:
        """A sidecar with the camera's tags began as a copy of all the file's XMP, so what it lacks was removed."""
        if not tags.first(found, "Xmp.tiff.Make", "Xmp.tiff.Model"):
            return found
        blanks = {keywords.FLAT: [], tags.DESCRIPTION: [""]}
        return {name: blank for name, blank in blanks.items() if name in self._own_properties} | found

    def add_sidecar(self, stored: Tags) -> None:
        found, record = self._lay(stored)
        self._own_keywords = tuple(set(self._own_keywords) - set(keywords.every_keyword(found)))
        self.listed["sidecar"] = keywords.every_keyword(found)
        self.change(stated={} if record else stated_values(found))
        stamp = tags.sidecar_stamp(found)
        is_a_copy = record and stamp and stamp.clock == record.inherited.clock
        if stamp and not (is_a_copy and self.stamps):
            self.stamps.insert(0, stamp)

    def add_takeout(self, said: Takeout) -> None:
        facts = self._facts
        people = [readable(name) for name in said.people]
        self._own_keywords = tuple(set(self._own_keywords) - set(people))
        self.change(
            position=facts.position or said.position,
            keywords=_unique(facts.keywords, people),
            caption=readable(said.caption) or facts.caption,
            favourite=said.favourite or facts.favourite,
            albums=_unique(facts.albums, [readable(said.album)] if said.album else []),
        )
        if said.taken:
            self.stamps.insert(0, said.taken)
