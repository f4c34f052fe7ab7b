"""Names and captions as the user types them, made fit to store."""

import re
from collections.abc import Iterable

from photoorg.errors import PhotoorgError
from photoorg.labels import vocabulary
from photoorg.text import readable, terms

MAX_NAME = 200


MAX_CAPTION = 10_000


def clean_text(text: str, limit: int = MAX_NAME) -> str:
    if len(text) > limit:
        raise PhotoorgError(f"That text is longer than the limit of {limit:,} characters.")
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", readable(text)).strip()


def clean_name(text: str) -> str:
    if not (name := " ".join(clean_text(text).split())):
        raise PhotoorgError("A name cannot be empty.")
    return name


def is_same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def as_known(typed: str, known: Iterable[str]) -> str:
    """So that "grandma" does not become a second keyword beside "Grandma"."""
    same = [name for name in known if is_same_name(name, typed)]
    return typed if typed in same else same[0] if same else clean_name(typed)


def label_id(typed: str, ours: Iterable[vocabulary.Label], own: Iterable[str]) -> str:
    """A label of ours, by its id or name, or else one of the user's own."""
    same = (label.id for label in ours if terms(typed) in (terms(label.id), terms(label.name)))
    return next(same, None) or as_known(typed, own)
