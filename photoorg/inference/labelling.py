"""Labelling events and their photos: scenes, label, cover and bursts.

The work is planned without the catalog's lock, which an event of thousands would hold too long, and then stored.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Subject
from photoorg.catalog.notes import Notes
from photoorg.catalog.rows import SCENE_KINDS, USERS_WORD, EventRow, Flag, PhotoRow, Tag
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import Precision
from photoorg.inference.inference import REACH, infer, seen
from photoorg.inference.summarize import photos_by_event
from photoorg.labels import vocabulary
from photoorg.labels.annotate import Annotation
from photoorg.library.library import Library
from photoorg.search.documents import Owner, document
from photoorg.vision.likeness import burst_leaders

_DOUBT = 0.25
_STRAY_SIZE = 2

Tally = Counter[tuple[str, str]]  # ("added" or "removed", a scene), or ("labelled", an event's label)


class _Look(NamedTuple):
    paperwork: bool = False
    stack: int = 0
    appeal: float = -1


def _tags(photos: list[PhotoRow], inferred: list[PhotoRow], found: Annotation | None) -> list[Tag]:
    tags = [Tag(photo.id, "scene", "screenshot") for photo in photos if photo.flags & Flag.SCREENSHOT]
    if found:
        for row, column in np.argwhere(found.given | (found.confidence > _DOUBT)).tolist():
            kind = "scene" if found.given[row, column] else "doubt"
            confidence = float(found.confidence[row, column])
            tags.append(Tag(inferred[row].id, kind, found.scene_ids[column], round(confidence, 7)))
    said = {(p.id, scene): is_on for p in photos for scene, is_on in Notes.from_json(p.notes).scenes.items()}
    tags = list({tag[:3]: tag for tag in tags if (tag.photo, tag.name) not in said}.values())
    return tags + [Tag(id, "scene" if is_on else "removed", scene, USERS_WORD) for (id, scene), is_on in said.items()]


def _scene_names(tags: Iterable[Tag]) -> defaultdict[int, set[str]]:
    names = defaultdict[int, set[str]](set)
    for tag in tags:
        if tag.kind == "scene":
            names[tag.photo].add(tag.name)
    return names


def _plan_scenes(catalog: Catalog, photos: list[int], tags: list[Tag]) -> Callable[[Tally], None]:
    old_tags = [tag for tag in catalog.tags.of(photos) if tag.kind in SCENE_KINDS]
    differing = set(old_tags) ^ set(tags)
    before = _scene_names(old_tags)
    after = _scene_names(tags)
    changed = {tag.photo for tag in differing}
    users = {(t.photo, t.name) for t in differing if t.confidence == USERS_WORD}
    documents, effects = {}, Counter[tuple[str, str]]()
    for id in (id for id in changed if before[id] != after[id] or not before[id]):
        for scene in before[id] ^ after[id]:
            effects["added" if scene in after[id] else "removed", scene] += (id, scene) not in users
        names = [vocabulary.scene_names(scene) for scene in sorted(after[id])]
        synonyms = [synonym for each in names for synonym in each[1:]]
        documents[Owner.SCENES.document_id(id)] = document(synonyms, label=[each[0] for each in names])

    def store(tally: Tally) -> None:
        catalog.tags.replace(changed, SCENE_KINDS, (tag for tag in tags if tag.photo in changed))
        catalog.words.save(documents)
        tally.update(effects)

    return store


def _cover(photos: list[PhotoRow], looks: dict[int, _Look], said: StatementsAbout) -> int:
    chosen = said.get(fields.COVER)
    middle = photos[len(photos) // 2]

    def merit(photo: PhotoRow) -> tuple[float, ...]:
        is_fit = not (photo.flags & (Flag.HIDDEN | Flag.NO_PIXELS | Flag.SCREENSHOT) or looks[photo.id].paperwork)
        liking = 2 * bool(photo.flags & Flag.FAVOURITE) + 0.4 * photo.rating + 0.15 * (photo.width >= photo.height)
        return (
            photo.id == chosen and not photo.flags & Flag.HIDDEN,
            is_fit,
            liking + looks[photo.id].appeal,
            photo is middle,
        )

    return max(photos, key=merit).id


def _label(
    library: Library, event: EventRow, photos: list[PhotoRow], said: StatementsAbout
) -> tuple[EventRow, list[Tag], dict[int, _Look]]:
    label = said.get(fields.LABEL)
    inferred = seen(library.vectors, photos)
    confidence = USERS_WORD
    found, looks = None, {photo.id: _Look() for photo in photos}
    if inferred:
        found, given = infer(library, event, inferred, label)
        ids = np.array([photo.id for photo in inferred])
        leaders = burst_leaders(given.vectors, given.instants)
        stacks = np.where(np.bincount(leaders)[leaders] > 1, ids[leaders], 0)
        looks.update(
            zip(ids.tolist(), map(_Look, found.paperwork.tolist(), stacks.tolist(), found.appeal.tolist()), strict=True)
        )
    if label is None:  # files that were merely saved on one day are no occasion
        label = found.label if found and event.precision < Precision.NONE else ""
        confidence = round(found.label_odds[label], 3) if found else 0
    pictures = sum(not (looks[photo.id].paperwork or photo.flags & Flag.SCREENSHOT) for photo in photos)
    stray = pictures <= _STRAY_SIZE and not said
    cover = _cover(photos, looks, said)
    event = event._replace(label=label, confidence=confidence, cover=cover, stray=stray)
    return event, _tags(photos, inferred, found), looks


def plan_labels(library: Library, ids: list[int], tally: Tally) -> Callable[[], None]:
    catalog = library.catalog
    members = photos_by_event(catalog, ids)
    said = catalog.statements.about(Subject.EVENT, ids)
    events = dict[int, EventRow]()
    tags = list[Tag]()
    changed_looks = dict[int, _Look]()
    for old in catalog.events.by_id(members).values():
        event, its_tags, looks = _label(library, old, members[old.id], said[old.id])
        tags += its_tags
        events |= {event.id: event} if event != old else {}
        changed_looks |= {p.id: looks[p.id] for p in members[old.id] if looks[p.id][:2] != (p.paperwork, p.stack)}
    store_scenes = _plan_scenes(catalog, [photo.id for group in members.values() for photo in group], tags)

    def store() -> None:
        store_scenes(tally)
        for row in catalog.events.by_id(events).values():  # as they are now: their trips and titles are not ours
            new = events[row.id]
            tally["labelled", new.label] += new.label != row.label and new.confidence != USERS_WORD
            catalog.events.save(
                [new._replace(trip=row.trip, at_home=row.at_home, title=row.title, title_source=row.title_source)]
            )
        rows = catalog.photos.by_id(changed_looks).values()
        catalog.photos.save(
            row._replace(paperwork=changed_looks[row.id].paperwork, stack=changed_looks[row.id].stack) for row in rows
        )
        catalog.todo.add(Stale.TITLE, ids)

    return store


def label_neighbours(library: Library, photo: PhotoRow, tally: Tally) -> None:
    """Just the scenes around one photo: what a correction shows at once of a huge event, before the rest is done."""
    catalog, photos = library.catalog, library.catalog.photos.around(photo, REACH)
    event, inferred = catalog.events[photo.event], seen(library.vectors, photos)
    found = infer(library, event, inferred, event.label)[0] if inferred else None
    at = photos.index(photo)
    inner = {each.id for each in photos[max(at - REACH // 2, 0) : at + REACH // 2]}
    _plan_scenes(catalog, list(inner), [tag for tag in _tags(photos, inferred, found) if tag.photo in inner])(tally)
