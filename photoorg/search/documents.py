"""What a photo can be found by. Its terms are spread over documents: its own, its event's, its place's, and so on."""

from collections.abc import Iterable
from enum import IntEnum

from photoorg.catalog.words import EDGE, Document
from photoorg.text import readable, terms

# A term's weight in a photo's vector, by the field that it is in.
WEIGHTS = {"own": 4, "label": 3, "place": 3, "kind": 3, "alias": 3, "title": 2, "nearby": 1, "file": 1, "camera": 1}
_SHOWN = ("own", "label", "place")  # offered as completions
_OTHER_NAMES = ("alias", "nearby")  # they match, but do not make a vector longer
_LONGEST_SHOWN = 60
OWNERS = 8  # room for so many in a document's id


class Owner(IntEnum):
    PHOTO = 0
    SCENES = 1  # of a photo
    EVENT = 2
    PLACE = 3
    AREA = 4
    DIRECTORY = 5

    def document_id(self, id: int) -> int:
        return id * OWNERS + self.value


def document(synonyms: Iterable[str] = (), **fields: Iterable[str]) -> Document:
    """From names for each field. `synonyms` are further labels, which are not offered as completions."""
    texts, shown, mass = {}, [], 0
    for field, given in fields.items():
        names = [name for name in given if name]
        shown += [name for name in names if len(name) <= _LONGEST_SHOWN] if field in _SHOWN else []
        counted = [terms(name) for name in names]
        phrases = dict.fromkeys(
            " ".join(phrase) for phrase in counted + [terms(s) for s in synonyms if field == "label"]
        )
        if phrases:
            texts[field] = f"{EDGE} {f' {EDGE} '.join(phrases)} {EDGE}"
            mass += 1 if field in _OTHER_NAMES else WEIGHTS[field] ** 2 * len({t for phrase in counted for t in phrase})
    return Document(**texts, shown=readable("\n".join(shown)), mass=mass)
