"""What the catalog has to say to a photo's sidecar: the user's words, and what follows from them for other programs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Circle, Dated, Subject
from photoorg.clock import offset_text, to_clock
from photoorg.geo import km_between, to_points
from photoorg.indexing.reading.event_keys import keys_of_events
from photoorg.labels import vocabulary
from photoorg.library.queries import browse
from photoorg.library.queries.browse import Event, Photo
from photoorg.media.metadata.sidecar import Changes
from photoorg.media.words import Word


def word_of(dated: Dated, event: str = "") -> Word:
    field, _, key, value = dated.statement
    assert field.slot is not None
    return Word(field.word_name, event, key, fields.to_plain_value(value), dated.at, field.slot)


def _photo_words(said: Iterable[Dated], keys: dict[int, str]) -> Iterator[Word]:
    for dated in said:
        word = word_of(dated)
        yield word._replace(value=keys[word.value]) if dated.statement.field is fields.PIN and word.value else word


def _event_words(said: Iterable[Dated], key: str, photo: int) -> Iterator[Word]:
    for dated in said:
        word = word_of(dated, key)
        if dated.statement.field is not fields.COVER or word.value is None:
            yield word
        elif word.value == photo:
            yield word._replace(value=True)
        else:  # it stopped being the cover just before the other photo became it
            yield word._replace(value=None, at=max(word.at - 1, 1))


def _is_within(photo: Photo, circle: Circle | None) -> bool:
    if circle is None or photo.lat is None or photo.lon is None:
        return False
    return bool(km_between(to_points(circle.lat, circle.lon), to_points(photo.lat, photo.lon)) <= circle.radius_km)


def _place_names(photo: Photo) -> tuple[str, ...]:
    if photo.place is None or photo.location_source == "estimated":
        return ()
    place, area = photo.place, photo.place.area
    return ("", "", area.region, area.country) if place.near else (place.name, area.town, area.region, area.country)


def _for_other_programs(photo: Photo, event: Event | None, is_labelled: bool) -> dict[str, Any]:
    labels = [("Scene", vocabulary.scene(scene).name) for scene, is_on in photo.notes.scenes.items() if is_on]
    guesses = [scene.name for scene in photo.scenes if not scene.is_users]
    title = event.title if event and event.title_source == "user" else ""
    if title:
        labels.append(("Event", title))
    if event and event.label and event.label.is_users:
        labels.append(("Occasion", event.label.name))
    elif event and event.label:
        guesses.append(event.label.name)
    return {
        "labels": labels,
        "guesses": guesses if is_labelled else None,
        "title": title,
        "place": _place_names(photo),
        "track_position": (photo.lat, photo.lon) if photo.location_source == "track" else None,
        "clock": to_clock(photo.taken),
        "utc_offset": "" if photo.utc_offset is None else offset_text(photo.utc_offset),
    }


def changes_of(catalog: Catalog, photos: Sequence[Photo]) -> dict[int, Changes]:
    """By photo id."""
    rows = catalog.photos.by_id(photo.id for photo in photos)
    event_of = {row.id: row.pin or row.event for row in rows.values()}
    of_photos = catalog.statements.dated_about(Subject.PHOTO, rows)
    of_events = catalog.statements.dated_about(Subject.EVENT, set(event_of.values()))
    pins = {d.statement.value for said in of_photos.values() for d in said if d.statement.field is fields.PIN}
    keys = keys_of_events(catalog, {*of_events, *filter(None, pins)})
    own_places = catalog.statements.dated_each(fields.OWN_PLACE, 0)
    events = {event.id: event for event in browse.events(catalog, set(event_of.values()))}
    changes = {}
    for photo in photos:
        row, event = rows[photo.id], event_of[photo.id]
        key = keys.get(event, "")
        said = [*_photo_words(of_photos[photo.id], keys), *_event_words(of_events[event], key, photo.id)]
        around = [word_of(dated) for dated in own_places if _is_within(photo, dated.statement.value)]
        changes[photo.id] = Changes(
            words=[word for word in said if word.value is not None] + around,
            updates=[word for word in said if word.value is None] + [word_of(dated) for dated in own_places],
            event=key,
            **_for_other_programs(photo, events.get(event), is_labelled=row.embedded == row.fingerprint),
        )
    return changes
