"""Names and captions as the user types them, made fit to store."""

import re
from collections.abc import Iterable

from photoorg.errors import PhotoorgError
from photoorg.labels import vocabulary
from photoorg.search.terms import terms
from photoorg.text import readable

MAX_NAME = 200
MAX_CAPTION = 10_000
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f]")  # XML cannot hold them


def clean_text(text: str, limit: int = MAX_NAME) -> str:
    """The text without control characters or outer space. Raises PhotoorgError if it is too long."""
    if len(text) > limit:
        raise PhotoorgError(f"That text is longer than the limit of {limit:,} characters.")
    return _CONTROL_CHARACTERS.sub("", readable(text)).strip()


def clean_line(text: str) -> str:
    """The same as `clean_text`, but on one line and with single spaces. It may be empty."""
    return " ".join(clean_text(text).split())


def clean_name(text: str) -> str:
    """The same as `clean_line`, but raises PhotoorgError if nothing is left."""
    name = clean_line(text)
    if not name:
        raise PhotoorgError("A name cannot be empty.")
    return name


def is_same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def known_spelling(typed: str, known: Iterable[str]) -> str:
    """The known name that differs at most in case and spacing, or else a new one: "grandma" gives "Grandma"."""
    same = [name for name in known if is_same_name(name, typed)]
    if typed in same:
        return typed
    return same[0] if same else clean_name(typed)


def scene_or_label_id(typed: str, ours: Iterable[vocabulary.Label], own: Iterable[str]) -> str:
    """The id of our label with the typed id or name. If we have none, it is the user's own, whose id is its name."""
    for label in ours:
        if terms(typed) in (terms(label.id), terms(label.name)):
            return label.id
    return known_spelling(typed, own)
