"""The labels that come with the program, from resources/vocabulary.toml, which explains each field."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any

from photoorg.shipped import RESOURCES

PAPER_EVENTS = 11  # the first so many event labels are those of Cao et al.; finer labels name one as their category


class Whereabouts(StrEnum):
    """Where a label's events usually are, which tells trips from busy days at home."""

    AWAY = "away"
    HOME = "home"
    ANYWHERE = "anywhere"


@dataclass(frozen=True)
class Label:
    id: str
    name: str
    synonyms: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scene(Label):
    is_setting: bool = False  # where a photo was taken; or else it is a subject, which is what a photo is of
    within: str = ""
    close_up: bool = False
    paperwork: bool = False


@dataclass(frozen=True)
class EventLabel(Label):
    title: str | None = None
    with_subject: dict[str, list[str]] = field(default_factory=dict)
    category: str | None = None  # the id of one of the paper's labels, each of which is its own category
    in_town: bool = False
    is_general: bool = False
    gives_way_to: list[str] = field(default_factory=list)
    is_carried: bool = False
    usually: Whereabouts = Whereabouts.ANYWHERE
    share: float = 0.3
    likely: list[str] = field(default_factory=list)
    unlikely: list[str] = field(default_factory=list)
    months: list[int] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    hours: list[int] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)


@cache
def document() -> dict[str, Any]:
    """The whole of vocabulary.toml."""
    return tomllib.loads((RESOURCES / "vocabulary.toml").read_text("utf-8"))


@cache
def scenes() -> dict[str, Scene]:
    """Our scenes by id: the settings, and then the subjects."""
    settings = {id: Scene(id, is_setting=True, **fields) for id, fields in document()["settings"].items()}
    subjects = {id: Scene(id, **fields) for id, fields in document()["subjects"].items()}
    return settings | subjects


@cache
def event_labels() -> dict[str, EventLabel]:
    """Our event labels by id."""
    labels = {}
    for number, (id, fields) in enumerate(document()["events"].items()):
        defaults = {"category": id} if number < PAPER_EVENTS else {}
        labels[id] = EventLabel(id, **(defaults | fields))
    return labels


def scene(id: str) -> Scene:
    """The scene with this id. Any id that is not ours is one of the user's own scenes, and is also its name."""
    return scenes().get(id) or Scene(id, name=id)


def event_label(id: str) -> EventLabel:
    """The event label with this id. Any id that is not ours is one of the user's own labels, and is also its name."""
    return event_labels().get(id) or EventLabel(id, name=id)


def event_label_id(said: str) -> str:
    """The id for a label that the user gave. One of their own, such as "Walk", may since have become one of ours."""
    return said.lower() if said.lower() in event_labels() else said


def outing(label_shares: Mapping[str, float]) -> float:
    """How much more of an event looks like a day out than like life at home, from -1 to 1."""
    signs = {Whereabouts.AWAY: 1, Whereabouts.HOME: -1, Whereabouts.ANYWHERE: 0}
    total = sum(signs[event_label(label).usually] * share for label, share in label_shares.items())
    return min(max(total, -1), 1)


def scene_names(id: str) -> list[str]:
    """Every name that a scene goes by, the shown one first."""
    return [scene(id).name, id, *scene(id).synonyms]


def event_names(id: str) -> list[str]:
    """Every name that an event label goes by, the shown one first, and then its category's."""
    label = event_label(id)
    names = [label.name, id, *label.synonyms]
    if label.category and label.category != id:
        names += event_names(label.category)
    return names
