"""What to write into a photo's sidecar: the user's statements, as words, and the tags that other programs read."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Circle, Dated, Subject
from photoorg.catalog.rows import TitleSource
from photoorg.clock import offset_text, to_clock
from photoorg.geo import Position, km_between, to_points
from photoorg.indexing.reading.event_keys import assign_event_keys
from photoorg.labels import vocabulary
from photoorg.library.queries import browse
from photoorg.library.queries.browse import Event, LocationSource, Photo
from photoorg.media.metadata.sidecar import Branch, Changes
from photoorg.media.words import NO_TIME, Word


def word_of(dated: Dated, event_key: str = "") -> Word:
    """The statement as a sidecar holds it. One about an event needs the key that the event has in every catalog."""
    field, _id, key, value = dated.statement
    assert field.slot is not None
    return Word(field.word_name, event_key, key, fields.to_plain_value(value), dated.at, field.slot)


def _photo_words(statements: Iterable[Dated], event_keys: dict[int, str]) -> Iterator[Word]:
    """Yield the words for these statements about a photo. A pin names its event by key, as ids differ by catalog."""
    for dated in statements:
        word = word_of(dated)
        if dated.statement.field is fields.PIN and word.value:
            word = word._replace(value=event_keys[word.value])
        yield word


def _event_words(statements: Iterable[Dated], event_key: str, photo: int) -> Iterator[Word]:
    """Yield the words for these statements about a photo's event.

    The statement of the cover holds a photo's id. Its word says only whether this photo is the cover.
    """
    for dated in statements:
        word = word_of(dated, event_key)
        if dated.statement.field is not fields.COVER or word.value is None:
            yield word
        elif word.value == photo:
            yield word._replace(value=True)
        else:  # another photo is the cover, so take back this one's word, dated just before the other's
            yield word._replace(value=None, at=max(word.at - 1, NO_TIME))


def position_of(photo: Photo) -> Position | None:
    if photo.lat is None or photo.lon is None:
        return None
    return photo.lat, photo.lon


def is_position_estimated(photo: Photo) -> bool:
    """Whether the photo's position is a guess from the photos around it, which is never written into a file."""
    return photo.location_source == LocationSource.ESTIMATED


def _is_within(photo: Photo, circle: Circle | None) -> bool:
    position = position_of(photo)
    if circle is None or position is None:
        return False
    return bool(km_between(to_points(circle.lat, circle.lon), to_points(*position)) <= circle.radius_km)


def _place_names(photo: Photo) -> tuple[str, ...]:
    """The name, town, region and country of the photo's place, as far as they are facts and not guesses."""
    place = photo.place
    if place is None or is_position_estimated(photo):
        return ()
    if place.near:  # the photo was not taken at the place, so its name and town are left empty
        return "", "", place.area.region, place.area.country
    return place.name, place.area.town, place.area.region, place.area.country


def _users_title(event: Event | None) -> str:
    """The event's title if the user gave it, and else an empty one."""
    if event and event.title_source == TitleSource.USER:
        return event.title
    return ""


def _users_labels(photo: Photo, event: Event | None) -> list[tuple[str, str]]:
    """The scenes, event title and event label that the user gave, each with its branch of the keyword tree."""
    labels = [(Branch.SCENE, vocabulary.scene(scene).name) for scene, is_on in photo.notes.scenes.items() if is_on]
    if title := _users_title(event):
        labels.append((Branch.EVENT, title))
    if event and event.label and event.label.is_users:
        labels.append((Branch.OCCASION, event.label.name))
    # As plain strings, or each worker that is sent them would have to import this module, which is slow.
    return [(branch.value, name) for branch, name in labels]


def _guesses(photo: Photo, event: Event | None) -> list[str]:
    """The names of the scenes and of the event's label that we inferred."""
    guesses = [scene.name for scene in photo.scenes if not scene.is_users]
    if event and event.label and not event.label.is_users:
        guesses.append(event.label.name)
    return guesses


def _pinned_events(statements: Iterable[Dated]) -> set[int]:
    """Ids of the events that these statements pin photos to."""
    return {statement.value for statement, _ in statements if statement.field is fields.PIN and statement.value}


def changes_of(catalog: Catalog, photos: Sequence[Photo]) -> dict[int, Changes]:
    """By photo id, what to write into the sidecars of each of these photos. Events that need a key are given one."""
    rows = catalog.photos.by_id(photo.id for photo in photos)
    event_of_photo = {row.id: row.pin or row.event for row in rows.values()}
    event_ids = set(event_of_photo.values())
    about_photos = catalog.statements.dated_about(Subject.PHOTO, rows)
    about_events = catalog.statements.dated_about(Subject.EVENT, event_ids)
    pinned_events = _pinned_events(chain.from_iterable(about_photos.values()))
    event_keys = assign_event_keys(catalog, {*about_events, *pinned_events})
    own_places = catalog.statements.dated_each(fields.OWN_PLACE, fields.LIBRARY_ID)
    events = {event.id: event for event in browse.events(catalog, event_ids)}

    changes = {}
    for photo in photos:
        event_id = event_of_photo[photo.id]
        event = events.get(event_id)
        event_key = event_keys.get(event_id, "")
        words = list(_photo_words(about_photos[photo.id], event_keys))
        words += _event_words(about_events[event_id], event_key, photo.id)
        standing = [word for word in words if word.value is not None]
        taken_back = [word for word in words if word.value is None]
        places_around = [word_of(dated) for dated in own_places if _is_within(photo, dated.statement.value)]
        changes[photo.id] = Changes(
            words=standing + places_around,
            # These are written only where the sidecar already has a word on their topic.
            updates=taken_back + [word_of(dated) for dated in own_places],
            event=event_key,
            labels=_users_labels(photo, event),
            # Until the model has seen the photo, None leaves the sidecar's guesses alone.
            guesses=_guesses(photo, event) if rows[photo.id].is_embedded else None,
            title=_users_title(event),
            place=_place_names(photo),
            track_position=position_of(photo) if photo.location_source == LocationSource.TRACK else None,
            clock=to_clock(photo.taken),
            utc_offset="" if photo.utc_offset is None else offset_text(photo.utc_offset),
        )
    return changes
