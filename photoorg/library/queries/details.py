"""All that is shown of a selection, gathered in one go."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from photoorg.arrays import even_sample
from photoorg.library.library import Annotator, Catalog
from photoorg.library.queries import browse, review
from photoorg.library.queries.browse import Event, Label, Photo

_MOST_PHOTOS_READ = 500  # a larger selection is described from an even sample
_MOST_LISTED = 30  # of scenes, of keywords and of albums; the commonest are kept


@dataclass(frozen=True)
class SceneDetail:
    label: Label  # its `is_users` is true only if the user gave the scene to all of `photos`
    photos: list[int]  # those that have the scene
    why: str  # empty unless a single photo is selected


@dataclass(frozen=True)
class Details:
    ids: list[int]
    photos: list[Photo]  # all of them, or an even sample of a large selection
    scenes: list[SceneDetail]
    keywords: list[tuple[str, int]]  # each with how many of `photos` have it
    albums: list[tuple[str, int]]
    events: list[Event]  # those of `photos`
    event_reason: str  # why the event has its label; empty unless there is exactly one event
    # What the user can choose from when adding a scene or a keyword, or labelling an event
    scene_choices: list[str]
    keyword_choices: list[str]
    event_choices: list[Label]

    @property
    def is_complete(self) -> bool:
        """Whether `photos` is all of the selection, rather than a sample."""
        return len(self.photos) == len(self.ids)

    @property
    def rating(self) -> int:
        """The stars that every photo has at least."""
        return min(photo.rating for photo in self.photos)


def _scene_details(photos: list[Photo], reasons: dict[str, str]) -> list[SceneDetail]:
    """The scenes of these photos, the commonest first."""
    labels = defaultdict[str, dict[int, Label]](dict)  # by scene, then by photo
    for photo in photos:
        for scene in photo.scenes:
            labels[scene.id][photo.id] = scene
    scenes = []
    for id in sorted(labels, key=lambda id: -len(labels[id]))[:_MOST_LISTED]:
        guess_if_any = min(labels[id].values(), key=lambda label: label.is_users)  # False sorts first
        scenes.append(SceneDetail(guess_if_any, list(labels[id]), reasons.get(id, "")))
    return scenes


def details(catalog: Catalog, annotator: Annotator, ids: Sequence[int]) -> Details:
    photos = list(browse.photos(catalog, even_sample(list(ids), _MOST_PHOTOS_READ)))
    events = browse.events(catalog, {photo.event for photo in photos})
    scene_reasons = {}
    if len(ids) == 1 and photos and photos[0].scenes:
        scene_reasons = review.explain_scenes(catalog, annotator, ids[0])
    return Details(
        ids=list(ids),
        photos=photos,
        scenes=_scene_details(photos, scene_reasons),
        keywords=Counter(keyword for photo in photos for keyword in photo.notes.keywords).most_common(_MOST_LISTED),
        albums=Counter(album for photo in photos for album in photo.notes.albums).most_common(_MOST_LISTED),
        events=events,
        event_reason=review.explain_event(catalog, annotator, events[0].id) if len(events) == 1 else "",
        scene_choices=[label.name for label in browse.scene_choices(catalog)],
        keyword_choices=browse.keyword_choices(catalog),
        event_choices=browse.event_label_choices(catalog),
    )
