"""Taking in the user's words from sidecars: what another catalog wrote, and what other programs changed of ours.

Each word becomes an offer, which is adopted if it is later than "ours": this catalog's statement on the same topic.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Dated, Statement, Subject
from photoorg.errors import MALFORMED
from photoorg.indexing.reading.event_keys import EventFinder
from photoorg.media.facts import Facts
from photoorg.media.words import NO_TIME, PIN, Word, masked


class SidecarRead(NamedTuple):
    """What a file that was just read says, with its sidecar."""

    photo: int
    facts: Facts
    earlier_words: Sequence[Word]  # of the same file, when it was last read


class _Offer(NamedTuple):
    """A sidecar's word, translated into a statement for this catalog."""

    statement: Statement[Any]  # with what the sidecar says now
    word: Word
    earlier: Word | None  # the file's word on the same topic when it was last read


def is_for_another_photo(catalog: Catalog, photo: int, facts: Facts) -> bool:
    """Whether the file's sidecar was written for a picture that we know as another photo."""
    if facts.written_for is None:
        return False
    owners = {file.photo for file in catalog.files.having(picture_sample=facts.written_for)}
    return bool(owners) and photo not in owners


def _event_key(words: Sequence[Word], pin: Word | None) -> str | None:
    """The key of the photo's event: the one that its pin names, or else the first that a word says something of."""
    if pin:
        return str(pin.value)
    return next((word.event for word in words if word.event and word.value is not None), None)


def _find_or_add_events(catalog: Catalog, read: SidecarRead, finder: EventFinder) -> dict[str, int]:
    """By key, the ids of the events that the words name.

    If the photo's own event is unknown here, it is created and the photo is pinned to it, unless this catalog has a
    pin for the photo that is at least as late.
    """
    photo = read.photo
    words = read.facts.words
    known = {}
    for word in words:
        if word.event and (id := finder.known(word.event)):
            known[word.event] = id
    pin = next((word for word in words if word.name == PIN and isinstance(word.value, str)), None)
    key = _event_key(words, pin)
    if key is None:
        return known
    if id := finder.known(key) or finder.recognise(key, photo):
        return known | {key: id}
    at = pin.at if pin else NO_TIME
    if any(ours.at >= at for ours in catalog.statements.dated_each(fields.PIN, photo)):
        return known
    id = finder.add(key)
    catalog.statements.adopt([Dated(fields.PIN.of(photo, id), at)])
    return known | {key: id}


def _statement(catalog: Catalog, word: Word, photo: int, events: dict[str, int]) -> Statement[Any]:
    """The word as a statement with this catalog's ids. Raises one of MALFORMED if it cannot be translated."""
    field = fields.field_of_word(word.name)
    value = word.now
    if field is fields.PIN and value is not None:
        value = events[value]  # from the event's key to its id
    elif field is fields.COVER and value is not None:
        value = photo  # the cover is the photo whose sidecar has the word
    match field.subject:
        case Subject.PHOTO:
            id = photo
        case Subject.EVENT:
            id = events[word.event]
        case Subject.LIBRARY:
            id = fields.LIBRARY_ID
    key = word.key
    if word.is_masked:  # a word that was taken back has only a hash of its key, so find the key among ours
        key_by_hash = {masked(ours.key): ours.key for ours, _ in catalog.statements.dated_each(field, id)}
        key = key_by_hash[key]
    return fields.parse_statement([field.subject, id, field.name, key, value])


def _offers(catalog: Catalog, read: SidecarRead, events: dict[str, int]) -> Iterator[_Offer]:
    """Yield an offer for each of the words, skipping any that cannot be translated."""
    earlier = {word.topic: word for word in read.earlier_words}
    for word in read.facts.words:
        try:
            yield _Offer(_statement(catalog, word, read.photo, events), word, earlier.get(word.topic))
        except MALFORMED:
            continue


def _offers_of_own_format_1(catalog: Catalog, read: SidecarRead) -> Iterator[_Offer]:
    """The offers in a sidecar that this catalog wrote in format 1, except those undone here since.

    Format 1 has no times, so a word that the catalog no longer holds is recorded as taken back.
    """
    # No event's key is translated: words about events are skipped, and of a pin only the topic is needed.
    words = tuple(word._replace(value=None) if word.name == PIN else word for word in read.facts.words)
    with_pins_taken_back = read._replace(facts=read.facts._replace(words=words))
    offers = list(_offers(catalog, with_pins_taken_back, events={}))
    standing = catalog.statements.last_words(offer.statement.topic for offer in offers)
    undone = [offer.statement for offer in offers if offer.statement.topic not in standing]
    catalog.statements.adopt(Dated(statement._replace(value=None), NO_TIME) for statement in undone)
    return (offer for offer in offers if offer.statement.topic in standing)


def _is_later(offer: _Offer, ours: Dated) -> bool:
    """Whether the offer is a later word than ours on its topic."""
    word = offer.word
    earlier = offer.earlier
    our_value = fields.to_plain_value(ours.statement.value)
    if word.outranks(our_value, ours.at):
        return True
    # Ours may be only what another program made of this word before, and that program may have changed it again.
    is_ours_from_this_word = earlier is not None and earlier.at == word.at and earlier.now == our_value
    return is_ours_from_this_word and word.now != our_value


def _overruled(catalog: Catalog, read: SidecarRead) -> Iterator[Statement[Any]]:
    """Yield statements that take back those of ours that another program has overruled.

    Such a program drops our own part of the sidecar, and with it the words, and writes a new value in a word's slot.
    """
    for word in read.earlier_words:
        stated = read.facts.stated.get(word.slot)
        if stated is None or word.now is None:
            continue
        if stated in (word.now, word.replaced):  # the slot has what it had after we wrote it, or before
            continue
        with suppress(KeyError):  # the word names no field of ours
            field = fields.field_of_word(word.name)
            if fields.to_plain_value(catalog.statements.value(field, read.photo)) == word.now:
                yield field.of(read.photo, None)


def _adopted(offer: _Offer, ours: Dated | None) -> Iterator[Dated]:
    """The statements that follow from the offer; none if ours is the later word."""
    if ours and not _is_later(offer, ours):
        return
    statement, word, _ = offer
    at = word.at
    if word.is_edited:  # another program's edit is later than the word that it changed
        at += 1
    if ours:
        at = max(at, ours.at + 1)  # `adopt` stores only what is later than ours
    yield Dated(statement, at)
    if statement.field is fields.POSITION and word.is_edited:  # the user's name for the old position no longer fits
        yield Dated(fields.PLACE_NAME.of(statement.id, None), at)


def adopt_words(catalog: Catalog, reads: Sequence[SidecarRead]) -> None:
    """Take in the words of these files' sidecars, inside the transaction that records the files."""
    finder = EventFinder(catalog)
    offers: list[_Offer] = []
    for read in reads:
        catalog.statements.put(_overruled(catalog, read))
        if is_for_another_photo(catalog, read.photo, read.facts):
            continue
        if read.facts.writer and read.facts.writer == catalog.get_meta("name"):
            offers += _offers_of_own_format_1(catalog, read)
        else:
            offers += _offers(catalog, read, _find_or_add_events(catalog, read, finder))
    standing = catalog.statements.last_words(offer.statement.topic for offer in offers)
    catalog.statements.adopt(
        dated for offer in offers for dated in _adopted(offer, standing.get(offer.statement.topic))
    )
