"""Labelling events and their photos: scenes, label, cover and bursts.

The work is planned without the catalog's lock, which an event of thousands would hold too long, and then stored.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import USERS_WORD, EventRow, Flag, PhotoRow, Tag
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import Precision
from photoorg.inference.annotator import REACH, Annotator
from photoorg.inference.scenes import SceneUpdate, guessed_tags, scene_tags, standing_guesses
from photoorg.inference.summarize import photos_by_event
from photoorg.inference.tally import Change, Effect, Tally
from photoorg.labels.annotate import Annotation, EventPhotos
from photoorg.vision.likeness import burst_leaders

_STRAY_SIZE = 2  # pictures in an event that is too slight for a heading of its own
_FAVOURITE_BONUS = 2  # these add to a photo's appeal as a cover
_STAR_BONUS = 0.4
_LANDSCAPE_BONUS = 0.15


class _Look(NamedTuple):
    """What the model made of one photo, apart from its scenes."""

    paperwork: bool = False
    stack: int = 0
    appeal: float = -1


class _Labelled(NamedTuple):
    event: EventRow
    tags: list[Tag]
    looks: dict[int, _Look]  # by photo


def _looks(photos: list[PhotoRow], annotation: Annotation, given: EventPhotos) -> dict[int, _Look]:
    ids = np.array([photo.id for photo in photos])
    leaders = burst_leaders(given.vectors, given.instants)
    is_in_burst = np.bincount(leaders)[leaders] > 1
    stacks = np.where(is_in_burst, ids[leaders], 0)
    looks = map(_Look, annotation.paperwork.tolist(), stacks.tolist(), annotation.appeal.tolist())
    return dict(zip(ids.tolist(), looks, strict=True))


def _liking(photo: PhotoRow) -> float:
    liking = _STAR_BONUS * photo.rating
    if photo.flags & Flag.FAVOURITE:
        liking += _FAVOURITE_BONUS
    if photo.width >= photo.height:
        liking += _LANDSCAPE_BONUS
    return liking


def _cover(photos: list[PhotoRow], looks: dict[int, _Look], chosen: int | None) -> int:
    """The id of the user's choice, or else of the most appealing photo that is fit to be a cover."""
    middle = photos[len(photos) // 2]

    def merit(photo: PhotoRow) -> tuple[bool, bool, float, bool]:
        look = looks[photo.id]
        is_chosen = photo.id == chosen and not photo.flags & Flag.HIDDEN
        is_fit = not (photo.flags & (Flag.HIDDEN | Flag.NO_PIXELS | Flag.SCREENSHOT) or look.paperwork)
        return is_chosen, is_fit, _liking(photo) + look.appeal, photo is middle

    return max(photos, key=merit).id


def _awaiting_new_look(photos: list[PhotoRow], seen: list[PhotoRow]) -> list[PhotoRow]:
    """The photos that an earlier model saw, or whose embeddings are lost. What was made of them still serves."""
    seen_ids = {photo.id for photo in seen}
    unseen = (photo for photo in photos if photo.id not in seen_ids)
    return [photo for photo in unseen if photo.is_embedded and not photo.flags & Flag.HIDDEN]


def _label_event(
    catalog: Catalog, annotator: Annotator, event: EventRow, photos: list[PhotoRow], statements: StatementsAbout
) -> _Labelled:
    users_label = statements.get(fields.LABEL)
    seen = annotator.seen(photos)
    awaiting = _awaiting_new_look(photos, seen)
    looks = {photo.id: _Look() for photo in photos}
    guesses = []
    label = ""
    confidence = 0.0
    if awaiting:
        guesses += standing_guesses(catalog, awaiting)
        looks |= {photo.id: _Look(bool(photo.paperwork), photo.stack) for photo in awaiting}
    if seen:
        annotation, given = annotator.infer(event, seen, users_label)
        guesses += guessed_tags(seen, annotation)
        looks |= _looks(seen, annotation, given)
        if users_label is None:
            if event.precision < Precision.NONE:  # files that were merely saved on one day are no occasion
                label = annotation.label
            confidence = round(annotation.label_probabilities[label], 3)
    if users_label is not None:
        label = users_label
        confidence = USERS_WORD
    elif len(awaiting) > len(seen) and event.confidence != USERS_WORD:
        label = event.label
        confidence = event.confidence
    pictures = [photo for photo in photos if not (looks[photo.id].paperwork or photo.flags & Flag.SCREENSHOT)]
    labelled = event._replace(
        label=label,
        confidence=confidence,
        cover=_cover(photos, looks, statements.get(fields.COVER)),
        stray=len(pictures) <= _STRAY_SIZE and not statements,
    )
    return _Labelled(labelled, scene_tags(photos, guesses), looks)


def _store_events(catalog: Catalog, labelled: dict[int, EventRow], tally: Tally) -> None:
    """Store the labels and covers in the events' rows as they are now, since trips and titles may have changed."""
    for row in catalog.events.by_id(labelled).values():
        new = labelled[row.id]
        if new.label != row.label and new.confidence != USERS_WORD:
            tally[Change(Effect.EVENT_LABELLED, new.label)] += 1
        catalog.events.save(
            [row._replace(label=new.label, confidence=new.confidence, cover=new.cover, stray=new.stray)]
        )


def plan_labels(catalog: Catalog, annotator: Annotator, ids: list[int], tally: Tally) -> Callable[[], None]:
    """Label these events. Returns the function that stores the result, and adds what changed to the tally."""
    members = photos_by_event(catalog, ids)
    statements = catalog.statements.about(Subject.EVENT, ids)
    changed_events: dict[int, EventRow] = {}
    changed_looks: dict[int, _Look] = {}
    tags: list[Tag] = []
    for event in catalog.events.by_id(members).values():
        labelled = _label_event(catalog, annotator, event, members[event.id], statements[event.id])
        tags += labelled.tags
        if labelled.event != event:
            changed_events[event.id] = labelled.event
        for photo in members[event.id]:
            look = labelled.looks[photo.id]
            if (look.paperwork, look.stack) != (photo.paperwork, photo.stack):
                changed_looks[photo.id] = look
    scenes = SceneUpdate(catalog, [photo.id for photos in members.values() for photo in photos], tags)

    def store() -> None:
        scenes.store(tally)
        _store_events(catalog, changed_events, tally)
        catalog.photos.save(
            row._replace(paperwork=changed_looks[id].paperwork, stack=changed_looks[id].stack)
            for id, row in catalog.photos.by_id(changed_looks).items()
        )
        catalog.todo.add(Stale.TITLE, ids)

    return store


def label_neighbours(catalog: Catalog, annotator: Annotator, photo: PhotoRow, tally: Tally) -> None:
    """Store just the scenes around one photo: what a correction shows at once of a huge event."""
    photos = catalog.photos.around(photo, REACH)
    event = catalog.events[photo.event]
    seen = annotator.seen(photos)
    guesses = standing_guesses(catalog, _awaiting_new_look(photos, seen))
    if seen:
        annotation, _ = annotator.infer(event, seen, event.label)
        guesses += guessed_tags(seen, annotation)
    # The outer photos lack their own neighbours here, so their scenes are left as they are.
    middle = photos.index(photo)
    inner = {each.id for each in photos[max(middle - REACH // 2, 0) : middle + REACH // 2]}
    tags = [tag for tag in scene_tags(photos, guesses) if tag.photo in inner]
    SceneUpdate(catalog, list(inner), tags).store(tally)
