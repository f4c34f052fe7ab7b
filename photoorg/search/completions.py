"""Finishing what is being typed with the library's own words."""

import re
from collections import Counter

from photoorg.catalog.words import Words
from photoorg.search.filters import IS_VALUES
from photoorg.search.query import MAX_QUERY, quote
from photoorg.text import singular, words

_OFFERED = 8
_FIELDS = {"place": ["place"], "scene": ["label"], "event": ["label"], "keyword": ["own"], "album": ["own"]}


def _names(index: Words, fields: list[str], typed: str) -> list[str]:
    """Names with a word that starts like this; those that start so come first, then the commonest."""
    if not (parts := words(typed)):
        return []
    counts = Counter(index.names_starting(fields, [*map(singular, parts[:-1]), parts[-1]]))
    start = " ".join(parts)
    folded = {name: " ".join(words(name)) for name in counts}
    fitting = [name for name in counts if f" {start}" in f" {folded[name]}" and folded[name] != start]
    return sorted(fitting, key=lambda name: (not folded[name].startswith(start), -counts[name], len(name)))


def complete(text: str, index: Words) -> list[str]:
    """Whole queries."""
    tokens = list(re.finditer(r'[^\s"-][^\s"]*', text))
    if not tokens or tokens[-1].end() < len(text) or len(text) > MAX_QUERY:
        return []
    field, colon, value = tokens[-1][0].partition(":")
    if colon:
        is_values = [option for option in IS_VALUES if field == "is" and option.startswith(value) and option != value]
        names = _names(index, _FIELDS[field], value) if field in _FIELDS else is_values
        return [text[: tokens[-1].start()] + quote(field, name) for name in names[:_OFFERED]]
    for token in tokens[-3:]:  # the longest ending that begins a name
        if len(text) - token.start() > 1 and (names := _names(index, ["own", "label", "place"], text[token.start() :])):
            typed = f" {' '.join(words(text))}"  # "Big Ben" is whole, though "Ben" is also the start of a word in it
            fresh = [name for name in names if not typed.endswith(f" {' '.join(words(name))}")]
            return [text[: token.start()] + name for name in fresh[:_OFFERED]]
    return []
