"""The labels that come with the program, from resources/vocabulary.toml, which explains each field."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from photoorg.shipped import RESOURCES

PAPER_EVENTS = 11  # the first so many


@dataclass(frozen=True)
class Label:
    id: str
    name: str
    synonyms: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scene(Label):
    is_setting: bool = False
    within: str = ""
    close_up: bool = False
    paperwork: bool = False


@dataclass(frozen=True)
class EventLabel(Label):
    title: str = ""
    category: str | None = None
    in_town: bool = False
    share: float = 0.3
    likely: list[str] = field(default_factory=list)
    unlikely: list[str] = field(default_factory=list)
    months: list[int] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    hours: list[int] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)


@cache
def document() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "vocabulary.toml").read_text("utf-8"))


@cache
def scenes() -> dict[str, Scene]:
    return {
        id: Scene(id, is_setting=group == "settings", **fields)
        for group in ("settings", "subjects")
        for id, fields in document()[group].items()
    }


@cache
def event_labels() -> dict[str, EventLabel]:
    return {
        id: EventLabel(id, **{"category": id if n < PAPER_EVENTS else None} | fields)
        for n, (id, fields) in enumerate(document()["events"].items())
    }


def scene(id: str) -> Scene:
    """A label of the user's own has the name they typed as its id."""
    return scenes().get(id) or Scene(id, id)


def event_label(id: str) -> EventLabel:
    return event_labels().get(id) or EventLabel(id, id)


def scene_names(id: str) -> list[str]:
    """Every name that it goes by, the shown one first."""
    return [scene(id).name, id, *scene(id).synonyms]


def event_names(id: str) -> list[str]:
    """Its names, and its category's."""
    label = event_label(id)
    category = event_names(label.category) if label.category and label.category != id else []
    return [label.name, id, *label.synonyms, *category]
