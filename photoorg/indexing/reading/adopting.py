"""Taking in the user's words from sidecars: what another catalog wrote, and what other programs changed of ours."""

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


class Reread(NamedTuple):
    photo: int
    facts: Facts
    earlier_words: Sequence[Word]  # of the same file, when it was last read


class _Offer(NamedTuple):
    """A word, as the statement that it is in this catalog."""

    statement: Statement[Any]  # with what the sidecar says now
    word: Word
    earlier: Word | None


def is_anothers(catalog: Catalog, photo: int, facts: Facts) -> bool:
    """Whether the file's sidecar was written for a picture that we know as another photo."""
    if facts.written_for is None:
        return False
    owners = {file.photo for file in catalog.files.having(picture_sample=facts.written_for)}
    return bool(owners) and photo not in owners


def _event_key(words: Sequence[Word], pin: Word | None) -> str | None:
    """The key of the event that the words put their photo in."""
    if pin:
        return str(pin.value)
    return next((word.event for word in words if word.event and word.value is not None), None)


def _events_by_key(catalog: Catalog, reread: Reread, finder: EventFinder) -> dict[str, int]:
    """By key, the ids of the events that the words name. The photo's is added if they are the last word on that."""
    photo = reread.photo
    words = reread.facts.words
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
    """The statement that the word is here. Raises one of MALFORMED if it is none that this catalog can hold."""
    field = fields.field_of_word(word.name)
    value = word.now
    if field is fields.PIN and value is not None:
        value = events[value]
    elif field is fields.COVER and value is not None:
        value = photo
    match field.subject:
        case Subject.PHOTO:
            id = photo
        case Subject.EVENT:
            id = events[word.event]
        case Subject.LIBRARY:
            id = 0
    key = word.key
    if word.is_masked:
        key = {masked(each.key): each.key for each, _ in catalog.statements.dated_each(field, id)}[key]
    return fields.parse_statement([field.subject, id, field.name, key, value])


def _offers(catalog: Catalog, reread: Reread, events: dict[str, int]) -> Iterator[_Offer]:
    earlier = {word.topic: word for word in reread.earlier_words}
    for word in reread.facts.words:
        try:
            yield _Offer(_statement(catalog, word, reread.photo, events), word, earlier.get(word.topic))
        except MALFORMED:
            continue


def _offers_of_own_format_1(catalog: Catalog, reread: Reread) -> Iterator[_Offer]:
    """The offers in a sidecar that this catalog wrote in format 1, but for what has been undone here since.

    Format 1 has no times, so a word that the catalog no longer holds is recorded as taken back.
    """
    words = tuple(word._replace(value=None) if word.name == PIN else word for word in reread.facts.words)
    offers = list(_offers(catalog, reread._replace(facts=reread.facts._replace(words=words)), {}))
    standing = catalog.statements.last_words(offer.statement.topic for offer in offers)
    undone = [offer.statement for offer in offers if offer.statement.topic not in standing]
    catalog.statements.adopt(Dated(statement._replace(value=None), NO_TIME) for statement in undone)
    return (offer for offer in offers if offer.statement.topic in standing)


def _is_later(offer: _Offer, ours: Dated) -> bool:
    """Whether the offer is a later word than ours on its topic."""
    word = offer.word
    earlier = offer.earlier
    value = fields.to_plain_value(ours.statement.value)
    if word.outranks(value, ours.at):
        return True
    # Ours may be only what another program made of this word before, and that program may have changed it again.
    return earlier is not None and earlier.at == word.at and earlier.now == value and word.now != value


def _overruled(catalog: Catalog, reread: Reread) -> Iterator[Statement[Any]]:
    """Statements that take back what we wrote, where a program that drops our record has written something new."""
    for word in reread.earlier_words:
        stated = reread.facts.stated.get(word.slot)
        if stated is None or word.now is None or stated in (word.now, word.replaced):
            continue
        with suppress(KeyError):
            field = fields.field_of_word(word.name)
            if fields.to_plain_value(catalog.statements.value(field, reread.photo)) == word.now:
                yield field.of(reread.photo, None)


def _adopted(offer: _Offer, ours: Dated | None) -> Iterator[Dated]:
    """The statements that follow from the offer; none if ours is the later word."""
    if ours and not _is_later(offer, ours):
        return
    statement, word, _ = offer
    at = word.at
    if word.is_edited:  # another program's edit is later than the word that it changed
        at += 1
    if ours:
        at = max(at, ours.at + 1)
    yield Dated(statement, at)
    if statement.field is fields.POSITION and word.is_edited:  # the name that the user gave the old one goes
        yield Dated(fields.PLACE_NAME.of(statement.id, None), at)


def adopt_words(catalog: Catalog, rereads: Sequence[Reread]) -> None:
    """Take in the words of these files' sidecars, inside the transaction that records the files."""
    finder = EventFinder(catalog)
    offers: list[_Offer] = []
    for reread in rereads:
        catalog.statements.put(_overruled(catalog, reread))
        if is_anothers(catalog, reread.photo, reread.facts):
            continue
        if reread.facts.writer and reread.facts.writer == catalog.get_meta("name"):
            offers += _offers_of_own_format_1(catalog, reread)
        else:
            offers += _offers(catalog, reread, _events_by_key(catalog, reread, finder))
    standing = catalog.statements.last_words(offer.statement.topic for offer in offers)
    catalog.statements.adopt(
        dated for offer in offers for dated in _adopted(offer, standing.get(offer.statement.topic))
    )
