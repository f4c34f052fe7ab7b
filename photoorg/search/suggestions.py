"""Choosing, among names that fit what is being typed, those that a person would type."""

import re
from collections import Counter
from collections.abc import Iterable

from photoorg.catalog.words import Words
from photoorg.search.keywords import Columns
from photoorg.search.terms import plain, term, terms, typed_words

_MOST_WORDS = 4
_NO_NAME = re.compile(r"^\W*\d+[:.]\d|[(),;!?/_]| - ")  # a time or punctuation, as a caption has
_ADMINISTRATIVE = ("city", "county", "district", "region", "province", "prefecture", "municipality")


def fitting(names: Iterable[str], typed: str) -> list[str]:
    """The names that have the typed text at the start of a word: "yo" gives York and New York.

    Names that begin with the text come first, then the commonest, then the shortest. One that is typed in full is left
    out, and so is one that would find the same as an earlier one.
    """
    counts = Counter(names)
    start = " ".join(map(plain, typed_words(typed)))
    folded = {name: " ".join(map(plain, typed_words(name))) for name in counts}
    found = [name for name in counts if f" {start}" in f" {folded[name]}" and folded[name] != start]
    distinct: dict[tuple[str, ...], str] = {}
    for name in sorted(found, key=lambda name: (not folded[name].startswith(start), -counts[name], len(name))):
        distinct.setdefault(tuple(terms(name)), name)

    def is_a_twin(key: tuple[str, ...]) -> bool:
        """As Nelson City is of Nelson."""
        return key[-1] in _ADMINISTRATIVE and key[:-1] in distinct

    return [name for key, name in distinct.items() if key and not is_a_twin(key)]


def indexed_names(index: Words, columns: Columns, typed: str) -> list[str]:
    """Names in the word index that may fit the text, without those that read as captions."""
    words = [term(word) for word in typed_words(typed)]
    names = index.names_starting(columns, words) if words else []
    return [name for name in names if len(name.split()) <= _MOST_WORDS and not _NO_NAME.search(name)]
