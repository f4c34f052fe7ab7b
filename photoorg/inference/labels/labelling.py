"""Labelling events and their photos: scenes, label, cover and bursts.

The work is planned first and stored afterwards, since an event of thousands would hold the catalog's lock too long.

A photo is "seen" if the model can use its embedding. It is "awaiting" if it was embedded once but cannot be used now,
because the embedding is lost or damaged. An awaiting photo keeps its old results meanwhile.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import NO_STACK, USERS_CONFIDENCE, EventRow, EvidenceRow, Flag, PhotoRow, Tag
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import Precision
from photoorg.inference.labels.annotator import REACH, Annotator, neighbourhood
from photoorg.inference.labels.context import with_evidence
from photoorg.inference.labels.covers import choose_cover
from photoorg.inference.labels.guessing import guess_place, list_neighbours_as_stale
from photoorg.inference.labels.scenes import SceneUpdate, guessed_tags, scene_tags, stored_guesses
from photoorg.inference.labels.tally import Tally
from photoorg.labels import vocabulary
from photoorg.labels.annotate import NO_LABEL, Annotation, EventPhotos
from photoorg.labels.covers import appeal
from photoorg.labels.subjects import shows_any, subject_probabilities, subject_shares
from photoorg.labels.vocabulary import Whereabouts
from photoorg.vision.likeness import burst_leaders

_LARGEST_STRAY = 2  # an event with at most this many pictures is a stray, unless the user has said something of it


class _Traits(NamedTuple):
    """What the model made of one photo, apart from its scenes."""

    paperwork: bool = False  # a receipt, a screenshot or the like
    stack: int = NO_STACK


class _Labelled(NamedTuple):
    event: EventRow
    tags: list[Tag]
    traits: dict[int, _Traits]  # by photo
    new_evidence: EvidenceRow | None  # None if it is as it was


def _traits_by_photo(photos: list[PhotoRow], annotation: Annotation, given: EventPhotos) -> dict[int, _Traits]:
    ids = np.array([photo.id for photo in photos])
    leaders = burst_leaders(given.vectors, given.instants)  # for each photo, the index of the first of its burst
    burst_sizes = np.bincount(leaders)[leaders]  # for each photo, the size of its burst
    stacks = np.where(burst_sizes > 1, ids[leaders], NO_STACK)
    traits = map(_Traits, annotation.is_paperwork.tolist(), stacks.tolist())
    return dict(zip(ids.tolist(), traits, strict=True))


def _awaiting_embedding(photos: list[PhotoRow], seen: list[PhotoRow]) -> list[PhotoRow]:
    """The photos that have embeddings that are lost or damaged. Hidden ones are left out."""
    seen_ids = {photo.id for photo in seen}
    unseen = (photo for photo in photos if photo.id not in seen_ids)
    return [photo for photo in unseen if photo.is_embedded and not photo.flags & Flag.HIDDEN]


class _Seen(NamedTuple):
    """What the model made of an event's seen photos."""

    label: str
    confidence: float
    guesses: list[Tag]
    traits: dict[int, _Traits]  # by photo
    appeal: dict[int, float]  # by photo: how good a cover it would make
    evidence: EvidenceRow


def _look_at(annotator: Annotator, event: EventRow, seen: list[PhotoRow], label: str | None, old: EvidenceRow) -> _Seen:
    """Run the model on the event's seen photos. `label` is None unless it is settled."""
    annotation, given = annotator.infer(event, seen, label)
    of_subjects = subject_probabilities(given.vectors)  # photos by subjects
    subjects = subject_shares(of_subjects[~annotation.is_paperwork])
    label_shares = {label: 1.0} if label else annotation.label_shares
    outing = annotation.outing
    if label and vocabulary.event_label(label).usually != Whereabouts.ANYWHERE:
        outing = vocabulary.outing(label_shares)  # the user's label says more than the pictures
    shows_the_day = np.maximum(annotation.looks_like_label, shows_any(of_subjects, subjects))
    appeals = appeal(given.vectors, shows_the_day, is_rotated=np.array([photo.rotation != 0 for photo in seen]))
    return _Seen(
        label=annotation.label,
        confidence=round(annotation.confidence_in_label, 3),
        guesses=guessed_tags(seen, annotation),
        traits=_traits_by_photo(seen, annotation, given),
        appeal=dict(zip([photo.id for photo in seen], appeals.tolist(), strict=True)),
        evidence=with_evidence(old, outing, label_shares, annotation.label_scores, subjects),
    )


def _label_event(
    catalog: Catalog, annotator: Annotator, event: EventRow, photos: list[PhotoRow], statements: StatementsAbout
) -> _Labelled:
    users_label = statements.get(fields.LABEL)
    if users_label:
        users_label = vocabulary.event_label_id(users_label)
    settled_label = users_label
    if users_label is None and event.precision == Precision.NONE:
        settled_label = NO_LABEL  # undated files that were saved on one day are no occasion
    seen = annotator.seen(photos)
    awaiting = _awaiting_embedding(photos, seen)
    old_evidence = catalog.evidence.get(event.id) or EvidenceRow(event.id)
    found = _Seen(NO_LABEL, 0.0, [], {}, {}, EvidenceRow(event.id))
    if seen:
        found = _look_at(annotator, event, seen, settled_label, old_evidence)
    if users_label is not None:
        found = found._replace(label=users_label, confidence=USERS_CONFIDENCE)
    elif len(awaiting) > len(seen) and event.confidence != USERS_CONFIDENCE:
        # Most photos await an embedding, so keep the old label, unless it was the user's and has been taken back.
        found = found._replace(label=event.label, confidence=event.confidence, evidence=old_evidence)

    traits = {photo.id: _Traits() for photo in photos}
    traits |= {photo.id: _Traits(bool(photo.paperwork), photo.stack) for photo in awaiting}
    traits |= found.traits
    paperwork = {photo.id for photo in photos if traits[photo.id].paperwork or photo.flags & Flag.SCREENSHOT}
    pictures = [photo for photo in photos if photo.id not in paperwork]
    labelled = event._replace(
        label=found.label,
        confidence=found.confidence,
        cover=choose_cover(photos, found.appeal, paperwork, statements.get(fields.COVER)),
        stray=len(pictures) <= _LARGEST_STRAY and not statements,
        looks_like=guess_place(catalog, annotator, event, pictures, statements),
    )
    guesses = found.guesses + (stored_guesses(catalog, awaiting) if awaiting else [])
    new_evidence = found.evidence if found.evidence != old_evidence else None
    return _Labelled(labelled, scene_tags(photos, guesses), traits, new_evidence)


def _store_events(catalog: Catalog, labelled: dict[int, EventRow], tally: Tally) -> None:
    """Store the new labels and covers. The rows are read again, as their trips and titles may have changed since."""
    for row in catalog.events.by_id(labelled).values():
        new = labelled[row.id]
        if new.label != row.label and new.confidence != USERS_CONFIDENCE:
            tally.count_event(row.id, new.label)
        if new.looks_like != row.looks_like:
            list_neighbours_as_stale(catalog, row)
        if row.trip and (new.label, new.looks_like) != (row.label, row.looks_like):
            catalog.todo.add(Stale.TRIPS)  # a trip may be named after either
        labels = row._replace(label=new.label, confidence=new.confidence, looks_like=new.looks_like)
        catalog.events.save([labels._replace(cover=new.cover, stray=new.stray)])


def plan_labels(catalog: Catalog, annotator: Annotator, ids: list[int], tally: Tally) -> Callable[[], None]:
    """Work out these events' labels. Returns a function that stores them and adds the changes to `tally`.

    Their covers, and their photos' scenes and stacks, are done too, and what follows from them is listed as stale.
    """
    members = catalog.photos.by_event(ids)
    statements = catalog.statements.about(Subject.EVENT, ids)
    changed_events: dict[int, EventRow] = {}
    changed_traits: dict[int, _Traits] = {}
    evidence: list[EvidenceRow] = []
    tags: list[Tag] = []
    for event in catalog.events.by_id(members).values():
        labelled = _label_event(catalog, annotator, event, members[event.id], statements[event.id])
        tags += labelled.tags
        if labelled.new_evidence:
            evidence.append(labelled.new_evidence)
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
        if evidence:
            catalog.evidence.save(evidence)
            catalog.todo.add(Stale.TRIPS)
            catalog.todo.add(Stale.CONTEXT)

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
