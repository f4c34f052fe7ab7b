"""Laying one set of tags over the facts so far: the file's own, then IMG.xmp's, then IMG.jpg.xmp's.

What a sidecar says replaces what the file's own tags say, even a removal, or a rating of 0 or -1. The facts leave out
the user's words that we wrote ourselves, and list them apart, so that undoing one shows what it had replaced.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from photoorg.media import dates
from photoorg.media.exiv import Tags
from photoorg.media.facts import DateSource, Facts, Stamp
from photoorg.media.metadata import keywords, schema
from photoorg.media.metadata.first_record import convert_first_record
from photoorg.media.metadata.record import (
    ALL_WRITABLE,
    OUR_PREFIX,
    Inherited,
    KeywordSource,
    Record,
    parse_record,
    reconcile,
    without_inherited,
    without_words,
)
from photoorg.media.metadata.slots import is_same_spot, stated_values
from photoorg.media.metadata.takeout import Takeout
from photoorg.text import readable

_ADDED_BY_SOFTWARE = re.compile(r"Xmp\.|Iptc\.|Exif\.Image\.(XPKeywords|Rating)")  # as opposed to a camera's tags


def _unique(*lists: Iterable[str]) -> tuple[str, ...]:
    """The names of all the lists in order, each once."""
    return tuple(dict.fromkeys(name for names in lists for name in names))


def _without_our_writing(tags: Tags, record: Record) -> Tags:
    """The tags as they were before we wrote to them. What other programs have changed since then stays."""
    tags = without_words(tags, record)
    tags = without_inherited(tags, record.inherited)
    tags = keywords.without_branch(tags, [keywords.OUR_BRANCH])
    return {name: values for name, values in tags.items() if values or name not in ALL_WRITABLE}


@dataclass
class Layers:
    """What has been read of one file so far. Its own tags come first, and then its sidecars, the likeliest last."""

    _facts: Facts  # its date stays the one from the file's path; all the other dates are in `stamps`
    picture: int | None = None  # the sample of the file's picture
    stamps: list[Stamp] = field(default_factory=list)  # of two from one source, the earlier in the list wins
    own_clock: int | None = None  # the best date from inside the file
    listed: dict[str, list[str]] = field(default_factory=dict)  # the keywords in each KeywordSource
    _own_keywords: set[str] = field(default_factory=set)  # those from inside the file, which a sidecar's list replaces
    _own_properties: tuple[str, ...] = ()  # the names of the tags inside the file

    @property
    def facts(self) -> Facts:
        """The facts so far, with the best of all the dates."""
        stamps = [*self.stamps, self._facts.taken]
        taken = dates.best(stamps)
        displaced = None
        if taken.source == DateSource.SIDECAR:
            displaced = dates.best([stamp for stamp in stamps if stamp.source != DateSource.SIDECAR])
        return self._facts._replace(taken=taken, displaced=displaced)

    def change(self, **facts: Any) -> None:
        """Set these fields of the facts so far."""
        self._facts = self._facts._replace(**facts)

    def add_own_stamps(self, stamps: list[Stamp]) -> None:
        """Add the dates from inside the file, given the best first."""
        self.stamps += stamps
        self.own_clock = stamps[0].clock if stamps else None

    def add_own_tags(self, tags: Tags) -> None:
        self.add_own_stamps(list(schema.stamps(tags)))
        if not any(map(_ADDED_BY_SOFTWARE.match, tags)):  # they are as the camera left them, so there is little to read
            self.change(position=schema.position(tags), caption=schema.caption(tags))
            return
        self._lay(tags)
        self._own_properties = tuple(tags)
        listed = keywords.listed_in_xmp_or_iptc(tags)
        if listed:
            self.listed[KeywordSource.FILE] = listed
        # Another program's sidecar does not repeat faces or Windows' keywords, so its list must not replace those.
        self._own_keywords = set(listed) - set(keywords.people(tags))

    def add_sidecar(self, stored: Tags) -> None:
        tags, record = self._lay(stored)
        listed = keywords.every_keyword(tags)
        self._own_keywords -= set(listed)  # they are this sidecar's too, so the next one's list does not replace them
        self.listed[KeywordSource.SIDECAR] = listed
        self.change(stated={} if record else stated_values(tags))
        stamp = schema.sidecar_stamp(tags)
        if stamp is None:
            return
        is_our_copy = record is not None and stamp.clock == record.inherited.clock
        if not is_our_copy or not self.stamps:  # our copy of a date counts only if there is no other
            self.stamps.insert(0, stamp)

    def add_takeout(self, takeout: Takeout) -> None:
        """Lay Takeout's JSON. Its caption wins, its position only fills a gap, and its people become keywords."""
        facts = self._facts
        people = [readable(name) for name in takeout.people]
        albums = [readable(takeout.album)] if takeout.album else []
        self._own_keywords -= set(people)
        self.change(
            position=facts.position or takeout.position,
            keywords=_unique(facts.keywords, people),
            caption=readable(takeout.caption) or facts.caption,
            favourite=takeout.favourite or facts.favourite,
            albums=_unique(facts.albums, albums),
        )
        if takeout.taken:
            self.stamps.insert(0, takeout.taken)

    def record_in(self, tags: Tags, *, is_for_another_photo: bool = False) -> tuple[Tags, Record | None]:
        """A sidecar's tags without what we derived (see `Record.derived`), and our record in them, if they have one.

        If the record was written for another photo of the same name, or `is_for_another_photo` says that it was,
        then all that we wrote is taken out of the tags, and the record is None.
        """
        if not any(name.startswith(OUR_PREFIX) for name in tags):
            return tags, None
        record = parse_record(tags)
        if record is None:
            tags, record = convert_first_record(tags, self.facts)
        if record is None:
            return tags, None
        tags, record = reconcile(tags, record, self._facts)
        if is_for_another_photo or record.is_of_another_picture(self.picture, self.own_clock):
            return _without_our_writing(tags, record), None
        return tags, record

    def removed_since(self, inherited: Inherited) -> set[str]:
        """The keywords that we copied, and that have since left their source. A source that has gone is ignored."""
        copied = set()
        for source, names in inherited.listed.items():
            if source in self.listed:
                copied.update(names)
        return copied - set(self._facts.keywords)

    def _lay(self, stored: Tags) -> tuple[Tags, Record | None]:
        """Lay these tags over the facts, all but their date. Returns them without the user's words, and our record."""
        tags, record = self.record_in(stored)
        if record is None:
            self._lay_foreign_tags(self._with_blanks_for_removals(tags))
        else:
            tags = without_words(tags, record)
            self._lay_our_copy(tags, record.inherited)
            self._lay_words(record)
        self.change(
            albums=_unique(self._facts.albums, keywords.albums(tags)),
            title=schema.title_beside_caption(tags) or self._facts.title,
            place=schema.place(tags) or self._facts.place,
            place_keywords=_unique(self._facts.place_keywords, keywords.filed_under_places(stored)),
        )
        return tags, record

    def _with_blanks_for_removals(self, tags: Tags) -> Tags:
        """The tags with a blank for the file's keywords or caption, if a sidecar has dropped them.

        A sidecar that names the camera began as a copy of all the file's XMP, so whatever it lacks was removed.
        """
        if not schema.first(tags, "Xmp.tiff.Make", "Xmp.tiff.Model"):
            return tags
        blanks = {keywords.FLAT: [], schema.DESCRIPTION: [""]}
        return {name: blank for name, blank in blanks.items() if name in self._own_properties} | tags

    def _lay_foreign_tags(self, tags: Tags) -> None:
        """Lay tags that have no record of ours: each value that they have replaces the one so far."""
        facts = self._facts
        caption = schema.caption(tags)
        is_blanked = bool(tags.get(schema.DESCRIPTION)) and not schema.first(tags, schema.DESCRIPTION)
        if not caption and not is_blanked:
            caption = facts.caption
        rating = schema.rating(tags)
        kept = facts.keywords
        if keywords.has_keyword_list(tags):
            kept = tuple(keyword for keyword in kept if keyword not in self._own_keywords)
        self.change(
            keywords=_unique(kept, keywords.every_keyword(tags)),
            caption=caption,
            rating=facts.rating if rating is None else rating,
            position=schema.position(tags) or facts.position,
        )

    def _lay_our_copy(self, tags: Tags, inherited: Inherited) -> None:
        """Lay tags into which we once copied the facts so far. `inherited` is what we copied.

        A value that differs from it was edited in the sidecar, and wins. Otherwise the facts so far win, if they have
        one, since they may have changed.
        """
        facts = self._facts
        caption = schema.caption(tags)
        if caption == inherited.caption:
            caption = facts.caption or caption
        rating = schema.rating(tags) or 0
        if rating == inherited.rating:
            rating = facts.rating or rating
        position = schema.position(tags)
        if position is None or is_same_spot(position, inherited.position):
            position = facts.position or position
        added_since = [keyword for keyword in facts.keywords if keyword not in inherited.keywords]
        removed_since = self.removed_since(inherited)
        kept = [keyword for keyword in keywords.every_keyword(tags) if keyword not in removed_since]
        self.change(
            keywords=_unique(kept, added_since),
            caption=caption,
            rating=rating,
            position=position,
            favourite=facts.favourite or inherited.favourite,
        )

    def _lay_words(self, record: Record) -> None:
        """Add the record's words to those so far, in place of any on the same topics."""
        by_topic = {word.topic: word for word in self._facts.words}
        for word, _ in record.words:
            by_topic[word.topic] = word
        written_for = record.picture if record.picture != self.picture else None
        self.change(words=tuple(by_topic.values()), writer=record.writer, written_for=written_for)
