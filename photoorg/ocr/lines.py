"""The text of a picture, as lines of words that know where they are."""

from typing import Any, NamedTuple


class ReadWord(NamedTuple):
    """A word and its box, in fractions of the picture as its file has it: before any rotation by the user."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


Lines = list[list[ReadWord]]  # in reading order


def as_text(lines: Lines) -> str:
    return "\n".join(" ".join(word.text for word in line) for line in lines)


def from_stored(value: Any) -> Lines:
    """The lines from their JSON form, which is None for a photo without text."""
    return [[ReadWord(*word) for word in line] for line in value or []]
