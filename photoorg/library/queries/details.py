"""All that is shown of a selection, gathered in one go."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from photoorg.library.library import Annotator, Catalog
from photoorg.library.queries import browse, review
from photoorg.library.queries.browse import Event, Label, Photo

_SAMPLE, _MOST_WORDS = 500, 30


@dataclass(frozen=True)
class SceneDetail:
    label: Label  # the user's only if it is theirs on all these photos
    photos: list[int]
    why: str


@dataclass(frozen=True)
class Details:
    ids: list[int]
    photos: list[Photo]  # all of them, or an even sample of a large selection
    scenes: list[SceneDetail]
    keywords: list[tuple[str, int]]
    albums: list[tuple[str, int]]
    events: list[Event]
    event_reason: str
    scene_choices: list[str]
    keyword_choices: list[str]
    event_choices: list[Label]

    @property
    def is_whole(self) -> bool:
        return len(self.photos) == len(self.ids)

    @property
    def rating(self) -> int:
        return min(photo.rating for photo in self.photos)


def details(catalog: Catalog, annotator: Annotator, ids: Sequence[int]) -> Details:
    photos = list(browse.photos(catalog, ids[:: len(ids) // _SAMPLE + 1]))
    bearers = defaultdict[str, dict[int, Label]](dict)
    events = browse.events(catalog, {photo.event for photo in photos})
    for photo in photos:
        for scene in photo.scenes:
            bearers[scene.id][photo.id] = scene
    reasons = review.explain_scenes(catalog, annotator, ids[0]) if len(ids) == 1 and bearers else {}
    scenes = [
        SceneDetail(min(labels.values(), key=lambda label: label.is_users), list(labels), reasons.get(id, ""))
        for id, labels in sorted(bearers.items(), key=lambda item: -len(item[1]))[:_MOST_WORDS]
    ]
    return Details(
        ids=list(ids),
        photos=photos,
        scenes=scenes,
        keywords=Counter(word for photo in photos for word in photo.notes.keywords).most_common(_MOST_WORDS),
        albums=Counter(album for photo in photos for album in photo.notes.albums).most_common(_MOST_WORDS),
        events=events,
        event_reason=review.explain_event(catalog, annotator, events[0].id) if len(events) == 1 else "",
        scene_choices=[label.name for label in browse.scene_choices(catalog)],
        keyword_choices=browse.keyword_choices(catalog),
        event_choices=browse.event_label_choices(catalog),
    )
