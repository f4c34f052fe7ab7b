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
def _common() -> bytes:
    return b"\n" + gzip.decompress((RESOURCES / "common-words.txt.gz").read_bytes())


def is_common(word: str) -> bool:
    """For a folded word. "bath" and "reading" are; "zermatt" and "wembly" are not."""
    forms = {word, singular(word)}
    return len(word) == 1 or singular(word) in STOP_WORDS or any(f"\n{form}\n".encode() in _common() for form in forms)
