"""Labelling events and their photos: scenes, label, cover and bursts.

The work is planned first and stored afterwards, since an event of thousands would hold the catalog's lock too long.

A photo is "seen" if the model can use its embedding. It is "awaiting" if it was embedded once but cannot be used now,
because the model has changed or the embedding is damaged. An awaiting photo keeps its old results meanwhile.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import NO_STACK, USERS_CONFIDENCE, EventRow, Flag, PhotoRow, Tag
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import Precision
from photoorg.inference.annotator import REACH, Annotator, neighbourhood
from photoorg.inference.guessing import guess_place, list_neighbours_as_stale
from photoorg.inference.scenes import SceneUpdate, guessed_tags, scene_tags, stored_guesses
from photoorg.inference.summarize import photos_by_event
from photoorg.inference.tally import Change, Effect, Tally
from photoorg.labels.annotate import NO_LABEL, Annotation, EventPhotos
from photoorg.vision.likeness import burst_leaders

_LARGEST_STRAY = 2  # an event with at most this many pictures is a stray, unless the user has said something of it

# These add to a photo's appeal as a cover
_FAVOURITE_BONUS = 2
_STAR_BONUS = 0.4  # for each star
_LANDSCAPE_BONUS = 0.15


class _Traits(NamedTuple):
    """What the model made of one photo, apart from its scenes."""

    paperwork: bool = False  # a receipt, a screenshot or the like
    stack: int = NO_STACK
    appeal: float = -1  # how good a cover it would make


class _Labelled(NamedTuple):
    event: EventRow
    tags: list[Tag]
    traits: dict[int, _Traits]  # by photo


def _traits_by_photo(photos: list[PhotoRow], annotation: Annotation, given: EventPhotos) -> dict[int, _Traits]:
    ids = np.array([photo.id for photo in photos])
    leaders = burst_leaders(given.vectors, given.instants)  # for each photo, the index of the first of its burst
    burst_sizes = np.bincount(leaders)[leaders]  # for each photo, the size of its burst
    stacks = np.where(burst_sizes > 1, ids[leaders], NO_STACK)
    traits = map(_Traits, annotation.is_paperwork.tolist(), stacks.tolist(), annotation.appeal.tolist())
    return dict(zip(ids.tolist(), traits, strict=True))


def _cover_bonus(photo: PhotoRow) -> float:
    bonus = _STAR_BONUS * photo.rating
    if photo.flags & Flag.FAVOURITE:
        bonus += _FAVOURITE_BONUS
    if photo.width >= photo.height:
        bonus += _LANDSCAPE_BONUS
    return bonus


def _cover(photos: list[PhotoRow], traits: dict[int, _Traits], chosen: int | None) -> int:
    """The id of the user's choice, or else of the most appealing photo that is fit to be a cover."""
    middle = photos[len(photos) // 2]

    def merit(photo: PhotoRow) -> tuple[bool, bool, float, bool]:
        """A sort key, in which each part only breaks ties in those before it."""
        of_photo = traits[photo.id]
        is_chosen = photo.id == chosen and not photo.flags & Flag.HIDDEN
        is_fit = not (photo.flags & (Flag.HIDDEN | Flag.NO_PIXELS | Flag.SCREENSHOT) or of_photo.paperwork)
        return is_chosen, is_fit, _cover_bonus(photo) + of_photo.appeal, photo is middle

    return max(photos, key=merit).id


def _awaiting_embedding(photos: list[PhotoRow], seen: list[PhotoRow]) -> list[PhotoRow]:
    """The photos that were embedded by an earlier model, or whose embeddings are damaged. Hidden ones are left out."""
    seen_ids = {photo.id for photo in seen}
    unseen = (photo for photo in photos if photo.id not in seen_ids)
    return [photo for photo in unseen if photo.is_embedded and not photo.flags & Flag.HIDDEN]


def _label_event(
    catalog: Catalog, annotator: Annotator, event: EventRow, photos: list[PhotoRow], statements: StatementsAbout
) -> _Labelled:
    users_label = statements.get(fields.LABEL)
    seen = annotator.seen(photos)
    awaiting = _awaiting_embedding(photos, seen)
    traits = {photo.id: _Traits() for photo in photos}
    guesses = []
    label = NO_LABEL
    confidence = 0.0
    if awaiting:
        guesses += stored_guesses(catalog, awaiting)
        traits |= {photo.id: _Traits(bool(photo.paperwork), photo.stack) for photo in awaiting}
    if seen:
        annotation, given = annotator.infer(event, seen, users_label)
        guesses += guessed_tags(seen, annotation)
        traits |= _traits_by_photo(seen, annotation, given)
        if users_label is None:
            if event.precision != Precision.NONE:  # undated files that were saved on one day get no label
                label = annotation.label
            confidence = round(annotation.label_probabilities[label], 3)
    if users_label is not None:
        label = users_label
        confidence = USERS_CONFIDENCE
    elif len(awaiting) > len(seen) and event.confidence != USERS_CONFIDENCE:
        # Most photos await an embedding, so keep the old label, unless it was the user's and has been taken back.
        label = event.label
        confidence = event.confidence
    pictures = [photo for photo in photos if not (traits[photo.id].paperwork or photo.flags & Flag.SCREENSHOT)]
    labelled = event._replace(
        label=label,
        confidence=confidence,
        cover=_cover(photos, traits, statements.get(fields.COVER)),
        stray=len(pictures) <= _LARGEST_STRAY and not statements,
        looks_like=guess_place(catalog, annotator, event, pictures, statements),
    )
    return _Labelled(labelled, scene_tags(photos, guesses), traits)


def _store_events(catalog: Catalog, labelled: dict[int, EventRow], tally: Tally) -> None:
    """Store the new labels and covers. The rows are read again, as their trips and titles may have changed since."""
    for row in catalog.events.by_id(labelled).values():
        new = labelled[row.id]
        if new.label != row.label and new.confidence != USERS_CONFIDENCE:
            tally[Change(Effect.EVENT_LABELLED, new.label)] += 1
        if new.looks_like != row.looks_like:
            list_neighbours_as_stale(catalog, row)
        row = row._replace(label=new.label, confidence=new.confidence, cover=new.cover, stray=new.stray)
        catalog.events.save([row._replace(looks_like=new.looks_like)])


def plan_labels(catalog: Catalog, annotator: Annotator, ids: list[int], tally: Tally) -> Callable[[], None]:
    """Work out these events' labels. Returns a function that stores them and adds the changes to `tally`.

    Their covers, and their photos' scenes and stacks, are done too, and their titles are listed as stale.
    """
    members = photos_by_event(catalog, ids)
    statements = catalog.statements.about(Subject.EVENT, ids)
    changed_events: dict[int, EventRow] = {}
    changed_traits: dict[int, _Traits] = {}
    tags: list[Tag] = []
    for event in catalog.events.by_id(members).values():
        labelled = _label_event(catalog, annotator, event, members[event.id], statements[event.id])
        tags += labelled.tags
        if labelled.event != event:
            changed_events[event.id] = labelled.event
        for photo in members[event.id]:
            new = labelled.traits[photo.id]
            if (new.paperwork, new.stack) != (photo.paperwork, photo.stack):
                changed_traits[photo.id] = new
    scenes = SceneUpdate(catalog, [photo.id for photos in members.values() for photo in photos], tags)

    def store() -> None:
        scenes.store(tally)
        _store_events(catalog, changed_events, tally)
        catalog.photos.save(
            row._replace(paperwork=changed_traits[id].paperwork, stack=changed_traits[id].stack)
            for id, row in catalog.photos.by_id(changed_traits).items()
        )
        catalog.todo.add(Stale.TITLE, ids)

    return store


def label_neighbours(catalog: Catalog, annotator: Annotator, photo: PhotoRow, tally: Tally) -> None:
    """Infer and store the scenes of just the photos near this one, keeping the event's label.

    This lets a correction show its effect at once in an event that is too large to label as a whole.
    """
    photos = neighbourhood(catalog, photo)
    event = catalog.events[photo.event]
    seen = annotator.seen(photos)
    guesses = stored_guesses(catalog, _awaiting_embedding(photos, seen))
    if seen:
        annotation, _ = annotator.infer(event, seen, event.label)
        guesses += guessed_tags(seen, annotation)
    # The outer photos lack their own neighbours here, so their scenes are left as they are.
    middle = photos.index(photo)
    inner_reach = REACH // 2
    inner = {each.id for each in photos[max(middle - inner_reach, 0) : middle + inner_reach]}
    tags = [tag for tag in scene_tags(photos, guesses) if tag.photo in inner]
    SceneUpdate(catalog, list(inner), tags).store(tally)
