"""Taking in the user's words from sidecars: what another catalog wrote, and what other programs changed of ours."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Dated, Statement, Subject
from photoorg.catalog.log import MALFORMED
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


def key_by_members(catalog: Catalog, event: int) -> str:
    """A key for the event that any catalog gives it, if the same pictures are in it there."""
    files = catalog.files.by_id(photo.file for photo in catalog.photos.of_events([event])).values()
    pictures = sorted(file.picture_sample or file.sample for file in files)
    return hashlib.sha256(str(pictures).encode()).hexdigest()[:16]


def _events_by_key(catalog: Catalog, photo: int, words: Sequence[Word]) -> dict[str, int]:
    """By key, the ids of the events that the words name. The photo's is added if they are the last word on that."""
    pin = next((word for word in words if word.name == PIN and isinstance(word.value, str)), None)
    key = pin.value if pin else next((word.event for word in words if word.event and word.value is not None), None)
    keys = {word.event for word in words if word.event} | ({key} if key else set())
    known = {each: id for each in keys if (id := catalog.said.value(fields.EVENT_KEY, 0, each))}
    if key is None or key in known:
        return known
    row = catalog.photos.get(photo)
    if row and row.event and key_by_members(catalog, row.event) == key:
        catalog.said.put([fields.EVENT_KEY.of(0, row.event, key)])
        return known | {key: row.event}
    at = pin.at if pin else NO_TIME
    standing = catalog.said.dated([(fields.PIN, photo, "")])
    if any(dated.at >= at for dated in standing.values()):
        return known
    id = catalog.events.next_id()
    catalog.events.reserve([id])
    catalog.said.put([fields.EVENT_KEY.of(0, id, key)])
    catalog.said.adopt([Dated(fields.PIN.of(photo, id), at)])
    return known | {key: id}


def _statement(catalog: Catalog, word: Word, photo: int, events: dict[str, int]) -> Statement[Any]:
    """Raises one of MALFORMED if the word is none that this catalog can hold."""
    field = fields.field_of_word(word.name)
    value = word.now
    if field is fields.PIN and value is not None:
        value = events[value]
    elif field is fields.COVER and value is not None:
        value = photo
    ids = {Subject.PHOTO: photo, Subject.LIBRARY: 0}
    id = events[word.event] if field.subject == Subject.EVENT else ids[field.subject]
    key = word.key
    if word.is_masked:
        key = {masked(known): known for _, _, known in catalog.said.dated([(field, id, "")])}[key]
    return fields.parse_statement([field.subject, id, field.name, key, value])


def _offers(catalog: Catalog, reread: Reread, is_echo: bool) -> Iterator[_Offer]:
    events = {} if is_echo else _events_by_key(catalog, reread.photo, reread.facts.words)
    earlier = {word.topic: word for word in reread.earlier_words}
    for word in reread.facts.words:
        if is_echo and word.name == PIN:
            word = word._replace(value=None)
        try:
            yield _Offer(_statement(catalog, word, reread.photo, events), word, earlier.get(word.topic))
        except MALFORMED:
            continue


def _is_later(offer: _Offer, ours: Dated) -> bool:
    word, earlier = offer.word, offer.earlier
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
            if fields.to_plain_value(catalog.said.value(field, reread.photo)) == word.now:
                yield field.of(reread.photo, None)


def adopt_words(catalog: Catalog, rereads: Sequence[Reread]) -> None:
    """Inside the transaction that records these files."""
    offers: list[tuple[_Offer, bool]] = []
    for reread in rereads:
        catalog.said.put(_overruled(catalog, reread))
        if not is_anothers(catalog, reread.photo, reread.facts):
            # Format 1 has no times. What this catalog wrote then, and no longer holds, was undone.
            is_echo = bool(reread.facts.writer) and reread.facts.writer == catalog.recall("name")
            offers += [(offer, is_echo) for offer in _offers(catalog, reread, is_echo)]
    standing = catalog.said.dated(offer.statement.topic for offer, _ in offers)
    later = []
    for offer, is_echo in offers:
        statement, word = offer.statement, offer.word
        at = word.at + 1 if word.is_edited else word.at
        if ours := standing.get(statement.topic):
            if not _is_later(offer, ours):
                continue
            at = max(at, ours.at + 1)
        elif is_echo:
            later.append(Dated(statement._replace(value=None), NO_TIME))
            continue
        later.append(Dated(statement, at))
        if statement.field is fields.POSITION and word.is_edited:  # the name that the user gave the old one goes
            later.append(Dated(fields.PLACE_NAME.of(statement.id, None), at))
    catalog.said.adopt(later)
