"""Which words are everyday English, as opposed to names, typos and half-typed words."""

import gzip
from functools import cache

from photoorg.shipped import RESOURCES
from photoorg.text import singular

PREPOSITIONS = frozenset(["in", "at", "near", "around", "from", "to"])
STOP_WORDS = PREPOSITIONS | frozenset(
    "a an the of on and or with my our me is are by for photo picture pic image show find all some taken".split()
)


@cache
def _common_words() -> bytes:
    """The dictionary, with a newline before and after each word. Bytes load far quicker than a set does."""
    return b"\n" + gzip.decompress((RESOURCES / "common-words.txt.gz").read_bytes())


def is_common(word: str) -> bool:
    """Whether a word (after `text.fold`) is everyday English: "bath" and "reading", but not "zermatt" or "wembly"."""
    if len(word) == 1 or singular(word) in STOP_WORDS:
        return True
    return any(f"\n{form}\n".encode() in _common_words() for form in {word, singular(word)})
