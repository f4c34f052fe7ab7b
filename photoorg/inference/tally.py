"""Counting what labelling changes, so that the user can be told what else their correction did."""

from collections import Counter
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


Tally = Counter[Change]  # how many photos, or events, had each change


def _describe(change: Change, count: int) -> str:
    if change.effect is Effect.SCENE_ADDED:
        return f"added {vocabulary.scene(change.label).name} to {counted(count, 'photo')}"
    if change.effect is Effect.SCENE_REMOVED:
        return f"removed {vocabulary.scene(change.label).name} from {counted(count, 'photo')}"
    if change.label:
        return f"labelled {counted(count, 'event')} {vocabulary.event_label(change.label).name}"
    return f"took the label off {counted(count, 'event')}"


def describe_tally(tally: Tally) -> str:
    """The largest changes in words, such as "removed Coast from 6 photos". Empty if there were none."""
    return ", ".join(_describe(change, count) for change, count in tally.most_common(_MOST_CHANGES_DESCRIBED))
