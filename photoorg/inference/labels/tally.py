"""Counting what labelling changes, so that the user can be told what else their correction did."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from photoorg.labels import vocabulary
from photoorg.text import counted

_MOST_CHANGES_DESCRIBED = 3


class Effect(Enum):
    SCENE_ADDED = auto()
    SCENE_REMOVED = auto()
    EVENT_LABELLED = auto()


class Change(NamedTuple):
    effect: Effect
    label: str  # a scene's id, or an event label's; empty for an event that lost its label


def _describe(change: Change, count: int) -> str:
    if change.effect is Effect.SCENE_ADDED:
        return f"added {vocabulary.scene(change.label).name} to {counted(count, 'photo')}"
    if change.effect is Effect.SCENE_REMOVED:
        return f"removed {vocabulary.scene(change.label).name} from {counted(count, 'photo')}"
    if change.label:
        return f"labelled {counted(count, 'event')} {vocabulary.event_label(change.label).name}"
    return f"took the label off {counted(count, 'event')}"


@dataclass
class Tally:
    counts: Counter[Change] = field(default_factory=Counter)  # how many photos, or events, had each change
    photos: set[int] = field(default_factory=set)  # the ids of those whose scenes changed
    events: set[int] = field(default_factory=set)  # and of those whose labels did

    def count_scene(self, photo: int, scene: str, *, is_added: bool) -> None:
        self.counts[Change(Effect.SCENE_ADDED if is_added else Effect.SCENE_REMOVED, scene)] += 1
        self.photos.add(photo)

    def count_event(self, event: int, label: str) -> None:
        self.counts[Change(Effect.EVENT_LABELLED, label)] += 1
        self.events.add(event)

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.photos |= other.photos
        self.events |= other.events

    def describe(self) -> str:
        """The largest changes in words, such as "removed Coast from 6 photos". Empty if there were none."""
        return ", ".join(_describe(change, count) for change, count in self.counts.most_common(_MOST_CHANGES_DESCRIBED))
