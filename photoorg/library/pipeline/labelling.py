"""Running the joint model on events and storing its answer: scenes, label, cover and bursts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from photoorg.catalog import stale
from photoorg.catalog.rows import USERS_WORD, EventRow, Flag, PhotoRow, Tag
from photoorg.catalog.said import Fields
from photoorg.clock import HOUR, Precision, to_datetime
from photoorg.labels import vocabulary
from photoorg.labels.annotate import Annotation, EventPhotos, annotate
from photoorg.labels.context import Occasion
from photoorg.labels.teaching import Examples, Lessons
from photoorg.library.library import Library
from photoorg.library.pipeline.notes import Notes
from photoorg.library.pipeline.regroup import points_of
from photoorg.library.pipeline.summarize import photos_by_event
from photoorg.search.documents import Owner, document
from photoorg.vision.likeness import burst_leaders

SCENE_KINDS = ("scene", "doubt", "removed")
_DOUBT = 0.25
_STRAY_SIZE = 2
_SAMPLE, _EXAMPLES_AN_EVENT = 1500, 6

Tally = Counter[tuple[str, str]]  # ("added" or "removed", a scene), or ("labelled", an event's label)


def seen(photos: Iterable[PhotoRow]) -> list[PhotoRow]:
    return [photo for photo in photos if photo.embedded == photo.fingerprint and not photo.flags & Flag.HIDDEN]


def _commonest(texts: Iterable[str]) -> str:
    return next((text for text, _ in Counter(filter(None, texts)).most_common(1)), "")


def label_said(said: Fields, photos: list[PhotoRow]) -> str | None:
    written = _commonest(Notes.from_json(photo.notes).event_label for photo in photos)
    return said["label"][""] if "label" in said else written or None


def occasion_of(library: Library, event: EventRow) -> Occasion:
    middle = to_datetime((event.start + event.end) // 2) if event.precision <= Precision.DAY else None
    return Occasion(middle, event.lat, library.catalog.places[event.place].kind if event.place else "")


def infer(
    library: Library, event: EventRow, photos: list[PhotoRow], label: str | None
) -> tuple[Annotation, EventPhotos]:
    """For the photos of an event that have been seen."""
    # Photos that share only a rough date are no neighbours.
    instants = np.array([p.instant + n * 9 * HOUR * (event.precision > Precision.SECOND) for n, p in enumerate(photos)])
    said = {n: Notes.from_json(photo.notes).scenes for n, photo in enumerate(photos) if photo.notes != "{}"}
    by_name = {n for n, photo in enumerate(photos) if photo.flags & Flag.SCREENSHOT}
    given = EventPhotos(
        library.vectors.read(np.array([photo.id for photo in photos])),
        instants,
        points_of((photo.lat for photo in photos), (photo.lon for photo in photos)),
        occasion_of(library, event),
        said | {n: {"screenshot": True} | said.get(n, {}) for n in by_name},
        label,
    )
    return annotate(given, library.lessons()), given


def _tags(photos: list[PhotoRow], inferred: list[PhotoRow], found: Annotation | None) -> list[Tag]:
    tags = [Tag(photo.id, "scene", "screenshot") for photo in photos if photo.flags & Flag.SCREENSHOT]
    if found:
        for row, column in np.argwhere(found.given | (found.confidence > _DOUBT)).tolist():
            kind = "scene" if found.given[row, column] else "doubt"
            tags.append(
                Tag(inferred[row].id, kind, found.scene_ids[column], round(float(found.confidence[row, column]), 7))
            )
    said = {(p.id, scene): is_on for p in photos for scene, is_on in Notes.from_json(p.notes).scenes.items()}
    tags = list({tag[:3]: tag for tag in tags if (tag.photo, tag.name) not in said}.values())
    return tags + [Tag(id, "scene" if is_on else "removed", scene, USERS_WORD) for (id, scene), is_on in said.items()]


def _cover(photos: list[PhotoRow], appeal: dict[int, float], said: Fields) -> int:
    chosen, middle = said.get("cover", {}).get(""), photos[len(photos) // 2]

    def merit(photo: PhotoRow) -> tuple[float, ...]:
        is_fit = not photo.flags & (Flag.HIDDEN | Flag.NO_PIXELS | Flag.SCREENSHOT) and not photo.paperwork
        liking = 2 * bool(photo.flags & Flag.FAVOURITE) + 0.4 * photo.rating + 0.15 * (photo.width >= photo.height)
        return photo.id == chosen and is_fit, is_fit, liking + appeal.get(photo.id, -1), photo is middle

    return max(photos, key=merit).id


def _label_event(library: Library, event: EventRow, photos: list[PhotoRow], said: Fields) -> tuple[EventRow, list[Tag]]:
    label, inferred = label_said(said, photos), seen(photos)
    found, appeal, looks = None, {}, {}
    if inferred:
        found, given = infer(library, event, inferred, label)
        ids = np.array([photo.id for photo in inferred])
        leaders = burst_leaders(given.vectors, given.instants)
        stacks = np.where(np.bincount(leaders)[leaders] > 1, ids[leaders], 0)
        appeal = dict(zip(ids.tolist(), found.appeal.tolist(), strict=True))
        looks = dict(zip(ids.tolist(), zip(found.paperwork.tolist(), stacks.tolist(), strict=True), strict=True))
    olds, photos = (
        photos,
        [p if p[-2:] == (now := looks.get(p.id, (0, 0))) else PhotoRow._make(p[:-2] + now) for p in photos],
    )
    library.catalog.photos.save(new for new, old in zip(photos, olds, strict=True) if new is not old)
    confidence = USERS_WORD
    if label is None:  # files that were merely saved on one day are no occasion
        label = found.label if found and event.precision < Precision.NONE else ""
        confidence = round(found.label_odds[label], 3) if found else 0
    pictures = sum(not (photo.paperwork or photo.flags & Flag.SCREENSHOT) for photo in photos)
    written_title = _commonest(Notes.from_json(photo.notes).event_title for photo in photos)
    stray = pictures <= _STRAY_SIZE and not (said or written_title)
    cover = _cover(photos, appeal, said)
    event = event._replace(label=label, confidence=confidence, cover=cover, stray=stray, written_title=written_title)
    return event, _tags(photos, inferred, found)


def _scene_names(tags: Iterable[Tag]) -> defaultdict[int, set[str]]:
    names = defaultdict[int, set[str]](set)
    for tag in tags:
        if tag.kind == "scene":
            names[tag.photo].add(tag.name)
    return names


def label_events(library: Library, ids: list[int], tally: Tally) -> None:
    catalog = library.catalog
    members, said, tags = photos_by_event(catalog, ids), catalog.said.about("event", ids), list[Tag]()
    for old in catalog.events.by_id(members).values():
        event, its_tags = _label_event(library, old, members[old.id], said[old.id])
        tags += its_tags
        if event != old:
            catalog.events.save([event])
            tally["labelled", event.label] += event.label != old.label and event.confidence != USERS_WORD
    photos = [photo.id for group in members.values() for photo in group]
    old_tags = [tag for tag in catalog.tags.of(photos) if tag.kind in SCENE_KINDS]
    differing = set(old_tags) ^ set(tags)
    changed = {tag.photo for tag in differing}
    catalog.tags.replace(changed, SCENE_KINDS, (tag for tag in tags if tag.photo in changed))
    before, after, documents = _scene_names(old_tags), _scene_names(tags), {}
    users = {(tag.photo, tag.name) for tag in differing if tag.confidence == USERS_WORD}
    for id in changed:
        for scene in before[id] ^ after[id]:
            tally["added" if scene in after[id] else "removed", scene] += (id, scene) not in users
        names = [vocabulary.scene_names(scene) for scene in sorted(after[id])]
        synonyms = [synonym for each in names for synonym in each[1:]]
        documents[Owner.SCENES.document_id(id)] = document(synonyms, label=[each[0] for each in names])
    catalog.words.save(documents)
    catalog.todo.add(stale.TITLE, ids)


def _examples(library: Library, is_seen: Callable[[int], bool]) -> dict[str, Examples]:
    catalog, shown = library.catalog, defaultdict[str, tuple[list[int], list[int]]](lambda: ([], []))
    for tag in catalog.tags.users():
        shown[f"scene:{tag.name}"][tag.kind == "removed"].append(tag.photo)
    corrected = [(s.id, s.value, False) for s in catalog.said.every("event", "label") if s.value]
    corrected += [(s.id, s.key, True) for s in catalog.said.every("event", "not")]
    members = photos_by_event(catalog, {id for id, _, _ in corrected})
    for id, label, is_against in corrected:
        photos = [photo.id for photo in members[id] if not photo.paperwork]
        shown[f"event:{label}"][is_against].extend(photos[:: len(photos) // _EXAMPLES_AN_EVENT + 1])
    read = library.vectors.read
    return {
        key: Examples(*(read(np.array(list(filter(is_seen, ids)), int)) for ids in both)) for key, both in shown.items()
    }


def plan_lessons(library: Library) -> Callable[[], None]:
    """Learn from every correction that stands, so that one taken back is unlearned. What it returns stores them."""
    catalog, snapshot, old = library.catalog, library.catalog.snapshot(), library.lessons()
    is_seen = snapshot.embedded
    ids, examples = np.flatnonzero(is_seen), _examples(library, lambda id: id < len(is_seen) and bool(is_seen[id]))
    new = Lessons.learn(examples, library.vectors.read(ids[:: len(ids) // _SAMPLE + 1] if examples else ids[:0]))
    keys = [
        key
        for key in {*old.taught, *new.taught}
        if not np.array_equal(old.taught.get(key, ()), new.taught.get(key, ()))
    ]
    events = set[int]()
    for part, vectors in library.vectors.in_parts(ids) if keys else ():
        moved = np.abs(new.verdicts(vectors, keys) - old.verdicts(vectors, keys)).max(1) > 0.05
        events.update(snapshot.photos.event[part[moved]].tolist())

    def store() -> None:
        catalog.remember("lessons", new.to_bytes())
        catalog.remember("lessons version", catalog.db.rev)
        catalog.todo.add(stale.LABELS, events)

    return store
