"""What a photo can be found by. Its terms are spread over documents: its own, its event's, its place's, and so on.

For scoring, `keywords.py` takes all those terms together as the photo's vector.
"""

from collections.abc import Iterable
from enum import IntEnum, StrEnum

from photoorg.catalog.words import EDGE, Document
from photoorg.search.terms import terms
from photoorg.text import readable


class Column(StrEnum):
    """The columns of the word index, which are the fields of a `Document`."""

    OWN = "own"  # the user's keywords, captions, albums and titles
    LABEL = "label"
    PLACE = "place"
    KIND = "kind"  # of place
    ALIAS = "alias"  # another name of the place
    TITLE = "title"  # of the event
    NEARBY = "nearby"
    FILE = "file"
    CAMERA = "camera"


# An event's document has a place only as a guess. Its terms count as if they were in a column of this name.
GUESSED_PLACE = "guess"
IN_PICTURE = "text"  # and so do those of the text in a photo, which has an index of its own

# A term's weight in a photo's vector, by the column that it is in.
WEIGHTS: dict[str, int] = {
    Column.OWN: 4,
    Column.LABEL: 3,
    Column.PLACE: 3,
    Column.KIND: 3,
    Column.ALIAS: 3,
    Column.TITLE: 2,
    GUESSED_PLACE: 2,
    IN_PICTURE: 2,
    Column.NEARBY: 1,
    Column.FILE: 1,
    Column.CAMERA: 1,
}
COMPLETION_COLUMNS = (Column.OWN, Column.LABEL, Column.PLACE)  # the names in these are offered as completions
# The names in these match, but hardly make a vector longer, so a place with many of them does not score lower.
OTHER_NAME_COLUMNS = (Column.ALIAS, Column.NEARBY)
_LONGEST_COMPLETION = 60  # characters
OWNER_SLOTS = 8  # a document's id has room for so many kinds of `Owner`


class Owner(IntEnum):
    """What a document belongs to."""

    PHOTO = 0
    SCENES = 1  # of a photo
    EVENT = 2
    PLACE = 3
    AREA = 4
    DIRECTORY = 5

    def document_id(self, id: int) -> int:
        """The id of the document of the photo, event, place and so on that has this id."""
        return id * OWNER_SLOTS + self.value


def _delimited(phrases: list[list[str]]) -> str:
    """The distinct phrases as one text, with `EDGE` before and after each: "| old town | bridge |"."""
    distinct = dict.fromkeys(" ".join(phrase) for phrase in phrases)
    between = f" {EDGE} "
    return f"{EDGE} {between.join(distinct)} {EDGE}"


def _mass(column: str, phrases: list[list[str]]) -> int:
    """What a column adds to the squared length of a photo's vector."""
    if column in OTHER_NAME_COLUMNS:
        return 1  # not 0, since the word index takes a document with no mass for an empty one
    return WEIGHTS[column] ** 2 * len({term for phrase in phrases for term in phrase})


def document(synonyms: Iterable[str] = (), **columns: Iterable[str]) -> Document:
    """The document with these names in each column. `synonyms` are further labels, not offered as completions."""
    texts = {}
    completions = []
    mass = 0
    for column, given in columns.items():
        names = [name for name in given if name]
        if column in COMPLETION_COLUMNS:
            completions += [name for name in names if len(name) <= _LONGEST_COMPLETION]
        phrases = [terms(name) for name in names]
        synonym_phrases = [terms(synonym) for synonym in synonyms] if column == Column.LABEL else []
        if phrases or synonym_phrases:
            texts[column] = _delimited(phrases + synonym_phrases)
            mass += _mass(column, phrases)
    return Document(**texts, shown=readable("\n".join(completions)), mass=mass)
